//! Role assignment, set-up routes and the roll call.

use std::time::{Duration, Instant};

use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use womper_core::games::files;
use womper_core::games::grid::{PoseInTiles, Size, Spot};
use womper_core::games::hotspot::Colour;
use womper_core::protocol::{Action, RobotHealth, RobotState};
use womper_robot::fleet::FleetRobot;
use womper_robot::vision::Tag;

use super::*;

const COLOURS: [Colour; 8] = {
    use Colour::*;
    [Red, Green, Green, Green, Green, Green, Blue, Blue]
};

fn table_with(poses: &[PoseInTiles]) -> RobotTable {
    let member =
        |(index, colour)| member(&format!("r{index}"), colour, Spot { x: index as i8, y: -1 });
    let mut roll = RobotTable::of_fleet(
        COLOURS.into_iter().take(poses.len()).enumerate().map(member).collect(),
        Size::STANDARD,
    );
    for (index, pose) in poses.iter().enumerate() {
        roll.record_state(Duration::ZERO, state(&format!("r{index}"), *pose));
    }
    roll
}

fn state(robot: &str, PoseInTiles { x, y, yaw }: PoseInTiles) -> RobotState {
    RobotState {
        robot: robot.into(),
        has_odometry: true,
        located: true,
        x,
        y,
        yaw,
        ..RobotState::default()
    }
}

fn at(x: f64, y: f64) -> PoseInTiles {
    PoseInTiles { x, y, yaw: 0.0 }
}

fn puzzle(rows: &str) -> Puzzle {
    files::puzzle(rows, None).unwrap().0
}

fn smooth_table_with(poses: &[PoseInTiles]) -> RobotTable {
    let mut table = table_with(poses);
    for index in 0..poses.len() {
        let (robot, parameters) = (format!("r{index}"), vec!["smooth: true".into()]);
        table.record_health(RobotHealth { robot, parameters, ..RobotHealth::default() });
    }
    table
}

fn random_board(greens: usize, blues: usize, random: &mut ChaCha8Rng) -> Puzzle {
    let mut letters = [&b"R"[..], &b"GGGGG"[..greens], &b"BB"[..blues]].concat();
    letters.resize(16, b'.');
    letters.shuffle(random);
    puzzle(&letters.chunks(4).map(|row| str::from_utf8(row).unwrap()).join("/"))
}

fn parked(robots: usize) -> Vec<PoseInTiles> {
    Spot::around(Size::STANDARD).take(robots).map(|spot| spot.facing(1.0)).collect()
}

fn index_of(robot: &str) -> usize {
    robot[1..].parse().unwrap()
}

/// Drives `plan` with robots that each tick do nothing, or go on by up to `stride` tiles and
/// report it. Returns the least distance between two robots.
fn drive(plan: SetupPlan, poses: &mut [PoseInTiles], stride: f64, random: &mut ChaCha8Rng) -> f64 {
    let (mut drive, mut least) = (SetupDrive::new(1, plan), f64::MAX);
    let paces = poses.iter().map(|_| random.random_range(0.05..1.0)).collect_vec();
    for second in 0..100_000 {
        if matches!(drive.progress(), SetupProgress::Done) {
            return least;
        }
        for command in drive.due_commands(Duration::from_secs(second), |_| true) {
            let (index, end) = (index_of(&command.robot), command.pose_after());
            if random.random_bool(paces[index]) {
                let left = (poses[index].distance_to(end) - stride).max(0.0);
                poses[index] = end.ahead(-left);
                let report = state(&command.robot, poses[index]);
                drive.handle_report(&RobotState { episode: 1, step: command.step, ..report });
                (left == 0.0).then(|| drive.handle_result(&command.result(Ok(()))));
            }
            let distances = poses.iter().array_combinations().map(|[a, b]| a.distance_to(*b));
            least = distances.fold(least, f64::min);
        }
    }
    panic!("the robots wait for each other");
}

