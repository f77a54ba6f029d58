//! A sheet that Canvas or Moodle has exported, and imports again with one column filled in.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use deunicode::deunicode;
use itertools::Itertools;
use womper_classroom::submission::Student;

use crate::cli::table::{save_csv, text_cell};
use crate::cli::warn;

/// It heads the row in which Canvas gives each assignment's full marks.
const POINTS_ROW: &str = "Points Possible";
/// Canvas adds this student to a course by itself.
const TEST_STUDENT: &str = "Student, Test";
const NAME_HEADINGS: [&str; 7] =
    ["student", "fullname", "firstname", "lastname", "surname", "name", "givenname"];
/// Canvas's, and that of Moodle's worksheet. Moodle's gradebook has no id that a download has too.
const ID_HEADINGS: [&str; 2] = ["id", "identifier"];
/// A teacher's own folders may be named by one of these.
const LOGIN_HEADINGS: [&str; 6] =
    ["id", "sisuserid", "sisloginid", "idnumber", "emailaddress", "username"];

pub(super) struct Roster {
    delimiter: u8,
    /// With the headings first. All are equally long.
    rows: Vec<Vec<String>>,
    name_columns: Vec<usize>,
    id_column: Option<usize>,
    login_columns: Vec<usize>,
    mark_column: usize,
}

impl Roster {
    pub(super) fn read(text: &str, column: Option<&str>) -> anyhow::Result<Self> {
        let first_line = text.trim_start().lines().next().unwrap_or_default();
        let uses = |delimiter: &u8| first_line.matches(char::from(*delimiter)).count();
        let delimiter = [b'\t', b';', b','].into_iter().max_by_key(uses).unwrap_or(b',');
        let mut reader = csv::ReaderBuilder::new();
        let reader = reader.delimiter(delimiter).has_headers(false).flexible(true);
        let mut rows: Vec<Vec<String>> =
            reader.from_reader(text.as_bytes()).into_deserialize().try_collect()?;
        rows.retain(|row| row.iter().any(|cell| !cell.trim().is_empty()));
        let headings = rows.first().context("it is empty")?.clone();
        let find = |names: &[&str]| {
            headings.iter().positions(|it| names.contains(&&*words(it).concat())).collect_vec()
        };
        let (name_columns, id_column) = (find(&NAME_HEADINGS), find(&ID_HEADINGS).first().copied());
        ensure!(
            !name_columns.is_empty() || id_column.is_some(),
            "no column is headed Student, Full name, First name or Identifier: export it in English"
        );
        let is_named = |heading: &String| match column.map(str::trim) {
            Some(name) => {
                [heading.trim(), title(heading)].iter().any(|it| it.eq_ignore_ascii_case(name))
            }
            None => heading.trim() == "Grade" || title(heading) != heading.trim(),
        };
        let mark_column = match (&headings.iter().positions(is_named).collect_vec()[..], column) {
            ([only], _) => *only,
            ([], Some(_)) if !find(&["identifier"]).is_empty() => {
                bail!("Moodle imports only a worksheet's column Grade: leave out --column")
            }
            ([], Some(new)) => {
                warn(format!("the roster has no column {new}, so it is added"));
                rows[0].push(text_cell(new));
                headings.len()
            }
            ([], None) => bail!("name the column for the marks with --column"),
            (several, _) => {
                let names = several.iter().map(|&at| &headings[at]).join(", ");
                bail!("choose the column for the marks with --column: {names}")
            }
        };
        let is_too_long =
            |row: &Vec<String>| row.iter().skip(headings.len()).any(|it| !it.is_empty());
        if let Some(at) = rows[1..].iter().position(is_too_long) {
            bail!("row {} has more cells than there are headings", at + 2);
        }
        let width = rows[0].len();
        rows.iter_mut().for_each(|row| row.resize(width, String::new()));
        let login_columns = find(&LOGIN_HEADINGS);
        Ok(Self { delimiter, rows, name_columns, id_column, login_columns, mark_column })
    }

