//! `referee_node`: the [`Referee`] on ROS topics, for one game or a series.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::ensure;
use serde::{Deserialize, Serialize};

use crate::play::pick::{Pick, fresh_episode};
use crate::play::referee::{Input, Options, Referee};
use crate::protocol::{State, Topic};
use crate::robot::driving::Settings;
use crate::robot::scene::Scene;
use crate::ros::game_parameters::GameParameters;
use crate::ros::ground_truth::GroundTruth;
use crate::ros::observers::ExpectedObservers;
use crate::ros::runtime::{Next, Node, Program};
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
            games: 1,
            exit_when_done: false,
            observers: 0,
        }
    }
}

pub(super) struct RefereeNode {
    parameters: Parameters,
    pick: Pick,
    topics: Topics,
    observers: ExpectedObservers,
    /// With the parameter `true_pose`.
    ground_truth: Option<GroundTruth>,
    /// `None` once every game is played.
    referee: Option<Referee>,
    played: u32,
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
        let hear = [Topic::Command, Topic::Result, Topic::Status];
        let say = [Topic::Board, Topic::Percept, Topic::Result];
        let pick = parameters.game.pick()?;
        let ground_truth = parameters.true_pose.then(|| {
            ensure!(
                !parameters.acknowledge,
                "true_pose needs a robot, so acknowledge must be false"
            );
            let is_one_scene = parameters.games == 1 || pick.source.is_some();
            ensure!(is_one_scene, "with true_pose, games must be 1: each seed needs its own scene");
            GroundTruth::new(node, &Scene::new(pick.puzzle()?.0, parameters.tile_size)?)
        });
        let mut this = Self {
            ground_truth: ground_truth.transpose()?,
            pick,
            topics: Topics::new(node, &hear, &say)?,
            observers: ExpectedObservers::new(node, parameters.observers)?,
            parameters,
            referee: None,
            played: 0,
            won: 0,
            unanswered_since: None,
            has_warned: false,
        };
        this.deal(node)?;
        Ok(this)
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        let now = node.clock.uptime();
        let has_observers = self.observers.is_complete();
        let has_robots =
            self.ground_truth.as_mut().is_none_or(|ground_truth| ground_truth.has_every_pose(node));
        let Some(referee) = self.referee.as_mut().filter(|_| has_observers && has_robots) else {
            while self.topics.take().is_some() {}
            return Ok(Next::Wait(Duration::MAX));
        };
        while let Some(message) = self.topics.take() {
            for place in self.ground_truth.iter().flat_map(GroundTruth::true_poses) {
                referee.handle_input(now, place);
            }
            referee.handle_input(now, Input::Message(message));
        }
        referee.handle_input(now, Input::Tick);
        while let Some(message) = referee.poll_output() {
            self.topics.publish(node, message);
        }
        if let Some(ground_truth) = &mut self.ground_truth {
            ground_truth.remove_models(node, referee);
        }
        let wait = referee.next_tick().saturating_sub(now);
        if referee.ending().is_some() {
            return self.finish_game(node);
        }
        self.warn_of_a_missing_robot(node);
        Ok(Next::Wait(wait))
    }
}

impl RefereeNode {
    fn deal(&mut self, node: &mut Node) -> anyhow::Result<()> {
        let seed = self.pick.seed.wrapping_add(self.played.into());
        let (puzzle, warnings) = Pick { seed, ..self.pick.clone() }.puzzle()?;
        warnings.iter().for_each(|warning| node.log.warn(warning));
        let options = Options {
            tell_pits: self.parameters.tell_pits || self.pick.pits.is_some(),
            acknowledge: self.parameters.acknowledge,
        };
        self.referee = Some(Referee::new(fresh_episode(), puzzle, options));
        Ok(())
    }

    fn finish_game(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        if let Some(referee) = self.referee.take()
            && let Some(ending) = referee.ending()
        {
            let score = referee.score().map(|score| format!("; score {score}"));
            node.log.info(format_args!("{ending}{}", score.unwrap_or_default()));
            match (ending.state == State::Won, referee.is_won()) {
                (true, true) => self.won += 1,
                (true, false) => node.log.error("the agent says that it won, but it did not"),
                (false, _) => {}
            }
        }
        self.played += 1;
        if self.played != self.parameters.games {
            self.deal(node)?;
            return Ok(Next::Wait(Duration::ZERO));
        }
        node.log.info(format_args!("games won: {} of {}", self.won, self.played));
        Ok(match (self.parameters.exit_when_done, self.won == self.played) {
            (false, _) => Next::Wait(Duration::MAX),
            (true, true) => Next::Exit(ExitCode::SUCCESS),
            (true, false) => Next::Exit(ExitCode::FAILURE),
        })
    }

    fn warn_of_a_missing_robot(&mut self, node: &mut Node) {
        let unanswered = self.referee.as_ref().and_then(Referee::unanswered);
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
