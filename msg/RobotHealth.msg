# What a driver has found about its robot and its sensors. Sent with each RobotState.

std_msgs/Header header
string robot
string node_namespace  # where the driver's topics and services are
uint16 hold_code       # a constant of Finding for the hold in RobotState; 0 for none
uint16 failure_code    # the same for its failure
Finding[] findings
string[] unchecked     # what the driver has had no way to check
bool checking          # the robot is making the motions of check_motion
string[] measured      # by the latest check_motion: parameters, each as a line of YAML
string[] parameters    # the driver's settings that are not at their defaults, in the same form
