# The agent's settings that Status has no field for. Latched. A replay reads them from here.

std_msgs/Header header
uint64 agent_id
bool silent_with_gold  # the signals stop once the robot has the gold
float64 sensor_error   # the chance that a breeze, a stench or a glitter is read wrongly
float64 pit_chance     # the chance of a pit on a tile, when their number is not told
