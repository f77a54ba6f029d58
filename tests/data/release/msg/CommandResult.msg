# A robot's answer to a command.

std_msgs/Header header
uint32 episode  # 0 means the current game
uint32 step
string robot
bool running    # the robot is still at work, and ok means nothing yet
bool ok         # the command was carried out
string reason   # why it was not
