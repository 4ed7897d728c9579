# The world from above. Each point is two numbers: metres ahead of the robot, and to its left.
float32[] outline     # the robot's
NearThing[] things
float32[] route
float32[] line        # the two ends of the hold line, if there is one
Fact[] signals        # what that line's own signals show
float32[] room_end    # the two ends of a bar where the robot would have to stand, if anywhere
float32 speed_mps     # the most that is allowed now; NaN while no plan runs
string cause          # of that limit: one of Progress's, or top_speed, pace or goal
string reason
int8[] ground         # 0 free, 100 taken, -1 unseen; row by row from the far left
uint16 columns
float32 cell_m
float32 ahead_m       # where the first row begins
