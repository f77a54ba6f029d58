//! What the output can show.

use anstyle::Style;
use console::Term;
use womper_core::games::grid::Heading;

use crate::view::frame::Piece;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Look {
    /// Colours, line drawing and cursor movement. Without them the pictures are plain ASCII.
    pub is_rich: bool,
    pub columns: usize,
    pub rows: usize,
}

impl Look {
    pub const PLAIN: Self = Self { is_rich: false, columns: 100, rows: usize::MAX };

    pub fn of_stdout() -> Self {
        let Some((rows, columns)) = Term::stdout().size_checked() else { return Self::PLAIN };
        let setting = |name| std::env::var_os(name).unwrap_or_default();
        let is_rich = setting("NO_COLOR").is_empty() && setting("TERM") != "dumb";
        Self { is_rich, columns: columns.into(), rows: rows.into() }
    }

    pub(super) fn paint(self, ink: Style, text: &str) -> String {
        let style = if self.is_rich { ink } else { Style::new() };
        format!("{style}{text}{style:#}")
    }

    /// The way that the robot faces.
    pub(super) fn arrow(self, robot: &Piece) -> char {
        let arrows = if self.is_rich { ['►', '▲', '◄', '▼'] } else { ['>', '^', '<', 'v'] };
        arrows[Heading::nearest(robot.place.yaw) as usize]
    }

    /// The mark of an explored or empty tile.
    pub(super) fn dot(self) -> &'static str {
        if self.is_rich { "·" } else { "." }
    }
}

/// The terminal's own sixteen colours, which suit its background. No meaning rests on them alone.
pub(super) mod ink {
    use anstyle::{AnsiColor, Style};

    pub const PLAIN: Style = Style::new();
    pub const FAINT: Style = PLAIN.dimmed();
    pub const STRONG: Style = PLAIN.bold();
    pub const GOOD: Style = AnsiColor::Green.on_default().bold();
    pub const CAUTION: Style = AnsiColor::Magenta.on_default();
    pub const DANGER: Style = AnsiColor::Red.on_default().bold();
    pub const GOLD: Style = AnsiColor::Yellow.on_default().bold();
    pub const ACCENT: Style = AnsiColor::Cyan.on_default();

    /// A robot: a block of its colour.
    pub fn block(colour: AnsiColor) -> Style {
        colour.on_default().bold().invert()
    }
}
