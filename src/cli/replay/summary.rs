//! Shows each game's verdict as it comes, and counts them.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::ensure;
use itertools::Itertools;
use serde_json::json;
use womper_core::games::text::{counted, printable};
use womper_floor::replay::{Difference, ReplayVerdict};
use womper_floor::view::report::Remark;
use womper_floor::view::{self, terminal};
use womper_robot::recording::{Comparison, TOLERANCE};

use super::robot_side::FailedSetup;
use crate::cli::recording::PartialArgs;
use crate::cli::show::Show;
use crate::cli::{ignore_closed_pipe, warn};

#[derive(Default)]
pub(super) struct ReplaySummary {
    show: Show,
    json: bool,
    same: usize,
    different: usize,
    not_compared: usize,
    same_commands: usize,
    /// Some of the run could not be compared.
    pub is_partial: bool,
    warned_of_settings: BTreeSet<String>,
}

impl ReplaySummary {
    pub fn new(show: Show, json: bool) -> Self {
        Self { show, json, ..Self::default() }
    }

    pub fn add(&mut self, verdict: &ReplayVerdict) {
        *match verdict.difference {
            Some(_) => &mut self.different,
            None if verdict.compared_anything() => &mut self.same,
            None => &mut self.not_compared,
        } += 1;
        self.same_commands += verdict.same_commands as usize;
        self.is_partial |= !verdict.gaps.is_empty() || !verdict.compared_anything();
        let namespace = &verdict.namespace;
        if verdict.settings_are_assumed && self.warned_of_settings.insert(namespace.clone()) {
            warn(format!(
                "the bag has no {namespace}/status, so the default policy is assumed; \
                 --policy and --probe-shots set another"
            ));
        }
        if verdict.compared_anything() {
            let remark = verdict.difference.as_ref().map(remark);
            self.show.game(&verdict.messages, None, remark);
        }
        verdict.gaps.iter().for_each(|gap| warn(format!("{}: {gap}", name(verdict))));
        let write = if self.json { write_json } else { write_text };
        self.show.print(|out| write(out, verdict));
    }

    pub fn finish(
        mut self,
        partial: PartialArgs,
        is_cut_off: bool,
        failed_setups: &[FailedSetup],
        poses: &[Comparison],
    ) -> anyhow::Result<ExitCode> {
        let Self { same, different, not_compared, same_commands, is_partial, .. } = self;
        ensure!(
            same + different + poses.len() > 0,
            "nothing to compare: the bag has no game with both its inputs and its commands"
        );
        let games = counted(same + different, "game");
        let differing = poses.iter().filter(|it| it.difference.is_some());
        let with_other_poses = differing.map(|it| printable(&it.name)).join(", ");
        let summary = if self.json {
            let counts = json!({
                "same": same, "different": different, "not_compared": not_compared,
                "same_commands": same_commands, "cut_off": is_cut_off, "partial": is_partial,
                "failed_setups": failed_setups, "poses": poses,
            });
            json!({ "bag": counts }).to_string()
        } else {
            let commands = counted(same_commands, "command");
            let mut last_line = match (different, with_other_poses.is_empty()) {
                (0, true) if !failed_setups.is_empty() => {
                    let failed = counted(failed_setups.len(), "game");
                    format!("{failed} failed in set-up; otherwise as recorded: {games}, {commands}")
                }
                (0, true) if is_partial => format!("compared only in part: {games}, {commands}"),
                (0, true) => format!("the same: {games}, {commands}"),
                (0, false) => format!("different: the poses of {with_other_poses}"),
                _ => format!("different: {different} of {games}"),
            };
            if not_compared > 0 {
                last_line += &format!("; {} not compared", counted(not_compared, "game"));
            }
            let lines =
                failed_setups.iter().map(failed_setup_line).chain(poses.iter().map(pose_line));
            lines.chain([last_line]).join("\n")
        };
        self.show.print(|out| writeln!(out, "{summary}"));
        ignore_closed_pipe(self.show.finish())?;
        if different > 0 || !with_other_poses.is_empty() || !failed_setups.is_empty() {
            return Ok(ExitCode::FAILURE);
        }
        partial.exit_code(is_partial)
    }
}

