//! What people can ask of the game manager.

use itertools::Itertools;
use womper_core::control_request::ControlRequest;
use womper_core::games::puzzle::Puzzle;
use womper_core::games::wumpus::{Policy, Settings, Setup, Strategy, World};
use womper_core::pick::EpisodeNumbers;
use womper_core::protocol::UNNUMBERED;

use crate::setup::Duty;

/// Where a game's board and percepts come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PerceptSource {
    /// The puzzle itself. With any other source, the puzzle only says where the robots start.
    Puzzle,
    /// The Wumpus cards on the floor, which are read once the robots have uncovered them.
    Cards,
    /// A person's answers. With `by_hand`, the person also moves the robot.
    Person { setup: Setup, by_hand: bool },
    /// The robot's own sensors.
    Robot(Setup),
    /// Another program, which deals its own board under this game's episode.
    OtherProgram,
}

/// A game to set up and play.
#[derive(Clone, Debug)]
pub struct GameRequest {
    pub episode: u32,
    pub puzzle: Puzzle,
    pub source: PerceptSource,
    /// Empty for the agent's default policy.
    pub policy: String,
    /// Whether robots that are off their tiles are driven there. Otherwise the game waits.
    pub may_drive: bool,
}

impl GameRequest {
    pub fn new(episode: u32, puzzle: Puzzle) -> Self {
        let source = PerceptSource::Puzzle;
        Self { episode, puzzle, source, policy: String::new(), may_drive: false }
    }

    /// A Wumpus game in which a person is the sensor.
    pub fn sensed(episode: u32, setup: Setup, by_hand: bool) -> Self {
        Self::of_unknown_world(episode, setup, PerceptSource::Person { setup, by_hand })
    }

    pub fn sensed_by_robot(episode: u32, setup: Setup) -> Self {
        Self::of_unknown_world(episode, setup, PerceptSource::Robot(setup))
    }

    fn of_unknown_world(episode: u32, setup: Setup, source: PerceptSource) -> Self {
        let game = Self::new(episode, Puzzle::Wumpus(World::random(setup, 0)));
        Self { source, may_drive: true, ..game }
    }

    /// `name` may be empty. Refuses a policy that cannot play the game.
    pub fn with_policy(self, name: &str) -> anyhow::Result<Self> {
        if name.is_empty() {
            return Ok(self);
        }
        let policy: Policy = name.parse()?;
        if let PerceptSource::Person { setup, .. } | PerceptSource::Robot(setup) = self.source {
            Strategy::supports(setup, Settings { policy, ..Settings::default() })?;
        }
        Ok(Self { policy: policy.to_string(), ..self })
    }

    pub(super) fn is_by_hand(&self) -> bool {
        matches!(self.source, PerceptSource::Person { by_hand: true, .. })
    }

    /// Whether the puzzle is the real board, and not a stand-in that only gives the start.
    pub(super) fn is_board_known(&self) -> bool {
        self.source == PerceptSource::Puzzle
    }

    /// Whether the manager checks and places robots for this game. A person's robot that belongs
    /// to no fleet is left to its own driver.
    pub(super) fn needs_robots(&self, has_fleet: bool) -> bool {
        match self.source {
            PerceptSource::Person { by_hand, .. } => has_fleet && !by_hand,
            _ => true,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Request {
    NewGame(GameRequest),
    Control(ControlRequest),
    /// Drive a fleet to its homes, under this new episode number.
    GoHome(u32),
    /// This robot stands on its home, facing north. `None` is for every robot that is not benched.
    Anchor(Option<String>),
    SetDuty(String, Duty),
    /// Each robot in service in turn makes a small turn and a short drive, to check its sensors.
    CheckMotion,
    /// Whether the screens show the current game's hidden world.
    ShowWorld(bool),
    /// `text` answers the question with this number.
    Answer {
        question: u32,
        text: String,
    },
    /// Take back the latest answer. The game goes on under this new episode number.
    TakeBack(u32),
}

impl Request {
    /// Gives the game that this request would start its episode number, and returns that.
    pub fn number(&mut self, numbers: &mut EpisodeNumbers) -> Option<u32> {
        let (is_by_hand, episode) = match self {
            Self::NewGame(game) => (game.is_by_hand(), &mut game.episode),
            Self::GoHome(episode) => (false, episode),
            // Only a game by hand can be taken back.
            Self::TakeBack(episode) => (true, episode),
            _ => return None,
        };
        *episode = numbers.next(is_by_hand);
        Some(*episode)
    }

    /// By name, the requests that need no more than a robot. They have no episode number yet.
    pub(super) fn simple(robot: &str) -> [(&'static str, Self); 13] {
        [
            ("pause", Self::Control(ControlRequest::Pause)),
            ("step", Self::Control(ControlRequest::Step)),
            ("resume", Self::Control(ControlRequest::Resume)),
            ("abort", Self::Control(ControlRequest::Abort)),
            ("go_home", Self::GoHome(UNNUMBERED)),
            ("anchor", Self::Anchor((!robot.is_empty()).then(|| robot.into()))),
            ("bench", Self::SetDuty(robot.into(), Duty::Benched)),
            ("take_off", Self::SetDuty(robot.into(), Duty::TakenOff)),
            ("put_back", Self::SetDuty(robot.into(), Duty::Active)),
            ("show_world", Self::ShowWorld(true)),
            ("hide_world", Self::ShowWorld(false)),
            ("take_back", Self::TakeBack(UNNUMBERED)),
            ("check_motion", Self::CheckMotion),
        ]
    }

    pub fn named(name: &str, robot: &str) -> Result<Self, String> {
        let found = Self::simple(robot).into_iter().find(|(known, _)| *known == name);
        found.map(|(_, request)| request).ok_or_else(|| {
            let names = Self::simple(robot).iter().map(|(name, _)| name).join(", ");
            format!("{name:?} is none of new_game, sense_game, answer, {names}")
        })
    }
}
