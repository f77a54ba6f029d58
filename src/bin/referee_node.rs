//! Runs `src/ros/nodes/referee.rs`.

fn main() -> std::process::ExitCode {
    womper::programs::referee_node()
}
