//! Under which name the robot takes commands. In a fleet that changes from board to board.

use womper_core::protocol::GameSetup;

use crate::driving::Settings;

/// Commands from earlier games may still be on their way.
const SETUPS_KEPT: usize = 4;

#[derive(Debug, Default)]
pub(in crate::driving) struct Roles(Vec<GameSetup>);

impl Roles {
    pub fn hear(&mut self, setup: GameSetup) {
        if self.0.iter().all(|known| known.episode != setup.episode) {
            self.0.truncate(SETUPS_KEPT - 1);
            self.0.insert(0, setup);
        }
    }

    /// The robot's name in `episode`'s commands, or in the latest game's, if it was given a role.
    pub fn role<'a>(&'a self, episode: Option<u32>, settings: &'a Settings) -> Option<&'a str> {
        if !settings.take_roles {
            return Some(&settings.robot);
        }
        let setup = self.0.iter().find(|setup| episode.is_none_or(|e| e == setup.episode))?;
        let index = setup.robots.iter().position(|robot| *robot == settings.robot)?;
        setup.roles.get(index).map(String::as_str)
    }
}
