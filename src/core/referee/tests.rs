//! The referee's rules, its answers to repeats, and its checks of true poses.

use std::f64::consts::FRAC_PI_2;

use super::*;
use crate::protocol::{Board, Percept};

/// A pit is east of the start, and the gold two tiles north.
const WORLD: &str = "...W/G.../..../.P..";

fn referee(acknowledge: bool) -> Referee {
    let (puzzle, _) = crate::games::files::puzzle(WORLD, None).unwrap();
    Referee::new(9, puzzle, Options { acknowledge, ..Options::default() })
}

fn forward(step: u32) -> Command {
    let (robot, y) = ("robot".into(), f64::from(step));
    Command { episode: 9, step, robot, distance: 1.0, y, yaw: FRAC_PI_2, ..Command::default() }
}

fn done(step: u32) -> Message {
    Message::Result(CommandResult { episode: 9, step, ok: true, ..CommandResult::default() })
}

fn replies(referee: &mut Referee, seconds: u64, input: Input) -> Vec<Message> {
    referee.handle_input(Duration::from_secs(seconds), input);
    std::iter::from_fn(|| referee.poll_output()).collect()
}

fn deliver(referee: &mut Referee, message: Message) -> Vec<Message> {
    replies(referee, 0, Input::Message(message))
}

fn percept(step: u32) -> Percept {
    Percept { episode: 9, step, ..Percept::default() }
}

#[test]
fn the_board_tells_nothing_of_the_world_and_is_repeated_until_the_game_ends() {
    let mut referee = referee(true);
    let opening = [
        Message::Board(Board { episode: 9, width: 4, height: 4, ..Board::default() }),
        Message::Percept(Percept { breeze: true, ..percept(0) }),
    ];

    assert_eq!(replies(&mut referee, 0, Input::Tick), opening);
    assert_eq!(replies(&mut referee, 0, Input::Tick), []);
    deliver(&mut referee, Message::Command(forward(1)));
    assert_eq!(replies(&mut referee, 1, Input::Tick), opening);

    deliver(
        &mut referee,
        Message::Status(Status { episode: 9, state: State::Won, ..Status::default() }),
    );
    assert_eq!(replies(&mut referee, 2, Input::Tick), []);
    assert_eq!(referee.verdict().state, State::Fault, "the agent's word is not enough");
}

#[test]
fn a_repeated_step_is_answered_from_memory() {
    let mut referee = referee(true);
    let first = deliver(&mut referee, Message::Command(forward(1)));
    let second = deliver(&mut referee, Message::Command(forward(2)));

    assert_eq!(first[1], Message::Percept(Percept { glitter: true, ..percept(1) }));
    assert_eq!(deliver(&mut referee, Message::Command(forward(1))), first);
    assert_eq!(deliver(&mut referee, Message::Command(forward(2))), second);
    assert_eq!(referee.score(), Some(-2));
}

#[test]
fn with_a_robot_the_percept_waits_for_the_command_and_its_result_in_either_order() {
    let mut referee = referee(false);

    assert_eq!(deliver(&mut referee, Message::Command(forward(1))), []);
    assert_eq!(deliver(&mut referee, done(1)).len(), 1);
    assert_eq!(deliver(&mut referee, done(2)), []);
    let second = deliver(&mut referee, Message::Command(forward(2)));

    assert_eq!(second, [Message::Percept(Percept { gold: true, ..percept(2) })]);
}

#[test]
fn a_command_that_breaks_the_rules_or_rewrites_a_step_gets_a_failed_result() {
    for (command, words) in [
        (Command { action: Action::Shoot, ..forward(1) }, "different command"),
        (Command { distance: f64::NAN, ..forward(2) }, "one tile"),
        (Command { robot: "red".into(), ..forward(2) }, "no robot is named red"),
        (Command { action: Action::Unknown(8), ..forward(2) }, "no action 8"),
    ] {
        let mut referee = referee(true);
        deliver(&mut referee, Message::Command(forward(1)));

        let answers = deliver(&mut referee, Message::Command(command));

        let [Message::Result(result)] = &answers[..] else { panic!("{answers:?}") };
        assert!(!result.ok && result.reason.contains(words), "{result:?}");
    }
}

