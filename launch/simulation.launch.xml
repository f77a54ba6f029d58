<?xml version="1.0"?>
<!-- Either game with simulated robots. Use it through gazebo.launch.xml or loopback.launch.xml.
     It takes the arguments of game.launch.xml too. -->
<launch>
  <arg name="base" description="gazebo or loopback"/>
  <arg name="use_sim_time" default="" description="false runs the loopback base on the wall clock"/>
  <arg name="real_time_factor" default="" description="The most simulated seconds in a real one"/>
  <arg name="headless" default="" description="false opens Gazebo's window"/>
  <arg name="bridge" default="" description="womper, or ros_gz_bridge if you have that package"/>
  <arg name="robot_model" default="" description="ideal, turtlebot3, or an SDF file of a model with a DiffDrive"/>
  <arg name="localization" default="" description="odometry (the default), imu, camera or auto"/>
  <arg name="robot_radius" default="" description="Metres; the model's own if empty"/>
  <arg name="tag_height" default="" description="Metres above the floor; the model's own if empty"/>
  <arg name="start_poses" default="" description="[x, y, yaw, ...] for each robot, in metres and radians"/>
  <arg name="placement_error" default="" description="Puts each robot down this many metres from its start"/>
  <arg name="placement_yaw_error" default="" description="Turns each robot this many radians from its start"/>

  <!-- The loopback base's flaws. `ros2 param describe` explains each. -->
  <arg name="wheel_scale_error" default=""/>
  <arg name="veer" default=""/>
  <arg name="turn_slip" default=""/>
  <arg name="turn_shift" default=""/>
  <arg name="pivot_left" default=""/>
  <arg name="gyro_bias" default=""/>
  <arg name="gyro_noise" default=""/>
  <arg name="linear_dead_band" default=""/>
  <arg name="angular_dead_band" default=""/>
  <arg name="slip" default=""/>
  <arg name="noise" default=""/>
  <arg name="delay" default=""/>
  <arg name="linear_acceleration" default=""/>
  <arg name="angular_acceleration" default=""/>

  <let name="default_use_sim_time" value="true"/>
  <include file="$(find-pkg-share womper)/launch/game.launch.xml">
    <arg name="acknowledge" value="false"/>
    <arg name="true_pose" value="true"/>
  </include>

  <!-- It starts the base, the watchdog, and a driver for each robot that the game has. -->
  <node pkg="womper" exec="simulator_node" name="simulator_node" namespace="$(var namespace)"
        output="screen" on_exit="shutdown"
        ros_args="--params-file $(var params_file)">
    <param name="localhost_only" value="$(var localhost_only)" type="str"/>
    <param name="params_file" value="$(var params_file)" type="str"/>
    <param name="base" value="$(var base)" type="str"/>
    <param name="simulate_time" value="$(var use_sim_time)" type="str"/>
    <param name="real_time_factor" value="$(var real_time_factor)" type="str"/>
    <param name="headless" value="$(var headless)" type="str"/>
    <param name="bridge" value="$(var bridge)" type="str"/>
    <param name="robot_model" value="$(var robot_model)" type="str"/>
    <param name="localization" value="$(var localization)" type="str"/>
    <param name="smooth" value="$(var smooth)" type="str"/>
    <param name="robot_radius" value="$(var robot_radius)" type="str"/>
    <param name="tag_height" value="$(var tag_height)" type="str"/>
    <param name="start_poses" value="$(var start_poses)" type="str"/>
    <param name="placement_error" value="$(var placement_error)" type="str"/>
    <param name="placement_yaw_error" value="$(var placement_yaw_error)" type="str"/>
    <param name="wheel_scale_error" value="$(var wheel_scale_error)" type="str"/>
    <param name="veer" value="$(var veer)" type="str"/>
    <param name="turn_slip" value="$(var turn_slip)" type="str"/>
    <param name="turn_shift" value="$(var turn_shift)" type="str"/>
    <param name="pivot_left" value="$(var pivot_left)" type="str"/>
    <param name="gyro_bias" value="$(var gyro_bias)" type="str"/>
    <param name="gyro_noise" value="$(var gyro_noise)" type="str"/>
    <param name="linear_dead_band" value="$(var linear_dead_band)" type="str"/>
    <param name="angular_dead_band" value="$(var angular_dead_band)" type="str"/>
    <param name="slip" value="$(var slip)" type="str"/>
    <param name="noise" value="$(var noise)" type="str"/>
    <param name="delay" value="$(var delay)" type="str"/>
    <param name="linear_acceleration" value="$(var linear_acceleration)" type="str"/>
    <param name="angular_acceleration" value="$(var angular_acceleration)" type="str"/>
    <param name="tile_size" value="$(var tile_size)" type="str"/>
    <param name="game" value="$(var game)" type="str"/>
    <param name="world" value="$(var world)" type="str"/>
    <param name="board" value="$(var board)" type="str"/>
    <param name="seed" value="$(var seed)" type="str"/>
    <param name="width" value="$(var width)" type="str"/>
    <param name="height" value="$(var height)" type="str"/>
    <param name="pits" value="$(var pits)" type="str"/>
    <param name="winnable" value="$(var winnable)" type="str"/>
    <param name="pit_chance" value="$(var pit_chance)" type="str"/>
  </node>
</launch>
