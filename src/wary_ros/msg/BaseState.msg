string ARMED=armed
string SHADOW=shadow    # missions are decided and recorded, and nothing is sent to the robot
string STOPPED=stopped

string mode
string reason  # why the robot is stopped
bool driving   # the last command that went to the robot makes it move
