//! The lengths that the user has measured.

use super::tags::DEFAULT_TAG_SIZE;
use crate::settings::{Settings, SettingsError};

/// In metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dimensions {
    pub tile_size: f64,
    /// The side of the black square on a robot.
    pub tag_size: f64,
    /// From the floor to a robot's tag. With `None`, the height is estimated from the tag's
    /// apparent size.
    pub tag_height: Option<f64>,
}

impl Default for Dimensions {
    fn default() -> Self {
        let tile_size = Settings::default().tile_size;
        Self { tile_size, tag_size: DEFAULT_TAG_SIZE, tag_height: None }
    }
}

impl Dimensions {
    /// `names` are what the user calls the three fields.
    pub fn checked(self, names: [&'static str; 3]) -> Result<Self, SettingsError> {
        SettingsError::check(names[0], self.tile_size, 0.01..=10.0)?;
        SettingsError::check(names[1], self.tag_size, 0.005..=2.0)?;
        SettingsError::check(names[2], self.tag_height.unwrap_or_default(), 0.0..=2.0)?;
        Ok(self)
    }
}
