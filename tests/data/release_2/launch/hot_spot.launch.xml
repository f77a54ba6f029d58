<?xml version="1.0"?>
<!-- A Hot Spot board between the agent and the referee, with no robot. -->
<launch>
  <include file="$(find-pkg-share womper)/launch/game.launch.xml">
    <arg name="game" value="hot_spot"/>
  </include>
</launch>
