//! The tags as a PDF file to print at true size, one to a sheet.

use anyhow::bail;
use pdf_writer::{Content, Name, Pdf, Rect, Ref, Str};
use womper_robot::vision::{PATTERN_CELLS, Pattern, SQUARE_CELLS, Tag, TagKind};

const POINTS_PER_METRE: f32 = 72.0 / 0.0254;
const FONT: Name = Name(b"F");

/// In metres, as are all lengths here. A tag's white margin may reach where no printer prints.
const PAPER_EDGE: f32 = 0.004;
const TEXT_LEFT: f32 = 0.02;
const RULER: f32 = 0.1;

/// Each tag comes with the side of its black square. `paper` is the width and the height.
pub fn tag_sheets(tags: &[(Tag, f64)], paper: [f32; 2]) -> anyhow::Result<Vec<u8>> {
    let [width, height] = paper.map(|length| length * POINTS_PER_METRE);
    let mut next_id = Ref::new(1);
    let [catalog, tree, font] = [(); 3].map(|()| next_id.bump());
    let mut pdf = Pdf::new();
    let mut pages = Vec::new();
    for &(tag, size) in tags {
        let [page, content] = [(); 2].map(|()| next_id.bump());
        pdf.page(page).parent(tree).contents(content).resources().fonts().pair(FONT, font);
        pdf.stream(content, &sheet(tag, size, paper)?.finish());
        pages.push(page);
    }
    pdf.pages(tree)
        .count(pages.len() as i32)
        .kids(pages)
        .media_box(Rect::new(0.0, 0.0, width, height));
    pdf.type1_font(font).base_font(Name(b"Helvetica"));
    pdf.catalog(catalog)
        .pages(tree)
        .viewer_preferences()
        .pair(Name(b"PrintScaling"), Name(b"None"));
    Ok(pdf.finish())
}

/// The tag is in the very middle, so the sheet can be centred by its edges.
fn sheet(tag: Tag, size: f64, [width, height]: [f32; 2]) -> anyhow::Result<Content> {
    let Some((pattern, kind)) = Pattern::of(tag).zip(tag.kind()) else {
        bail!("womper does not use tag {}; it has 0-3, 10-25, 30-37, 40, 41 and 50-304", tag.0);
    };
    let cell = size as f32 / SQUARE_CELLS as f32;
    let side = cell * PATTERN_CELLS as f32;
    let room = width - 2.0 * PAPER_EDGE;
    if side > room {
        let most = (room / side * size as f32 * 1e3).floor() / 1e3;
        bail!("a tag of {size} m does not fit on this paper, which takes up to {most:.3} m");
    }
    let (left, top) = ((width - side) / 2.0, (height + side) / 2.0);
    let mut page = Content::new();
    // One path for all the cells, so that no hairline shows between them.
    for (row, column) in itertools::iproduct!(0..PATTERN_CELLS, 0..PATTERN_CELLS) {
        if !pattern.is_white(column, row) {
            let corner = [left + column as f32 * cell, top - (row + 1) as f32 * cell];
            rectangle(&mut page, corner, [cell, cell]);
        }
    }
    rectangle(&mut page, [TEXT_LEFT, 0.012], [RULER, 0.001]);
    page.fill_nonzero();

    let title = format!("{}: {}", tag.0, tag.label());
    text(&mut page, [TEXT_LEFT, height - 0.024], 26.0, &title);
    text(&mut page, [TEXT_LEFT, 0.028], 11.0, instruction(tag, kind));
    let check =
        format!("Print at 100%. The black square is {size} m wide, and the bar below 10 cm.");
    text(&mut page, [TEXT_LEFT, 0.018], 11.0, &check);
    if tag.is_robot() {
        // The cut keeps the name and the front with the tag.
        let strip = 0.012;
        text(&mut page, [left + 0.004, top + 0.004], 13.0, &format!("^ FRONT ^     {title}"));
        rectangle(&mut page, [left, top - side], [side, side + strip]);
        page.set_stroke_gray(0.6).set_dash_pattern([3.0, 3.0], 0.0).stroke();
    }
    Ok(page)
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

/// Places are from the bottom left corner of the paper.
fn rectangle(page: &mut Content, [x, y]: [f32; 2], [width, height]: [f32; 2]) {
    let [x, y, width, height] = [x, y, width, height].map(|length| length * POINTS_PER_METRE);
    page.rect(x, y, width, height);
}

fn text(page: &mut Content, place: [f32; 2], points: f32, ascii: &str) {
    let [x, y] = place.map(|length| length * POINTS_PER_METRE);
    page.begin_text().set_font(FONT, points).next_line(x, y).show(Str(ascii.as_bytes())).end_text();
}
