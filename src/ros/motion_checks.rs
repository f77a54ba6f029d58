//! Calls `check_motion` on some drivers, one after another, so that only one robot moves at a time.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use r2r::QosProfile;
use r2r::std_srvs::srv::Trigger;
use womper_core::protocol::{Code, RobotHealth};

use super::runtime::Node;

/// Several times what a check takes, even for a slow robot.
const PATIENCE: Duration = Duration::from_secs(120);
/// A driver that is not found by then is left out, so that its robot cannot set off much later.
const TIME_TO_FIND: Duration = Duration::from_secs(5);

type Outcome = Result<String, String>;

#[derive(Default)]
pub(super) struct MotionChecks {
    waiting: VecDeque<RobotHealth>,
    /// The robot that is being checked, its driver's answer, and when that was asked for.
    current: Option<(String, LocalBoxFuture<'static, Outcome>, Instant)>,
}

impl MotionChecks {
    /// Does nothing while other checks are under way.
    pub fn start(&mut self, robots: impl IntoIterator<Item = RobotHealth>) {
        if self.is_done() {
            self.waiting.extend(robots);
        }
    }

    pub fn is_done(&self) -> bool {
        self.waiting.is_empty() && self.current.is_none()
    }

    /// After a stop or a pause no further robot sets off, even if that is released at once.
    pub fn hear(&mut self, health: &RobotHealth) {
        if [Code::EmergencyStop, Code::Paused].map(|code| code as u16).contains(&health.hold_code)
            && self.current.is_some()
        {
            self.waiting.clear();
        }
    }

    /// The name and the outcome of a robot whose check has just ended.
    pub fn poll(&mut self, node: &mut Node) -> Option<(String, Outcome)> {
        if self.current.is_none() {
            let health = self.waiting.pop_front()?;
            self.current = Some((health.robot, call(node, &health.node_namespace), Instant::now()));
        }
        let (_, answer, since) = self.current.as_mut()?;
        let overdue = (since.elapsed() > PATIENCE).then(|| Err("its driver did not answer".into()));
        let outcome = answer.now_or_never().or(overdue)?;
        self.current.take().map(|(robot, ..)| (robot, outcome))
    }
}

fn call(node: &mut Node, namespace: &str) -> LocalBoxFuture<'static, Outcome> {
    let service = format!(
        "{}/check_motion",
        womper_core::protocol::printable(namespace.trim_end_matches('/'))
    );
    let client =
        node.raw.create_client::<Trigger::Service>(&service, QosProfile::services_default());
    let began = Instant::now();
    let answer = async move {
        let client = client?;
        r2r::Node::is_available(&client)?.await?;
        if began.elapsed() > TIME_TO_FIND {
            return Ok(Err("its driver was not found in time".into()));
        }
        let Trigger::Response { success, message } =
            client.request(&Trigger::Request::default())?.await?;
        Ok(if success { Ok(message) } else { Err(message) })
    };
    answer
        .map(move |answer: r2r::Result<_>| {
            answer.map_err(|error| format!("cannot call {service}: {error}"))?
        })
        .boxed_local()
}
