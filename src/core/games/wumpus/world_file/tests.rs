use proptest::prelude::*;

use super::read_worlds;
use crate::games::grid::{Size, Tile};
use crate::games::text::styles::{any_style, mangled, seeded};
use crate::games::wumpus::{Setup, Variant, World};

fn example(variant: Variant) -> World {
    let pits = [Tile::new(2, 2), Tile::new(2, 0)];
    World::new(variant, Size::STANDARD, Tile::new(0, 2), Tile::new(1, 2), pits).unwrap()
}

fn assert_reads(text: &str, expected: &[World]) {
    let read = read_worlds(text, None).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    assert_eq!((&read.items[..], &read.warnings[..]), (expected, &[][..]), "{text:?}");
}

/// `world` as a grid, with no final newline. Commas part the cells if things share a tile.
pub(in crate::games::wumpus) fn grid_text(world: &World) -> String {
    let cell = |tile: Tile| {
        let things = [
            (tile == world.wumpus(), 'W'),
            (tile == world.gold(), 'G'),
            (world.has_pit(tile), 'P'),
        ];
        let letters: String = things.iter().filter(|thing| thing.0).map(|thing| thing.1).collect();
        if letters.is_empty() { ".".to_owned() } else { letters }
    };
    let cells: Vec<String> = world.size().tiles().map(cell).collect();
    let separator = if cells.iter().any(|cell| cell.len() > 1) { "," } else { "" };
    let rows = cells.chunks(world.size().width.into()).rev().map(|row| row.join(separator));
    rows.collect::<Vec<_>>().join("\n")
}

#[test]
fn a_grid_reads_the_same_however_it_was_typed() {
    for text in [
        "..../WGP./..../..P.",
        "....WGP.......P.",
        "Swamp\n….\nwgp.\n\n….\ns.p.\nWumpus 0 2",
        "0 1 2 3 4\n.,.,.,.\nW,G,P,.\n.,.,.,.\nA,.,P,.",
        ";;;\nW;G;P;\n;;;\n;;P;\n\t\n",
        "sep=,\n.,.,.,.\nW,G,P,.\n.,.,.,.\n.,.,P,.",
        ",,,\nW,G,P,.\n,,,\n.,.,P,.",
        "My cave,,,\n,,,\n.,.,.,.\nW,G,P,.\n.,.,.,.\n.,.,P,.\n,,,",
        ".,.,.,.,\nW,G,P,.,\n.,.,.,.,\n.,.,P,.,",
    ] {
        assert_reads(text, &[example(Variant::Wumpus)]);
    }
}

#[test]
fn the_other_formats_are_told_by_their_content_and_are_classic() {
    for text in [
        "4\t4\r\n0\t2\r\n1\t2\r\n2\r\n2\t2\r\n2\t0",
        "4 4/0 2/1 2/2/2 2/2 0",
        "Tournament 1\n1\n4 4 0 2 1 2 2 2 2 2 0\n",
        "4;4\n0;2\n1;2\n2;\n2.0;2\n2;0\n;\n",
        "size 4\nwumpus 1 3\ngold 2 3\npit 3 3\npit 3 1\n",
        "size 4/wumpus 1 3/gold 2 3/pit 3 3/pit 3 1",
        "Wumpus world 3\nsize=4\nGold: (2, 3)\nPIT,3,3\nwumpus\t1\t3 # here\npit 3 1",
    ] {
        assert_reads(text, &[example(Variant::Classic)]);
        assert_reads(
            &format!("{text}\n{text}").replace("\n1\n", "\n"),
            &vec![example(Variant::Classic); 2],
        );
        assert_eq!(
            read_worlds(text, Some(Variant::Wumpus)).unwrap().items,
            [example(Variant::Wumpus)]
        );
    }
}

#[test]
fn square_worlds_need_no_gap_between_them() {
    let text = grid_text(&example(Variant::Wumpus));
    assert_reads(&format!("{text}\n{text}\n\n{text}"), &vec![example(Variant::Wumpus); 3]);
    assert_reads("....WGP.......P.\n....WGP.......P.", &vec![example(Variant::Wumpus); 2]);
}

