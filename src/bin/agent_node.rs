//! Runs `src/ros/nodes/agent.rs`.

fn main() -> std::process::ExitCode {
    womper::programs::agent_node()
}
