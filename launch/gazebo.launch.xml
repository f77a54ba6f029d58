<?xml version="1.0"?>
<!-- Either game in Gazebo. headless:=false opens its window. -->
<launch>
  <group>
    <include file="$(find-pkg-share womper)/launch/arguments/simulation.xml"/>
    <include file="$(find-pkg-share womper)/launch/nodes.launch.py">
      <arg name="womper_setup" value="gazebo"/>
    </include>
  </group>
</launch>
