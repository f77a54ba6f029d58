//! Tables for the terminal and for spreadsheets.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use womper_core::protocol::printable;
use womper_robot::output_file::{self, STANDARD_OUTPUT};

/// The cells of one row, each with its heading.
pub(super) type Cells = Vec<(&'static str, String)>;

/// The first column is on the left, the rest right.
pub(super) fn write_table(out: &mut impl Write, rows: Vec<Cells>) -> io::Result<()> {
    let mut lines = vec![rows[0].iter().map(|cell| cell.0).collect::<Vec<_>>()];
    lines.extend(rows.iter().map(|row| row.iter().map(|cell| &*cell.1).collect()));
    let width = |at: usize| lines.iter().map(|line| line[at].chars().count()).max().unwrap_or(0);
    for line in &lines {
        write!(out, "{:<1$}", line[0], width(0))?;
        for (at, cell) in line.iter().enumerate().skip(1) {
            write!(out, "   {cell:>0$}", width(at))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// A CSV file, which is kept in memory until it is whole.
pub(super) struct Csv {
    writer: csv::Writer<Vec<u8>>,
    has_headings: bool,
}

impl Csv {
    pub(super) fn new() -> Self {
        Self { writer: csv::Writer::from_writer(Vec::new()), has_headings: false }
    }

    pub(super) fn add(&mut self, row: &[(&str, String)]) -> anyhow::Result<()> {
        if !std::mem::replace(&mut self.has_headings, true) {
            self.writer.write_record(row.iter().map(|(heading, _)| heading.replace(' ', "_")))?;
        }
        Ok(self.writer.write_record(row.iter().map(|(_, cell)| cell))?)
    }

    pub(super) fn save(self, path: &Path) -> anyhow::Result<()> {
        save_csv(path, self.writer)
    }
}

pub(super) fn save_csv(path: &Path, writer: csv::Writer<Vec<u8>>) -> anyhow::Result<()> {
    let text = writer.into_inner()?;
    // Without a byte order mark, Excel takes a file for the system's old encoding.
    let mark = if text.is_ascii() || path == Path::new(STANDARD_OUTPUT) { "" } else { "\u{feff}" };
    output_file::write(path, &[mark.as_bytes(), &text].concat())
}

/// Empty if there is no value.
pub(super) fn optional_cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Empty if there is no number.
pub(super) fn number_cell(number: Option<f64>) -> String {
    number.map(|number| format!("{number:.4}")).unwrap_or_default()
}

/// A cell that no spreadsheet takes for a formula.
pub(super) fn text_cell(text: &str) -> String {
    // Where `;` parts the cells, a spreadsheet would start a new one after it.
    let text = printable(text);
    let guard = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    text.split(';').map(guard).collect::<Vec<_>>().join(";")
}

/// The suffix keeps `--csv worlds.txt` from destroying worlds.
pub(super) fn parse_csv(text: &str) -> anyhow::Result<PathBuf> {
    let path = PathBuf::from(text);
    let is_csv = path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("csv"));
    ensure!(is_csv || text == STANDARD_OUTPUT, "the name must end in .csv");
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::text_cell;

    #[test]
    fn text_that_looks_like_a_formula_stays_text() {
        let cells = ["=1+1", " @x", "-a;+b", "a-b", "\t=x"].map(text_cell);
        assert_eq!(cells, ["'=1+1", "' @x", "'-a;'+b", "a-b", "\\t=x"]);
    }
}
