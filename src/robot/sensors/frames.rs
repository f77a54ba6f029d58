//! TF: where the robot's sensors are mounted, and where a map has the robot.

use std::collections::HashMap;
use std::time::Duration;

use nalgebra::{Isometry3, Quaternion, Translation3, UnitQuaternion};
use womper_core::protocol::printable;

use crate::geometry::PoseInMetres;

/// More than any robot has. A longer chain is a loop.
const LONGEST_CHAIN: usize = 64;
const MOST_FRAMES: usize = 4096;

/// The pose of `child` in `parent`.
#[derive(Clone, Debug, Default)]
pub struct FrameTransform {
    pub parent: String,
    pub child: String,
    pub translation: [f64; 3],
    /// As x, y, z and w.
    pub rotation: [f64; 4],
}

/// Why TF does not say where the robot is.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TfProblem {
    #[error(
        "TF does not join {base} to {map}: nothing gives {root} a parent; check `map_frame` and \
         `namespaced_tf`, and give AMCL its initial pose"
    )]
    Missing { base: String, map: String, root: String },
    #[error("TF has no new transform from {parent} to {child} within `pose_timeout`")]
    Stale { parent: String, child: String },
    #[error("only static transforms join the robot to the map, so TF cannot follow it")]
    Static,
}

#[derive(Debug)]
struct Link {
    parent: String,
    pose: Isometry3<f64>,
    /// The stamp of a transform that moves, and when that stamp first came.
    stamp: Option<(Duration, Duration)>,
}

/// Each frame's latest link to its parent.
#[derive(Debug, Default)]
pub struct Frames(HashMap<String, Link>);

impl Frames {
    pub fn add(&mut self, transform: &FrameTransform) {
        self.insert(transform, None);
    }

    /// A repeated stamp is no news, since a source that has hung may repeat itself.
    pub fn add_moving(&mut self, transform: &FrameTransform, stamp: Duration, now: Duration) {
        let known = self.0.get(name(&transform.child)).and_then(|link| link.stamp);
        self.insert(transform, known.filter(|known| known.0 == stamp).or(Some((stamp, now))));
    }

    /// A transform that is no rigid motion is left out.
    fn insert(&mut self, transform: &FrameTransform, stamp: Option<(Duration, Duration)>) {
        let is_finite = transform.translation.iter().all(|value| value.is_finite());
        let child = name(&transform.child);
        if let Some(rotation) = rotation(transform.rotation).filter(|_| is_finite)
            && (self.0.len() < MOST_FRAMES || self.0.contains_key(child))
        {
            let pose = Isometry3::from_parts(Translation3::from(transform.translation), rotation);
            self.0
                .insert(child.into(), Link { parent: name(&transform.parent).into(), pose, stamp });
        }
    }

    /// The pose of `base` in `map`, and the stamp of the moving link nearest to `base`. The links
    /// above that one, such as AMCL's, change slowly and are dated ahead.
    pub fn locate(
        &self,
        [base, map]: [&str; 2],
        is_stale: impl Fn(Duration) -> bool,
    ) -> Result<(PoseInMetres, Duration), TfProblem> {
        let (mut frame, mut pose, mut nearest_stamp) =
            (name(base), Isometry3::<f64>::identity(), None);
        for _ in 0..LONGEST_CHAIN {
            if frame == name(map) {
                let (at, rotation) = (pose.translation, pose.rotation.coords.into());
                let pose = PoseInMetres::from_quaternion(at.x, at.y, rotation);
                return Ok((pose, nearest_stamp.ok_or(TfProblem::Static)?));
            }
            let Some(link) = self.0.get(frame) else { break };
            if link.stamp.is_some_and(|(_, received)| is_stale(received)) {
                let [parent, child] = [&link.parent, frame].map(printable);
                return Err(TfProblem::Stale { parent, child });
            }
            nearest_stamp = nearest_stamp.or(link.stamp.map(|(stamp, _)| stamp));
            pose = link.pose * pose;
            frame = &link.parent;
        }
        let [base, map, root] = [base, map, frame].map(printable);
        Err(TfProblem::Missing { base, map, root })
    }

    /// The pose of `frame` in `base`, if transforms join the two.
    pub fn pose(&self, frame: &str, base: &str) -> Option<Isometry3<f64>> {
        let ((root, pose), (base_root, base_pose)) = (self.root(frame)?, self.root(base)?);
        (root == base_root && !root.is_empty()).then(|| base_pose.inverse() * pose)
    }

    fn root<'a>(&'a self, frame: &'a str) -> Option<(&'a str, Isometry3<f64>)> {
        let (mut root, mut pose) = (name(frame), Isometry3::identity());
        for _ in 0..LONGEST_CHAIN {
            let Some(link) = self.0.get(root) else { return Some((root, pose)) };
            root = &link.parent;
            pose = link.pose * pose;
        }
        None
    }
}

/// `None` if the quaternion `[x, y, z, w]` is far from being a rotation.
pub(super) fn rotation(quaternion: [f64; 4]) -> Option<UnitQuaternion<f64>> {
    let quaternion = Quaternion::from(quaternion);
    (0.5..2.0)
        .contains(&quaternion.norm_squared())
        .then(|| UnitQuaternion::from_quaternion(quaternion))
}

/// TF ignores a leading slash.
fn name(frame: &str) -> &str {
    frame.trim_start_matches('/')
}
