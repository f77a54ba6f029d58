use super::{CAVE, FLEET, game, with_text, world};
use crate::view::frames;
use crate::view::terminal::{Look, Screen, picture};

const TERMINAL: Look = Look { is_rich: true, columns: 80, rows: 24 };

/// What is left on a real terminal of this size, and in its scrollback, after every frame.
fn after_showing(messages: &[womper_core::protocol::Message], look: Look) -> String {
    let mut bytes = Vec::new();
    let mut screen = Screen::new(&mut bytes, look);
    frames(messages, None).into_iter().for_each(|frame| screen.show(frame).unwrap());
    screen.finish().unwrap();
    // Taller than the look, so that nothing scrolls away.
    let mut terminal = vt100::Parser::new(2000, look.columns as u16, 0);
    terminal.process(String::from_utf8(bytes).unwrap().replace('\n', "\r\n").as_bytes());
    terminal.screen().contents()
}

#[test]
fn a_wumpus_picture_has_the_robot_the_marks_the_odds_and_the_reason() {
    let frames = frames(&game(CAVE, 1), Some(&world(CAVE)));
    let expected = "\
Wumpus 4x4, policy rules
   +---------+---------+---------+---------+    3  .  .  P  .
 3 |   P18   |   P18   |   P18   |   P18   |    2  W  G  .  .
   |   G9    |   G9    |   G9    |   G9    |    1  ^  .  .  P
   +---------+---------+---------+---------+    0  .  .  .  .
 2 |   W50   |   P18   |   P18   |   P18   |       0  1  2  3
   |         |   G9    |   G9    |   G9    |    true world
   +---------+---------+---------+---------+
 1 |   [^]   |   W50   |   P18   |   P18   |
   | stench  |         |   G9    |   G9    |
   +---------+---------+---------+---------+
 0 |*   .    |* safe   |   P18   |   P18   |
   |         |         |   G9    |   G9    |
   +---------+---------+---------+---------+
        0         1         2         3
P pit, W wumpus, G gold: chance in %   . explored   * route
senses stench; arrow ready
step 2: turn left to face west
heading for (1,0), which is safe: no breeze or stench at (0,0)";
    assert_eq!(picture(&frames[1], Look::PLAIN).join("\n"), expected);
}

#[test]
fn a_robot_in_a_lane_is_drawn_on_the_line_between_two_rows() {
    let frames = frames(&game(".GR./..../..../....", 1), None);
    let lines = picture(&frames[3], Look::PLAIN);
    assert_eq!(lines[2], " 3 |   *   |  G1^  |       |       |");
    assert_eq!(lines[3], "   +-------+-------+--R<---+-------+");
}

#[test]
fn the_largest_board_fits_a_standard_terminal() {
    let source = ["WG..............", &"/................".repeat(15)].concat();
    let frames = frames(&game(&source, 1), Some(&world(&source)));
    for lines in frames.iter().take(5).map(|frame| picture(frame, TERMINAL)) {
        assert!(lines.len() < TERMINAL.rows);
        assert!(lines.iter().all(|line| console::measure_text_width(line) <= TERMINAL.columns));
    }
}

#[test]
fn an_animation_leaves_each_step_once_and_one_board_at_any_width() {
    for (source, columns) in [(CAVE, 80), (CAVE, 50), (FLEET, 80), (FLEET, 30)] {
        let messages = game(source, 1);
        let text = after_showing(&messages, Look { columns, ..TERMINAL });
        let text = text.replace("\n   ", "\n").replace("\n  ", " ");
        let steps: Vec<_> = text.lines().filter(|line| line.starts_with("step ")).collect();
        let frames = frames(&messages, None);
        let lines = frames.iter().map(|frame| format!("{}: {}", frame.headline(), frame.reason()));
        assert!(lines.take(frames.len() - 1).eq(steps), "{text}");
        assert_eq!(text.matches('┌').count(), 1, "{text}");
    }
}

#[test]
fn an_escape_in_a_message_is_shown_and_not_obeyed() {
    let text = after_showing(&with_text(game(FLEET, 1), "\x1b[2J"), TERMINAL);
    assert!(text.starts_with("Hot Spot") && text.contains("\\u{1b}[2J"), "{text}");
}
