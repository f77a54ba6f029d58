//! A robot with an action server of its own, and the action driver on its computer.

use std::time::Duration;

use womper_core::games::grid::{PoseInTiles, wrap_angle};
use womper_core::games::wumpus::{Arena, World};
use womper_core::protocol::{self, Action, Command, Message, Percept};
use womper_robot::driving::*;

/// In tiles and radians, for each step of the simulation.
const SPEEDS: [f64; 2] = [0.01, 0.03];
const SHOT_TIME: Duration = Duration::from_millis(600);
const GOAL_TIMEOUT: f64 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ServerFault {
    Refuses,
    Hangs,
    Ends,
}

struct Goal {
    command: Command,
    began_at: Duration,
    /// Its driver was killed, and no new driver has cancelled it yet.
    is_abandoned: bool,
}

pub(super) struct ActionRobot {
    settings: Settings,
    pub pose: PoseInTiles,
    pub driver: Option<ActionDriver>,
    pub stored_note: Option<ActionNote>,
    pub is_disk_full: bool,
    pub fault: Option<ServerFault>,
    /// Otherwise a shot or a grab is over before any cancel can come.
    pub has_slow_shots: bool,
    /// The world that it senses, and the latest step that it has finished there.
    arena: Option<(Arena, Command)>,
    goal: Option<Goal>,
    report_due: Duration,
    pub shots_and_grabs: Vec<HookCall>,
    pub outbox: Vec<Message>,
}

impl ActionRobot {
    pub fn new(settings: Settings, pose: PoseInTiles, world: Option<World>) -> Self {
        Self {
            settings,
            pose,
            driver: None,
            stored_note: None,
            is_disk_full: false,
            fault: None,
            has_slow_shots: false,
            arena: world.map(|world| (Arena::new(world), Command::default())),
            goal: None,
            report_due: Duration::ZERO,
            shots_and_grabs: Vec::new(),
            outbox: Vec::new(),
        }
    }

    pub fn is_driven(&self) -> bool {
        self.goal.is_some()
    }

    /// Nothing can stop a goal whose driver was killed.
    pub fn is_unattended(&self) -> bool {
        self.goal.as_ref().is_some_and(|goal| goal.is_abandoned)
    }

    pub fn start(&mut self, now: Duration, id: u64) {
        if self.driver.is_none() {
            self.driver = Some(ActionDriver::new(self.settings.clone(), GOAL_TIMEOUT, id).unwrap());
            if let Some(note) = self.stored_note.clone() {
                self.feed(now, ActionInput::Restore(note));
            }
        }
    }

    pub fn kill_driver(&mut self) {
        self.driver = None;
        self.goal.iter_mut().for_each(|goal| goal.is_abandoned = true);
    }

    pub fn cut_power(&mut self) {
        self.driver = None;
        self.goal = None;
    }

    pub fn advance(&mut self, now: Duration) {
        self.goal.take_if(|_| self.fault == Some(ServerFault::Ends));
        self.feed(now, ActionInput::Server(self.fault != Some(ServerFault::Ends)));
        if self.fault != Some(ServerFault::Hangs) {
            self.work(now);
        }
        let Some(driver) = &mut self.driver else { return };
        if now >= self.report_due {
            self.report_due = now + REPORT_PERIOD;
            self.outbox.extend(driver.due_reports(driver.health()));
        }
        if now >= driver.next_tick() {
            self.feed(now, ActionInput::Tick);
        }
    }

    fn work(&mut self, now: Duration) {
        let Some(Goal { command, began_at, .. }) = &self.goal else { return };
        let (target, [speed, turn_rate]) = (command.pose_after(), SPEEDS);
        let (distance, turn) =
            (self.pose.distance_to(target), wrap_angle(target.yaw - self.pose.yaw));
        if distance > speed || turn.abs() > turn_rate {
            let share = (speed / distance).min(1.0);
            self.pose.x += share * (target.x - self.pose.x);
            self.pose.y += share * (target.y - self.pose.y);
            self.pose.yaw += turn.clamp(-turn_rate, turn_rate);
        } else if !is_shot_or_grab(command) || now >= *began_at + SHOT_TIME {
            self.succeed(now);
        }
    }

    fn succeed(&mut self, now: Duration) {
        let Some(Goal { command, is_abandoned, .. }) = self.goal.take() else { return };
        let percept = self.sense(command);
        if !is_abandoned {
            self.feed(now, ActionInput::Goal(GoalEvent::Succeeded(percept)));
        }
    }

    fn sense(&mut self, command: Command) -> Percept {
        let Some((arena, latest)) = &mut self.arena else { return Percept::default() };
        if command.episode != latest.episode {
            *arena = Arena::new(arena.world().clone());
        }
        if command.step > 0 && !command.same_order(latest) {
            arena.act(protocol::wumpus::act(&command).unwrap());
        }
        *latest = command;
        protocol::wumpus::percept(0, 0, arena.sense())
    }

    pub fn feed(&mut self, now: Duration, input: ActionInput) {
        let Some(driver) = &mut self.driver else { return };
        driver.handle_input(now, input);
        while let Some(output) = self.driver.as_mut().and_then(ActionDriver::poll_output) {
            match output {
                ActionOutput::Message(message) => self.outbox.push(message),
                ActionOutput::Store(_) if self.is_disk_full => {
                    self.feed(now, ActionInput::StoreFailed("the disk is full".into()));
                }
                ActionOutput::Store(note) => self.stored_note = Some(note),
                ActionOutput::Send { .. } if self.fault == Some(ServerFault::Refuses) => {
                    self.feed(now, ActionInput::Goal(GoalEvent::Refused));
                }
                ActionOutput::Send { command, .. } => self.accept(now, command),
                ActionOutput::Cancel => {
                    if self.goal.take().is_some_and(|goal| !goal.is_abandoned) {
                        self.feed(now, ActionInput::Goal(GoalEvent::Cancelled));
                    }
                }
            }
        }
    }

    fn accept(&mut self, now: Duration, command: Command) {
        let is_over_at_once = is_shot_or_grab(&command) && !self.has_slow_shots;
        self.shots_and_grabs.extend(is_shot_or_grab(&command).then(|| HookCall::from(&command)));
        self.goal = Some(Goal { command, began_at: now, is_abandoned: false });
        self.feed(now, ActionInput::Goal(GoalEvent::Accepted));
        if is_over_at_once {
            self.succeed(now);
        }
    }
}

fn is_shot_or_grab(command: &Command) -> bool {
    matches!(command.action, Action::Shoot | Action::Grab)
}
