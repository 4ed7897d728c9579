string phase  # idle, observing, clarifying, asking, planning, judging or executing
string text   # what the robot is doing, or why it is not moving
uint32 request      # changes with each phase, so it tells one question from the next
string outcome      # while idle, how the last mission ended; see Command.action
string[] legs_done  # the command's legs, in words
string[] legs       # those still to do, from the one under way
string resume       # what wary/resume would do, or empty
string no_resume    # why it would not, where a mission was broken off
