<?xml version="1.0"?>
<!-- A Wumpus game between the agent and the referee, with no robot. -->
<launch>
  <include file="$(find-pkg-share womper)/launch/game.launch.xml"/>
</launch>
