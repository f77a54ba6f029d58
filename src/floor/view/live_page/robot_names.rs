//! One name for each robot. In a fleet that is its own, whichever role a game gives it.

use womper_core::protocol::{FloorState, WUMPUS_ROBOT, printable};

/// Each role, and the name of the robot that has it.
pub(super) struct RobotNames(Vec<(String, String)>);

impl RobotNames {
    /// `red` is a fleet's red robot, whose roles are known before any are given out.
    pub fn new(floor: Option<&FloorState>, red: Option<&str>) -> Self {
        let robots = floor.into_iter().flat_map(|floor| &floor.robots);
        let given = robots.filter(|it| it.has_home).map(|it| (&*it.role, &*it.name));
        let known = red.into_iter().flat_map(|red| [("red", red), (WUMPUS_ROBOT, red)]);
        let roles = given.chain(known).filter(|(role, _)| !role.is_empty());
        Self(roles.map(|(role, name)| (role.into(), printable(name))).collect())
    }

    pub fn of_role(&self, role: &str) -> String {
        match self.name_of(role) {
            Some(name) => name.into(),
            None if role == WUMPUS_ROBOT => "the robot".into(),
            None => role.replace('_', " "),
        }
    }

    /// `text` with names for numbered roles, such as `green_1`, and for a role that begins it.
    pub fn in_text(&self, text: &str) -> String {
        let rename = |(index, word): (usize, &str)| {
            let name = self.name_of(word).filter(|_| index == 0 || word.contains('_'));
            name.unwrap_or(word).to_owned()
        };
        printable(text).split(' ').enumerate().map(rename).collect::<Vec<_>>().join(" ")
    }

    fn name_of(&self, role: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| known == role).map(|(_, name)| name.as_str())
    }
}
