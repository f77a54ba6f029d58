//! What an evaluation of either game gives: a table or JSON, a row for each game, and marks.

use std::io::{self, Write};

use serde::Serialize;

use crate::cli::table::{Cells, write_table};

/// A row of the gradebook.
pub(super) struct Mark {
    pub name: String,
    pub mark: f64,
    /// The further cells, each with its heading.
    pub cells: Vec<(String, String)>,
}

/// What was found, with a row for each policy or program.
pub(super) trait Findings: Serialize {
    fn title(&self) -> String;
    fn table(&self) -> Vec<Cells>;
    fn marks(&self) -> Vec<Mark>;
    /// What follows the table.
    fn write_notes(&self, out: &mut impl Write) -> io::Result<()>;

    fn write(&self, out: &mut impl Write, is_json: bool) -> io::Result<()> {
        if is_json {
            return writeln!(out, "{}", serde_json::to_string(self)?);
        }
        writeln!(out, "{}\n", self.title())?;
        write_table(out, &self.table())?;
        self.write_notes(out)
    }
}
