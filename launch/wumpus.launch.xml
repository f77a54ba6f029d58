<?xml version="1.0"?>
<!-- A Wumpus game between the agent and the referee, with no robot. -->
<launch>
  <group>
    <include file="$(find-pkg-share womper)/launch/arguments/game.xml"/>
    <include file="$(find-pkg-share womper)/launch/nodes.launch.py">
      <arg name="womper_setup" value="wumpus"/>
    </include>
  </group>
</launch>
