//! Which worlds or boards `eval` plays.

use std::path::PathBuf;

use anyhow::{anyhow, bail, ensure};
use clap::value_parser;
use itertools::Itertools;
use womper_classroom::tournament::GameOrder;
use womper_core::games::files;
use womper_core::games::grid::Size;
use womper_core::games::hotspot::Layout;
use womper_core::games::puzzle::Puzzle;
use womper_core::games::text::counted;
use womper_core::games::wumpus::{Setup, Trial, Variant, World, Worlds};
use womper_core::pick::secret_seed;
use womper_core::protocol::Game;

use super::{contest, doubts, hot_spot};
use crate::cli::options::{ConditionArgs, SizeArgs, Sizes, parse_sizes};
use crate::cli::{tell, warn};

/// A file of many worlds can have a warning for each.
const WARNINGS_SHOWN: usize = 3;

#[derive(clap::Args)]
pub(super) struct WorldArgs {
    /// Files of one or many worlds, or "-" for standard input [default: every world]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    arena: ConditionArgs,
    /// wumpus, classic, or with --agent hot_spot [default: that of each file's format, or wumpus]
    #[arg(long)]
    pub game: Option<Game>,
    /// The board. With --sample, several may be joined by commas, and 4-7 is all with such sides
    #[arg(long, value_name = "WxH", default_value = "4x4", conflicts_with = "files")]
    #[arg(value_parser = parse_sizes, value_delimiter = ',')]
    size: Vec<Sizes>,
    /// The number of pits, which the agent is told [default: any number, not told]
    #[arg(long, conflicts_with = "files")]
    pits: Option<u16>,
    /// Tell the agent how many pits each world in the files has
    #[arg(long, requires = "files", conflicts_with = "sample")]
    tell_pits: bool,
    /// Play N random worlds of each size, in place of every world
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    sample: Option<u32>,
    /// The seed of the sample's first world; the others count up from it [default: 0; for a class,
    /// a secret one]
    #[arg(long, requires = "sample", conflicts_with = "files")]
    seed: Option<u64>,
    /// With --course wsu: play each world N times in a row, with the agent's memory kept
    #[arg(long, value_name = "N", default_value_t = 1, requires_all = ["course", "finite"])]
    #[arg(value_parser = value_parser!(u32).range(1..=100))]
    pub tries: u32,
    /// Hot Spot as a contest problem: the --agent reads one board of four lines, and prints the
    /// fewest jumps, or -1. With no files it gets boards that catch the usual mistakes
    #[arg(long, requires = "agent", conflicts_with_all = ["game", "course"])]
    pub contest: bool,
    #[arg(skip)]
    is_exam: bool,
}

/// The Wumpus worlds to play.
pub(super) struct WorldSet {
    pub trials: Vec<Trial>,
    pub order: GameOrder,
    /// Each world is this many games in a row.
    pub tries: usize,
    /// Only winnable worlds were kept, so the rules' odds do not hold.
    pub is_winnable_only: bool,
    /// The game in words, and where its worlds come from.
    pub rules: String,
    pub source: String,
    /// Other worlds, or other noise, would give other figures.
    pub is_estimate: bool,
    /// Every world is played, and some are likelier than others.
    pub is_weighted: bool,
    /// What makes `womper play` keep the same rules, but for `--tell-pits`.
    pub flags: Vec<String>,
}

impl WorldArgs {
    /// A stream cannot be read twice, so its boards need `--game`.
    pub(super) fn is_hot_spot(&self, has_agent: bool) -> bool {
        let first = self.files.first().filter(|path| path.is_file() || !path.exists());
        self.contest
            || match (self.game, first.and_then(|path| path.to_str())) {
                (None, Some(source)) if has_agent && source != files::STANDARD_INPUT => {
                    matches!(files::puzzle(source, None), Ok((Puzzle::HotSpot(_), _)))
                }
                (game, _) => game == Some(Game::HotSpot),
            }
    }

    /// A class is never marked on worlds that a student can work out.
    pub(super) fn keep_secret(&mut self) -> anyhow::Result<()> {
        self.is_exam = true;
        ensure!(
            !self.files.is_empty() || self.sample.is_some(),
            "students can know these games in advance: give an exam from womper generate, or --sample"
        );
        if let Some(seed @ ..doubts::LEAST_SECRET_SEED) = self.seed {
            bail!("students can guess --seed {seed}: leave it out, and a secret one is picked");
        } else if self.sample.is_some() && self.seed.is_none() {
            let seed = self.seed.insert(secret_seed());
            tell(format_args!("keep this to yourself: --seed {seed} gives the same marks again"));
        }
        Ok(())
    }

    fn seed(&self) -> u64 {
        self.seed.unwrap_or(0)
    }

    pub(super) fn boards(&self) -> anyhow::Result<Vec<Layout>> {
        let usual = contest::usual_boards().filter(|_| self.contest && self.files.is_empty());
        let mut boards = usual.map(|(board, _)| board).collect_vec();
        boards.extend(hot_spot::sample(self.seed(), self.sample.unwrap_or(0))?);
        for path in &self.files {
            let parsed = files::layouts(path)?;
            tell_warnings(&parsed.warnings);
            boards.extend(parsed.items);
        }
        ensure!(!boards.is_empty(), "Hot Spot needs files of boards, or --sample");
        Ok(boards)
    }

