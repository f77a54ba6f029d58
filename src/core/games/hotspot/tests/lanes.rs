//! The commands, checked by dead reckoning from their distances and angles alone.

use std::collections::BTreeMap;
use std::f64::consts::{FRAC_PI_2, PI};

use proptest::prelude::*;

use super::{any_board, cases, layout, seeded, solution};
use crate::games::grid::{PoseInTiles, wrap_angle};
use crate::games::hotspot::{Hop, Layout};
use crate::protocol::lanes::{LanePlan, lane_plan};
use crate::protocol::{Action, Jump};

const EPSILON: f64 = 1e-9;

/// The distance from `point` to the straight path between two places.
fn clearance(point: PoseInTiles, from: PoseInTiles, to: PoseInTiles) -> f64 {
    let (dx, dy) = (to.x - from.x, to.y - from.y);
    let along = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy);
    let along = along.clamp(0.0, 1.0);
    (from.x + along * dx - point.x).hypot(from.y + along * dy - point.y)
}

fn assert_drivable(start: Layout, hops: &[Hop]) -> LanePlan {
    let plan = lane_plan(start, hops);
    let mut robots: BTreeMap<String, (PoseInTiles, u32)> = BTreeMap::new();
    for robot in start.robots() {
        let place = PoseInTiles { x: robot.tile.x.into(), y: robot.tile.y.into(), yaw: FRAC_PI_2 };
        robots.insert(robot.name, (place, 0));
    }
    let mut jumps = plan.jumps.iter().zip(hops).peekable();
    for (step, command) in (1..).zip(&plan.commands) {
        let (before, legs) = robots.remove(&command.robot).unwrap();
        let after = PoseInTiles {
            x: before.x + command.distance * before.yaw.cos(),
            y: before.y + command.distance * before.yaw.sin(),
            yaw: before.yaw + command.angle,
        };
        assert_eq!((command.step, command.leg), (step, legs + 1));
        assert!((after.x - command.x).hypot(after.y - command.y) < EPSILON, "{command:?}");
        assert!(wrap_angle(after.yaw - command.yaw).abs() < EPSILON, "{command:?}");
        assert!(-PI < command.yaw && command.yaw <= PI);
        assert!((0.0..=3.0).contains(&command.x) && (0.0..=3.0).contains(&command.y));
        if command.action == Action::Move {
            assert!(command.distance > 0.0 && command.angle == 0.0);
            for (name, &(other, _)) in &robots {
                let gap = clearance(other, before, after);
                assert!(gap > 0.5 - EPSILON, "{start:?}: {command:?} passes {name} at {gap}");
            }
        } else {
            assert!(
                [FRAC_PI_2, -FRAC_PI_2, PI].contains(&command.angle) && command.distance == 0.0
            );
            assert_eq!(plan.commands[step as usize].action, Action::Move, "a move follows a turn");
        }
        assert_eq!(command.robot, jumps.peek().unwrap().0.robot);
        if let Some((jump, hop)) = jumps.next_if(|(jump, _)| jump.last_step == step) {
            assert_eq!([jump.from_x, jump.from_y], [hop.from.x, hop.from.y]);
            assert_eq!([jump.to_x, jump.to_y], [hop.to.x, hop.to.y]);
            assert_eq!((command.x, command.y), (hop.to.x.into(), hop.to.y.into()));
        }
        robots.insert(command.robot.clone(), (after, legs + 1));
    }
    assert_eq!(jumps.count(), 0);
    plan
}

/// The least turning for one robot that faces `yaw`, trying every lane for every jump.
fn least_turning(yaw: f64, jumps: &[&Jump]) -> f64 {
    let Some((jump, rest)) = jumps.split_first() else { return 0.0 };
    let lanes = if jump.from_y == jump.to_y {
        [(FRAC_PI_2, jump.from_y < 3), (-FRAC_PI_2, jump.from_y > 0)]
    } else {
        [(0.0, jump.from_x < 3), (PI, jump.from_x > 0)]
    };
    let turning = |lane: f64| wrap_angle(lane - yaw).abs() + PI + least_turning(lane + PI, rest);
    lanes.iter().filter(|lane| lane.1).map(|lane| turning(lane.0)).fold(f64::INFINITY, f64::min)
}

#[test]
fn every_case_is_driven_clear_of_the_others_with_the_least_turning() {
    for (board, _) in cases() {
        let Some(hops) = solution(layout(board)) else { continue };
        let plan = assert_drivable(layout(board), &hops);
        for robot in layout(board).robots() {
            let jumps: Vec<&Jump> = plan.jumps.iter().filter(|j| j.robot == robot.name).collect();
            let own = plan.commands.iter().filter(|command| command.robot == robot.name);
            let turning: f64 = own.map(|command| command.angle.abs()).sum();
            assert!((turning - least_turning(FRAC_PI_2, &jumps)).abs() < EPSILON, "{board}");
        }
    }
}

#[test]
fn every_jump_on_a_board_with_one_free_tile_is_driven_clear() {
    let mut driven = 0;
    for free in 0..16 {
        let mut tiles = ['G'; 16];
        tiles[free] = '.';
        tiles[(free + 1) % 16] = 'R';
        let start = layout(&String::from_iter(tiles));
        for after in start.successors() {
            driven += assert_drivable(start, &[Hop::between(start, after)]).jumps.len();
        }
    }
    // Six for each row and column.
    assert_eq!(driven, 48);
}

#[test]
fn each_command_says_why() {
    let start = layout(".GGR/..../..../....");
    let plan = lane_plan(start, &solution(start).unwrap());
    let purpose = "jump 1 of 1: red over green_2 and green_1 to (0,3); ";
    let reasons = plan.commands.iter().map(|c| c.reason.strip_prefix(purpose).unwrap());
    assert_eq!(
        reasons.collect::<Vec<_>>(),
        [
            "face south",
            "into the lane",
            "face west",
            "along the lane",
            "face north",
            "onto the tile"
        ]
    );
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_jumps_on_any_board_are_driven_clear(board in any_board(), picks: [usize; 12]) {
        let mut now = layout(&board);
        let hops = picks.into_iter().map_while(|pick| {
            let next = now.successors().nth(pick.checked_rem(now.successors().count())?)?;
            Some(Hop::between(std::mem::replace(&mut now, next), next))
        });
        assert_drivable(layout(&board), &hops.collect::<Vec<_>>());
    }
}
