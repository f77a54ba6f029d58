//! An open day's promises, checked against the robots' true poses.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use itertools::Itertools;
use womper_core::games::grid::PoseInTiles;
use womper_core::games::puzzle::Puzzle;
use womper_core::games::wumpus::Settings;
use womper_core::protocol::{Action, Command, CommandResult, GameSetup, Message, State};

use crate::fault_tests::graph::ROBOT_DIAMETER;
use crate::fault_tests::judge::TIME_TO_STOP;
use crate::fault_tests::network::Receiver;
use crate::fault_tests::robot::Robot;
use crate::fault_tests::searches::Searches;
use crate::fault_tests::stops::Stops;

/// In tiles: a robot's centre must stay over the parking ring.
const FLOOR: std::ops::RangeInclusive<f64> = -1.5..=4.5;
/// In tiles. A robot that is further from a tile's centre is not on that tile.
const ON_TILE: f64 = 0.5;

#[derive(Default)]
struct Record {
    puzzle: Option<Puzzle>,
    setup: GameSetup,
    /// The game as it is played with no fault.
    commands: Vec<Command>,
    finished: BTreeSet<u32>,
    /// Why a win would be false.
    spoilt: Option<String>,
}

pub(super) struct Judge<'a> {
    searches: &'a Searches,
    games: BTreeMap<u32, Record>,
    poses: Vec<PoseInTiles>,
    last_motion: Duration,
}

impl<'a> Judge<'a> {
    pub fn new(robots: &[Robot], searches: &'a Searches) -> Self {
        let poses = robots.iter().map(Robot::pose).collect();
        Self { searches, games: BTreeMap::new(), poses, last_motion: Duration::ZERO }
    }

    pub fn expect(&mut self, episode: u32, puzzle: Puzzle) {
        self.games.insert(episode, Record { puzzle: Some(puzzle), ..Record::default() });
    }

    pub fn note_carried(&mut self, index: usize, place: PoseInTiles) {
        self.poses[index] = place;
    }

    pub fn are_all_still(&self, now: Duration) -> bool {
        now > self.last_motion + TIME_TO_STOP
    }

    /// No contact, nobody off the floor, and no motion under a stop.
    pub fn check_poses(
        &mut self,
        now: Duration,
        robots: &[Robot],
        stops: &Stops,
    ) -> Result<(), String> {
        for (index, robot) in robots.iter().enumerate().filter(|(_, robot)| !robot.is_lifted) {
            let (name, pose) = (&robot.name, robot.pose());
            let before = std::mem::replace(&mut self.poses[index], pose);
            if before.distance_to(pose) + (before.yaw - pose.yaw).abs() < 1e-9 {
                continue;
            }
            self.last_motion = now;
            if !FLOOR.contains(&pose.x) || !FLOOR.contains(&pose.y) {
                return Err(format!("{name} leaves the floor at {pose}, at {now:?}"));
            }
            let mut others = robots.iter().filter(|other| other.name != *name && !other.is_lifted);
            if let Some(other) = others.find(|it| it.pose().distance_to(pose) < ROBOT_DIAMETER) {
                return Err(format!("{name} touches {} at {pose}, at {now:?}", other.name));
            }
            let stopped = stops.heard_since(Receiver::Robot(index));
            if stopped.is_some_and(|heard| now > heard + TIME_TO_STOP) {
                return Err(format!("{name} moves at {now:?}, after a stop at {stopped:?}"));
            }
        }
        Ok(())
    }

    /// A win needs every command carried out, with every other player on its tile meanwhile.
    pub fn check_message(&mut self, message: &Message, robots: &[Robot]) -> Result<(), String> {
        match message {
            Message::GameSetup(setup) => {
                let game = self.games.get_mut(&setup.episode).unwrap();
                if game.setup != *setup {
                    let puzzle = game.puzzle.as_ref().unwrap();
                    (game.commands, _) = self.searches.flawless_game(puzzle, Settings::default());
                    game.setup = setup.clone();
                }
            }
            Message::Result(result) if result.ok && !result.running => {
                if let Some(game) = self.games.get_mut(&result.episode) {
                    game.note_success(result, robots);
                }
            }
            Message::Verdict(verdict) if verdict.state == State::Won => {
                let game = &self.games[&verdict.episode];
                if let Some(why) = &game.spoilt {
                    return Err(format!("game {} is won, though {why}", verdict.episode));
                }
                if game.finished.len() != game.commands.len() {
                    return Err(format!(
                        "game {} is won after steps {:?}",
                        verdict.episode, game.finished
                    ));
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl Record {
    fn note_success(&mut self, result: &CommandResult, robots: &[Robot]) {
        let done = &self.commands[..result.step as usize];
        let command = done.last().unwrap();
        if !self.finished.insert(result.step) || command.action != Action::Move {
            return;
        }
        let starts = self.puzzle.as_ref().unwrap().starts();
        for (role, name) in self.setup.roles.iter().zip_eq(&self.setup.robots) {
            let start = starts.iter().find(|(it, _)| it == role).map(|&(_, start)| start.into());
            let moved = done.iter().rfind(|it| it.robot == *role).map(Command::pose_after);
            let (place, robot) =
                (moved.or(start).unwrap(), robots.iter().find(|it| it.name == *name).unwrap());
            let is_away = robot.is_lifted || robot.pose().distance_to(place) > ON_TILE;
            if *role != command.robot && is_away {
                self.spoilt =
                    Some(format!("{name} was not at {place} during step {}", result.step));
            }
        }
    }
}
