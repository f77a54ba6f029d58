//! The topics that tell the driver where its robot is, and what is around it.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::bail;
use r2r::geometry_msgs::msg::{PoseStamped, PoseWithCovarianceStamped, Quaternion, Vector3};
use r2r::nav_msgs::msg::Odometry;
use r2r::sensor_msgs::msg::{BatteryState, Imu, LaserScan};
use r2r::std_msgs::msg::Header;
use womper_robot::driving::{Input, ObstacleStop};
use womper_robot::localization::{AbsoluteFix, Localization};
use womper_robot::sensors::{ImuMounting, ImuSample, LaserSweep, ScannerMounting};

use super::parameters::{PLAIN, Parameters, WITH_COVARIANCE};
use super::tf::FixedFrames;
use super::tf_poses::TfPoses;
use crate::base_topics::{VelocityOutlet, fix, stamp_of};
use crate::cmd_vel_listeners::missing_base;
use crate::runtime::{Inbox, NEWEST, Node, Ready};

/// A gyro's rates are summed, so none may be dropped between two turns of the node's loop.
const IMU_DEPTH: usize = 50;
/// How long after its odometry a base's `cmd_vel` may be discovered.
const DISCOVERY: Duration = Duration::from_secs(2);

pub(super) struct Sensors {
    odometry: Ready<Odometry>,
    /// Of the latest odometry.
    pub odometry_header: Option<Header>,
    imu: Option<Ready<Imu>>,
    imu_mounting: ImuMounting,
    scan: Option<Ready<LaserScan>>,
    /// A scanner's mounting, and then its scan.
    scan_inputs: VecDeque<Input>,
    battery: Ready<BatteryState>,
    frames: FixedFrames,
    /// The robot's own frame: the one that its odometry names, or else the parameter.
    base_frame: String,
    board_poses: Option<Poses>,
    corrected_poses: Option<Poses>,
    tf_poses: Option<TfPoses>,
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
    pub fn new(node: &mut Node, parameters: &Parameters) -> anyhow::Result<Self> {
        let (settings, pose_type) = (&parameters.settings, &*parameters.corrected_pose_type);
        let has_imu = settings.localization != Localization::Odometry;
        let has_scan = settings.obstacle_stop != ObstacleStop::Never;
        let is_plain = match pose_type {
            PLAIN => settings.localization != Localization::Camera,
            WITH_COVARIANCE => false,
            _ => bail!(
                "bad parameter corrected_pose_type: {pose_type} is not {WITH_COVARIANCE} or {PLAIN}"
            ),
        };
        let may_anchor = !settings.localization.uses_board_poses();
        let uses_tf = settings.localization == Localization::Tf;
        let has_poses = !may_anchor && !uses_tf || settings.localization == Localization::Auto;
        let board_poses =
            has_poses.then(|| Poses::new(node, "board_pose", is_plain)).transpose()?;
        let corrected_poses =
            may_anchor.then(|| Poses::new(node, "corrected_pose", is_plain)).transpose()?;
        Ok(Self {
            odometry: node.subscribe("odom", NEWEST)?,
            imu: has_imu.then(|| node.subscribe("imu", NEWEST.keep_last(IMU_DEPTH))).transpose()?,
            odometry_header: None,
            scan: has_scan.then(|| node.subscribe("scan", NEWEST)).transpose()?,
            imu_mounting: ImuMounting::new(settings.imu_up),
            scan_inputs: VecDeque::new(),
            battery: node.subscribe("battery_state", NEWEST)?,
            frames: FixedFrames::new(node, parameters.namespaced_tf)?,
            base_frame: parameters.base_frame.clone(),
            board_poses,
            corrected_poses,
            tf_poses: uses_tf.then(|| TfPoses::new(node, parameters)).transpose()?,
            base: Base::Unheard,
        })
    }

