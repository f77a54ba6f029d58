<?xml version="1.0"?>
<!-- The arguments of a game with simulated robots. -->
<launch>
  <arg name="use_sim_time" default="" description="false runs the loopback base on the wall clock"/>
  <arg name="robot_model" default="" description="ideal, turtlebot3, or an SDF file of a model with a DiffDrive"/>
  <arg name="real_time_factor" default="" description="The most simulated seconds in a real one"/>
  <arg name="headless" default="" description="false opens Gazebo's window"/>
  <arg name="bridge" default="" description="womper, or ros_gz_bridge if you have that package"/>
  <arg name="localization" default="" description="odometry (the default), imu, camera or auto"/>
  <arg name="tag_height" default="" description="Metres above the floor; the model's own if empty"/>
  <arg name="start_poses" default="" description="[x, y, yaw, ...] for each robot, in metres and radians"/>
  <arg name="placement_error" default="" description="Puts each robot down this many metres from its start"/>
  <arg name="placement_yaw_error" default="" description="Turns each robot this many radians from its start"/>
  <arg name="wheel_scale_error" default=""
       description="Loopback only. The share by which the wheels are larger than odometry assumes"/>
  <arg name="veer" default="" description="Loopback only. The radians turned to the left in each metre ahead"/>
  <arg name="turn_slip" default="" description="Loopback only. The share of every turn that is lost on the floor"/>
  <arg name="turn_shift" default="" description="Loopback only. How far a quarter turn moves the base, in metres"/>
  <arg name="pivot_left" default=""
       description="Loopback only. How far to the left of its axle's middle the base turns, in metres"/>
  <arg name="gyro_bias" default="" description="Loopback only. What the gyro reads at rest, in rad/s"/>
  <arg name="gyro_noise" default="" description="Loopback only. The gyro's largest random error, in rad/s"/>
  <arg name="linear_dead_band" default="" description="Loopback only. The base ignores slower speeds, in m/s"/>
  <arg name="angular_dead_band" default="" description="Loopback only. The base ignores slower turns, in rad/s"/>
  <arg name="slip" default=""
       description="Loopback only. The largest share of the wheels' motion that is lost at random"/>
  <arg name="noise" default=""
       description="Loopback only. The largest error of an odometry reading, in metres and radians"/>
  <arg name="delay" default="" description="Loopback only. The seconds before a velocity takes effect"/>
  <arg name="linear_acceleration" default="" description="Loopback only. The base's own limit, in m/s²"/>
  <arg name="angular_acceleration" default="" description="Loopback only. The base's own limit, in rad/s²"/>
  <include file="$(find-pkg-share womper)/launch/arguments/game.xml"/>
</launch>
