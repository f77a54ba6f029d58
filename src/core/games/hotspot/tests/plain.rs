//! The rules and the search written the obvious way, sharing nothing with the product.
//! The tests use them as an oracle, and `benches/hotspot.rs` as its baseline.

use std::collections::{HashSet, VecDeque};

/// `R`, `G`, `B` or `.` for each tile, top row first.
pub type Board = [u8; 16];
/// A row from the top, and a column.
pub type Square = (i32, i32);

const DIRECTIONS: [Square; 4] = [(0, 1), (0, -1), (1, 0), (-1, 0)];

pub fn board(text: &str) -> Board {
    let tiles: Vec<u8> = text.bytes().filter(|tile| b"RGB.".contains(tile)).collect();
    tiles.try_into().expect("a board has 16 tiles")
}

fn at(board: &Board, (row, column): Square) -> Option<u8> {
    let inside = (0..4).contains(&row) && (0..4).contains(&column);
    inside.then(|| board[(row * 4 + column) as usize])
}

/// Calls `found` with the two ends of each legal jump, and the board after it.
pub fn for_each_jump(board: &Board, mut found: impl FnMut(Square, Square, Board)) {
    for (from, &robot) in (0..).zip(board).filter(|&(_, &tile)| tile != b'.') {
        for (down, right) in DIRECTIONS {
            let square = |tiles| (from / 4 + down * tiles, from % 4 + right * tiles);
            let length = (1..4).find(|&tiles| at(board, square(tiles)) == Some(b'.'));
            let Some(to) = length.filter(|&length| length > 1).map(square) else { continue };
            let mut after = *board;
            after.swap(from as usize, (to.0 * 4 + to.1) as usize);
            let clashes = |(down, right): Square| {
                let pair = (robot, at(&after, (to.0 + down, to.1 + right)));
                matches!(pair, (b'B', Some(b'B' | b'R')) | (b'R', Some(b'B')))
            };
            if !DIRECTIONS.into_iter().any(clashes) {
                found(square(0), to, after);
            }
        }
    }
}

/// Breadth-first search with a hash set.
pub fn fewest_jumps(start: Board) -> Option<usize> {
    let mut seen = HashSet::from([start]);
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((board, jumps)) = queue.pop_front() {
        if board[0] == b'R' {
            return Some(jumps);
        }
        for_each_jump(&board, |_, _, after| {
            if seen.insert(after) {
                queue.push_back((after, jumps + 1));
            }
        });
    }
    None
}
