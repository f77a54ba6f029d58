//! For nodes that start other nodes. A fleet depends on a board or a file, and an XML launch file
//! has no loops.

mod assignments;
mod child;

use std::os::unix::process::ExitStatusExt;

use anyhow::bail;

pub(super) use self::assignments::{Assignments, Siblings, assign, changes};
pub(super) use self::child::{Child, Launch};
use super::runtime::Node;

/// How often one driver is started again. One that is killed more often has a cause that will stay.
const MOST_RESTARTS: u32 = 3;

/// The fields are dropped in this order, so the robots are stopped while they can still hear it.
pub(super) struct Children {
    /// Each with the number of its restarts.
    drivers: Vec<(Child, u32)>,
    supports: Vec<Child>,
}

impl Children {
    /// `supports` are whatever the drivers cannot do without, in the order in which they end.
    pub fn start(drivers: Vec<Launch>, supports: Vec<Launch>) -> anyhow::Result<Self> {
        let supports = supports.into_iter().map(Child::start).collect::<Result<_, _>>()?;
        let drivers = drivers.into_iter().map(|launch| Ok((Child::start(launch)?, 0)));
        Ok(Self { drivers: drivers.collect::<anyhow::Result<_>>()?, supports })
    }

    /// Starts a killed driver again, and fails if anything else has ended.
    pub fn check(&mut self, node: &mut Node) -> anyhow::Result<()> {
        for support in &mut self.supports {
            if let Some(status) = support.ended()? {
                bail!("{} has ended ({status})", support.launch.name);
            }
        }
        for (driver, restarts) in &mut self.drivers {
            let Some(status) = driver.ended()? else { continue };
            let name = &driver.launch.name;
            if status.signal().is_none() {
                bail!("{name} has ended ({status})");
            }
            if *restarts == MOST_RESTARTS {
                bail!("{name} was killed ({status}) after {MOST_RESTARTS} restarts: giving up");
            }
            *restarts += 1;
            // The watchdog stops the robot, and the new driver fails the command that was cut off.
            node.log.error(format_args!("{name} was killed ({status}); starting it again"));
            *driver = Child::start(driver.launch.clone())?;
        }
        Ok(())
    }

    /// All at once, where dropping them would wait for each in turn.
    pub fn stop_drivers(&mut self) {
        self.drivers.iter_mut().for_each(|(driver, _)| driver.ask_to_end());
    }
}
