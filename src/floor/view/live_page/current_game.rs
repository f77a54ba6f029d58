//! All that is known of the one game that the page is about.

use womper_core::game_log::LoggedGame;
use womper_core::protocol::{
    Board, Command, FloorState, Game, Message, Phase, SensorQuestion, State, Verdict,
};

use crate::view::build_frame;
use crate::view::frame::{Decision, Frame};

/// Each part is `None` until it has been heard of.
#[derive(Clone, Copy)]
pub(super) struct CurrentGame<'a> {
    pub episode: Option<u32>,
    /// The state of the manager that runs this game, if one does.
    pub floor: Option<&'a FloorState>,
    /// Of a referee that is no manager.
    pub verdict: Option<&'a Verdict>,
    /// The board that the manager is about to deal.
    pub next_board: Option<&'a Board>,
    pub logged: Option<&'a LoggedGame>,
    pub frame: Option<&'a Frame>,
}

impl<'a> CurrentGame<'a> {
    pub fn board(self) -> Option<&'a Board> {
        self.logged.and_then(LoggedGame::board).or(self.next_board)
    }

    /// `None` before the first game, and for the drive home.
    pub fn kind(self) -> Option<Game> {
        self.board().map(|board| board.game).or(self.logged.map(build_frame::kind))
    }

    pub fn is_cave(self) -> bool {
        self.kind().is_some_and(|kind| kind != Game::HotSpot)
    }

    pub fn phase(self) -> Option<Phase> {
        self.floor.map(|floor| floor.phase)
    }

    pub fn is_setting_up(self) -> bool {
        matches!(self.phase(), Some(Phase::Checking | Phase::Placing))
    }

    /// Whether a fleet stands by while a person moves a piece: no robot of it has been given a role.
    pub fn is_by_hand(self) -> bool {
        let robots = self.floor.map_or(&[][..], |floor| &floor.robots);
        let is_idle_fleet = robots.iter().all(|robot| robot.has_home && robot.role.is_empty());
        self.logged.is_some() && !robots.is_empty() && is_idle_fleet
    }

    /// How the game ended and why, once its referee has said so.
    pub fn outcome(self) -> Option<(State, &'a str)> {
        let of_manager = self.floor.map(|floor| (floor.outcome, &*floor.reason));
        of_manager.or(self.verdict.map(|it| (it.state, &*it.reason))).filter(|it| it.0.is_final())
    }

    pub fn question(self) -> Option<SensorQuestion> {
        self.floor.map(|floor| floor.question).filter(|question| question.number != 0)
    }

    /// The agent's latest command, until it has ended the game.
    pub fn command(self) -> Option<&'a Command> {
        match &self.frame?.next {
            Decision::Command(command) => Some(command),
            Decision::End(_) => None,
        }
    }

    /// Whether a result, a percept or a question shows that the latest command is carried out.
    pub fn is_command_done(self) -> bool {
        let answers = self.command().and_then(|command| self.logged?.answers.get(&command.step));
        let is_running = |message: &Message| matches!(message, Message::Result(it) if it.running);
        self.question().is_some()
            || answers.into_iter().flatten().any(|it| !is_running(&it.message))
    }
}
