//! `womper play`: one game, offline.

mod ask;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use super::options::{PickArgs, SettingsArgs};
use super::show::ShowArgs;
use crate::bag::Writer;
use crate::games::puzzle::Puzzle;
use crate::games::wumpus::World;
use crate::play::offline::{self, Transcript};
use crate::play::operator::{self, OfflineGame};
use crate::play::pick::{Pick, fresh_agent_id, fresh_episode};
use crate::protocol::State;

/// Play one game offline, with the same agent as the node
#[derive(clap::Args)]
#[command(after_help = "Examples:
  womper play --winnable
  womper play worlds/arena.txt --policy rules
  womper play ..../WGP./..../..P. --tell-pits
  womper play worlds/fleet.txt
  womper play --seed 7 --size 6 --policy score --report game.html
  womper play --ask --pits 2")]
pub(super) struct Args {
    #[command(flatten)]
    pick: PickArgs,
    #[command(flatten)]
    settings: SettingsArgs,
    #[command(flatten)]
    show: ShowArgs,
    /// Play on a floor of your own: you type what the robot senses
    #[arg(long, conflicts_with_all = ["world", "seed", "winnable", "tell_pits", "json"])]
    ask: bool,
    /// Record the game as a rosbag2 bag in this new folder
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// Write every message of the game as a line of JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let pick = self.pick.pick();
        self.record.as_deref().map_or(Ok(()), Writer::check_is_new)?;
        let (game, world) = if self.ask { (self.ask(&pick)?, None) } else { self.deal(&pick)? };
        if let Some(folder) = &self.record {
            Writer::create(folder)?.write_game(&game.messages)?;
        }
        anyhow::ensure!(game.ending.state != State::Fault, "{}", game.ending.reason);

        let mut show = self.show.open(!self.json && !self.ask);
        show.game(&game.messages, world.as_ref());
        show.finish()?;
        let mut out = io::stdout().lock();
        if self.json {
            for message in &game.messages {
                writeln!(out, "{}", serde_json::to_string(message)?)?;
            }
        } else if let Some(score) = game.score {
            writeln!(out, "score: {score}")?;
        }
        Ok(if game.ending.state.is_final() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn deal(&self, pick: &Pick) -> anyhow::Result<(Transcript, Option<World>)> {
        let (puzzle, warnings) = pick.puzzle()?;
        warnings.iter().for_each(|warning| eprintln!("womper: warning: {warning}"));
        if pick.source.is_none() {
            writeln!(io::stderr(), "womper: this is the game of --seed {}", pick.seed)?;
        }
        let world = match &puzzle {
            Puzzle::Wumpus(world) => Some(world.clone()),
            Puzzle::HotSpot(_) => None,
        };
        let identity = (fresh_episode(), fresh_agent_id());
        Ok((offline::play(puzzle, self.pick.tells_pits(), self.settings.into(), identity), world))
    }

    fn ask(&self, pick: &Pick) -> anyhow::Result<Transcript> {
        let setup = operator::setup(pick.game.unwrap_or_default(), pick.size, pick.pits)?;
        let identity = (fresh_episode(), fresh_agent_id());
        let mut game = OfflineGame::new(setup, self.settings.into(), identity)?;
        ask::converse(&mut game)?;
        Ok(game.into_transcript())
    }
}
