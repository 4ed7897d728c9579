string category  # DIRECTION, LANDMARK_MISSING, NUMBER, CONFLICT, RULE or UNSUPPORTED
string text      # empty: there is no question
string[] choices
uint32 leg       # which leg it is about, from 0
Leg offer        # what a "yes" puts in that leg's place, if its action is set
