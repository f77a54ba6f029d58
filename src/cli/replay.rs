//! `womper replay`: a recording against today's agent.

mod grades;
mod summary;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, Mutex};

use anyhow::Context;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use self::grades::Grades;
use self::summary::ReplaySummary;
use super::agent_args::{ABOUT_AGENT, AgentArgs};
use super::condition_args::ConditionArgs;
use super::options::PlayingArgs;
use super::show::ShowArgs;
use super::warn;
use crate::bag::{Bag, BagTopic};
use crate::games::wumpus::Policy;
use crate::play::outside::{AgentProgram, OutsidePlayer, ProgramOptions};
use crate::play::replay::{Overrides, Replay, ReplayVerdict, Replayer};
use crate::protocol::Topic;

/// Feed a recording's inputs to the agent, and compare its commands with the recorded ones
#[derive(clap::Args)]
#[command(
    after_help = "Exits 0 if they are the same, 1 if they differ, and 2 if the bag cannot be \
read or has nothing to compare.

Examples:
  womper play --winnable --record run && womper replay run
  womper replay run --policy rules
  womper replay run --agent 'python3 agent.py'
  womper replay run --grade
  womper replay run/run_0.mcap --report run.html
  womper replay lab_bag --namespace /arena_2 --quiet"
)]
pub(super) struct Args {
    /// A rosbag2 folder, its metadata.yaml, or one .mcap, .db3 or .zstd file
    bag: PathBuf,
    /// Ask what this policy would have done [default: the one in the bag's status, or safe]
    #[arg(long, value_enum)]
    policy: Option<Policy>,
    #[command(flatten)]
    playing: PlayingArgs,
    #[command(flatten)]
    arena: ConditionArgs,
    #[arg(long, value_name = "COMMAND", value_parser = ProgramOptions::new, help = ABOUT_AGENT)]
    #[arg(conflicts_with_all = ["policy", "probe_shots", "no_probe_shots"])]
    agent: Option<ProgramOptions>,
    #[command(flatten)]
    agent_args: AgentArgs,
    /// Grade the recorded games against perfect play, whoever played them, and compare nothing
    #[arg(long, conflicts_with_all = ["policy", "agent"])]
    grade: bool,
    /// Replay only the games in this namespace [default: all]
    #[arg(long)]
    namespace: Option<String>,
    /// Read a topic under another name, such as /sensors/out:=/percept
    #[arg(long, value_name = "FROM:=TO", value_parser = parse_remap)]
    remap: Vec<(String, String)>,
    #[command(flatten)]
    show: ShowArgs,
    /// Draw only the differences, not every game
    #[arg(long, short)]
    quiet: bool,
    /// Write a line of JSON for each game, and one for the whole bag
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let show = self.show.open(!self.json && !self.quiet);
        if self.grade {
            let mut grades = Grades::new(show, self.json);
            self.replay(Replayer::Nobody, |game| grades.add(game))?;
            return grades.finish();
        }
        let replayer = self.agent.as_ref().map_or(Replayer::OurAgent, |options| {
            let options = ProgramOptions { echoes_errors: true, ..self.agent_args.apply(options) };
            let program = Arc::new(Mutex::new(AgentProgram::new(options)));
            Replayer::OutsidePlayer(OutsidePlayer::new(ProgramOptions::NAME, program))
        });
        let mut summary = ReplaySummary::new(show, self.json);
        let is_cut_off = self.replay(replayer, |verdict| summary.add(verdict))?;
        summary.finish(is_cut_off)
    }

    /// Hands each game to `take`. Returns whether the bag is cut off.
    fn replay(
        &self,
        replayer: Replayer,
        mut take: impl FnMut(&ReplayVerdict),
    ) -> anyhow::Result<bool> {
        let bag = Bag::open(&self.bag)?;
        bag.warnings.iter().for_each(|warning| warn(warning));
        let probe_shots = self.playing.probe_shots();
        let mut replay = Replay::new(Overrides {
            conditions: self.arena.changes(),
            policy: self.policy,
            probe_shots,
        })
        .played_by(replayer);

        let progress = progress_bar()?;
        let contents = bag.read(
            &progress,
            |topic| self.role_of(topic).is_some(),
            |record| {
                let Some((namespace, kind)) = self.role_of(record.topic) else { return Ok(()) };
                for verdict in replay.take(&namespace, record.time, record.decode(kind)?)? {
                    progress.suspend(|| take(&verdict));
                }
                Ok(())
            },
        );
        progress.finish_and_clear();
        let mut contents = contents?;
        if let Some(cut) = &contents.cut_off {
            warn(&format!("{cut}; replaying it as far as it goes"));
        }
        contents.topics.iter_mut().for_each(|(topic, _)| *topic = self.renamed(topic));
        contents.game_namespaces(self.namespace.as_deref())?;

        for verdict in replay.finish(contents.end, contents.cut_off.is_some()) {
            take(&verdict?);
        }
        Ok(contents.cut_off.is_some())
    }

    /// The topic's namespace and kind, if the replay needs it.
    fn role_of(&self, topic: &BagTopic) -> Option<(String, Topic)> {
        let topic = self.renamed(topic);
        let kind = topic.kind().filter(|kind| Replay::TOPICS.contains(kind))?;
        let is_chosen = self.namespace.as_ref().is_none_or(|namespace| topic.is_in(namespace));
        is_chosen.then(|| (topic.namespace().into(), kind))
    }

    fn renamed(&self, topic: &BagTopic) -> BagTopic {
        let remap = self.remap.iter().find(|(from, _)| *from == topic.name);
        BagTopic { name: remap.map_or(&topic.name, |(_, to)| to).clone(), ..topic.clone() }
    }
}

/// It is drawn only on a terminal.
fn progress_bar() -> anyhow::Result<ProgressBar> {
    let style =
        ProgressStyle::with_template("reading {wide_bar} {bytes}/{total_bytes}, {eta} left")?;
    Ok(ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear))
}

fn parse_remap(text: &str) -> anyhow::Result<(String, String)> {
    let (from, to) = text.split_once(":=").context("expected FROM:=TO")?;
    Ok((from.into(), to.into()))
}
