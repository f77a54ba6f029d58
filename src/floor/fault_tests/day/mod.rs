//! A fleet's open day. Two people start, pause and abort games from phones that lag, stop the
//! robots and carry them, while batteries fail and nodes restart. The manager gets no true poses.

mod events;

use std::collections::BTreeMap;
use std::time::Duration;

use itertools::Itertools;
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use womper_core::control_request::ControlRequest;
use womper_core::games::files;
use womper_core::games::grid::{PoseInTiles, Size, Spot, wrap_angle};
use womper_core::games::hotspot::{Colour, START_HEADING};
use womper_core::games::puzzle::Puzzle;
use womper_core::games::wumpus::Settings;
use womper_core::protocol::{FloorState, Message, Phase, State};
use womper_robot::driving;
use womper_robot::fleet::FleetRobot;
use womper_robot::localization::Localization;

use self::events::{Event, Tap};
use super::Counts;
use super::graph::{Graph, News, STEP};
use super::judge::{Judge, check_room};
use super::network::Receiver;
use super::robot::{Robot, random_flaws};
use super::searches::Searches;
use super::stops::Keeper;
use super::trace::Trace;
use crate::manager::{GameRequest, Input, Output, Request};
use crate::setup::tests::member;
use crate::setup::{Duty, RobotTable};

const COLOURS: [Colour; 3] = [Colour::Red, Colour::Green, Colour::Green];
/// The last three must be refused: one cannot be solved, one needs a blue robot, one is too large.
const PUZZLES: [&str; 8] = [
    ".GR./..../..../....",
    ".GGR/..../..../....",
    "..../G.../.GR./....",
    "...W/..../G.../....",
    "W.../..../..G./....",
    ".R../..../..../..G.",
    ".GR./..../..../B...",
    "W...../....../.....G",
];
/// In tiles: a person puts a robot down no closer than this to another.
const ROOM_FOR_A_HAND: f64 = 0.5;
/// How long the last game may take, and how long a person waits for the page to show a change.
const GAME_TIME: Duration = Duration::from_secs(240);
const GLANCE: Duration = Duration::from_secs(5);

struct Day<'a> {
    graph: Graph<'a>,
    members: Vec<FleetRobot>,
    /// The latest first.
    events: Vec<(Duration, Event)>,
    /// What the phones show.
    floor: FloorState,
    last_episode: u32,
    /// Of each game that was asked for, by episode.
    puzzles: BTreeMap<u32, Puzzle>,
    searches: &'a Searches,
    judge: Judge,
    counts: Counts,
}

pub(super) fn play_and_check(
    seed: u64,
    searches: &Searches,
    trace: Option<Trace>,
) -> Result<Counts, String> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let [has_camera, smooth] = [(); 2].map(|()| random.random_bool(0.8));
    let mut homes = spots().collect_vec();
    homes.shuffle(&mut random);
    let members = (COLOURS.into_iter().zip(homes).enumerate())
        .map(|(index, (colour, home))| member(&format!("r{index}"), colour, home))
        .collect_vec();
    let robot = |member: &FleetRobot| {
        let localization = if has_camera { Localization::Camera } else { Localization::Odometry };
        let settings = driving::Settings {
            robot: member.name.clone(),
            take_roles: true,
            localization,
            smooth,
            ..Default::default()
        };
        Robot::new(settings, member.home.facing(START_HEADING.yaw()), random_flaws(&mut random))
    };
    let robots = members.iter().map(robot).collect_vec();
    let mut day = Day {
        events: events::schedule(robots.len(), has_camera, &mut random),
        puzzles: BTreeMap::new(),
        searches,
        judge: Judge::new(&robots),
        graph: Graph::new(robots, random, searches),
        members,
        floor: FloorState::default(),
        last_episode: 0,
        counts: Counts::new(),
    };
    day.graph.trace = trace;
    day.graph.stops.has_idle_button = day.graph.random.random_bool(0.3);
    day.graph.stops.set_running(Duration::ZERO, Keeper::Page, true);
    while !day.events.is_empty() {
        day.step()?;
    }
    day.graph.network.calm_down();
    day.win_a_last_game()?;
    Ok(day.counts)
}

/// Every tile and parking place.
fn spots() -> impl Iterator<Item = Spot> {
    Size::STANDARD.tiles().map(Spot::from).chain(Spot::around(Size::STANDARD))
}

