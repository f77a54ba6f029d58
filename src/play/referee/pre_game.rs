//! The steps before a game's board is sent: the roll call, the set-up drive, and announcing roles.

use std::time::Duration;

use super::request::GameRequest;
use crate::games::puzzle::Puzzle;
use crate::play::setup::{self, RollCall, SetupDrive, SetupProgress};
use crate::protocol::{Command, CommandResult, GameSetup, SETUP_BIT, SharedControl};

/// The roles and the policy go out this long before the board, which comes on another topic.
const ANNOUNCE_TIME: Duration = Duration::from_millis(500);

pub(super) enum PreGameStatus {
    /// The reason for waiting, and a set-up command to send now.
    Waiting(String, Option<Command>),
    Announcing(GameSetup, String),
    Ready,
    Failed(String),
}

enum Phase {
    RollCall { since: Duration },
    Driving(SetupDrive),
    Announcing { since: Duration },
}

pub(super) struct PreGame {
    pub request: GameRequest,
    setup: GameSetup,
    phase: Phase,
}

impl PreGame {
    pub fn new(now: Duration, request: GameRequest, has_robots: bool) -> Self {
        let setup = GameSetup {
            episode: request.episode,
            policy: request.policy.clone(),
            ..GameSetup::default()
        };
        // A lone Wumpus robot blocks no other robot, and its driver checks its start tile.
        let needs_roll_call =
            has_robots && (request.may_drive || matches!(request.puzzle, Puzzle::HotSpot(_)));
        let phase = if needs_roll_call {
            Phase::RollCall { since: now }
        } else {
            Phase::Announcing { since: now }
        };
        Self { request, setup, phase }
    }

    pub fn has_begun(&self) -> bool {
        !matches!(self.phase, Phase::RollCall { .. })
    }

    pub fn driving_episode(&self) -> Option<u32> {
        if let Phase::Driving(drive) = &self.phase { Some(drive.episode) } else { None }
    }

    pub fn handle_result(&mut self, result: &CommandResult) {
        if let Phase::Driving(drive) = &mut self.phase {
            drive.handle_result(result);
        }
    }

    pub fn advance(
        &mut self,
        now: Duration,
        roll: &RollCall,
        control: &SharedControl,
    ) -> PreGameStatus {
        match &mut self.phase {
            Phase::RollCall { .. } if !roll.has_drivers() => {
                self.phase = Phase::Announcing { since: now };
                self.advance(now, roll, control)
            }
            Phase::RollCall { since } => {
                let problems = roll.problems(now);
                if !problems.is_empty() || !roll.are_at_rest(*since) {
                    let lines = problems.into_iter().map(|problem| format!(": {problem}"));
                    return PreGameStatus::Waiting(
                        format!("calling the roll{}", lines.collect::<String>()),
                        None,
                    );
                }
                let plan = match setup::plan(roll, &self.request.puzzle, self.request.may_drive) {
                    Ok(plan) => plan,
                    Err(problem) => {
                        return PreGameStatus::Waiting(
                            format!("calling the roll: {problem}"),
                            None,
                        );
                    }
                };
                if roll.has_fleet() {
                    (self.setup.roles, self.setup.robots) = plan.roles.into_iter().unzip();
                }
                self.phase = Phase::Driving(SetupDrive::new(
                    self.request.episode | SETUP_BIT,
                    plan.commands,
                ));
                self.advance(now, roll, control)
            }
            Phase::Driving(drive) => match drive.progress() {
                SetupProgress::Failed(reason) => PreGameStatus::Failed(reason.into()),
                SetupProgress::Driving(command) => {
                    let reason = format!("{} is driving to its place", command.robot);
                    PreGameStatus::Waiting(
                        reason,
                        drive.due_command(now).filter(|_| !control.is_paused()),
                    )
                }
                SetupProgress::Done => {
                    self.phase = Phase::Announcing { since: now };
                    self.advance(now, roll, control)
                }
            },
            Phase::Announcing { .. } if self.request.is_setup_only => {
                PreGameStatus::Announcing(self.setup.clone(), "a person is the sensor".into())
            }
            Phase::Announcing { since } => {
                let has_announcement =
                    !self.setup.policy.is_empty() || !self.setup.roles.is_empty();
                if has_announcement && now < *since + ANNOUNCE_TIME {
                    return PreGameStatus::Announcing(
                        self.setup.clone(),
                        "dealing the board".into(),
                    );
                }
                PreGameStatus::Ready
            }
        }
    }
}
