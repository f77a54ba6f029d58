<?xml version="1.0"?>
<!-- Either game with simulated robots. Use it through gazebo.launch.xml or loopback.launch.xml.
     It takes the arguments of game.launch.xml too. -->
<launch>
  <arg name="base" description="gazebo or loopback"/>
  <arg name="use_sim_time" default="true" description="false runs the loopback base on the wall clock"/>
  <arg name="real_time_factor" default="" description="The most simulated seconds in a real one"/>
  <arg name="headless" default="true" description="false opens Gazebo's window"/>
  <arg name="bridge" default="" description="womper, or ros_gz_bridge if you have that package"/>

  <include file="$(dirname)/game.launch.xml">
    <arg name="acknowledge" value="false"/>
    <arg name="true_pose" value="true"/>
  </include>

  <!-- It starts the base, the watchdog, and a driver for each robot that the game has. -->
  <node pkg="womper" exec="simulator_node" name="simulator_node" namespace="$(var namespace)"
        output="screen" on_exit="shutdown">
    <param from="$(var params_file)"/>
    <param name="params_file" value="$(var params_file)" type="str"/>
    <param name="base" value="$(var base)" type="str"/>
    <param name="simulate_time" value="$(var use_sim_time)" type="str"/>
    <param name="real_time_factor" value="$(var real_time_factor)" type="str"/>
    <param name="headless" value="$(var headless)" type="str"/>
    <param name="bridge" value="$(var bridge)" type="str"/>
    <param name="tile_size" value="$(var tile_size)" type="str"/>
    <param name="game" value="$(var game)" type="str"/>
    <param name="world" value="$(var world)" type="str"/>
    <param name="board" value="$(var board)" type="str"/>
    <param name="seed" value="$(var seed)" type="str"/>
    <param name="width" value="$(var width)" type="str"/>
    <param name="height" value="$(var height)" type="str"/>
    <param name="pits" value="$(var pits)" type="str"/>
    <param name="winnable" value="$(var winnable)" type="str"/>
  </node>
</launch>