#[test]
fn robots_that_drive_together_keep_half_a_tile_apart_however_each_is_delayed() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut poses = parked(8);
    for round in 0..40 {
        let puzzle =
            random_board(random.random_range(0..=5), random.random_range(0..=2), &mut random);
        // As after an abort between two tiles.
        let stopped_at = at(random.random_range(0.0..3.0), random.random_range(0.0..3.0));
        if round % 3 == 2 && poses.iter().all(|pose| pose.distance_to(stopped_at) > 0.5) {
            poses[random.random_range(0..8)] = stopped_at;
        }
        let plan = plan(&smooth_table_with(&poses), Duration::ZERO, &puzzle, true).unwrap();
        let roles = plan.roles.clone();
        plan.places.iter().for_each(|(robot, place)| poses[index_of(robot)] = *place);

        let least = drive(plan, &mut poses, 0.05, &mut random);

        assert!(least > 0.498, "round {round}: {least}");
        for ((role, start), (_, robot)) in puzzle.starts().iter().zip_eq(&roles) {
            assert!(poses[index_of(robot)].distance_to((*start).into()) < 1e-6);
            assert!(role.starts_with(&COLOURS[index_of(robot)].to_string()));
        }
    }
}

#[test]
fn a_robot_that_an_abort_left_near_a_centre_is_planned_from_where_it_really_is() {
    let board = puzzle("...R/..../..../.G.G");
    let unmeasured = smooth_table_with(&[at(3.0, 3.0), at(1.15, 1.0), at(3.0, 0.0)]);
    // Centring r1 would bring it within half a tile of r2.
    let mut hemmed_in = smooth_table_with(&[at(3.0, 3.0), at(1.15, 1.0), at(0.6, 1.0)]);
    hemmed_in
        .record_state(Duration::ZERO, RobotState { measured: true, ..state("r1", at(1.15, 1.0)) });

    for table in [unmeasured, hemmed_in] {
        assert_eq!(plan(&table, Duration::ZERO, &board, true).unwrap().places[1].1.x, 1.15);
    }
}

#[test]
fn a_robot_that_is_reported_back_on_floor_that_it_had_left_ends_the_set_up() {
    let table = smooth_table_with(&[at(-1.0, 0.0), at(1.0, 3.0)]);
    let plan = plan(&table, Duration::ZERO, &puzzle(".G../..../..../...R"), true).unwrap();
    let mut drive = SetupDrive::new(1, plan);
    let step = drive.due_commands(Duration::ZERO, |_| true)[0].step;

    for x in [2.0, 0.5] {
        assert!(matches!(drive.progress(), SetupProgress::Driving(_)));
        drive.handle_report(&RobotState { episode: 1, step, ..state("r0", at(x, 0.0)) });
    }

    assert!(matches!(drive.progress(), SetupProgress::Failed(why) if why.contains("moved back")));
}

#[test]
fn a_stranded_robot_is_in_the_way_of_any_world_that_is_not_known() {
    let mut table = table_with(&[at(-1.0, 0.0), at(0.0, 1.0)]);
    table.set_duty("r1", Duty::Benched);
    let world = puzzle("...W/..../P.../.G..");

    assert_eq!(check(&table, Duration::ZERO, Some(&world), true), Ok(()));
    assert!(check(&table, Duration::ZERO, Some(&world), false).unwrap_err().contains("carry it"));
}

#[test]
fn like_colours_share_out_the_driving_so_that_the_last_arrives_soonest() {
    // One green could stay where it is, but the other would then cross the whole floor.
    let poses = [at(3.0, 3.0), at(-1.0, 0.0), at(1.0, 0.0)];
    let board = puzzle("...R/..../..../.G.G");
    let longest = |table| {
        let commands = plan(&table, Duration::ZERO, &board, true).unwrap().commands;
        let moves = commands.iter().filter(|command| command.action == Action::Move);
        let tiles = moves.map(|it| (&it.robot, it.distance)).into_grouping_map().sum();
        tiles.into_values().fold(0.0, f64::max)
    };

    assert_eq!(longest(smooth_table_with(&poses)), 2.0);
    assert!(longest(table_with(&poses)) >= 4.0);
}

#[test]
#[ignore = "a benchmark: scripts/bench planning"]
fn planning_time_for_eight_robots() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    let (mut poses, mut times) = (parked(8), Vec::new());
    for _ in 0..100 {
        let (table, puzzle) = (smooth_table_with(&poses), random_board(5, 2, &mut random));
        let began = Instant::now();
        let plan = plan(&table, Duration::ZERO, &puzzle, true).unwrap();
        times.push(began.elapsed());
        assert!(drive(plan, &mut poses, 0.1, &mut random) > 0.498);
    }
    times.sort();
    println!("planning for 8 robots: median {:.0?}, longest {:.0?}", times[50], times[99]);
}

