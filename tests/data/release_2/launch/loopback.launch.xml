<?xml version="1.0"?>
<!-- Either game on bases with no physics. real_time_factor:=10 speeds it up. -->
<launch>
  <include file="$(find-pkg-share womper)/launch/simulation.launch.xml">
    <arg name="base" value="loopback"/>
  </include>
</launch>
