<?xml version="1.0"?>
<!-- Either game in Gazebo Harmonic. headless:=false opens its window. -->
<launch>
  <!-- The group keeps this game's settings from the nodes of a parent launch file. -->
  <group>
    <include file="$(find-pkg-share womper)/launch/simulation.launch.xml">
      <arg name="base" value="gazebo"/>
    </include>
  </group>
</launch>
