//! Runs `src/ros/nodes/recorder.rs`.

fn main() -> std::process::ExitCode {
    womper::programs::recorder_node()
}
