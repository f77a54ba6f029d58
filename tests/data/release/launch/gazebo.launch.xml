<?xml version="1.0"?>
<!-- Either game in Gazebo Harmonic. headless:=false opens its window. -->
<launch>
  <include file="$(dirname)/simulation.launch.xml">
    <arg name="base" value="gazebo"/>
  </include>
</launch>
