mod lanes;
mod plain;
mod reading;
mod solving;

use proptest::prelude::*;

use super::{Hop, Layout, solve};
use crate::games::cancel::Cancel;
use crate::games::text::styles::seeded;

/// Each board of the table of cases, as 16 characters, with its fewest jumps.
fn cases() -> impl Iterator<Item = (&'static str, Option<usize>)> {
    include_str!("../../../../../tests/data/hotspot_cases.tsv").lines().map(|line| {
        let fields: Vec<&str> = line.split('\t').collect();
        (fields[0], fields[1].parse().ok())
    })
}

fn layout(text: &str) -> Layout {
    text.parse().unwrap()
}

fn solution(layout: Layout) -> Option<Vec<Hop>> {
    solve(layout, &Cancel::default()).unwrap()
}

/// Any board as 16 characters, from nearly empty to full; many break the blue rule.
fn any_board() -> impl Strategy<Value = String> {
    let tiles = (1..12u32, 1..12u32, 1..4u32).prop_flat_map(|(empty, green, blue)| {
        let tile = prop_oneof![empty => Just('.'), green => Just('G'), blue => Just('B')];
        prop::collection::vec(tile, 16)
    });
    (tiles, 0..16usize).prop_map(|(mut tiles, red)| {
        tiles[red] = 'R';
        tiles.into_iter().collect()
    })
}
