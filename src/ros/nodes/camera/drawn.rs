//! `drawn_camera_node`: a [`Renderer`]'s pictures of simulated robots, in place of a camera's.

use std::collections::VecDeque;
use std::time::Duration;

use image::GrayImage;
use r2r::geometry_msgs::msg::PoseStamped;
use r2r::sensor_msgs::msg::Image;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use womper_core::games::grid::Size;
use womper_core::games::puzzle::Puzzle;
use womper_robot::driving::SettingsError;
use womper_robot::geometry::PoseInMetres;
use womper_robot::localization::Fix;
use womper_robot::vision::{CameraMount, FLOOR_TAG_SIZE, ImageDefects, PlacedTag, Renderer, cards};

use super::drawn_cards::DrawnCards;
use super::tag_parameters::TagParameters;
use crate::base_topics::{self, topic_of};
use crate::game_parameters::GameParameters;
use crate::runtime::{NEWEST, Next, Node, Outlet, POLL_PERIOD, RELIABLE, Ready, RosNode, Task};

/// For when `tag_height` is not given: a tag on top of a TurtleBot 3.
const USUAL_TAG_HEIGHT: f64 = 0.2;
/// The picture is made just large enough for a robot's tag to take this many pixels anywhere.
const TAG_PIXELS: f64 = 22.0;
const WIDEST: f64 = 4096.0;
/// How long poses are kept, and how long a robot that has gone silent holds up the pictures.
const HISTORY: Duration = Duration::from_secs(1);
const WHILE_BUSY: Duration = Duration::from_millis(2);

#[derive(SmartDefault, Serialize, Deserialize)]
pub(in crate::nodes) struct Parameters {
    #[serde(flatten)]
    game: GameParameters,
    #[serde(flatten)]
    tags: TagParameters,
    /// Pictures a second.
    #[default(5.0)]
    camera_rate: f64,
    /// Radians from straight down.
    #[default(CameraMount::default().tilt)]
    camera_tilt: f64,
    #[default(CameraMount::default().distortion)]
    camera_distortion: f64,
    #[default(ImageDefects::default().blur)]
    camera_blur: f64,
    #[default(ImageDefects::default().noise)]
    camera_noise: f64,
    /// Seconds added to each picture's stamp.
    camera_stamp_offset: f64,
}

struct Robot {
    tag: PlacedTag,
    true_pose: Ready<PoseStamped>,
    /// The oldest first.
    history: VecDeque<Fix>,
}

pub(in crate::nodes) struct DrawnCameraNode {
    floor_tags: [PlacedTag; 4],
    cards: DrawnCards,
    tile_size: f64,
    card_size: f64,
    robots: Vec<Robot>,
    /// The painter goes away with each task, and comes back with its picture.
    renderer: Option<Renderer>,
    task: Task<(Renderer, Option<GrayImage>)>,
    period: Duration,
    taken_at: Duration,
    stamp_offset: f64,
    image: Outlet<Image>,
}

impl RosNode for DrawnCameraNode {
    const NAME: &str = "drawn_camera_node";
    const ABOUT: &str = "Draws what a camera over the board would see of the simulated robots.";
    type Parameters = Parameters;

