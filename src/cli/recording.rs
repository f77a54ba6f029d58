//! Reads the robots' side of a bag, for `inspect` and `replay`.

use std::process::ExitCode;
use std::time::Duration;

use anyhow::ensure;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use womper_core::protocol::{Message, Topic};
use womper_floor::bag::{Bag, BagTopic, Contents};
use womper_robot::recording::{Content, Drivers, Recorded, Robots};

#[derive(Clone, Copy, clap::Args)]
pub(super) struct PartialArgs {
    /// Judge only what the bag has, if it is cut off or lacks a part of a game or a robot
    #[arg(long)]
    pub allow_partial: bool,
}

impl PartialArgs {
    /// For a run that found nothing wrong. The warnings have said what is missing.
    pub(super) fn exit_code(self, is_partial: bool) -> anyhow::Result<ExitCode> {
        ensure!(
            !is_partial || self.allow_partial,
            "a part of the run could not be checked; --allow-partial accepts that"
        );
        Ok(ExitCode::SUCCESS)
    }
}

/// Whether files or their ends are missing, or nothing lists them.
pub(super) fn is_partial(bag: &Bag, contents: &Contents) -> bool {
    contents.cut_off.is_some() || !bag.warnings.is_empty()
}

/// It is drawn only on a terminal.
pub(super) fn progress_bar() -> anyhow::Result<ProgressBar> {
    let style =
        ProgressStyle::with_template("reading {wide_bar} {bytes}/{total_bytes}, {eta} left")?;
    Ok(ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear))
}

/// Gives `visit` each message of the topics that `wants` picks, with its topic and its time.
pub(super) fn read(
    bag: &Bag,
    wants: impl Fn(&BagTopic, Content) -> bool,
    mut visit: impl FnMut((&str, Content), Duration, Recorded) -> anyhow::Result<()>,
) -> anyhow::Result<Contents> {
    let wanted = |topic: &BagTopic| topic.content().filter(|&content| wants(topic, content));
    let is_wanted = |topic: &BagTopic| wanted(topic).is_some();
    bag.read(&progress_bar()?, is_wanted, |record| {
        let Some(content) = wanted(record.topic) else { return Ok(()) };
        visit((&record.topic.name, content), record.time, record.decode_content(content)?)
    })
}

/// A first reading, which finds the robots among the topics that `is_chosen`, and their drivers'
/// settings. `see_diagnostics` gets each message on `/diagnostics`.
pub(super) fn find_robots(
    bag: &Bag,
    is_chosen: impl Fn(&BagTopic) -> bool,
    checks_every_imu: bool,
    mut see_diagnostics: impl FnMut(&Recorded),
) -> anyhow::Result<Robots> {
    let mut drivers = Drivers::default();
    let wants = |topic: &BagTopic, content| {
        content == Content::Diagnostics
            || content == Content::Game(Topic::RobotHealth) && is_chosen(topic)
    };
    let contents = read(bag, wants, |_, _, recorded| match &recorded {
        Recorded::Game(Message::RobotHealth(health), _) => drivers.hear(health),
        _ => {
            see_diagnostics(&recorded);
            Ok(())
        }
    })?;
    let topics = contents.topics.iter().filter(|(topic, count)| *count > 0 && is_chosen(topic));
    let topics: Vec<_> = topics.filter_map(|(it, _)| Some((&*it.name, it.content()?))).collect();
    Ok(Robots::new(&topics, &drivers, checks_every_imu))
}
