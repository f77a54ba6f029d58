# What the game manager asks the person who is the robot's sensor.

uint32 number  # give it back with the answer; 0 while nothing is asked
bool is_shot   # did the arrow kill the wumpus? Otherwise: what is sensed on this tile?
uint8 x
uint8 y
