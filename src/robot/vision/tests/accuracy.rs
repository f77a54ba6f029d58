//! Reads a drawn floor as `womper see` would, and compares the result with what was drawn.

use image::GrayImage;
use itertools::Itertools;

use super::{Detector, Dimensions, RandomFloor, Sighting, View, look_at_photo, read_floor};

/// How far a robot's pose is from the truth.
#[derive(Clone, Copy, Debug)]
pub struct PoseError {
    pub metres: f64,
    pub radians: f64,
    /// The error in standard deviations of the pose's covariance: the Mahalanobis distance.
    pub deviations: f64,
}

impl RandomFloor {
    /// Each robot's error, or how the floor was misread. The board's size is not given.
    pub fn read(
        &self,
        detector: &mut Detector,
        picture: &GrayImage,
        given: Dimensions,
    ) -> Result<Vec<PoseError>, String> {
        let (view, board) = look_at_photo(detector, picture, given, None);
        let (Some(board), None) = (board, &view.problem) else {
            return Err(format!("refused: {:?}", view.problem));
        };
        let sightings: Vec<Sighting> = view.measurements().map(|(sighting, _)| sighting).collect();
        let reading = read_floor(board, given.tile_size, &sightings, None)
            .map_err(|error| format!("refused as a {board} board: {error}"))?;
        if reading.puzzle != self.puzzle {
            return Err(format!("misread as {}", reading.puzzle.rows().join("/")));
        }
        self.pose_errors(&view)
    }

    pub(crate) fn pose_errors(&self, view: &View) -> Result<Vec<PoseError>, String> {
        let measurements: Vec<_> = view.measurements().collect();
        let errors = self.tags.iter().filter(|drawn| drawn.tag.is_robot()).map(|drawn| {
            let found = measurements.iter().find(|(sighting, _)| sighting.tag == drawn.tag);
            let (Sighting { pose, .. }, covariance) =
                found.ok_or(format!("missed {}", drawn.tag))?;
            let turn = drawn.pose.turn_to(*pose);
            let error = nalgebra::Vector3::new(pose.x - drawn.pose.x, pose.y - drawn.pose.y, turn);
            let weights = covariance.try_inverse().ok_or("a covariance has no inverse")?;
            let deviations = error.dot(&(weights * error)).sqrt();
            Ok(PoseError { metres: pose.distance_to(drawn.pose), radians: turn.abs(), deviations })
        });
        errors.collect()
    }
}

/// `scripts/bench floors` runs this.
#[test]
#[ignore = "a benchmark"]
fn seeded_floors_are_read_within_a_centimetre() {
    let mut detector = Detector::new().unwrap();
    let mut errors = Vec::new();
    for seed in 0..200 {
        let floor = RandomFloor::new(seed);
        let read = floor.read(&mut detector, &floor.picture(), floor.dimensions);
        errors.extend(read.unwrap_or_else(|how| panic!("floor {seed}: {how}")));
    }
    let worst = |what: &str, value: fn(&PoseError) -> f64| {
        let values = errors.iter().map(value).sorted_by(f64::total_cmp).collect_vec();
        let [median, high, worst] = [50, 95, 100].map(|it| values[(values.len() - 1) * it / 100]);
        println!("{what}: median {median:.2}, 95% {high:.2}, worst {worst:.2}");
        worst
    };
    println!("200 floors read rightly; {} poses", errors.len());
    worst("in deviations (an exact covariance gives 95% 2.80)", |error| error.deviations);
    assert!(worst("place, mm", |error| error.metres * 1e3) <= 10.0);
    assert!(worst("heading, degrees", |error| error.radians.to_degrees()) <= 1.5);
}
