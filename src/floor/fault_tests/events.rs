//! What happens to a game, and when.

use std::time::Duration;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use womper_core::control_request::ControlRequest;

use super::robot::{BaseFault, FileFault};
use super::stops::Source;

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
    BreakFiles(usize, FileFault),
    /// Sets the clock of a robot's computer by this many seconds.
    StepClock(usize, f64),
    CheckMotion(usize),
    Stop(Source, bool),
    /// Starts or ends another team's agent.
    SecondAgent(bool),
    /// Another team's robot of the same name comes up.
    SecondDriver(usize),
    /// A command of a simulated game on the same topics.
    SimulatedCommand,
    Ask(ControlRequest),
    Reset,
}

/// The latest first. A game that `must_survive` meets nothing that may end it.
pub(super) fn schedule(
    robots: usize,
    must_survive: bool,
    random: &mut ChaCha8Rng,
) -> Vec<(Duration, Event)> {
    let starts = [Event::StartReferee, Event::StartAgent]
        .into_iter()
        .chain((0..robots).map(Event::StartRobot));
    let mut events: Vec<_> = starts.map(|event| (random.random_range(0.0..3.0), event)).collect();
    if !must_survive && random.random_bool(0.3) {
        // The referee waits, so that this comes before the first game.
        events[0].0 += 12.0;
        before_the_game(random.random_range(0..robots), random, &mut events);
    }
    for _ in 0..random.random_range(0..7) {
        let at = 3.0 + random.random_range(0.0..1.0_f64).powi(2) * LAST_EVENT;
        let later = at + random.random_range(0.05..6.0);
        let robot = random.random_range(0..robots);
        match random.random_range(0..if must_survive { 7 } else { 16 }) {
            0 | 1 => events.extend([(at, Event::KillAgent), (later, Event::StartAgent)]),
            2 => {
                events.extend([(at, Event::KillWatchdog(robot)), (later, Event::StartRobot(robot))])
            }
            // A release just before the stop is what a late copy could use to undo it.
            3 => {
                let source = *[Source::Plain, Source::Terminal].choose(random).unwrap();
                let presses = [(at - 0.02, false), (at, true), (later, false)];
                events.extend(presses.map(|(at, on)| (at, Event::Stop(source, on))));
            }
            4 | 5 => {
                let step =
                    random.random_bool(0.5).then_some((later, Event::Ask(ControlRequest::Step)));
                events.extend([
                    (at, Event::Ask(ControlRequest::Pause)),
                    (later + 5.0, Event::Ask(ControlRequest::Resume)),
                ]);
                events.extend(step);
            }
            6 => {
                events.extend((0..20).map(|it| (at + 0.1 * f64::from(it), Event::SimulatedCommand)))
            }
            7 => events.push((
                at,
                *[Event::Ask(ControlRequest::Abort), Event::Reset].choose(random).unwrap(),
            )),
            8 => events.push((at, Event::Break(robot, *BaseFault::ALL.choose(random).unwrap()))),
            9 => {
                events.extend([(at, Event::SecondAgent(true)), (later, Event::SecondAgent(false))])
            }
            10 => {
                let seconds = *[-3600.0, -5.0, -0.1, 0.1, 5.0, 3600.0].choose(random).unwrap();
                events.push((at, Event::StepClock(robot, seconds)));
            }
            11 => {
                let fault = *[FileFault::Lost, FileFault::Unreadable].choose(random).unwrap();
                events.push((at, Event::BreakFiles(robot, fault)));
                restart_some(later, robots, random, &mut events);
            }
            _ => restart_some(at, robots, random, &mut events),
        }
    }
    events.sort_by(|a, b| b.0.total_cmp(&a.0));
    events.into_iter().map(|(at, event)| (Duration::from_secs_f64(at), event)).collect()
}

/// A motion check whose driver ends, a disk that is full from the start, or another team's robot.
fn before_the_game(robot: usize, random: &mut ChaCha8Rng, events: &mut Vec<(f64, Event)>) {
    match random.random_range(0..3) {
        0 => {
            let ended = random.random_range(4.6..8.0);
            let end = *[End::Signal, End::Kill].choose(random).unwrap();
            events.extend([
                (4.5, Event::CheckMotion(robot)),
                (ended, Event::EndDriver(robot, end)),
                (ended + 2.0, Event::StartRobot(robot)),
            ]);
        }
        1 => {
            events.push((0.0, Event::BreakFiles(robot, FileFault::Unwritable)));
            let at = random.random_range(18.0..30.0);
            events.extend([
                (at, Event::CutPower(robot)),
                (at, Event::EndReferee(End::Kill)),
                (at + 1.0, Event::StartRobot(robot)),
                (at + 2.0, Event::StartReferee),
            ]);
        }
        _ => events.push((random.random_range(0.0..20.0), Event::SecondDriver(robot))),
    }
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
