//! `referee_node`: the [`GameManager`] on ROS topics, for one game or a series.

mod anchor_all;
mod calls;
mod duty_file;
mod floor_views;
mod game_goals;
mod other_dealers;
mod parameters;
mod picker;
mod services;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use womper_core::control_request::ControlRequest;
use womper_core::games::hotspot::Colour;
use womper_core::pick::{EpisodeNumbers, fresh_node_id};
use womper_core::protocol::{Message, Phase, State, Topic, Verdict};
use womper_core::referee::Referee;
use womper_floor::manager::{GameManager, GameRequest, Input, Output, Request};
use womper_floor::setup::RobotTable;

use self::anchor_all::{AnchorCalls, AnchorClients};
use self::duty_file::DutyFile;
use self::floor_views::FloorViews;
use self::game_goals::GameGoals;
use self::other_dealers::OtherDealers;
use self::parameters::Parameters;
use self::picker::PuzzlePicker;
use self::services::{Caller, Services};
use crate::game_parameters::read_fleet;
use crate::ground_truth::GroundTruth;
use crate::motion_checks::MotionChecks;
use crate::observers::ExpectedObservers;
use crate::runtime::{Next, Node, RosNode};
use crate::topics::Topics;

/// How long a first Hot Spot board waits for its robots' drivers to report. A robot with firmware
/// of its own never does. A simulator's drivers all do, but start when the referee does.
const WAIT_FOR_DRIVERS: Duration = Duration::from_millis(2500);
const WAIT_FOR_SIMULATED_DRIVERS: Duration = Duration::from_secs(8);
/// An abort is taken before the failed result that it causes.
const HEARD: [Topic; 10] = [
    Topic::AgentSettings,
    Topic::RobotHealth,
    Topic::Control,
    Topic::Command,
    Topic::Result,
    Topic::RobotPercept,
    Topic::Status,
    Topic::RobotState,
    Topic::Plan,
    Topic::Itinerary,
];
const SAID: [Topic; 9] = [
    Topic::Board,
    Topic::NextBoard,
    Topic::Percept,
    Topic::Result,
    Topic::Verdict,
    Topic::Control,
    Topic::GameSetup,
    Topic::SetupCommand,
    Topic::FloorState,
];
/// How long the first command may go unanswered before the likely cause is named.
const PATIENCE: Duration = Duration::from_secs(5);

pub(super) struct RefereeNode {
    parameters: Parameters,
    picker: PuzzlePicker,
    numbers: EpisodeNumbers,
    manager: GameManager,
    duty_file: Option<DutyFile>,
    topics: Topics,
    observers: ExpectedObservers,
    /// With the parameter `true_pose`.
    ground_truth: Option<GroundTruth>,
    /// With the parameter `wait_for_request`, and no fleet.
    other_dealers: Option<OtherDealers>,
    floor_views: FloorViews,
    services: Services,
    goals: GameGoals,
    anchor_clients: AnchorClients,
    anchoring: Option<(AnchorCalls, Caller)>,
    motion_checks: MotionChecks,
    /// With the parameter `from_camera`: the next game is due, and cannot be read yet.
    awaits_camera: bool,
    /// The latest game was still in its phase of checking, at the last tick.
    is_game_waiting: bool,
    dealt: u32,
    /// The latest game is Hot Spot, whose robots must be placed before it is dealt.
    awaits_drivers: bool,
    /// These go by the wall clock, since discovery is no quicker in a fast simulation.
    drivers_due: Option<Instant>,
    unanswered_since: Option<Instant>,
    has_warned: bool,
    /// What the game was last logged as waiting for.
    waiting_for: String,
}

impl RosNode for RefereeNode {
    const NAME: &str = "referee_node";
    const ABOUT: &str = "Deals a board, and answers the agent's commands from the hidden world.";
    type Parameters = Parameters;

