//! Pausing, stepping, aborting, and following the referee's verdict.

use super::*;
use crate::protocol::{Itinerary, Jump, Plan};

/// What the supervisor does, apart from storing `control`.
#[derive(Debug, PartialEq)]
enum Effect {
    EndGame(State, String),
    Publish(Message),
    Reply(Result<String, String>),
}

/// A supervisor whose agent plays episode 7.
struct Rig {
    supervisor: Supervisor,
    now: Duration,
}

impl Rig {
    fn new() -> Self {
        let mut rig = Self { supervisor: Supervisor::new(1), now: Duration::ZERO };
        rig.agent_says(Message::Status(status(State::Playing)));
        rig
    }

    fn input(&mut self, input: Input) -> Vec<Effect> {
        self.supervisor.handle_input(self.now, &input);
        self.effects()
    }

    fn agent_says(&mut self, message: Message) -> Vec<Effect> {
        // The agent speaks only after an input, which has set the time.
        self.supervisor.now = self.now;
        self.supervisor.started.get_or_insert(self.now);
        self.supervisor.handle_agent_message(message);
        self.effects()
    }

    fn effects(&mut self) -> Vec<Effect> {
        let ending = self.supervisor.ending.take().map(|(state, why)| Effect::EndGame(state, why));
        let outputs = self.supervisor.outbox.drain(..).filter_map(|output| match output {
            Output::Agent(agent::Output::Message(message)) => Some(Effect::Publish(message)),
            Output::Reply(reply) => Some(Effect::Reply(reply)),
            _ => None,
        });
        ending.into_iter().chain(outputs).collect()
    }

    /// Whether the command goes out.
    fn send(&mut self, step: u32) -> bool {
        !self.agent_says(Message::Command(command(step))).is_empty()
    }

    fn handle_graph_message(&mut self, message: Message) -> Vec<Effect> {
        self.input(Input::Agent(agent::Input::Message(message)))
    }

    fn finish(&mut self, step: u32) {
        self.handle_graph_message(Message::Result(command(step).result(Ok(()))));
    }

    fn ask(&mut self, request: ControlRequest) -> Vec<Effect> {
        self.input(Input::Request(request))
    }

    fn wait(&mut self, seconds: u64) -> Vec<Effect> {
        self.now += Duration::from_secs(seconds);
        self.input(Input::Agent(agent::Input::Tick))
    }

    fn state(&self) -> ActivityState {
        self.supervisor.activity().state
    }
}

fn command(step: u32) -> Command {
    Command { episode: 7, step, robot: "red".into(), ..Command::default() }
}

fn status(state: State) -> Status {
    Status { episode: 7, step: 1, state, ..Status::default() }
}

fn verdict(step: u32, state: State) -> Message {
    Message::Verdict(Verdict { episode: 7, step, state, reason: "why".into(), score: 0 })
}

fn working_on(step: u32, hold: &str) -> Message {
    let (robot, hold) = ("red".into(), hold.into());
    Message::RobotState(RobotState { robot, episode: 7, step, hold, ..RobotState::default() })
}

#[test]
fn a_pause_keeps_commands_back_and_a_step_lets_one_through() {
    let mut rig = Rig::new();
    rig.ask(ControlRequest::Pause);
    assert!(!rig.send(1) && rig.state() == ActivityState::Paused);

    rig.ask(ControlRequest::Step);
    assert!(rig.send(1) && rig.state() == ActivityState::Running);
    rig.finish(1);
    assert!(!rig.send(2) && rig.state() == ActivityState::Paused);

    rig.ask(ControlRequest::Resume);
    assert!(rig.send(2));
}

