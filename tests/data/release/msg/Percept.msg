# What the robot senses after a command.

std_msgs/Header header
uint32 episode  # 0 means the current game
uint32 step     # the command that this follows; 0 on the start tile
bool breeze     # a pit is on a neighbour
bool stench     # the wumpus is on a neighbour
bool glitter    # the gold is on a neighbour (WUMPUS) or on this tile (CLASSIC)
bool gold       # the gold is on this tile
bool scream     # the arrow has just killed the wumpus
bool dead       # the robot has entered a pit or the live wumpus's tile
