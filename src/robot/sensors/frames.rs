//! The robot's fixed frames, from `/tf_static`.

use std::collections::HashMap;

use nalgebra::{Isometry3, Quaternion, Translation3, UnitQuaternion};

/// More than any robot has. A longer chain is a loop.
const LONGEST_CHAIN: usize = 64;
const MOST_FRAMES: usize = 4096;

/// The pose of `child` in `parent`.
#[derive(Clone, Debug, Default)]
pub struct StaticTransform {
    pub parent: String,
    pub child: String,
    pub translation: [f64; 3],
    /// As x, y, z and w.
    pub rotation: [f64; 4],
}

/// Each frame's parent, and its pose there.
#[derive(Debug, Default)]
pub struct Frames(HashMap<String, (String, Isometry3<f64>)>);

impl Frames {
    /// A transform that is no rigid motion is left out.
    pub fn add(&mut self, transform: &StaticTransform) {
        let is_finite = transform.translation.iter().all(|value| value.is_finite());
        if let Some(rotation) = rotation(transform.rotation).filter(|_| is_finite)
            && self.0.len() < MOST_FRAMES
        {
            let pose = Isometry3::from_parts(Translation3::from(transform.translation), rotation);
            self.0.insert(name(&transform.child).into(), (name(&transform.parent).into(), pose));
        }
    }

    /// The pose of `frame` in `base`, if fixed transforms join the two.
    pub fn pose(&self, frame: &str, base: &str) -> Option<Isometry3<f64>> {
        let ((root, pose), (base_root, base_pose)) = (self.root(frame)?, self.root(base)?);
        (root == base_root && !root.is_empty()).then(|| base_pose.inverse() * pose)
    }

    fn root<'a>(&'a self, frame: &'a str) -> Option<(&'a str, Isometry3<f64>)> {
        let (mut root, mut pose) = (name(frame), Isometry3::identity());
        for _ in 0..LONGEST_CHAIN {
            let Some((parent, step)) = self.0.get(root) else { return Some((root, pose)) };
            root = parent;
            pose = step * pose;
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
