//! With no fleet file, the boards and the drivers tell which robots there are.

use super::*;

const WITH_TWO_GREENS: &str = ".GR./..../..../G...";

/// Drivers report for these roles, from their tiles of [`WITH_TWO_GREENS`].
fn rig_with(roles: &[&str]) -> Rig {
    let starts = files::puzzle(WITH_TWO_GREENS, None).unwrap().0.starts().into_iter();
    let reports =
        starts.filter(|(role, _)| roles.contains(&role.as_str())).map(|(robot, start)| {
            let PoseInTiles { x, y, yaw } = start.into();
            RobotState {
                robot,
                has_odometry: true,
                located: true,
                x,
                y,
                yaw,
                ..RobotState::default()
            }
        });
    let manager = GameManager::new(Options::default(), RobotTable::default(), 0.0, 1);
    Rig::with(manager, reports.collect())
}

fn deal_and_abort(rig: &mut Rig, rows: &str) {
    rig.new_game(rows).unwrap();
    rig.place();
    rig.wait(1.0);
    assert_eq!(rig.floor().phase, Phase::Playing);
    rig.ask(ABORT).unwrap();
}

#[test]
fn a_first_game_that_is_refused_does_not_say_which_robots_there_are() {
    let mut rig = rig_with(&["red", "green_1", "green_2"]);
    expect_refusal(rig.new_game("B.../..../G.G./...R"), "no jumps");

    deal_and_abort(&mut rig, BOARD);
}

#[test]
fn nor_does_a_misread_board_that_was_never_dealt() {
    let mut rig = rig_with(&["red", "green_1", "green_2"]);
    let misread = files::puzzle("B.../..../G.G./...R", None).unwrap().0;
    rig.feed(Input::ScheduledGame(GameRequest::new(77, misread)));
    rig.wait(1.0);
    assert_eq!(rig.floor().phase, Phase::Checking);

    deal_and_abort(&mut rig, WITH_TWO_GREENS);
}

#[test]
fn a_robot_that_was_removed_blocks_only_until_it_is_taken_off() {
    let mut rig = rig_with(&["red", "green_1", "green_2"]);
    deal_and_abort(&mut rig, WITH_TWO_GREENS);
    rig.reports.retain(|report| report.robot != "green_2");
    rig.wait(4.0);
    expect_refusal(rig.new_game(BOARD), "remove green_2 and mark it as taken off");

    rig.ask(Request::SetDuty("green_2".into(), Duty::TakenOff)).unwrap();

    deal_and_abort(&mut rig, BOARD);
    expect_refusal(rig.new_game(WITH_TWO_GREENS), "green_2 is off the floor");
}

#[test]
fn a_robot_that_is_added_plays_once_its_driver_reports() {
    let mut rig = rig_with(&["red", "green_1"]);
    deal_and_abort(&mut rig, BOARD);
    expect_refusal(rig.new_game(WITH_TWO_GREENS), "add green_2");

    rig.reports.extend(rig_with(&["green_2"]).reports);
    rig.wait(0.1);

    deal_and_abort(&mut rig, WITH_TWO_GREENS);
}
