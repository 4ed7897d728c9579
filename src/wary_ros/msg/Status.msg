string phase  # idle, observing, clarifying, asking, planning, judging or executing
string text   # what the robot is doing, or why it is not moving
