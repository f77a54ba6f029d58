//! `referee_node`: the [`Referee`] on ROS topics, for one game or a series.

mod anchor_all;
mod choice;
mod floor_views;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::ensure;
use r2r::ServiceRequest;
use r2r::womper::srv::NewGame;
use serde::{Deserialize, Serialize};

use self::anchor_all::AnchorAll;
use self::choice::PuzzlePicker;
use self::floor_views::FloorViews;
use crate::games::puzzle::Puzzle;
use crate::games::wumpus::Sensors;
use crate::play::pick::fresh_episode;
use crate::play::referee::request::GameRequest;
use crate::play::referee::series::{Input, Output, Series};
use crate::play::referee::{Options, Referee};
use crate::play::setup::{FleetMember, RollCall};
use crate::protocol::{Message, State, Topic, Verdict, printable};
use crate::robot::driving::{Settings, SettingsError};
use crate::robot::fleet::{Fleet, FleetRobot};
use crate::robot::scene::RobotModel;
use crate::ros::condition_parameters::SensorParameters;
use crate::ros::game_parameters::GameParameters;
use crate::ros::ground_truth::GroundTruth;
use crate::ros::observers::ExpectedObservers;
use crate::ros::runtime::{Next, Node, Ready, RosNode};
use crate::ros::topics::Topics;
use crate::ros::triggers::Triggers;

/// How long a first Hot Spot board waits for its robots' drivers to report. A robot with firmware
/// of its own never does. A simulator's drivers all do, but start when the referee does.
const WAIT_FOR_DRIVERS: Duration = Duration::from_secs(1);
const WAIT_FOR_SIMULATED_DRIVERS: Duration = Duration::from_secs(8);
/// An abort is taken before the failed result that it causes.
const HEARD: [Topic; 5] =
    [Topic::Control, Topic::Command, Topic::Result, Topic::Status, Topic::RobotState];
const SAID: [Topic; 7] = [
    Topic::Board,
    Topic::Percept,
    Topic::Result,
    Topic::Verdict,
    Topic::Control,
    Topic::GameSetup,
    Topic::SetupCommand,
];
/// How long the first command may go unanswered before the likely cause is named.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Serialize, Deserialize)]
pub(super) struct Parameters {
    #[serde(flatten)]
    game: GameParameters,
    fleet: PathBuf,
    /// Read each game from the floor.
    from_camera: bool,
    #[serde(flatten)]
    sensors: SensorParameters,
    tell_pits: bool,
    acknowledge: bool,
    true_pose: bool,
    tile_size: f64,
    /// With `true_pose`: robots that are closer than twice this touch. 0 leaves it to the model.
    robot_radius: f64,
    robot_model: String,
    /// 0 for several times what a sensible game takes.
    max_steps: u32,
    games: u32,
    exit_when_done: bool,
    observers: usize,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            game: GameParameters::default(),
            fleet: PathBuf::new(),
            from_camera: false,
            sensors: SensorParameters::default(),
            tell_pits: false,
            acknowledge: false,
            true_pose: false,
            tile_size: Settings::default().tile_size,
            robot_radius: 0.0,
            robot_model: RobotModel::DEFAULT.into(),
            max_steps: 0,
            games: 1,
            exit_when_done: false,
            observers: 0,
        }
    }
}

#[derive(Clone, Copy)]
enum Service {
    RollCall,
    AnchorAll,
    ShowWorld,
}

/// The game to deal once everybody is there.
enum NextGame {
    None,
    Chosen(GameRequest),
    OnTheFloor,
}

pub(super) struct RefereeNode {
    parameters: Parameters,
    picker: PuzzlePicker,
    series: Series,
    topics: Topics,
    observers: ExpectedObservers,
    /// With the parameter `true_pose`.
    ground_truth: Option<GroundTruth>,
    floor_views: FloorViews,
    new_games: Ready<ServiceRequest<NewGame::Service>>,
    services: Triggers<Service>,
    anchor_all: AnchorAll,
    next_game: NextGame,
    dealt: u32,
    won: u32,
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
        let services = [
            ("roll_call", Service::RollCall),
            ("anchor_all", Service::AnchorAll),
            ("show_world", Service::ShowWorld),
        ];
        let pick = parameters.game.pick()?;
        let fleet = (!parameters.fleet.as_os_str().is_empty())
            .then(|| Fleet::read(&parameters.fleet))
            .transpose()?;
        let member = |robot: &FleetRobot| FleetMember {
            name: robot.name.clone(),
            colour: robot.colour,
            home: robot.home,
        };
        let members: Vec<_> = fleet.iter().flat_map(|fleet| &fleet.robots).map(member).collect();

