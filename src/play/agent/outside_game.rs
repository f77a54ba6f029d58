//! A game whose choices are an outsider's. Asking may be slow, so each question is a [`Search`].

use super::outside_query::{Content, Question, Reply, Subject};
use super::problem::Problem;
use super::search::{Search, Solution};
use crate::games::cancel::Cancel;
use crate::games::grid::TilePose;
use crate::games::wumpus::{Act, HOME, Setup, Variant, Witness};
use crate::play::outside::{Choice, Outsider, Turn};
use crate::protocol::{self, Belief, Board, Command, Message, Percept, State, printable};

/// What the episode does next.
pub(super) enum Next {
    Ask(Search),
    Command(Command, Option<Box<Message>>),
    /// Drive this Hot Spot solution, as if it were our own.
    Follow(Problem, Solution),
    End(State, String),
}

pub(super) struct OutsideGame {
    outsider: Outsider,
    board: Board,
    cancel: Cancel,
    /// The percept that the outsider is thinking about.
    asked: Option<Percept>,
    cave: Option<Cave>,
}

/// How a Wumpus game stands.
struct Cave {
    setup: Setup,
    pose: TilePose,
    bumped: bool,
    has_gold: bool,
    has_finished: bool,
    /// Dropped if the percepts contradict each other: what to make of that is the outsider's task.
    witness: Option<Witness>,
}

impl OutsideGame {
    /// `board` has the episode's number. Hot Spot is asked about at once.
    pub(super) fn new(outsider: Outsider, board: Board, problem: Problem) -> (Self, Option<Next>) {
        let mut game = Self { outsider, board, cancel: Cancel::default(), asked: None, cave: None };
        let next = match problem {
            Problem::HotSpot(layout) => Some(game.ask(Subject::Jumps(game.board.clone(), layout))),
            Problem::Wumpus(setup) => {
                game.cave = Some(Cave {
                    setup,
                    pose: setup.start(),
                    bumped: false,
                    has_gold: false,
                    has_finished: false,
                    witness: game.outsider.publishes_belief.then(|| Witness::new(setup)),
                });
                None
            }
        };
        (game, next)
    }

    pub(super) fn is_thinking(&self) -> bool {
        self.asked.is_some() || self.cave.is_none()
    }

    /// Takes the percept that is due. A repeat gives `None`.
    pub(super) fn take_percept(&mut self, percept: Percept) -> Option<Next> {
        let cave = self.cave.as_mut().filter(|_| self.asked.is_none())?;
        let Percept { step, dead, .. } = percept;
        let ending = match cave {
            _ if dead && step > 0 => (State::Died, format!("the robot died on {}", cave.pose.tile)),
            Cave { has_finished: true, has_gold: true, .. } => {
                (State::Won, format!("home with the gold after {step} actions"))
            }
            Cave { has_finished: true, .. } => (State::GaveUp, "finished without the gold".into()),
            _ => {
                let signals = protocol::wumpus::signals(&percept);
                cave.witness.take_if(|witness| witness.observe(signals).is_err());
                let percept = Percept { episode: self.board.episode, ..percept };
                let board = (step == 0).then(|| self.board.clone());
                let turn = Turn { board, percept, bump: cave.bumped };
                self.asked = Some(percept);
                return Some(self.ask(Subject::Act(turn)));
            }
        };
        Some(Next::End(ending.0, ending.1))
    }

    pub(super) fn take_reply(&mut self, reply: Reply) -> Option<Next> {
        Some(match reply.content {
            Err(cause) => Next::End(State::Fault, cause),
            Ok(Content::Jumps(layout, hops)) => {
                Next::Follow(Problem::HotSpot(layout), Solution::of_hops(layout, hops))
            }
            Ok(Content::Act(choice)) => {
                self.cave.as_mut()?.play(self.asked.take()?, choice, self.outsider.has_robots)
            }
        })
    }

    fn ask(&self, subject: Subject) -> Next {
        let (outsider, cancel) = (self.outsider.clone(), self.cancel.clone());
        Next::Ask(Search::asking(Question {
            outsider,
            episode: self.board.episode,
            subject,
            cancel,
        }))
    }
}

impl Cave {
    fn play(&mut self, percept: Percept, Choice { act, reason }: Choice, has_robots: bool) -> Next {
        let (before, size) = (self.pose, self.setup.size());
        if act == Act::Finish && before.tile != HOME {
            let cause = format!("finish came on {}, but a game ends on {HOME}", before.tile);
            return Next::End(State::Fault, cause);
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
            Message::Belief(Belief { episode: percept.episode, step: percept.step, ..belief })
        });
        let act = if self.bumped && has_robots { Act::Sense } else { act };
        let reason = if self.bumped { "a wall is in the way".into() } else { printable(&reason) };
        let command = protocol::wumpus::command(act, self.pose, percept.step + 1, reason);
        Next::Command(command, belief.map(Box::new))
    }
}

impl Drop for OutsideGame {
    fn drop(&mut self) {
        self.cancel.raise();
    }
}
