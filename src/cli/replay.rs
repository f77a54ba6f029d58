//! `womper replay`: a recording against today's agent, localization and vision.

mod grades;
mod robot_side;
mod summary;

use std::collections::HashSet;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use womper_classroom::ProgramOptions;
use womper_core::games::wumpus::Policy;
use womper_core::protocol::{Game, Message, Topic};
use womper_floor::bag::{Bag, BagTopic, Contents};
use womper_floor::replay::{Overrides, Replay, ReplayVerdict, Replayer};
use womper_robot::recording::Content;

use self::grades::Grades;
use self::robot_side::{FailedSetups, compare_poses};
use self::summary::ReplaySummary;
use super::agent_args::{ABOUT_AGENT, AgentArgs};
use super::given_flags::GivenFlags;
use super::options::{ConditionArgs, PlayingArgs};
use super::recording::{PartialArgs, is_partial, progress_bar};
use super::show::ShowArgs;
use super::warn;

/// Feed a recording's inputs to the agent and the robots' localization, and compare the outcomes
#[derive(clap::Args)]
#[command(
    after_help = "Exits 0 if they are the same, 1 if they differ, and 2 if the bag cannot be \
read, or could be compared only in part or not at all.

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
    #[arg(long, value_parser = super::options::policy_parser())]
    policy: Option<Policy>,
    #[command(flatten)]
    playing: PlayingArgs,
    #[command(flatten)]
    arena: ConditionArgs,
    #[arg(long, value_name = "COMMAND", value_parser = ProgramOptions::new, help = ABOUT_AGENT)]
    #[arg(group = "program", conflicts_with_all = ["policy", "probe_shots", "no_probe_shots"])]
    agent: Option<ProgramOptions>,
    #[command(flatten)]
    agent_args: AgentArgs,
    /// Grade the recorded games against perfect play, whoever played them, and compare nothing
    #[arg(long, conflicts_with_all = ["policy", "probe_shots", "no_probe_shots", "agent"])]
    grade: bool,
    /// Replay only the games in this namespace [default: all]
    #[arg(long)]
    namespace: Option<String>,
    /// Read a topic under another name, such as /sensors/out:=/percept
    #[arg(long, value_name = "FROM:=TO", value_parser = parse_remap)]
    remap: Vec<(String, String)>,
    /// Compare the robots' poses even if the bag lacks the drivers' settings, by assuming the defaults
    #[arg(long, conflicts_with = "grade")]
    robots: bool,
    #[command(flatten)]
    partial: PartialArgs,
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
    pub(super) fn run(self, given: &GivenFlags) -> anyhow::Result<ExitCode> {
        self.show.check_report(Some(&self.bag))?;
        let draws = !self.json && !self.quiet;
        if !draws {
            self.show.refuse_pace("with --json or --quiet")?;
        }
        let show = self.show.open(draws);
        let bag = Bag::open(&self.bag)?;
        bag.warnings.iter().for_each(warn);
        if self.grade {
            let mut grades = Grades::new(show, self.json, self.agent_args.size.sides());
            let (contents, _) =
                self.replay(&bag, given, Replayer::Nobody, |game| grades.add(game))?;
            contents.game_namespaces(self.namespace.as_deref())?;
            return self.partial.exit_code(grades.finish()? || is_partial(&bag, &contents));
        }
        let replayer = self.agent.as_ref().map_or(Replayer::OurAgent, |options| {
            Replayer::OutsidePlayer(self.agent_args.start(options).player())
        });
        let mut summary = ReplaySummary::new(show, self.json);
        let (contents, setups) =
            self.replay(&bag, given, replayer, |verdict| summary.add(verdict))?;
        let has =
            |content| contents.topics.iter().any(|(topic, _)| topic.content() == Some(content));
        let has_settings = has(Content::Game(Topic::RobotHealth)) || has(Content::FloorView);
        let poses = match self.robots || has_settings {
            true => compare_poses(&bag, self.namespace.as_deref(), self.robots)?,
            false => Vec::new(),
        };
        ensure!(
            !self.robots || !poses.is_empty(),
            "--robots found no poses to compare: they need a robot's odometry and its robot_state"
        );
        // Commands with no board are a game that was not compared.
        if poses.is_empty() || has(Content::Game(Topic::Command)) && !self.partial.allow_partial {
            contents.game_namespaces(self.namespace.as_deref())?;
        }
        summary.is_partial |= is_partial(&bag, &contents);
        summary.finish(self.partial, contents.cut_off.is_some(), &setups.found, &poses)
    }

    /// Hands each game to `take`.
    fn replay(
        &self,
        bag: &Bag,
        given: &GivenFlags,
        replayer: Replayer,
        mut take: impl FnMut(&ReplayVerdict),
    ) -> anyhow::Result<(Contents, FailedSetups)> {
        let mut setups = FailedSetups::default();
        let mut replay = Replay::new(Overrides {
            conditions: self.arena.changes(),
            policy: self.policy,
            probe_shots: self.playing.probe_shots(),
            hidden_sides: self.agent_args.size.sides(),
        })
        .played_by(replayer);

        let mut games = HashSet::new();
        let progress = progress_bar()?;
        let is_needed = |topic: &BagTopic| self.role_of(topic).is_some();
        let contents = bag.read(&progress, is_needed, |record| {
            let Some((namespace, kind)) = self.role_of(record.topic) else { return Ok(()) };
            let message = record.decode(kind)?;
            setups.hear(&namespace, &message);
            if let Message::Board(board) = &message {
                games.insert(board.game);
            }
            if kind == Topic::Verdict {
                return Ok(());
            }
            for verdict in replay.take(&namespace, record.time, message)? {
                progress.suspend(|| take(&verdict));
            }
            Ok(())
        });
        progress.finish_and_clear();
        let mut contents = contents?;
        if let Some(cut) = &contents.cut_off {
            warn(format!("{cut}; replaying it as far as it goes"));
        }
        for (from, _) in &self.remap {
            let is_there = contents.topics.iter().any(|(topic, _)| topic.name == *from);
            ensure!(is_there, "--remap: the bag has no topic {from}");
        }
        if games == HashSet::from([Game::HotSpot]) {
            given.refuse_for_hot_spot(&[])?;
        }
        contents.topics.iter_mut().for_each(|(topic, _)| *topic = self.renamed(topic));
        if contents.game_namespaces(self.namespace.as_deref()).is_ok() {
            for verdict in replay.finish(contents.end, contents.cut_off.is_some()) {
                take(&verdict?);
            }
        }
        Ok((contents, setups))
    }

    /// The topic's namespace and kind, if the replay needs it.
    fn role_of(&self, topic: &BagTopic) -> Option<(String, Topic)> {
        let topic = self.renamed(topic);
        let kind =
            topic.kind().filter(|kind| Replay::TOPICS.contains(kind) || *kind == Topic::Verdict)?;
        let is_chosen = self.namespace.as_ref().is_none_or(|namespace| topic.is_in(namespace));
        is_chosen.then(|| (topic.namespace().into(), kind))
    }

    fn renamed(&self, topic: &BagTopic) -> BagTopic {
        let remap = self.remap.iter().find(|(from, _)| *from == topic.name);
        BagTopic { name: remap.map_or(&topic.name, |(_, to)| to).clone(), ..topic.clone() }
    }
}

fn parse_remap(text: &str) -> anyhow::Result<(String, String)> {
    let (from, to) = text.split_once(":=").context("expected FROM:=TO")?;
    Ok((from.into(), to.into()))
}