        let Parameters { tile_size, acknowledge, max_steps, from_camera, .. } = parameters;
        let mut robot_radius = parameters.robot_radius;
        let ground_truth = parameters.true_pose.then(|| {
            ensure!(!acknowledge, "true_pose needs a robot, so acknowledge must be false");
            SettingsError::check("tile_size", tile_size, 0.01..=10.0)?;
            SettingsError::check("robot_radius", robot_radius, 0.0..=2.0)?;
            if robot_radius == 0.0 {
                robot_radius = RobotModel::load(&parameters.robot_model)?.radius;
            }
            let mut robots: Vec<_> = members.iter().map(|member| member.name.clone()).collect();
            if robots.is_empty() {
                let is_one_scene = parameters.games == 1 || pick.source.is_some();
                ensure!(
                    is_one_scene,
                    "with true_pose, games must be 1: each seed needs its own scene"
                );
                robots.extend(pick.puzzle()?.0.starts().into_iter().map(|(name, _)| name));
            }
            GroundTruth::new(node, robots, tile_size)
        });
        let options = Options {
            tell_pits: parameters.tell_pits || pick.pits.is_some(),
            sensors: Sensors {
                conditions: parameters.sensors.apply(pick.conditions)?,
                seed: pick.seed,
            },
            acknowledge,
            max_steps: (max_steps > 0).then_some(max_steps),
        };
        let waits_to_be_asked =
            fleet.is_some() && pick.source.is_none() && !from_camera && parameters.games == 1;
        let mut this = Self {
            ground_truth: ground_truth.transpose()?,
            picker: PuzzlePicker::new(pick, fleet.as_ref()),
            series: Series::new(options, RollCall::new(members), 2.0 * robot_radius / tile_size),
            topics: Topics::new(node, &HEARD, &SAID)?,
            observers: ExpectedObservers::new(node, parameters.observers)?,
            floor_views: FloorViews::new(node)?,
            new_games: node.serve("new_game")?,
            services: Triggers::new(node, &services)?,
            anchor_all: AnchorAll::new(node, fleet.as_ref())?,
            parameters,
            next_game: NextGame::None,
            dealt: 0,
            won: 0,
            drivers_due: None,
            unanswered_since: None,
            has_warned: false,
            waiting_for: String::new(),
        };
        if waits_to_be_asked {
            node.log.info("waiting for a call of new_game");
        } else {
            this.choose_next(node)?;
        }
        Ok(this)
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        let now = node.clock.uptime();
        while let Some((robot, pose)) = self.ground_truth.as_mut().and_then(GroundTruth::take) {
            self.series.handle_input(now, Input::TruePose { robot, pose });
        }
        while let Some(message) = self.topics.take() {
            self.series.handle_input(now, Input::Message(message));
        }
        self.floor_views.update();
        self.serve(node);
        self.deal_when_ready(node);
        self.series.handle_input(now, Input::Tick);
        if let (Some(truth), Some(referee)) = (&mut self.ground_truth, self.series.referee()) {
            truth.remove_models(node, referee);
        }
        self.warn_of_a_missing_robot(node);
        let mut next = Next::Wait(Duration::MAX);
        while let Some(output) = self.series.poll_output() {
            match output {
                Output::Message(message) => self.publish(node, message),
                Output::GameOver { verdict, needs_person } => {
                    next = self.finish_game(node, &verdict, needs_person)?
                }
            }
        }
        Ok(next)
    }

    fn stop(&mut self, node: &mut Node, cause: &str) {
        self.series.handle_input(node.clock.uptime(), Input::Shutdown(cause.into()));
        while let Some(Output::Message(message)) = self.series.poll_output() {
            self.topics.publish(node, message);
        }
    }
}

impl RefereeNode {
    fn publish(&mut self, node: &mut Node, message: Message) {
        if let Message::Verdict(Verdict { state: State::Idle, reason, .. }) = &message {
            self.log_waiting(node, reason);
        }
        self.topics.publish(node, message);
    }

    fn log_waiting(&mut self, node: &mut Node, reason: &str) {
        if std::mem::replace(&mut self.waiting_for, reason.into()) != reason {
            node.log.info(reason);
        }
    }

    fn serve(&mut self, node: &mut Node) {
        while let Some(call) = self.new_games.take() {
            let response = match self.new_game(node, &call.message) {
                Ok(episode) => NewGame::Response { ok: true, reason: String::new(), episode },
                Err(error) => NewGame::Response {
                    ok: false,
                    reason: printable(&format!("{error:#}")),
                    episode: 0,
                },
            };
            // A caller that has gone cannot be told.
            let _ = call.respond(response);
        }
        while let Some((service, call)) = self.services.take() {
            let reply = match service {
                Service::AnchorAll => {
                    self.anchor_all.begin(node, call);
                    continue;
                }
                Service::RollCall => self.series.roll.report(node.clock.uptime()),
                Service::ShowWorld => {
                    let arena = self.series.referee().and_then(Referee::arena);
                    arena
                        .map(|arena| arena.world().rows().join("/"))
                        .ok_or("no Wumpus world is in play".into())
                }
            };
            call.answer(node, reply);
        }
        self.anchor_all.update(node);
    }