#[test]
fn a_shared_tile_makes_a_grid_classic() {
    let text = ".,WGP\nA,.";
    let tile = Tile::new(1, 1);
    assert_reads(
        text,
        &[World::new(Variant::Classic, Size::new(2, 2), tile, tile, [tile]).unwrap()],
    );
    let error = read_worlds(text, Some(Variant::Wumpus)).unwrap_err().to_string();
    assert!(error.starts_with("line 1, column 3: the wumpus and the gold share (1,1)"), "{error}");
}

#[test]
fn what_was_passed_over_gets_a_warning() {
    for (text, pits, expected) in [
        (
            "4 7\n1 1\n1 3\n3\n0 3\n4 3\n5 1",
            1,
            "line 6, column 1: ignored the pit at 4 3 (and 1 more)",
        ),
        ("wumpus 1 3\ngold 2 3", 0, "line 1, column 1: the world has no size line"),
        ("0000\nWGP.\n....\n..P.", 2, "line 1 was read as a title"),
        (
            ",,,\n,,,\nW,G,P,\n,,,\n,,P,",
            2,
            "line 1, column 1: blank cells were read as empty tiles",
        ),
        ("W,G,\n,P,", 1, "line 1, column 4: blank cells were read as empty tiles"),
        (",,\n,W,G\n,.,P", 1, "line 1, column 1: blank cells were read as a margin"),
    ] {
        let read = read_worlds(text, None).unwrap();
        assert_eq!((read.items[0].pits().count(), read.warnings.len()), (pits, 1), "{text:?}");
        assert!(read.warnings[0].starts_with(expected), "{text:?} gave {:?}", read.warnings);
    }
}

#[test]
fn an_error_names_the_cause_and_the_place() {
    let too_wide = format!("WG{0}\n..{0}", ".".repeat(15));
    for (text, expected) in [
        ("# nothing", "found no world: the input is empty"),
        ("..X.\nWGP.\n....\n....", "line 1, column 3: 'X' is not a tile"),
        ("....\nWGP.\nxxxx\n....", "line 3, column 1: 'x' is not a tile"),
        ("....\nWGP\n....\n....", "line 2, column 3: the row has 3 tiles, but the first"),
        ("....\n.GP.", "line 1, column 1: this world has no wumpus"),
        ("WG\n..\n\nW.\n..", "line 4, column 1: this world has no gold"),
        ("W...\nWGP.\n....", "line 2, column 1: a second wumpus"),
        ("WG\nP.", "line 2, column 1: a pit is on the start tile"),
        ("WG\n.A", "line 2, column 2: the start (A or S) must be the bottom left"),
        (&too_wide, "line 1, column 1: the board is 17x2, but it must be from 2x2 to 16x16"),
        ("3\nWG\n..", "line 1, column 1: the count is 3, but the text holds 1 world"),
        ("4000 4 0 2 1 2 0", "line 1, column 1: the board is 4000x4, but"),
        ("4 4\n0 4\n1 2\n0", "line 2, column 1: the wumpus at 0 4 is outside the 4x4 board"),
        ("4 4\n0\n1 2\n0", "line 2, column 1: the wumpus takes 2 numbers, not 1"),
        ("4 4\n0 2\n1 x\n0", "line 3, column 3: 'x' is not a whole number, for the gold"),
        ("4 4\n0 2\n1 2\n2\n2 0", "line 1, column 1: this world ends before pit 2"),
        ("4 4\n0 2\n1 2\n0\n2 0", "line 5, column 1: this world ends before the w"),
        ("4 4 0 2 1 2 1\n4 4 0 2 1 2 0", "line 1, column 1: this world ends before"),
        ("4 4 0 2 1 2 0 3 3", "line 1, column 15: '3' is left over after 0 pits"),
        ("4 4 0 2 1 2 0\nNaN 4 0 2 1 2 0", "line 2, column 1: 'NaN' is not a whole number"),
        ("4 4 0 2 1 2 -1", "line 1, column 13: the number of pits is -1"),
        ("size 4\nwumpus 0 2\ngold 2 3", "line 2, column 1: the wumpus at 0 2 is outside"),
        ("size 4\nwumpus 1 3\ngold 2 3\npti 3 1", "line 4, column 1: 'pti' is not size"),
        ("size 4\nwumpus 1 3\ngold 2 3\npit 3", "line 4, column 1: pit takes 2 numbers, not 1"),
        ("size 4\nwumpus 1 3", "line 1, column 1: this world has no gold"),
        ("size 4\ngold 1 3\ngold 2 3\nwumpus 2 2", "line 3, column 1: a second gold"),
    ] {
        let error = read_worlds(text, None).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{text:?} gave {error}");
    }
}

