//! Runs the commands of docs/teaching.md in their order, and holds them to what the page shows.

use super::Desk;

const PAGE: &str = include_str!("../../docs/teaching.md");
/// These build or need ROS. `tests/graph/test_outside_agents.py` covers the latter.
const NOT_RUN: [&str; 3] = ["cargo ", "scripts/", "ros2 "];

#[test]
fn the_page_s_commands_work_and_print_what_it_shows() {
    let desk = Desk::new();
    for folder in ["examples", "worlds"] {
        let original = format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"));
        std::os::unix::fs::symlink(original, desk.0.path().join(folder)).unwrap();
    }
    let (mut printed, mut commands) = (String::new(), 0);
    for block in PAGE.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", lines) => {
                printed.clear();
                for line in
                    lines.lines().filter(|line| !NOT_RUN.iter().any(|it| line.starts_with(it)))
                {
                    let typed =
                        if line.contains("# Hot Spot") { "undo\nhint\nquit" } else { "climb" };
                    let run = desk.typing(&["sh", "-c", line], typed);
                    run.assert_says(typed.ends_with("quit").into(), &[]);
                    assert!(!run.err.contains("forfeit"), "{line}: {}", run.err);
                    printed += &run.out;
                    commands += 1;
                }
            }
            ("console", shown) => {
                for line in shown.lines().filter(|&line| line != "…") {
                    assert!(printed.contains(line), "no {line:?} in\n{printed}");
                }
            }
            _ => {}
        }
    }
    assert!(commands >= 12, "only {commands} commands were found");
}
