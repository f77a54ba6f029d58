<?xml version="1.0"?>
<!-- A Hot Spot board between the agent and the referee, with no robot. -->
<launch>
  <!-- The group keeps this game's settings from the nodes of a parent launch file. -->
  <group>
    <include file="$(find-pkg-share womper)/launch/game.launch.xml">
      <arg name="game" value="hot_spot"/>
    </include>
  </group>
</launch>
