//! Turns a game log into frames: each step of each game once, and in order.

use std::iter::from_fn;
use std::time::Duration;

use itertools::Itertools;
use womper_core::game_log::{Arrival, GameLog, LoggedGame};
use womper_core::games::grid::Size;
use womper_core::games::wumpus::World;
use womper_core::protocol::{Belief, Game, Message};

use super::build_frame;
use super::frame::{Decision, Frame, is_drawable};

/// How long a frame waits for the rest of its messages.
const MESSAGE_TIMEOUT: Duration = Duration::from_millis(500);
/// Several times the longest game on the largest board. Later steps are not kept.
const MAX_STEPS: u32 = 10_000;

/// One step of one game. A game is named by its `first_decision`, so the order is that of play.
#[derive(Clone, Copy, Default)]
struct Position {
    game: u64,
    step: u32,
}

/// Follows games from their messages, which may be repeated, out of order, missing or absurd.
#[derive(Default)]
pub struct LiveSpectator {
    pub(super) log: GameLog,
    /// Of the latest message.
    pub(super) arrival: Arrival,
    world: Option<World>,
    first_unshown: Position,
    behind_since: Option<Duration>,
}

/// Every frame that these messages hold.
pub fn frames<'a>(
    messages: impl IntoIterator<Item = &'a Message>,
    world: Option<&World>,
) -> Vec<Frame> {
    let mut spectator = LiveSpectator::new(world.cloned());
    let mut frames = Vec::new();
    for message in messages {
        spectator.hear(message.clone());
        frames.extend(from_fn(|| spectator.show(spectator.next_complete()?)));
    }
    frames.extend(from_fn(|| spectator.show(spectator.next_known()?)));
    frames
}

impl LiveSpectator {
    /// `world` is shown beside the belief in every Wumpus game of its size.
    pub fn new(world: Option<World>) -> Self {
        Self { world, ..Self::default() }
    }

    pub fn hear(&mut self, mut message: Message) {
        let is_late = message.episode_mut().is_some_and(|number| self.log.has_closed(*number));
        if !is_late && is_plausible(&message) {
            self.arrival.sequence += 1;
            self.log.add(self.arrival, message);
        }
    }

    /// The next frame, once it is complete or has been waited for long enough.
    pub fn next(&mut self, now: Duration) -> Option<Frame> {
        self.arrival.time = now;
        let complete = self.next_complete();
        if complete.is_some() || !self.is_behind() {
            self.behind_since = None;
            return self.show(complete?);
        }
        let is_overdue = now >= *self.behind_since.get_or_insert(now) + MESSAGE_TIMEOUT;
        self.show(self.next_known().filter(|_| is_overdue)?)
    }

    /// The newest frame, if it is new, skipping all before it.
    pub fn latest(&mut self) -> Option<Frame> {
        let position = self.unshown_steps(self.unshown_games().next_back()?).last()?;
        self.show(position)
    }

    /// An earlier frame again, with whatever has been heard of it since.
    pub(super) fn redraw(&self, frame: &Frame) -> Option<Frame> {
        let game = self.log.games().iter().rfind(|game| game.number == frame.episode)?;
        self.frame(game, frame.step)
    }

    /// Whether a step has been heard of and not yet given.
    pub fn is_behind(&self) -> bool {
        self.next_known().is_some()
    }

    fn unshown_games(&self) -> impl DoubleEndedIterator<Item = &LoggedGame> {
        // An ending with no board or command is the latched status of a game from before we came.
        let games = self.log.games().iter().filter(|game| game.has_started());
        let unshown = games.filter(|game| game.first_decision >= self.first_unshown.game.max(1));
        unshown.sorted_by_key(|game| game.first_decision)
    }

    fn first_unshown_step(&self, game: &LoggedGame) -> u32 {
        if game.first_decision == self.first_unshown.game { self.first_unshown.step } else { 0 }
    }

    /// The steps still to show after which the agent's decision is known, in order.
    fn unshown_steps(&self, game: &LoggedGame) -> impl Iterator<Item = Position> {
        let first = self.first_unshown_step(game);
        let last = game.endings.first().map(|ending| ending.step.max(first));
        let decided = game.commands.range(first + 1..).map(|(step, _)| step - 1);
        let steps = decided.take_while(move |&step| last.is_none_or(|last| step < last));
        steps.chain(last).map(|step| Position { game: game.first_decision, step })
    }

    /// The next step that can be drawn, doing without whatever is missing.
    fn next_known(&self) -> Option<Position> {
        self.unshown_games().find_map(|game| self.unshown_steps(game).next())
    }

    /// The next step in line, if nothing about it is missing.
    fn next_complete(&self) -> Option<Position> {
        let game = self.unshown_games().next()?;
        let next @ Position { step, .. } = self.unshown_steps(game).next()?;
        let has_command = game.command(step + 1).is_some();
        let has_details = match game.board()?.game {
            _ if step == 0 && !has_command => true,
            Game::HotSpot => game.plan.is_some(),
            _ => game.percept(step).is_some() && (!has_command || game.beliefs.contains_key(&step)),
        };
        let knows_policy = !game.agents.is_empty();
        (step == self.first_unshown_step(game) && has_details && knows_policy).then_some(next)
    }

    /// Whatever lies before `position` is never shown.
    fn show(&mut self, Position { game, step }: Position) -> Option<Frame> {
        let logged = self.log.games().iter().find(|it| it.first_decision == game)?;
        let frame = self.frame(logged, step)?;
        self.first_unshown = match frame.next {
            Decision::End(_) => Position { game: game + 1, step: 0 },
            Decision::Command(_) => Position { game, step: step + 1 },
        };
        let is_past = |it: &LoggedGame| (1..game).contains(&it.first_decision);
        while self.log.games().front().is_some_and(is_past) {
            self.log.close_oldest();
        }
        Some(frame)
    }

    fn frame(&self, game: &LoggedGame, step: u32) -> Option<Frame> {
        let next = match game.endings.first().filter(|ending| ending.step <= step) {
            Some(ending) => Decision::End(ending.clone()),
            None => Decision::Command(game.command(step + 1)?.clone()),
        };
        Some(build_frame::frame(game, step, next, self.world.as_ref()))
    }
}

fn is_plausible(message: &Message) -> bool {
    match message {
        Message::Command(command) => {
            command.episode != 0 && (1..=MAX_STEPS).contains(&command.step)
        }
        Message::Percept(percept) => percept.step <= MAX_STEPS,
        Message::Result(result) => result.step <= MAX_STEPS,
        Message::Status(status) => status.step <= MAX_STEPS,
        Message::Belief(belief) => belief.step <= MAX_STEPS && is_sound(belief),
        _ => true,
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
