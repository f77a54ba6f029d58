//! From asking for a game to dealing its board: the roll call, the drive, and telling the roles.

use std::time::Duration;

use super::request::Deal;
use crate::games::puzzle::Puzzle;
use crate::play::setup::{self, RollCall, SetupDrive, SetupProgress};
use crate::protocol::{Command, CommandResult, GameSetup, SETUP_BIT, SharedControl};

/// The roles and the policy go out this long before the board, which comes on another topic.
const ANNOUNCE_TIME: Duration = Duration::from_millis(500);

pub(super) enum Readiness {
    /// Why, and a command to send now.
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

pub(super) struct Preparation {
    pub deal: Deal,
    setup: GameSetup,
    phase: Phase,
}

impl Preparation {
    pub fn new(now: Duration, deal: Deal, has_robots: bool) -> Self {
        let setup = GameSetup {
            episode: deal.episode,
            policy: deal.policy.clone(),
            ..GameSetup::default()
        };
        // A Wumpus robot is in nobody's way, and its driver checks its start itself.
        let needs_roll_call =
            has_robots && (deal.may_drive || matches!(deal.puzzle, Puzzle::HotSpot(_)));
        let phase = if needs_roll_call {
            Phase::RollCall { since: now }
        } else {
            Phase::Announcing { since: now }
        };
        Self { deal, setup, phase }
    }

    pub fn has_begun(&self) -> bool {
        !matches!(self.phase, Phase::RollCall { .. })
    }

    pub fn driving_episode(&self) -> Option<u32> {
        if let Phase::Driving(drive) = &self.phase { Some(drive.episode) } else { None }
    }

    pub fn hear(&mut self, result: &CommandResult) {
        if let Phase::Driving(drive) = &mut self.phase {
            drive.hear(result);
        }
    }

    pub fn advance(
        &mut self,
        now: Duration,
        roll: &RollCall,
        control: &SharedControl,
    ) -> Readiness {
        match &mut self.phase {
            Phase::RollCall { .. } if !roll.has_drivers() => {
                self.phase = Phase::Announcing { since: now };
                self.advance(now, roll, control)
            }
            Phase::RollCall { since } => {
                let problems = roll.problems(now);
                if !problems.is_empty() || !roll.are_at_rest(*since) {
                    let lines = problems.into_iter().map(|problem| format!(": {problem}"));
                    return Readiness::Waiting(
                        format!("calling the roll{}", lines.collect::<String>()),
                        None,
                    );
                }
                let plan = match setup::plan(roll, &self.deal.puzzle, self.deal.may_drive) {
                    Ok(plan) => plan,
                    Err(problem) => {
                        return Readiness::Waiting(format!("calling the roll: {problem}"), None);
                    }
                };
                if roll.has_fleet() {
                    (self.setup.roles, self.setup.robots) = plan.roles.into_iter().unzip();
                }
                self.phase =
                    Phase::Driving(SetupDrive::new(self.deal.episode | SETUP_BIT, plan.commands));
                self.advance(now, roll, control)
            }
            Phase::Driving(drive) => match drive.progress() {
                SetupProgress::Failed(reason) => Readiness::Failed(reason.into()),
                SetupProgress::Driving(command) => {
                    let reason = format!("{} is driving to its place", command.robot);
                    Readiness::Waiting(
                        reason,
                        drive.due_command(now).filter(|_| !control.is_paused()),
                    )
                }
                SetupProgress::Done => {
                    self.phase = Phase::Announcing { since: now };
                    self.advance(now, roll, control)
                }
            },
            Phase::Announcing { .. } if self.deal.is_handed_over => {
                Readiness::Announcing(self.setup.clone(), "a person is the sensor".into())
            }
            Phase::Announcing { since } => {
                let has_news = !self.setup.policy.is_empty() || !self.setup.roles.is_empty();
                if has_news && now < *since + ANNOUNCE_TIME {
                    return Readiness::Announcing(self.setup.clone(), "dealing the board".into());
                }
                Readiness::Ready
            }
        }
    }
}
