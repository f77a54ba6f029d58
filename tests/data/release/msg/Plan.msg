# The fewest jumps that solve a Hot Spot board. Latched.

std_msgs/Header header
uint32 episode
Jump[] jumps
