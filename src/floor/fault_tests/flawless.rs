//! The same nodes with no fault: how long games take, and how much room the robots keep.

use std::time::Duration;

use itertools::Itertools;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use womper_core::games::files;
use womper_core::games::grid::{Size, Spot};
use womper_core::games::hotspot::START_HEADING;
use womper_core::games::wumpus::{HOME, Settings};
use womper_core::protocol::{Message, Phase, State};
use womper_robot::driving::{self, BaseErrors};
use womper_robot::fleet::{Fleet, FleetRobot};
use womper_robot::localization::Localization;

use super::graph::{Graph, News, STEP};
use super::robot::Robot;
use super::searches::Searches;
use crate::manager::{GameRequest, Input, Output, Request};
use crate::setup::RobotTable;

const GAMES: [&str; 5] = [
    "GGR./G.../..../..B.",
    "..GR/.B../.GG./....",
    "..RG/G.../G..B/....",
    "..RG/...G/B.../G...",
    "../../worlds/arena.txt",
];
/// In tiles, of the driver's default robot.
const RADIUS: f64 = 0.2;

struct Floor<'a> {
    graph: Graph<'a>,
    episode: u32,
    /// In tiles, between two robots' centres.
    least_distance: f64,
    most_driven_at_once: usize,
}

/// In seconds.
#[derive(Debug, Default)]
struct Times {
    setting_up: f64,
    playing: f64,
}

impl<'a> Floor<'a> {
    /// The robots of `config/fleet.yaml`.
    fn new(settings: &driving::Settings, flaws: BaseErrors, searches: &'a Searches) -> Self {
        Self::with_servers(settings, flaws, searches, &[])
    }

    /// The robots named in `servers` have action servers of their own.
    fn with_servers(
        settings: &driving::Settings,
        flaws: BaseErrors,
        searches: &'a Searches,
        servers: &[&str],
    ) -> Self {
        let fleet = Fleet::read("../../config/fleet.yaml".as_ref()).unwrap();
        let members = fleet.robots;
        let robot = |FleetRobot { name, home, .. }: &FleetRobot| {
            let own =
                driving::Settings { robot: name.clone(), take_roles: true, ..settings.clone() };
            let mut robot = Robot::new(own, home.facing(START_HEADING.yaw()), flaws);
            if servers.contains(&name.as_str()) {
                robot.serve_actions(None);
            }
            robot
        };
        let robots = members.iter().map(robot).collect();
        let mut graph = Graph::new(robots, ChaCha8Rng::seed_from_u64(0), searches);
        graph.network.calm_down();
        graph.start_agent_with(Settings::default(), settings.smooth);
        graph.start_manager(RobotTable::of_fleet(members, Size::STANDARD));
        graph.robots.iter_mut().for_each(|robot| robot.start(Duration::ZERO, &mut graph.random));
        let mut floor = Self { graph, episode: 0, least_distance: 9.0, most_driven_at_once: 0 };
        (0..150).for_each(|_| drop(floor.step()));
        floor
    }

    fn step(&mut self) -> Vec<News> {
        self.graph.now += STEP;
        self.graph.step();
        let robots = &self.graph.robots;
        let distances = robots.iter().map(Robot::pose).array_combinations();
        self.least_distance =
            distances.map(|[a, b]| a.distance_to(b)).fold(self.least_distance, f64::min);
        std::mem::take(&mut self.graph.news)
    }

