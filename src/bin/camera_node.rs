//! Runs `src/ros/nodes/camera/mod.rs`.

fn main() -> std::process::ExitCode {
    womper::programs::camera_node()
}
