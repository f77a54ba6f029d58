<?xml version="1.0"?>
<!-- For the computer on one robot of a fleet: its driver and its watchdog, so that a lost network
     stops its base. The fleet file must give the robot own_computer: true. See docs/open-day.md. -->
<launch>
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

  <include file="$(find-pkg-share womper)/launch/end_on_refusal.launch.py"/>

  <node pkg="womper" exec="fleet_node" name="fleet_node_$(var robot)" namespace="$(var namespace)"
        output="screen" on_exit="shutdown">
    <param name="only_robot" value="$(var robot)" type="str"/>
    <param name="fleet" value="$(var fleet)" type="str"/>
    <param name="params_file" value="$(var params_file)" type="str"/>
    <param name="simulate_time" value="$(var use_sim_time)" type="str"/>
    <param name="localization" value="$(var localization)" type="str"/>
    <param name="smooth" value="$(var smooth)" type="str"/>
    <param name="default_smooth" value="true" type="str"/>
    <param name="tile_size" value="$(var tile_size)" type="str"/>
    <param name="scan" value="$(var scan)" type="str"/>
    <param name="obstacle_stop" value="$(var obstacle_stop)" type="str"/>
  </node>
</launch>
