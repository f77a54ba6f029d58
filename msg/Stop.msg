# One source's emergency stop. Robots stand still while any source holds a stop.

std_msgs/Header header
string source  # who holds it, such as a button's name
uint64 number  # count it up; a release counts if its number is 0, or above its stop's
bool stopped