    pub(super) fn full_marks(&self) -> Option<f64> {
        let canvas = self.points_row().map(|row| &self.rows[row][self.mark_column]);
        let moodle = self.rows[0].iter().position(|it| words(it).concat() == "maximumgrade");
        let cell = canvas.or_else(|| Some(&self.rows.get(1)?[moodle?]))?;
        cell.trim().replace(',', ".").parse().ok().filter(|&most: &f64| most > 0.0)
    }

    /// Every other cell stays as it was, and so does the mark of a student who is not matched.
    pub(super) fn fill(
        mut self,
        marks: &[(&Student, f64)],
        out_of: f64,
        path: &Path,
    ) -> anyhow::Result<()> {
        let mut by_row = marks.iter().into_group_map_by(|(student, _)| self.row_of(student));
        for (Student { name, .. }, mark) in by_row.remove(&None).unwrap_or_default() {
            warn(format!("{name} has the mark {mark}, but matches no single row of the roster"));
        }
        for row in 1..self.rows.len() {
            let (name, found) = (self.name(row), by_row.remove(&Some(row)).unwrap_or_default());
            let is_points_row = self.points_row() == Some(row);
            let cell = &mut self.rows[row][self.mark_column];
            match found[..] {
                _ if is_points_row && cell.trim().is_empty() => *cell = out_of.to_string(),
                _ if is_points_row || name.is_empty() || name == TEST_STUDENT => {}
                [] => warn(format!("{name} is on the roster, but matches no submission")),
                [_] if cell.trim().eq_ignore_ascii_case("EX") => {
                    warn(format!("{name} stays excused"))
                }
                [(_, mark)] => *cell = mark.to_string(),
                _ => {
                    let all =
                        found.iter().map(|(student, mark)| format!("{} ({mark})", student.name));
                    warn(format!(
                        "{name} gets no mark, for matching several: {}",
                        all.format(", ")
                    ));
                }
            }
        }
        let mut writer =
            csv::WriterBuilder::new().delimiter(self.delimiter).from_writer(Vec::new());
        self.rows.iter().try_for_each(|row| writer.write_record(row))?;
        save_csv(path, writer)
    }

    /// By the id, if both have one, since two students may have one name.
    fn row_of(&self, student: &Student) -> Option<usize> {
        let own = words(&student.name);
        let is_theirs = |&row: &usize| {
            let (cells, listed) = (&self.rows[row], words(&self.name(row)));
            if let Some((id, column)) = student.id.zip(self.id_column) {
                // In Moodle a team's id may be that of some student, whose name it does not have.
                let may_be_team = words(&self.rows[0][column]) == ["identifier"]
                    && !self.name_columns.is_empty()
                    && !listed.iter().any(|word| own.contains(word));
                let digits = cells[column].trim_matches(|it: char| !it.is_ascii_digit());
                return digits.parse() == Ok(id) && !may_be_team;
            }
            let is_login = |&at: &usize| cells[at].trim().eq_ignore_ascii_case(&student.name);
            let is_same =
                listed.iter().sorted().eq(own.iter().sorted()) || listed.concat() == own.concat();
            !own.is_empty() && is_same || self.login_columns.iter().any(is_login)
        };
        (1..self.rows.len()).filter(is_theirs).exactly_one().ok()
    }

    /// Or the id, where the marking is blind.
    fn name(&self, row: usize) -> String {
        let blind = self.id_column.filter(|_| self.name_columns.is_empty());
        let cells = self.name_columns.iter().chain(&blind).map(|&at| self.rows[row][at].trim());
        cells.filter(|cell| !cell.is_empty()).join(" ")
    }

    fn points_row(&self) -> Option<usize> {
        self.rows.iter().position(|row| row.iter().any(|cell| cell.trim() == POINTS_ROW))
    }
}

/// In lower case, and with no accents.
fn words(text: &str) -> Vec<String> {
    let plain = deunicode(text).to_lowercase();
    let words = plain.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

/// Of an assignment, which is headed `Wumpus (123)` or `Assignment: Wumpus (Real)`.
fn title(heading: &str) -> &str {
    let heading = heading.trim();
    match heading.strip_suffix(')').and_then(|it| it.rsplit_once(" (")) {
        Some((title, id)) if id.parse::<u64>().is_ok() => title,
        Some((title, "Real")) => title.split_once(": ").map_or(heading, |(_, title)| title),
        _ => heading,
    }
}
