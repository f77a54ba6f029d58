<?xml version="1.0"?>
<!-- For the computer on one robot of a fleet: its driver and its watchdog, so that a lost network
     stops its base. The fleet file must give the robot own_computer: true. See docs/open-day.md. -->
<launch>
  <group>
    <arg name="robot" description="The robot's name in the fleet file"/>
    <arg name="fleet" description="A copy of the fleet file"/>
    <arg name="namespace" default="" description="The game's namespace"/>
    <arg name="params_file" default="$(find-pkg-share womper)/config/default.yaml"
         description="A parameter file for both nodes"/>
    <arg name="localization" default="" description="As for fleet.launch.xml"/>
    <arg name="smooth" default="" description="As for fleet.launch.xml"/>
    <arg name="tile_size" default="" description="As for fleet.launch.xml"/>
    <arg name="scan" default="" description="As for fleet.launch.xml"/>
    <arg name="obstacle_stop" default="" description="As for fleet.launch.xml"/>
    <arg name="use_sim_time" default="" description="true to run on /clock"/>
    <arg name="driver" default="" description="As for fleet.launch.xml"/>
    <arg name="map_frame" default="" description="As for fleet.launch.xml"/>
    <arg name="board_origin" default="" description="As for fleet.launch.xml"/>
    <include file="$(find-pkg-share womper)/launch/nodes.launch.py">
      <arg name="womper_setup" value="fleet_robot"/>
    </include>
  </group>
</launch>
