//! When a driver reports. Every driver hears every other, so a robot with no news says little.

use std::time::Duration;

use womper_core::protocol::{Control, Message, RobotHealth, RobotState};

/// How often the host asks for reports. The limits below count these periods.
pub const REPORT_PERIOD: Duration = Duration::from_millis(240);
/// News is reported this often in a row, since any report may be lost.
const REPORTS_OF_NEWS: u32 = 8;
/// Between reports with no news. The game manager allows 3 s of silence, so two may be lost.
const QUIET_PERIODS: u32 = 4;
/// The agent and the manager repeat `control` every second. After this silence a driver repeats it.
const CONTROL_PERIODS: u32 = 6;

#[derive(Debug, Default)]
pub(super) struct ReportSchedule {
    /// The latest report that was news, and the codes of its findings.
    state: RobotState,
    codes: Vec<u16>,
    periods_since_news: u32,
    sent_control: Option<Control>,
    /// Since any node, this driver included, sent an up-to-date copy of `control`.
    periods_since_control: u32,
}

impl ReportSchedule {
    /// `is_busy` says that other nodes are waiting for this robot, or steering round it.
    pub fn due_reports(
        &mut self,
        state: RobotState,
        health: RobotHealth,
        is_busy: bool,
        control: Option<Control>,
    ) -> Vec<Message> {
        let mut reports = Vec::new();
        if self.is_state_due(&state, &health, is_busy) {
            reports.extend([Message::RobotHealth(health), Message::RobotState(state)]);
        }
        reports.extend(control.filter(|it| self.is_control_due(it)).map(Message::Control));
        reports
    }

    fn is_state_due(&mut self, state: &RobotState, health: &RobotHealth, is_busy: bool) -> bool {
        let codes: Vec<_> = health.findings.iter().map(|finding| finding.code).collect();
        let known = &self.state;
        let has_moved = state.pose().differs_visibly_from(known.pose());
        let but_for_pose = RobotState { x: known.x, y: known.y, yaw: known.yaw, ..state.clone() };
        if is_busy || has_moved || but_for_pose != *known || codes != self.codes {
            self.state = state.clone();
            self.codes = codes;
            self.periods_since_news = 0;
        } else {
            self.periods_since_news += 1;
        }
        self.periods_since_news < REPORTS_OF_NEWS
            || self.periods_since_news.is_multiple_of(QUIET_PERIODS)
    }

    /// Call it once `heard` has been merged into `own`. A sender that is behind is answered soon.
    pub fn hear_control(&mut self, heard: &Control, own: &Control) {
        // Two copies can share a revision and differ on the pause.
        let pause = |it: &Control| (it.revision, it.paused, it.last_step);
        let is_up_to_date = pause(heard) == pause(own)
            && own.ended_episodes.iter().all(|episode| heard.ended_episodes.contains(episode));
        self.periods_since_control = if is_up_to_date { 0 } else { CONTROL_PERIODS };
    }

    /// Each new copy is sent once, so that it is latched on every robot.
    fn is_control_due(&mut self, own: &Control) -> bool {
        self.periods_since_control += 1;
        let is_due = self.sent_control.as_ref() != Some(own)
            || self.periods_since_control >= CONTROL_PERIODS;
        if is_due {
            self.sent_control = Some(own.clone());
            self.periods_since_control = 0;
        }
        is_due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reports(schedule: &mut ReportSchedule, state: &RobotState, is_busy: bool) -> usize {
        (0..12).filter(|_| schedule.is_state_due(state, &RobotHealth::default(), is_busy)).count()
    }

    #[test]
    fn a_robot_reports_rarely_unless_it_has_news_or_is_busy() {
        let mut schedule = ReportSchedule::default();
        let idle = RobotState { robot: "ruby".into(), ..RobotState::default() };
        reports(&mut schedule, &idle, false);
        assert_eq!(reports(&mut schedule, &RobotState { x: 0.01, ..idle.clone() }, false), 3);
        assert_eq!(reports(&mut schedule, &RobotState { x: 0.03, ..idle.clone() }, false), 9);
        assert_eq!(reports(&mut schedule, &RobotState { stopped: true, ..idle.clone() }, false), 9);
        assert_eq!(reports(&mut schedule, &idle, true), 12);
    }

    #[test]
    fn control_is_repeated_only_when_nobody_else_does_or_somebody_is_behind() {
        let mut schedule = ReportSchedule::default();
        let own = Control { revision: 5, paused: true, ..Control::default() };
        assert!(schedule.is_control_due(&own));
        for _ in 0..20 {
            schedule.hear_control(&own, &own);
            assert!(!schedule.is_control_due(&own));
        }
        assert_eq!((0..12).filter(|_| schedule.is_control_due(&own)).count(), 2);
        schedule.hear_control(&Control { revision: 4, ..Control::default() }, &own);
        assert!(schedule.is_control_due(&own));
        schedule.hear_control(&Control { paused: false, ..own.clone() }, &own);
        assert!(schedule.is_control_due(&own));
    }
}
