//! The parameters that say which robot carries which tag, for the real and the drawn camera.

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use womper_core::protocol::WUMPUS_ROBOT;
use womper_robot::fleet::Fleet;
use womper_robot::vision::{Dimensions, Tag};

use crate::base_topics::one_or_more;

/// The `tag_height` that stands for none given.
const NOT_MEASURED: f64 = -1.0;

#[derive(SmartDefault, Serialize, Deserialize)]
pub(super) struct TagParameters {
    /// A fleet file, in place of `robots` and `tags`.
    fleet: PathBuf,
    robots: Vec<String>,
    /// One for each robot. Without them, each name gives its tag.
    tags: Vec<u16>,
    #[default(Dimensions::default().tile_size)]
    tile_size: f64,
    #[default(Dimensions::default().tag_size)]
    tag_size: f64,
    #[default(NOT_MEASURED)]
    tag_height: f64,
}

impl TagParameters {
    pub fn dimensions(&self) -> anyhow::Result<Dimensions> {
        let Self { tile_size, tag_size, tag_height, .. } = *self;
        let tag_height = (tag_height != NOT_MEASURED).then_some(tag_height);
        let dimensions = Dimensions { tile_size, tag_size, tag_height };
        Ok(dimensions.checked(["tile_size", "tag_size", "tag_height"])?)
    }

    /// Each robot's namespace and tag. With no `robots`, there is one without a name.
    pub fn robots(&self) -> anyhow::Result<Vec<(String, Tag)>> {
        if !self.fleet.as_os_str().is_empty() {
            ensure!(
                self.robots.is_empty() && self.tags.is_empty(),
                "give fleet, or robots and tags, but not both"
            );
            let robots = Fleet::read(&self.fleet)?.robots.into_iter();
            return Ok(robots.map(|robot| (robot.namespace, robot.tag)).collect());
        }
        let names = one_or_more(self.robots.clone());
        let (found, needed) = (self.tags.len(), names.len());
        ensure!(
            found == 0 || found == needed,
            "tags has {found} numbers, not {needed}: one a robot"
        );
        let mut robots = Vec::new();
        for (index, name) in names.into_iter().enumerate() {
            let tag = self.tags.get(index).map(|&number| Tag(number)).or(Tag::of_robot(&name));
            let tag = tag.with_context(|| {
                format!(
                    "the robot `{name}` has no tag: give the parameter tags, or use a name such \
                     as {WUMPUS_ROBOT}, red, green_1 or blue_1"
                )
            })?;
            ensure!(tag.is_robot(), "{tag} is not for a robot: those are 10 to 25, and 30 to 37");
            robots.push((name, tag));
        }
        for [(first, first_tag), (second, second_tag)] in robots.iter().array_combinations() {
            if first == second {
                bail!("robots names `{first}` twice");
            }
            ensure!(first_tag != second_tag, "`{first}` and `{second}` both have {first_tag}");
        }
        Ok(robots)
    }
}
