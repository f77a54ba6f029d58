//! The least of PDF that prints rectangles and text at true size.

const POINTS_PER_METRE: f32 = 72.0 / 0.0254;

/// Places are in metres from the bottom left corner.
#[derive(Default)]
pub(super) struct Page(String);

impl Page {
    /// Adds to the shape that [`Self::fill`] or [`Self::dash`] then draws.
    pub(super) fn rectangle(&mut self, [x, y]: [f32; 2], [width, height]: [f32; 2]) {
        let [x, y, width, height] = [x, y, width, height].map(|length| length * POINTS_PER_METRE);
        self.0 += &format!("{x:.3} {y:.3} {width:.3} {height:.3} re\n");
    }

    pub(super) fn fill(&mut self) {
        self.0 += "f\n";
    }

    pub(super) fn dash(&mut self) {
        self.0 += "0.6 G [3 3] 0 d S\n";
    }

    /// `text` must be ASCII with no backslash, and its brackets must pair up.
    pub(super) fn text(&mut self, place: [f32; 2], points: f32, text: &str) {
        let [x, y] = place.map(|length| length * POINTS_PER_METRE);
        self.0 += &format!("BT /F {points} Tf {x:.1} {y:.1} Td ({text}) Tj ET\n");
    }
}

/// `paper` is its width and height, in metres.
pub(super) fn document(pages: &[Page], paper: [f32; 2]) -> String {
    let [width, height] = paper.map(|length| length * POINTS_PER_METRE);
    // Objects are numbered from 1. After the first two, each page has two.
    let number_of = |page: usize| 3 + 2 * page;
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", number_of(page))).collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R /ViewerPreferences << /PrintScaling /None >> >>".into(),
        format!(
            "<< /Type /Pages /Kids [{kids}] /Count {} /MediaBox [0 0 {width:.2} {height:.2}] \
             /Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >> >>",
            pages.len()
        ),
    ];
    for (page, Page(content)) in pages.iter().enumerate() {
        objects
            .push(format!("<< /Type /Page /Parent 2 0 R /Contents {} 0 R >>", number_of(page) + 1));
        objects.push(format!("<< /Length {} >>\nstream\n{content}\nendstream", content.len()));
    }

    let (mut file, mut offsets) = (String::from("%PDF-1.6\n"), String::new());
    for (number, object) in (1..).zip(&objects) {
        offsets += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (count, start) = (objects.len() + 1, file.len());
    format!(
        "{file}xref\n0 {count}\n0000000000 65535 f \n{offsets}\
         trailer\n<< /Size {count} /Root 1 0 R >>\nstartxref\n{start}\n%%EOF\n"
    )
}
