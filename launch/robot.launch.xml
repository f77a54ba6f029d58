<?xml version="1.0"?>
<!-- One real robot: its driver, its watchdog and the agent. See docs/real-robot.md. -->
<launch>
  <arg name="namespace" default="" description="The namespace of the game's topics"/>
  <arg name="params_file" default="$(find-pkg-share womper)/config/default.yaml"
       description="A parameter file for every node, such as config/turtlebot3_jazzy.yaml"/>
  <arg name="use_sim_time" default="" description="true to run on /clock (empty: as in params_file)"/>
  <arg name="agent" default="true" description="false if the agent runs elsewhere, as for a fleet"/>
  <arg name="robot" default="" description="robot in Wumpus; red, green_1, blue_1 and so on in Hot Spot"/>
  <arg name="robot_namespace" default="" description="Where the base's topics are; under namespace unless it starts with /"/>
  <arg name="odom" default="odom" description="The base's odometry topic"/>
  <arg name="cmd_vel" default="cmd_vel" description="The base's velocity topic"/>
  <arg name="localization" default="" description="auto, odometry, imu, camera or pose (empty: as in params_file)"/>
  <arg name="imu" default="imu" description="The base's IMU topic"/>
  <arg name="scan" default="scan" description="The base's topic of laser scans"/>
  <arg name="obstacle_stop" default="" description="auto, required or never: when a scan holds the robot"/>
  <arg name="board_pose" default="board_pose" description="The robot's pose from camera_node, or from a source of yours"/>
  <arg name="corrected_pose" default="corrected_pose" description="A pose without drift, such as amcl_pose"/>
  <arg name="tile_size" default="" description="The side of a tile in metres (empty: as in params_file)"/>
  <arg name="stamped_cmd_vel" default="" description="true for TwistStamped (empty: as in params_file)"/>
  <arg name="require_watchdog" default=""
       description="false if the base stops by itself when cmd_vel falls silent (empty: as in params_file, or true)"/>

  <!-- The game's namespace, as either "" or "/name". -->
  <let name="shared" value="$(eval &quot;('/' + '$(var namespace)'.strip('/')).rstrip('/')&quot;)"/>
  <!-- The full name of b in the namespace a. -->
  <let name="join" value="lambda a, b: (b if b[:1] == '/' else a.rstrip('/') + '/' + b).rstrip('/') or '/'"/>
  <let name="base_namespace" value="$(eval &quot;($(var join))('$(var shared)', '$(var robot_namespace)')&quot;)"/>
  <!-- For the recorder, which is in the game's namespace. -->
  <let name="base_odom" value="$(eval &quot;($(var join))('$(var base_namespace)', '$(var odom)')&quot;)"/>
  <let name="base_cmd_vel" value="$(eval &quot;($(var join))('$(var base_namespace)', '$(var cmd_vel)')&quot;)"/>
  <let name="base_imu" value="$(eval &quot;($(var join))('$(var base_namespace)', '$(var imu)')&quot;)"/>
  <let name="base_scan" value="$(eval &quot;($(var join))('$(var base_namespace)', '$(var scan)')&quot;)"/>
  <let name="base_corrected_pose"
       value="$(eval &quot;($(var join))('$(var base_namespace)', '$(var corrected_pose)')&quot;)"/>

  <!-- A parent launch file may have included a simulation before this one. -->
  <let name="default_localhost_only" value="auto"/>
  <let name="simulation_state_dir" value=""/>
  <include file="$(find-pkg-share womper)/launch/agent.launch.xml"/>

  <node pkg="womper" exec="driver_node" name="driver_node"
        namespace="$(var base_namespace)" output="screen"
        ros_args="-p require_watchdog:=true --params-file $(var params_file)">
    <param name="localhost_only" value="$(var localhost_only)" type="str"/>
    <param name="use_sim_time" value="$(var use_sim_time)" type="str"/>
    <param name="robot" value="$(var robot)" type="str"/>
    <param name="localization" value="$(var localization)" type="str"/>
    <param name="smooth" value="$(var smooth)" type="str"/>
    <param name="tile_size" value="$(var tile_size)" type="str"/>
    <param name="stamped_cmd_vel" value="$(var stamped_cmd_vel)" type="str"/>
    <param name="obstacle_stop" value="$(var obstacle_stop)" type="str"/>
    <param name="require_watchdog" value="$(var require_watchdog)" type="str"/>
    <remap from="command" to="$(var shared)/command"/>
    <remap from="result" to="$(var shared)/result"/>
    <remap from="emergency_stop" to="$(var shared)/emergency_stop"/>
    <remap from="odom" to="$(var odom)"/>
    <remap from="cmd_vel" to="$(var cmd_vel)"/>
    <remap from="imu" to="$(var imu)"/>
    <remap from="scan" to="$(var scan)"/>
    <remap from="board_pose" to="$(var board_pose)"/>
    <remap from="corrected_pose" to="$(var corrected_pose)"/>
  </node>

  <!-- The launch goes on if the driver is killed, so that the watchdog can stop the base. -->
  <node pkg="womper" exec="watchdog_node" name="watchdog_node"
        namespace="$(var base_namespace)" output="screen"
        respawn="true" respawn_delay="1.0" respawn_max_retries="5"
        ros_args="--params-file $(var params_file)">
    <param name="localhost_only" value="$(var localhost_only)" type="str"/>
    <param name="use_sim_time" value="$(var use_sim_time)" type="str"/>
    <param name="stamped_cmd_vel" value="$(var stamped_cmd_vel)" type="str"/>
    <remap from="emergency_stop" to="$(var shared)/emergency_stop"/>
    <remap from="odom" to="$(var odom)"/>
    <remap from="cmd_vel" to="$(var cmd_vel)"/>
  </node>
</launch>
