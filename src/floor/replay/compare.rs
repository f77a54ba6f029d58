//! Compares a rerun with its recording. A command in only one of the two is a difference, unless
//! the start or the end of the recording explains the gap.

use std::time::Duration;

use womper_core::game_log::{Arrival, GameLog, LoggedGame, MAX_TOPIC_SKEW};
use womper_core::protocol::reasons::is_abort;
use womper_core::protocol::{Message, State, Status};

use super::rerun::{Rerun, fits_recording};
use super::verdict::{Difference, ReplayVerdict, Side};

/// An agent that has not answered an input after this long is not going to.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy)]
pub(super) struct BagEnd {
    pub time: Duration,
    pub is_cut_off: bool,
}

pub(super) struct Comparison<'a> {
    pub game: &'a LoggedGame,
    pub log: &'a GameLog,
    /// `None` if the bag goes on with later games.
    pub end: Option<BagEnd>,
}

impl Comparison<'_> {
    /// `reruns` has a rerun for each agent that played, and is never empty.
    pub fn verdict(&self, namespace: &str, mut reruns: Vec<Rerun>) -> ReplayVerdict {
        reruns.sort_by_key(|rerun| {
            rerun.commands.iter().take_while(|(now, _)| fits_recording(now, self.game)).count()
        });
        let rerun = reruns.pop().expect("there are always settings to play with");
        let mut verdict = ReplayVerdict {
            namespace: namespace.into(),
            episode: self.game.number,
            settings: Some(rerun.settings),
            conditions: rerun.conditions,
            state: rerun.status.state,
            ..ReplayVerdict::default()
        };
        verdict.difference = self.first_difference(&rerun, &reruns, &mut verdict);
        verdict.messages = rerun.messages;
        if let Some(Difference { step, .. }) = verdict.difference {
            // From there on, the recorded answers are to commands that were not given.
            let is_past = |message: &Message| match message {
                Message::Percept(percept) => percept.step >= step,
                Message::Result(result) => result.step >= step,
                _ => false,
            };
            let kept = verdict.messages.iter().take_while(|message| !is_past(message)).count();
            verdict.messages.truncate(kept);
        }
        verdict
    }

    /// Counts the matching commands and notes the gaps, up to the first difference.
    fn first_difference(
        &self,
        rerun: &Rerun,
        others: &[Rerun],
        verdict: &mut ReplayVerdict,
    ) -> Option<Difference> {
        let mut missed_at_the_start = 0;
        for (now, cause) in &rerun.commands {
            let step = now.step;
            let differs =
                |recorded| Some(Difference { step, recorded, now: Side::Command(now.clone()) });
            let Some(recorded) = self.game.commands.get(&step) else {
                if let Some(gap) = self.stopped_before(step, *cause) {
                    verdict.gaps.extend((!self.was_aborted_by(step)).then_some(gap));
                    return None;
                }
                let answered = rerun.commands.get(step as usize).map_or(*cause, |(_, at)| *at);
                if self.started_after(step, answered) {
                    missed_at_the_start += 1;
                    verdict.gaps = vec![format!(
                        "the recording missed the commands up to step {missed_at_the_start}"
                    )];
                    continue;
                }
                let ending = self.game.endings.iter().find(|ending| ending.step == step - 1);
                return differs(match ending {
                    Some(ending) => Side::Status(ending.clone()),
                    None => Side::Nothing("the bag has none for this step".into()),
                });
            };
            let all = || std::iter::once(rerun).chain(others).filter_map(|run| run.command(step));
            let unexplained =
                recorded.iter().find(|(old, _)| !all().any(|new| new.same_order(old)));
            if let Some((old, _)) = unexplained {
                return differs(Side::Command(old.clone()));
            }
            verdict.same_commands += 1;
        }
        self.after_the_last_command(rerun, verdict)
    }

    fn after_the_last_command(
        &self,
        rerun: &Rerun,
        verdict: &mut ReplayVerdict,
    ) -> Option<Difference> {
        let Rerun { status, .. } = rerun;
        let mut recorded = self.game.commands.values().flatten();
        let extra = recorded.find(|(command, _)| rerun.command(command.step).is_none());
        let Some((extra, at)) = extra else { return self.compare_endings(rerun, verdict) };

        let now = if status.state.is_final() {
            Side::Status(status.clone())
        } else if let Some(gap) = self.missed_input(status.step, *at) {
            verdict.gaps.push(gap);
            return None;
        } else if self.game.board.is_none() {
            Side::Nothing("the bag has no board for this episode".into())
        } else {
            waiting(status)
        };
        Some(Difference { step: extra.step, recorded: Side::Command(extra.clone()), now })
    }

    fn compare_endings(&self, rerun: &Rerun, verdict: &mut ReplayVerdict) -> Option<Difference> {
        let now = &rerun.status;
        if !now.state.is_final() {
            let is_cut_off = self.end.is_some_and(|end| end.is_cut_off);
            if self.game.last_step() > now.step && !self.game.commands.is_empty() && !is_cut_off {
                let reached = self.game.last_step();
                return Some(Difference {
                    step: now.step + 1,
                    recorded: Side::Nothing(format!("yet the status goes on to step {reached}")),
                    now: waiting(now),
                });
            }
            if !self.was_aborted_by(now.step) {
                verdict.gaps.push(format!("the recording has no answer to step {}", now.step));
            }
            return None;
        }
        let recorded = self.game.endings.first()?;
        verdict.same_ending = self.game.endings.iter().any(|ending| ending.state == now.state);
        (!verdict.same_ending).then(|| Difference {
            step: now.step + 1,
            recorded: Side::Status(recorded.clone()),
            now: Side::Status(now.clone()),
        })
    }

    /// Whether the game was ended on purpose at `step` or sooner, so that the bag lacks nothing.
    fn was_aborted_by(&self, step: u32) -> bool {
        self.game.endings.iter().any(|ending| ending.step <= step && is_abort(&ending.reason))
    }

    /// Why the bag need not have command `step`, if the game stopped between `cause` and it.
    fn stopped_before(&self, step: u32, cause: Arrival) -> Option<String> {
        let LoggedGame { commands, answers, endings, .. } = self.game;
        if commands.range(step..).next().is_some() {
            return None;
        }
        let is_answered =
            answers.get(&step).into_iter().flatten().any(|a| a.last.sequence > cause.sequence);
        // A pause keeps a command back, and so does an abort.
        let is_fault = |ending: &Status| ending.state == State::Fault;
        if !is_answered && self.game.last_step() == step && endings.iter().all(is_fault) {
            return Some(format!("the game was stopped before command {step} went out"));
        }
        let went_on = is_answered || self.game.last_step() >= step || !endings.is_empty();
        let bag_has_status = self.log.latest_status.is_some();
        let last_chance =
            if bag_has_status { self.game.agent_last_heard } else { self.game.last_heard };
        if !went_on && commands.is_empty() && bag_has_status && self.game.agents.is_empty() {
            return Some("no agent took up this board".into());
        }
        let had_no_time = !went_on && last_chance < cause.time + ANSWER_TIMEOUT;
        let is_at_the_cut = self.near_end(cause).is_some_and(|end| end.is_cut_off);
        (had_no_time || is_at_the_cut).then(|| format!("the recording stops before command {step}"))
    }

    /// Whether command `step` was `answered` before the recorder had found the agent.
    fn started_after(&self, step: u32, answered: Arrival) -> bool {
        let agent_was_heard =
            self.log.agent_first_heard.is_some_and(|at| at.sequence < answered.sequence);
        self.game.is_first
            && self.game.commands.range(..step).next().is_none()
            && (!agent_was_heard || self.opening_is_a_repeat())
    }

    /// Why the bag need not have the input after `step` that led to a command `at` that moment.
    fn missed_input(&self, step: u32, at: Arrival) -> Option<String> {
        let LoggedGame { board, commands, answers, endings, is_first, .. } = self.game;
        if board.is_none() {
            let came_before_any =
                self.log.first_board.is_none_or(|first| first.sequence > at.sequence);
            return (*is_first || came_before_any).then(|| "the recording missed its board".into());
        }
        let has_early_answers = answers.keys().any(|answered| (1..=step).contains(answered));
        let joined_late = !commands.contains_key(&1) || self.opening_is_a_repeat();
        if *is_first && joined_late && !has_early_answers {
            return Some(format!(
                "the recording missed the answer to step {step}, and all else follows from it"
            ));
        }
        let went_on = self.game.last_step() > step + 1
            || !endings.is_empty()
            || answers.range(step + 1..).next().is_some();
        (self.near_end(at).is_some_and(|end| end.is_cut_off || !went_on))
            .then(|| format!("the recording stops before the answer to step {step}"))
    }

    /// Whether the game was past its first step when the bag first had its board and percept 0.
    fn opening_is_a_repeat(&self) -> bool {
        let LoggedGame { board, commands, answers, .. } = self.game;
        let percept = answers.get(&0).and_then(|percepts| percepts.first());
        let opening =
            board.iter().map(|dealt| dealt.at.sequence).chain(percept.map(|p| p.first.sequence));
        let later_commands =
            commands.range(2..).flat_map(|(_, all)| all).map(|(_, at)| at.sequence);
        let later_answers = answers.range(1..).flat_map(|(_, all)| all).map(|a| a.first.sequence);
        later_commands.chain(later_answers).min().is_some_and(|first| Some(first) < opening.max())
    }

    fn near_end(&self, at: Arrival) -> Option<BagEnd> {
        self.end.filter(|end| end.time < at.time + MAX_TOPIC_SKEW)
    }
}

fn waiting(status: &Status) -> Side {
    Side::Nothing(format!("{}, which the bag does not have", status.reason))
}
