//! The file in which a driver leaves its [`AnchorNote`] for the next one.

use std::path::Path;
use std::time::{Duration, Instant};

use crate::robot::localization::AnchorNote;
use crate::ros::runtime::Node;
use crate::ros::state_file::StateFile;

const TOUCH_PERIOD: Duration = Duration::from_secs(60);

pub(super) struct StoredAnchor {
    file: StateFile,
    touched: Instant,
}

impl StoredAnchor {
    /// Also returns what the previous driver left.
    pub fn open(node: &mut Node, state_dir: &Path) -> (Self, Option<AnchorNote>) {
        let this =
            Self { file: StateFile::new(node, state_dir, "anchor"), touched: Instant::now() };
        let note = this.file.read_recent(node);
        (this, note)
    }

    pub fn write(&self, node: &mut Node, note: Option<AnchorNote>) {
        self.file.write(node, note);
    }

    pub fn keep_fresh(&mut self) {
        if self.touched.elapsed() >= TOUCH_PERIOD {
            self.touched = Instant::now();
            self.file.touch();
        }
    }
}
