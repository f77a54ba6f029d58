//! `womper play --keyboard`: a person chooses the actions.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;

use anyhow::{Context, bail};
use console::{Key, Term};
use womper_classroom::{act_of, word};
use womper_core::games::hotspot::{self, Attempt, Hop, Layout};
use womper_core::games::text::counted;
use womper_core::games::wumpus::{Act, Advice, Grader, HOME, History, Setup, Witness};
use womper_core::outside::{ActionSource, Choice, Observation};
use womper_core::protocol::{self, Board, printable};
use womper_floor::view::terminal::{self, Look};
use womper_floor::view::{self, Frame};

/// The name of an agent that plays for a person.
pub(super) const NAME: &str = "person";

const CAVE_KEYS: &str = "f or ↑ forward, l or ← left, r or → right, s shoot, g grab, \
c climb out on (0,0), h hint, q quit";
const FLEET_KEYS: &str = "Bring R to the top left corner. Type a jump such as R left, G2 up or \
2,3 0,3; or hint, undo, unsolvable or quit.";
const LEFT: &str = "you left the game";

#[derive(Default)]
pub(super) struct Keyboard {
    /// For Wumpus.
    cave: Option<(Setup, Witness)>,
    grader: Option<Arc<Grader>>,
    history: History,
    /// The rows that the next picture draws over.
    drawn_rows: usize,
    pub hints: usize,
    /// The jumps made, even if the person then left.
    pub hops: Vec<Hop>,
}

impl Keyboard {
    pub(super) fn new(setup: Option<Setup>, grader: Option<Arc<Grader>>) -> Self {
        let cave = setup.map(|setup| (setup, Witness::new(setup)));
        Self { cave, grader, ..Self::default() }
    }

    /// Takes the last picture away.
    pub(super) fn clear(&mut self) -> io::Result<()> {
        match std::mem::take(&mut self.drawn_rows) {
            0 => Ok(()),
            rows => Term::stdout().clear_last_lines(rows),
        }
    }

    fn draw(&mut self, frame: &Frame, with_legend: bool, texts: &[&str]) -> io::Result<()> {
        let look = Look::of_stdout();
        let mut lines = terminal::board(frame, look, with_legend);
        let texts = texts.iter().filter(|text| !text.is_empty());
        lines.extend(texts.flat_map(|text| textwrap::wrap(text, look.columns)).map(String::from));
        self.clear()?;
        if is_interactive() && look.is_rich {
            self.drawn_rows = lines.len() + 1;
        }
        writeln!(io::stdout(), "\n{}", lines.join("\n"))
    }

    fn read_line(&mut self) -> io::Result<String> {
        let line = prompt("> ")?;
        self.drawn_rows += usize::from(self.drawn_rows > 0);
        Ok(line.map_or("quit".into(), |line| line.trim().to_lowercase()))
    }

    /// One key on a terminal, and elsewhere one line, as the word that it stands for.
    fn read_word(&mut self) -> io::Result<String> {
        let typed = match is_interactive().then(|| Term::stdout().read_key()).transpose()? {
            None => self.read_line()?,
            Some(Key::ArrowUp) => "f".into(),
            Some(Key::ArrowLeft) => "l".into(),
            Some(Key::ArrowRight) => "r".into(),
            Some(Key::Char('\x04')) => "q".into(),
            Some(Key::Char('?')) => "h".into(),
            Some(Key::Char(letter)) => letter.to_lowercase().to_string(),
            Some(_) => String::new(),
        };
        let words = ["forward", "left", "right", "shoot", "grab", "climb", "hint", "quit"];
        Ok(words.into_iter().find(|word| word[..1] == typed).map_or(typed, String::from))
    }

