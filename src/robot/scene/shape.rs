//! Visual shapes with no collision geometry: robots drive through them.

use itertools::Itertools;
use womper_core::games::hotspot::Colour;

#[derive(Clone, Copy, Debug)]
pub(super) struct Rgb(pub f32, pub f32, pub f32);

impl Rgb {
    pub(super) const BLACK: Self = Self(0.01, 0.01, 0.01);
    pub(super) const WHITE: Self = Self(0.95, 0.95, 0.95);

    pub(super) fn material(self) -> String {
        let Self(r, g, b) = self;
        format!(
            "<material><ambient>{r} {g} {b} 1</ambient><diffuse>{r} {g} {b} 1</diffuse></material>"
        )
    }
}

impl From<Colour> for Rgb {
    fn from(colour: Colour) -> Self {
        match colour {
            Colour::Red => Self(0.85, 0.08, 0.05),
            Colour::Green => Self(0.25, 0.75, 0.3),
            Colour::Blue => Self(0.05, 0.25, 0.85),
        }
    }
}

/// Lengths are in tiles.
#[derive(Clone, Copy, Debug)]
pub(super) enum Solid {
    Block([f64; 3]),
    Disc { radius: f64, height: f64 },
    Ball(f64),
}

/// A solid, the place of its centre in tiles, and its colour.
#[derive(Clone, Copy, Debug)]
pub(super) struct Visual(pub Solid, pub [f64; 3], pub Rgb);

/// A static model. `at` is in tiles.
pub(super) fn model_of(name: &str, at: [f64; 2], visuals: &str, tile_size: f64) -> String {
    let (at, visuals) = (in_metres(&at, tile_size), visuals.trim_end());
    format!(include_str!("templates/prop.sdf"), name = name, at = at, visuals = visuals)
}

/// One `<visual>` for each shape.
pub(super) fn visuals(shapes: &[Visual], tile_size: f64) -> String {
    let metres = |tiles: &[f64]| in_metres(tiles, tile_size);
    let visual = |(index, &Visual(solid, centre, colour)): (usize, &Visual)| {
        let geometry = match solid {
            Solid::Block(size) => format!("<box><size>{}</size></box>", metres(&size)),
            Solid::Ball(radius) => {
                format!("<sphere><radius>{}</radius></sphere>", metres(&[radius]))
            }
            Solid::Disc { radius, height } => format!(
                "<cylinder><radius>{}</radius><length>{}</length></cylinder>",
                metres(&[radius]),
                metres(&[height])
            ),
        };
        format!(
            include_str!("templates/visual.sdf"),
            index = index,
            centre = metres(&centre),
            geometry = geometry,
            material = colour.material()
        )
    };
    shapes.iter().enumerate().map(visual).collect()
}

fn in_metres(tiles: &[f64], tile_size: f64) -> String {
    tiles.iter().map(|t| format!("{:.4}", t * tile_size)).join(" ")
}