impl Day<'_> {
    fn step(&mut self) -> Result<(), String> {
        self.graph.now += STEP;
        while let Some((_, event)) = self.events.pop_if(|(at, _)| *at <= self.graph.now) {
            self.graph.trace.iter().for_each(|trace| trace.event(self.graph.now, &event));
            self.cause(event);
        }
        self.graph.step();
        let (now, robots) = (self.graph.now, &self.graph.robots);
        self.judge.forget_rivals_of_ended_drivers(robots);
        for (index, robot) in robots.iter().enumerate().filter(|(_, robot)| !robot.is_lifted) {
            let stopped = self.graph.stops.heard_since(Receiver::Robot(index));
            self.judge.check_motion(now, index, robot, stopped)?;
            check_room(now, robot, robots)?;
        }
        let driven = self.graph.robots.iter().filter(|robot| robot.is_driven()).count();
        if self.floor.phase == Phase::Placing && driven > 1 && self.graph.now.subsec_millis() == 0 {
            self.count("seconds of driving together");
        }
        for news in std::mem::take(&mut self.graph.news) {
            match news {
                News::Published(_, Message::FloorState(floor)) => self.floor = floor,
                News::Published(_, Message::GameSetup(setup)) => {
                    let puzzle = &self.puzzles[&setup.episode];
                    let flawless = || self.searches.flawless_game(puzzle, Settings::default()).0;
                    self.judge.expect(setup, puzzle, flawless);
                }
                News::Published(_, Message::Result(result)) => {
                    self.judge.note_result(&result, &self.graph.robots);
                }
                News::Published(_, Message::Verdict(verdict)) if verdict.state == State::Won => {
                    self.judge.check_win(verdict.episode)?;
                }
                News::DriverHeard(index, message) => self.judge.note_heard(now, index, message),
                News::Manager(Output::Anchor(names)) => self.anchor(names),
                News::Manager(Output::GameOver { verdict, .. }) => {
                    self.count(if verdict.state == State::Won { "wins" } else { "other endings" });
                    if verdict.reason.contains("was moved") || verdict.reason.contains("no part") {
                        self.count("games ended for a carried robot");
                    }
                }
                News::Manager(Output::Reply(Err(why))) if why.contains("since you asked") => {
                    self.count("late requests refused");
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn wait(
        &mut self,
        time: Duration,
        is_done: impl Fn(&FloorState) -> bool,
    ) -> Result<(), String> {
        let end = self.graph.now + time;
        while self.graph.now < end && !is_done(&self.floor) {
            self.step()?;
        }
        Ok(())
    }

    fn count(&mut self, name: &'static str) {
        *self.counts.entry(name).or_default() += 1;
    }

    fn schedule(&mut self, seconds: f64, event: Event) {
        let at = self.graph.now + Duration::from_secs_f64(seconds);
        self.events.insert(self.events.partition_point(|(other, _)| *other > at), (at, event));
    }

    fn cause(&mut self, event: Event) {
        let now = self.graph.now;
        match event {
            Event::StartAgent => self.graph.start_agent(Settings::default()),
            Event::KillAgent => self.graph.kill_agent(Receiver::Agent),
            Event::StartManager if self.graph.manager.is_none() => {
                self.graph
                    .start_manager(RobotTable::of_fleet(self.members.clone(), Size::STANDARD));
            }
            Event::StartManager => {}
            Event::KillManager => {
                self.count("manager restarts");
                self.graph.manager = None;
            }
            Event::StartRobot(robot) => self.graph.robots[robot].start(now, &mut self.graph.random),
            Event::FlatBattery(robot) => {
                self.count("flat batteries");
                self.graph.robots[robot].cut_power();
            }
            Event::Tap(tap, delay) => {
                let request = self.request(tap);
                self.schedule(delay, Event::Arrive(request, self.floor.revision));
            }
            Event::Arrive(request, seen) => {
                self.graph.feed_manager(Input::Request { request, seen: Some(seen) });
            }
            Event::Stop(source, on) => {
                on.then(|| self.count("stops"));
                self.graph.stops.set(now, source, on);
            }
            // Nobody picks up a robot while any is moving, or one whose driver could not notice.
            Event::Lift(robot)
                if self.judge.are_all_still(now) && self.graph.robots[robot].has_driver() =>
            {
                self.count("robots carried");
                self.graph.robots[robot].is_lifted = true;
            }
            Event::Lift(_) => {}
            Event::PutDown(robot) if self.graph.robots[robot].is_lifted => {
                if self.judge.are_all_still(now) && self.graph.robots[robot].has_driver() {
                    self.put_down_anywhere(robot);
                }
            }
            Event::PutDown(_) => {}
        }
    }

    fn request(&mut self, tap: Tap) -> Request {
        self.last_episode += 1;
        let name = |robot: usize| self.members[robot].name.clone();
        match tap {
            Tap::NewGame => {
                let rows = PUZZLES.choose(&mut self.graph.random).unwrap();
                self.game(rows)
            }
            Tap::Pause => Request::Control(ControlRequest::Pause),
            Tap::Step => Request::Control(ControlRequest::Step),
            Tap::Resume => Request::Control(ControlRequest::Resume),
            Tap::Abort => Request::Control(ControlRequest::Abort),
            Tap::GoHome => Request::GoHome(self.last_episode),
            Tap::AnchorAll => Request::Anchor(None),
            Tap::SetDuty(robot, duty) => Request::SetDuty(name(robot), duty),
        }
    }

    fn game(&mut self, rows: &str) -> Request {
        let (puzzle, _) = files::puzzle(rows, None).unwrap();
        self.puzzles.insert(self.last_episode, puzzle.clone());
        Request::NewGame(GameRequest {
            may_drive: true,
            ..GameRequest::new(self.last_episode, puzzle)
        })
    }

    fn anchor(&mut self, mut names: Vec<String>) {
        names.retain(|name| {
            let robot = self.graph.robots.iter_mut().find(|robot| robot.name == *name).unwrap();
            robot.anchor(self.graph.now);
            robot.has_driver()
        });
        self.graph.feed_manager(Input::Anchored(names));
    }

    /// On a tile, in a lane, right in front of another robot, or back where it was.
    fn put_down_anywhere(&mut self, index: usize) {
        let random = &mut self.graph.random;
        let mut place = self.graph.robots[index].pose();
        if random.random_bool(0.8) {
            let [x, y] = [(); 2].map(|()| f64::from(random.random_range(-1..8)) / 2.0);
            place = PoseInTiles { x, y, yaw: wrap_angle(random.random_range(-3.0..3.0)) };
        }
        let mut others = self.graph.robots.iter().filter(|robot| !robot.is_lifted);
        let ahead = random.random_range(ROOM_FOR_A_HAND..0.8);
        let in_front = others.clone().choose(random).map(|other| other.pose().ahead(ahead));
        let is_on_board = |pose: &PoseInTiles| pose.tile(Size::STANDARD).is_some();
        place = in_front.filter(is_on_board).filter(|_| random.random_bool(0.5)).unwrap_or(place);
        if others.all(|other| other.pose().distance_to(place) >= ROOM_FOR_A_HAND) {
            self.graph.robots[index].put_down(place);
            self.judge.note_carried(index, self.graph.robots[index].pose());
        }
    }

    fn tap(&mut self, tap: Tap) -> Result<(), String> {
        self.cause(Event::Tap(tap, 0.0));
        self.wait(Duration::from_secs(1), |_| false)
    }

    /// The person does what the page says, and sees only that and the floor.
    fn win_a_last_game(&mut self) -> Result<(), String> {
        self.wait(GLANCE, |_| false)?;
        self.tap(Tap::Abort)?;
        self.tap(Tap::Resume)?;
        for robot in 0..self.members.len() {
            self.tap(Tap::SetDuty(robot, Duty::Active))?;
        }
        self.wait(GLANCE, |_| false)?;
        let is_in_a_hand = self.graph.robots.iter().any(|robot| robot.is_lifted);
        if is_in_a_hand || self.floor.robots.iter().any(|robot| robot.problem.contains("is lost")) {
            self.carry_all_home()?;
        }
        self.play_last_game()?;
        if self.floor.reason.contains("move it by hand") {
            self.tap(Tap::Abort)?;
            self.carry_all_home()?;
            self.play_last_game()?;
        }
        match &self.floor {
            FloorState { outcome: State::Won, episode, .. } if *episode == self.last_episode => {
                Ok(())
            }
            floor => Err(format!("the last game was not won: {floor:?}")),
        }
    }

    fn carry_all_home(&mut self) -> Result<(), String> {
        self.count("fleets carried home");
        for (index, member) in self.members.iter().enumerate() {
            let home = member.home.facing(START_HEADING.yaw());
            self.graph.robots[index].put_down(home);
            self.judge.note_carried(index, self.graph.robots[index].pose());
        }
        self.tap(Tap::AnchorAll)?;
        self.wait(GLANCE, |_| false)
    }

    fn play_last_game(&mut self) -> Result<(), String> {
        self.last_episode += 1;
        let (episode, request) = (self.last_episode, self.game(PUZZLES[1]));
        self.cause(Event::Arrive(request, self.floor.revision));
        self.wait(GAME_TIME, |floor| {
            floor.episode == episode
                && (floor.phase == Phase::Over || floor.reason.contains("by hand"))
        })
    }
}
