<?xml version="1.0"?>
<!-- Either game in Gazebo Harmonic. headless:=false opens its window. -->
<launch>
  <include file="$(find-pkg-share womper)/launch/simulation.launch.xml">
    <arg name="base" value="gazebo"/>
  </include>
</launch>
