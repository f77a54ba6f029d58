# The launch files' default params_file. Copy it to change anything; a launch argument that you
# give wins over the file. `ros2 run womper NODE --help` lists each node's parameters.
/**/agent_node:
  ros__parameters:
    policy: safe
    probe_shots: true
