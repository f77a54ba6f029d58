# A base under ros2_control's diff_drive_controller. Checked against its source, not tried with it.
# The controller's topics are under its own name, so launch with:
#   odom:=diff_drive_controller/odom cmd_vel:=diff_drive_controller/cmd_vel
# Set the radius and the limits to your robot's, within the controller's own limits.
/**:
  ros__parameters:
    # On Humble, leave the controller's use_stamped_vel true. It brakes for a stamp that is older
    # than its cmd_vel_timeout, so the two computers' clocks must agree.
    stamped_cmd_vel: true
    tile_size: 0.8
    robot_radius: 0.17
    max_linear_speed: 0.2
    max_linear_acceleration: 0.4
    max_angular_speed: 1.0
    max_angular_acceleration: 2.0
    base_latency: 0.06
