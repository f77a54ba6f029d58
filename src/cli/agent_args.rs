//! The flags that go with `--agent`. Each command puts what names a program in the group `program`.

use std::time::Duration;

use anyhow::ensure;
use womper_classroom::{ProgramOptions, SharedProgram};
use womper_core::games::wumpus::Course;
use womper_core::protocol::Game;

use super::options::{SizeArgs, named_parser};

pub(super) const ABOUT_AGENT: &str = "A program that plays, such as \"python3 agent.py\". It runs \
with your rights, except under eval --submissions. See docs/teaching.md";
const COURSES: [(&str, Course); 2] = [("uci", Course::Irvine), ("wsu", Course::WashingtonState)];

#[derive(Clone, Copy, clap::Args)]
pub(super) struct AgentArgs {
    #[command(flatten)]
    pub size: SizeArgs,
    /// The CPU seconds that the --agent may take for an action; 3 more for a game's first [default: 2]
    #[arg(long, value_name = "SECONDS", requires = "program", value_parser = parse_time_limit)]
    time_limit: Option<Duration>,
    /// End each of the --agent's games with a line that has its outcome and its score
    #[arg(long, requires = "program")]
    tell_outcome: bool,
    /// A climb away from the start costs the --agent one point, and not the game
    #[arg(long, requires = "program")]
    harmless_climb: bool,
    /// Set by [`CourseArgs`].
    #[arg(skip)]
    pub course: Option<Course>,
}

#[derive(Clone, Copy, clap::Args)]
pub(super) struct CourseArgs {
    /// Play by the rules of UC Irvine's or Washington State's simulator. With no --agent, find and
    /// build the one that was written for it, here or in each of the --submissions
    #[arg(long, group = "program", value_parser = named_parser(&COURSES), ignore_case = true)]
    #[arg(conflicts_with_all = ["policy", "sensor_error", "silent_with_gold", "pits", "tell_pits"])]
    course: Option<Course>,
}

impl CourseArgs {
    /// Sets the other flags as the course needs them.
    pub(super) fn apply(self, args: &mut AgentArgs, game: &mut Option<Game>) -> anyhow::Result<()> {
        let Some(course) = self.course else { return Ok(()) };
        ensure!(*game.get_or_insert(Game::Classic) == Game::Classic, "--course plays classic");
        args.course = Some(course);
        args.size.hide_size = true;
        args.harmless_climb = true;
        args.tell_outcome |= course == Course::WashingtonState;
        Ok(())
    }
}

impl AgentArgs {
    pub(super) fn apply(self, program: &ProgramOptions) -> ProgramOptions {
        ProgramOptions {
            hides_size: self.size.sides().is_some(),
            time_limit: self.time_limit.unwrap_or(program.time_limit),
            tells_outcome: self.tell_outcome,
            is_climb_harmless: self.harmless_climb,
            course: self.course,
            ..program.clone()
        }
    }

    /// For a single game or a replay, where the program's standard error is shown.
    pub(super) fn start(self, program: &ProgramOptions) -> SharedProgram {
        SharedProgram::new(ProgramOptions { echoes_errors: true, ..self.apply(program) })
    }

    /// The same flags, to type again, but for those of the size.
    pub(super) fn flags(self) -> Vec<String> {
        let course = COURSES.iter().find(|course| Some(course.1) == self.course);
        let is_plain = course.is_none();
        let flags = [
            course.map(|(name, _)| format!("--course={name}")),
            self.time_limit.map(|limit| format!("--time-limit={}", limit.as_secs_f64())),
            (self.tell_outcome && is_plain).then(|| "--tell-outcome".into()),
            (self.harmless_climb && is_plain).then(|| "--harmless-climb".into()),
        ];
        flags.into_iter().flatten().collect()
    }
}

fn parse_time_limit(text: &str) -> anyhow::Result<Duration> {
    ProgramOptions::time_limit(text.parse().unwrap_or(f64::NAN))
}
