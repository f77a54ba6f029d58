//! Role assignment, set-up routes and the roll call.

use std::time::Duration;

use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::games::files;
use crate::games::grid::{PoseInTiles, Size, Spot};
use crate::games::hotspot::Colour;
use crate::protocol::RobotState;

const COLOURS: [Colour; 8] = {
    use Colour::*;
    [Red, Green, Green, Green, Green, Green, Blue, Blue]
};

fn table_with(poses: &[PoseInTiles]) -> RobotTable {
    let member = |(index, colour)| FleetMember {
        name: format!("r{index}"),
        colour,
        home: Spot { x: index as i8, y: -1 },
    };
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

#[test]
fn a_fleet_drives_from_any_board_to_any_other_and_keeps_half_a_tile_apart() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut poses: Vec<_> =
        Spot::around(Size::STANDARD).take(8).map(|spot| spot.facing(1.0)).collect();
    for round in 0..60 {
        let mut letters = [
            &b"R"[..],
            &b"GGGGG"[..random.random_range(0..=5)],
            &b"BB"[..random.random_range(0..=2)],
        ]
        .concat();
        letters.resize(16, b'.');
        letters.shuffle(&mut random);
        let rows =
            letters.chunks(4).map(|row| str::from_utf8(row).unwrap()).collect::<Vec<_>>().join("/");
        let puzzle = puzzle(if round % 5 == 4 { "...W/..../G.../...." } else { &rows });
        // As after an abort in a lane.
        if round % 3 == 2 {
            poses[random.random_range(0..8)] = at(1.5, random.random_range(0.0..3.0));
        }

        let SetupPlan { roles, commands, .. } =
            plan(&table_with(&poses), Duration::ZERO, &puzzle, true).unwrap();

        for command in commands {
            let mover: usize = command.robot[1..].parse().unwrap();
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
            let index: usize = robot[1..].parse().unwrap();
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
    let advice = check(&fleet, Duration::ZERO, Some(&puzzle("GGGR/..../B.../...."))).unwrap_err();
    assert!(advice.ends_with("add 2 green robots, add 1 blue robot"), "{advice}");

    let mut named_for_roles = RobotTable::default();
    named_for_roles.expect_robots_of(&puzzle(".GR./..../..../...."));
    let advice =
        check(&named_for_roles, Duration::ZERO, Some(&puzzle("B.R./..../..../...."))).unwrap_err();
    assert!(advice.ends_with("add blue_1, remove green_1"), "{advice}");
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
