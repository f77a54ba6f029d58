//! Reports: web pages that load nothing, so that they can be mailed or handed in as they are.

mod charts;
mod games;
mod sheet;

pub use charts::charts;
pub use games::{Games, Remark};
pub use sheet::sheet;
