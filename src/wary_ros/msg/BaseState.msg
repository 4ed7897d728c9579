string ARMED=armed
string SHADOW=shadow    # missions are decided and recorded, and nothing is sent to the robot
string STOPPED=stopped

string mode
string reason  # why the robot is stopped
bool driving   # the last command that went to the robot makes it move
string cause   # of a stop: operator, not_armed, emergency_stop, deadman, sign_of_life, uncertified,
               # limits, settings, other_stack or shutdown