    /// Plays a game, which must be won. The Wumpus robot must stay wholly on the tiles that the
    /// agent has sent it to.
    fn play(&mut self, source: &str) -> Times {
        self.episode += 1;
        let game = GameRequest::new(self.episode, files::puzzle(source, None).unwrap().0);
        let request = Request::NewGame(GameRequest { may_drive: true, ..game });
        self.graph.feed_manager(Input::Request { request, seen: None });
        let (mut times, mut tiles) = (Times::default(), vec![Spot::from(HOME)]);
        while times.setting_up + times.playing < 400.0 {
            if self.graph.manager.as_ref().unwrap().phase() == Phase::Playing {
                times.playing += STEP.as_secs_f64();
            } else {
                times.setting_up += STEP.as_secs_f64();
                let driven = self.graph.robots.iter().filter(|robot| robot.is_driven()).count();
                self.most_driven_at_once = self.most_driven_at_once.max(driven);
            }
            for news in self.step() {
                match news {
                    News::Published(_, Message::Command(command)) if command.robot == "robot" => {
                        tiles.push(Spot::nearest(command.pose_after()));
                        tiles.dedup();
                    }
                    News::Manager(Output::Reply(reply)) => drop(reply.unwrap()),
                    News::Manager(Output::GameOver { verdict, .. }) => {
                        assert_eq!(verdict.state, State::Won, "{source}: {verdict}");
                        return times;
                    }
                    _ => {}
                }
            }
            let pose = self.graph.robots[0].pose();
            for degrees in (0..360).step_by(15).filter(|_| tiles.len() > 1) {
                let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
                let [x, y] = [pose.x + RADIUS * cos, pose.y + RADIUS * sin];
                let tile = Spot { x: x.round() as i8, y: y.round() as i8 };
                assert!(tiles.contains(&tile), "{source}: at {pose}, the robot overhangs {tile}");
            }
        }
        panic!("{source} does not end: {:?}", self.graph.manager.as_ref().unwrap().floor_state());
    }
}

fn smooth() -> driving::Settings {
    driving::Settings { smooth: true, ..Default::default() }
}

#[test]
fn smooth_robots_set_up_together_and_walk_without_stopping() {
    let searches = Searches::default();
    let mut floor = Floor::new(&smooth(), BaseErrors::default(), &searches);

    let times = GAMES.map(|game| floor.play(game));

    println!("{times:.1?}");
    let setting_up: f64 = times.iter().map(|times| times.setting_up).sum();
    assert!(setting_up <= 0.4 * 247.0 && times[4].playing <= 48.0, "{times:.1?}");
    assert!(floor.most_driven_at_once >= 3);
    assert!(floor.least_distance > 0.48, "{}", floor.least_distance);
}

#[test]
fn without_smooth_one_robot_drives_at_a_time() {
    let searches = Searches::default();
    let mut floor = Floor::new(&driving::Settings::default(), BaseErrors::default(), &searches);

    floor.play(GAMES[0]);

    assert_eq!(floor.most_driven_at_once, 1);
}

#[test]
fn robots_with_action_servers_play_in_a_fleet_alone_or_among_others() {
    let searches = Searches::default();
    for servers in [&["ruby", "fern", "ivy", "moss", "sky"][..], &["ruby", "ivy"]] {
        let mut floor = Floor::with_servers(&smooth(), BaseErrors::default(), &searches, servers);

        GAMES.iter().for_each(|game| _ = floor.play(game));

        assert_eq!(floor.most_driven_at_once, 1);
        assert!(floor.least_distance > 0.45, "{}", floor.least_distance);
    }
}

#[test]
fn smooth_robots_that_skid_or_turn_slowly_keep_apart_and_on_their_tiles() {
    let skidding = BaseErrors {
        delay: 0.02,
        wheel_scale_error: 0.02,
        veer: 0.03,
        turn_slip: 0.14,
        turn_shift: 0.04,
        ..BaseErrors::default()
    };
    let seen = driving::Settings { localization: Localization::Camera, ..smooth() };
    let slow =
        driving::Settings { max_angular_speed: 0.5, max_angular_acceleration: 0.6, ..smooth() };
    let searches = Searches::default();
    for (settings, flaws) in [(seen, skidding), (slow, BaseErrors::default())] {
        let mut floor = Floor::new(&settings, flaws, &searches);
        GAMES.iter().for_each(|game| _ = floor.play(game));
        assert!(floor.least_distance > 2.0 * RADIUS + 0.02, "{}", floor.least_distance);
    }
}
