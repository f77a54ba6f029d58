use std::time::Duration;

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use womper_core::games::grid::{PoseInTiles, Tile};
use womper_core::games::wumpus::{Act, Arena};
use womper_core::protocol::{Action, Message, State, Status};

use super::{CAVE, FLEET, game, world};
use crate::view::frame::{Cave, Decision, Frame, GameView, Mark, percent};
use crate::view::frames;
use crate::view::report::Games;
use crate::view::spectator::LiveSpectator;
use crate::view::terminal::{Look, filmstrip, picture};

fn cave(frame: &Frame) -> &Cave {
    let GameView::Cave(cave) = &frame.scene else { panic!("not a Wumpus frame") };
    cave
}

#[test]
fn each_frame_agrees_with_the_arena() {
    let mut arena = Arena::new(world(CAVE));
    let frames = frames(&game(CAVE, 1), None);
    for frame in &frames {
        let cave = cave(frame);
        assert_eq!(frame.robots[0].place, PoseInTiles::from(arena.pose()));
        assert_eq!(cave.sensed, Some(arena.sense()));
        assert_eq!((cave.has_gold, cave.wumpus_alive), (arena.has_gold(), arena.wumpus_alive()));
        assert_eq!(cave.squares[frame.size.index(arena.pose().tile)].mark, Mark::Explored);
        let Decision::Command(command) = &frame.next else { break };
        arena.act(match command.action {
            Action::Move => Act::Forward,
            Action::Turn if command.angle > 0.0 => Act::Left,
            Action::Turn => Act::Right,
            Action::Shoot => Act::Shoot,
            Action::Grab => Act::Grab,
            _ => Act::Finish,
        });
    }
    assert!(arena.has_gold() && !arena.wumpus_alive());
    assert_eq!(frames.last().unwrap().ending(), Some(State::Won));
}

#[test]
fn order_and_repeats_change_nothing() {
    for source in [CAVE, FLEET] {
        let messages = game(source, 1);
        let expected = frames(&messages, None);
        for seed in 0..50 {
            let mut mixed = [&messages[..], &messages[..]].concat();
            mixed.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
            assert_eq!(frames(&mixed, None), expected, "seed {seed}");
        }
    }
}

#[test]
fn games_stay_apart_when_one_topic_runs_ahead() {
    let games = [game(CAVE, 9), game(FLEET, 3), game(CAVE, 5)];
    let expected: Vec<Frame> = games.iter().flat_map(|game| frames(game, None)).collect();
    let (commands, others): (Vec<_>, Vec<_>) =
        games.concat().into_iter().partition(|message| matches!(message, Message::Command(_)));
    assert_eq!(frames(commands.iter().chain(&others), None), expected);
    assert_eq!(frames(others.iter().chain(&commands), None), expected);
}

#[test]
fn boards_and_percepts_with_episode_0_go_to_the_game_that_follows() {
    let numbered = [game(CAVE, 1), game(FLEET, 2), game(FLEET, 3), game(CAVE, 4)].concat();
    let mut typed = numbered.clone();
    for message in &mut typed {
        match message {
            Message::Board(board) => board.episode = 0,
            Message::Percept(percept) => percept.episode = 0,
            _ => {}
        }
    }
    let mut spectator = LiveSpectator::new(None);
    let mut seen = Vec::new();
    for (second, message) in (0..).zip(typed) {
        let is_pause = matches!(&message, Message::Status(status) if status.state.is_final());
        spectator.hear(message);
        for wait in 0..=u64::from(is_pause) {
            let now = Duration::from_millis(second) + Duration::from_secs(wait * 1000);
            seen.extend(std::iter::from_fn(|| spectator.next(now)));
        }
    }
    assert_eq!(seen, frames(&numbered, None));
}

#[test]
fn a_late_viewer_sees_the_robots_where_they_are() {
    let messages = game(FLEET, 1);
    let is_missed = |message: &&Message| matches!(message, Message::Command(c) if c.step < 10);
    let late = frames(messages.iter().filter(|message| !is_missed(message)), None);
    let places = |frame: &Frame| -> Vec<_> {
        frame.robots.iter().map(|robot| (robot.place.x, robot.place.y)).collect()
    };
    let whole = frames(&messages, None);
    assert!(late.iter().map(places).eq(whole[9..].iter().map(places)));
}

