//! `referee_node`: the [`Referee`] on ROS topics, for one game or a series.

use std::time::{Duration, Instant};

use anyhow::ensure;
use r2r::ServiceRequest;
use r2r::womper::srv::NewGame;
use serde::{Deserialize, Serialize};

use crate::games::puzzle::Puzzle;
use crate::play::pick::{Pick, fresh_episode};
use crate::play::referee::series::{Input, Output, Series};
use crate::play::referee::{Options, Referee};
use crate::protocol::{State, Topic, Verdict};
use crate::robot::driving::{Settings, SettingsError};
use crate::robot::scene::RobotModel;
use crate::ros::game_parameters::GameParameters;
use crate::ros::ground_truth::GroundTruth;
use crate::ros::observers::ExpectedObservers;
use crate::ros::runtime::{Next, Node, Program, Ready};
use crate::ros::topics::Topics;

/// How long the first command may go unanswered before the likely cause is named.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Serialize, Deserialize)]
pub(super) struct Parameters {
    #[serde(flatten)]
    game: GameParameters,
    tell_pits: bool,
    acknowledge: bool,
    true_pose: bool,
    tile_size: f64,
    /// With `true_pose`: robots that are closer than twice this touch. 0 is `robot_model`'s own.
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

pub(super) struct RefereeNode {
    parameters: Parameters,
    pick: Pick,
    series: Series,
    topics: Topics,
    observers: ExpectedObservers,
    /// With the parameter `true_pose`.
    ground_truth: Option<GroundTruth>,
    new_games: Ready<ServiceRequest<NewGame::Service>>,
    /// The game to deal once everybody is there.
    next_game: Option<(u32, Puzzle)>,
    dealt: u32,
    won: u32,
    /// On the wall clock, since discovery is no quicker in a fast simulation.
    unanswered_since: Option<Instant>,
    has_warned: bool,
}

impl Program for RefereeNode {
    const NAME: &str = "referee_node";
    const ABOUT: &str = "Deals a board, and answers the agent's commands from the hidden world.";
    type Parameters = Parameters;

    fn start(node: &mut Node, parameters: Parameters) -> anyhow::Result<Self> {
        let hear = [Topic::Command, Topic::Result, Topic::Status, Topic::Control];
        let say = [Topic::Board, Topic::Percept, Topic::Result, Topic::Verdict, Topic::Control];
        let pick = parameters.game.pick()?;
        let Parameters { tile_size, robot_radius, acknowledge, max_steps, .. } = parameters;
        let robot_radius = RobotModel::load(&parameters.robot_model)?.sized(robot_radius)?.radius;
        let ground_truth = parameters.true_pose.then(|| {
            ensure!(!acknowledge, "true_pose needs a robot, so acknowledge must be false");
            let is_one_scene = parameters.games == 1 || pick.source.is_some();
            ensure!(is_one_scene, "with true_pose, games must be 1: each seed needs its own scene");
            SettingsError::check("tile_size", tile_size, 0.01..=10.0)?;
            let robots = pick.puzzle()?.0.starts().into_iter().map(|(name, _)| name);
            GroundTruth::new(node, robots.collect(), tile_size)
        });
        let options = Options {
            tell_pits: parameters.tell_pits || pick.pits.is_some(),
            acknowledge,
            max_steps: (max_steps > 0).then_some(max_steps),
            robot_diameter: 2.0 * robot_radius / tile_size,
        };
        let mut this = Self {
            ground_truth: ground_truth.transpose()?,
            pick,
            series: Series::new(options),
            topics: Topics::new(node, &hear, &say)?,
            observers: ExpectedObservers::new(node, parameters.observers)?,
            new_games: node.serve("new_game")?,
            parameters,
            next_game: None,
            dealt: 0,
            won: 0,
            unanswered_since: None,
            has_warned: false,
        };
        this.pick_next(node)?;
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
        while let Some(call) = self.new_games.take() {
            let episode = self.pick_next(node)?;
            // A caller that has gone cannot be told.
            let _ = call.respond(NewGame::Response { ok: true, reason: String::new(), episode });
        }
        let has_robots = self.ground_truth.as_mut().is_none_or(|truth| truth.has_every_pose(node));
        let is_everybody_there = self.observers.is_complete() && has_robots;
        if let Some((episode, puzzle)) = self.next_game.take_if(|_| is_everybody_there) {
            self.series.handle_input(now, Input::Deal { episode, puzzle });
        }
        self.series.handle_input(now, Input::Tick);
        if let (Some(truth), Some(referee)) = (&mut self.ground_truth, self.series.referee()) {
            truth.remove_models(node, referee);
        }
        self.warn_of_a_missing_robot(node);
        self.pass_on(node)
    }

    fn stop(&mut self, node: &mut Node, cause: &str) {
        self.series.handle_input(node.clock.uptime(), Input::Shutdown(cause.into()));
        while let Some(Output::Message(message)) = self.series.poll_output() {
            self.topics.publish(node, message);
        }
    }
}

impl RefereeNode {
    fn pass_on(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        let mut next = Next::Wait(Duration::MAX);
        while let Some(output) = self.series.poll_output() {
            match output {
                Output::Message(message) => self.topics.publish(node, message),
                Output::GameOver { verdict, needs_person } => {
                    next = self.finish_game(node, &verdict, needs_person)?
                }
            }
        }
        Ok(next)
    }

    fn pick_next(&mut self, node: &mut Node) -> anyhow::Result<u32> {
        let seed = self.pick.seed.wrapping_add(self.dealt.into());
        let (puzzle, warnings) = Pick { seed, ..self.pick.clone() }.puzzle()?;
        warnings.iter().for_each(|warning| node.log.warn(warning));
        self.dealt += 1;
        Ok(self.next_game.insert((fresh_episode(), puzzle)).0)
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
            self.pick_next(node)?;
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