fn failed_setup_line(FailedSetup { namespace, episode, reason }: &FailedSetup) -> String {
    format!("{}: failed in set-up: {}", episode_name(namespace, *episode), printable(reason))
}

fn pose_line(Comparison { name, poses, largest_error, difference, .. }: &Comparison) -> String {
    let outcome = match difference {
        Some(how) => format!("its pose differs by over {TOLERANCE} tiles or radians {how}"),
        None => format!("{poses} poses as recorded, within {largest_error:.3} tiles or radians"),
    };
    format!("{}: {outcome}", printable(name))
}

fn write_text(out: &mut impl Write, verdict: &ReplayVerdict) -> io::Result<()> {
    let settings = verdict.settings.map(|settings| {
        let probes = if settings.probe_shots { "" } else { ", no probe shots" };
        format!(" ({}{probes}{})", settings.policy, verdict.conditions.after_comma())
    });
    write!(out, "{}{}: ", name(verdict), settings.unwrap_or_default())?;
    let Some(difference @ Difference { step, recorded, now }) = &verdict.difference else {
        if !verdict.compared_anything() {
            return writeln!(out, "not compared");
        }
        let commands = counted(verdict.same_commands as usize, "command");
        let state = verdict.state.to_string().replace('_', " ");
        return writeln!(out, "{commands} as recorded; {state}");
    };
    writeln!(out, "differs at step {step}\n  recorded: {recorded}\n  now:      {now}")?;
    let fields = difference.fields();
    if !fields.is_empty() {
        writeln!(out, "  fields:   {}", fields.join("; "))?;
    }
    if verdict.belief().is_some() {
        writeln!(out, "The agent's belief there:")?;
    }
    let (frames, step) = (view::frames(&verdict.messages, None), difference.step.max(1));
    let Some(before) = frames.iter().rfind(|frame| frame.step < step) else { return Ok(()) };
    writeln!(out, "{}", terminal::picture(before, terminal::Look::of_stdout()).join("\n"))
}

fn remark(difference @ Difference { step, recorded, now }: &Difference) -> Remark {
    let mut text = format!("Recorded: {recorded}\nNow: {now}");
    let fields = difference.fields();
    // Where many differ, the two lines above already say how.
    if (1..=2).contains(&fields.len()) {
        text += &format!("\nFields: {}", fields.join("; "));
    }
    Remark { headline: format!("differs from the recording at step {step}"), text }
}

fn write_json(out: &mut impl Write, verdict: &ReplayVerdict) -> io::Result<()> {
    let game = json!({
        "namespace": printable(&verdict.namespace),
        "episode": verdict.episode,
        "policy": verdict.settings.map(|settings| settings.policy.to_string()),
        "probe_shots": verdict.settings.map(|settings| settings.probe_shots),
        "silent_with_gold": verdict.settings.map(|_| verdict.conditions.silent_with_gold()),
        "sensor_error": verdict.settings.map(|_| verdict.conditions.sensor_error()),
        "pit_chance": verdict.settings.map(|_| verdict.conditions.pit_chance()),
        "same_commands": verdict.same_commands,
        "state": verdict.difference.is_none().then_some(verdict.state),
        "gaps": verdict.gaps,
        "difference": verdict.difference,
        "belief": verdict.difference.as_ref().and(verdict.belief()),
    });
    writeln!(out, "{}", json!({ "game": game }))
}

pub(super) fn name(verdict: &ReplayVerdict) -> String {
    episode_name(&verdict.namespace, verdict.episode)
}

fn episode_name(namespace: &str, episode: u32) -> String {
    match namespace {
        "" => format!("episode {episode}"),
        namespace => format!("episode {episode} in {}", printable(namespace)),
    }
}
