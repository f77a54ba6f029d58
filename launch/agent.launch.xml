<?xml version="1.0"?>
<!-- The agent alone. -->
<launch>
  <group>
    <include file="$(find-pkg-share womper)/launch/arguments/agent.xml"/>
    <include file="$(find-pkg-share womper)/launch/nodes.launch.py">
      <arg name="womper_setup" value="agent"/>
    </include>
  </group>
</launch>
