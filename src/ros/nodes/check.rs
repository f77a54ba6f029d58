//! `check_node`: the check before a game. It prints what each driver has found, as a parameter file.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::ensure;
use serde::{Deserialize, Serialize};
use womper_core::protocol::{
    FloorState, Level, Message, RobotHealth, RobotState, Topic, printable,
};

use crate::motion_checks::MotionChecks;
use crate::runtime::{Next, Node, RosNode};
use crate::topics::Topics;

/// After the first driver is heard, DDS gets this long to find the others. A driver also needs it
/// to measure its sensors' rates and to learn its gyro's bias.
const LISTENING: Duration = Duration::from_secs(5);
const WAIT_FOR_A_DRIVER: Duration = Duration::from_secs(15);
/// The drivers' last reports get this long to come.
const LAST_REPORTS: Duration = Duration::from_millis(1500);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Parameters {
    motion: bool,
    only_robot: String,
}

enum Stage {
    Listening,
    Moving,
    Finishing,
}

pub(super) struct CheckNode {
    parameters: Parameters,
    topics: Topics,
    healths: BTreeMap<String, RobotHealth>,
    states: BTreeMap<String, RobotState>,
    floor: FloorState,
    checks: MotionChecks,
    /// By robot: why its motion check failed.
    failures: BTreeMap<String, String>,
    stage: Stage,
    stage_ends: Instant,
}

impl RosNode for CheckNode {
    const NAME: &str = "check_node";
    const ABOUT: &str = "Says what is wrong with the robots and their sensors, before a game.";
    type Parameters = Parameters;

    fn start(node: &mut Node, parameters: Parameters) -> anyhow::Result<Self> {
        let hear = [Topic::RobotHealth, Topic::RobotState, Topic::FloorState];
        Ok(Self {
            parameters,
            topics: Topics::new(node, &hear, &[])?,
            healths: BTreeMap::new(),
            states: BTreeMap::new(),
            floor: FloorState::default(),
            checks: MotionChecks::default(),
            failures: BTreeMap::new(),
            stage: Stage::Listening,
            stage_ends: Instant::now() + WAIT_FOR_A_DRIVER,
        })
    }

    fn step(&mut self, node: &mut Node) -> anyhow::Result<Next> {
        while let Some(message) = self.topics.take() {
            self.hear(message);
        }
        if let Some((robot, outcome)) = self.checks.poll(node) {
            node.log.info(format_args!("{robot}: {}", outcome.as_ref().unwrap_or_else(|why| why)));
            self.failures.extend(outcome.err().map(|why| (robot, why)));
        }
        let is_over = Instant::now() >= self.stage_ends;
        match self.stage {
            Stage::Listening if is_over && self.parameters.motion && !self.healths.is_empty() => {
                let is_benched =
                    |name| self.floor.robots.iter().any(|it| it.name == name && it.benched);
                self.checks
                    .start(self.healths.values().filter(|it| !is_benched(&*it.robot)).cloned());
                self.stage = Stage::Moving;
            }
            Stage::Moving if self.checks.is_done() => {
                self.stage = Stage::Finishing;
                self.stage_ends = Instant::now() + LAST_REPORTS;
            }
            Stage::Listening | Stage::Finishing if is_over => return self.print(),
            _ => {}
        }
        Ok(Next::Wait(Duration::MAX))
    }
}

impl CheckNode {
    fn is_chosen(&self, robot: &str) -> bool {
        ["", robot].contains(&&*self.parameters.only_robot)
    }

    fn hear(&mut self, message: Message) {
        match message {
            Message::RobotHealth(health) if self.is_chosen(&health.robot) => {
                if self.healths.is_empty() {
                    self.stage_ends = Instant::now() + LISTENING;
                }
                self.checks.hear(&health);
                self.healths.insert(health.robot.clone(), health);
            }
            Message::RobotState(state) => _ = self.states.insert(state.robot.clone(), state),
            Message::FloorState(floor) => self.floor = floor,
            _ => {}
        }
    }

    /// Exits 1 if anything must be mended.
    fn print(&self) -> anyhow::Result<Next> {
        let listed = self.floor.robots.iter().filter(|it| it.on_floor && self.is_chosen(&it.name));
        let robots: BTreeSet<_> = listed.map(|it| &it.name).chain(self.healths.keys()).collect();
        ensure!(
            !robots.is_empty(),
            "no driver is heard on robot_health: check the namespace and only_robot"
        );
        let (mut is_ready, out) = (true, &mut io::stdout().lock());
        for robot in robots {
            let health = self.healths.get(robot);
            let mut lines = health.map_or(vec![format!("# {robot}")], RobotHealth::report);
            let problems = self.problems(robot);
            is_ready &= problems.is_empty()
                && health.is_some_and(|it| it.at_level(Level::Error).count() == 0);
            lines.splice(1..1, problems.iter().map(|problem| format!("#   error: {problem}")));
            lines.iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?;
        }
        writeln!(out, "# {}", if is_ready { "ready" } else { "not ready" })?;
        Ok(Next::Exit(u8::from(!is_ready).into()))
    }

    /// What keeps the robot from a game, besides its driver's findings.
    fn problems(&self, robot: &str) -> Vec<&str> {
        let Some(health) = self.healths.get(robot) else { return vec!["no driver reports for it"] };
        let state = self.states.get(robot);
        let lost = state.filter(|state| !state.located).map(|state| &state.failure);
        let problems = [state.map(|state| &state.hold), lost, self.failures.get(robot)];
        let is_new =
            |text: &&String| !text.is_empty() && health.findings.iter().all(|it| it.text != **text);
        problems.into_iter().flatten().filter(is_new).map(String::as_str).collect()
    }
}