fn report_true_pose(referee: &mut Referee, robot: &str, x: f64, y: f64) -> Vec<Message> {
    let pose = PoseInTiles { x, y, yaw: FRAC_PI_2 };
    replies(referee, 0, Input::TruePose { robot: robot.into(), pose })
}

#[track_caller]
fn expect_verdict(referee: &Referee, state: State, words: &str) {
    let verdict = referee.verdict();
    assert!(verdict.state == state && verdict.reason.contains(words), "{verdict:?}");
}

/// Plays moves of so many tiles and turns of so many quarters, with no agent and no robot.
fn play(rows: &str, max_steps: Option<u32>, script: &[(&str, Action, f64)]) -> Referee {
    let (puzzle, _) = crate::games::files::puzzle(rows, None).unwrap();
    let mut referee =
        Referee::new(9, puzzle, Options { acknowledge: true, max_steps, ..Options::default() });
    for (step, &(robot, action, amount)) in (1..).zip(script) {
        let (robot, distance, angle) = (robot.into(), amount, amount * FRAC_PI_2);
        let command = Command { robot, action, distance, angle, ..forward(step) };
        deliver(&mut referee, Message::Command(command));
    }
    referee
}

#[test]
fn a_wumpus_game_ends_with_no_word_from_the_agent() {
    let [ahead, right, grab, finish] =
        [(Action::Move, 1.0), (Action::Turn, -1.0), (Action::Grab, 0.0), (Action::Finish, 0.0)]
            .map(|(action, amount)| ("robot", action, amount));
    for (script, state, words) in [
        (&[ahead, ahead, grab, right, right, ahead, ahead, finish][..], State::Won, "8 actions"),
        (&[finish], State::GaveUp, "without the gold"),
        (&[right, ahead], State::Died, "pit on (1,0)"),
        (&[ahead, ahead, grab, finish], State::Fault, "the robot is on (0,2)"),
        (&[right; 11], State::Fault, "limit of 10 steps"),
    ] {
        expect_verdict(&play(WORLD, Some(10), script), state, words);
    }
}

#[test]
fn only_legal_jumps_that_keep_clear_of_the_others_are_played() {
    let [left, right] = [1.0, -1.0].map(|quarters| ("red", Action::Turn, quarters));
    let go = |tiles| ("red", Action::Move, tiles);
    let along = |tiles| [go(-0.5), left, go(tiles), right, go(0.5)];
    for (rows, script, state, words) in [
        (".GR./..../..../....", &along(2.0)[..], State::Won, "1 jump"),
        (".GR./..../..../....", &[left, go(2.0)], State::Fault, "into green_1"),
        ("..R./..../..../...G", &along(2.0), State::Fault, "may not jump"),
        (".GR./B.../..../....", &along(2.0), State::Fault, "may not jump"),
        (".GR./..../..../....", &[go(1e9)], State::Fault, "leave the board"),
        (".GR./..../..../....", &[go(f64::NAN)], State::Fault, "leave the board"),
        (
            ".GR./..../..../....",
            &[go(-0.5), ("green_1", Action::Move, -0.5)],
            State::Fault,
            "not landed",
        ),
    ] {
        expect_verdict(&play(rows, None, script), state, words);
    }
}

#[test]
fn with_a_robot_a_move_off_the_board_or_to_another_pose_is_refused_before_it_is_driven() {
    let left = Command {
        action: Action::Turn,
        angle: FRAC_PI_2,
        y: 0.0,
        yaw: 2.0 * FRAC_PI_2,
        ..forward(1)
    };
    for (commands, words) in [
        (vec![Command { y: 3.0, ..forward(1) }], "say (0, 3)"),
        (vec![left, forward(2)], "leave the board"),
    ] {
        let mut referee = referee(false);
        for command in commands {
            deliver(&mut referee, done(command.step - 1));
            deliver(&mut referee, Message::Command(command));
        }
        expect_verdict(&referee, State::Fault, words);
    }
}

