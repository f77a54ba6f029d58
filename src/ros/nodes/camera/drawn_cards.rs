//! The cards on the drawn floor: those of the game that was dealt last.

use r2r::std_srvs::srv::Trigger;
use womper_core::games::grid::Tile;
use womper_core::games::wumpus::read_worlds;
use womper_core::protocol::{Game, Message, Topic};
use womper_robot::vision::{Tag, cards};

use crate::runtime::Node;
use crate::service_call::{Call, Service};
use crate::topics::Topics;

pub(super) struct DrawnCards {
    pub lying: Vec<(Tag, Tile)>,
    episode: Option<u32>,
    topics: Topics,
    show_world: Service<Trigger::Service>,
    call: Option<Call>,
}

impl DrawnCards {
    pub fn new(node: &mut Node, lying: Vec<(Tag, Tile)>) -> anyhow::Result<Self> {
        Ok(Self {
            lying,
            episode: None,
            topics: Topics::new(node, &[Topic::Board], &[])?,
            show_world: Service::new(node, "show_world", "referee_node")?,
            call: None,
        })
    }

    /// The cards stay as they are in a game whose world the referee does not know.
    pub fn update(&mut self) {
        while let Some(Message::Board(board)) = self.topics.take() {
            if self.episode.replace(board.episode) != Some(board.episode) {
                self.call = (board.game != Game::HotSpot).then(|| self.show_world.trigger());
                if board.game == Game::HotSpot {
                    self.lying.clear();
                }
            }
        }
        let Some(answer) = self.call.as_mut().and_then(Call::outcome) else { return };
        self.call = None;
        let worlds = answer.ok().and_then(|rows| read_worlds(&rows, None).ok());
        if let Some(world) = worlds.and_then(|mut worlds| worlds.items.pop()) {
            self.lying = cards(&world);
        }
    }
}
