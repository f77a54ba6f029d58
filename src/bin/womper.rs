//! The offline command line, which needs no ROS.

fn main() -> std::process::ExitCode {
    womper::run_command_line()
}
