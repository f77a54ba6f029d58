//! Line charts side by side, as one SVG picture.

const PANEL_WIDTH: f64 = 280.0;
const HEIGHT: f64 = 230.0;
/// The plot's edges within a panel.
const LEFT: f64 = 45.0;
const RIGHT: f64 = 260.0;
const TOP: f64 = 40.0;
const BOTTOM: f64 = 180.0;
/// Each axis is cut into this many parts.
const PARTS: u8 = 4;

pub struct Panel {
    pub title: &'static str,
    /// The least top of the vertical axis, which starts at 0.
    pub top: f64,
    pub points: Vec<Point>,
}

pub struct Point {
    pub x: f64,
    pub y: f64,
    pub error: f64,
}

pub fn svg(x_title: &str, panels: &[Panel]) -> String {
    let width = PANEL_WIDTH * panels.len() as f64;
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {HEIGHT}" font-family="sans-serif" font-size="12" text-anchor="middle">"#
        ),
        r#"<rect width="100%" height="100%" fill="white"/>"#.to_owned(),
    ];
    for (index, panel) in panels.iter().enumerate() {
        parts.push(format!(r#"<g transform="translate({})">"#, PANEL_WIDTH * index as f64));
        parts.extend(panel.shapes(x_title));
        parts.push("</g>".to_owned());
    }
    parts.join("\n") + "\n</svg>\n"
}

impl Panel {
    fn shapes(&self, x_title: &str) -> Vec<String> {
        let last_x = self.points.iter().map(|point| point.x).fold(0.0, f64::max);
        let top = self.points.iter().map(|point| point.y + point.error).fold(self.top, f64::max);
        let across = |x: f64| LEFT + (RIGHT - LEFT) * x / last_x;
        let up = |y: f64| BOTTOM - (BOTTOM - TOP) * y / top;
        let text =
            |x: f64, y: f64, text: &str| format!(r#"<text x="{x:.1}" y="{y:.1}">{text}</text>"#);
        let tick = |value: f64| ((value * 100.0).round() / 100.0).to_string();

        let middle = f64::midpoint(LEFT, RIGHT);
        let mut shapes =
            vec![text(middle, TOP - 18.0, self.title), text(middle, BOTTOM + 38.0, x_title)];
        for part in 0..=PARTS {
            let share = f64::from(part) / f64::from(PARTS);
            let (x, y) = (last_x * share, top * share);
            shapes.extend([
                format!(r##"<path d="M{LEFT} {:.1}H{RIGHT}" stroke="#ddd"/>"##, up(y)),
                text(LEFT - 22.0, up(y) + 4.0, &tick(y)),
                text(across(x), BOTTOM + 18.0, &tick(x)),
            ]);
        }
        let (mut line, mut bars) = (Vec::new(), String::new());
        for &Point { x, y, error } in &self.points {
            let (x, low, high, y) = (across(x), up(y - error), up(y + error), up(y));
            line.push(format!("{x:.1} {y:.1}"));
            bars += &format!("M{x:.1} {low:.1}V{high:.1}");
            shapes.push(format!(r##"<circle cx="{x:.1}" cy="{y:.1}" r="2.5" fill="#1b63b0"/>"##));
        }
        let line = line.join("L");
        shapes.push(format!(
            r##"<path d="M{line}{bars}" fill="none" stroke="#1b63b0" stroke-width="1.5"/>"##
        ));
        shapes
    }
}
