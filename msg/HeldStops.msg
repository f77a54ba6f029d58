# The emergency stops that one node holds. Latched, and repeated every 3 s while there are any.
# Only womper's nodes publish it. To stop the robots, publish on stop or emergency_stop.

std_msgs/Header header
uint64 node_id    # new at each start of the node
string[] sources  # who holds each stop
uint64[] numbers  # for each source, the number of its stop
string problem    # what is wrong with this node's file of stops; empty if nothing is
