//! What the game manager is told, and what it asks of its host.

use womper_core::games::grid::PoseInTiles;
use womper_core::games::wumpus::World;
use womper_core::protocol::{Message, RobotHealth, Verdict};

use super::request::{GameRequest, Request};
use crate::setup::Duties;

#[derive(Debug)]
pub enum Input {
    /// A message of the agent or of a driver, or another node's `control`.
    Message(Message),
    /// `robot` is the robot's own name, not its role.
    TruePose {
        robot: String,
        pose: PoseInTiles,
    },
    /// A game that the node's parameters call for. It waits for its robots, where a request would
    /// be refused, and until they set off any requested game replaces it.
    ScheduledGame(GameRequest),
    /// Each request gets one [`Output::Reply`], or one [`Output::Anchor`].
    Request {
        request: Request,
        /// The revision that the sender saw.
        seen: Option<u64>,
    },
    /// What the last manager was told to [store](Output::Store), or `None` if that is unknown.
    Restore(Option<Duties>),
    /// These robots' drivers have answered [`Output::Anchor`].
    Anchored(Vec<String>),
    /// What a new picture shows. Give each one while the manager
    /// [is reading the cards](super::GameManager::is_reading_cards).
    Cards(Result<World, String>),
    /// Why no game may begin yet, such as a recorder that is not listening. `None` once one may.
    Blocker(Option<&'static str>),
    /// The process is ending, for this reason.
    Shutdown(String),
    Tick,
}

#[derive(Debug, PartialEq)]
pub enum Output {
    Message(Message),
    Reply(Result<String, String>),
    /// Store this for the next manager. It comes before the reply to the request that changed it.
    Store(Duties),
    /// Call `anchor` on these robots' drivers, and answer with [`Input::Anchored`].
    Anchor(Vec<String>),
    /// Call `check_motion` on these drivers, one after another.
    CheckMotion(Vec<RobotHealth>),
    /// The game is over. The next game may start, unless a person must first see to the robots.
    GameOver {
        verdict: Verdict,
        needs_person: bool,
    },
}
