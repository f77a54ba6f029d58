//! The least that an r2r node can do: it answers each percept with an empty command.
//! `benches/node.py` measures `agent_node` beside it.

use std::time::Duration;

use futures::{FutureExt, StreamExt};
use r2r::womper::msg::{Command, Percept};
use r2r::{Context, Node, QosProfile};

fn main() -> r2r::Result<()> {
    let mut node = Node::create(Context::create()?, "echo_node", "")?;
    let mut percepts = node.subscribe::<Percept>("percept", QosProfile::default())?;
    let commands = node.create_publisher("command", QosProfile::default())?;
    loop {
        node.spin_once(Duration::from_millis(100));
        while let Some(Some(Percept { episode, step, .. })) = percepts.next().now_or_never() {
            commands.publish(&Command { episode, step: step + 1, ..Command::default() })?;
        }
    }
}
