//! What happens to a game, and when.

use std::time::Duration;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use super::robot::BaseFault;
use crate::play::supervisor::Request;

/// Most games are over by then.
const LAST_EVENT: f64 = 40.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum End {
    Signal,
    Kill,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Event {
    StartAgent,
    KillAgent,
    StartReferee,
    EndReferee(End),
    /// Starts whichever of a robot's driver and watchdog is not running.
    StartRobot(usize),
    EndDriver(usize, End),
    KillWatchdog(usize),
    /// The driver, the watchdog and the base together.
    CutPower(usize),
    Break(usize, BaseFault),
    EmergencyStop(bool),
    /// A release that may be older than the stop is not taken, so a person looks whether it was.
    CheckRelease,
    Ask(Request),
}

/// The latest first. A game that `must_survive` meets nothing that may end it.
pub(super) fn schedule(
    robots: usize,
    must_survive: bool,
    random: &mut ChaCha8Rng,
) -> Vec<(Duration, Event)> {
    let starts = [Event::StartAgent, Event::StartReferee]
        .into_iter()
        .chain((0..robots).map(Event::StartRobot));
    let mut events: Vec<_> = starts.map(|event| (random.random_range(0.0..3.0), event)).collect();
    for _ in 0..random.random_range(0..7) {
        let at = 3.0 + random.random_range(0.0..1.0_f64).powi(2) * LAST_EVENT;
        let later = at + random.random_range(0.05..6.0);
        let robot = random.random_range(0..robots);
        match random.random_range(0..if must_survive { 6 } else { 11 }) {
            0 | 1 => events.extend([(at, Event::KillAgent), (later, Event::StartAgent)]),
            2 => {
                events.extend([(at, Event::KillWatchdog(robot)), (later, Event::StartRobot(robot))])
            }
            // A release just before the stop is what a late copy could use to undo it.
            3 => events.extend(
                [(at - 0.02, false), (at, true), (later, false)]
                    .map(|(at, on)| (at, Event::EmergencyStop(on))),
            ),
            4 | 5 => {
                let step = random.random_bool(0.5).then_some((later, Event::Ask(Request::Step)));
                events.extend([
                    (at, Event::Ask(Request::Pause)),
                    (later + 5.0, Event::Ask(Request::Resume)),
                ]);
                events.extend(step);
            }
            6 => events
                .push((at, Event::Ask(*[Request::Abort, Request::Reset].choose(random).unwrap()))),
            7 => events.push((at, Event::Break(robot, *BaseFault::ALL.choose(random).unwrap()))),
            _ => restart_some(at, robots, random, &mut events),
        }
    }
    events.sort_by(|a, b| b.0.total_cmp(&a.0));
    events.into_iter().map(|(at, event)| (Duration::from_secs_f64(at), event)).collect()
}

/// Any set of nodes, ended together and started again in any order.
fn restart_some(at: f64, robots: usize, random: &mut ChaCha8Rng, events: &mut Vec<(f64, Event)>) {
    let end = *[End::Signal, End::Kill].choose(random).unwrap();
    let is_power_cut = random.random_bool(0.3);
    let of_robot = |robot| {
        let end = if is_power_cut { Event::CutPower(robot) } else { Event::EndDriver(robot, end) };
        (end, Event::StartRobot(robot))
    };
    let others =
        [(Event::KillAgent, Event::StartAgent), (Event::EndReferee(end), Event::StartReferee)];
    for (end, start) in others.into_iter().chain((0..robots).map(of_robot)) {
        if random.random_bool(0.6) {
            events.extend([(at, end), (at + random.random_range(0.05..4.0), start)]);
        }
    }
}