#[test]
fn a_live_frame_waits_a_while_for_its_belief() {
    let mut spectator = LiveSpectator::new(None);
    let without_beliefs = game(CAVE, 1).into_iter().filter(|m| !matches!(m, Message::Belief(_)));
    without_beliefs.for_each(|message| spectator.hear(message));
    assert_eq!(spectator.next(Duration::ZERO), None);
    assert!(spectator.is_behind());
    assert_eq!(
        cave(&spectator.next(Duration::from_secs(1)).unwrap()).squares[1].mark,
        Mark::Unknown
    );
}

#[test]
fn the_latest_frame_is_given_once_and_survives_a_flood_of_stray_numbers() {
    let messages = game(FLEET, 1);
    let mut spectator = LiveSpectator::new(None);
    game(CAVE, 2).into_iter().chain(messages.clone()).for_each(|message| spectator.hear(message));
    for episode in 10..1000 {
        spectator.hear(Message::Status(Status { episode, ..Status::default() }));
    }
    assert_eq!(spectator.latest(), frames(&messages, None).pop());
    assert_eq!(spectator.latest(), None);
}

#[test]
fn a_game_that_ended_before_the_viewer_came_is_not_shown() {
    let is_latched = |m: &Message| matches!(m, Message::Belief(_) | Message::Status(_));
    let messages = game(CAVE, 1);
    assert_eq!(frames(messages.iter().rev().filter(|m| is_latched(m)).take(2), None), []);
}

#[test]
fn a_failed_move_leaves_the_robot_where_it_was() {
    let mut messages = game(CAVE, 1);
    messages.truncate(1 + messages.iter().position(|m| matches!(m, Message::Belief(_))).unwrap());
    let fault = Status { episode: 1, step: 1, state: State::Fault, ..Status::default() };
    messages.push(Message::Status(fault));
    let last = frames(&messages, None).pop().unwrap();
    assert_eq!((last.ending(), last.robots[0].place.y), (Some(State::Fault), 0.0));
}

#[test]
fn a_doubt_is_never_rounded_to_a_certainty() {
    assert_eq!([0.0, 1e-9, 0.5, 0.999, 1.0].map(percent), [0, 1, 50, 99, 100]);
}

#[test]
fn absurd_messages_never_panic_or_leave_the_board() {
    let games = [game(CAVE, 1), game(FLEET, 1)];
    let truth = world(CAVE);
    for seed in 0..400 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut messages = games.choose(rng).unwrap().clone();
        messages.retain(|_| rng.random_ratio(9, 10));
        for message in &mut messages {
            if rng.random_ratio(1, 4) {
                spoil(message, rng);
            }
        }
        let frames = frames(&messages, Some(&truth));
        for frame in &frames {
            for PoseInTiles { x, y, .. } in frame.robots.iter().map(|robot| robot.place) {
                assert!(x >= 0.0 && y >= 0.0 && frame.size.contains(Tile::new(x as u8, y as u8)));
            }
            assert!(!picture(frame, Look::PLAIN).concat().contains(char::is_control));
        }
        filmstrip(&frames, Look::PLAIN);
        Games::default().add(&frames, None);
    }
}

fn spoil(message: &mut Message, rng: &mut ChaCha8Rng) {
    let real = *[f64::NAN, f64::INFINITY, -1.0, 1e300, 0.5, 15.0].choose(rng).unwrap();
    let step = *[0, 1, 7, 10_000, u32::MAX].choose(rng).unwrap();
    let side = *[0, 1, 2, 16, 17, 255].choose(rng).unwrap();
    match (message, rng.random_range(0..4)) {
        (Message::Board(board), 0) => board.game = side.into(),
        (Message::Board(board), 1) => board.rows = vec!["\0".into()],
        (Message::Board(board), _) => (board.width, board.pits) = (side, i16::MIN),
        (Message::Command(command), 0) => (command.x, command.distance) = (real, real),
        (Message::Command(command), 1) => (command.yaw, command.angle) = (real, real),
        (Message::Command(command), 2) => command.robot = "\x1b[2J".into(),
        (Message::Command(command), _) => command.step = step,
        (Message::Belief(belief), 0) => belief.pit.fill(real),
        (Message::Belief(belief), 1) => belief.explored.truncate(3),
        (Message::Belief(belief), 2) => belief.route = vec![u16::MAX, 3],
        (Message::Belief(belief), _) => (belief.width, belief.height) = (side, 16 / side.max(1)),
        (Message::Percept(percept), _) => percept.step = step,
        (Message::Status(status), _) => (status.step, status.state) = (step, side.into()),
        (Message::Plan(plan), 0) => plan.jumps[0].to_x = side,
        (Message::Plan(plan), _) => plan.jumps[0].last_step = step,
        _ => {}
    }
}