    fn start(node: &mut Node, parameters: Parameters) -> anyhow::Result<Self> {
        let Parameters { camera_tilt: tilt, camera_distortion: distortion, .. } = parameters;
        let Parameters { camera_rate: rate, camera_blur: blur, camera_noise: noise, .. } =
            parameters;
        SettingsError::check("camera_rate", rate, 0.1..=50.0)?;
        SettingsError::check("camera_tilt", tilt, 0.0..=1.0)?;
        SettingsError::check("camera_distortion", distortion, -0.3..=0.3)?;
        SettingsError::check("camera_blur", blur, 0.0..=10.0)?;
        SettingsError::check("camera_noise", noise, 0.0..=50.0)?;
        SettingsError::check("camera_stamp_offset", parameters.camera_stamp_offset, -1.0..=0.5)?;
        let (dimensions, pick) = (parameters.tags.dimensions()?, parameters.game.pick()?);
        let (board, cards) = match pick.puzzle()?.0 {
            Puzzle::Wumpus(world) => (world.size(), cards(&world)),
            Puzzle::HotSpot(_) => (Size::STANDARD, Vec::new()),
        };
        let tile_size = dimensions.tile_size;
        let size = FLOOR_TAG_SIZE.min(tile_size / 2.0).max(dimensions.tag_size);

        let mut robots = Vec::new();
        for (name, tag) in parameters.tags.robots()? {
            let height = dimensions.tag_height.unwrap_or(USUAL_TAG_HEIGHT);
            let tag =
                PlacedTag { tag, pose: PoseInMetres::default(), size: dimensions.tag_size, height };
            let true_pose = node.subscribe(&topic_of(&name, "true_pose"), NEWEST.keep_last(2))?;
            robots.push(Robot { tag, true_pose, history: VecDeque::new() });
        }

        let mut mount = CameraMount { tilt, distortion, ..CameraMount::default() };
        let tag_pixels = mount.least_pixels_per_metre(board, tile_size) * dimensions.tag_size;
        let width =
            (f64::from(mount.picture_size.0) * TAG_PIXELS / tag_pixels).clamp(320.0, WIDEST);
        mount.picture_size = (width as u32 / 4 * 4, width as u32 / 4 * 3);
        let defects = ImageDefects { blur, noise, seed: pick.seed, ..ImageDefects::default() };
        Ok(Self {
            floor_tags: PlacedTag::floor_tags(board, tile_size, size),
            cards: DrawnCards::new(node, cards)?,
            tile_size,
            card_size: size,
            robots,
            renderer: None,
            task: node.spawn(move || (Renderer::new(&mount, board, tile_size, defects), None)),
            period: Duration::from_secs_f64(1.0 / rate),
            taken_at: Duration::ZERO,
            stamp_offset: parameters.camera_stamp_offset,
            image: node.advertise("image", RELIABLE.keep_last(1))?,
        })
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        self.robots.iter_mut().for_each(Robot::listen);
        self.cards.update();
        if let Some((renderer, picture)) = self.task.finished() {
            self.renderer = Some(renderer);
            if let Some(picture) = picture {
                let offset = Duration::from_secs_f64(self.stamp_offset.abs());
                let stamp = match self.stamp_offset < 0.0 {
                    true => self.taken_at.saturating_sub(offset),
                    false => self.taken_at + offset,
                };
                node.publish(&self.image, &ros_image(picture, stamp));
            }
        }
        if let Some(now) = self.known_until()
            && now.abs_diff(self.taken_at) >= self.period
            && let Some(mut renderer) = self.renderer.take()
        {
            let robots = self.robots.iter().filter_map(|robot| robot.at(now));
            let cards = PlacedTag::cards(&self.cards.lying, self.tile_size, self.card_size);
            let tags: Vec<PlacedTag> =
                self.floor_tags.into_iter().chain(cards).chain(robots).collect();
            self.taken_at = now;
            self.task = node.spawn(move || {
                let picture = renderer.picture(&tags);
                (renderer, Some(picture))
            });
        }
        Ok(Next::Wait(if self.renderer.is_some() { POLL_PERIOD } else { WHILE_BUSY }))
    }
}

impl DrawnCameraNode {
    /// The latest time for which every robot's pose is known.
    fn known_until(&self) -> Option<Duration> {
        let latest = || self.robots.iter().filter_map(|robot| Some(robot.history.back()?.stamp));
        let newest = latest().max()?;
        latest().filter(|&stamp| newest - stamp < HISTORY).min()
    }
}

impl Robot {
    fn listen(&mut self) {
        while let Some(message) = self.true_pose.take() {
            let new = base_topics::fix(&message.header, &message.pose);
            if [new.pose.x, new.pose.y, new.pose.yaw].iter().all(|value| value.is_finite()) {
                self.history.retain(|old| old.stamp < new.stamp && new.stamp - old.stamp < HISTORY);
                self.history.push_back(new);
            }
        }
    }

    fn at(&self, time: Duration) -> Option<PlacedTag> {
        let earlier =
            self.history.iter().rfind(|fix| fix.stamp <= time).or(self.history.front())?;
        let pose = match self.history.iter().find(|fix| fix.stamp > time.max(earlier.stamp)) {
            None => earlier.pose,
            Some(later) => {
                let share = time
                    .saturating_sub(earlier.stamp)
                    .div_duration_f64(later.stamp - earlier.stamp);
                let PoseInMetres { x, y, yaw } = later.pose.seen_from(earlier.pose);
                earlier.pose.compose(PoseInMetres::new(x * share, y * share, yaw * share))
            }
        };
        Some(PlacedTag { pose, ..self.tag })
    }
}

fn ros_image(picture: GrayImage, stamp: Duration) -> Image {
    let (width, height) = picture.dimensions();
    let header = base_topics::header(stamp, "camera");
    let (encoding, data) = ("mono8".into(), picture.into_raw());
    Image { header, height, width, encoding, is_bigendian: 0, step: width, data }
}