    fn start(node: &mut Node, parameters: Parameters) -> anyhow::Result<Self> {
        let fleet = read_fleet(&parameters.fleet)?;
        let colours = fleet.as_ref().map(|it| (it.count(Colour::Green), it.count(Colour::Blue)));
        let picker = PuzzlePicker::new(parameters.game.pick()?, colours);
        let pick = &picker.pick;
        let robots = fleet.as_ref().map(|it| RobotTable::of_fleet(it.robots.clone(), it.floor));
        let robots = robots.unwrap_or_default();
        let diameter = parameters.robot_diameter()?;
        let ground_truth = parameters.true_pose.then(|| {
            let names = match &fleet {
                Some(fleet) => fleet.robots.iter().map(|robot| robot.name.clone()).collect(),
                None => parameters.simulated_robots(pick)?,
            };
            GroundTruth::new(node, names, parameters.tile_size)
        });
        let manager =
            GameManager::new(parameters.options(pick)?, robots, diameter, fresh_node_id());
        let waits_to_be_asked = parameters.wait_for_request
            || fleet.is_some()
                && pick.source.is_none()
                && !picker.is_sensed
                && !parameters.from_camera
                && parameters.games == 1;
        let gives_way = parameters.wait_for_request && fleet.is_none();
        let is_simulation = node.has_no_real_robot;
        // A rehearsal must neither read nor change what was said of the real robots.
        let keeps_duties =
            fleet.is_some() && !(is_simulation && parameters.state_dir.as_os_str().is_empty());
        let mut this = Self {
            numbers: EpisodeNumbers::new(is_simulation),
            duty_file: keeps_duties.then(|| DutyFile::new(node, &parameters.state_dir)),
            ground_truth: ground_truth.transpose()?,
            picker,
            manager,
            topics: Topics::new(node, &HEARD, &SAID)?,
            observers: ExpectedObservers::new(node, parameters.observers)?,
            other_dealers: gives_way.then(|| OtherDealers::new(node)).transpose()?,
            floor_views: FloorViews::new(node)?,
            services: Services::new(node)?,
            goals: GameGoals::new(node)?,
            anchor_clients: AnchorClients::new(node, fleet.as_ref())?,
            anchoring: None,
            motion_checks: MotionChecks::default(),
            parameters,
            awaits_camera: false,
            awaits_drivers: false,
            is_game_waiting: false,
            dealt: 0,
            drivers_due: None,
            unanswered_since: None,
            has_warned: false,
            waiting_for: String::new(),
        };
        if let Some(read) = this.duty_file.as_ref().map(DutyFile::read) {
            if let Err(error) = &read {
                node.log.error(format_args!(
                    "{error}; any robot may have been taken off, so all are benched until they are put back"
                ));
            }
            this.feed(node, Input::Restore(read.ok()));
        }
        if waits_to_be_asked {
            node.log.info("waiting for a call of new_game");
        } else {
            this.choose_next(node)?;
        }
        Ok(this)
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        if self.other_dealers.as_mut().is_some_and(OtherDealers::is_one_heard) {
            node.log.info("another node deals the games now, so this referee ends");
            return Ok(Next::Exit(ExitCode::SUCCESS));
        }
        while let Some((robot, pose)) = self.ground_truth.as_mut().and_then(GroundTruth::take) {
            self.feed(node, Input::TruePose { robot, pose });
        }
        while let Some(message) = self.topics.take() {
            if let Message::RobotHealth(health) = &message {
                self.motion_checks.hear(health);
            }
            self.feed(node, Input::Message(message));
        }
        self.floor_views.update();
        if self.goals.take_cancels() {
            let request = Request::Control(ControlRequest::Abort);
            self.feed(node, Input::Request { request, seen: None });
            if let Some(code) = self.pass_on(node, None)? {
                return Ok(Next::Exit(code));
            }
        }
        while let Some(caller) =
            self.services.take().or_else(|| self.goals.take().map(Caller::Goal))
        {
            if let Some(code) = self.serve(node, caller)? {
                return Ok(Next::Exit(code));
            }
        }
        self.collect_anchor_answers(node);
        self.duty_file.iter_mut().for_each(DutyFile::retry);
        self.services.serve_played_steps(|| self.manager.played_steps());
        if let Some((robot, Ok(words) | Err(words))) = self.motion_checks.poll(node) {
            node.log.info(format_args!("checked {robot}: {words}"));
        }
        self.read_camera(node);
        let blocker = self.blocker(node);
        self.feed(node, Input::Blocker(blocker));
        if node.clock.uptime() >= self.manager.next_tick() {
            self.feed(node, Input::Tick);
        }
        self.is_game_waiting &= self.manager.phase() == Phase::Checking;
        if let (Some(truth), Some(referee)) = (&mut self.ground_truth, self.manager.referee()) {
            truth.remove_models(node, referee);
        }
        self.warn_of_a_missing_robot(node);
        self.topics.keep_up(node);
        let exit = self.pass_on(node, None)?;
        let until_tick = self.manager.next_tick().saturating_sub(node.clock.uptime());
        Ok(exit.map_or(Next::Wait(until_tick), Next::Exit))
    }

