//! The messages that tell of a robot, from their CDR. Each tuple has the fields of its `.msg` file,
//! up to the last field that is needed.

use anyhow::Context;
use womper_core::games::grid::Size;
use womper_robot::geometry::{PoseInMetres, Velocity};
use womper_robot::localization::{AbsoluteFix, Fix};
use womper_robot::recording::{Content, Recorded, RecordedView};
use womper_robot::sensors::{FrameTransform, ImuSample, LaserSweep};
use womper_robot::vision::{Sighting, Tag};

use super::cdr::{self, Header};
use super::topic::BagTopic;

/// Of `rcl_interfaces/Log`.
const LOG_WARNING: u8 = 30;

type Vector = [f64; 3];
/// A position or a translation, and a quaternion.
type Pose = (Vector, [f64; 4]);
type WithCovariance<T> = (T, [f64; 9]);
type Imu = (Header, WithCovariance<[f64; 4]>, WithCovariance<Vector>, WithCovariance<Vector>);

impl BagTopic {
    /// `None` for a topic that tells nothing of a game or a robot.
    pub fn content(&self) -> Option<Content> {
        let last_part = self.name.rsplit('/').next()?;
        let (package, name) = self.type_name.split_once("/msg/")?;
        let is_pose = matches!(name, "PoseStamped" | "PoseWithCovarianceStamped");
        let is_annotated = self.name.ends_with("/annotated/compressed");
        Some(match (package, name, last_part) {
            ("nav_msgs", "Odometry", _) => Content::Odometry,
            ("sensor_msgs", "Imu", _) => Content::Imu,
            ("sensor_msgs", "LaserScan", _) => Content::Scan,
            ("sensor_msgs", "BatteryState", _) => Content::Battery,
            ("sensor_msgs", "CompressedImage", _) if !is_annotated => Content::Picture,
            ("geometry_msgs", _, "board_pose") if is_pose => Content::BoardPose,
            ("geometry_msgs", _, "corrected_pose") if is_pose => Content::CorrectedPose,
            ("geometry_msgs", "Twist" | "TwistStamped", "cmd_vel") => Content::Velocity,
            ("tf2_msgs", "TFMessage", "tf_static") => Content::StaticTransforms,
            ("rosgraph_msgs", "Clock", _) => Content::Clock,
            ("std_msgs", "Bool", "emergency_stop") => Content::EmergencyStop,
            ("rcl_interfaces", "Log", _) => Content::Log,
            ("diagnostic_msgs", "DiagnosticArray", _) => Content::Diagnostics,
            ("womper", "FloorView", _) => Content::FloorView,
            _ => Content::Game(self.kind()?),
        })
    }
}

pub(super) fn decode(type_name: &str, content: Content, data: &[u8]) -> anyhow::Result<Recorded> {
    Ok(match content {
        Content::Odometry => {
            let (header, child_frame, pose): (Header, String, Pose) = cdr::fields(data)?;
            Recorded::Odometry(fix(&header, pose), child_frame)
        }
        Content::Imu => {
            let (header, orientation, rate, felt): Imu = cdr::fields(data)?;
            let sample = ImuSample {
                stamp: header.stamp(),
                orientation: (orientation.0, orientation.1[0]),
                angular_velocity: (rate.0, rate.1[0]),
                acceleration: (felt.0, felt.1[0]),
            };
            Recorded::Imu(sample, header.frame_id)
        }
        Content::Scan => {
            let (header, limits, ranges): (Header, [f32; 7], _) = cdr::fields(data)?;
            let [angle_min, _, angle_increment, _, _, range_min, range_max] = limits;
            let stamp = header.stamp();
            let sweep =
                LaserSweep { stamp, angle_min, angle_increment, range_min, range_max, ranges };
            Recorded::Scan(sweep)
        }
        Content::BoardPose | Content::CorrectedPose if type_name.ends_with("/PoseStamped") => {
            let (header, pose) = cdr::fields(data)?;
            Recorded::Pose(fix(&header, pose).into())
        }
        Content::BoardPose | Content::CorrectedPose => {
            let (header, pose, covariance): (_, _, [[f64; 6]; 6]) = cdr::fields(data)?;
            let fix = fix(&header, pose);
            Recorded::Pose(AbsoluteFix::with_covariance(fix, covariance.as_flattened()))
        }
        Content::Battery => {
            let (header, [.., percentage]): (Header, [f32; 7]) = cdr::fields(data)?;
            Recorded::Battery(header.stamp(), percentage)
        }
        Content::Velocity => {
            let [linear, angular]: [Vector; 2] = match type_name.ends_with("Stamped") {
                true => cdr::fields::<(Header, _)>(data)?.1,
                false => cdr::fields(data)?,
            };
            Recorded::Velocity(Velocity { linear: linear[0], angular: angular[2] })
        }
        Content::StaticTransforms => {
            let transform = |(header, child, (translation, rotation)): (Header, String, Pose)| {
                FrameTransform { parent: header.frame_id, child, translation, rotation }
            };
            let transforms: Vec<_> = cdr::fields(data)?;
            Recorded::StaticTransforms(transforms.into_iter().map(transform).collect())
        }
        Content::EmergencyStop => Recorded::EmergencyStop(cdr::fields(data)?),
        Content::Log => {
            let (_, level, node, text): ((i32, u32), u8, _, _) = cdr::fields(data)?;
            Recorded::Log { is_warning: level >= LOG_WARNING, node, text }
        }
        Content::Diagnostics => Recorded::Diagnostics(cdr::fields::<(Header, _)>(data)?.1),
        Content::Picture => {
            // Reading the file byte by byte would be slow.
            let ((header, _, length), rest): ((Header, String, u32), _) = cdr::first_fields(data)?;
            let file = rest.get(..length as usize);
            Recorded::Picture(header.stamp(), file.context("the picture is cut off")?.into())
        }
        Content::FloorView => {
            let (header, width, height, tile_size, tags): (Header, _, _, _, Vec<(u16, Vector)>) =
                cdr::fields(data)?;
            let sighting = |(tag, [x, y, yaw]): (u16, Vector)| Sighting {
                tag: Tag(tag),
                pose: PoseInMetres::new(x, y, yaw),
            };
            let board = Size::new(width, height);
            let tags = tags.into_iter().map(sighting).collect();
            Recorded::FloorView(RecordedView { stamp: header.stamp(), board, tile_size, tags })
        }
        Content::Clock => Recorded::Clock,
        Content::Game(kind) => {
            Recorded::Game(cdr::decode(kind, data)?, cdr::fields::<Header>(data)?.stamp())
        }
    })
}

fn fix(header: &Header, ([x, y, _], orientation): Pose) -> Fix {
    Fix { stamp: header.stamp(), pose: PoseInMetres::from_quaternion(x, y, orientation) }
}
