# What was chosen for one game, beside its board. Latched, and repeated with the board.

std_msgs/Header header
uint32 episode
string policy    # the Wumpus policy; empty for the agent's own
string[] roles   # the names in this game's commands, such as red or green_1
string[] robots  # for each role, the robot that plays it
