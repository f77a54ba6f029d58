//! The flags that hide the board's size.

use anyhow::ensure;
use womper_core::games::grid::Size;
use womper_core::games::wumpus::Sides;

#[derive(Clone, Copy, clap::Args)]
pub(super) struct SizeArgs {
    /// Tell no policy or agent the board's size, so that it must find the walls by bumping
    #[arg(long)]
    hide_size: bool,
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
