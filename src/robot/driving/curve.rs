//! A Hot Spot jump as one curve: the shortest path that keeps half a tile from every other tile's
//! centre, as the lanes do.
//!
//! The curve starts 30° off the line of the jump, tangent to the half-tile circle about the first
//! robot passed. It follows that circle into the lane, and leaves the lane likewise.

use std::f64::consts::FRAC_PI_6;

use super::Settings;
use crate::geometry::PoseInMetres;
use crate::settings::AxisLimits;

/// The share of the turning limits that the arcs use. The rest is for steering.
const TURNING_SHARE: f64 = 0.85;
/// The longest distance over which the turn rate may build up, in arc radii. More cuts the corner.
const LONGEST_EASING: f64 = 0.4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Curve {
    /// On the first tile's centre, facing along the jump.
    origin: PoseInMetres,
    /// The arcs' radius: half a tile.
    radius: f64,
    /// 1 if the lane is on the left of the jump, and -1 if on its right.
    side: f64,
    /// The straight stretch in the lane, which a jump over one robot does not have.
    lane_length: f64,
}

impl Curve {
    /// A jump from `origin`, of two tiles or more.
    pub fn new(origin: PoseInMetres, tiles: f64, lane_is_left: bool, tile_size: f64) -> Self {
        let side = if lane_is_left { 1.0 } else { -1.0 };
        Self { origin, radius: tile_size / 2.0, side, lane_length: (tiles - 2.0) * tile_size }
    }

    pub fn length(&self) -> f64 {
        self.pieces().iter().map(|&(length, _)| length).sum()
    }

    pub fn start(&self) -> PoseInMetres {
        self.origin.compose(PoseInMetres::new(0.0, 0.0, self.side * FRAC_PI_6))
    }

    pub fn end(&self) -> PoseInMetres {
        self.pose_at(self.length())
    }

    /// The pose at `arc_length` metres. Beyond its ends the curve runs straight on.
    pub fn pose_at(&self, arc_length: f64) -> PoseInMetres {
        let (mut pose, mut remaining) = (self.start(), arc_length);
        for (length, is_arc) in self.pieces() {
            let part = remaining.clamp(0.0, length);
            remaining -= part;
            pose = pose.compose(if is_arc {
                let (sin, cos) = (part / self.radius).sin_cos();
                let lateral = -self.side * self.radius * (1.0 - cos);
                PoseInMetres::new(self.radius * sin, lateral, -self.side * part / self.radius)
            } else {
                PoseInMetres::new(part, 0.0, 0.0)
            });
        }
        pose.ahead(remaining)
    }

    /// The arc length of the curve's nearest point to `pose`.
    pub fn arc_length_at(&self, pose: PoseInMetres) -> f64 {
        let guess =
            pose.seen_from(self.origin).x * self.length() / (4.0 * self.radius + self.lane_length);
        (0..3).fold(guess, |arc_length, _| arc_length + pose.seen_from(self.pose_at(arc_length)).x)
    }

    pub fn distance_to(&self, pose: PoseInMetres) -> f64 {
        pose.distance_to(self.pose_at(self.arc_length_at(pose).clamp(0.0, self.length())))
    }

    /// The cross-track error allowed at `arc_length`. Near the ends there is more room.
    pub fn tolerance_at(&self, arc_length: f64, settings: &Settings) -> f64 {
        let to_arc = (self.tangent() - arc_length.min(self.length() - arc_length)).max(0.0);
        let extra = self.radius.hypot(to_arc) - self.radius;
        (settings.lane_tolerance() + extra).min(settings.pose_tolerance())
    }

    /// The pose and the curvature to steer by at `speed`. Angular acceleration is limited, so both
    /// are averaged over the distance in which the turn rate can build up.
    pub fn eased_at(
        &self,
        arc_length: f64,
        speed: f64,
        settings: &Settings,
    ) -> (PoseInMetres, f64) {
        let acceleration = TURNING_SHARE * settings.max_angular_acceleration;
        let easing = (speed * speed / (self.radius * acceleration)).max(0.01);
        let [behind, here, ahead] =
            [-0.5, 0.0, 0.5].map(|share| self.pose_at(arc_length + share * easing));
        let yaw = (ahead.y - behind.y).atan2(ahead.x - behind.x);
        (PoseInMetres { yaw, ..here }, behind.turn_to(ahead) / easing)
    }

    /// The limits of driving, slowed to what the limits of turning allow on the arcs.
    pub fn limits(&self, settings: &Settings) -> AxisLimits {
        let AxisLimits { speed: rate, acceleration, .. } = settings.angular();
        let rate =
            (TURNING_SHARE * rate).min((LONGEST_EASING * TURNING_SHARE * acceleration).sqrt());
        AxisLimits { speed: settings.max_linear_speed.min(rate * self.radius), ..settings.linear() }
    }

    /// Each piece's length, and whether it is an arc.
    fn pieces(&self) -> [(f64, bool); 5] {
        let (straight, arc) = ((self.tangent(), false), (self.radius * FRAC_PI_6, true));
        [straight, arc, (self.lane_length, false), arc, straight]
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
            for arc_length in (0..=200).map(|n| f64::from(n) / 200.0 * curve.length()) {
                let pose = curve.pose_at(arc_length);
                least = others.iter().map(|other| other.distance_to(pose)).fold(least, f64::min);
                let beside = pose.compose(PoseInMetres::new(0.0, 0.1, 0.0));
                assert!((curve.arc_length_at(beside) - arc_length).abs() < 0.002);
            }
            assert!((least - 0.5).abs() < 1e-9, "{least}");
        }
    }
}
