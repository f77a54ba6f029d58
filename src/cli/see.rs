use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use image::ImageFormat;
use serde_json::json;
use womper_core::games::files::read_bytes;
use womper_core::games::grid::Size;
use womper_core::games::puzzle::Puzzle;
use womper_core::games::wumpus::{HOME, Setup, Variant};
use womper_core::protocol::Game;
use womper_robot::output_file;
use womper_robot::vision::{self, Detector, Dimensions, FloorReading, MAX_PICTURE_BYTES, Sighting};

use super::options::parse_size;

/// Read a Hot Spot board or a Wumpus world from a photo of the floor
#[derive(clap::Args)]
#[command(after_help = "Examples:
  womper see floor.jpg --tag-height 0.2
  womper see floor.jpg --annotated found.png    Draw what was found, even if the picture is refused
  womper see floor.jpg | womper solve --moves -

`womper tags` prints the tags. What this prints is a board or world file.")]
pub(super) struct Args {
    /// A PNG or JPEG picture that shows the four floor tags, or "-" for standard input
    image: PathBuf,
    /// The side of a tile, in metres
    #[arg(long, value_name = "METRES", default_value_t = Dimensions::default().tile_size)]
    tile_size: f64,
    /// From the floor to the robots' tags [default: worked out from how large they look]
    #[arg(long, value_name = "METRES")]
    tag_height: Option<f64>,
    /// The side of the black square on a robot
    #[arg(long, value_name = "METRES", default_value_t = Dimensions::default().tag_size)]
    tag_size: f64,
    /// The board's size [default: worked out from the picture]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<Size>,
    /// wumpus, classic or hot_spot [default: wumpus if a card is on the board]
    #[arg(long)]
    game: Option<Game>,
    /// Write the picture with what was found drawn in, as a .png or .jpg file
    #[arg(long, value_name = "FILE")]
    annotated: Option<PathBuf>,
    /// Print the rows and the robots' poses as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let Self { tile_size, tag_size, tag_height, .. } = self;
        let flags = ["--tile-size", "--tag-size", "--tag-height"];
        let dimensions = Dimensions { tile_size, tag_size, tag_height }.checked(flags)?;
        self.size.map(|size| Setup::new(Variant::Wumpus, size, None)).transpose()?;
        if let Some(path) = self.annotated.as_deref() {
            ensure!(
                matches!(ImageFormat::from_path(path), Ok(ImageFormat::Png | ImageFormat::Jpeg)),
                "--annotated needs a name that ends in .png or .jpg"
            );
            super::outputs::check([&*self.image], [("--annotated", Some(path))])?;
        }
        let name = self.image.display();
        let file = read_bytes(&self.image, MAX_PICTURE_BYTES)
            .with_context(|| format!("cannot read {name}"))?;
        let picture = vision::decode(&file).with_context(|| name.to_string())?;

        let (view, board) =
            vision::look_at_photo(&mut Detector::new()?, &picture, dimensions, self.size);
        let board = board.unwrap_or(Size::STANDARD);
        if let Some(path) = &self.annotated {
            let annotated = vision::annotate(&picture, &view, board, tile_size);
            output_file::write_picture(path, annotated)?;
        }
        view.warnings.iter().for_each(super::warn);
        if let Some(problem) = &view.problem {
            bail!("{name}: {problem}");
        }
        let sightings: Vec<Sighting> = view.measurements().map(|(sighting, _)| sighting).collect();
        let reading = vision::read_floor(board, tile_size, &sightings, self.game)
            .with_context(|| name.to_string())?;
        if let (Puzzle::Wumpus(_), [(tag, tile)]) = (&reading.puzzle, &reading.robots[..])
            && *tile != HOME
        {
            super::warn(format!("{tag} stands on {tile}, where it may hide a card"));
        }
        let robots: Vec<_> = sightings.into_iter().filter(|seen| seen.tag.is_robot()).collect();
        let text = if self.json { as_json(&reading, &robots) } else { as_file(&reading, &robots) };
        super::print(text + "\n")
    }
}

fn as_json(reading: &FloorReading, robots: &[Sighting]) -> String {
    // Adding 0 turns -0 into 0.
    let round = |value: f64| (value * 1e4).round() / 1e4 + 0.0;
    let robots = robots.iter().map(|Sighting { tag, pose }| {
        json!({"tag": tag.0, "x": round(pose.x), "y": round(pose.y), "yaw": round(pose.yaw)})
    });
    json!({"rows": reading.puzzle.rows(), "robots": robots.collect::<Vec<_>>()}).to_string()
}

/// The rows, with the robots as comments.
fn as_file(reading: &FloorReading, robots: &[Sighting]) -> String {
    let robots = robots.iter().map(|Sighting { tag, pose }| {
        let on_board = reading.robots.iter().find(|robot| robot.0 == *tag);
        let place = on_board.map_or("off the board".into(), |(_, tile)| format!("on {tile}"));
        let (x, y, degrees) = (pose.x, pose.y, pose.yaw.to_degrees());
        format!("# {tag} {place}: x {x:.3} m, y {y:.3} m, yaw {degrees:.1}°")
    });
    reading.puzzle.rows().into_iter().chain(robots).collect::<Vec<_>>().join("\n")
}
