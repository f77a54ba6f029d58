# How the agent's game stands. Latched, and repeated every second.

uint8 IDLE=0
uint8 PLAYING=1
uint8 WON=2
uint8 GAVE_UP=3
uint8 DIED=4
uint8 UNSOLVABLE=5
uint8 FAULT=6

std_msgs/Header header
uint32 episode
uint32 step       # the latest command's step
uint8 state
string reason
string policy     # the agent's settings, which a replay reads from here
bool probe_shots
uint64 agent_id   # new at each start of an agent
