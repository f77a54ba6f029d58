# One action for one robot, repeated every 0.1 s until it is answered. Act on each step once.

uint8 MOVE=0
uint8 TURN=1
uint8 SHOOT=2
uint8 GRAB=3
uint8 FINISH=4
uint8 SENSE=5  # stay put and report the signals again

std_msgs/Header header
uint32 episode
uint32 step       # counts from 1 in each game
string robot
uint8 action
float64 distance  # MOVE: tiles ahead
float64 angle     # TURN: radians, left positive
float64 x         # the pose afterwards: tiles east,
float64 y         # tiles north,
float64 yaw       # and radians from east
uint32 leg        # this robot's own count of commands, from 1
bool started      # a driver has reported that it is working on this command
string reason     # why, in plain words
