//! Runs `src/ros/nodes/page/mod.rs`.

fn main() -> std::process::ExitCode {
    womper::programs::page_node()
}
