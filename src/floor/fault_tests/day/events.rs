//! What happens on an open day, and when.

use std::time::Duration;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use crate::fault_tests::stops::Source;
use crate::manager::Request;
use crate::setup::Duty;

/// In seconds.
const LAST_EVENT: f64 = 120.0;

/// A button on a phone.
#[derive(Clone, Copy, Debug)]
pub(super) enum Tap {
    NewGame,
    Pause,
    Step,
    Resume,
    Abort,
    GoHome,
    AnchorAll,
    SetDuty(usize, Duty),
}

#[derive(Debug)]
pub(super) enum Event {
    StartAgent,
    KillAgent,
    StartManager,
    KillManager,
    StartRobot(usize),
    FlatBattery(usize),
    /// The request takes this many seconds on its way.
    Tap(Tap, f64),
    /// With the revision that the phone showed.
    Arrive(Request, u64),
    Stop(Source, bool),
    Lift(usize),
    /// A robot stays in the hand if another is moving, or there is no room.
    PutDown(usize),
}

/// The latest first. Only a camera can notice a robot that is carried, or anchored off its home.
pub(super) fn schedule(
    robots: usize,
    has_camera: bool,
    random: &mut ChaCha8Rng,
) -> Vec<(Duration, Event)> {
    let starts = [Event::StartAgent, Event::StartManager]
        .into_iter()
        .chain((0..robots).map(Event::StartRobot));
    let mut events: Vec<_> = starts.map(|event| (random.random_range(0.0..3.0), event)).collect();
    let tap = |tap, random: &mut ChaCha8Rng| {
        let longest = if random.random_bool(0.3) { 15.0 } else { 0.1 };
        Event::Tap(tap, random.random_range(0.0..longest))
    };
    // Visitors queue all day, and two phones often ask at once.
    let mut at = 5.0;
    while at < LAST_EVENT {
        events.extend([at, at + 0.03].map(|at| (at, tap(Tap::NewGame, random))));
        at += random.random_range(3.0..15.0);
    }
    for _ in 0..random.random_range(1..8) {
        let at = random.random_range(6.0..LAST_EVENT);
        let later = at + random.random_range(0.05..12.0);
        let robot = random.random_range(0..robots);
        let source =
            *[Source::Page, Source::NumberedButton, Source::Terminal].choose(random).unwrap();
        match random.random_range(0..if has_camera { 12 } else { 8 }) {
            0 => events.extend([(at, Event::KillAgent), (later, Event::StartAgent)]),
            1 => events.extend([(at, Event::KillManager), (later, Event::StartManager)]),
            2 => events.extend([
                (at, Event::FlatBattery(robot)),
                (later + 20.0, Event::StartRobot(robot)),
            ]),
            3 => events
                .extend([(at, Event::Stop(source, true)), (later, Event::Stop(source, false))]),
            4 => events.extend(
                [
                    (at, Tap::Pause),
                    (later, Tap::Step),
                    (later + 3.0, Tap::Resume),
                    (later + 6.0, Tap::Resume),
                ]
                .map(|(at, button)| (at, tap(button, random))),
            ),
            5 => events.extend([at, at + 0.2].map(|at| (at, tap(Tap::Abort, random)))),
            6 => events.extend(
                [(at, Tap::Abort), (at + 1.0, Tap::GoHome)].map(|(at, it)| (at, tap(it, random))),
            ),
            7 => events.extend(
                [(at, Duty::Benched), (later + 20.0, Duty::Active)]
                    .map(|(at, duty)| (at, tap(Tap::SetDuty(robot, duty), random))),
            ),
            8 => events.push((at, tap(Tap::AnchorAll, random))),
            _ => {
                let lifted = at + random.random_range(1.5..4.0);
                let put_down = lifted + random.random_range(0.5..4.0);
                // A person needs this long to get back to a button.
                let let_go = put_down + random.random_range(1.0..4.0);
                let (hold, go) = match *["pause", "stop"].choose(random).unwrap() {
                    "pause" => (Event::Tap(Tap::Pause, 0.0), tap(Tap::Resume, random)),
                    _ => (Event::Stop(source, true), Event::Stop(source, false)),
                };
                events.extend([
                    (at, hold),
                    (lifted, Event::Lift(robot)),
                    (put_down, Event::PutDown(robot)),
                    (let_go, go),
                ]);
            }
        }
    }
    events.sort_by(|a, b| b.0.total_cmp(&a.0));
    events.into_iter().map(|(at, event)| (Duration::from_secs_f64(at), event)).collect()
}
