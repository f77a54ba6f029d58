//! A Wumpus game whose percepts come from the robot's own sensors, by way of its action driver.

use std::time::Duration;

use womper_core::games::grid::TilePose;
use womper_core::games::wumpus::{Act, Setup, Variant};
use womper_core::protocol::reasons::LOCATED_BY_GOALS;
use womper_core::protocol::{self, Command, Message, Percept, RobotState, State, is_for};
use womper_core::responder::Responder;

const SENSE_REPEAT_PERIOD: Duration = Duration::from_millis(100);

/// Nobody knows the world, so the game is judged by what the robot has sensed.
pub(super) struct RobotSensor {
    pub responder: Responder,
    setup: Setup,
    /// Step 0, which asks for the first percept. The board is dealt once that has come.
    first_command: Command,
    sense_due: Duration,
    /// The command that has no percept yet.
    next: Option<(Command, Act)>,
    pose: TilePose,
    is_on_gold: bool,
    has_gold: bool,
    pub ending: Option<(State, String)>,
}

impl RobotSensor {
    /// `robot` is the robot's own name, not its role.
    pub fn new(episode: u32, setup: Setup, robot: String) -> Self {
        let pose = setup.variant().start();
        let sense = protocol::wumpus::command(Act::Sense, pose, 0, "the game begins".into());
        Self {
            responder: Responder::new(
                "the referee",
                protocol::wumpus::board(episode, setup),
                false,
            ),
            setup,
            first_command: Command { episode, robot, ..sense },
            sense_due: Duration::ZERO,
            next: None,
            pose,
            is_on_gold: false,
            has_gold: false,
            ending: None,
        }
    }

    pub fn has_dealt(&self) -> bool {
        self.responder.first_percept.is_some()
    }

    pub fn next_tick(&self) -> Duration {
        if self.has_dealt() { self.responder.repeat_due } else { self.sense_due }
    }

    /// `may_move` is false in a pause or a stop.
    pub fn tick(&mut self, now: Duration, may_move: bool) {
        if now < self.next_tick() {
            return;
        }
        if self.has_dealt() {
            return self.responder.announce(now);
        }
        self.sense_due = now + SENSE_REPEAT_PERIOD;
        let sense = may_move.then(|| Message::SetupCommand(self.first_command.clone()));
        self.responder.outbox.extend(sense);
    }

    pub fn played_steps(&self) -> Vec<Message> {
        self.responder.played_steps(self.next.as_ref().map(|(command, _)| command))
    }

    pub fn handle_report(&mut self, report: &RobotState) {
        if report.robot == self.first_command.robot && report.localization != LOCATED_BY_GOALS {
            let reason = "a sensed world needs a robot that returns percepts: use driver:=action";
            self.ending.get_or_insert((State::Fault, reason.into()));
        }
    }

    pub fn handle_message(&mut self, now: Duration, message: Message) {
        let episode = self.first_command.episode;
        let due_step = if self.has_dealt() { self.responder.next_step() } else { 0 };
        match message {
            Message::Command(command) if command.episode == episode && self.has_dealt() => {
                self.handle_command(command);
            }
            _ if self.ending.is_some() => {}
            Message::RobotPercept(it) if (it.episode, it.step) == (episode, due_step) => {
                self.handle_percept(now, it);
            }
            Message::Result(it) if is_for(it.episode, episode) && it.step == due_step => {
                self.ending = it.fault(episode).map(|fault| (fault.state, fault.reason));
            }
            Message::Status(status) if status.episode == episode && status.state.is_final() => {
                // Every other ending follows from a percept, which the agent hears later.
                self.ending = Some((State::Fault, status.reason));
            }
            _ => {}
        }
    }

    fn handle_command(&mut self, command: Command) {
        if !self.responder.admit(&command) || self.ending.is_some() {
            return;
        }
        let size = self.setup.size();
        let checked = match &self.next {
            Some((first, _)) if first.same_order(&command) => return,
            Some(_) => Err("it was sent as two different commands".into()),
            None => protocol::wumpus::legal_act(&command, size, self.pose, true).and_then(|act| {
                command.check_pose_after(act.apply(size, self.pose).into()).map(|()| act)
            }),
        };
        match checked {
            Ok(act) => self.next = Some((command, act)),
            Err(why) => {
                let reason = format!("the referee refused step {}: {why}", command.step);
                self.ending = Some((State::Fault, reason));
            }
        }
    }

    fn handle_percept(&mut self, now: Duration, percept: Percept) {
        if !self.has_dealt() {
            self.responder.first_percept = Some(percept);
            self.responder.announce(now);
        } else if let Some((command, act)) = self.next.take() {
            self.responder.play(command, Ok(Some(percept)));
            self.pose = act.apply(self.setup.size(), self.pose);
            self.has_gold |= act == Act::Grab && self.is_on_gold;
            self.ending = self.ending_after(act, percept);
        } else {
            // It has overtaken its command, and will come again.
            return;
        }
        self.is_on_gold =
            percept.gold || percept.glitter && self.setup.variant() == Variant::Classic;
    }

    fn ending_after(&self, act: Act, percept: Percept) -> Option<(State, String)> {
        Some(match act {
            _ if percept.dead => (State::Died, format!("the robot died on {}", self.pose.tile)),
            Act::Finish if self.has_gold => {
                (State::Won, format!("home with the gold after {} actions", percept.step))
            }
            Act::Finish => (State::GaveUp, "the robot finished without the gold".into()),
            _ => return None,
        })
    }
}
