//! Runs `src/ros/nodes/player.rs`.

fn main() -> std::process::ExitCode {
    womper::programs::player_node()
}
