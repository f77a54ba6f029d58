//! What a driver has found about its robot. The fields are described in `msg/`. These types are
//! not part of the stable Rust API.

use serde::{Deserialize, Serialize};

use super::Level;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RobotHealth {
    pub robot: String,
    pub node_namespace: String,
    pub hold_code: u16,
    pub failure_code: u16,
    pub findings: Vec<Finding>,
    pub unchecked: Vec<String>,
    pub checking: bool,
    pub measured: Vec<String>,
    pub parameters: Vec<String>,
}

impl RobotHealth {
    pub fn at_level(&self, level: Level) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| finding.level == level)
    }

    /// The lines of a parameter file: what was found as comments, and then what was measured.
    pub fn report(&self) -> Vec<String> {
        let findings =
            self.findings.iter().map(|it| format!("#   {} {}: {}", it.level, it.code, it.text));
        let unchecked = self.unchecked.iter().map(|what| format!("#   not checked: {what}"));
        let mut lines = vec![format!("# {}", self.robot)];
        lines.extend(findings.chain(unchecked));
        if !self.measured.is_empty() {
            lines.push(format!("{}/driver_node:", self.node_namespace.trim_end_matches('/')));
            lines.push("  ros__parameters:".into());
            lines.extend(self.measured.iter().map(|line| format!("    {line}")));
        }
        lines
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub level: Level,
    pub code: u16,
    pub text: String,
}

/// The constants of `Finding.msg`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(test, derive(Deserialize), serde(rename_all = "SCREAMING_SNAKE_CASE"))]
pub enum Code {
    BaseNotListening = 101,
    BaseStalled = 102,
    BaseSlow = 103,
    BaseWrongWay = 104,
    WatchdogMissing = 105,
    WatchdogElsewhere = 106,
    BatteryLow = 107,
    OtherCmdVelPublisher = 108,
    ServerMissing = 109,
    GoalFailed = 110,
    CancelIgnored = 111,
    OdometryMissing = 201,
    OdometryInvalid = 202,
    OdometrySlow = 203,
    OdometryClock = 204,
    OdometryJumped = 205,
    OdometryRestarted = 206,
    OdometryTwoSources = 207,
    OdometryDisagrees = 208,
    OdometryLate = 209,
    ImuMissing = 301,
    ImuSlow = 302,
    ImuClock = 303,
    GyroLearningBias = 304,
    GyroInDegrees = 305,
    ImuReversed = 306,
    ImuShowsNoTurn = 307,
    GyroDisagrees = 308,
    OrientationDisagrees = 309,
    PoseMissing = 401,
    PoseInvalid = 402,
    PoseVague = 403,
    PoseSlow = 404,
    PoseClock = 405,
    PoseFrozen = 406,
    PoseOfAnotherRobot = 407,
    PoseDisagrees = 408,
    PoseStampOffset = 409,
    TagOffset = 410,
    RobotMoved = 411,
    PoseUnconfirmed = 412,
    LocalizationChosen = 413,
    ScanMissing = 501,
    ScanSlow = 502,
    ScanClock = 503,
    ScanMountingUnknown = 504,
    Obstacle = 505,
    EmergencyStop = 601,
    Paused = 602,
    Starting = 603,
    RobotInTheWay = 604,
    AgentSilent = 605,
    CommandMissing = 606,
    ClockStalled = 607,
    ClockJumped = 608,
    BadCommand = 609,
    NoAnchor = 610,
    NotAtStart = 611,
    OffCourse = 612,
    Unsettled = 613,
    LeavesFloor = 614,
    HookFailed = 615,
    Interrupted = 616,
    Checking = 617,
    TwoAgents = 618,
    TwoDrivers = 619,
    SimulatedGame = 620,
    StateFile = 621,
}

impl Code {
    pub fn finding(self, level: Level, text: impl ToString) -> Finding {
        Finding { level, code: self as u16, text: text.to_string() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_constant_of_the_message_is_the_code_of_that_name() {
        let lines = include_str!("../../../msg/Finding.msg").lines();
        let constants: Vec<_> =
            lines.filter_map(|line| line.strip_prefix("uint16 ")?.split_once('=')).collect();
        assert!(constants.len() > 40);
        for (name, number) in constants {
            let code: Code = serde_json::from_value(name.into()).unwrap();
            assert_eq!((code as u16).to_string(), number, "{name}");
        }
    }
}
