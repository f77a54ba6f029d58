<?xml version="1.0"?>
<!-- Either game on bases with no physics. real_time_factor:=10 speeds it up. -->
<launch>
  <group>
    <include file="$(find-pkg-share womper)/launch/arguments/simulation.xml"/>
    <include file="$(find-pkg-share womper)/launch/nodes.launch.py">
      <arg name="womper_setup" value="loopback"/>
    </include>
  </group>
</launch>
