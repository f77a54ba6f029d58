//! Every node but the Gazebo bridge. The build installs it under each node's name.

fn main() -> std::process::ExitCode {
    womper_ros::nodes::womper_node()
}
