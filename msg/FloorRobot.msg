# One robot of FloorState.

string name
string role       # its name in this game's commands; empty if it has no part
bool in_service   # it may be given a role: it answers, and is not benched
bool benched
bool on_floor     # false once a person has said that it was taken off the floor
bool reporting    # its driver reports a pose. Otherwise x, y and yaw are the last known.
float64 x         # tiles east
float64 y         # tiles north
float64 yaw       # radians from east
bool has_home     # it belongs to a fleet
int8 home_x       # where it is put down, facing north, before it is anchored
int8 home_y
string problem    # why it cannot play; empty if it can
