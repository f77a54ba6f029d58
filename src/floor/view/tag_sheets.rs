//! The tags as a PDF file to print at true size, one to a sheet.

use womper_robot::vision::{PATTERN_CELLS, Pattern, SQUARE_CELLS, Tag, TagKind};

use super::pdf::{Page, document};

/// In metres, as are all lengths here. A tag's white margin may reach where no printer prints.
const PAPER_EDGE: f32 = 0.004;
const TEXT_LEFT: f32 = 0.02;
const RULER: f32 = 0.1;

pub struct TagSheet {
    pub tag: Tag,
    /// The side of the black square.
    pub size: f64,
}

#[derive(Debug, thiserror::Error)]
pub enum SheetError {
    #[error("womper does not use tag {}; it has 0-3, 10-25, 30-37, 40, 41 and 50-304", .0.0)]
    Unused(Tag),
    #[error("a tag of {size} m does not fit on this paper, which takes up to {most:.3} m")]
    TooLarge { size: f64, most: f32 },
}

/// `paper` is its width and height.
pub fn tag_sheets(sheets: &[TagSheet], paper: [f32; 2]) -> Result<Vec<u8>, SheetError> {
    let pages: Vec<Page> =
        sheets.iter().map(|sheet| sheet.draw(paper)).collect::<Result<_, _>>()?;
    Ok(document(&pages, paper).into_bytes())
}

impl TagSheet {
    /// The tag is in the very middle, so the sheet can be centred by its edges.
    fn draw(&self, [width, height]: [f32; 2]) -> Result<Page, SheetError> {
        let (tag, size) = (self.tag, self.size);
        let (pattern, kind) = Pattern::of(tag).zip(tag.kind()).ok_or(SheetError::Unused(tag))?;
        let cell = size as f32 / SQUARE_CELLS as f32;
        let side = cell * PATTERN_CELLS as f32;
        let room = width - 2.0 * PAPER_EDGE;
        if side > room {
            let most = (room / side * size as f32 * 1e3).floor() / 1e3;
            return Err(SheetError::TooLarge { size, most });
        }
        let (left, top) = ((width - side) / 2.0, (height + side) / 2.0);
        let mut page = Page::default();
        // One path for all the cells, so that no hairline shows between them.
        for (row, column) in itertools::iproduct!(0..PATTERN_CELLS, 0..PATTERN_CELLS) {
            if !pattern.is_white(column, row) {
                let corner = [left + column as f32 * cell, top - (row + 1) as f32 * cell];
                page.rectangle(corner, [cell, cell]);
            }
        }
        page.rectangle([TEXT_LEFT, 0.012], [RULER, 0.001]);
        page.fill();

        let title = format!("{}: {}", tag.0, tag.label());
        page.text([TEXT_LEFT, height - 0.024], 26.0, &title);
        page.text([TEXT_LEFT, 0.028], 11.0, instruction(tag, kind));
        let check =
            format!("Print at 100%. The black square is {size} m wide, and the bar below 10 cm.");
        page.text([TEXT_LEFT, 0.018], 11.0, &check);
        if tag.is_robot() {
            // The cut keeps the name and the front with the tag.
            let strip = 0.012;
            page.text([left + 0.004, top + 0.004], 13.0, &format!("^ FRONT ^     {title}"));
            page.rectangle([left, top - side], [side, side + strip]);
            page.dash();
        }
        Ok(page)
    }
}

fn instruction(tag: Tag, kind: TagKind) -> &'static str {
    match kind {
        TagKind::Floor => {
            "Tape it flat, any way round, on the middle of the tile diagonally outside this corner."
        }
        TagKind::Robot(_) if tag == Tag::RED => {
            "Also for Wumpus. Cut along the dashes. Fix it level, with the square centred over the axle."
        }
        TagKind::Robot(_) => {
            "Cut along the dashes. Fix it level, with the square centred over the axle."
        }
        TagKind::Wumpus | TagKind::Gold | TagKind::Pit => "Lay it flat on its tile, any way round.",
    }
}
