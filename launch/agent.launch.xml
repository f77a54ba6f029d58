<?xml version="1.0"?>
<!-- The agent alone. The other launch files include this one, and share its arguments.
     Each node gets params_file by ros_args, since <param from> would skip a missing file.
     The last value wins, so a -p before that file is a default, and a <param> overrules it. -->
<launch>
  <arg name="namespace" default="" description="The namespace of every node and topic"/>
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

  <include file="$(find-pkg-share womper)/launch/end_on_refusal.launch.py"/>

  <!-- Humble has no $(equals). -->
  <let name="recording" value="$(eval &quot;len(r'''$(var record) ''') > 1&quot;)"/>
  <node pkg="womper" exec="recorder_node" name="recorder_node" namespace="$(var namespace)"
        output="screen" on_exit="shutdown" if="$(var recording)"
        ros_args="-p localhost_only:=$(var default_localhost_only auto) --params-file $(var params_file)">
    <param name="localhost_only" value="$(var localhost_only)" type="str"/>
    <param name="bag" value="$(var record)" type="str"/>
    <param name="pictures" value="$(var record_pictures)" type="str"/>
    <remap from="image/compressed" to="$(var camera_image image)/compressed"/>
    <remap from="imu" to="$(var base_imu imu)"/>
    <remap from="scan" to="$(var base_scan scan)"/>
    <remap from="odom" to="$(var base_odom odom)"/>
    <remap from="cmd_vel" to="$(var base_cmd_vel cmd_vel)"/>
    <remap from="corrected_pose" to="$(var base_corrected_pose corrected_pose)"/>
  </node>

  <!-- The drivers put the robots in the frame womper, so RViz shows them on the board there. -->
  <let name="marker_frame" value="womper" if="$(var use_rviz)"/>
  <let name="marker_frame" value="" unless="$(var use_rviz)"/>
  <node pkg="womper" exec="agent_node" name="agent_node" namespace="$(var namespace)"
        output="screen" if="$(var agent)"
        ros_args="-p localhost_only:=$(var default_localhost_only auto)
                  -p use_sim_time:=$(var default_use_sim_time false)
                  -p smooth:=$(var default_smooth false) --params-file $(var params_file)">
    <param name="localhost_only" value="$(var localhost_only)" type="str"/>
    <param name="state_dir" value="$(var simulation_state_dir '')" type="str"/>
    <param name="use_sim_time" value="$(var use_sim_time)" type="str"/>
    <param name="program" value="$(var program)" type="str"/>
    <param name="hide_size" value="$(var hide_size)" type="str"/>
    <param name="policy" value="$(var policy)" type="str"/>
    <param name="probe_shots" value="$(var probe_shots)" type="str"/>
    <param name="silent_with_gold" value="$(var silent_with_gold)" type="str"/>
    <param name="sensor_error" value="$(var sensor_error)" type="str"/>
    <param name="pit_chance" value="$(var pit_chance)" type="str"/>
    <param name="frame_id" value="$(var marker_frame)" type="str"/>
    <param name="smooth" value="$(var smooth)" type="str"/>
    <param name="tile_size" value="$(var tile_size)" type="str"/>
  </node>

  <node if="$(var use_rviz)" pkg="rviz2" exec="rviz2" name="rviz" namespace="$(var namespace)"
        args="-d $(find-pkg-share womper)/config/womper.rviz -f womper"/>
</launch>
