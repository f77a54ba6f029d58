//! Boards and worlds from a file, from standard input, or typed in place of a file's name.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use crate::games::hotspot::{self, Layout};
use crate::games::puzzle::Puzzle;
use crate::games::text::{
    self, Alphabet, MAX_TEXT_BYTES, Parsed, TextError, Word, counted, printable,
};
use crate::games::wumpus::{self, SetRules, Variant, World};

/// The path that stands for standard input.
pub const STANDARD_INPUT: &str = "-";

/// What is wrong with a source, under its name. The message is printable.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name}: {problem}")]
pub struct FileError {
    name: String,
    problem: String,
}

/// The text of a file or of standard input, in whatever encoding it was saved.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    let fail = |problem: String| FileError { name: name_of(path), problem };
    let bytes = read_bytes(path, MAX_TEXT_BYTES as u64).map_err(|error| {
        fail(match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => "no such file".to_owned(),
            ErrorKind::IsADirectory => "this is a folder, not a file".to_owned(),
            _ => error.to_string(),
        })
    })?;
    if bytes.len() > MAX_TEXT_BYTES {
        return Err(fail(format!("the file is over the limit of {} MiB", MAX_TEXT_BYTES >> 20)));
    }
    let text = text::decode(&bytes);
    if text.contains('\0') {
        let problem =
            "this is not plain text (it holds NUL bytes); save it as text or CSV in UTF-8";
        return Err(fail(problem.to_owned()));
    }
    Ok(text.into_owned())
}

