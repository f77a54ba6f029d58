//! A game that an outside player decides. A reply may be slow, so each query is a [`Search`].

use super::next_step::NextStep;
use super::outside_query::{Query, QueryKind, Reply, ReplyContent};
use super::problem::Problem;
use super::search::{Search, Solution, Work};
use crate::games::cancel::Cancel;
use crate::games::grid::TilePose;
use crate::games::wumpus::{Act, HOME, Setup, Variant, Witness};
use crate::outside::{Choice, Observation, OutsidePlayer};
use crate::protocol::{self, Belief, Board, Percept, State, printable};

pub(super) struct OutsideGame {
    player: OutsidePlayer,
    board: Board,
    cancel: Cancel,
    /// The percept that the outside player has yet to reply to.
    pending_percept: Option<Percept>,
    wumpus: Option<WumpusState>,
}

/// The state of a Wumpus game, as the player's actions imply it.
struct WumpusState {
    setup: Setup,
    pose: TilePose,
    bumped: bool,
    has_gold: bool,
    has_finished: bool,
    /// Computes the belief. Dropped if the percepts contradict each other, which is the player's
    /// problem to solve.
    witness: Option<Witness>,
}

impl OutsideGame {
    /// `board` must carry the episode's number. A Hot Spot game starts with a query.
    pub(super) fn new(
        player: OutsidePlayer,
        board: Board,
        problem: Problem,
    ) -> (Self, Option<NextStep>) {
        let (wumpus, query) = match problem {
            Problem::Wumpus(setup) => (Some(WumpusState::new(setup, &player)), None),
            Problem::HotSpot(layout) => (None, Some(QueryKind::Jumps(board.clone(), layout))),
        };
        let game = Self { player, board, cancel: Cancel::default(), pending_percept: None, wumpus };
        let next = query.map(|query| game.ask(query));
        (game, next)
    }

    pub(super) fn is_thinking(&self) -> bool {
        self.pending_percept.is_some() || self.wumpus.is_none()
    }

    /// Handles the percept of the current step. A repeat gives `None`.
    pub(super) fn handle_percept(&mut self, percept: Percept) -> Option<NextStep> {
        if self.pending_percept.is_some() {
            return None;
        }
        let wumpus = self.wumpus.as_mut()?;
        let Percept { step, dead, .. } = percept;
        if dead && step > 0 {
            return Some(NextStep::died(wumpus.pose.tile));
        } else if wumpus.has_finished && wumpus.has_gold {
            return Some(NextStep::won(step));
        } else if wumpus.has_finished {
            return Some(NextStep::End(State::GaveUp, "finished without the gold".into()));
        }
        let signals = protocol::wumpus::signals(&percept);
        wumpus.witness.take_if(|witness| witness.observe(signals).is_err());
        let percept = Percept { episode: self.board.episode, ..percept };
        let board = (step == 0).then(|| self.board.clone());
        let observation = Observation { board, percept, bump: wumpus.bumped };
        self.pending_percept = Some(percept);
        Some(self.ask(QueryKind::Act(observation)))
    }

    pub(super) fn handle_reply(&mut self, reply: Reply) -> Option<NextStep> {
        Some(match reply.content {
            Err(cause) => NextStep::End(State::Fault, cause),
            Ok(ReplyContent::Jumps(layout, hops)) => {
                NextStep::Follow(Solution::of_hops(layout, hops))
            }
            Ok(ReplyContent::Act(choice)) => {
                self.wumpus.as_mut()?.play(self.pending_percept.take()?, choice, &self.player)
            }
        })
    }

    fn ask(&self, kind: QueryKind) -> NextStep {
        let (source, cancel) = (self.player.source.clone(), self.cancel.clone());
        let query = Query { source, episode: self.board.episode, kind, cancel };
        NextStep::Ask(Search(Work::Ask(query.into())))
    }
}

impl WumpusState {
    fn new(setup: Setup, player: &OutsidePlayer) -> Self {
        // There is no belief for a hidden size and sensors that may be wrong together.
        let sides = player.hidden_sides.filter(|_| !setup.conditions().is_noisy());
        let witness = player.publishes_belief.then(|| Witness::new(setup.hiding_size(sides)));
        let pose = setup.start();
        Self { setup, pose, bumped: false, has_gold: false, has_finished: false, witness }
    }

    fn play(&mut self, percept: Percept, choice: Choice, player: &OutsidePlayer) -> NextStep {
        let Choice { mut act, reason } = choice;
        let (before, size) = (self.pose, self.setup.size());
        if act == Act::Finish && before.tile != HOME {
            if !player.is_climb_harmless {
                let tile = before.tile;
                let cause = format!("the program climbed out on {tile}, but a game ends on {HOME}");
                return NextStep::End(State::Fault, cause);
            }
            act = Act::Sense;
        }
        self.pose = act.apply(size, before);
        self.bumped = act == Act::Forward && self.pose == before;
        self.has_finished = act == Act::Finish;
        // In the classic game either signal will do, but noise never touches `gold`.
        let glitter_is_gold =
            self.setup.variant() == Variant::Classic && !self.setup.conditions().is_noisy();
        self.has_gold |= act == Act::Grab && (percept.gold || percept.glitter && glitter_is_gold);

        let belief = self.witness.as_mut().map(|witness| {
            witness.act(act);
            let belief = protocol::wumpus::belief(size, witness.belief(), &[self.pose.tile]);
            Belief { episode: percept.episode, step: percept.step, ..belief }
        });
        let act = if self.bumped && player.has_robots { Act::Sense } else { act };
        let reason = if self.bumped { "a wall is in the way".into() } else { printable(&reason) };
        let command = protocol::wumpus::command(act, self.pose, percept.step + 1, reason);
        NextStep::Command(command, belief.map(Box::new))
    }
}

impl Drop for OutsideGame {
    fn drop(&mut self) {
        self.cancel.raise();
    }
}
