//! For nodes that start other nodes. A fleet depends on a board or a file, and an XML launch file
//! has no loops.

mod assignments;
mod child;

pub(super) use self::assignments::{Assignments, Siblings, assign, changes};
pub(super) use self::child::{Child, Launch};
use super::runtime::Node;

/// The fields are dropped in this order, so the robots are stopped while they can still hear it.
pub(super) struct Children {
    drivers: Vec<Child>,
    supports: Vec<Child>,
}

impl Children {
    /// `supports` are whatever the drivers cannot do without, in the order in which they end.
    pub fn start(drivers: Vec<Launch>, supports: Vec<Launch>) -> anyhow::Result<Self> {
        let supports = supports.into_iter().map(Child::start).collect::<Result<_, _>>()?;
        let drivers = drivers.into_iter().map(Child::start).collect::<Result<_, _>>()?;
        Ok(Self { drivers, supports })
    }

    /// Starts each ended child again, and fails if one may not be.
    pub fn check(&mut self, node: &mut Node) -> anyhow::Result<()> {
        self.supports.iter_mut().chain(&mut self.drivers).try_for_each(|child| child.check(node))
    }

    /// All at once, where dropping them would wait for each in turn.
    pub fn stop_drivers(&mut self) {
        self.drivers.iter_mut().for_each(Child::ask_to_end);
    }
}
