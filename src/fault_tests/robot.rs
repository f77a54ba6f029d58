//! One robot's computer and base: the driver, the watchdog, and the files that they keep.

use std::collections::VecDeque;
use std::time::Duration;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::events::End;
use super::network::NetworkFaults;
use crate::games::grid::PoseInTiles;
use crate::protocol::{Action, Message, Stop};
use crate::robot::driving::*;
use crate::robot::geometry::{PoseInMetres, Velocity};
use crate::robot::localization::{AnchorNote, Fix};

const HOOKS: [Action; 3] = [Action::Shoot, Action::Grab, Action::Finish];
const REPORT_PERIOD: Duration = Duration::from_millis(250);
const START_UP: Duration = Duration::from_secs(1);
/// In metres and radians, at most.
const CAMERA_ERROR: [f64; 3] = [0.003, 0.003, 0.005];
const ODOMETRY_DELAY_STEPS: usize = 35;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum BaseFault {
    FrozenOdometry,
    RestartedOdometry,
    LateOdometry,
    /// A second publisher, whose robot stands still at its origin.
    DuplicatedOdometry,
    OdometryWithoutHeading,
    BlockedWheels,
}

impl BaseFault {
    pub const ALL: [Self; 6] = [
        Self::FrozenOdometry,
        Self::RestartedOdometry,
        Self::LateOdometry,
        Self::DuplicatedOdometry,
        Self::OdometryWithoutHeading,
        Self::BlockedWheels,
    ];
}

struct StopMessage {
    on: bool,
    sent: Duration,
    due: Duration,
}

struct DriverProcess {
    driver: Driver,
    stop: EmergencyStop,
    started: Duration,
    report_due: Duration,
}

pub(super) struct Robot {
    pub name: String,
    settings: Settings,
    flaws: BaseErrors,
    base: LoopbackBase,
    pub fault: Option<BaseFault>,
    /// A person holds it, out of the camera's sight.
    pub is_lifted: bool,
    /// The latest readings, the newest last.
    readings: VecDeque<Fix>,
    driver: Option<DriverProcess>,
    watchdog: Option<(Watchdog, EmergencyStop)>,
    stored_note: Option<AnchorNote>,
    stored_stop: bool,
    stored_numbered_stops: Vec<Stop>,
    /// Each numbered stop that has reached a node of this robot, and when it first did.
    pub numbered_stops_heard: Vec<(Stop, Duration)>,
    /// What is on its way on `emergency_stop`, for each subscription in order.
    stops: [VecDeque<StopMessage>; 2],
    /// When the newest stop that has reached a node of this robot was sent, and when it came.
    pub stop_heard: Option<(Duration, Duration)>,
    pub hook_calls: Vec<HookCall>,
    pub outbox: Vec<Message>,
}

/// One base in ten ignores slow speeds.
pub(super) fn random_flaws(random: &mut ChaCha8Rng) -> BaseErrors {
    let band = if random.random_bool(0.1) { 0.05 } else { 0.0 };
    BaseErrors { linear_dead_band: band, angular_dead_band: 4.0 * band, ..BaseErrors::NONE }
}

impl Robot {
    pub(super) fn new(settings: Settings, start: PoseInTiles, flaws: BaseErrors) -> Self {
        let (name, settings) =
            (settings.robot.clone(), Settings { require_watchdog: true, ..settings });
        let start = PoseInMetres::from_tiles(start, settings.tile_size);
        Self {
            name,
            settings,
            flaws,
            base: LoopbackBase::new(start, flaws, 0).unwrap(),
            fault: None,
            is_lifted: false,
            readings: VecDeque::new(),
            driver: None,
            watchdog: None,
            stored_note: None,
            stored_stop: false,
            stored_numbered_stops: Vec::new(),
            numbered_stops_heard: Vec::new(),
            stops: Default::default(),
            stop_heard: None,
            hook_calls: Vec::new(),
            outbox: Vec::new(),
        }
    }

    pub(super) fn pose(&self) -> PoseInTiles {
        self.base.true_pose().in_tiles(self.settings.tile_size)
    }

    /// The latest game that it was driven in, which an early turn begins before any command.
    pub(super) fn noted_episode(&self) -> Option<u32> {
        self.stored_note.map(|note| note.episode)
    }

    pub(super) fn is_driven(&self) -> bool {
        self.base.is_driven()
    }

    pub(super) fn has_driver(&self) -> bool {
        self.driver.is_some()
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.driver.as_ref().is_some_and(|process| process.stop.is_on())
    }

