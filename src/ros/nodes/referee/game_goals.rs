//! The action `play_game`: each goal follows its game to the verdict.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use r2r::womper::action::PlayGame;
use r2r::womper::msg::GameChoice;
use r2r::{ActionServerCancelRequest, ActionServerGoal, ActionServerGoalRequest};
use womper_core::protocol::{Message, State, Verdict};

use crate::convert::Wire;
use crate::runtime::{Node, Ready};

/// A client asks for the result only once its goal is accepted, and a game may be over sooner.
const TIME_TO_FETCH_RESULT: Duration = Duration::from_millis(500);

pub(super) struct Goal {
    handle: ActionServerGoal<PlayGame::Action>,
    cancels: Ready<ActionServerCancelRequest>,
    is_cancelled: bool,
}

impl Goal {
    pub fn choice(&self) -> GameChoice {
        let PlayGame::Goal { game, world, board, seed, difficulty, from_camera, policy } =
            self.handle.goal.clone();
        GameChoice {
            game,
            world,
            board,
            seed,
            difficulty,
            from_camera,
            policy,
            ..Default::default()
        }
    }

    pub fn refuse(self, node: &mut Node, reason: String) {
        self.end(node, Verdict { state: State::Fault, reason, ..Verdict::default() });
    }

    fn end(mut self, node: &mut Node, verdict: Verdict) {
        let is_won = verdict.state == State::Won;
        let result = PlayGame::Result { verdict: verdict.into_ros(node.header()) };
        let ended = match (self.is_cancelled, is_won) {
            (true, _) => self.handle.cancel(result),
            (false, true) => self.handle.succeed(result),
            (false, false) => self.handle.abort(result),
        };
        ended.unwrap_or_else(|error| node.log.warn(format_args!("could not end a goal: {error}")));
    }
}

pub(super) struct GameGoals {
    requests: Ready<ActionServerGoalRequest<PlayGame::Action>>,
    by_episode: BTreeMap<u32, Goal>,
    has_had_a_goal: bool,
}

impl GameGoals {
    pub fn new(node: &mut Node) -> anyhow::Result<Self> {
        // rcl does not remap an action by its name.
        let name = node.resolve("play_game");
        let requests = Ready::new(node.raw.create_action_server(&name)?);
        Ok(Self { requests, by_episode: BTreeMap::new(), has_had_a_goal: false })
    }

    /// Every goal is accepted, since a rejection could not say why.
    pub fn take(&mut self) -> Option<Goal> {
        let (handle, cancels) = self.requests.take()?.accept().ok()?;
        self.has_had_a_goal = true;
        Some(Goal { handle, cancels: Ready::new(cancels), is_cancelled: false })
    }

    pub fn follow(&mut self, goal: Goal, episode: u32) {
        self.by_episode.insert(episode, goal);
    }

    /// Accepts each request to cancel, and returns whether the game must be aborted for one.
    pub fn take_cancels(&mut self) -> bool {
        let mut is_any = false;
        for goal in self.by_episode.values_mut() {
            while let Some(request) = goal.cancels.take() {
                request.accept();
                goal.is_cancelled = true;
                is_any = true;
            }
        }
        is_any
    }

    /// Takes each message that the manager publishes.
    pub fn hear(&mut self, node: &mut Node, message: &Message) {
        match message {
            Message::FloorState(floor) if let Some(goal) = self.by_episode.get(&floor.episode) => {
                let feedback = PlayGame::Feedback { floor: floor.clone().into_ros(node.header()) };
                // This fails only once the node is gone.
                let _ = goal.handle.publish_feedback(feedback);
            }
            Message::Verdict(verdict) if verdict.state.is_final() => {
                if let Some(goal) = self.by_episode.remove(&verdict.episode) {
                    goal.end(node, verdict.clone());
                }
            }
            _ => {}
        }
    }

    /// For a node that is about to end.
    pub fn hand_out_results(&self, node: &mut Node) {
        let began = Instant::now();
        while self.has_had_a_goal && began.elapsed() < TIME_TO_FETCH_RESULT {
            node.raw.spin_once(TIME_TO_FETCH_RESULT / 10);
        }
    }
}
