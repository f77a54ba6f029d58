//! Runs `src/ros/nodes/operator.rs`.

fn main() -> std::process::ExitCode {
    womper::programs::operator_node()
}
