//! One game, read back from its messages and graded.

use womper_core::game_log::LoggedGame;
use womper_core::games::hotspot::{Attempt, Hop, Layout};
use womper_core::games::wumpus::{Act, Blunder, Contradiction, Grader, History, Setup, Witness};
use womper_core::protocol::{self, Belief, Message};

use crate::answer::JumpFinder;

/// The steps that were both commanded and answered, up to the first that is missing or illegal.
pub fn history<'a>(messages: impl IntoIterator<Item = &'a Message>) -> History {
    let game = LoggedGame::of(messages);
    let signals_at = |step| game.percept(step).map(protocol::wumpus::signals);
    let mut history = History::default();
    let Some(first) = signals_at(0) else { return history };
    history.percepts.push(first);
    let act_at = |step| protocol::wumpus::act(game.command(step)?).ok();
    for (act, signals) in (1..).map_while(|step| act_at(step).zip(signals_at(step))) {
        history.acts.push(act);
        history.percepts.push(signals);
        if signals.dead || act == Act::Finish {
            break;
        }
    }
    history
}

/// The belief at each step, for viewers of a game that published no beliefs.
pub fn beliefs(setup: Setup, episode: u32, history: &History) -> Vec<Message> {
    let mut witness = Witness::new(setup);
    let belief = |(step, (&signals, &act))| {
        witness.observe(signals).ok()?;
        witness.act(act);
        let belief =
            protocol::wumpus::belief(setup.size(), witness.belief(), &[witness.pose().tile]);
        Some(Message::Belief(Belief { episode, step, ..belief }))
    };
    (0..).zip(history.percepts.iter().zip(&history.acts)).map_while(belief).collect()
}

/// The Hot Spot jumps that the commands drive, up to the first that is missing or illegal.
pub fn hops<'a>(layout: Layout, messages: impl IntoIterator<Item = &'a Message>) -> Vec<Hop> {
    let game = LoggedGame::of(messages);
    let mut attempt = Attempt::new(layout);
    let mut finder = JumpFinder::new(&attempt);
    for command in (1..).map_while(|step| game.command(step)) {
        let Ok(hop) = finder.follow(&attempt, command) else { break };
        if hop.is_some_and(|hop| attempt.jump(hop).is_err()) {
            break;
        }
    }
    attempt.hops().to_vec()
}

/// A game's grade, with every mistake in words.
#[derive(Clone, Debug)]
pub struct Review {
    /// The best expected score and this game's regret, where the game is solved. A game that
    /// was left half way has none, since it was spared its remaining mistakes.
    pub exact: Option<(f64, f64)>,
    pub is_over: bool,
    /// In the order of their steps.
    pub blunders: Vec<Blunder>,
}

impl Review {
    pub fn new(grader: &Grader, history: &History) -> Result<Self, Contradiction> {
        let grade = grader.grade(history)?;
        let blunders = grader.explain(history, &grade.mistakes);
        let is_over = history.is_played_out() || history.forfeited;
        let exact = grader.optimum().zip(grade.regret).filter(|_| is_over);
        Ok(Self { exact, is_over, blunders })
    }
}
