//! A real robot beside simulations, a second agent and another team's driver.

use womper_core::protocol::Action::Move;
use womper_core::protocol::{Code, Command, Message, SETUP_BIT, SIMULATED_EPISODES, Status};

use super::rig::Rig;
use crate::driving::*;

fn status(agent_id: u64) -> Message {
    Message::Status(Status { agent_id, ..Status::default() })
}

#[test]
fn a_real_robot_neither_obeys_nor_answers_a_simulated_game_and_says_so() {
    let mut rig = Rig::new();
    rig.new_episode(SIMULATED_EPISODES.start | SETUP_BIT);
    let setup = rig.next(Move, 1.0);
    rig.input(Input::Message(Message::SetupCommand(setup)));
    rig.run(0.3);
    rig.new_episode(SIMULATED_EPISODES.end - 1);
    rig.send(Move, 1.0);
    rig.run(3.0);

    assert!(!rig.has_moved() && rig.results.is_empty());
    let findings = rig.driver.health().findings;
    assert!(findings.iter().any(|finding| finding.code == Code::SimulatedGame as u16));
}

#[test]
fn a_simulated_game_does_not_interrupt_a_real_one() {
    let mut rig = Rig::mid_move();
    rig.input(Input::Message(Message::Command(Command {
        episode: SIMULATED_EPISODES.start,
        ..rig.last.clone()
    })));
    rig.expect_success();
}

#[test]
fn a_simulated_robot_plays_a_simulated_game() {
    let settings = Settings { simulated: true, ..Settings::default() };
    let mut rig = Rig::with(settings, BaseErrors::default(), 0);
    rig.new_episode(SIMULATED_EPISODES.start);
    rig.perform(Move, 1.0);
    rig.expect_on_target();
}

#[test]
fn two_agents_hold_the_robot_until_one_falls_silent() {
    let mut rig = Rig::mid_move();
    [7, 7].into_iter().for_each(|id| rig.hear(status(id)));
    assert_eq!(rig.driver.hold(), None);

    for id in [8, 7, 8, 7, 8] {
        rig.hear(status(id));
        rig.run(1.0);
        assert!(rig.driver.hold() == Some(Hold::TwoAgents) && !rig.base.is_driven());
    }
    rig.expect_success();
}

#[test]
fn another_driver_of_its_name_holds_the_robot_but_its_own_report_does_not() {
    let mut rig = Rig::mid_move();
    let other = Driver::new(Settings::default(), 2).unwrap();
    rig.hear(Message::RobotState(rig.driver.state()));
    assert_eq!(rig.driver.hold(), None);

    rig.hear(Message::RobotState(other.state()));
    assert!(rig.driver.hold() == Some(Hold::TwoDrivers) && !rig.base.is_driven());
    rig.expect_success();
}
