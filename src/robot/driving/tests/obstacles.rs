//! People in the way.

use std::f64::consts::TAU;
use std::time::Duration;

use womper_core::protocol::Action::{Move, Turn};

use super::fleet::{FLEET, Fleet};
use super::rig::{LEFT, Rig};
use crate::driving::*;
use crate::geometry::{PoseInMetres, Velocity};
use crate::sensors::{Scan, ScannerMounting};

const LEG: f64 = 0.04;

/// What a scanner at `from` sees of round things, each given by its place and its radius.
fn scan(stamp: Duration, from: PoseInMetres, things: &[(PoseInMetres, f64)]) -> Input {
    let hits = (0..180).map(|beam| f64::from(beam) * TAU / 180.0).filter_map(|angle| {
        let ranges = things.iter().filter_map(|&(thing, radius)| {
            let seen = thing.seen_from(PoseInMetres { yaw: from.yaw + angle, ..from });
            (seen.x > 0.0 && seen.y.abs() < radius)
                .then(|| seen.x - (radius * radius - seen.y * seen.y).sqrt())
        });
        Some((angle, ranges.reduce(f64::min)?))
    });
    Input::Scan(Scan { stamp, hits: hits.collect() })
}

/// Five scans a second, of legs at these places.
fn run_among(rig: &mut Rig, seconds: u32, legs: &[(f64, f64)]) {
    let legs: Vec<_> = legs.iter().map(|&(x, y)| (PoseInMetres::new(x, y, 0.0), LEG)).collect();
    let [x, y, yaw] = rig.settings.scan_pose;
    for _ in 0..5 * seconds {
        rig.input(scan(rig.now, rig.base.true_pose().compose(PoseInMetres::new(x, y, yaw)), &legs));
        rig.run(0.2);
    }
}

fn has_succeeded(rig: &Rig) -> bool {
    rig.results.iter().any(|result| result.ok)
}

#[test]
fn a_leg_in_the_way_holds_the_robot_short_of_it_until_it_goes() {
    let backwards = Settings { scan_pose: [-0.04, 0.0, 2.0 * LEFT], ..Settings::default() };
    for (settings, sign) in
        [(Settings::default(), 1.0), (Settings::default(), -1.0), (backwards, 1.0)]
    {
        let mut rig = Rig::with(settings, BaseErrors::NONE, 0);
        rig.send(Move, sign * 3.0);
        run_among(&mut rig, 30, &[(0.1, sign)]);
        assert_eq!((rig.driver.hold(), rig.velocity()), (Some(Hold::Obstacle), Velocity::ZERO));
        assert!((0.4..0.75).contains(&(sign * rig.base.true_pose().y)));
        run_among(&mut rig, 7, &[]);
        assert!(has_succeeded(&rig));
        rig.expect_on_target();
    }
}

/// turtlebot/turtlebot4#511
#[test]
fn a_scanner_that_is_turned_sideways_is_placed_by_tf() {
    let pose = PoseInMetres::new(-0.04, 0.0, LEFT);
    for (leg, is_in_the_way) in [((0.0, 0.6), true), ((-0.4, 0.1), false)] {
        let mut rig = Rig::new();
        rig.input(Input::ScannerMounting(ScannerMounting { pose, is_upside_down: false }));
        rig.send(Move, 2.0);
        for _ in 0..40 {
            let legs = [(PoseInMetres::new(leg.0, leg.1, 0.0), LEG)];
            rig.input(scan(rig.now, rig.base.true_pose().compose(pose), &legs));
            rig.run(0.2);
        }
        assert_eq!(has_succeeded(&rig), !is_in_the_way);
        assert_eq!(rig.base.true_pose().y < 0.45, is_in_the_way);
    }
}

#[test]
fn what_is_beside_behind_or_beyond_the_move_is_no_obstacle() {
    let mut rig = Rig::new();
    rig.send(Move, 1.0);
    run_among(&mut rig, 4, &[(0.21, 0.3), (0.0, -0.16), (0.0, 0.71)]);
    assert!(has_succeeded(&rig));
}

#[test]
fn a_turn_waits_for_what_is_right_beside_the_robot() {
    let mut rig = Rig::new();
    rig.send(Turn, LEFT);
    run_among(&mut rig, 3, &[(0.16, 0.0)]);
    assert!(!rig.has_moved());
    run_among(&mut rig, 3, &[(0.25, 0.0)]);
    assert!(has_succeeded(&rig));
}

#[test]
fn a_scanner_that_falls_silent_or_is_required_and_missing_holds() {
    let with = |obstacle_stop| {
        let mut rig =
            Rig::with(Settings { obstacle_stop, ..Settings::default() }, BaseErrors::NONE, 0);
        rig.send(Move, 3.0);
        rig
    };
    let mut rig = with(ObstacleStop::Auto);
    run_among(&mut rig, 1, &[]);
    rig.run(0.45);
    assert_eq!((rig.driver.hold(), rig.velocity()), (Some(Hold::NoScan), Velocity::ZERO));
    run_among(&mut rig, 9, &[]);
    assert!(has_succeeded(&rig));

    let mut rig = with(ObstacleStop::Required);
    rig.run(2.0);
    assert!(rig.driver.hold() == Some(Hold::NoScan) && !rig.has_moved());

    let mut rig = with(ObstacleStop::Never);
    run_among(&mut rig, 1, &[(0.0, 0.3)]);
    rig.expect_success();
}

#[test]
fn robots_on_their_tiles_are_no_obstacle_but_a_leg_on_a_curve_is() {
    let play = |fleet: &mut Fleet, scans: u32, leg: Option<PoseInMetres>| {
        for _ in 0..scans {
            let robots = fleet.robots.iter().map(|robot| (robot.base.true_pose(), 0.1));
            let things: Vec<_> = robots.chain(leg.map(|leg| (leg, LEG))).collect();
            for index in 0..fleet.robots.len() {
                let from = things[index].0;
                let is_near = |(thing, _): &&(PoseInMetres, f64)| {
                    (0.01..0.6).contains(&thing.distance_to(from))
                };
                let near: Vec<_> = things.iter().filter(is_near).copied().collect();
                fleet.tell(index, scan(fleet.now, from, &near));
            }
            (0..15).for_each(|_| fleet.step());
        }
    };
    for smooth in [false, true] {
        let mut fleet =
            Fleet::new(FLEET, &Settings { smooth, ..Settings::default() }, BaseErrors::NONE);
        fleet.send_itinerary();
        // Half-way along the first lane.
        let along = fleet.commands.iter().find(|command| command.distance >= 2.0).unwrap();
        let leg = PoseInMetres::from_tiles(along.pose_after(), 0.5).ahead(-0.5);
        play(&mut fleet, 40, Some(leg));
        assert!(fleet.robots.iter().any(|robot| robot.driver.hold() == Some(Hold::Obstacle)));
        assert!(fleet.robots.iter().all(|robot| robot.base.true_pose().distance_to(leg) > 0.2));
        play(&mut fleet, 70, None);
        assert!(fleet.done > 6 && fleet.failure.is_none(), "{} steps", fleet.done);
    }
}
