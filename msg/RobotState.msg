# How one robot stands. Its driver sends this four times a second, or once while nothing happens.

std_msgs/Header header
string robot        # the robot's own name
string role         # the name that it has in the commands of this game
uint32 episode      # of the command that it works on; 0 while idle
uint32 step
bool has_odometry
bool located        # x, y and yaw are known
bool measured       # and a fresh pose on the board confirms them
float64 x           # tiles east
float64 y           # tiles north
float64 yaw         # radians from east
bool stopped        # the emergency stop is on
string hold         # what keeps it from moving; empty if nothing does
string failure      # why its latest command failed; empty if it did not
uint64 driver_id    # new at each start of a driver
string localization # what it goes by now: odometry, imu, camera, pose, tf, or action for its goals
