//! What the output can show.

use anstyle::{AnsiColor, Style};
use console::Term;
use womper_core::games::grid::Heading;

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

    pub(super) fn paint(self, ink: Ink, text: &str) -> String {
        let style = if self.is_rich { ink.style() } else { Style::new() };
        format!("{style}{text}{style:#}")
    }

    pub(super) fn arrow(self, heading: Heading) -> char {
        let arrows = if self.is_rich { ['►', '▲', '◄', '▼'] } else { ['>', '^', '<', 'v'] };
        arrows[heading as usize]
    }

    /// The mark of an explored or empty tile.
    pub(super) fn dot(self) -> &'static str {
        if self.is_rich { "·" } else { "." }
    }
}

/// The terminal's own sixteen colours, which suit its background. No meaning rests on them alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Ink {
    #[default]
    Plain,
    Faint,
    Strong,
    Good,
    Caution,
    Danger,
    Gold,
    Accent,
    /// A robot: a block of its colour.
    Block(AnsiColor),
}

impl Ink {
    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Faint => Style::new().dimmed(),
            Self::Strong => Style::new().bold(),
            Self::Good => AnsiColor::Green.on_default().bold(),
            Self::Caution => AnsiColor::Magenta.on_default(),
            Self::Danger => AnsiColor::Red.on_default().bold(),
            Self::Gold => AnsiColor::Yellow.on_default().bold(),
            Self::Accent => AnsiColor::Cyan.on_default(),
            Self::Block(colour) => colour.on_default().bold().invert(),
        }
    }
}
