//! `camera_node`: a [`Tracker`](womper_robot::vision::Tracker) between a camera and the robots.

mod drawn;
mod drawn_cards;
mod pictures;
mod report;
mod tag_parameters;
mod worker;

use std::time::Duration;

use nalgebra::Matrix3;
use r2r::geometry_msgs::msg::{PoseWithCovariance, PoseWithCovarianceStamped};
use r2r::sensor_msgs::msg::{CameraInfo, CompressedImage};
use r2r::womper::msg::{self, FloorView};
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use womper_core::games::grid::Size;
use womper_core::games::wumpus::{Setup, Variant};
use womper_core::protocol::printable;
use womper_robot::vision::{LensInfo, Sighting, Tag, TrackerSettings, View};

pub(super) use self::drawn::DrawnCameraNode;
use self::pictures::{Picture, Pictures};
use self::report::Report;
use self::tag_parameters::TagParameters;
use self::worker::{Finished, Job, Worker};
use crate::base_topics::{self, topic_of};
use crate::runtime::{Inbox, Next, Node, Outlet, POLL_PERIOD, RELIABLE, RosNode};

const BOARD_FRAME: &str = "womper";
/// The worker cannot wake the node, which so must ask this often.
const WHILE_BUSY: Duration = Duration::from_millis(3);

#[derive(SmartDefault, Serialize, Deserialize)]
pub(super) struct Parameters {
    #[serde(flatten)]
    tags: TagParameters,
    #[default(Size::STANDARD.width)]
    width: u8,
    #[default(Size::STANDARD.height)]
    height: u8,
    #[default(true)]
    follow_tags: bool,
}

pub(super) struct CameraNode {
    settings: TrackerSettings,
    pictures: Pictures,
    camera_info: Inbox<CameraInfo>,
    lens: Option<LensInfo>,
    /// The newest picture that the worker has not had. An older one is dropped, so nothing lags.
    waiting: Option<(Picture, Duration)>,
    worker: Worker,
    board_poses: Vec<(Tag, Outlet<PoseWithCovarianceStamped>)>,
    floor_view: Outlet<FloorView>,
    annotated: Outlet<CompressedImage>,
    report: Report,
}

impl RosNode for CameraNode {
    const NAME: &str = "camera_node";
    const ABOUT: &str = "Finds the robots and the cards in a camera's pictures of the floor.";
    type Parameters = Parameters;

    fn start(node: &mut Node, parameters: Parameters) -> anyhow::Result<Self> {
        let board = Size::new(parameters.width, parameters.height);
        Setup::new(Variant::Wumpus, board, None)?;
        let (dimensions, robots) = (parameters.tags.dimensions()?, parameters.tags.robots()?);
        let settings = TrackerSettings { board, dimensions, follow: parameters.follow_tags };
        let mut board_poses = Vec::new();
        for (name, tag) in &robots {
            board_poses.push((*tag, node.advertise(&topic_of(name, "board_pose"), RELIABLE)?));
        }
        Ok(Self {
            settings,
            worker: Worker::start(settings)?,
            board_poses,
            floor_view: node.advertise("floor_view", RELIABLE)?,
            annotated: node.advertise("annotated/compressed", RELIABLE.keep_last(1))?,
            report: Report::new(node, robots.iter().map(|robot| robot.1).collect(), dimensions)?,
            camera_info: node.listen_unlatched("camera_info")?,
            lens: None,
            pictures: Pictures::new(node)?,
            waiting: None,
        })
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        while let Some(info) = self.camera_info.take() {
            let lens =
                LensInfo::new((info.width, info.height), &info.k, &info.distortion_model, &info.d);
            self.report.heard_lens(node, lens.as_ref().err());
            self.lens = lens.ok();
        }
        while let Some(picture) = self.pictures.take(node.clock.ros()) {
            self.report.heard_picture(self.waiting.replace(picture).is_some());
        }
        if let Some(finished) = self.worker.finished()? {
            self.report.finished(node, &finished);
            self.publish(node, finished);
        }
        if let Some((picture, stamp)) = self.waiting.take_if(|_| !self.worker.is_busy) {
            let listeners = self.annotated.publisher.get_inter_process_subscription_count();
            let wants_annotated = listeners.unwrap_or_default() > 0;
            self.worker.begin(Job { picture, stamp, lens: self.lens, wants_annotated });
        }
        self.report.update(node);
        Ok(Next::Wait(if self.worker.is_busy { WHILE_BUSY } else { POLL_PERIOD }))
    }
}

impl CameraNode {
    fn publish(&self, node: &mut Node, finished: Finished) {
        let header = base_topics::header(finished.stamp, BOARD_FRAME);
        let mut floor = FloorView {
            header: header.clone(),
            width: self.settings.board.width,
            height: self.settings.board.height,
            tile_size: self.settings.dimensions.tile_size,
            tags: Vec::new(),
            problem: printable(&finished.problem().unwrap_or_default()),
        };
        for (Sighting { tag, pose }, covariance) in
            finished.view.iter().flat_map(View::measurements)
        {
            floor.tags.push(msg::Sighting { tag: tag.0, x: pose.x, y: pose.y, yaw: pose.yaw });
            if let Some((_, outlet)) = self.board_poses.iter().find(|robot| robot.0 == tag) {
                let covariance = in_six_dimensions(&covariance);
                let pose = PoseWithCovariance { pose: base_topics::ros_pose(pose), covariance };
                node.publish(outlet, &PoseWithCovarianceStamped { header: header.clone(), pose });
            }
        }
        node.publish(&self.floor_view, &floor);
        if let Some(data) = finished.annotated {
            let header = base_topics::header(finished.stamp, &printable(&finished.camera_frame));
            node.publish(&self.annotated, &CompressedImage { header, format: "jpeg".into(), data });
        }
    }
}

/// From x, y and yaw to ROS's x, y, z, roll, pitch and yaw. A robot is taken to be flat on the floor.
fn in_six_dimensions(planar: &Matrix3<f64>) -> Vec<f64> {
    const FLAT: f64 = 1e-6;
    let planar_axes = [Some(0), Some(1), None, None, None, Some(2)];
    let entry = |(row, column): (usize, usize)| match (planar_axes[row], planar_axes[column]) {
        (Some(row), Some(column)) => planar[(row, column)],
        _ if row == column => FLAT,
        _ => 0.0,
    };
    itertools::iproduct!(0..6, 0..6).map(entry).collect()
}
