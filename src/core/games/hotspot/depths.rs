//! How deep in a search each board lies, kept without hashing: a board's place is found by counting.
//!
//! Jumps keep the number of robots of each colour. So a board is fixed by where its red and blue
//! robots stand, which picks a block, and by which of the other tiles are green, which has a rank
//! among all such choices. Blocks are made when first reached, so a short search stays small.

use super::layout::{Layout, TILES, Tiles};

/// The place of each set of tiles among those of its size, in numerical order. The sets within the
/// lowest n tiles therefore come first, with no gaps.
static RANK: [u16; 1 << TILES] = {
    let (mut rank, mut seen) = ([0; 1 << TILES], [0; TILES + 1]);
    let mut set = 0;
    while set < rank.len() {
        let size = set.count_ones() as usize;
        rank[set] = seen[size];
        seen[size] += 1;
        set += 1;
    }
    rank
};

/// `SQUEEZE[gone][bits]` is `bits` with the places in `gone` taken out and the rest closed up.
static SQUEEZE: [[u8; 256]; 256] = {
    let mut squeeze = [[0; 256]; 256];
    let mut entry = 0;
    while entry < 256 * 256 {
        let (gone, bits) = (entry / 256, entry % 256);
        let rest = squeeze[gone >> 1][bits >> 1];
        squeeze[gone][bits] = if gone & 1 == 1 { rest } else { rest << 1 | (bits & 1) as u8 };
        entry += 1;
    }
    squeeze
};

/// Two to the power of the number of places that `SQUEEZE` keeps.
static KEPT: [u16; 256] = {
    let mut kept = [0; 256];
    let mut gone = 0;
    while gone < kept.len() {
        kept[gone] = 1 << (gone as u8).count_zeros();
        gone += 1;
    }
    kept
};

/// A number of jumps.
pub(super) type Depth = u16;

const UNSEEN: Depth = Depth::MAX;
/// Enough room for nearly any search.
const USUAL_BOARDS: usize = 1 << 20;
const NO_BLOCK: u32 = 0;

/// The least depth found so far for each board with one number of green and one of blue robots.
pub(super) struct Depths {
    /// Where each block starts in `depths`.
    blocks: Vec<u32>,
    block_size: usize,
    depths: Vec<Depth>,
    /// Room for the result of [`Self::expand`].
    improved: Vec<Layout>,
}

impl Depths {
    /// Puts `sources` at depth 0: at least one board, and all with the same robots.
    pub(super) fn new(sources: &[Layout]) -> Self {
        let [red_and_blue, green] =
            [sources[0].red_and_blue(), sources[0].green()].map(Tiles::count_ones);
        let mut depths = Self {
            blocks: vec![NO_BLOCK; block_count(red_and_blue)],
            block_size: choose(TILES as u32 - red_and_blue, green),
            // Padding, so that no block starts at `NO_BLOCK`.
            depths: vec![UNSEEN],
            improved: Vec::new(),
        };
        // Growing would copy; reserved pages cost nothing until they are used.
        depths.depths.reserve(USUAL_BOARDS);
        for &source in sources {
            *depths.slot(source) = 0;
        }
        depths
    }

    /// Makes the `jumps` from `boards`, which lie at `depth`. Returns the boards that this brings
    /// nearer than they were, each once.
    pub(super) fn expand<J: Iterator<Item = Layout>>(
        &mut self,
        boards: &[Layout],
        depth: Depth,
        jumps: impl Fn(Layout) -> J,
    ) -> &[Layout] {
        /// Four rows and four columns, each with at most two jumps either way.
        const MOST_JUMPS: usize = 32;

        let mut improved = std::mem::take(&mut self.improved);
        let mut count = 0;
        for &layout in boards {
            if improved.len() < count + MOST_JUMPS {
                improved.resize(count + 8 * MOST_JUMPS, layout);
            }
            for successor in jumps(layout) {
                // Whether a board is new is a coin toss to the branch predictor, so do not branch:
                // write every board, and step past the new ones.
                let slot = self.slot(successor);
                let before = *slot;
                *slot = before.min(depth + 1);
                improved[count] = successor;
                count += usize::from(depth + 1 < before);
            }
        }
        self.improved = improved;
        &self.improved[..count]
    }

    #[inline(always)]
    pub(super) fn is_at(&self, layout: Layout, depth: Depth) -> bool {
        let block = self.blocks[block_number(layout)];
        block != NO_BLOCK && self.depths[block as usize + green_rank(layout)] == depth
    }

    #[inline(always)]
    fn slot(&mut self, layout: Layout) -> &mut Depth {
        let number = block_number(layout);
        let block = match self.blocks[number] {
            NO_BLOCK => self.add_block(number),
            block => block,
        };
        &mut self.depths[block as usize + green_rank(layout)]
    }

    #[cold]
    fn add_block(&mut self, number: usize) -> u32 {
        let block = self.depths.len();
        self.depths.resize(block + self.block_size, UNSEEN);
        self.blocks[number] = block as u32;
        block as u32
    }
}

/// How many numbers [`block_number`] needs for this many red and blue robots.
pub(super) fn block_count(red_and_blue: u32) -> usize {
    choose(TILES as u32, red_and_blue) * TILES
}

/// A number for each way to place the red and the blue robots.
#[inline(always)]
pub(super) fn block_number(layout: Layout) -> usize {
    usize::from(RANK[usize::from(layout.red_and_blue())]) * TILES
        + layout.red().trailing_zeros() as usize
}

#[inline(always)]
fn green_rank(layout: Layout) -> usize {
    let [gone_low, gone_high] = layout.red_and_blue().to_le_bytes().map(usize::from);
    let [low, high] = layout.occupied().to_le_bytes().map(usize::from);
    let [low, high] = [SQUEEZE[gone_low][low], SQUEEZE[gone_high][high]].map(u16::from);
    usize::from(RANK[usize::from(low + high * KEPT[gone_low])])
}

fn choose(n: u32, k: u32) -> usize {
    (0..k).fold(1, |ways, i| ways * (n - i) as usize / (i + 1) as usize)
}