    fn exit_code_on_signal(&self) -> ExitCode {
        if self.parameters.exit_when_done { self.exit_code() } else { ExitCode::SUCCESS }
    }

    fn stop(&mut self, node: &mut Node, cause: &str) {
        self.feed(node, Input::Shutdown(cause.into()));
        while let Some(Output::Message(message)) = self.manager.poll_output() {
            self.goals.hear(node, &message);
            self.topics.publish(node, message);
        }
        self.goals.hand_out_results(node);
    }
}

impl RefereeNode {
    /// Success only if every game that was dealt or asked for is won.
    fn exit_code(&self) -> ExitCode {
        u8::from(self.manager.games_won() < self.parameters.games.max(self.dealt).max(1)).into()
    }

    fn feed(&mut self, node: &Node, input: Input) {
        self.manager.handle_input(node.clock.uptime(), input);
    }

    /// Acts on the manager's outputs. `caller` waits for a reply, and may have asked for a new game
    /// with this episode. Returns the exit code if the node is done.
    fn pass_on(
        &mut self,
        node: &mut Node,
        mut caller: Option<(Caller, Option<u32>)>,
    ) -> anyhow::Result<Option<ExitCode>> {
        let mut exit = None;
        let mut store_error = None;
        while let Some(output) = self.manager.poll_output() {
            match output {
                Output::Message(mut message) => {
                    if let (Message::FloorState(floor), Some(others)) =
                        (&mut message, &mut self.other_dealers)
                    {
                        others.offer_to_leave(floor);
                    }
                    if let Message::Verdict(Verdict { state: State::Idle, reason, .. }) = &message {
                        self.log_waiting(node, reason);
                    }
                    self.goals.hear(node, &message);
                    self.topics.publish(node, message);
                }
                Output::Store(duties) => {
                    store_error = self.duty_file.as_mut().and_then(|file| file.write(duties).err());
                    store_error.iter().for_each(|error| node.log.error(error));
                }
                Output::Reply(mut reply) => {
                    if let (Ok(done), Some(error), Some((_, None))) =
                        (&reply, &store_error, &caller)
                    {
                        reply =
                            Err(format!("{done}, but a restarted referee may not know: {error}"));
                    }
                    if let Some((caller, episode)) = caller.take() {
                        let episode = episode.filter(|_| reply.is_ok());
                        if episode.is_some() && self.manager.is_game_of_series() {
                            self.note_new_game();
                        }
                        match (caller, episode) {
                            (Caller::Goal(goal), Some(episode)) => self.goals.follow(goal, episode),
                            (caller, _) => caller.answer(node, reply, episode.unwrap_or_default()),
                        }
                    }
                }
                Output::Anchor(robots) => {
                    self.anchoring =
                        caller.take().map(|(it, _)| (self.anchor_clients.call(robots), it));
                }
                Output::CheckMotion(robots) => self.motion_checks.start(robots),
                Output::GameOver { verdict, needs_person } => {
                    exit = self.finish_game(node, &verdict, needs_person)?;
                }
            }
        }
        Ok(exit)
    }

    fn log_waiting(&mut self, node: &mut Node, reason: &str) {
        if std::mem::replace(&mut self.waiting_for, reason.into()) != reason {
            node.log.info(reason);
        }
    }

    fn count_robots_in_service(&mut self, node: &Node) {
        let (robots, now) = (self.manager.robots(), node.clock.uptime());
        if robots.has_fleet() && !self.parameters.acknowledge {
            let count = |colour| robots.count_in_service(colour, now) as u32;
            self.picker.colours = Some((count(Colour::Green), count(Colour::Blue)));
            self.picker.stranded = robots.stranded(now).into_iter().map(|(_, spot)| spot).collect();
        }
    }

    fn collect_anchor_answers(&mut self, node: &mut Node) {
        if let Some(reply) = self.anchoring.as_mut().and_then(|(calls, _)| calls.reply())
            && let Some((calls, caller)) = self.anchoring.take()
        {
            self.feed(node, Input::Anchored(calls.anchored));
            caller.answer(node, reply, 0);
        }
    }

