//! From tags' poses to boards and worlds.

use womper_core::games::grid::Tile;
use womper_core::games::wumpus::{Variant, read_worlds};
use womper_core::protocol::Game;

use super::*;

/// `pieces` are each a tag and its position in tiles.
fn read(
    size: Size,
    pieces: &[(u16, f64, f64)],
    game: Option<Game>,
) -> Result<FloorReading, String> {
    let sighting =
        |&(tag, x, y)| Sighting { tag: Tag(tag), pose: PoseInMetres::new(x * 0.4, y * 0.4, 1.0) };
    let sightings: Vec<Sighting> = pieces.iter().map(sighting).collect();
    read_floor(size, 0.4, &sightings, game).map_err(|error| error.to_string())
}

#[test]
fn robots_make_a_board_and_those_beside_it_do_not() {
    let pieces = [
        (10, 0.2, -0.2),
        (11, 3.0, 1.0),
        (12, -1.0, 2.0),
        (25, 1.0, 3.1),
        (30, 0.0, 1.0),
        (31, 1.5, 4.0),
    ];
    let reading = read(Size::STANDARD, &pieces, None).unwrap();
    assert_eq!(reading.puzzle.rows(), [".G..", "....", "B..G", "R..."]);
    let tiles = [(25, 1, 3), (30, 0, 1), (11, 3, 1), (10, 0, 0)];
    assert_eq!(reading.robots, tiles.map(|(tag, x, y)| (Tag(tag), Tile::new(x, y))));
}

#[test]
fn cards_make_a_world_whose_rows_read_back_the_same() {
    let apart = [(10, 0.0, 0.0), (40, 0.0, 1.0), (41, 2.0, 1.0), (77, 1.0, 0.0), (50, 3.0, 0.0)];
    let shared = [(40, 1.8, 1.2), (41, 2.2, 1.2), (50, 2.0, 0.8)];
    for (pieces, rows, variant) in [
        (&apart[..], ["W.G", ".P."], Variant::Wumpus),
        (&shared[..], [".,.,WGP", ".,.,."], Variant::Classic),
    ] {
        let reading = read(Size::new(3, 2), pieces, None).unwrap();
        assert_eq!(reading.puzzle.rows(), rows);
        let world = read_worlds(&rows.join("\n"), None).unwrap().items.remove(0);
        assert_eq!((world.variant(), Puzzle::Wumpus(world)), (variant, reading.puzzle));
    }
}

#[test]
fn hot_spot_may_be_played_over_cards_that_were_left_lying() {
    let pieces = [(10, 0.0, 0.0), (11, 0.0, 1.0), (40, 2.5, 2.0)];
    let reading = read(Size::STANDARD, &pieces, Some(Game::HotSpot)).unwrap();
    assert_eq!(reading.puzzle.rows(), ["....", "....", "G...", "R..."]);
}

#[test]
fn a_floor_that_is_no_game_is_refused_with_the_cause() {
    let (red, wumpus, gold) = ((10, 0.0, 0.0), (40, 2.0, 2.0), (41, 3.0, 3.0));
    let cases: [(&[_], &str); 11] = [
        (&[], "the board is empty"),
        (&[red, (11, 1.5, 2.0)], "a robot is between tiles: tag 11 (green_1) is at (1.5,2.0)"),
        (&[red, (11, -0.5, 2.0)], "between tiles"),
        (&[red, (11, f64::NAN, 2.0)], "between tiles"),
        (&[wumpus, gold, (50, 1.0, 2.45)], "a card is between tiles"),
        (&[red, (10, 1.0, 1.0)], "tag 10 (red) is on the floor twice"),
        (&[red, (30, 0.25, 0.25)], "are both on (0,0)"),
        (&[(11, 1.0, 1.0)], "tag 10 (red) is missing"),
        (&[red, wumpus], "tag 41 (gold) is missing"),
        (&[wumpus, gold, (50, 0.0, 0.0)], "a pit is on the start tile"),
        (&[red, (11, 1.0, 1.0), wumpus, gold], "played by one robot"),
    ];
    for (pieces, words) in cases {
        let error = read(Size::STANDARD, pieces, None).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
    assert!(read(Size::new(5, 5), &[red], None).unwrap_err().contains("Hot Spot needs 4x4"));
}

#[test]
fn names_and_tags_go_together() {
    let names = ["robot", "red", "green_1", "green_15", "blue_1", "blue_8", "green_16", "blue_0"];
    let tags = [Some(10), Some(10), Some(11), Some(25), Some(30), Some(37), None, None];
    assert_eq!(names.map(|name| Tag::of_robot(name).map(|tag| tag.0)), tags);
}
