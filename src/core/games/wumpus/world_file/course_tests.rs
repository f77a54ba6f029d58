//! Worlds as courses write them. Each text is tried as it stands, and with a line end for each `/`.

use proptest::prelude::*;

use super::read_worlds;
use super::tests::grid_text;
use crate::games::text::styles::{mangled, seeded};
use crate::games::wumpus::World;

fn saved(text: &str) -> [String; 3] {
    [text.into(), text.replace('/', "\n"), format!("{}\r\n", text.replace('/', "\r\n"))]
}

fn read(text: &str) -> (Vec<World>, Vec<String>) {
    let read = read_worlds(text, None).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    (read.items, read.warnings)
}

const LIST: &str = "size 4/wumpus 1 3/gold 2 3/pit 3 1";
const SAME_AS: &[(&str, &[&str])] = &[
    (
        "..P./WG../..../....",
        &[
            "--P-/WG--/----/----",
            "..P./WG../..../----",
            "_ _ P _/W G _ _/_ _ _ _/A _ _ _",
            "0,0,P,0/W,G,0,0/0,0,0,0/0,0,0,0",
            "oopo/wgoo/oooo/oooo",
            "4/..P./WG../..../....",
            "Our cave/----------/--P-/WG--/----/----/----------",
            "SBPB/WGB./S.../A...",
            "######/#  P #/#WG  #/#    #/#    #/######",
        ],
    ),
    ("..../WG../..../..P.", &["----/WG../..../..P.", "Cavern/----/WG--/----/--P-"]),
    (
        "..W/G../...",
        &[
            "3/-.S.W/G.-.S/A.-.-",
            "-.-.W./G.-.-./-.-.-.",
            "#####/#..W#/#G..#/#...#/#####",
            "#####//#..W#/ /#G..#/#...#/#####",
            "# # # # #/# - - W #/# G - - #/# A - - #/# # # # #",
            "#,#,#,#,#/#,.,.,W,#/#,G,.,.,#/#,.,.,.,#/#,#,#,#,#",
            "########/# Cave #/########/#####/#..W#/#G..#/#...#/#####",
        ],
    ),
    (".W./G.P/...", &["3/S.W.BS/G.BS.P/A.-.B"]),
    ("PWP/G.P/...", &["3/P.WB.P/GB.BS.P/A.-.B"]),
    ("W.G/P.P/...", &["3/W.G/P.P/..."]),
    (".W./..G/.../.P.", &["-W-/--G/---/-P-"]),
    (
        LIST,
        &[
            "NEW 4/W 1 3/G 2 3/P 3 1/END",
            "World 2/new 4 4/A 1 1/p,3,1/w,1,3/g,2,3/B 2 1",
            "% The cave/size(4)./wumpus(1,3). % asleep/gold(2, 3).pit([3,1])./%pit(2,2).",
        ],
    ),
];

#[test]
fn each_kind_gives_the_world_of_the_clean_file() {
    for (clean, texts) in SAME_AS {
        for text in texts.iter().flat_map(|text| saved(text)) {
            assert_eq!(read(&text), read(clean), "{text:?}");
        }
    }
}

#[test]
fn the_facts_of_a_prolog_program_are_read_and_its_rules_are_not() {
    let program = ":- dynamic pit/2.\n/* pit(4,4).\npit(2,2). */\nwumpus(1,3).\ngold(2,3).\n\
                   pit(3,1). safe(X,Y) :- \\+ pit(X,Y).\nproof :-\n  pit(1,2),\n  wumpus(4,4).\n";
    let (worlds, warnings) = read(program);
    assert_eq!(worlds, read(LIST).0);
    assert_eq!(warnings, ["line 4, column 1: the world has no size line; took 4x4"]);
}

#[test]
fn a_file_may_hold_several() {
    for (text, count) in [
        ("NEW 4\nW 1 3\nG 2 3\nEND\nNEW 3\nW 1 3\nG 2 3\nEND", 2),
        ("####\n#WG#\n#..#\n####\n\n####\n#GW#\n#..#\n####", 2),
        ("2\nW.G\nA.-\n3\n-.-.W\nG.-.-\nA.-.-", 2),
    ] {
        assert_eq!(read(text).0.len(), count, "{text:?}");
    }
}