    fn new_game(&mut self, node: &Node, request: &NewGame::Request) -> anyhow::Result<u32> {
        ensure!(!self.series.has_robots_at_work(), "a game is under way: abort it first");
        let deal = self.picker.asked(request, &self.floor_views)?;
        if !self.parameters.acknowledge {
            self.series.roll.expect_robots_of(&deal.puzzle);
            self.series.roll.check_robots_for(&deal.puzzle).map_err(anyhow::Error::msg)?;
            let problems = self.series.roll.problems(node.clock.uptime());
            ensure!(problems.is_empty(), "{}", problems.join("; "));
        }
        let episode = deal.episode;
        self.next_game = NextGame::Chosen(deal);
        Ok(episode)
    }

    fn choose_next(&mut self, node: &mut Node) -> anyhow::Result<()> {
        if self.parameters.from_camera {
            self.next_game = NextGame::OnTheFloor;
            return Ok(());
        }
        let (puzzle, warnings) = self.picker.next()?;
        warnings.iter().for_each(|warning| node.log.warn(warning));
        self.choose(puzzle);
        Ok(())
    }

    fn choose(&mut self, puzzle: Puzzle) {
        self.series.roll.expect_robots_of(&puzzle);
        // A referee that has just started cannot know why robots are off their tiles.
        let may_drive = self.dealt > 0 || self.series.roll.has_fleet();
        self.next_game = NextGame::Chosen(GameRequest {
            may_drive,
            ..GameRequest::new(fresh_episode(), puzzle)
        });
    }

    fn deal_when_ready(&mut self, node: &mut Node) {
        let has_poses = self.ground_truth.as_mut().is_none_or(|truth| truth.has_every_pose(node));
        let is_everybody_there = self.observers.is_complete() && has_poses;
        match std::mem::replace(&mut self.next_game, NextGame::None) {
            NextGame::Chosen(deal) if is_everybody_there && self.has_waited_for_drivers(&deal) => {
                self.dealt += 1;
                self.series.handle_input(node.clock.uptime(), Input::NewGame(deal));
            }
            NextGame::OnTheFloor => match self.floor_views.read(self.picker.pick.game) {
                Ok(puzzle) => self.choose(puzzle),
                Err(error) => {
                    self.log_waiting(node, &format!("waiting for a game on the floor: {error:#}"));
                    self.next_game = NextGame::OnTheFloor;
                }
            },
            waiting => self.next_game = waiting,
        }
    }

    fn has_waited_for_drivers(&mut self, deal: &GameRequest) -> bool {
        let wait =
            if self.parameters.true_pose { WAIT_FOR_SIMULATED_DRIVERS } else { WAIT_FOR_DRIVERS };
        self.parameters.acknowledge
            || matches!(deal.puzzle, Puzzle::Wumpus(_))
            || self.series.roll.has_heard_all()
            || Instant::now() >= *self.drivers_due.get_or_insert_with(|| Instant::now() + wait)
    }

    fn finish_game(
        &mut self,
        node: &mut Node,
        verdict: &Verdict,
        needs_person: bool,
    ) -> anyhow::Result<Next> {
        let score = self.series.referee().and_then(Referee::score);
        let line = format!(
            "{verdict}{}",
            score.map(|score| format!("; score {score}")).unwrap_or_default()
        );
        if verdict.state == State::Fault {
            node.log.error(line)
        } else {
            node.log.info(line)
        }
        self.won += u32::from(verdict.state == State::Won);
        let Parameters { games, exit_when_done, .. } = self.parameters;
        let is_done = games != 0 && (self.dealt >= games || needs_person && exit_when_done);
        if !is_done && !needs_person {
            if matches!(self.next_game, NextGame::None) {
                self.choose_next(node)?;
            }
            return Ok(Next::Wait(Duration::ZERO));
        }
        node.log.info(format_args!("games won: {} of {}", self.won, self.dealt));
        if is_done && exit_when_done {
            return Ok(Next::Exit(u8::from(self.won < games.max(self.dealt)).into()));
        }
        if needs_person {
            node.log.warn("no game follows until you have seen to the robots, and call new_game");
        }
        Ok(Next::Wait(Duration::MAX))
    }

    fn warn_of_a_missing_robot(&mut self, node: &mut Node) {
        let unanswered = self.series.referee().and_then(Referee::unanswered);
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