#[test]
fn with_smooth_a_step_is_a_whole_jump() {
    let jump = |last_step| Jump { last_step, ..Jump::default() };
    let plan = Plan { episode: 7, jumps: vec![jump(5), jump(11)] };
    let mut rig = Rig::new();
    rig.agent_says(Message::Itinerary(Itinerary { episode: 7, legs: Vec::new() }));
    rig.agent_says(Message::Plan(plan));
    rig.ask(ControlRequest::Pause);

    for steps in [1..=5, 6..=11] {
        assert!(!rig.send(*steps.start()));
        rig.ask(ControlRequest::Step);
        for step in steps {
            assert!(rig.send(step), "step {step}");
            rig.finish(step);
        }
    }
}

#[test]
fn a_step_is_the_robots_own_when_percepts_have_run_ahead() {
    let mut rig = Rig::new();
    rig.wait(3);
    assert!((1..=3).all(|step| rig.send(step)));
    rig.handle_graph_message(working_on(1, ""));

    let outputs = rig.ask(ControlRequest::Step);

    assert!(outputs.contains(&Effect::Reply(Ok("pausing after step 1".into()))));
    assert!(rig.send(3), "the robot needs a heartbeat");
    rig.finish(1);
    assert!(!rig.send(3));
}

#[test]
fn a_restarted_agent_learns_of_a_pause_an_abort_and_a_begun_step() {
    let mut rig = Rig::new();
    rig.handle_graph_message(verdict(1, State::Playing));
    let started = Message::Command(Command { started: true, ..command(1) });
    assert_eq!(rig.agent_says(Message::Command(command(1))), [Effect::Publish(started)]);

    rig.handle_graph_message(Message::Control(Control {
        revision: 5,
        paused: true,
        ..Control::default()
    }));
    assert!(!rig.send(1));

    rig.handle_graph_message(Message::Control(Control {
        revision: 6,
        ended_episodes: vec![7],
        ..Control::default()
    }));
    assert!(!rig.send(1));
    rig.wait(0);
    assert!(matches!(rig.wait(1)[0], Effect::EndGame(State::Fault, _)));
}

#[test]
fn an_abort_and_a_reset_end_the_game_for_everyone() {
    for input in [Input::Request(ControlRequest::Abort), Input::Agent(agent::Input::Reset)] {
        let mut rig = Rig::new();

        let outputs = rig.input(input);

        let [Effect::EndGame(State::Fault, _), Effect::Publish(Message::Control(control)), _] =
            &outputs[..]
        else {
            panic!("{outputs:?}")
        };
        assert_eq!(control.ended_episodes, [7]);
        assert!(matches!(rig.ask(ControlRequest::Abort).pop(), Some(Effect::Reply(Err(_)))));
    }
}

#[test]
fn a_win_is_published_only_once_the_referee_agrees() {
    let win = || Message::Status(status(State::Won));
    for (state, expected) in [
        (State::Won, Effect::Publish(win())),
        (State::Fault, Effect::EndGame(State::Fault, "why".into())),
    ] {
        let mut rig = Rig::new();
        rig.handle_graph_message(verdict(1, State::Playing));

        assert_eq!(rig.agent_says(win()), []);
        assert_eq!(rig.handle_graph_message(verdict(1, state)), [expected]);
    }
}

#[test]
fn a_hold_a_silent_robot_and_a_silent_referee_are_told() {
    let mut rig = Rig::new();
    rig.send(1);
    rig.handle_graph_message(working_on(1, "the emergency stop is on"));
    assert_eq!(rig.supervisor.activity().reason, "red is holding: the emergency stop is on");

    rig.wait(3);
    assert_eq!(rig.supervisor.activity().reason, "red does not answer step 1");

    rig.handle_graph_message(verdict(1, State::Playing));
    rig.wait(3);
    assert!(!rig.send(1) && rig.state() == ActivityState::Held);
}

#[test]
fn steps_that_the_referee_missed_are_sent_again() {
    let mut rig = Rig::new();
    for step in 1..=4 {
        rig.finish(step - 1);
        rig.send(step);
    }

    let again =
        |step| Effect::Publish(Message::Command(Command { started: true, ..command(step) }));
    assert_eq!(rig.handle_graph_message(verdict(2, State::Playing)), [again(2), again(3)]);
    assert_eq!(rig.handle_graph_message(verdict(3, State::Playing)), []);
}

