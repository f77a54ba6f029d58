//! What has been heard of one game, and which of its steps can be shown.

use std::collections::BTreeMap;

use womper_core::games::grid::{Size, TileSet};
use womper_core::protocol::{
    Belief, Board, Command, Game, Jump, Message, Percept, State, Status, WUMPUS_ROBOT, printable,
};

use super::frame::Decision;

/// Several times the longest game on the largest board. Later steps are not kept.
const MAX_STEPS: u32 = 10_000;
/// Hot Spot's longest solution has 57.
const MAX_JUMPS: usize = 256;

#[derive(Default)]
pub(super) struct HeardGame {
    number: u32,
    pub board: Option<Board>,
    pub jumps: Option<Vec<Jump>>,
    pub status: Option<Status>,
    pub commands: BTreeMap<u32, Command>,
    pub percepts: BTreeMap<u32, Percept>,
    pub beliefs: BTreeMap<u32, Belief>,
    /// The first step that has not been shown.
    cursor: u32,
}

impl HeardGame {
    pub(super) fn new(number: u32) -> Self {
        Self { number, ..Self::default() }
    }

    pub(super) fn number(&self) -> u32 {
        self.number
    }

    /// Of two messages about one thing the first counts, as it does for the agent.
    pub(super) fn hear(&mut self, message: Message) {
        match message {
            Message::Board(board) => {
                // One that names this episode outranks one that was matched to it.
                self.board.take_if(|known| known.episode == 0 && board.episode != 0);
                self.board.get_or_insert(board);
            }
            Message::Command(command) if (1..=MAX_STEPS).contains(&command.step) => {
                self.commands.entry(command.step).or_insert(command);
            }
            Message::Percept(percept) if percept.step <= MAX_STEPS => {
                self.percepts.entry(percept.step).or_insert(percept);
            }
            Message::Belief(belief) if belief.step <= MAX_STEPS && is_sound(&belief) => {
                self.beliefs.entry(belief.step).or_insert(belief);
            }
            Message::Plan(mut plan) => {
                plan.jumps.truncate(MAX_JUMPS);
                self.jumps.get_or_insert(plan.jumps);
            }
            Message::Status(status) if !self.is_over() => self.status = Some(status),
            _ => {}
        }
    }

    fn is_over(&self) -> bool {
        self.ending().is_some()
    }

    /// Whether the agent is known to play this game now, or has just refused it.
    pub(super) fn is_live(&self) -> bool {
        !self.commands.is_empty() || self.status.as_ref().is_some_and(|status| status.step == 0)
    }

    /// A latched status with no board or command is of a game that ended before we came.
    pub(super) fn is_under_way(&self) -> bool {
        !self.commands.is_empty() || self.board.is_some() && self.is_over()
    }

    pub(super) fn lacks_board(&self) -> bool {
        self.board.is_none()
    }

    pub(super) fn lacks_first_percept(&self) -> bool {
        !self.percepts.contains_key(&0)
    }

    /// With no board, the other messages tell.
    pub(super) fn game(&self) -> Game {
        let is_of_fleet = |command: &Command| command.robot != WUMPUS_ROBOT;
        match &self.board {
            Some(board) => board.game,
            None if self.commands.values().any(is_of_fleet) => Game::HotSpot,
            None => Game::Wumpus,
        }
    }

    /// The steps still to show after which the agent's decision is known, in order.
    pub(super) fn unshown_steps(&self) -> impl Iterator<Item = u32> {
        let last = self.ending().map(|status| status.step.clamp(self.cursor, MAX_STEPS));
        let decided = self.commands.range(self.cursor + 1..).map(|(step, _)| step - 1);
        decided.take_while(move |&step| last.is_none_or(|last| step < last)).chain(last)
    }

    /// The next step in line, if nothing about it is missing.
    pub(super) fn complete_step(&self) -> Option<u32> {
        let step = self.unshown_steps().next().filter(|&step| step == self.cursor)?;
        let is_decision = self.commands.contains_key(&(step + 1));
        let is_complete = match self.board.as_ref()?.game {
            Game::HotSpot => step == 0 && !is_decision || self.jumps.is_some(),
            _ if !is_decision => step == 0 || self.percepts.contains_key(&step),
            _ => self.percepts.contains_key(&step) && self.beliefs.contains_key(&step),
        };
        // The status names the policy.
        (is_complete && self.status.is_some()).then_some(step)
    }

    /// Marks one of [`Self::unshown_steps`] as shown, and gives what the agent decided there.
    pub(super) fn advance_to(&mut self, step: u32) -> Option<Decision> {
        let next = match self.ending().filter(|status| status.step.min(MAX_STEPS) <= step) {
            Some(status) => {
                Decision::End(Status { reason: printable(&status.reason), ..status.clone() })
            }
            None => {
                let command = self.commands.get(&(step + 1))?;
                let (robot, reason) = (printable(&command.robot), printable(&command.reason));
                Decision::Command(Command { robot, reason, ..*command })
            }
        };
        self.cursor = step + 1;
        while self.beliefs.range(..=step).nth(1).is_some() {
            self.beliefs.pop_first();
        }
        Some(next)
    }

    /// How many commands were carried out by `step`. One that failed has no percept.
    pub(super) fn carried_out(&self, step: u32) -> u32 {
        let is_fault = self.ending().is_some_and(|s| s.state == State::Fault && s.step <= step);
        step.saturating_sub((is_fault && !self.percepts.contains_key(&step)).into())
    }

    fn ending(&self) -> Option<&Status> {
        self.status.as_ref().filter(|status| status.state.is_final())
    }
}

/// Whether a belief has one probability of each kind for each tile of a board that we can draw.
fn is_sound(belief: &Belief) -> bool {
    let size = Size::new(belief.width, belief.height);
    let are_chances = |chances: &&Vec<f64>| {
        // Sums of floats may land just past 1.
        chances.len() == size.area() && chances.iter().all(|p| (0.0..1.001).contains(p))
    };
    is_drawable(size)
        && belief.explored.len() == size.area()
        && belief.route.len() <= 2 * size.area()
        && [&belief.pit, &belief.wumpus, &belief.gold].iter().all(are_chances)
}

pub(super) fn is_drawable(size: Size) -> bool {
    [size.width, size.height].iter().all(|&side| (1..=TileSet::SIDE).contains(&side.into()))
}
