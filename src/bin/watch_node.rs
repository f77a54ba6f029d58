//! Runs `src/ros/nodes/watch.rs`.

fn main() -> std::process::ExitCode {
    womper::programs::watch_node()
}
