# TurtleBot 3 Burger on ROS 2 Humble, where its base takes Twist. Not tried on a physical robot.
# For a Waffle, set robot_radius to 0.22 and tile_size to 1.0.
/**:
  ros__parameters:
    stamped_cmd_vel: false
    tile_size: 0.5
    robot_radius: 0.105
    max_linear_speed: 0.18
    max_linear_acceleration: 0.4
    max_angular_speed: 1.0
    max_angular_acceleration: 2.0
    base_latency: 0.08
