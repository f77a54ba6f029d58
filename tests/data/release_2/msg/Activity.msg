# Whether the game moves on, and if not, why. Latched.

uint8 IDLE=0
uint8 RUNNING=1
uint8 PAUSED=2
uint8 HELD=3       # a robot waits, and goes on by itself
uint8 NO_ANSWER=4  # a robot does not answer its command

std_msgs/Header header
uint32 episode
uint32 step
uint8 state
string robot   # the robot that the game waits for
string reason  # why, in plain words
