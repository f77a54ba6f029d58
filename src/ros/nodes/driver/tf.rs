//! The driver's ends of TF: the sensors' fixed frames, and the board's frame.
//!
//! By REP 105 the board's frame is the parent of the robot's odometry frame, as `map` is.
//! A frame has only one parent, so where AMCL or another node gives it one, the board is hung
//! under that parent instead.

use std::time::Duration;

use r2r::geometry_msgs::msg::{Transform, TransformStamped, Vector3};
use r2r::std_msgs::msg::Header;
use r2r::tf2_msgs::msg::TFMessage;
use womper_core::protocol::printable;
use womper_robot::geometry::PoseInMetres;
use womper_robot::sensors::{FrameTransform, Frames};

use crate::base_topics::{BOARD_FRAME, header, stamp_of, transform};
use crate::runtime::{LATCHED, NEWEST, Node, Outlet, RELIABLE, Ready};

/// The transform changes only as the wheels drift, and every driver hears every other's.
const DRIVING_PERIOD: Duration = Duration::from_millis(100);
const STANDING_PERIOD: Duration = Duration::from_secs(1);
/// How long another parent is listened for, before the first transform is sent.
const LISTENING: Duration = Duration::from_secs(2);
const DEPTH: usize = 100;

/// A TurtleBot 4 keeps `tf` and `tf_static` in its namespace, and most robots do not.
fn topic(name: &str, is_namespaced: bool) -> String {
    if is_namespaced { name.into() } else { format!("/{name}") }
}

pub(super) fn subscribe(node: &mut Node, is_namespaced: bool) -> anyhow::Result<Ready<TFMessage>> {
    node.subscribe(&topic("tf", is_namespaced), NEWEST.keep_last(DEPTH))
}

pub(super) fn frame_transform(message: TransformStamped) -> FrameTransform {
    let Transform { translation: Vector3 { x, y, z }, rotation: q } = message.transform;
    FrameTransform {
        parent: message.header.frame_id,
        child: message.child_frame_id,
        translation: [x, y, z],
        rotation: [q.x, q.y, q.z, q.w],
    }
}

/// For a board whose place in `map_frame` is given.
pub(super) fn fix_board_in(
    node: &mut Node,
    map_frame: &str,
    origin: [f64; 3],
    is_namespaced: bool,
) -> anyhow::Result<()> {
    if name(map_frame) != BOARD_FRAME {
        // r2r keeps a publisher for as long as its node.
        let outlet = node.advertise(&topic("tf_static", is_namespaced), LATCHED)?;
        let header = header(Duration::ZERO, &name(map_frame));
        node.publish(&outlet, &transform(header, BOARD_FRAME, origin.into()));
    }
    Ok(())
}

/// Where the robot's sensors are mounted.
pub(super) struct FixedFrames {
    heard: Vec<Ready<TFMessage>>,
    pub known: Frames,
}

impl FixedFrames {
    /// The robot's own `tf_static` is heard in any case, since it can only be about this robot.
    pub fn new(node: &mut Node, is_namespaced: bool) -> anyhow::Result<Self> {
        let mut topics = vec![topic("tf_static", is_namespaced), topic("tf_static", true)];
        topics.dedup_by_key(|topic| node.resolve(topic));
        let heard = topics.iter().map(|topic| node.subscribe(topic, LATCHED.keep_last(DEPTH)));
        Ok(Self { heard: heard.collect::<anyhow::Result<_>>()?, known: Frames::default() })
    }

    pub fn update(&mut self) {
        while let Some(message) = self.heard.iter_mut().find_map(Ready::take) {
            message.transforms.into_iter().for_each(|it| self.known.add(&frame_transform(it)));
        }
    }
}

pub(super) struct BoardFrame {
    outlet: Outlet<TFMessage>,
    heard: [Ready<TFMessage>; 2],
    /// The parent that another node gives the odometry frame, and that frame's pose in it.
    parent: Option<(String, PoseInMetres)>,
    due: Option<Duration>,
}

impl BoardFrame {
    pub fn new(node: &mut Node, is_namespaced: bool) -> anyhow::Result<Self> {
        let [tf, tf_static] = ["tf", "tf_static"].map(|name| topic(name, is_namespaced));
        Ok(Self {
            outlet: node.advertise(&tf, RELIABLE.keep_last(DEPTH))?,
            heard: [
                subscribe(node, is_namespaced)?,
                node.subscribe(&tf_static, LATCHED.keep_last(DEPTH))?,
            ],
            parent: None,
            due: None,
        })
    }

    /// `odometry` is the latest odometry's header, and `on_board` where its frame lies.
    pub fn update(
        &mut self,
        node: &mut Node,
        odometry: Option<&Header>,
        on_board: Option<PoseInMetres>,
        is_driving: bool,
    ) {
        // Until the frame's name is known, what others say of it waits in the queues.
        let Some(odometry) = odometry.filter(|header| !header.frame_id.is_empty()) else { return };
        let frame = name(&odometry.frame_id);
        while let Some(message) = self.heard.iter_mut().find_map(Ready::take) {
            let has_other_parent = |t: &&TransformStamped| {
                name(&t.child_frame_id) == frame && name(&t.header.frame_id) != BOARD_FRAME
            };
            if let Some(other) = message.transforms.iter().find(has_other_parent) {
                self.parent = Some((name(&other.header.frame_id), planar(&other.transform)));
            }
        }
        let now = node.clock.uptime();
        let is_due = now >= *self.due.get_or_insert(now + LISTENING);
        let Some(on_board) = on_board.filter(|_| is_due && frame != BOARD_FRAME) else { return };
        let period = if is_driving { DRIVING_PERIOD } else { STANDING_PERIOD };
        self.due = Some(now + period);
        let (parent, child, pose) = match &self.parent {
            None => (BOARD_FRAME, &*frame, on_board),
            Some((parent, pose)) => (&**parent, BOARD_FRAME, pose.compose(on_board.inverse())),
        };
        if pose.yaw.is_finite() {
            // Dated ahead, as AMCL's are, so that it holds until the next.
            let header = header(stamp_of(odometry) + period + DRIVING_PERIOD * 2, parent);
            node.publish(&self.outlet, &transform(header, child, pose));
        }
    }
}

/// TF ignores a leading slash.
fn name(frame: &str) -> String {
    printable(frame.trim_start_matches('/'))
}

fn planar(Transform { translation, rotation: q }: &Transform) -> PoseInMetres {
    PoseInMetres::from_quaternion(translation.x, translation.y, [q.x, q.y, q.z, q.w])
}
