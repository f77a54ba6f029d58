//! Runs `src/ros/nodes/camera/drawn.rs`.

fn main() -> std::process::ExitCode {
    womper::programs::drawn_camera_node()
}