    pub(super) fn start(&mut self, now: Duration) {
        let restored_stop = || {
            let mut stop = EmergencyStop::default();
            for saved in &self.stored_numbered_stops {
                stop.handle_input(now, StopInput::Numbered(saved.clone()));
            }
            self.stored_stop.then(|| stop.handle_input(now, StopInput::Restored));
            stop
        };
        self.watchdog
            .get_or_insert_with(|| (Watchdog::new(Duration::from_millis(300)), restored_stop()));
        if self.driver.is_none() {
            let driver = Driver::new(self.settings.clone()).unwrap();
            self.driver = Some(DriverProcess {
                driver,
                stop: restored_stop(),
                started: now,
                report_due: now,
            });
            let hooks = HOOKS.map(|action| Input::Hook { action, ready: true });
            for input in hooks.into_iter().chain(self.stored_note.map(Input::Restore)) {
                self.feed(now, input);
            }
        }
    }

    /// With neither a driver nor a watchdog, nothing could stop a base that keeps its velocity.
    /// So only a power cut takes both.
    pub(super) fn end_driver(&mut self, now: Duration, end: End) {
        if end == End::Signal {
            self.feed(now, Input::Shutdown("a signal".into()));
        }
        self.driver.take_if(|_| end == End::Signal || self.watchdog.is_some());
    }

    pub(super) fn kill_watchdog(&mut self) {
        self.watchdog.take_if(|_| self.driver.is_some());
    }

    /// A base that restarts after a person has ended its driver is a new start, which is taken on
    /// trust: docs/reliability.md names this limit. So a base restarts only under its driver.
    pub(super) fn cut_power(&mut self) {
        if self.driver.is_some() {
            (self.driver, self.watchdog) = (None, None);
            self.restart_base();
        }
    }

    pub(super) fn break_base(&mut self, fault: BaseFault) {
        if self.fault.is_none() && self.driver.is_some() {
            self.fault = Some(fault);
            match fault {
                BaseFault::RestartedOdometry => self.restart_base(),
                BaseFault::BlockedWheels => self.base.command(Velocity::ZERO),
                _ => {}
            }
        }
    }

    /// A best-effort copy comes soon or never. A reliable one may be late, but is in order.
    pub(super) fn send_stop(
        &mut self,
        now: Duration,
        on: bool,
        faults: NetworkFaults,
        random: &mut ChaCha8Rng,
    ) {
        let is_lost = random.random_bool(faults.loss);
        let repair = if is_lost { random.random_range(0.1..3.0) } else { 0.0 };
        let after =
            |delay| StopMessage { on, sent: now, due: now + Duration::from_secs_f64(delay) };
        self.stops[0].extend((!is_lost).then(|| after(0.0)));
        self.stops[1].push_back(after(repair));
    }

    pub(super) fn put_down(&mut self, place: PoseInTiles) {
        self.base.carry_to(PoseInMetres::from_tiles(place, self.settings.tile_size));
        self.is_lifted = false;
    }

    pub(super) fn anchor(&mut self, now: Duration) {
        self.feed(now, Input::ForgetAnchor);
    }

    pub(super) fn hear(&mut self, now: Duration, message: Message) {
        if let Message::Stop(stop) = message {
            let is_new = self.numbered_stops_heard.iter().all(|(known, _)| *known != stop);
            if stop.stopped && is_new && (self.driver.is_some() || self.watchdog.is_some()) {
                self.numbered_stops_heard.push((stop.clone(), now));
            }
            self.feed_stops(now, StopInput::Numbered(stop));
        } else if let Some(input) = Input::from_message(message) {
            self.feed(now, input);
        }
    }

    pub(super) fn advance(&mut self, now: Duration, step: Duration, random: &mut ChaCha8Rng) {
        self.take_stops(now);
        let fix = self.base.advance(step, now).fix;
        for fix in self.odometry(fix).into_iter().flatten() {
            self.feed(now, Input::Odometry(fix));
        }
        if self.settings.localization.uses_board_poses()
            && !self.is_lifted
            && now.subsec_millis().is_multiple_of(100)
        {
            let [x, y, yaw] = CAMERA_ERROR.map(|most| random.random_range(-most..most));
            let pose = self.base.true_pose().compose(PoseInMetres::new(x, y, yaw));
            self.feed(now, Input::BoardPose(Fix { stamp: now, pose }.into()));
        }
        if let Some(process) = &mut self.driver {
            let is_starting = now < process.started + START_UP;
            if now >= process.report_due {
                process.report_due = now + REPORT_PERIOD;
                self.outbox.extend(process.driver.reports());
            }
            // Only a fleet's set-up depends on what `robot_health` says.
            if self.settings.take_roles && now.subsec_millis() == 0 {
                self.outbox.push(Message::RobotHealth(process.driver.health()));
            }
            self.feed(now, Input::Starting(is_starting));
            self.feed(now, Input::WatchdogMissing(self.watchdog.is_none()));
            self.feed(now, Input::Tick);
        }
        if let Some((watchdog, _)) = &mut self.watchdog {
            watchdog.handle_input(now, WatchdogInput::Tick);
            if watchdog.poll_output().is_some() {
                self.drive(now, Velocity::ZERO);
            }
        }
    }

