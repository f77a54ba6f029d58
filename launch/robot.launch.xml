<?xml version="1.0"?>
<!-- One real robot: its driver, its watchdog and the agent. See docs/real-robot.md. -->
<launch>
  <group>
    <arg name="driver" default="cmd_vel"
         description="cmd_vel for a base that takes velocities, or action for a robot that serves carry_out"/>
    <arg name="referee" default="false"
         description="true to start a referee too, which waits for play_game or new_game"/>
    <arg name="robot" default="" description="robot in Wumpus; red, green_1, blue_1 and so on in Hot Spot"/>
    <arg name="robot_namespace" default="" description="Where the base's topics are; under namespace unless it starts with /"/>
    <arg name="odom" default="odom" description="The base's odometry topic"/>
    <arg name="cmd_vel" default="cmd_vel" description="The base's velocity topic"/>
    <arg name="localization" default="" description="auto, odometry, imu, camera, pose or tf (empty: as in params_file)"/>
    <arg name="imu" default="imu" description="The base's IMU topic"/>
    <arg name="scan" default="scan" description="The base's topic of laser scans"/>
    <arg name="obstacle_stop" default="" description="auto, required or never: when a scan holds the robot"/>
    <arg name="board_pose" default="board_pose" description="The robot's pose from camera_node, or from a source of yours"/>
    <arg name="corrected_pose" default="corrected_pose" description="A pose without drift, such as amcl_pose"/>
    <arg name="stamped_cmd_vel" default="" description="true for TwistStamped (empty: as in params_file)"/>
    <arg name="require_watchdog" default=""
         description="false if the base stops by itself when cmd_vel falls silent (empty: as in params_file, or true)"/>
    <arg name="map_frame" default=""
         description="The frame of the targets, or the one in which TF places the robot (empty: as in params_file, or map)"/>
    <arg name="board_origin" default=""
         description="[x, y, yaw] of tile (0, 0) and of east in that frame (empty: as in params_file, or all 0)"/>
    <arg name="game" default="" description="With a referee: wumpus, classic or hot_spot"/>
    <arg name="width" default="" description="With a referee: the width of a random or sensed world"/>
    <arg name="height" default="" description="With a referee: the height of a random or sensed world"/>
    <arg name="pits" default="" description="With a referee: the number of pits, which the agent is told"/>
    <include file="$(find-pkg-share womper)/launch/arguments/agent.xml"/>
    <include file="$(find-pkg-share womper)/launch/nodes.launch.py">
      <arg name="womper_setup" value="robot"/>
    </include>
  </group>
</launch>