#[test]
fn the_example_worlds_are_read() {
    for (text, side, pits) in [
        (include_str!("../../../../../worlds/guarded_gold.lay"), 4, 2),
        (include_str!("../../../../../worlds/irvine.txt"), 5, 2),
        (include_str!("../../../../../worlds/washington.txt"), 5, 3),
    ] {
        let read = read_worlds(text, None).unwrap();
        let [world] = &read.items[..] else { panic!("{text}") };
        let found =
            (world.variant(), world.size().width, world.pits().count(), read.warnings.len());
        assert_eq!(found, (Variant::Classic, side, pits, 0));
    }
}

#[test]
fn the_example_arena_can_be_won_without_risk() {
    let arena =
        read_worlds(include_str!("../../../../../worlds/arena.txt"), None).unwrap().items.remove(0);
    assert_eq!((arena.variant(), arena.size()), (Variant::Wumpus, Size::STANDARD));
    assert!(arena.is_winnable_without_risk());
}

fn any_world(variant: Variant) -> impl Strategy<Value = World> {
    (2..=16u8, 2..=16u8, any::<u64>()).prop_map(move |(width, height, seed)| {
        World::random(Setup::new(variant, Size::new(width, height), None).unwrap(), seed)
    })
}

/// `world` as a grid, in UC Irvine's format and in Washington State's.
fn in_each_format(world: &World) -> [String; 3] {
    let Size { width, height } = world.size();
    let from = |first: u8, tile: Tile| format!("{} {}\n", tile.x + first, tile.y + first);
    let (wumpus, gold, count) = (world.wumpus(), world.gold(), world.pits().count());
    let mut numbers = format!("{width} {height}\n{}{}{count}\n", from(0, wumpus), from(0, gold));
    let mut keywords =
        format!("size {width} {height}\nwumpus {}gold {}", from(1, wumpus), from(1, gold));
    for pit in world.pits() {
        numbers += &from(0, pit);
        keywords += &format!("pit {}", from(1, pit));
    }
    [grid_text(world), numbers, keywords]
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn grids_read_back_in_any_style(
        worlds in prop::collection::vec(any_world(Variant::Wumpus), 1..4),
        style in any_style(),
    ) {
        let rows = |world| grid_text(world).lines().map(String::from).collect();
        let text = style.write(&worlds.iter().map(rows).collect::<Vec<_>>());
        prop_assert_eq!(read_worlds(&text, None).map(|read| read.items), Ok(worlds), "{}", text);
    }

    #[test]
    fn a_world_reads_back_from_each_format(world in any_world(Variant::Classic)) {
        for text in in_each_format(&world) {
            let read = read_worlds(&text, Some(Variant::Classic)).map(|read| read.items);
            prop_assert_eq!(read, Ok(vec![world.clone()]), "{}", text);
        }
    }
}

proptest! {
    #![proptest_config(seeded(6000))]

    #[test]
    fn mangled_text_gives_worlds_or_a_printable_error(
        text in mangled((any_world(Variant::Classic), 0..3usize)
            .prop_map(|(world, format)| in_each_format(&world)[format].clone())),
    ) {
        match read_worlds(&text, Some(Variant::Classic)) {
            Ok(read) => {
                let again = read_worlds(&grid_text(&read.items[0]), Some(Variant::Classic));
                prop_assert_eq!(&again.unwrap().items[..], &read.items[..1]);
            }
            Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
        }
    }
}