#[test]
fn a_fleet_drives_from_any_board_to_any_other_and_keeps_half_a_tile_apart() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut poses = parked(8);
    for round in 0..60 {
        let board =
            random_board(random.random_range(0..=5), random.random_range(0..=2), &mut random);
        let puzzle = if round % 5 == 4 { puzzle("...W/..../G.../....") } else { board };
        // As after an abort in a lane.
        if round % 3 == 2 {
            poses[random.random_range(0..8)] = at(1.5, random.random_range(0.0..3.0));
        }

        let SetupPlan { roles, commands, .. } =
            plan(&table_with(&poses), Duration::ZERO, &puzzle, true).unwrap();

        for command in commands {
            let mover = index_of(&command.robot);
            let (from, to) = (command.pose_before(), command.pose_after());
            assert!(from.distance_to(poses[mover]) < 1e-6, "{command} starts at {from}");
            poses[mover] = to;
            for other in (0..8).filter(|&other| other != mover) {
                assert!(
                    poses[other].distance_to_line(from, to) > 0.499,
                    "round {round}: {command}"
                );
            }
        }
        for ((role, start), (assigned_role, robot)) in puzzle.starts().iter().zip(&roles) {
            let index = index_of(robot);
            assert!(poses[index].distance_to((*start).into()) < 1e-6 && role == assigned_role);
            assert!(role.starts_with(&COLOURS[index].to_string()) || role == "robot" && index == 0);
        }
        let on_board = poses.iter().filter(|pose| pose.tile(Size::STANDARD).is_some());
        assert_eq!(on_board.count(), puzzle.starts().len());
    }
}

#[test]
fn robots_that_stand_on_the_board_keep_their_tiles_whatever_their_roles() {
    let roll = table_with(&[at(3.0, 3.0), at(0.0, 0.0), at(1.0, 3.0)]);

    let SetupPlan { roles, commands, .. } =
        plan(&roll, Duration::ZERO, &puzzle(".G.R/..../..../G..."), false).unwrap();

    assert_eq!((commands.len(), &roles[0]), (0, &("green_1".into(), "r2".into())));
}

#[test]
fn a_board_that_the_robots_cannot_make_says_which_to_add_or_remove() {
    let fleet = table_with(&[at(0.0, 0.0), at(1.0, 0.0)]);
    let advice =
        check(&fleet, Duration::ZERO, Some(&puzzle("GGGR/..../B.../....")), true).unwrap_err();
    assert!(advice.ends_with("add 2 green robots, add 1 blue robot"), "{advice}");

    let mut named_for_roles = RobotTable::default();
    named_for_roles.expect_robots_of(&puzzle(".GR./..../..../...."));
    let advice =
        check(&named_for_roles, Duration::ZERO, Some(&puzzle("B.R./..../..../....")), true)
            .unwrap_err();
    assert!(advice.ends_with("add blue_1, remove green_1 and mark it as taken off"), "{advice}");
}

#[test]
fn the_roll_call_names_each_robot_that_is_missing_silent_unseen_lost_or_off_its_tile() {
    let mut roll = table_with(&[at(0.0, 0.0); 6]);
    let now = Duration::from_secs(10);
    let healthy = |robot| state(robot, at(0.0, 0.0));
    for state in [
        healthy("r0"),
        RobotState { has_odometry: false, ..healthy("r2") },
        RobotState { hold: "no pose on the board".into(), ..healthy("r3") },
        RobotState { located: false, failure: "no anchor".into(), ..healthy("r4") },
        state("r5", at(1.5, 2.0)),
    ] {
        roll.record_state(now, state);
    }

    let report = roll.roll_call(now, false).unwrap_err();
    let lines: Vec<_> = report.split("; ").collect();

    let starts = [
        "r1 is missing",
        "r2 is silent",
        "r3 is not ready: no pose",
        "r4 is lost",
        "r5 is off its tile",
    ];
    assert!(
        lines.len() == 5 && lines.iter().zip(starts).all(|(line, start)| line.starts_with(start)),
        "{lines:?}"
    );
}

pub(crate) fn member(name: &str, colour: Colour, home: Spot) -> FleetRobot {
    let (namespace, tag, settings) = (name.into(), Tag(10), Default::default());
    FleetRobot {
        name: name.into(),
        colour,
        namespace,
        tag,
        home,
        own_computer: false,
        driver: None,
        topics: Default::default(),
        settings,
    }
}
