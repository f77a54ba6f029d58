//! Runs `src/ros/nodes/fleet.rs`.

fn main() -> std::process::ExitCode {
    womper::programs::fleet_node()
}
