# How the game stands in the referee's own judgement. Latched, and repeated while the referee runs.

std_msgs/Header header
uint32 episode
uint32 step    # the latest step that a robot has begun
uint8 state    # one of the constants of Status
string reason  # why, in plain words
int32 score    # Wumpus only
