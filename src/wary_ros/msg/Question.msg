string category  # DIRECTION, LANDMARK_MISSING, NUMBER, CONFLICT, RULE, UNSUPPORTED or TARGET
string text      # empty: there is no question
string[] choices
uint32 leg       # which leg it is about, from 0
Leg offer        # what a "yes" puts in that leg's place, if its action is set
SeenObject[] candidates  # of a TARGET question: the thing that each choice means
float64 stamp_s          # of the scene that they were seen in
