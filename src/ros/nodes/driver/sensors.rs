//! The topics that tell the driver where its robot is, and what is around it.

use std::time::{Duration, Instant};

use anyhow::bail;
use r2r::geometry_msgs::msg::{PoseStamped, PoseWithCovarianceStamped, Quaternion};
use r2r::nav_msgs::msg::Odometry;
use r2r::sensor_msgs::msg::{Imu, LaserScan};
use r2r::std_msgs::msg::Header;

use super::mismatch;
use crate::robot::driving::{Input, ObstacleStop, Scan, Settings};
use crate::robot::geometry::PoseInMetres;
use crate::robot::localization::{AbsoluteFix, ImuReading, Localization};
use crate::ros::base_topics::{NEWEST, VelocityOutlet, fix, stamp_of};
use crate::ros::runtime::{Inbox, Node, Ready};

/// As from AMCL.
pub(super) const WITH_COVARIANCE: &str = "PoseWithCovarianceStamped";
/// As from motion capture.
const PLAIN: &str = "PoseStamped";
/// A gyro's rates are summed, so none may be dropped between two turns of the node's loop.
const IMU_DEPTH: usize = 50;
/// How long after its odometry a base's `cmd_vel` may be discovered.
const DISCOVERY: Duration = Duration::from_secs(2);

pub(super) struct Sensors {
    odometry: Ready<Odometry>,
    /// Of the latest odometry.
    pub odometry_header: Option<Header>,
    imu: Option<Ready<Imu>>,
    scan: Option<Ready<LaserScan>>,
    /// `board_pose` if the localization takes that, and otherwise `corrected_pose`.
    poses: Poses,
    as_input: fn(AbsoluteFix) -> Input,
    base: Base,
}

/// A base that does not hear `cmd_vel` yet would be taken for one with blocked wheels.
#[derive(PartialEq)]
enum Base {
    Unheard,
    HeardSince(Instant),
    Found,
}

impl Sensors {
    pub fn new(node: &mut Node, settings: &Settings, pose_type: &str) -> anyhow::Result<Self> {
        let has_imu = settings.localization != Localization::Odometry;
        let has_scan = settings.obstacle_stop != ObstacleStop::Never;
        let (topic, as_input): (_, fn(_) -> _) = match settings.localization.uses_board_poses() {
            true => ("board_pose", Input::BoardPose),
            false => ("corrected_pose", Input::CorrectedPose),
        };
        let poses = match pose_type {
            PLAIN if settings.localization != Localization::Camera => {
                Poses::Plain(node.listen_unlatched(topic)?)
            }
            PLAIN | WITH_COVARIANCE => Poses::WithCovariance(node.listen_unlatched(topic)?),
            _ => bail!(
                "bad parameter corrected_pose_type: {pose_type} is not {WITH_COVARIANCE} or {PLAIN}"
            ),
        };
        Ok(Self {
            odometry: node.subscribe("odom", NEWEST)?,
            imu: has_imu.then(|| node.subscribe("imu", NEWEST.keep_last(IMU_DEPTH))).transpose()?,
            odometry_header: None,
            scan: has_scan.then(|| node.subscribe("scan", NEWEST)).transpose()?,
            poses,
            as_input,
            base: Base::Unheard,
        })
    }

    /// Lets odometry through once the base listens to `cmd_vel`, or has had its time to.
    pub fn find_base(&mut self, node: &Node, cmd_vel: &VelocityOutlet) {
        let is_late = matches!(self.base, Base::HeardSince(since) if since.elapsed() > DISCOVERY);
        if self.base != Base::Found && (is_late || mismatch::find(&node.raw, cmd_vel).is_none()) {
            self.base = Base::Found;
        }
    }

    /// The IMU comes first, so that odometry finds the heading of its moment.
    pub fn take(&mut self) -> Option<Input> {
        None.or_else(|| self.imu.as_mut()?.take().map(|imu| Input::Imu(imu_reading(&imu))))
            .or_else(|| self.take_odometry())
            .or_else(|| self.poses.take().map(self.as_input))
            .or_else(|| self.scan.as_mut()?.take().and_then(scan).map(Input::Scan))
    }

    fn take_odometry(&mut self) -> Option<Input> {
        let odom = self.odometry.take()?;
        if self.base == Base::Unheard {
            self.base = Base::HeardSince(Instant::now());
        }
        let fix = fix(self.odometry_header.insert(odom.header), &odom.pose.pose);
        (self.base == Base::Found).then_some(Input::Odometry(fix))
    }
}

/// A pose that does not drift, in either of its usual types. AMCL latches its own.
enum Poses {
    WithCovariance(Inbox<PoseWithCovarianceStamped>),
    Plain(Inbox<PoseStamped>),
}

impl Poses {
    fn take(&mut self) -> Option<AbsoluteFix> {
        // The rows and columns of x, y and yaw in a covariance of six.
        const PLANAR: [usize; 3] = [0, 1, 5];
        match self {
            Self::WithCovariance(inbox) => inbox.take().map(|m| AbsoluteFix {
                fix: fix(&m.header, &m.pose.pose),
                covariance: PLANAR
                    .map(|row| PLANAR.map(|column| m.pose.covariance[6 * row + column])),
            }),
            Self::Plain(inbox) => inbox.take().map(|m| fix(&m.header, &m.pose).into()),
        }
    }
}

fn imu_reading(imu: &Imu) -> ImuReading {
    // By the message's rule, -1 marks a part that is not measured. Many drivers forget that, and
    // leave the orientation at its default.
    let is_given = |covariance: &[f64]| covariance.first() != Some(&-1.0);
    let Quaternion { x, y, z, w } = imu.orientation;
    let has_yaw = is_given(&imu.orientation_covariance) && [x, y, z] != [0.0; 3];
    ImuReading {
        stamp: stamp_of(&imu.header),
        yaw: has_yaw.then(|| PoseInMetres::from_quaternion(0.0, 0.0, [x, y, z, w]).yaw),
        rate: is_given(&imu.angular_velocity_covariance).then_some(imu.angular_velocity.z),
    }
}

/// `None` for a scan that has seen nothing of the room: one with no beams, or no angles.
fn scan(scan: LaserScan) -> Option<Scan> {
    let LaserScan { header, angle_min, angle_increment, range_min, range_max, ranges, .. } = scan;
    let is_scan = (angle_min + angle_increment).is_finite() && ranges.iter().any(|r| !r.is_nan());
    let beams = (0_u32..).zip(ranges).filter_map(|(index, range)| {
        // By REP 117, minus infinity is something too near to measure.
        let range = if range == f32::NEG_INFINITY { range_min } else { range };
        let angle = f64::from(angle_min) + f64::from(index) * f64::from(angle_increment);
        // Some drivers leave `range_max` at zero.
        let is_hit = range >= range_min && (range < range_max || range_max == 0.0);
        is_hit.then_some((angle, f64::from(range)))
    });
    is_scan.then(|| Scan { stamp: stamp_of(&header), hits: beams.collect() })
}
