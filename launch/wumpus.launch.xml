<?xml version="1.0"?>
<!-- A Wumpus game between the agent and the referee, with no robot. -->
<launch>
  <!-- The group keeps this game's settings from the nodes of a parent launch file. -->
  <group>
    <include file="$(find-pkg-share womper)/launch/game.launch.xml"/>
  </group>
</launch>