    /// Lets odometry through once the base listens to `cmd_vel`, or has had its time to.
    pub fn find_base(&mut self, node: &Node, cmd_vel: &VelocityOutlet) {
        let is_late = matches!(self.base, Base::HeardSince(since) if since.elapsed() > DISCOVERY);
        if self.base != Base::Found && (is_late || missing_base(node, cmd_vel).is_none()) {
            self.base = Base::Found;
        }
    }

    /// Call it once in each step.
    pub fn look_up_pose(&mut self, node: &mut Node) -> Vec<Input> {
        let Self { tf_poses, frames, base_frame, .. } = self;
        tf_poses.as_mut().map_or(Vec::new(), |it| it.update(node, &mut frames.known, base_frame))
    }

    /// The IMU comes first, so that odometry finds the heading of its moment.
    pub fn take(&mut self) -> Option<Input> {
        self.frames.update();
        None.or_else(|| self.take_imu())
            .or_else(|| self.take_odometry())
            .or_else(|| self.board_poses.as_mut()?.take().map(Input::BoardPose))
            .or_else(|| self.corrected_poses.as_mut()?.take().map(Input::CorrectedPose))
            .or_else(|| self.take_scan())
            .or_else(|| Some(Input::Battery(self.battery.take()?.percentage)))
    }

    fn take_imu(&mut self) -> Option<Input> {
        let imu = self.imu.as_mut()?.take()?;
        let pose = self.frames.known.pose(&imu.header.frame_id, &self.base_frame);
        Some(Input::Imu(self.imu_mounting.read(&imu_sample(&imu), pose)))
    }

    fn take_scan(&mut self) -> Option<Input> {
        if let Some(scan) = self.scan.as_mut()?.take() {
            let pose = self.frames.known.pose(&scan.header.frame_id, &self.base_frame);
            self.scan_inputs.extend(pose.map(ScannerMounting::of).map(Input::ScannerMounting));
            self.scan_inputs.extend(laser_sweep(scan).to_scan().map(Input::Scan));
        }
        self.scan_inputs.pop_front()
    }

    fn take_odometry(&mut self) -> Option<Input> {
        let odom = self.odometry.take()?;
        if self.base == Base::Unheard {
            self.base = Base::HeardSince(Instant::now());
        }
        if !odom.child_frame_id.is_empty() {
            self.base_frame = odom.child_frame_id;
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
    fn new(node: &mut Node, topic: &str, is_plain: bool) -> anyhow::Result<Self> {
        Ok(match is_plain {
            true => Self::Plain(node.listen_unlatched(topic)?),
            false => Self::WithCovariance(node.listen_unlatched(topic)?),
        })
    }

    fn take(&mut self) -> Option<AbsoluteFix> {
        match self {
            Self::WithCovariance(inbox) => inbox.take().map(|m| {
                AbsoluteFix::with_covariance(fix(&m.header, &m.pose.pose), &m.pose.covariance)
            }),
            Self::Plain(inbox) => inbox.take().map(|m| fix(&m.header, &m.pose).into()),
        }
    }
}

fn imu_sample(imu: &Imu) -> ImuSample {
    let first = |covariance: &[f64]| covariance.first().copied().unwrap_or_default();
    let vector = |&Vector3 { x, y, z }: &Vector3| [x, y, z];
    let Quaternion { x, y, z, w } = imu.orientation;
    ImuSample {
        stamp: stamp_of(&imu.header),
        orientation: ([x, y, z, w], first(&imu.orientation_covariance)),
        angular_velocity: (vector(&imu.angular_velocity), first(&imu.angular_velocity_covariance)),
        acceleration: (
            vector(&imu.linear_acceleration),
            first(&imu.linear_acceleration_covariance),
        ),
    }
}

fn laser_sweep(scan: LaserScan) -> LaserSweep {
    let LaserScan { header, angle_min, angle_increment, range_min, range_max, ranges, .. } = scan;
    LaserSweep {
        stamp: stamp_of(&header),
        angle_min,
        angle_increment,
        range_min,
        range_max,
        ranges,
    }
}