/// The bytes of a file or of standard input. Stops one byte past `limit`, so that an endless stream
/// can be refused too.
pub fn read_bytes(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let input: Box<dyn Read> = match path.to_str() {
        Some(STANDARD_INPUT) => Box::new(io::stdin()),
        _ => Box::new(File::open(path)?),
    };
    let mut bytes = Vec::new();
    input.take(limit + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Every Hot Spot board in `source`: a path, or the text itself.
pub fn layouts(source: &Path) -> Result<Parsed<Layout>, FileError> {
    load(source, hotspot::read_layouts)
}

/// Every Wumpus world in `source`, with the rules of its set. With no `variant`, the format decides.
pub fn worlds(
    source: &Path,
    variant: Option<Variant>,
) -> Result<Parsed<(World, SetRules)>, FileError> {
    load(source, |text| {
        let rules = SetRules::of_file(text);
        Ok(wumpus::read_worlds(text, variant)?.map(|world| (world, rules)))
    })
}

/// The Wumpus world in `source`, and warnings. With no `variant`, the format decides.
pub fn world(source: &str, variant: Option<Variant>) -> Result<(World, Vec<String>), FileError> {
    first(source, "world", |text| wumpus::read_worlds(text, variant))
}

/// The world or the board in `source`, whichever it holds, and warnings.
pub fn puzzle(source: &str, variant: Option<Variant>) -> Result<(Puzzle, Vec<String>), FileError> {
    first(source, "game", |text| read_puzzles(text, variant.map(Some)))
}

/// The same, with the rules of its set. `game` is as for [`typed_puzzle`].
pub fn puzzle_of_set(
    source: &str,
    game: Option<Option<Variant>>,
) -> Result<((Puzzle, SetRules), Vec<String>), FileError> {
    first(source, if game == Some(None) { "board" } else { "game" }, |text| {
        let rules = if game == Some(None) { SetRules::default() } else { SetRules::of_file(text) };
        Ok(read_puzzles(text, game)?.map(|puzzle| (puzzle, rules)))
    })
}

/// The world or the board that `text` itself holds. `game` is `Some(None)` for Hot Spot.
pub fn typed_puzzle(text: &str, game: Option<Option<Variant>>) -> Result<Puzzle, TextError> {
    Ok(read_puzzles(text, game)?.items.swap_remove(0))
}

fn read_puzzles(text: &str, game: Option<Option<Variant>>) -> Result<Parsed<Puzzle>, TextError> {
    let worlds = |variant| Ok(wumpus::read_worlds(text, variant)?.map(Puzzle::Wumpus));
    let boards = || Ok(hotspot::read_layouts(text)?.map(Puzzle::HotSpot));
    match game {
        Some(None) => boards(),
        Some(variant) => worlds(variant),
        None => worlds(None).or_else(|error| {
            boards().map_err(|other| if leans_to_hot_spot(text) { other } else { error })
        }),
    }
}

/// Which game a faulty text was meant for, by the letters in its rows.
fn leans_to_hot_spot(text: &str) -> bool {
    let lines = text::lines(text).unwrap_or_default();
    let letters = |alphabet: Alphabet| -> usize {
        let words = lines.iter().flat_map(|line| line.words()).map(|word| word.text);
        let rows = words.filter(|word| word.chars().filter(|&c| !alphabet.knows(c)).count() <= 1);
        rows.flat_map(str::chars).filter(|&c| c.is_alphabetic() && alphabet.knows(c)).count()
    };
    // A world's breezes are written as B, like blue robots.
    let is_wumpus_row = |word: Word| {
        let word = word.text.to_uppercase();
        word.contains('W') && word.chars().all(|c| !c.is_alphabetic() || "WGPASB".contains(c))
    };
    letters(hotspot::ALPHABET) > letters(wumpus::ALPHABET)
        && !lines.iter().flat_map(|line| line.words()).any(is_wumpus_row)
}

fn first<T>(
    source: &str,
    noun: &str,
    read: impl Fn(&str) -> Result<Parsed<T>, TextError>,
) -> Result<(T, Vec<String>), FileError> {
    let source = Path::new(source);
    let Parsed { mut items, mut warnings } = load(source, read)?;
    if items.len() > 1 {
        let (name, all) = (name_of(source), counted(items.len(), noun));
        warnings.push(format!("{name}: took the first of {all}"));
    }
    Ok((items.swap_remove(0), warnings))
}

/// A file of that name comes first. Failing that, the name may be the text itself.
fn load<T>(
    source: &Path,
    read: impl Fn(&str) -> Result<Parsed<T>, TextError>,
) -> Result<Parsed<T>, FileError> {
    let name = name_of(source);
    let typed = source.to_str().filter(|&text| text != STANDARD_INPUT && !source.exists());
    let result = match typed.map(|text| (text, read(text))) {
        Some((text, result)) if result.is_ok() || looks_typed(text) => result,
        _ => read(&read_text(source)?),
    };
    match result {
        Ok(Parsed { items, warnings }) => {
            let warnings = warnings.iter().map(|warning| format!("{name}: {warning}")).collect();
            Ok(Parsed { items, warnings })
        }
        Err(error) => Err(FileError { name, problem: error.to_string() }),
    }
}

/// Whether this is likelier a board with a mistake in it than the name of a missing file.
fn looks_typed(source: &str) -> bool {
    const SHORTEST_BOARD: usize = 8;
    const MOST_SLIPS: usize = 2;

    let words: Vec<&str> = source.split([' ', '\t', ',', ';', '/']).collect();
    let numbers = words.iter().filter(|word| word.parse::<i64>().is_ok()).count();
    let is_tile =
        |c: &char| hotspot::ALPHABET.knows(*c) || wumpus::ALPHABET.knows(*c) || "-#".contains(*c);
    let symbols = || words.iter().flat_map(|word| word.chars());
    let (tiles, all) = (symbols().filter(is_tile).count(), symbols().count());
    let is_relative_path = source.starts_with("../") || source.starts_with("./");

    source.contains('\n')
        || source.contains(")./")
        || (source.contains(' ') && numbers >= 3 && 2 * numbers >= words.len())
        || (tiles >= SHORTEST_BOARD && all - tiles <= MOST_SLIPS && !is_relative_path)
}

fn name_of(source: &Path) -> String {
    /// Text typed in place of a name can be long, and the cause must still fit in the message.
    const LONGEST_NAME: usize = 200;

    match &*source.to_string_lossy() {
        STANDARD_INPUT => "standard input".to_owned(),
        "" => "\"\"".to_owned(),
        name => printable(&name.chars().take(LONGEST_NAME).collect::<String>()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WORLD: &str = "..../WGP./..../..P.";
    const BOARD: &str = ".GR./..../..../....";

    fn layout(source: &str) -> Result<(Layout, Vec<String>), FileError> {
        first(source, "board", hotspot::read_layouts)
    }

    fn error(source: &str) -> String {
        puzzle(source, None).unwrap_err().to_string()
    }

    #[test]
    fn a_source_is_a_file_or_the_text_itself() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("saved.txt");
        for text in [WORLD, BOARD, "4 4/0 2/1 2/1/2 0", "size 4/wumpus 1 3/gold 2 3", "../WG/.."] {
            std::fs::write(&path, text.replace('/', "\r\n")).unwrap();
            assert_eq!(puzzle(path.to_str().unwrap(), None).unwrap(), puzzle(text, None).unwrap());
        }
    }

    #[test]
    fn the_game_is_told_from_the_content() {
        assert_eq!(puzzle(WORLD, None).unwrap().0, Puzzle::Wumpus(world(WORLD, None).unwrap().0));
        assert_eq!(puzzle(BOARD, None).unwrap().0, Puzzle::HotSpot(layout(BOARD).unwrap().0));
    }

    #[test]
    fn a_mistyped_path_is_a_missing_file() {
        for path in [
            "worlds/arna.txt",
            "../../../../map",
            "/no/such",
            "w",
            "lab 2/cave 1",
            "swamp.lay",
            "gaps/a.txt",
        ] {
            assert_eq!(error(path), format!("{path}: no such file"));
        }
        assert_eq!(error("games"), "games: this is a folder, not a file");
    }

    #[test]
    fn a_mistyped_board_gets_the_error_of_its_own_game() {
        assert!(error("..../WGX./..../..P.").contains("column 8: 'X' is not a tile; write W"));
        assert!(error(".GR./.X../..../....").contains("column 7: 'X' is not a tile; write R"));
        assert!(error("4 4/0 9/1 2/0").contains("the wumpus at 0 9 is outside"));
        assert!(error("3/B.B.W/G.B.W/A.B.B").contains("a second wumpus"));
        assert!(error("#####/#.#W#/#G..#/#...#/#####").contains("a wall (#) is inside"));
        assert!(error("..P./W.G#/..#./....").contains("column 9: a wall (#) is inside"));
        assert!(error("wumpus(1,3)./wumpus(2,2)./gold(2,3).").contains("a second wumpus"));
        assert!(error("4/-.-.P_G.-/W.-.-.-/-.-.-.-/-.-.P.-").contains("column 7: 'P_G' is not a"));
        assert!(error("size 4/wumpus 1 3").contains("has no gold"));
    }

    #[test]
    fn a_comment_that_may_be_a_row_with_a_wall_gets_a_warning() {
        let (_, warnings) = world("..P.\nW.G.\n#...\n....", None).unwrap();
        assert!(warnings[0].contains("line 3, column 1: # was read as the start of a comment"));
    }

    #[test]
    fn of_several_the_first_is_taken_with_a_warning() {
        let (first, warnings) = layout(&format!("{BOARD}\nR.../..../..../....")).unwrap();
        assert_eq!(first, layout(BOARD).unwrap().0);
        assert!(warnings[0].ends_with("took the first of 2 boards"), "{warnings:?}");
    }

    #[test]
    fn a_binary_file_is_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, b"PK\x03\x04\x14\0\0\0\x08\0xl/workbook.xml").unwrap();
        assert!(read_text(file.path()).unwrap_err().problem.contains("not plain text"));
    }

    #[test]
    fn a_file_past_the_limit_is_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(1 << 40).unwrap();
        assert!(read_text(file.path()).unwrap_err().problem.contains("limit of 8 MiB"));
    }
}
