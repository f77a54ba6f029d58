//! Which worlds or boards `eval` plays.

use std::path::PathBuf;

use anyhow::{anyhow, ensure};
use clap::value_parser;
use itertools::Itertools;
use womper_core::games::files;
use womper_core::games::grid::Size;
use womper_core::games::hotspot::Layout;
use womper_core::games::puzzle::Puzzle;
use womper_core::games::text::counted;
use womper_core::games::wumpus::{Setup, Trial, Variant, World, Worlds};
use womper_core::protocol::Game;

use super::hot_spot;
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
    game: Option<Game>,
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
    /// The seed of the sample's first world; the others count up from it
    #[arg(long, default_value_t = 0, requires = "sample", conflicts_with = "files")]
    seed: u64,
}

/// The Wumpus worlds to play.
pub(super) struct WorldSet {
    pub trials: Vec<Trial>,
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
        match (self.game, first.and_then(|path| path.to_str())) {
            (None, Some(source)) if has_agent && source != files::STANDARD_INPUT => {
                matches!(files::puzzle(source, None), Ok((Puzzle::HotSpot(_), _)))
            }
            (game, _) => game == Some(Game::HotSpot),
        }
    }

    pub(super) fn boards(&self) -> anyhow::Result<Vec<Layout>> {
        let mut boards = hot_spot::sample(self.seed, self.sample.unwrap_or(0))?;
        for path in &self.files {
            let parsed = files::layouts(path)?;
            tell_warnings(&parsed.warnings);
            boards.extend(parsed.items);
        }
        ensure!(!boards.is_empty(), "Hot Spot needs files of boards, or --sample");
        Ok(boards)
    }

    pub(super) fn worlds(&self, size_args: SizeArgs) -> anyhow::Result<WorldSet> {
        let (mut trials, is_winnable_only) =
            if self.files.is_empty() { (self.generated()?, false) } else { self.listed()? };
        let sides = size_args.sides_for(trials.iter().map(|trial| trial.setup.size()))?;
        trials.iter_mut().for_each(|trial| trial.setup = trial.setup.hiding_size(sides));
        let is_sample = self.sample.is_some() || !self.files.is_empty();
        Ok(WorldSet {
            rules: self.describe(&trials, is_winnable_only),
            source: match (self.sample, self.files.len()) {
                (Some(_), _) => format!("a sample from seed {}", self.seed),
                (None, 0) => "every world".to_owned(),
                (None, files) => counted(files, "file"),
            },
            is_estimate: is_sample || self.arena.conditions().is_noisy(),
            is_weighted: !is_sample && self.pits.is_none(),
            flags: [self.arena.flags(), SizeArgs::flags(sides)].concat(),
            trials,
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
                    let first_seed = self.seed.wrapping_add(index as u64 * u64::from(count));
                    Worlds::Sample { count: count as usize, first_seed }
                }
                None => Worlds::all(setup).map_err(|error| anyhow!("{error}: use --sample"))?,
            };
            Ok(Trial { setup, worlds })
        };
        sizes.into_iter().enumerate().map(trial).collect()
    }

    /// The files' worlds, grouped by their setup, and whether any were picked as winnable.
    fn listed(&self) -> anyhow::Result<(Vec<Trial>, bool)> {
        let mut groups: Vec<(Setup, Vec<World>)> = Vec::new();
        let mut is_winnable_only = false;
        for path in &self.files {
            let parsed = files::worlds(path, self.variant())?;
            tell_warnings(&parsed.warnings);
            for (world, rules) in parsed.items {
                is_winnable_only |= rules.is_winnable;
                let tells_pits = self.tell_pits || rules.has_chosen_pits;
                let setup = world.setup(tells_pits).under(self.arena.conditions());
                match groups.iter_mut().find(|group| group.0 == setup) {
                    Some((_, worlds)) => worlds.push(world),
                    None => groups.push((setup, vec![world])),
                }
            }
        }
        let trial = |(setup, worlds)| Trial { setup, worlds: Worlds::Listed(worlds) };
        Ok((groups.into_iter().map(trial).collect(), is_winnable_only))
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
        format!("{games} {sizes}{hidden}, {pits}{picked}{}", self.arena.conditions().after_comma())
    }
}

fn tell_warnings(warnings: &[String]) {
    warnings.iter().take(WARNINGS_SHOWN).for_each(warn);
    if let more @ 1.. = warnings.len().saturating_sub(WARNINGS_SHOWN) {
        tell(format_args!("and {}", counted(more, "more warning")));
    }
}
