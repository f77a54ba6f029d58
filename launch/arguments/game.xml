<?xml version="1.0"?>
<!-- The referee's arguments. An empty one leaves the choice to params_file, and then to the node. -->
<launch>
  <arg name="game" default="" description="wumpus, classic or hot_spot (empty: told by world or board)"/>
  <arg name="world" default="" description="A Wumpus world: a file, or rows joined by /"/>
  <arg name="board" default="" description="A Hot Spot board: a file, or rows joined by /"/>
  <arg name="seed" default="" description="With no world or board: the seed of a random one"/>
  <arg name="width" default="" description="A random world's width"/>
  <arg name="height" default="" description="A random world's height"/>
  <arg name="pits" default="" description="The number of pits, which the agent is told"/>
  <arg name="tell_pits" default="" description="true to tell the agent how many pits the world has"/>
  <arg name="winnable" default="" description="true for a random world that can be won without risk"/>
  <arg name="acknowledge" default="" description="false when a robot carries out the commands (empty: as in params_file, or true)"/>
  <arg name="true_pose" default="" description="true to judge by a simulator's ROBOT/true_pose topics"/>
  <arg name="robot_model" default="" description="With true_pose: the simulated robot, whose radius says when two touch"/>
  <arg name="robot_radius" default="" description="With true_pose: that radius in metres, if not the model's own"/>
  <arg name="games" default="" description="How many games to play; 0 for no end"/>
  <arg name="exit_when_done" default="" description="true to end the launch after the last game"/>
  <include file="$(find-pkg-share womper)/launch/arguments/agent.xml"/>
</launch>
