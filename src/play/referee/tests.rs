use std::f64::consts::FRAC_PI_2;

use super::*;
use crate::protocol::Action;
use crate::protocol::{Board, Percept};

/// A pit is east of the start, and the gold two tiles north.
const WORLD: &str = "...W/G.../..../.P..";

fn referee(acknowledge: bool) -> Referee {
    let (puzzle, _) = crate::games::files::puzzle(WORLD, None).unwrap();
    Referee::new(9, puzzle, Options { tell_pits: false, acknowledge })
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

fn say(referee: &mut Referee, message: Message) -> Vec<Message> {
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
    say(&mut referee, Message::Command(forward(1)));
    assert_eq!(replies(&mut referee, 1, Input::Tick), opening);

    say(
        &mut referee,
        Message::Status(Status { episode: 9, state: State::Won, ..Status::default() }),
    );
    assert_eq!(replies(&mut referee, 2, Input::Tick), []);
    assert!(!referee.is_won(), "the agent's word is not enough");
}

#[test]
fn a_repeated_step_is_answered_from_memory() {
    let mut referee = referee(true);
    let first = say(&mut referee, Message::Command(forward(1)));
    let second = say(&mut referee, Message::Command(forward(2)));

    assert_eq!(first[1], Message::Percept(Percept { glitter: true, ..percept(1) }));
    assert_eq!(say(&mut referee, Message::Command(forward(1))), first);
    assert_eq!(say(&mut referee, Message::Command(forward(2))), second);
    assert_eq!(referee.score(), Some(-2));
}

#[test]
fn with_a_robot_the_percept_waits_for_the_command_and_its_result_in_either_order() {
    let mut referee = referee(false);

    assert_eq!(say(&mut referee, Message::Command(forward(1))), []);
    assert_eq!(say(&mut referee, done(1)).len(), 1);
    assert_eq!(say(&mut referee, done(2)), []);
    let second = say(&mut referee, Message::Command(forward(2)));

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
        say(&mut referee, Message::Command(forward(1)));

        let answers = say(&mut referee, Message::Command(command));

        let [Message::Result(result)] = &answers[..] else { panic!("{answers:?}") };
        assert!(!result.ok && result.reason.contains(words), "{result:?}");
    }
}

#[test]
fn a_robot_that_strays_into_a_pit_dies_whatever_the_command_said() {
    let mut referee = referee(false);
    let place = PoseInTiles { x: 0.9, y: 0.1, yaw: 0.0 };
    replies(&mut referee, 0, Input::TruePose { robot: "robot".into(), place });

    say(&mut referee, Message::Command(forward(1)));
    let answers = say(&mut referee, done(1));

    assert!(matches!(answers[..], [Message::Percept(Percept { dead: true, .. })]), "{answers:?}");
}

#[test]
fn a_failed_command_ends_the_game_though_no_agent_is_left_to_say_so() {
    let mut referee = referee(false);
    say(&mut referee, Message::Command(forward(1)));

    let stopped = CommandResult { episode: 9, step: 1, ..CommandResult::default() };
    say(&mut referee, Message::Result(stopped));

    assert_eq!(referee.ending().unwrap().state, State::Fault);
    assert_eq!(replies(&mut referee, 5, Input::Tick), []);
}
