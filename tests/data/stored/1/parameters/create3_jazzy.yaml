# Create 3 or TurtleBot 4 on ROS 2 Jazzy, where the base takes TwistStamped.
# Not tried on a physical robot.
/**:
  ros__parameters:
    stamped_cmd_vel: true
    tile_size: 0.8
    robot_radius: 0.171
    max_linear_speed: 0.25
    max_linear_acceleration: 0.4
    max_angular_speed: 1.0
    max_angular_acceleration: 2.0
    base_latency: 0.1