    /// The next game that the parameters call for.
    fn choose_next(&mut self, node: &mut Node) -> anyhow::Result<()> {
        if self.parameters.from_camera {
            self.awaits_camera = true;
            return Ok(());
        }
        // Before the first game, the drivers have not been heard yet.
        if self.dealt > 0 {
            self.count_robots_in_service(node);
        }
        let (game, warnings) = self.picker.next()?;
        warnings.iter().for_each(|warning| node.log.warn(warning));
        self.schedule(node, game);
        Ok(())
    }

    fn read_camera(&mut self, node: &mut Node) {
        if self.manager.is_reading_cards()
            && let Some(cards) = self.floor_views.cards()
        {
            self.feed(node, Input::Cards(cards));
        }
        if self.awaits_camera && self.manager.check_free().is_ok() {
            match self.floor_views.game_on_the_floor(self.picker.pick.game) {
                Ok(game) => self.schedule(node, game),
                Err(error) => {
                    self.log_waiting(node, &format!("waiting for a game on the floor: {error:#}"));
                }
            }
        }
    }

    fn schedule(&mut self, node: &Node, game: GameRequest) {
        // A referee that has just started cannot know why robots are off their tiles.
        let may_drive = self.dealt > 0 || self.manager.robots().has_fleet();
        let episode = self.numbers.next(false);
        self.feed(node, Input::ScheduledGame(GameRequest { episode, may_drive, ..game }));
        self.note_new_game();
    }

    fn note_new_game(&mut self) {
        // A game that is replaced before its robots set off does not count.
        self.dealt += u32::from(!self.is_game_waiting);
        self.is_game_waiting = true;
        self.awaits_camera = false;
        self.awaits_drivers = self.manager.referee().is_some_and(|it| it.arena().is_none());
    }

    /// Why no game may begin yet: DDS has not introduced every node that it needs.
    fn blocker(&mut self, node: &mut Node) -> Option<&'static str> {
        if !self.ground_truth.as_mut().is_none_or(|truth| truth.has_every_pose(node)) {
            Some("waiting for the robots' true poses")
        } else if !self.observers.is_complete() {
            Some("waiting for the recorders and viewers")
        } else if !self.has_waited_for_drivers() {
            Some("waiting for the drivers")
        } else {
            None
        }
    }

    fn has_waited_for_drivers(&mut self) -> bool {
        let wait =
            if self.parameters.true_pose { WAIT_FOR_SIMULATED_DRIVERS } else { WAIT_FOR_DRIVERS };
        self.parameters.acknowledge
            || !self.awaits_drivers
            || self.manager.robots().has_heard_all()
            || Instant::now() >= *self.drivers_due.get_or_insert_with(|| Instant::now() + wait)
    }

    fn finish_game(
        &mut self,
        node: &mut Node,
        verdict: &Verdict,
        needs_person: bool,
    ) -> anyhow::Result<Option<ExitCode>> {
        let score = self.manager.referee().and_then(Referee::score);
        let line = format!(
            "{verdict}{}",
            score.map(|score| format!("; score {score}")).unwrap_or_default()
        );
        if verdict.state == State::Fault {
            node.log.error(line)
        } else {
            node.log.info(line)
        }
        let Parameters { games, exit_when_done, .. } = self.parameters;
        let is_done = games != 0 && (self.dealt >= games || needs_person && exit_when_done);
        if !is_done && !needs_person {
            match self.choose_next(node) {
                // Too few of the fleet's robots may be left for a board.
                Err(error) if self.manager.robots().has_fleet() => {
                    node.log
                        .warn(format_args!("no game follows until you call new_game: {error:#}"));
                }
                chosen => chosen?,
            }
            return Ok(None);
        }
        node.log.info(format_args!("games won: {} of {}", self.manager.games_won(), self.dealt));
        if is_done && exit_when_done {
            return Ok(Some(self.exit_code()));
        }
        if needs_person {
            node.log.warn("no game follows until you have seen to the robots, and call new_game");
        } else {
            node.log.info("waiting for a call of new_game; Ctrl-C ends this");
        }
        Ok(None)
    }

    fn warn_of_a_missing_robot(&mut self, node: &mut Node) {
        let unanswered = self.manager.referee().and_then(Referee::unanswered);
        let Some(command) = unanswered.filter(|command| command.step == 1) else {
            self.unanswered_since = None;
            return;
        };
        let waited = self.unanswered_since.get_or_insert_with(Instant::now).elapsed();
        if waited > PATIENCE && !self.has_warned {
            self.has_warned = true;
            node.log.warn(format_args!(
                "no result has come from {}; with no robot, set the parameter acknowledge to true",
                command.robot
            ));
        }
    }
}
