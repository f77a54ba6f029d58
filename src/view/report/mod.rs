//! Reports: web pages that load nothing, so that they can be mailed or handed in as they are.

mod charts;
mod games;
mod sheet;

pub(crate) use charts::charts;
pub(crate) use games::{Games, Remark};
pub(crate) use sheet::sheet;