#[test]
fn a_robot_that_strays_into_a_pit_dies_at_once_whatever_the_command_said() {
    let mut referee = referee(false);
    deliver(&mut referee, Message::Command(forward(1)));

    let answers = report_true_pose(&mut referee, "robot", 0.6, 0.1);

    assert!(
        matches!(answers[..], [Message::Percept(Percept { dead: true, step: 1, .. })]),
        "{answers:?}"
    );
    expect_verdict(&referee, State::Died, "(1,0)");
}

#[test]
fn a_robot_that_leaves_its_way_or_stops_short_fails_the_game() {
    for (x, y) in [(0.6, 0.9), (0.0, 0.4)] {
        let mut referee = referee(false);
        report_true_pose(&mut referee, "robot", 0.0, 0.0);
        deliver(&mut referee, Message::Command(forward(1)));

        report_true_pose(&mut referee, "robot", x, y);
        assert_eq!(referee.is_over(), x > 0.0);
        deliver(&mut referee, done(1));

        expect_verdict(&referee, State::Fault, "missed its tile");
    }
}

/// A referee with robots, on a board of one jump, and that jump's commands.
fn hot_spot_with_robots() -> (Referee, Vec<Command>) {
    let layout = ".GR./..../..../....".parse().unwrap();
    let hops = hotspot::shortest(layout).unwrap();
    let commands = crate::protocol::lanes::lane_plan(layout, &hops).commands;
    let mut referee = Referee::new(9, Puzzle::HotSpot(layout), Options::default());
    report_true_pose(&mut referee, "red", 2.0, 3.0);
    report_true_pose(&mut referee, "green_1", 1.0, 3.0);
    (referee, commands.into_iter().map(|command| Command { episode: 9, ..command }).collect())
}

#[test]
fn a_robot_that_is_pushed_off_its_tile_while_another_drives_loses() {
    let (mut referee, commands) = hot_spot_with_robots();
    deliver(&mut referee, Message::Command(commands[0].clone()));
    report_true_pose(&mut referee, "green_1", 1.0, 2.4);
    replies(&mut referee, 1, Input::Message(Message::Command(commands[0].clone())));
    expect_verdict(&referee, State::Fault, "green_1 has missed its tile");
}

#[test]
fn hot_spot_is_won_by_every_step_and_the_true_poses_in_whatever_order_they_come() {
    for (red_x, missing_step, state) in
        [(0.0, 0, State::Won), (0.6, 0, State::Fault), (0.0, 2, State::Fault)]
    {
        let (mut referee, commands) = hot_spot_with_robots();
        report_true_pose(&mut referee, "red", red_x, 3.0);
        let claim = Status { episode: 9, step: 6, state: State::Won, ..Status::default() };
        deliver(&mut referee, Message::Status(claim));

        for command in commands.into_iter().rev().filter(|command| command.step != missing_step) {
            deliver(&mut referee, done(command.step));
            deliver(&mut referee, Message::Command(command));
        }
        replies(&mut referee, 1, Input::Tick);
        replies(&mut referee, 60, Input::Tick);

        expect_verdict(&referee, state, "");
    }
}

#[test]
fn a_board_is_unsolvable_only_if_it_is() {
    for (rows, state) in
        [(".R../..../..../....", State::Unsolvable), (".GR./..../..../....", State::Fault)]
    {
        let mut referee = play(rows, None, &[]);
        let claim = Status { episode: 9, state: State::Unsolvable, ..Status::default() };
        deliver(&mut referee, Message::Status(claim));
        expect_verdict(&referee, state, "");
    }
}

#[test]
fn a_failed_command_ends_the_game_though_no_agent_is_left_to_say_so() {
    let mut referee = referee(false);
    deliver(&mut referee, Message::Command(forward(1)));

    let stopped = CommandResult { episode: 9, step: 1, ..CommandResult::default() };
    deliver(&mut referee, Message::Result(stopped));

    assert_eq!(referee.verdict().state, State::Fault);
    assert_eq!(replies(&mut referee, 5, Input::Tick), []);
}
