//! Flags that several subcommands share.

use anyhow::ensure;
use clap::builder::{BoolishValueParser, PossibleValue, PossibleValuesParser, TypedValueParser};
use womper_core::games::grid::Size;
use womper_core::games::wumpus::{ConditionChanges, Conditions, Policy, Settings, Sides};
use womper_core::pick::PuzzlePick;
use womper_core::protocol::Game;

pub(super) fn policy_parser() -> impl TypedValueParser<Value = Policy> {
    let names = Policy::ALL.map(|policy| PossibleValue::new(policy.name()).help(policy.about()));
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Policy>())
}

/// For a few values of a type that clap does not know.
pub(super) fn named_parser<T: Copy + Send + Sync>(
    values: &'static [(&str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(values.iter().map(|value| value.0)).try_map(|name| {
        let named = values.iter().find(|value| value.0.eq_ignore_ascii_case(&name));
        named.map(|value| value.1).ok_or("it is none of the names")
    })
}

/// How the agent plays, apart from its policy.
#[derive(Clone, Copy, clap::Args)]
pub(super) struct PlayingArgs {
    /// Whether the agent may shoot before a hit is certain [default: true, or as a bag says]
    #[arg(long, value_name = "BOOL", value_parser = BoolishValueParser::new())]
    #[arg(hide_possible_values = true)]
    probe_shots: Option<bool>,
    /// The same as --probe-shots false
    #[arg(long, conflicts_with = "probe_shots")]
    no_probe_shots: bool,
}

impl PlayingArgs {
    pub(super) fn probe_shots(self) -> Option<bool> {
        if self.no_probe_shots { Some(false) } else { self.probe_shots }
    }

    pub(super) fn with_policy(self, policy: Policy) -> Settings {
        Settings { policy, probe_shots: self.probe_shots().unwrap_or(true) }
    }
}

#[derive(Clone, Copy, clap::Args)]
pub(super) struct SettingsArgs {
    /// How the agent plays Wumpus
    #[arg(long, value_parser = policy_parser(), default_value_t)]
    policy: Policy,
    #[command(flatten)]
    playing: PlayingArgs,
}

impl From<SettingsArgs> for Settings {
    fn from(args: SettingsArgs) -> Self {
        args.playing.with_policy(args.policy)
    }
}

#[derive(Clone, Copy, clap::Args)]
pub(super) struct ConditionArgs {
    /// All signals stop once the robot has the gold [default: false, or as a bag says]
    #[arg(long, value_name = "BOOL", value_parser = BoolishValueParser::new())]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(hide_possible_values = true)]
    silent_with_gold: Option<bool>,
    /// The chance that a breeze, a stench or a glitter is misread [default: 0, or as a bag says]
    #[arg(long, value_name = "CHANCE", value_parser = parse_sensor_error)]
    #[arg(allow_negative_numbers = true)]
    sensor_error: Option<f64>,
    /// The chance of a pit on a tile, if their number is not told [default: 0.2, or as a bag says]
    #[arg(long, value_name = "CHANCE", value_parser = parse_pit_chance)]
    #[arg(allow_negative_numbers = true)]
    pit_chance: Option<f64>,
}

impl ConditionArgs {
    pub(super) fn changes(self) -> ConditionChanges {
        let Self { silent_with_gold, sensor_error, pit_chance } = self;
        ConditionChanges { silent_with_gold, sensor_error, pit_chance }
    }

    pub(super) fn conditions(self) -> Conditions {
        self.changes().apply(Conditions::default()).expect("each flag was checked when parsed")
    }

    /// The words that give these flags again.
    pub(super) fn flags(self) -> Vec<String> {
        let flags = [
            self.conditions().silent_with_gold().then(|| "--silent-with-gold".to_owned()),
            self.sensor_error.map(|chance| format!("--sensor-error={chance}")),
            self.pit_chance.map(|chance| format!("--pit-chance={chance}")),
        ];
        flags.into_iter().flatten().collect()
    }
}

fn parse_sensor_error(text: &str) -> anyhow::Result<f64> {
    Ok(Conditions::default().with_sensor_error(parse_chance(text)?)?.sensor_error())
}