#[test]
fn a_ruler_stays_a_title_beside_a_world_that_is_whole_without_it() {
    for (text, clean) in [
        ("..P.\nWG..\n....\n....\n----", "..P./WG../..../...."),
        ("Cave\n----\n..P.\nWG..\n....", "..P./WG../...."),
        ("WG\n..\n--\nGW\n..", "WG/../GW/.."),
    ] {
        let (worlds, warnings) = read(text);
        assert_eq!(worlds, read(clean).0, "{text:?}");
        assert!(warnings[0].contains("was read as a title"), "{warnings:?}");
    }
}

#[test]
fn signals_that_disagree_get_one_warning() {
    for (text, expected) in [
        ("3/S.S.W/G.-.S/A.-.-", "line 1, column 3: a stench has no wumpus beside it;"),
        ("3\n-.S.W\nG.-.-\nA.-.-", "line 3, column 5: a stench is missing beside a wumpus;"),
        ("3\n-.S.W\nG.B.S\nA.B.B", "line 3, column 3: a breeze has no pit beside it (and 2 more"),
    ] {
        let (worlds, warnings) = read(text);
        assert_eq!((worlds, warnings.len()), (read("..W/G../...").0, 1), "{text:?}");
        assert!(warnings[0].starts_with(expected), "{text:?} gave {warnings:?}");
    }
}

#[test]
fn what_cannot_be_played_is_refused_for_that_cause() {
    for (text, expected) in [
        ("--PW/WG--/----/----", "a second wumpus"),
        ("--P-/WG--/--A-/----", "the start (A or S) must be the bottom left"),
        ("--P-/WG--/----/---S", "the start (A or S) must be the bottom left"),
        ("--P-/-G--/----/----", "has no wumpus"),
        ("--P-/WG--/----/---", "the row has 3 tiles"),
        ("--P-/WG--/----/-X--", "'X' is not a tile"),
        ("0,0,P,none/W,G,0,0/0,0,0,0", "'none' is not a tile"),
        ("3/W.S.W/G.-.S/A.-.-", "a second wumpus"),
        ("3/A.S.W/G.-.S/-.-.-", "the start (A or S) must be the bottom left"),
        ("4/-.S.W/G.-.S/A.-.-", "the count is 4, but the text holds 1 world of size 3x3"),
        ("#####/#..W#/#G#.#/#...#/#####", "a wall (#) is inside the board"),
        ("#####/#..W#/#G..#/#...#/#####/#...#/#####", "a wall (#) is inside the board"),
        ("#####/#..W#/#G../#...#/#####", "the border of walls (#) has a gap"),
        ("#####/#..W#/#G..#/#...#", "the border of walls (#) has a gap"),
        ("#####/#W.W#/#G..#/#...#/#####", "a second wumpus"),
        ("NEW 4/W 1 3/W 2 2/G 2 3/END", "a second wumpus"),
        ("NEW 4/A 2 1/W 1 3/G 2 3/END", "the start must be the bottom left"),
        ("NEW 4/W 1 3/G 2 3/P31/END", "'P31' is not size"),
        ("NEW 4/W 0 2/G 2 3/END", "this format counts from 1"),
        ("wumpus(1,3)./gold(2,3)./pti(3,1).", "'pti' is not size"),
        ("wumpus(1,3)./gold(2,3)./agent(2,2).", "the start must be the bottom left"),
    ] {
        for text in saved(text) {
            let error = read_worlds(&text, None).map(|read| read.items).unwrap_err().to_string();
            assert!(error.contains(expected), "{text:?} gave {error}");
        }
    }
    let error = read_worlds("#####\n#..W#\n#G#.#\n#...#\n#####", None).unwrap_err();
    assert_eq!(error.at.unwrap().to_string(), "line 3, column 3");
}

#[test]
fn repeated_warnings_are_counted_and_not_listed() {
    let (_, warnings) = read(&format!("{}WG\n..", "xy\n".repeat(1000)));
    assert_eq!((warnings.len(), &*warnings[20]), (21, "and 980 more warnings like these"));
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn mangled_text_gives_worlds_or_a_printable_error(
        text in mangled(prop::sample::select(
            SAME_AS.iter().flat_map(|pair| pair.1).flat_map(|text| saved(text)).collect::<Vec<_>>(),
        )),
    ) {
        match read_worlds(&text, None) {
            Ok(found) => {
                let again = read_worlds(&grid_text(&found.items[0]), Some(found.items[0].variant()));
                prop_assert_eq!(&again.unwrap().items[..], &found.items[..1]);
            }
            Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
        }
    }
}
