# What the agent knows of a Wumpus world. Latched. Tile (x, y) has index y * width + x.

std_msgs/Header header
uint32 episode
uint32 step       # the latest percept that this takes in
uint8 width
uint8 height
bool[] explored   # the robot has stood here
float64[] pit     # the probability of a pit,
float64[] wumpus  # of the live wumpus (all 0 once it is dead),
float64[] gold    # and of the gold (all 0 once it is grabbed)
uint16[] route    # the indices of the tiles that the robot now means to walk, in order