#[test]
fn a_pause_asked_of_a_new_agent_outlasts_the_resume_that_the_drivers_still_repeat() {
    let mut rig = Rig::new();
    rig.ask(ControlRequest::Pause);
    let older = Control { revision: 1_798_375_791_018_515_868, ..Control::default() };

    rig.handle_graph_message(Message::Control(older.clone()));

    assert!(!rig.send(1));
    let Effect::Publish(Message::Control(sent)) = &rig.wait(1)[0] else { panic!() };
    assert!(sent.paused && sent.revision > older.revision);
}

#[test]
fn a_new_agent_grants_no_resume_or_step_until_it_can_know_of_a_pause() {
    for request in [ControlRequest::Resume, ControlRequest::Step] {
        let mut rig = Rig::new();
        assert!(matches!(rig.ask(request).pop(), Some(Effect::Reply(Err(_)))));
        let pause = Control { revision: 1 << 60, paused: true, ..Control::default() };
        rig.handle_graph_message(Message::Control(pause.clone()));

        rig.ask(request);
        rig.handle_graph_message(Message::Control(pause));

        assert!(rig.send(1));
    }
}

fn floor(manager: u64, episode: u32) -> Message {
    let revision = (manager << 32) + 1;
    Message::FloorState(FloorState { revision, episode, ..FloorState::default() })
}

#[test]
fn a_restarted_referee_is_followed_whatever_its_revision() {
    for restarted in [4, 6] {
        let mut rig = Rig::new();
        rig.handle_graph_message(floor(5, 7));
        rig.handle_graph_message(verdict(1, State::Playing));

        rig.handle_graph_message(floor(restarted, 0));
        rig.wait(1);

        let ending = Effect::EndGame(State::Fault, "the referee has left this game".into());
        assert_eq!(rig.handle_graph_message(floor(restarted, 0)), [ending]);
    }
}

#[test]
fn late_states_of_a_dead_referee_do_not_end_the_new_game() {
    for (dead, was_heard) in [(4, true), (6, true), (4, false), (6, false)] {
        let mut rig = Rig::new();
        if was_heard {
            rig.handle_graph_message(floor(dead, 3));
        }
        rig.wait(5);
        rig.handle_graph_message(verdict(1, State::Playing));

        for _ in 0..10 {
            assert_eq!(rig.handle_graph_message(floor(5, 7)), []);
            rig.wait(1);
            assert_eq!(rig.handle_graph_message(floor(dead, 3)), []);
        }
    }
}

#[test]
fn a_step_while_the_percept_is_awaited_allows_the_next_command() {
    let mut rig = Rig::new();
    rig.send(1);
    rig.finish(1);
    rig.ask(ControlRequest::Pause);

    rig.ask(ControlRequest::Step);

    assert!(rig.send(2) && !rig.send(3));
}

#[test]
fn an_idle_supervisor_wants_ticks_only_to_repeat_control_and_soon_slows_down() {
    let mut rig = Rig::new();
    rig.agent_says(Message::Status(status(State::GaveUp)));
    rig.wait(0);
    assert_eq!(rig.supervisor.next_tick(), Duration::MAX);

    let pause = Control { revision: 5, paused: true, ..Control::default() };
    rig.handle_graph_message(Message::Control(pause.clone()));

    let mut sent_at = Vec::new();
    while rig.now < Duration::from_secs(4) {
        rig.now = rig.supervisor.next_tick();
        assert!(
            rig.input(Input::Agent(agent::Input::Tick))
                .contains(&Effect::Publish(Message::Control(pause.clone())))
        );
        sent_at.push(rig.now.as_millis());
    }
    assert_eq!(sent_at, [100, 350, 600, 850, 1100, 1350, 1600, 1850, 2100, 3100, 4100]);
}
