//! Tables for the terminal and for spreadsheets.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use crate::protocol::printable;

/// Each row has its cells under their headings. The first column is on the left, the rest right.
pub(super) fn write_table(out: &mut impl Write, rows: &[Vec<(&str, String)>]) -> io::Result<()> {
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

pub(super) fn create_csv(path: &Path, headings: &[&str]) -> anyhow::Result<csv::Writer<File>> {
    let writer = csv::Writer::from_path(path);
    let mut writer = writer.with_context(|| format!("cannot write {}", path.display()))?;
    writer.write_record(headings)?;
    Ok(writer)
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

/// Refuses before any work is done. The suffix keeps `--csv worlds.txt` from destroying worlds.
pub(super) fn parse_csv(text: &str) -> anyhow::Result<PathBuf> {
    let path = PathBuf::from(text);
    let is_csv = path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("csv"));
    ensure!(is_csv || text == "/dev/stdout", "the name must end in .csv");
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    ensure!(folder.is_none_or(Path::is_dir), "its folder does not exist");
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
