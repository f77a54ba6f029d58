//! A whole agent node on plain r2r, tokio and `womper-core`. It plays both games.
//!
//! Run it with `ros2 run womper plain_agent_node`, beside a launch that has `agent:=false`.
//! `agent_node` adds parameters, pauses, stops and markers to this.

use std::time::{Duration, Instant};

use futures::StreamExt;
use r2r::womper::msg;
use r2r::{Context, Node, QosProfile};
use tokio::task::JoinSet;
use womper_core::agent::{Agent, Input, Output};
use womper_core::games::wumpus::Settings;
use womper_core::protocol::{Board, Command, CommandResult, Message, Percept, Status};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut node = Node::create(Context::create()?, "plain_agent_node", "")?;
    let qos = QosProfile::default;
    let boards = node.subscribe("board", qos())?.map(board);
    let percepts = node.subscribe("percept", qos())?.map(percept);
    let results = node.subscribe("result", qos())?.map(result);
    let mut messages = futures::stream_select!(boards, percepts, results);
    let commands = node.create_publisher("command", qos())?;
    let statuses = node.create_publisher("status", qos().transient_local().keep_last(1))?;
    // r2r fills the streams only while its node spins, and spinning blocks a thread.
    std::thread::spawn(move || {
        loop {
            node.spin_once(Duration::from_millis(100));
        }
    });

    let mut agent = Agent::new(Settings::default(), womper_core::pick::fresh_node_id());
    let mut searches = JoinSet::new();
    let started = Instant::now();
    loop {
        let input = tokio::select! {
            Some(message) = messages.next() => Input::Message(message),
            Some(solved) = searches.join_next() => Input::Solved(solved?),
            () = tokio::time::sleep_until((started + agent.next_tick()).into()) => Input::Tick,
        };
        agent.handle_input(started.elapsed(), input);
        while let Some(output) = agent.poll_output() {
            match output {
                Output::Message(Message::Command(next)) => commands.publish(&command(next))?,
                Output::Message(Message::Status(latest)) => statuses.publish(&status(latest))?,
                Output::Search(search) => _ = searches.spawn_blocking(|| search.run()),
                Output::Warning(text) => r2r::log_warn!("plain_agent_node", "{text}"),
                _ => {}
            }
        }
    }
}

fn board(board: msg::Board) -> Message {
    let msg::Board { episode, game, width, height, pits, rows, .. } = board;
    Message::Board(Board { episode, game: game.into(), width, height, pits, rows })
}

fn percept(percept: msg::Percept) -> Message {
    let msg::Percept { episode, step, breeze, stench, glitter, gold, scream, dead, .. } = percept;
    Message::Percept(Percept { episode, step, breeze, stench, glitter, gold, scream, dead })
}

fn result(result: msg::CommandResult) -> Message {
    let msg::CommandResult { episode, step, robot, running, ok, reason, .. } = result;
    Message::Result(CommandResult { episode, step, robot, running, ok, reason })
}

fn command(command: Command) -> msg::Command {
    let Command { episode, step, robot, distance, angle, x, y, yaw, leg, started, .. } = command;
    let action = command.action.into();
    let rest = msg::Command { reason: command.reason, ..Default::default() };
    msg::Command { episode, step, robot, action, distance, angle, x, y, yaw, leg, started, ..rest }
}

fn status(status: Status) -> msg::Status {
    let Status { episode, step, state, reason, policy, probe_shots, agent_id } = status;
    let (header, state) = (Default::default(), state.into());
    msg::Status { header, episode, step, state, reason, policy, probe_shots, agent_id }
}
