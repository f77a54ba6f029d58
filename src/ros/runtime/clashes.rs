//! The table of what each node must not share its topics with.

use serde_json::{Map, Value};
use womper_core::protocol::Topic;

use super::Node;
use crate::base_topics::{one_or_more, topic_of};

const ELSEWHERE: &str = "use another namespace or ROS_DOMAIN_ID";
/// Set in the environment of a process that only checks for clashes.
pub(super) const CHECK_ONLY: &str = "WOMPER_CHECK_ONLY";

/// Whether this process only checks for clashes on other computers, before its parent isolates itself.
pub(super) fn is_for_other_computers() -> bool {
    std::env::var_os(CHECK_ONLY).is_some()
}

/// Who may be there already.
pub(super) enum Occupant {
    Agent,
    Referee,
    /// Whatever repeats a board.
    Dealer,
    /// The driver of this robot, or with `None` of any.
    Driver(Option<String>),
    Base,
    /// Whatever answers commands, such as a robot with its own firmware.
    ResultPublisher,
}

pub(super) struct Clash {
    pub occupant: Occupant,
    /// Where the occupant would be heard.
    pub topic: String,
    /// What the user is told.
    pub problem: String,
    pub remedy: String,
}

/// A node that has not started yet.
pub(super) struct Newcomer<'a> {
    pub program: &'static str,
    pub parameters: &'a Map<String, Value>,
}

impl Newcomer<'_> {
    /// Such a node stays on this computer by default, keeps its files apart from a real robot's,
    /// and deals or obeys simulated games.
    pub fn has_no_real_robot(&self) -> bool {
        match self.program {
            "simulator_node" | "loopback_node" | "gazebo_bridge_node" | "drawn_camera_node" => true,
            "player_node" => !self.is_set("allow_robots"),
            "referee_node" => {
                ["acknowledge", "true_pose", "use_sim_time"].iter().any(|it| self.is_set(it))
            }
            _ => self.is_set("use_sim_time") || self.is_set("simulated"),
        }
    }

    /// Whether it, or a node that it starts, publishes `/clock`.
    pub fn makes_a_clock(&self) -> bool {
        ["simulator_node", "loopback_node", "gazebo_bridge_node", "player_node"]
            .contains(&self.program)
    }

    /// Whether a real robot on another computer could be moved though this node stays on its own.
    pub fn must_check_other_computers(&self) -> bool {
        match self.program {
            // An agent passes played games on, and firmware may not know them for simulated ones.
            "player_node" => true,
            // A driver on the wall clock takes itself for real, and its velocities go everywhere.
            "loopback_node" => !self.is_set("use_sim_time"),
            // A call of `new_game` from a terminal would reach a real referee as well.
            "referee_node" => true,
            _ => false,
        }
    }

    /// `simulated_robots` are those that `simulator_node` would start.
    pub fn clashes(&self, node: &Node, simulated_robots: Vec<String>) -> Vec<Clash> {
        match self.program {
            "agent_node" => vec![agent()],
            "referee_node" if is_for_other_computers() => vec![referee()],
            "referee_node" if self.is_set("acknowledge") => vec![referee(), dealer(), any_driver()],
            // A fleet's referee only sets the robots up for a game that another node deals.
            "referee_node" if self.parameters["fleet"] != "" => vec![referee()],
            "referee_node" => vec![referee(), dealer()],
            "driver_node" | "action_driver_node" => {
                vec![driver(node, self.parameters["robot"].as_str().unwrap_or(""))]
            }
            "simulator_node" => simulated_robots.iter().map(base).chain([any_driver()]).collect(),
            "loopback_node" | "gazebo_bridge_node" => self.robots().iter().map(base).collect(),
            "player_node" if self.has_no_real_robot() => vec![result_publisher()],
            _ => Vec::new(),
        }
    }

    pub fn is_set(&self, parameter: &str) -> bool {
        self.parameters.get(parameter) == Some(&true.into())
    }

    fn robots(&self) -> Vec<String> {
        one_or_more(serde_json::from_value(self.parameters["robots"].clone()).unwrap_or_default())
    }
}

fn agent() -> Clash {
    Clash {
        occupant: Occupant::Agent,
        topic: Topic::Status.name().into(),
        problem: "another agent is already running".into(),
        remedy: format!("to play with that agent, launch with agent:=false; otherwise {ELSEWHERE}"),
    }
}

fn referee() -> Clash {
    Clash {
        occupant: Occupant::Referee,
        topic: Topic::FloorState.name().into(),
        problem: "a referee is already running".into(),
        remedy: format!("end it, or {ELSEWHERE}"),
    }
}

fn dealer() -> Clash {
    Clash {
        occupant: Occupant::Dealer,
        topic: Topic::Board.name().into(),
        problem: "another node is dealing a game".into(),
        remedy: format!("end it, or {ELSEWHERE}"),
    }
}

fn driver(node: &Node, robot: &str) -> Clash {
    Clash {
        occupant: Occupant::Driver(Some(robot.into())),
        topic: node.beside(Topic::RobotState.name(), Topic::Command.name()),
        problem: format!("another driver named {robot} is already running"),
        remedy: format!(
            "for a second robot in that game, set the parameter robot to another name; for a game \
             of your own, {ELSEWHERE}"
        ),
    }
}

fn any_driver() -> Clash {
    Clash {
        occupant: Occupant::Driver(None),
        topic: Topic::RobotState.name().into(),
        problem: "this game has no real robot, but a robot's driver is running".into(),
        remedy: format!("end that driver, or {ELSEWHERE}"),
    }
}

fn base(robot: impl AsRef<str>) -> Clash {
    Clash {
        occupant: Occupant::Base,
        topic: topic_of(robot.as_ref(), "odom"),
        problem: "another base would get this simulation's velocities".into(),
        remedy: ELSEWHERE.into(),
    }
}

fn result_publisher() -> Clash {
    Clash {
        occupant: Occupant::ResultPublisher,
        topic: Topic::Result.name().into(),
        problem: "a robot may be listening, since another node answers commands".into(),
        remedy: format!("{ELSEWHERE}, or set the parameter allow_robots to true"),
    }
}
