//! A battery's charge, from the field `percentage` of `BatteryState`.

/// A larger reading is in per cent. One over a hundred times this is ignored.
const LARGEST_SHARE: f64 = 1.5;

/// The field should go from 0 to 1, but a TurtleBot 3 and a Kobuki count to 100. One reading cannot
/// tell 1% from a full battery, so the scale is remembered.
#[derive(Clone, Copy, Debug, Default)]
pub struct Battery {
    is_in_per_cent: bool,
    charge: Option<f64>,
}

impl Battery {
    pub fn observe(&mut self, percentage: f32) {
        let reading = f64::from(percentage);
        // A battery that is not measured gives NaN, or 0 from the start.
        let is_measured = reading != 0.0 || self.charge.is_some();
        if is_measured && (0.0..=100.0 * LARGEST_SHARE).contains(&reading) {
            self.is_in_per_cent |= reading > LARGEST_SHARE;
            self.charge = Some(if self.is_in_per_cent { reading / 100.0 } else { reading });
        }
    }

    /// From 0 to 1.
    pub fn charge(self) -> Option<f64> {
        self.charge
    }
}
