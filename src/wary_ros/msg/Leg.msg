# One leg of a command. An empty text, or a zero, means "not given".
string action       # one of the domain's actions or skills
string landmark
uint32 count        # at the first, second, ... landmark
float64 distance_m  # negative is backward
string[] choices    # the actions named, where there is no single one
string joined_by    # "and" or "or", between the choices
string[] forbidden
string uncounted    # what the command wants an unstated number of
float64 turn_deg    # on the spot; left is positive
string heading      # north, northeast, east, ...
string target       # a thing, in the operator's words
string relation     # to the target: at, beside, behind, in_front, before, past or opposite
string place
string side         # left or right
float64 speed_mps
float64 speed_share # of the pace so far
float64 duration_s
string[] awaited    # facts that have to be over
float64[3] aim      # where the target or place was: metres ahead, metres left, and the ROS time
