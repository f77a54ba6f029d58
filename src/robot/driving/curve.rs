//! A Hot Spot jump as one curve: the shortest way that keeps half a tile from every other tile's
//! centre, as the lanes do.
//!
//! It leaves its tile 30° off the line of the jump, which touches the half-tile circle about the
//! first robot that it passes. It follows that circle into the lane, and leaves the lane likewise.

use std::f64::consts::FRAC_PI_6;

use super::Settings;
use super::settings::Axis;
use crate::robot::geometry::PoseInMetres;

/// The share of the turning limits that the arcs use. The rest is for steering.
const TURNING: f64 = 0.85;
/// The longest way over which the turning may build up, in arc radii. A longer one cuts the corner.
const LONGEST_EASING: f64 = 0.4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Curve {
    /// On the first tile's centre, facing along the jump.
    origin: PoseInMetres,
    /// Of the arcs: half a tile.
    radius: f64,
    /// 1 if the lane is on the left of the jump, and -1 if on its right.
    side: f64,
    /// The straight stretch in the lane, which a jump over one robot does not have.
    lane: f64,
}

impl Curve {
    /// A jump from `origin`, of two tiles or more.
    pub(super) fn new(
        origin: PoseInMetres,
        tiles: f64,
        lane_is_left: bool,
        tile_size: f64,
    ) -> Self {
        let side = if lane_is_left { 1.0 } else { -1.0 };
        Self { origin, radius: tile_size / 2.0, side, lane: (tiles - 2.0) * tile_size }
    }

    pub(super) fn length(&self) -> f64 {
        self.pieces().iter().map(|&(length, _)| length).sum()
    }

    pub(super) fn start(&self) -> PoseInMetres {
        self.origin.compose(PoseInMetres::new(0.0, 0.0, self.side * FRAC_PI_6))
    }

    pub(super) fn end(&self) -> PoseInMetres {
        self.pose_at(self.length())
    }

    /// The pose after `way` metres. Beyond its ends the curve runs straight on.
    pub(super) fn pose_at(&self, way: f64) -> PoseInMetres {
        let (mut pose, mut left) = (self.start(), way);
        for (length, is_arc) in self.pieces() {
            let part = left.clamp(0.0, length);
            left -= part;
            pose = pose.compose(if is_arc {
                let (sin, cos) = (part / self.radius).sin_cos();
                let aside = -self.side * self.radius * (1.0 - cos);
                PoseInMetres::new(self.radius * sin, aside, -self.side * part / self.radius)
            } else {
                PoseInMetres::new(part, 0.0, 0.0)
            });
        }
        pose.ahead(left)
    }

    /// How far along the curve its nearest point to `pose` is.
    pub(super) fn way_to(&self, pose: PoseInMetres) -> f64 {
        let guess = pose.seen_from(self.origin).x * self.length() / (4.0 * self.radius + self.lane);
        (0..3).fold(guess, |way, _| way + pose.seen_from(self.pose_at(way)).x)
    }

    pub(super) fn distance_to(&self, pose: PoseInMetres) -> f64 {
        pose.distance_to(self.pose_at(self.way_to(pose).clamp(0.0, self.length())))
    }

    /// How far from the curve a robot may be after `way` metres. Near the ends there is more room.
    pub(super) fn tolerance_at(&self, way: f64, settings: &Settings) -> f64 {
        let to_arc = (self.tangent() - way.min(self.length() - way)).max(0.0);
        let extra = self.radius.hypot(to_arc) - self.radius;
        (settings.lane_tolerance() + extra).min(settings.pose_tolerance())
    }

    /// The pose and the curvature to steer by at `speed`. No robot starts to turn at once, so both
    /// are averaged over the way in which it can.
    pub(super) fn eased_at(
        &self,
        way: f64,
        speed: f64,
        settings: &Settings,
    ) -> (PoseInMetres, f64) {
        let acceleration = TURNING * settings.max_angular_acceleration;
        let easing = (speed * speed / (self.radius * acceleration)).max(0.01);
        let [behind, here, ahead] =
            [-0.5, 0.0, 0.5].map(|share| self.pose_at(way + share * easing));
        let yaw = (ahead.y - behind.y).atan2(ahead.x - behind.x);
        (PoseInMetres { yaw, ..here }, behind.turn_to(ahead) / easing)
    }

    /// The limits of driving, slowed to what the limits of turning allow on the arcs.
    pub(super) fn limits(&self, settings: &Settings) -> Axis {
        let Axis { speed: rate, acceleration, .. } = settings.angular();
        let rate = (TURNING * rate).min((LONGEST_EASING * TURNING * acceleration).sqrt());
        Axis { speed: settings.max_linear_speed.min(rate * self.radius), ..settings.linear() }
    }

    /// Each piece's length, and whether it is an arc.
    fn pieces(&self) -> [(f64, bool); 5] {
        let (straight, arc) = ((self.tangent(), false), (self.radius * FRAC_PI_6, true));
        [straight, arc, (self.lane, false), arc, straight]
    }

    fn tangent(&self) -> f64 {
        self.radius * 3.0_f64.sqrt()
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::FRAC_PI_2;

    use super::*;

    #[test]
    fn a_curve_lands_on_its_tile_and_just_keeps_half_a_tile_from_all_others() {
        let origin = PoseInMetres::new(1.0, 0.0, FRAC_PI_2);
        for (tiles, is_left) in [(2.0, true), (2.0, false), (3.0, true), (3.0, false)] {
            let curve = Curve::new(origin, tiles, is_left, 1.0);
            assert!(curve.end().distance_to(origin.ahead(tiles)) < 1e-9);
            assert_eq!(curve.pose_at(1.2).x < 1.0, is_left);

            let centres = (0..16).map(|n| PoseInMetres::new((n % 4).into(), (n / 4).into(), 0.0));
            let others: Vec<_> =
                centres.filter(|c| c.x != 1.0 || c.y != 0.0 && c.y != tiles).collect();
            let mut least = f64::MAX;
            for way in (0..=200).map(|n| f64::from(n) / 200.0 * curve.length()) {
                let pose = curve.pose_at(way);
                least = others.iter().map(|other| other.distance_to(pose)).fold(least, f64::min);
                let beside = pose.compose(PoseInMetres::new(0.0, 0.1, 0.0));
                assert!((curve.way_to(beside) - way).abs() < 0.002);
            }
            assert!((least - 0.5).abs() < 1e-9, "{least}");
        }
    }
}
