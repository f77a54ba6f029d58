# One command ahead of time, inside an Itinerary. The fields are those of Command.

uint32 step
string robot
uint8 action
float64 distance
float64 angle
float64 x
float64 y
float64 yaw
