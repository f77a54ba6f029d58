use proptest::prelude::*;

use super::{any_board, layout, seeded};
use crate::games::hotspot::{Layout, read_layouts};
use crate::games::text::styles::{any_style, mangled};

const ROWS: [&str; 4] = [".GR.", "....", "B...", "...G"];

fn error(text: &str) -> String {
    read_layouts(text).unwrap_err().to_string()
}

#[test]
fn a_board_reads_the_same_however_it_was_typed() {
    for text in [
        ".GR.....B......G",
        ".gr./…./b…/…g",
        ".GR.\n… .\nB…\n…G\u{1a}",
        ".GR. .... B... ...G",
        r#"[".GR.", "....", "B...", "...G"]"#,
        "\t.GR.\t\n\t....\n\tB...\n\t...G",
        "\t. G R .\n\t. . . .\n\tB . . .\n\t. . . G",
        ",G,R,\n,,,\nB,,,\n,,,G",
        ".,G,R,.\n,,,\nB,.,.,.\n.,.,.,G",
        ",G,R,,,,,,B,,,,,,,G",
        ",G,R,,\n,,,,\nB,,,,\n,,,G,",
        "sep=;\nMy board;;;\n;;;\n.;G;R;.\n.;.;.;.\nB;.;.;.\n.;.;.;G\n;;;\n",
        ",,,,,\n,.,G,R,.,\n,.,.,.,.,\n,B,.,.,.,\n,.,.,.,G,",
        "| . | G | R | . |\n| . | . | . | . |\n| B | . | . | . |\n| . | . | . | G |",
        "Board 1...\n.GR. # red is here\n\n....\n\nB...\n# nearly\n...G\nSaved 2024/01/02",
        "1\n.GR.\r\r\n....\r\r\nB...\r\r\n...G",
    ] {
        assert_eq!(
            text.parse::<Layout>().map(|l| l.rows()),
            Ok(ROWS.map(String::from).into()),
            "{text}"
        );
    }
}

#[test]
fn numbers_between_boards_are_labels() {
    let board = ROWS.join("\n");
    assert_eq!(read_layouts(&format!("1\n{board}\n2\n{board}")).unwrap().items.len(), 2);
}

#[test]
fn an_error_names_the_cause_and_the_place() {
    for (text, expected) in [
        ("", "found no board: the input is empty"),
        ("hello", "line 1, column 1: found no board: 'h' is not a tile"),
        (".GX.\n..R.\n....\n....", "line 1, column 3: 'X' is not a tile"),
        ("GGXG\n..R.\n....\n....", "line 1, column 3: 'X' is not a tile"),
        ("0000\n..R.\n....\n....", "line 1, column 1: '0' is not a tile"),
        (".GR.\n----\n....\n....", "line 2, column 1: '-' is not a tile"),
        (".GR./..../.\x1b../....", "line 1, column 12: '\\u{1b}' is not a tile"),
        (".GR.\n...\n....\n....", "line 2, column 3: the row has 3 tiles, not 4"),
        (".GR.\n.....\n....\n....", "line 2, column 5: the row has 5 tiles, not 4"),
        (",,G,R,\n,,,,\n,,,,\n,,,,", "line 1, column 6: the row has 5 tiles, not 4"),
        (".GR.\n....\n....", "line 1, column 1: this board has 3 rows, not 4"),
        (".GR.\n....\n....\n....\n....", "line 5, column 1: this board has 1 row"),
        (".GR.\n....\n....\n\n....\n.GR.\n....\n....", "line 1, column 1: this board has 3 rows"),
        (".GG./..../..../....", "line 1, column 1: this board has no red robot"),
        (".GR.\n....\n.R..\n....", "line 3, column 2: a second red robot"),
        ("2\n.GR./..../..../....", "line 1, column 1: the count is 2, but the text holds 1 board"),
    ] {
        assert!(error(text).starts_with(expected), "{text:?} gave {}", error(text));
    }
}

#[test]
fn a_message_s_rows_are_named_as_rows() {
    let read = |rows: &[&str]| {
        let rows: Vec<String> = rows.iter().map(|&row| row.into()).collect();
        Layout::from_rows(&rows).map_err(|error| error.to_string())
    };
    assert_eq!(read(&ROWS), Ok(layout(&ROWS.concat())));
    assert_eq!(read(&[&ROWS.join("/")]), read(&ROWS));
    assert!(read(&[]).unwrap_err().contains("needs 4 rows"));
    let error = read(&[".GR.", "..\0.", "....", "...."]).unwrap_err();
    assert!(error.starts_with("row 2, column 3: '\\u{0}'"), "{error}");
    assert!(
        read(&[ROWS, ROWS].concat()).unwrap_err().starts_with("row 5, column 1: a second board")
    );
}

#[test]
fn robots_are_named_in_reading_order() {
    let robots = layout(&ROWS.concat()).robots();
    let named: Vec<String> = robots.iter().map(|r| format!("{} {}", r.name, r.tile)).collect();
    assert_eq!(named, ["green_1 (1,3)", "red (2,3)", "blue_1 (0,1)", "green_2 (3,0)"]);
}

#[test]
fn text_past_a_limit_is_refused() {
    assert!(error(&".".repeat(10_000)).contains("limit of 8192 characters"));
    assert!(error(&"\n".repeat(3 << 20)).contains("lines"));
    assert!(error(&" ".repeat(9 << 20)).contains("limit of 8 MiB"));
    let flood = Layout::from_rows(&vec![ROWS[0].to_owned(); 20_000]).unwrap_err();
    assert!(flood.to_string().contains("limit of 64 KiB"));
}

fn rows_of(boards: &[String]) -> Vec<Vec<String>> {
    boards.iter().map(|board| (0..4).map(|row| board[4 * row..][..4].into()).collect()).collect()
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn boards_read_back_in_any_style(
        boards in prop::collection::vec(any_board(), 1..4),
        style in any_style(),
    ) {
        let text = style.write(&rows_of(&boards));
        let read = read_layouts(&text).map(|read| read.items.iter().map(Layout::rows).collect());
        prop_assert_eq!(read, Ok(rows_of(&boards)), "{}", text);
    }

    #[test]
    fn mangled_text_gives_boards_or_a_printable_error(
        text in mangled((any_board(), any_style()).prop_map(|(b, style)| style.write(&rows_of(&[b])))),
    ) {
        match read_layouts(&text) {
            Ok(read) => prop_assert!(read.items.iter().all(|l| l.to_string().parse() == Ok(*l))),
            Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
        }
    }
}
