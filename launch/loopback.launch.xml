<?xml version="1.0"?>
<!-- Either game on bases with no physics. real_time_factor:=10 speeds it up. -->
<launch>
  <!-- The group keeps this game's settings from the nodes of a parent launch file. -->
  <group>
    <include file="$(find-pkg-share womper)/launch/simulation.launch.xml">
      <arg name="base" value="loopback"/>
    </include>
  </group>
</launch>
