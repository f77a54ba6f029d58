/// A place in a text as an editor shows it: both count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[display("line {line}, column {column}")]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

impl Position {
    pub fn error(self, problem: impl Into<String>) -> TextError {
        TextError { at: Some(self), problem: problem.into() }
    }
}

/// What is wrong with a text, and where. Any of the text that it quotes is already printable.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{problem}", at.map(|at| format!("{at}: ")).unwrap_or_default())]
pub struct TextError {
    /// `None` when the fault lies with the text as a whole.
    pub at: Option<Position>,
    pub problem: String,
}

impl TextError {
    pub fn whole(problem: impl Into<String>) -> Self {
        Self { at: None, problem: problem.into() }
    }
}
