//! What a restarted manager knows, and what it refuses.

use super::*;

const FOR_ALL_THREE: &str = ".GGR/..../..../....";

fn set_duty(rig: &mut Rig, robot: &str, duty: Duty) {
    rig.ask(Request::SetDuty(robot.into(), duty)).unwrap();
}

#[test]
fn a_robot_that_was_carried_away_switched_on_stays_off_the_floor() {
    let mut rig = Rig::seen_by_camera(false);
    set_duty(&mut rig, "bo", Duty::TakenOff);

    rig.restart(2000, Some(rig.stored.clone()));

    expect_refusal(rig.new_game(FOR_ALL_THREE), "bo is off the floor");
    rig.new_game(BOARD).unwrap();
    rig.place();
    let roles = Vec::from_iter(rig.floor().robots.into_iter().map(|robot| robot.role));
    assert_eq!(roles, ["red", "", "green_1"]);
    assert!(rig.reports[2].pose().distance_to(rig.reports[1].pose()) < 0.01, "cy takes its tile");
}

#[test]
fn a_bench_and_a_missing_anchor_outlast_a_restart_and_their_end_does_too() {
    let mut rig = Rig::seen_by_camera(false);
    set_duty(&mut rig, "bo", Duty::Benched);
    set_duty(&mut rig, "cy", Duty::TakenOff);
    set_duty(&mut rig, "cy", Duty::Active);

    rig.restart(2000, Some(rig.stored.clone()));

    expect_refusal(rig.new_game(FOR_ALL_THREE), "bo is benched");
    set_duty(&mut rig, "bo", Duty::Active);
    expect_refusal(rig.new_game(FOR_ALL_THREE), "cy is lost: it was carried");
    rig.feed(Input::Anchored(vec!["cy".into()]));
    rig.restart(3000, Some(rig.stored.clone()));
    rig.new_game(FOR_ALL_THREE).unwrap();
}

#[test]
fn with_an_unreadable_file_no_robot_plays_until_it_is_put_back_and_anchored() {
    let mut rig = Rig::seen_by_camera(false);

    rig.restart(2000, None);

    assert!(rig.floor().robots.iter().all(|robot| robot.benched));
    rig.restart(3000, Some(rig.stored.clone()));
    expect_refusal(rig.new_game(BOARD), "ada is benched");
    let names = members().map(|member| member.name);
    names.iter().for_each(|name| set_duty(&mut rig, name, Duty::Active));
    expect_refusal(rig.new_game(BOARD), "anchor it");
    rig.feed(Input::Anchored(names.into()));
    rig.new_game(BOARD).unwrap();
}

#[test]
fn another_managers_revision_is_good_only_for_a_pause() {
    for id in [999, 1001, (1 << 53) - 1] {
        let mut rig = Rig::new();
        let seen = Some(rig.floor().revision);
        rig.restart(id, Some(Duties::new()));
        rig.deal();
        assert!(rig.floor().revision < 1 << 53);

        rig.ask_having_seen(PAUSE, seen).unwrap();

        for request in [RESUME, STEP, ABORT] {
            expect_refusal(rig.ask_having_seen(request, seen), "the referee has restarted");
        }
    }
}

#[test]
fn a_new_manager_loses_no_request_to_a_copy_that_it_has_yet_to_hear() {
    let mut rig = Rig::new();
    expect_refusal(rig.ask(RESUME), "ask again");
    rig.ask(PAUSE).unwrap();

    rig.hear(Message::Control(Control { revision: 1 << 60, ..Control::default() }));

    assert!(rig.floor().paused);
}
