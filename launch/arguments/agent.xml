<?xml version="1.0"?>
<!-- The arguments of every launch file that starts the agent. -->
<launch>
  <arg name="namespace" default=""
       description="The namespace of every node and topic, under any that a parent has pushed"/>
  <arg name="params_file" default="$(find-pkg-share womper)/config/default.yaml"
       description="A parameter file for every node"/>
  <arg name="use_sim_time" default="" description="true to run on /clock (empty: as in params_file)"/>
  <arg name="localhost_only" default=""
       description="false lets other computers reach a game with no real robot; true keeps any game on this one"/>
  <arg name="agent" default="true" description="false if the agent runs elsewhere, or is your own"/>
  <arg name="program" default=""
       description="A program that plays in place of the policy, such as python3 agent.py. It runs with your rights."/>
  <arg name="hide_size" default="" description="true not to tell the program the board's size"/>
  <arg name="policy" default="" description="rules, safe, bold or score (empty: as in params_file)"/>
  <arg name="probe_shots" default=""
       description="false to shoot only when a hit is certain (empty: as in params_file)"/>
  <arg name="silent_with_gold" default=""
       description="true if all signals stop once the robot has the gold (empty: as in params_file)"/>
  <arg name="sensor_error" default=""
       description="The chance that a breeze, a stench or a glitter is misread (empty: as in params_file)"/>
  <arg name="pit_chance" default=""
       description="The chance of a pit on a tile, if their number is not told (empty: as in params_file)"/>
  <arg name="smooth" default=""
       description="true to drive each Hot Spot jump as one curve (empty: as in params_file)"/>
  <arg name="use_rviz" default="false" description="true to show the game in RViz"/>
  <arg name="tile_size" default="" description="The side of a tile in metres (empty: as in params_file)"/>
  <arg name="record" default="" description="A new folder to record the run in, as a rosbag2 bag"/>
  <arg name="record_pictures" default="" description="true to record the camera's compressed pictures too"/>
</launch>
