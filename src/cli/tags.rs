use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use womper_core::games::text::counted;
use womper_floor::view::tag_sheets;
use womper_robot::driving::SettingsError;
use womper_robot::output_file;
use womper_robot::vision::{DEFAULT_TAG_SIZE, FLOOR_TAG_SIZE, Tag};

/// Write the tags for the floor, the robots and the cards as a PDF file to print
#[derive(clap::Args)]
#[command(after_help = "Numbers:
  0-3     the floor's corners     11-25   green robots     40   the wumpus     50-304   pits
  10      red, or Wumpus's robot  30-37   blue robots      41   the gold

Examples:
  womper tags                      A set for both games, in tags.pdf
  womper tags 0-3 10               Just enough to locate one robot
  womper tags green_5 54-57 -o more.pdf --paper letter")]
pub(super) struct Args {
    /// Numbers, ranges of them, or robots' names
    #[arg(value_parser = parse_tags, value_delimiter = ',')]
    #[arg(default_values = ["0-3", "10-14", "30-33", "40-41", "50-53"])]
    tags: Vec<RangeInclusive<u16>>,
    /// The file to write, or "-" for standard output
    #[arg(short, long, value_name = "FILE", default_value = "tags.pdf")]
    output: PathBuf,
    /// The side of the black square on a robot, in metres
    #[arg(long, value_name = "METRES", default_value_t = DEFAULT_TAG_SIZE)]
    tag_size: f64,
    /// The same for the floor's tags and the cards
    #[arg(long, value_name = "METRES", default_value_t = FLOOR_TAG_SIZE)]
    floor_tag_size: f64,
    /// The size of the sheets
    #[arg(long, value_enum, ignore_case = true, default_value = "a4")]
    paper: Paper,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Paper {
    A4,
    A3,
    Letter,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        SettingsError::check("--tag-size", self.tag_size, 0.02..=1.0)?;
        SettingsError::check("--floor-tag-size", self.floor_tag_size, 0.02..=1.0)?;
        let size = |tag: Tag| if tag.is_robot() { self.tag_size } else { self.floor_tag_size };
        let tags = self.tags.iter().cloned().flatten().map(Tag);
        let sheets: Vec<_> = tags.map(|tag| (tag, size(tag))).collect();
        let paper = match self.paper {
            Paper::A4 => [0.210, 0.297],
            Paper::A3 => [0.297, 0.420],
            Paper::Letter => [0.2159, 0.2794],
        };
        let pdf = tag_sheets(&sheets, paper)?;
        if self.output == Path::new("-") {
            return super::print(pdf);
        }
        let (name, count) = (self.output.display(), counted(sheets.len(), "sheet"));
        super::outputs::check([], [("--output", Some(&*self.output))])?;
        output_file::write(&self.output, &pdf)?;
        super::print(format!("Wrote {count} to {name}. Print at 100%, on matt paper.\n"))
    }
}

fn parse_tags(text: &str) -> Result<RangeInclusive<u16>, &'static str> {
    if let Some(Tag(number)) = Tag::of_robot(text).filter(|_| !text.is_empty()) {
        return Ok(number..=number);
    }
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.parse(), last.parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("expected a number, a range such as 11-14, or a name such as green_1"),
    }
}
