//! The `solve_hot_spot` service, which answers beside the game and moves nothing.

use futures::StreamExt;
use futures::channel::mpsc;
use r2r::ServiceRequest;
use r2r::womper::srv::SolveHotSpot::{Response, Service};
use womper_core::games::cancel::Cancel;
use womper_core::games::hotspot::{self, Layout};
use womper_core::protocol::{lanes, printable};

use super::convert::jumps_into_ros;
use super::runtime::{Node, Ready};

const MAX_WAITING: usize = 1024;

pub(super) struct SolverService {
    requests: Ready<ServiceRequest<Service>>,
    queue: mpsc::Sender<ServiceRequest<Service>>,
}

impl SolverService {
    pub fn new(node: &mut Node) -> anyhow::Result<Self> {
        let (queue, waiting) = mpsc::channel::<ServiceRequest<Service>>(MAX_WAITING);
        // One at a time, so that callers cannot take every core from the game.
        node.runtime.spawn(waiting.for_each(|request| async {
            let answered = tokio::task::spawn_blocking(move || {
                let response = solve(&request.message.rows).unwrap_or_else(refusal);
                request.respond(response)
            });
            // A caller that has gone cannot be told.
            let _ = answered.await;
        }));
        Ok(Self { requests: node.serve("solve_hot_spot")?, queue })
    }

    pub fn step(&mut self, node: &mut Node) {
        while let Some(request) = self.requests.take() {
            if let Err(full) = self.queue.try_send(request) {
                let busy = refusal(anyhow::anyhow!("{MAX_WAITING} requests are already waiting"));
                node.log.warn(&busy.reason);
                let _ = full.into_inner().respond(busy);
            }
        }
    }
}

fn solve(rows: &[String]) -> anyhow::Result<Response> {
    let layout = Layout::from_rows(rows)?;
    let hops = hotspot::solve(layout, &Cancel::default())?;
    let jumps = hops.map(|hops| lanes::lane_plan(layout, &hops).jumps);
    Ok(Response {
        ok: true,
        reason: layout.warning().unwrap_or_default(),
        fewest_jumps: jumps.as_ref().map_or(-1, |jumps| jumps.len() as i32),
        jumps: jumps_into_ros(jumps.unwrap_or_default()),
    })
}

fn refusal(error: anyhow::Error) -> Response {
    let reason = printable(&error.to_string());
    Response { ok: false, reason, fewest_jumps: -1, jumps: Vec::new() }
}
