# One source's emergency stop. Robots stand still while any source holds a stop.

std_msgs/Header header
string source  # who holds it, such as a button's name
uint64 number  # of two messages with one source, the higher number counts
bool stopped
