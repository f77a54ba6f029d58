<?xml version="1.0"?>
<!-- An open day: the agent, the referee, the live page, and every robot of a fleet file. Games are
     started from the page. It takes the arguments of agent.launch.xml too. See docs/open-day.md. -->
<launch>
  <arg name="fleet" default="" description="The fleet file (empty: as in params_file, or config/fleet.yaml)"/>
  <arg name="base" default="real" description="real, or loopback or gazebo to rehearse"/>
  <arg name="localization" default="" description="auto, odometry, imu or camera"/>
  <arg name="tag_height" default="" description="Of the robots' tags, in metres above the floor"/>
  <arg name="image" default="" description="The camera's topic, such as image_raw or camera/image_raw (empty: image)"/>
  <arg name="scan" default="" description="Each robot's topic of laser scans (empty: scan)"/>
  <arg name="obstacle_stop" default="" description="auto, required or never: when a scan holds a robot"/>
  <arg name="smooth" default="" description="false to drive each jump step by step"/>
  <arg name="address" default="" description="Where the page listens; 0.0.0.0 lets in phones"/>
  <arg name="port" default="" description="The page's port"/>
  <arg name="host_name" default="" description="A name by which this computer is reached"/>
  <arg name="robot_model" default="" description="To rehearse: ideal, turtlebot3, or an SDF file"/>
  <arg name="real_time_factor" default="" description="To rehearse: the most simulated seconds in a real one"/>
  <arg name="headless" default="" description="To rehearse: false opens Gazebo's window"/>

  <!-- The group keeps these settings from the nodes of a parent launch file. -->
  <group>
    <let name="is_real" value="$(eval &quot;'$(var base)' == 'real'&quot;)"/>
    <let name="default_fleet" value="$(find-pkg-share womper)/config/fleet.yaml"/>
    <let name="default_smooth" value="true"/>
    <let name="default_use_sim_time" value="true" unless="$(var is_real)"/>
    <let name="true_pose" value="" if="$(var is_real)"/>
    <let name="true_pose" value="true" unless="$(var is_real)"/>

    <let name="camera_image" value="$(eval &quot;'$(var image)' or 'image'&quot;)"/>

    <include file="$(find-pkg-share womper)/launch/no_real_robot.launch.py" unless="$(var is_real)"/>
    <include file="$(find-pkg-share womper)/launch/agent.launch.xml"/>

    <node pkg="womper" exec="referee_node" name="referee_node" namespace="$(var namespace)"
          output="screen" on_exit="shutdown"
          ros_args="-p fleet:=$(var default_fleet) -p use_sim_time:=$(var default_use_sim_time false)
                    --params-file $(var params_file)">
      <param name="localhost_only" value="$(var localhost_only)" type="str"/>
      <param name="state_dir" value="$(var simulation_state_dir '')" type="str"/>
      <param name="use_sim_time" value="$(var use_sim_time)" type="str"/>
      <param name="fleet" value="$(var fleet)" type="str"/>
      <param name="true_pose" value="$(var true_pose)" type="str"/>
      <param name="tile_size" value="$(var tile_size)" type="str"/>
      <param name="robot_model" value="$(var robot_model)" type="str"/>
    </node>

    <!-- The phones' link must still work after the page is started again. -->
    <let name="page_token" value="$(eval &quot;__import__('secrets').token_hex(16)&quot;)"/>
    <node pkg="womper" exec="page_node" name="page_node" namespace="$(var namespace)"
          output="screen" respawn="true" respawn_delay="2.0"
          ros_args="-p fleet:=$(var default_fleet) -p localhost_only:=$(var default_localhost_only auto)
                    --params-file $(var params_file)">
      <param name="localhost_only" value="$(var localhost_only)" type="str"/>
      <param name="fleet" value="$(var fleet)" type="str"/>
      <env name="WOMPER_PAGE_TOKEN" value="$(var page_token)"/>
      <param name="address" value="$(var address)" type="str"/>
      <param name="port" value="$(var port)" type="str"/>
      <param name="host_name" value="$(var host_name)" type="str"/>
    </node>

    <!-- It starts a driver and a watchdog for each robot, and camera_node if they need it. -->
    <node pkg="womper" exec="fleet_node" name="fleet_node" namespace="$(var namespace)" if="$(var is_real)"
          output="screen" on_exit="shutdown"
          ros_args="-p fleet:=$(var default_fleet) -p default_smooth:=true --params-file $(var params_file)">
      <param name="localhost_only" value="$(var localhost_only)" type="str"/>
      <param name="fleet" value="$(var fleet)" type="str"/>
      <param name="params_file" value="$(var params_file)" type="str"/>
      <param name="simulate_time" value="$(var use_sim_time)" type="str"/>
      <param name="image" value="$(var image)" type="str"/>
      <param name="scan" value="$(var scan)" type="str"/>
      <param name="obstacle_stop" value="$(var obstacle_stop)" type="str"/>
      <param name="localization" value="$(var localization)" type="str"/>
      <param name="smooth" value="$(var smooth)" type="str"/>
      <param name="tile_size" value="$(var tile_size)" type="str"/>
      <param name="tag_height" value="$(var tag_height)" type="str"/>
    </node>

    <node pkg="womper" exec="simulator_node" name="simulator_node" namespace="$(var namespace)" unless="$(var is_real)"
          output="screen" on_exit="shutdown"
          ros_args="-p fleet:=$(var default_fleet) -p default_smooth:=true --params-file $(var params_file)">
      <param name="localhost_only" value="$(var localhost_only)" type="str"/>
      <param name="fleet" value="$(var fleet)" type="str"/>
      <param name="params_file" value="$(var params_file)" type="str"/>
      <param name="simulate_time" value="$(var use_sim_time)" type="str"/>
      <param name="base" value="$(var base)" type="str"/>
      <param name="localization" value="$(var localization)" type="str"/>
      <param name="smooth" value="$(var smooth)" type="str"/>
      <param name="tile_size" value="$(var tile_size)" type="str"/>
      <param name="tag_height" value="$(var tag_height)" type="str"/>
      <param name="robot_model" value="$(var robot_model)" type="str"/>
      <param name="real_time_factor" value="$(var real_time_factor)" type="str"/>
      <param name="headless" value="$(var headless)" type="str"/>
    </node>
  </group>
</launch>