    pub(super) fn worlds(&self, size_args: SizeArgs) -> anyhow::Result<WorldSet> {
        let (mut trials, mut order, is_winnable_only) = match self.files.is_empty() {
            true => (self.generated()?, GameOrder::default(), false),
            false => self.listed()?,
        };
        let sides = size_args.sides_for(trials.iter().map(|trial| trial.setup.size()))?;
        trials.iter_mut().for_each(|trial| trial.setup = trial.setup.hiding_size(sides));
        if sides.is_some() && order.hide_sizes(&trials) && !self.files.is_empty() {
            tell(
                "the worlds are shuffled and numbered anew, since their order would tell their sizes",
            );
        }
        if self.tries > 1 {
            order.repeat(&mut trials, self.tries as usize);
        }
        let is_sample = self.sample.is_some() || !self.files.is_empty();
        Ok(WorldSet {
            rules: self.describe(&trials, is_winnable_only),
            source: match (self.sample, self.files.len()) {
                (Some(_), _) => format!("a sample from seed {}", self.seed()),
                (None, 0) => "every world".to_owned(),
                (None, files) => counted(files, "file"),
            },
            is_estimate: is_sample || self.arena.conditions().is_noisy(),
            is_weighted: !is_sample && self.pits.is_none(),
            flags: [self.arena.flags(), SizeArgs::flags(sides)].concat(),
            trials,
            order,
            tries: self.tries as usize,
            is_winnable_only,
        })
    }

    fn variant(&self) -> Option<Variant> {
        self.game.and_then(Game::variant)
    }

    fn generated(&self) -> anyhow::Result<Vec<Trial>> {
        let sizes = self.size.concat();
        ensure!(sizes.len() == 1 || self.sample.is_some(), "several sizes need --sample");
        let trial = |(index, size): (usize, Size)| {
            let setup = Setup::new(self.variant().unwrap_or_default(), size, self.pits)?
                .under(self.arena.conditions());
            let worlds = match self.sample {
                Some(count) => {
                    let first_seed = self.seed().wrapping_add(index as u64 * u64::from(count));
                    Worlds::Sample { count: count as usize, first_seed }
                }
                None => Worlds::all(setup).map_err(|error| anyhow!("{error}: use --sample"))?,
            };
            Ok(Trial { setup, worlds })
        };
        sizes.into_iter().enumerate().map(trial).collect()
    }

    /// The files' worlds, grouped by their setup, their order, and whether any were picked as
    /// winnable.
    fn listed(&self) -> anyhow::Result<(Vec<Trial>, GameOrder, bool)> {
        let mut groups: Vec<(Setup, Vec<(World, usize)>)> = Vec::new();
        let (mut is_winnable_only, mut places) = (false, 0..);
        for path in &self.files {
            let parsed = files::worlds(path, self.variant())?;
            tell_warnings(&parsed.warnings);
            if let Some(seed) = self.is_exam.then(|| doubts::small_seed(&parsed.items)).flatten() {
                let path = path.display();
                bail!(
                    "students can guess {path}, which is --seed {seed}: generate it with no seed"
                );
            }
            for ((world, rules), place) in parsed.items.into_iter().zip(&mut places) {
                is_winnable_only |= rules.is_winnable;
                let tells_pits = self.tell_pits || rules.has_chosen_pits;
                let setup = world.setup(tells_pits).under(self.arena.conditions());
                match groups.iter_mut().find(|group| group.0 == setup) {
                    Some((_, worlds)) => worlds.push((world, place)),
                    None => groups.push((setup, vec![(world, place)])),
                }
            }
        }
        let order = GameOrder(groups.iter().flat_map(|it| &it.1).map(|it| it.1).collect());
        let trial = |(setup, worlds): (_, Vec<(World, _)>)| Trial {
            setup,
            worlds: Worlds::Listed(worlds.into_iter().map(|it| it.0).collect()),
        };
        Ok((groups.into_iter().map(trial).collect(), order, is_winnable_only))
    }

    fn describe(&self, trials: &[Trial], is_winnable_only: bool) -> String {
        let setups = || trials.iter().map(|trial| trial.setup);
        let games = setups().map(Setup::variant).unique().join(" and ");
        let sizes: Vec<_> = setups().map(Setup::size).unique().collect();
        let sizes = match sizes.len() {
            ..=3 => sizes.iter().join(", "),
            count => format!("in {count} sizes"),
        };
        let sides = setups().find_map(Setup::hidden_sides);
        let hidden =
            sides.map(|sides| format!(", size not told (sides {sides})")).unwrap_or_default();
        let pits = match (self.pits, setups().map(|it| it.pits().is_some()).all_equal_value()) {
            (Some(pits), _) => counted(pits.into(), "pit"),
            (None, Ok(true)) => "pits told".into(),
            (None, Ok(false)) => "pits not told".into(),
            (None, Err(_)) => "pits told in some".into(),
        };
        let picked = if is_winnable_only { ", picked as winnable" } else { "" };
        let tries = if self.tries > 1 { format!(", {} tries each", self.tries) } else { "".into() };
        format!(
            "{games} {sizes}{hidden}, {pits}{picked}{tries}{}",
            self.arena.conditions().after_comma()
        )
    }
}

fn tell_warnings(warnings: &[String]) {
    warnings.iter().take(WARNINGS_SHOWN).for_each(warn);
    if let more @ 1.. = warnings.len().saturating_sub(WARNINGS_SHOWN) {
        tell(format_args!("and {}", counted(more, "more warning")));
    }
}
