//! What a win rests on, and that it counts.

use womper_core::pick::EpisodeNumbers;
use womper_core::protocol::is_simulated;

use super::*;

/// Plays [`BOARD`], and returns what the verdict adds to the reason of the win.
fn win(rig: &mut Rig, with_true_poses_of: &[usize]) -> String {
    let commands = rig.deal();
    for command in &commands {
        rig.hear(Message::Command(command.clone()));
        for &index in with_true_poses_of {
            let report = &rig.reports[index];
            let pose = if index == 0 { command.pose_after() } else { report.pose() };
            rig.feed(Input::TruePose { robot: report.robot.clone(), pose });
        }
        rig.carry_out(command);
        rig.wait(0.1);
    }
    let verdict = rig.manager.game.as_ref().and_then(Game::verdict).unwrap();
    assert_eq!((verdict.state, &verdict.reason), (State::Won, &rig.floor().reason));
    verdict.reason.strip_prefix(&rig.manager.referee().unwrap().verdict().reason).unwrap().into()
}

#[test]
fn a_win_is_confirmed_by_a_measured_or_true_pose_of_each_player() {
    assert_eq!(win(&mut Rig::new(), &[]), "");
    assert_eq!(win(&mut Rig::seen_by_camera(false), &[0, 1]), "");

    let remark = win(&mut Rig::seen_by_camera(false), &[0]);

    assert_eq!(remark, "; unconfirmed: the position of bo rests only on wheel odometry");
}

#[test]
fn an_unconfirmed_win_says_what_it_rests_on() {
    let mut rig = Rig::seen_by_camera(false);
    rig.reports[0].localization = "imu".into();

    assert_eq!(
        win(&mut rig, &[]),
        "; unconfirmed: the position of bo rests only on wheel odometry; \
         the position of ada rests only on wheel odometry and an IMU"
    );
}

#[test]
fn firmware_that_reports_no_pose_confirms_no_win_and_a_game_with_no_robot_needs_no_remark() {
    for acknowledge in [false, true] {
        let options = Options { acknowledge, ..Options::default() };
        let mut rig = Rig::with(GameManager::new(options, RobotTable::default(), 0.0, 1), vec![]);

        for command in rig.deal() {
            rig.hear(Message::Command(command.clone()));
            rig.hear(Message::Result(command.result(Ok(()))));
        }

        rig.expect_outcome(State::Won, if acknowledge { "" } else { "reports no pose" });
        assert_eq!(rig.floor().reason.contains("unconfirmed"), !acknowledge);
    }
}

#[test]
fn a_win_counts_once_though_a_new_game_follows_at_once() {
    let mut rig = Rig::new();
    win(&mut rig, &[]);

    rig.new_game(BOARD).unwrap();
    rig.wait(3.0);
    rig.ask(ABORT).unwrap();

    assert_eq!(rig.manager.games_won(), 1);
}

#[test]
fn only_a_request_that_drives_real_robots_gets_a_real_number() {
    let sensed = |by_hand| {
        let setup =
            crate::operator::setup(womper_core::protocol::Game::Wumpus, Size::STANDARD, None);
        Request::NewGame(GameRequest::sensed(0, setup.unwrap(), by_hand))
    };
    for (mut request, is_by_hand) in [
        (sensed(false), false),
        (Request::GoHome(0), false),
        (sensed(true), true),
        (Request::TakeBack(0), true),
    ] {
        for is_simulation in [false, true] {
            let episode = request.number(&mut EpisodeNumbers::new(is_simulation)).unwrap();

            assert_eq!(is_simulated(episode), is_simulation || is_by_hand, "{request:?}");
        }
    }
}
