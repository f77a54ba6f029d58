# Every command of a Hot Spot game, ahead of time, so that a robot can drive a jump as one curve.
# Latched. It moves nothing by itself: a robot still waits for its turn on `command`.

std_msgs/Header header
uint32 episode
Leg[] legs