fn parse_pit_chance(text: &str) -> anyhow::Result<f64> {
    Ok(Conditions::default().with_pit_chance(parse_chance(text)?)?.pit_chance())
}

fn parse_chance(text: &str) -> anyhow::Result<f64> {
    text.trim().parse().map_err(|_| anyhow::anyhow!("expected a number such as 0.05, for 5%"))
}

#[derive(Clone, Copy, clap::Args)]
pub(super) struct SizeArgs {
    /// Tell no policy or agent the board's size, so that it must find the walls by bumping
    #[arg(long)]
    pub hide_size: bool,
    /// The lengths that a hidden side may have [default: 4-7, or wider if a world needs it]
    #[arg(long, value_name = "LEAST-MOST", requires = "hide_size")]
    sides: Option<Sides>,
}

impl SizeArgs {
    /// `None` if the size is told.
    pub(super) fn sides(self) -> Option<Sides> {
        self.hide_size.then(|| self.sides.unwrap_or(Sides::USUAL))
    }

    /// The same, for worlds of these sizes.
    pub(super) fn sides_for(
        self,
        sizes: impl IntoIterator<Item = Size>,
    ) -> anyhow::Result<Option<Sides>> {
        let widen = |sides: Sides, size| {
            let fits = self.sides.is_none() || sides.covering(size) == sides;
            ensure!(fits, "a world is {size}, which --sides {sides} does not allow");
            Ok(sides.covering(size))
        };
        self.sides().map(|sides| sizes.into_iter().try_fold(sides, widen)).transpose()
    }

    /// The words that hide the size in the same way again.
    pub(super) fn flags(sides: Option<Sides>) -> Vec<String> {
        let unusual = sides.filter(|&sides| sides != Sides::USUAL);
        let flags =
            [sides.map(|_| "--hide-size".into()), unusual.map(|it| format!("--sides={it}"))];
        flags.into_iter().flatten().collect()
    }
}

#[derive(clap::Args)]
pub(super) struct PickArgs {
    /// A Wumpus world or a Hot Spot board: a file, "-" for standard input, or rows joined by "/"
    world: Option<String>,
    /// wumpus, classic or hot_spot [default: what WORLD holds, or wumpus]
    #[arg(long)]
    pub game: Option<Game>,
    /// With no WORLD: the seed of a random one [default: a new seed each time]
    #[arg(long, conflicts_with = "world")]
    seed: Option<u64>,
    /// The random world's size
    #[arg(long, value_name = "WxH", default_value = "4x4", conflicts_with = "world")]
    #[arg(value_parser = parse_size)]
    size: Size,
    /// The number of pits, which the agent is told [default: any number, not told]
    #[arg(long)]
    pits: Option<u16>,
    /// Tell the agent how many pits the world has
    #[arg(long)]
    pub tell_pits: bool,
    /// Pick a random world that can be won without risk
    #[arg(long, conflicts_with = "world")]
    winnable: bool,
}

impl PickArgs {
    pub(super) fn pick(&self, conditions: Conditions) -> PuzzlePick {
        PuzzlePick {
            game: self.game,
            source: self.world.clone(),
            seed: self.seed.unwrap_or_else(|| rand::random_range(0..1_000_000)),
            size: self.size,
            pits: self.pits,
            winnable: self.winnable,
            conditions,
        }
    }
}

/// `5x7`, or `5` for a square.
pub(super) fn parse_size(text: &str) -> Result<Size, String> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |side: &str| side.trim().parse().map_err(|_| "expected 2x2 to 16x16".to_owned());
    Ok(Size::new(side(width)?, side(height)?))
}

/// One size, or `4-7` for every size with such sides.
pub(super) fn parse_sizes(text: &str) -> Result<Vec<Size>, String> {
    if text.contains(['-', '–']) {
        return Ok(text.parse::<Sides>().map_err(|error| error.to_string())?.sizes().collect());
    }
    Ok(vec![parse_size(text)?])
}

/// clap would take a plain `Vec` for a list of separate values.
pub(super) type Sizes = Vec<Size>;
