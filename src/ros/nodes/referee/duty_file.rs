//! Keeps a fleet's benched and taken-off robots for the next referee.

use std::path::Path;
use std::time::{Duration, Instant};

use womper_floor::setup::Duties;

use crate::runtime::Node;
use crate::state_file::{StateFile, StateFileError};

const RETRY_PERIOD: Duration = Duration::from_secs(1);

pub(super) struct DutyFile {
    file: StateFile,
    /// What could not be written, and when that was last tried.
    unwritten: Option<(Duties, Instant)>,
}

impl DutyFile {
    pub fn new(node: &Node, folder: &Path) -> Self {
        Self { file: StateFile::new(node, folder, "floor_state"), unwritten: None }
    }

    /// Also fails for a file that cannot be written, since that may lack the latest request.
    pub fn read(&self) -> Result<Duties, StateFileError> {
        let duties = self.file.read()?.unwrap_or_default();
        self.file.write(&duties)?;
        Ok(duties)
    }

    pub fn write(&mut self, duties: Duties) -> Result<(), StateFileError> {
        let written = self.file.write(&duties);
        self.unwritten = written.is_err().then(|| (duties, Instant::now()));
        written
    }

    pub fn retry(&mut self) {
        if let Some((duties, _)) = self.unwritten.take_if(|(_, at)| at.elapsed() > RETRY_PERIOD) {
            // The first failure was reported.
            let _ = self.write(duties);
        }
    }
}
