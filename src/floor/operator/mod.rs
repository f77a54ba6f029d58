//! A person as the robot's sensors, for a floor with no real breeze or stench. An [`Operator`]
//! replaces the referee, and asks the person for each percept.

mod answer;
mod game;
mod known_signals;
mod offline_game;
#[cfg(test)]
mod tests;

pub use self::answer::{HELP, INPUT_ENDED, ParsedAnswer, Question};
pub use self::game::{Input, Operator, Reply, TakeBackError, setup};
pub use self::offline_game::OfflineGame;