    fn ask_act(&mut self, turn: &Observation) -> anyhow::Result<Choice> {
        let (setup, mut witness) = self.cave.take().context(LEFT)?;
        let signals = protocol::wumpus::signals(&turn.percept);
        self.history.percepts.push(signals);
        // A percept that is refused adds nothing to what is known.
        let _ = witness.observe(signals);
        let mut note = if turn.bump { "Bump! A wall is in the way.".into() } else { String::new() };
        let mut advice: Option<Advice> = None;
        let act = loop {
            let route = advice.as_ref().map_or(&[][..], |advice| &advice.route);
            let frame = view::position(setup, &self.history, self.history.acts.len(), route);
            let heading = format!("{}, step {}. {CAVE_KEYS}", frame.title, turn.percept.step + 1);
            let frame = if advice.is_some() { frame } else { frame.without_odds() };
            self.draw(&frame, advice.is_some(), &[&heading, &note])?;
            let typed = self.read_word()?;
            note = match (&*typed, act_of(&typed), &self.grader) {
                ("quit", ..) => bail!(LEFT),
                ("hint", _, Some(grader)) => {
                    self.hints += usize::from(advice.is_none());
                    let Advice { act, reason, .. } = advice.insert(grader.advise(&witness));
                    let doubt = if grader.is_exact() { "" } else { " (not exact on this board)" };
                    format!("Hint{doubt}: {}: {reason}", word(*act))
                }
                ("hint", _, None) => "There are no hints with noisy sensors.".into(),
                (_, Some(Act::Finish), _) if witness.pose().tile != HOME => {
                    format!("You can climb out only on {HOME}.")
                }
                (_, Some(act), _) => break act,
                _ => "That is none of the keys.".into(),
            };
        };
        witness.act(act);
        self.history.acts.push(act);
        self.cave = Some((setup, witness));
        Ok(Choice { act, reason: String::new() })
    }

    /// `None` for a board that the person rightly calls unsolvable.
    fn ask_jumps(&mut self, layout: Layout) -> anyhow::Result<Option<Vec<Hop>>> {
        let (mut attempts, mut note) = (vec![Attempt::new(layout)], String::new());
        while let Some(mut attempt) = attempts.last().cloned() {
            self.hops = attempt.hops().to_vec();
            if attempt.layout().is_solved() {
                break;
            }
            let heading = format!("Jump {}. {FLEET_KEYS}", self.hops.len() + 1);
            self.draw(&view::fleet_position(&attempt), false, &[&heading, &note])?;
            note = match &*self.read_line()? {
                "quit" | "q" => bail!(LEFT),
                "hint" | "h" | "?" => {
                    self.hints += 1;
                    hint(&attempt)
                }
                "undo" | "u" if attempts.len() == 1 => "There is no jump to take back.".into(),
                "undo" | "u" => {
                    attempts.pop();
                    "Taken back.".into()
                }
                "unsolvable" if hotspot::shortest(layout).is_none() => return Ok(None),
                "unsolvable" => "This board can be solved.".into(),
                typed => match jump(&mut attempt, typed) {
                    Ok(()) => {
                        attempts.push(attempt);
                        String::new()
                    }
                    Err(why) => format!("No: {why}."),
                },
            };
        }
        Ok(Some(self.hops.clone()))
    }
}

impl ActionSource for Keyboard {
    fn act(&mut self, turn: &Observation) -> Result<Choice, String> {
        self.ask_act(turn).map_err(|error| error.to_string())
    }

    fn jumps(&mut self, _: &Board, layout: Layout) -> Result<Option<Vec<Hop>>, String> {
        self.ask_jumps(layout).map_err(|error| error.to_string())
    }
}

fn hint(attempt: &Attempt) -> String {
    let Some(way) = hotspot::shortest(attempt.layout()) else {
        return "Hint: no jumps solve this.".into();
    };
    format!("Hint: {}; {} to go.", attempt.describe(way[0]), counted(way.len(), "jump"))
}

fn jump(attempt: &mut Attempt, typed: &str) -> anyhow::Result<()> {
    Ok(attempt.jump(attempt.read(typed)?)?)
}

/// Asks for a line, and echoes it where no terminal does. `None` at the end of the input.
pub(super) fn prompt(text: &str) -> io::Result<Option<String>> {
    let mut out = io::stdout();
    write!(out, "{text}")?;
    out.flush()?;
    let line = terminal::read_line(&mut io::stdin().lock())?;
    if line.is_none() || !is_interactive() {
        writeln!(out, "{}", printable(line.as_deref().unwrap_or_default().trim()))?;
    }
    Ok(line)
}

fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}
