//! `womper play`: one game, offline.

mod ask;
mod ending;
mod keyboard;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{bail, ensure};
use clap::{ArgGroup, value_parser};
use womper_classroom::ProgramOptions;
use womper_classroom::submission::Download;
use womper_core::agent::Agent;
use womper_core::games::puzzle::Puzzle;
use womper_core::games::wumpus::{Grader, Sensors, Settings};
use womper_core::offline::{self, Transcript};
use womper_core::outside::OutsidePlayer;
use womper_core::pick::{PuzzlePick, fresh_episode, fresh_node_id};
use womper_core::protocol::{SETUP_BIT, State};
use womper_core::referee::Options;
use womper_floor::bag::Writer;
use womper_floor::operator::{self, OfflineGame};
use womper_robot::output_file::folder_of;

use self::ending::Ending;
use self::keyboard::Keyboard;
use super::agent_args::{ABOUT_AGENT, AgentArgs, CourseArgs};
use super::given_flags::GivenFlags;
use super::options::{ConditionArgs, PickArgs, SettingsArgs};
use super::show::ShowArgs;
use super::{ignore_closed_pipe, outputs, review, tell, warn};

/// Play one game offline: with the node's own agent, with yours, or yourself
#[derive(clap::Args)]
#[command(
    group = ArgGroup::new("program").multiple(true).conflicts_with_all(["ask", "keyboard"]),
    override_usage = "womper play [OPTIONS] [WORLD]\n       womper play --ask [OPTIONS]",
    after_help = "Examples:
  womper play --winnable
  womper play worlds/arena.txt --policy rules
  womper play ..../WGP./..../..P. --tell-pits
  womper play worlds/fleet.txt
  womper play --seed 7 --size 6 --policy score --report game.html
  womper play --game classic --size 5x7 --hide-size --policy score
  womper play --agent 'python3 agent.py'
  womper play --keyboard
  womper play --ask --pits 2"
)]
pub(super) struct Args {
    #[command(flatten)]
    pick: PickArgs,
    #[command(flatten)]
    settings: SettingsArgs,
    #[command(flatten)]
    arena: ConditionArgs,
    /// Chooses which readings are wrong [default: the random world's seed, or 0]
    #[arg(long, value_name = "SEED", requires = "sensor_error", conflicts_with = "ask")]
    noise_seed: Option<u64>,
    #[arg(long, value_name = "COMMAND", value_parser = ProgramOptions::new, help = ABOUT_AGENT)]
    #[arg(group = "program", conflicts_with_all = ["policy", "probe_shots", "no_probe_shots"])]
    agent: Option<ProgramOptions>,
    #[command(flatten)]
    course: CourseArgs,
    #[command(flatten)]
    agent_args: AgentArgs,
    /// The game's number, which an --agent may seed itself with [default: 1]
    #[arg(long, value_name = "N", requires = "program")]
    #[arg(value_parser = value_parser!(u32).range(1..i64::from(SETUP_BIT)))]
    episode: Option<u32>,
    /// Play the game yourself, with hints on request and a grade at the end
    #[arg(long, conflicts_with_all = ["policy", "probe_shots", "no_probe_shots"])]
    #[arg(conflicts_with_all = ["ask", "json", "hide_size"])]
    keyboard: bool,
    /// Grade the game against perfect play, as --agent and --keyboard do
    #[arg(long, conflicts_with = "ask")]
    grade: bool,
    #[command(flatten)]
    show: ShowArgs,
    /// Play on a floor of your own: you type what the robot senses
    #[arg(long, conflicts_with_all = ["world", "seed", "winnable", "tell_pits", "json", "hide_size"])]
    ask: bool,
    /// Record the game as a rosbag2 bag in this new folder
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// Write every message of the game as a line of JSON, and a summary with the world and the score
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(mut self, given: &GivenFlags) -> anyhow::Result<ExitCode> {
        self.course.apply(&mut self.agent_args, &mut self.pick.game)?;
        if self.agent_args.course.is_some() && self.agent.is_none() {
            let options = self.agent_args.apply(&ProgramOptions::unchecked(""));
            let own = Download::of_one(Path::new("."))?.submissions[0].prepare(&options, None)?;
            own.note.iter().for_each(tell);
            match own.program {
                Ok(program) => self.agent = Some(program),
                Err(forfeit) => bail!("{}", forfeit.summary()),
            }
        }
        let pick = self.pick.pick(self.arena.conditions());
        let draws = !self.json && !self.ask && !self.keyboard;
        if !draws {
            self.show.refuse_pace("with --json, --ask or --keyboard")?;
        }
        if pick.pits.is_some() {
            given.refuse_pit_chance()?;
        }
        if pick.conditions.is_noisy() {
            given.refuse_grade_with_noise()?;
        }
        self.record.as_deref().map_or(Ok(()), Writer::check_is_new)?;
        let record = self.record.as_deref().filter(|folder| folder_of(folder).is_dir());
        let outputs = [("--record", record), ("--report", self.show.report.as_deref())];
        outputs::check(pick.source.as_deref().map(Path::new), outputs)?;
        let (game, ending) =
            if self.ask { (self.ask(&pick)?, Ending::default()) } else { self.deal(&pick, given)? };
        if let Some(folder) = &self.record {
            Writer::record_game(folder, &game.messages)?;
        }
        let is_ours = self.agent.is_none() && !self.keyboard;
        ensure!(!is_ours || game.ending.state != State::Fault, "{}", game.ending.reason);

        let mut show = self.show.open(draws);
        let graded = ending.review.as_ref();
        let annotated = graded.map(|graded| review::annotated(&game.messages, graded));
        let shown = annotated.as_ref().unwrap_or(&game.messages);
        show.game(shown, ending.world(), ending.remark(&game));
        ignore_closed_pipe(show.finish())?;
        let out = &mut Vec::new();
        if self.keyboard {
            ending.draw(out, &game)?;
        }
        if self.json {
            ending.write_json(out, &game)?;
        } else {
            ending.write_text(out)?;
        }
        ignore_closed_pipe(io::stdout().write_all(out))?;
        let is_played_out = game.ending.state.is_final() && game.ending.state != State::Fault;
        Ok(if is_played_out { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn deal(&self, pick: &PuzzlePick, given: &GivenFlags) -> anyhow::Result<(Transcript, Ending)> {
        let ((puzzle, rules), warnings) = pick.puzzle_and_rules()?;
        warnings.iter().for_each(warn);
        if pick.source.is_none() {
            tell(format_args!("this is the game of --seed {}", pick.seed));
        }
        let tell_pits = self.pick.tell_pits || pick.pits.is_some() || rules.has_chosen_pits;
        let told = match &puzzle {
            Puzzle::Wumpus(world) => Some(world.setup(tell_pits).under(pick.conditions)),
            Puzzle::HotSpot(_) => None,
        };
        if told.is_none() {
            given.refuse_for_hot_spot(&[])?;
        } else if tell_pits && pick.source.is_some() {
            given.refuse_pit_chance()?;
        }
        let sides = self.agent_args.size.sides_for(told.map(|setup| setup.size()))?;
        let setup = told.map(|setup| setup.hiding_size(sides));
        let is_graded = self.grade || self.keyboard || self.agent.is_some();
        let grader = setup.filter(|_| is_graded).and_then(Grader::new);
        // The costs of actions assume worlds that were drawn by the game's rules.
        let grader = if rules.is_winnable { grader.map(Grader::without_costs) } else { grader };
        let grader = grader.map(Arc::new);
        let seed = self.noise_seed.unwrap_or(if pick.source.is_none() { pick.seed } else { 0 });
        let sensors = Sensors { conditions: pick.conditions, seed };
        let course = self.agent_args.course;
        let options = Options { tell_pits, sensors, course, ..Options::default() };
        let episode = self.agent.as_ref().map_or_else(fresh_episode, |_| self.episode.unwrap_or(1));
        let play_as = |settings, outside_player: Option<OutsidePlayer>| {
            let agent = Agent::new(settings, fresh_node_id()).with_conditions(pick.conditions);
            let mut agent = match outside_player {
                Some(player) => agent.with_outside_player(player),
                None => agent.hiding_size(sides),
            };
            offline::play_with(&mut agent, puzzle.clone(), options, episode)
        };
        let play = |outside_player| play_as(self.settings.into(), outside_player);

        let mut ending = Ending { puzzle: Some(puzzle.clone()), ..Ending::default() };
        let mut hops = None;
        let game = if let Some(options) = &self.agent {
            let program = self.agent_args.start(options);
            let mut game = play(Some(OutsidePlayer { hidden_sides: sides, ..program.player() }));
            (ending.forfeit, game.score) = program.end_offline_game(&game);
            game
        } else if self.keyboard {
            let person = Arc::new(Mutex::new(Keyboard::new(setup, grader.clone())));
            let game = play(Some(OutsidePlayer::new(keyboard::NAME, person.clone())));
            let mut person = person.lock().unwrap_or_else(PoisonError::into_inner);
            person.clear()?;
            ending.hints = person.hints;
            hops = Some(person.hops.clone());
            game
        } else {
            play(None)
        };
        let has_quit = self.keyboard && game.ending.state == State::Fault;
        ending.score = game.score.filter(|_| !has_quit);
        if is_graded {
            ending.grade(&game, grader.as_deref(), hops)?;
        }
        if grader.is_some_and(|grader| !grader.is_exact()) {
            ending.reference = play_as(Settings::BEST_SCORE, None).score;
        }
        Ok((game, ending))
    }

    fn ask(&self, pick: &PuzzlePick) -> anyhow::Result<Transcript> {
        let setup = operator::setup(pick.game.unwrap_or_default(), pick.size, pick.pits)?;
        let identity = (fresh_episode(), fresh_node_id());
        let mut game =
            OfflineGame::new(setup.under(pick.conditions), self.settings.into(), identity)?;
        ask::converse(&mut game)?;
        Ok(game.into_transcript())
    }
}
