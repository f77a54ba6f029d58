# The original arena: its robot's method, and no shot until the wumpus is located.
/**/agent_node:
  ros__parameters:
    policy: rules
    probe_shots: false
