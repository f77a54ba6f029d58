# The original arena: its robot's method, no shot until the wumpus is located, and no signal once the
# robot has the gold.
/**:
  ros__parameters:
    silent_with_gold: true
/**/agent_node:
  ros__parameters:
    policy: rules
    probe_shots: false
