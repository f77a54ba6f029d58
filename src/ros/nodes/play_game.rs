//! `play_game_node`: plays one game in a running graph, and exits 0 only if it is won.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{bail, ensure};
use r2r::womper::action::PlayGame;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use womper_core::games::files;
use womper_core::protocol::{Game, State, UNNUMBERED, Verdict, printable};

use crate::action_call::{ActionCaller, ActionEvent};
use crate::convert::Wire;
use crate::game_parameters::SENSED_WORLD;
use crate::runtime::{Next, Node, RosNode};

const ACTION: &str = "play_game";
/// A referee gives feedback every second, and needs up to four to start.
const LONGEST_SILENCE: Duration = Duration::from_secs(15);
/// DDS drops an answer to a client that the server has yet to find.
const TIME_TO_BE_FOUND: Duration = Duration::from_millis(500);

#[derive(SmartDefault, Serialize, Deserialize)]
pub(super) struct Parameters {
    game: String,
    world: String,
    board: String,
    #[default(-1)]
    seed: i64,
    difficulty: u8,
    from_camera: bool,
    policy: String,
}

pub(super) struct PlayGameNode {
    referee: ActionCaller<PlayGame::Action>,
    /// `None` once it is sent.
    goal: Option<PlayGame::Goal>,
    found_at: Option<Instant>,
    heard_at: Instant,
    is_playing: bool,
}

impl RosNode for PlayGameNode {
    const NAME: &str = "play_game_node";
    const ABOUT: &str = "Plays one game. Exits 0 if it is won, 1 if not, and 2 if it is refused.";
    type Parameters = Parameters;

    fn start(node: &mut Node, parameters: Parameters) -> anyhow::Result<Self> {
        let Parameters { game, world, board, seed, difficulty, from_camera, policy } = parameters;
        let named: Option<Game> = (!game.is_empty()).then(|| game.parse()).transpose()?;
        let policy = printable(&policy);
        let mut goal = PlayGame::Goal { game, world, board, seed, difficulty, from_camera, policy };
        // The referee reads no caller's files.
        for (source, game) in [(&mut goal.world, named), (&mut goal.board, Some(Game::HotSpot))] {
            if !source.is_empty() && source != SENSED_WORLD {
                let ((puzzle, _), warnings) =
                    files::puzzle_of_set(source, game.map(Game::variant))?;
                warnings.iter().for_each(|warning| node.log.warn(warning));
                *source = puzzle.rows().join("/");
                goal.game = Game::of(&puzzle).to_string();
            }
        }
        Ok(Self {
            referee: ActionCaller::new(node, ACTION)?,
            goal: Some(goal),
            found_at: None,
            heard_at: Instant::now(),
            is_playing: false,
        })
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        if self.referee.is_server_found()?
            && self.found_at.get_or_insert_with(Instant::now).elapsed() >= TIME_TO_BE_FOUND
            && let Some(goal) = self.goal.take()
        {
            self.referee.send(goal);
            self.is_playing = true;
            self.heard_at = Instant::now();
        }
        while let Some(event) = self.referee.take() {
            self.heard_at = Instant::now();
            self.is_playing = matches!(event, ActionEvent::Accepted | ActionEvent::Feedback);
            match event {
                ActionEvent::Accepted | ActionEvent::Feedback => {}
                ActionEvent::Refused => bail!("the referee refused the goal"),
                ActionEvent::Ended(_, result) => {
                    let verdict = Verdict::from_ros(result.verdict);
                    ensure!(verdict.episode != UNNUMBERED, "refused: {}", verdict.reason);
                    writeln!(io::stdout(), "{}", printable(&verdict.to_string()))?;
                    return Ok(Next::Exit(u8::from(verdict.state != State::Won).into()));
                }
            }
        }
        ensure!(
            self.heard_at.elapsed() < LONGEST_SILENCE,
            "no referee answers on {}: check the namespace, or launch with referee:=true",
            node.resolve(ACTION)
        );
        Ok(Next::POLL)
    }

    fn exit_code_on_signal(&self) -> ExitCode {
        ExitCode::FAILURE
    }

    fn stop(&mut self, node: &mut Node, _cause: &str) {
        if self.is_playing {
            self.referee.cancel(node);
        }
    }
}
