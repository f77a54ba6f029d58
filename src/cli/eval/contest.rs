//! `womper eval --contest`: a program reads one Hot Spot board, and prints the fewest jumps.

use indicatif::ProgressBar;
use itertools::Itertools;
use womper_classroom::{Forfeit, ProgramOptions, fewest_jumps};
use womper_core::games::hotspot::Layout;
use womper_core::pick::{seed_of_text, shuffled};
use womper_core::protocol::State;

use super::hot_spot::Game;

const USUAL_SET: &str = include_str!("../../../worlds/contest.txt");
/// A program that hangs or crashes on so many boards, and answers none, is tried on no more.
const MOST_BREAKDOWNS: usize = 10;

/// Each board, with the comment above it: the rule that it tests.
pub(super) fn usual_boards() -> impl Iterator<Item = (Layout, &'static str)> {
    USUAL_SET.split("\n# ").skip(1).flat_map(|part| {
        let (rule, boards) = part.split_once('\n').unwrap_or_default();
        boards.split_whitespace().map(move |board| {
            let rows = board.split('/').map(String::from).collect_vec();
            (Layout::from_rows(&rows).expect("the built-in boards are legal"), rule)
        })
    })
}

/// `boards` come with their fewest jumps.
pub(super) fn play(
    program: &Result<ProgramOptions, Forfeit>,
    boards: &[(Layout, Option<usize>)],
    progress: &ProgressBar,
) -> Vec<Game> {
    // Generated boards rise by a jump at a time, and a program could count them in a file.
    let rows: String = boards.iter().flat_map(|board| board.0.rows()).collect();
    let mut games: Vec<Game> = Vec::new();
    for index in shuffled(boards.len(), seed_of_text(&rows)) {
        let (board, fewest) = boards[index];
        let breakdown = |game: &Game| game.forfeit.clone().filter(|it| it.is_breakdown);
        let first = games.get(..MOST_BREAKDOWNS);
        let given_up = first.and_then(|it| it.iter().map(breakdown).collect::<Option<Vec<_>>>());
        let answer = match (program, given_up) {
            (Err(forfeit), _) => Err(forfeit.clone()),
            (_, Some(mut breakdowns)) => Err(breakdowns.remove(0)),
            (Ok(options), None) => fewest_jumps(options, board),
        };
        let right = fewest.map_or(-1, |jumps| jumps as i64);
        let forfeit = match answer {
            Ok(answer) if answer == right => None,
            Ok(answer) => Some(wrong_answer(board, answer, right)),
            Err(ref forfeit) => Some(forfeit.clone()),
        };
        let jumps = answer.ok().and_then(|answer| answer.try_into().ok());
        let state = if fewest.is_some() { State::Won } else { State::Unsolvable };
        games.push(Game { index, state, jumps, fewest, forfeit });
        progress.inc(1);
    }
    games
}

fn wrong_answer(board: Layout, answer: i64, right: i64) -> Forfeit {
    // Any other board is the teacher's secret.
    let cause = match usual_boards().find(|usual| usual.0 == board) {
        Some((_, rule)) => {
            format!("it answered {answer} for {}, and not {right}. {rule}", board.rows().join("/"))
        }
        None => format!("it answered {answer}, and not {right}"),
    };
    Forfeit::new(cause)
}
