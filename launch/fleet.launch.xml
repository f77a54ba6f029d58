<?xml version="1.0"?>
<!-- An open day: the agent, the referee, the live page, and every robot of a fleet file. Games are
     started from the page. See docs/open-day.md. -->
<launch>
  <group>
    <arg name="fleet" default="" description="The fleet file (empty: as in params_file, or config/fleet.yaml)"/>
    <arg name="base" default="real" description="real, or loopback or gazebo to rehearse"/>
    <arg name="localization" default="" description="auto, odometry, imu, camera, pose or tf"/>
    <arg name="tag_height" default="" description="Of the robots' tags, in metres above the floor"/>
    <arg name="image" default="" description="The camera's topic, such as image_raw or camera/image_raw (empty: image)"/>
    <arg name="scan" default="" description="Each robot's topic of laser scans (empty: scan)"/>
    <arg name="obstacle_stop" default="" description="auto, required or never: when a scan holds a robot"/>
    <arg name="address" default="" description="Where the page listens; 0.0.0.0 lets in phones"/>
    <arg name="port" default="" description="The page's port"/>
    <arg name="host_name" default="" description="A name by which this computer is reached"/>
    <arg name="robot_model" default="" description="To rehearse: ideal, turtlebot3, or an SDF file"/>
    <arg name="real_time_factor" default="" description="To rehearse: the most simulated seconds in a real one"/>
    <arg name="headless" default="" description="To rehearse: false opens Gazebo's window"/>
    <arg name="driver" default="" description="cmd_vel or action, for the robots that the fleet file gives none"/>
    <arg name="smooth" default="" description="false to drive each jump step by step"/>
    <arg name="map_frame" default="" description="The frame of the targets, or in which TF places the robots (empty: map)"/>
    <arg name="board_origin" default="" description="[x, y, yaw] of tile (0, 0) and of east in that frame"/>
    <include file="$(find-pkg-share womper)/launch/arguments/agent.xml"/>
    <include file="$(find-pkg-share womper)/launch/nodes.launch.py">
      <arg name="womper_setup" value="fleet"/>
    </include>
  </group>
</launch>
