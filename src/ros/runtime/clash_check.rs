//! Listens before a node starts, so that whoever was on its topics first plays on.

use std::time::{Duration, Instant};

use anyhow::bail;
use r2r::nav_msgs::msg::Odometry;
use r2r::womper::msg::{Board, FloorState, RobotState, Status};
use womper_core::protocol::reasons::REPLACE_REFEREE;

use super::clashes::{Clash, Occupant, is_for_other_computers};
use super::signals::Signals;
use super::{NEWEST, Node, discovery};

/// Set in the environment of a node whose parent has checked for it.
pub(crate) const CLASHES_CHECKED: &str = "WOMPER_CLASHES_CHECKED";
/// After discovery, the time for a latched message or an idle driver's next report.
const LISTENING_TIME: Duration = Duration::from_millis(1200);
/// The longest that discovery is awaited. Fast DDS announces each process every 3 s.
const ANNOUNCEMENT_PERIOD: Duration = Duration::from_millis(3100);
const POLL: Duration = Duration::from_millis(100);

type Detector = Box<dyn FnMut(&Node) -> bool>;

/// Fails as soon as an occupant is heard. Returns false if a signal has ended the wait.
pub(super) fn listen(
    node: &mut Node,
    clashes: &[Clash],
    signals: &mut Signals,
) -> anyhow::Result<bool> {
    if clashes.is_empty() || std::env::var_os(CLASHES_CHECKED).is_some() {
        return Ok(true);
    }
    let mut detectors: Vec<_> =
        clashes.iter().map(|clash| detector(node, clash)).collect::<anyhow::Result<_>>()?;
    // Counted in spins, so that a process that gets no processor for a second still listens.
    let mut listened = Duration::ZERO;
    let mut discovered_at = None;
    let mut discovery_check_due = Duration::ZERO;
    // There is no way to know when every process of another computer has been found.
    let is_for_other_computers = is_for_other_computers();
    while discovered_at.is_none_or(|at| listened < at + LISTENING_TIME) {
        let began = Instant::now();
        node.raw.spin_once(POLL);
        listened += began.elapsed().min(2 * POLL);
        // Each message ends a spin, and a fast /clock brings hundreds a second.
        if discovered_at.is_none() && listened >= discovery_check_due {
            discovery_check_due = listened + POLL;
            let is_complete = listened >= ANNOUNCEMENT_PERIOD
                || !is_for_other_computers && discovery::has_found_this_computer(&node.raw);
            discovered_at = is_complete.then_some(listened);
        }
        for (Clash { topic, problem, remedy, .. }, is_heard) in clashes.iter().zip(&mut detectors) {
            if is_heard(node) {
                bail!("not starting: {problem} (heard on {}); {remedy}", node.resolve(topic));
            }
        }
        if signals.take().is_some() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// womper's own nodes are known by their messages, since a killed node may stay in the graph for a
/// while. Only a live one can deliver a message, even a latched one.
fn detector(node: &mut Node, Clash { occupant, topic, .. }: &Clash) -> anyhow::Result<Detector> {
    Ok(match occupant {
        Occupant::Agent => {
            let mut statuses = node.listen::<Status>(topic)?;
            Box::new(move |_| statuses.take().is_some())
        }
        Occupant::Referee => {
            let mut floors = node.listen::<FloorState>(topic)?;
            let stays = |floor: FloorState| floor.allowed.iter().all(|it| it != REPLACE_REFEREE);
            Box::new(move |_| floors.take().is_some_and(stays))
        }
        Occupant::Dealer => {
            let mut boards = node.subscribe::<Board>(topic, NEWEST)?;
            Box::new(move |_| boards.take().is_some())
        }
        Occupant::Driver(robot) => {
            let mut states = node.subscribe::<RobotState>(topic, NEWEST.keep_last(100))?;
            let robot = robot.clone();
            let fits = move |it: RobotState| robot.as_ref().is_none_or(|name| *name == it.robot);
            Box::new(move |_| states.take().is_some_and(&fits))
        }
        Occupant::Base => {
            let mut odometry = node.subscribe::<Odometry>(topic, NEWEST)?;
            Box::new(move |_| odometry.take().is_some())
        }
        // An idle robot sends no results, so only the graph can show it.
        Occupant::ResultPublisher => {
            let topic = topic.clone();
            Box::new(move |node| node.publishers(&topic).is_ok_and(|it| !it.is_empty()))
        }
    })
}
