//! The table of what each node must not share its topics with.

use serde_json::{Map, Value};

use super::Node;
use crate::protocol::Topic;
use crate::ros::base_topics::{one_or_more, topic_of};
use crate::ros::topics::beside;

const ELSEWHERE: &str = "use another namespace or ROS_DOMAIN_ID";

/// Who may be there already.
pub(super) enum Occupant {
    Agent,
    Referee,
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
    /// Such a node stays on this computer by default.
    pub fn has_no_real_robot(&self) -> bool {
        match self.program {
            "simulator_node" | "loopback_node" | "gazebo_bridge_node" | "drawn_camera_node" => true,
            "player_node" => !self.is_set("allow_robots"),
            "referee_node" => self.is_set("acknowledge") || self.is_set("true_pose"),
            _ => false,
        }
    }

    /// Whether it, or a node that it starts, publishes `/clock`.
    pub fn makes_a_clock(&self) -> bool {
        ["simulator_node", "loopback_node", "gazebo_bridge_node", "player_node"]
            .contains(&self.program)
    }

    /// A bag's games are not marked as simulated, so an agent on this computer would pass them on
    /// to a robot on another.
    pub fn must_check_other_computers(&self) -> bool {
        self.program == "player_node" && self.has_no_real_robot()
    }

    /// `simulated_robots` are those that `simulator_node` would start.
    pub fn clashes(&self, node: &Node, simulated_robots: Vec<String>) -> Vec<Clash> {
        match self.program {
            "agent_node" => vec![agent()],
            "referee_node" if self.is_set("acknowledge") => vec![referee(), any_driver()],
            "referee_node" | "operator_node" => vec![referee()],
            "driver_node" => vec![driver(node, self.parameters["robot"].as_str().unwrap_or(""))],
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

fn driver(node: &Node, robot: &str) -> Clash {
    Clash {
        occupant: Occupant::Driver(Some(robot.into())),
        topic: beside(node, Topic::RobotState.name(), Topic::Command.name()),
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
