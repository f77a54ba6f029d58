<?xml version="1.0"?>
<!-- The agent and the referee, for either game. An empty argument leaves the choice to
     params_file, and then to the node's default. -->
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

  <include file="$(find-pkg-share womper)/launch/no_real_robot.launch.py"/>
  <include file="$(find-pkg-share womper)/launch/agent.launch.xml"/>

  <!-- A game with no robot is over in milliseconds, so it waits for the recorder. -->
  <let name="observers" value="0" unless="$(var recording)"/>
  <let name="observers" value="1" if="$(var recording)"/>

  <node pkg="womper" exec="referee_node" name="referee_node" namespace="$(var namespace)"
        output="screen" on_exit="shutdown"
        ros_args="-p acknowledge:=true -p observers:=$(var observers)
                  -p use_sim_time:=$(var default_use_sim_time false) --params-file $(var params_file)">
    <param name="localhost_only" value="$(var localhost_only)" type="str"/>
    <param name="state_dir" value="$(var simulation_state_dir '')" type="str"/>
    <param name="use_sim_time" value="$(var use_sim_time)" type="str"/>
    <param name="game" value="$(var game)" type="str"/>
    <param name="world" value="$(var world)" type="str"/>
    <param name="board" value="$(var board)" type="str"/>
    <param name="seed" value="$(var seed)" type="str"/>
    <param name="width" value="$(var width)" type="str"/>
    <param name="height" value="$(var height)" type="str"/>
    <param name="pits" value="$(var pits)" type="str"/>
    <param name="tell_pits" value="$(var tell_pits)" type="str"/>
    <param name="winnable" value="$(var winnable)" type="str"/>
    <param name="silent_with_gold" value="$(var silent_with_gold)" type="str"/>
    <param name="sensor_error" value="$(var sensor_error)" type="str"/>
    <param name="pit_chance" value="$(var pit_chance)" type="str"/>
    <param name="acknowledge" value="$(var acknowledge)" type="str"/>
    <param name="true_pose" value="$(var true_pose)" type="str"/>
    <param name="tile_size" value="$(var tile_size)" type="str"/>
    <param name="robot_model" value="$(var robot_model)" type="str"/>
    <param name="robot_radius" value="$(var robot_radius)" type="str"/>
    <param name="games" value="$(var games)" type="str"/>
    <param name="exit_when_done" value="$(var exit_when_done)" type="str"/>
  </node>
</launch>
