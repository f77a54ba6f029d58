use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use rayon::prelude::*;
use womper_robot::output_file;
use womper_robot::vision::{Detector, Dimensions, PoseError, RandomFloor};

const TARGET_METRES: f64 = 0.01;
const TARGET_DEGREES: f64 = 1.5;

/// Draw seeded floors with a poor camera, and measure how well `womper see` reads them
#[derive(clap::Args)]
#[command(hide = true)]
pub(super) struct Args {
    /// How many floors
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// The first floor's seed
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// Leave the height of the robots' tags to be worked out
    #[arg(long)]
    no_tag_height: bool,
    /// Write each picture into this folder
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let seeds = u64::from(self.seed)..u64::from(self.seed) + u64::from(self.count);
        let results = seeds.clone().into_par_iter().map_init(Detector::new, |detector, seed| {
            let detector = detector.as_mut().ok().context("cannot make a tag detector")?;
            let floor = RandomFloor::new(seed);
            let picture = floor.picture();
            if let Some(folder) = &self.save {
                let path = folder.join(format!("floor_{seed}.png"));
                output_file::write_picture(&path, picture.clone())?;
            }
            let tag_height = floor.dimensions.tag_height.filter(|_| !self.no_tag_height);
            Ok(floor.read(detector, &picture, Dimensions { tag_height, ..floor.dimensions }))
        });
        let results: Vec<_> = results.collect::<anyhow::Result<_>>()?;

        let (mut out, mut errors, mut right) = (io::stdout(), Vec::new(), 0);
        let is_within = |error: &PoseError| {
            error.metres <= TARGET_METRES && error.radians.to_degrees() <= TARGET_DEGREES
        };
        for (seed, result) in seeds.zip(results) {
            match result {
                Ok(own) => {
                    if let Some(error) = own.iter().find(|error| !is_within(error)) {
                        writeln!(out, "floor {seed}: {error:.4?}")?;
                    }
                    errors.extend(own);
                    right += 1;
                }
                Err(how) => writeln!(out, "floor {seed}: {how}")?,
            }
        }
        writeln!(out, "{right} of {} floors read rightly; {} poses", self.count, errors.len())?;
        let spread = |value: fn(&PoseError) -> f64| {
            let mut values: Vec<f64> = errors.iter().map(value).collect();
            values.sort_by(f64::total_cmp);
            let at = |percent| values.get(values.len().saturating_sub(1) * percent / 100);
            let [median, high, worst] =
                [50, 95, 100].map(|percent| at(percent).unwrap_or(&f64::NAN));
            format!("median {median:.2}, 95% {high:.2}, worst {worst:.2}")
        };
        let (place, heading) = (spread(|e| e.metres * 1e3), spread(|e| e.radians.to_degrees()));
        writeln!(out, "place, mm:        {place} (target {})", TARGET_METRES * 1e3)?;
        writeln!(out, "heading, degrees: {heading} (target {TARGET_DEGREES})")?;
        let deviations = spread(|error| error.deviations);
        writeln!(out, "in deviations:    {deviations} (an exact covariance gives 95% 2.80)")?;
        let is_met = right == self.count && errors.iter().all(is_within);
        Ok(if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