    fn restart_base(&mut self) {
        self.base = LoopbackBase::new(self.base.true_pose(), self.flaws, 0).unwrap();
    }

    fn odometry(&mut self, fix: Fix) -> [Option<Fix>; 2] {
        if self.fault != Some(BaseFault::FrozenOdometry) || self.readings.is_empty() {
            self.readings.push_back(fix);
        }
        if self.readings.len() > ODOMETRY_DELAY_STEPS {
            self.readings.pop_front();
        }
        let with_pose = |pose| Some(Fix { pose, ..fix });
        match self.fault {
            Some(BaseFault::FrozenOdometry) => {
                [self.readings.back().and_then(|last| with_pose(last.pose)), None]
            }
            Some(BaseFault::LateOdometry) => [self.readings.front().copied(), None],
            Some(BaseFault::DuplicatedOdometry) => {
                let stamp = fix.stamp + Duration::from_millis(1);
                [Some(fix), Some(Fix { stamp, pose: PoseInMetres::default() })]
            }
            Some(BaseFault::OdometryWithoutHeading) => {
                [with_pose(PoseInMetres { yaw: 0.0, ..fix.pose }), None]
            }
            _ => [Some(fix), None],
        }
    }

    fn take_stops(&mut self, now: Duration) {
        for (lane, source) in [StopSource::BestEffort, StopSource::Reliable].into_iter().enumerate()
        {
            while let Some(StopMessage { on, sent, .. }) =
                self.stops[lane].pop_front_if(|it| it.due <= now)
            {
                let is_news = on && self.stop_heard.is_none_or(|(known, _)| sent > known);
                if is_news && (self.driver.is_some() || self.watchdog.is_some()) {
                    self.stop_heard = Some((sent, now));
                }
                self.feed_stops(now, StopInput::Heard { on, source });
            }
        }
        self.feed_stops(now, StopInput::Tick);
    }

    fn feed_stops(&mut self, now: Duration, input: StopInput) {
        let mut change = |stop: &mut EmergencyStop| {
            let was_plain_on = stop.is_plain_on();
            stop.handle_input(now, input.clone());
            if stop.is_plain_on() != was_plain_on {
                self.stored_stop = stop.is_plain_on();
            }
            if let Some(numbered) = stop.poll_save() {
                self.stored_numbered_stops = numbered;
            }
            self.outbox.extend(std::iter::from_fn(|| stop.poll_message()).map(Message::Stop));
            stop.poll_output()
        };
        self.watchdog.as_mut().and_then(|(_, stop)| change(stop));
        let at_driver = self.driver.as_mut().and_then(|process| change(&mut process.stop));
        if let Some(on) = at_driver {
            self.feed(now, Input::EmergencyStop(on));
        }
    }

    fn feed(&mut self, now: Duration, input: Input) {
        let Some(process) = &mut self.driver else { return };
        process.driver.handle_input(now, input);
        while let Some(output) =
            self.driver.as_mut().and_then(|process| process.driver.poll_output())
        {
            match output {
                Output::Velocity(velocity) => self.drive(now, velocity),
                Output::Result(result) => self.outbox.push(Message::Result(result)),
                Output::Checked(_) => {}
                Output::Store(note) => self.stored_note = note,
                Output::CallHook(call) => {
                    self.hook_calls.push(call);
                    self.feed(now, Input::HookAnswered(call, Ok(())));
                }
            }
        }
    }

    fn drive(&mut self, now: Duration, velocity: Velocity) {
        if let Some((watchdog, _)) = &mut self.watchdog {
            watchdog.handle_input(now, WatchdogInput::Velocity(velocity));
        }
        if self.fault != Some(BaseFault::BlockedWheels) {
            self.base.command(velocity);
        }
    }
}
