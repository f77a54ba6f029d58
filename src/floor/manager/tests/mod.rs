//! The manager's rules, with robots that do at once whatever they are told.

mod percept_sources;
mod restarts;
mod wins;
mod without_fleet;

use std::f64::consts::FRAC_PI_2;

use womper_core::agent::Agent;
use womper_core::control_request::ControlRequest;
use womper_core::games::files;
use womper_core::games::grid::{PoseInTiles, Size, Spot};
use womper_core::games::hotspot::Colour;
use womper_core::games::wumpus::{Settings, World};
use womper_core::offline;
use womper_core::protocol::{Command, CommandResult, Control, Status};
use womper_robot::fleet::FleetRobot;

use super::*;
use crate::setup::Duty;
use crate::setup::tests::member;

const BOARD: &str = ".GR./..../..../....";
const TICK: Duration = Duration::from_millis(100);
const PAUSE: Request = Request::Control(ControlRequest::Pause);
const STEP: Request = Request::Control(ControlRequest::Step);
const RESUME: Request = Request::Control(ControlRequest::Resume);
const ABORT: Request = Request::Control(ControlRequest::Abort);

struct Rig {
    manager: GameManager,
    now: Duration,
    /// What each driver that runs keeps reporting.
    reports: Vec<RobotState>,
    sent: Vec<Message>,
    stored: Duties,
    last_episode: u32,
}

/// `ada` and `bo` stand on [`BOARD`], and `cy` is parked.
fn members() -> [FleetRobot; 3] {
    [("ada", Colour::Red, 2, 3), ("bo", Colour::Green, 1, 3), ("cy", Colour::Green, 0, -1)]
        .map(|(name, colour, x, y)| member(name, colour, Spot { x, y }))
}

fn fleet() -> RobotTable {
    RobotTable::of_fleet(members().into(), Size::STANDARD)
}

impl Rig {
    fn new() -> Self {
        Self::seen_by_camera(true)
    }

    fn seen_by_camera(measured: bool) -> Self {
        let report = |member: &FleetRobot| RobotState {
            robot: member.name.clone(),
            has_odometry: true,
            located: true,
            measured,
            x: member.home.x.into(),
            y: member.home.y.into(),
            yaw: FRAC_PI_2,
            ..RobotState::default()
        };
        let reports = members().iter().map(report).collect();
        let manager = GameManager::new(Options::default(), fleet(), 0.32, 1000);
        Self::with(manager, reports)
    }

    fn with(manager: GameManager, reports: Vec<RobotState>) -> Self {
        let mut rig = Self {
            manager,
            now: Duration::ZERO,
            reports,
            sent: Vec::new(),
            stored: Duties::new(),
            last_episode: 0,
        };
        rig.wait(0.1);
        rig
    }

    /// `stored` is what the new manager finds on disk.
    fn restart(&mut self, id: u64, stored: Option<Duties>) {
        self.manager = GameManager::new(Options::default(), fleet(), 0.32, id);
        self.feed(Input::Restore(stored));
        self.wait(0.1);
    }

    fn feed(&mut self, input: Input) -> Vec<Output> {
        self.manager.handle_input(self.now, input);
        let mut events = Vec::new();
        while let Some(output) = self.manager.poll_output() {
            match output {
                Output::Message(message) => self.sent.push(message),
                Output::Store(duties) => self.stored = duties,
                event => events.push(event),
            }
        }
        events
    }

    fn hear(&mut self, message: Message) {
        self.feed(Input::Message(message));
    }

    fn wait(&mut self, seconds: f64) {
        for _ in 0..(seconds / TICK.as_secs_f64()).round() as u32 {
            self.now += TICK;
            self.reports
                .clone()
                .into_iter()
                .for_each(|report| self.hear(Message::RobotState(report)));
            self.feed(Input::Tick);
        }
    }

    fn ask_having_seen(&mut self, request: Request, seen: Option<u64>) -> Result<String, String> {
        match self.feed(Input::Request { request, seen }).into_iter().next() {
            Some(Output::Reply(reply)) => reply,
            Some(Output::Anchor(robots)) => Ok(robots.join(" ")),
            other => panic!("{other:?}"),
        }
    }

    fn ask(&mut self, request: Request) -> Result<String, String> {
        self.ask_having_seen(request, None)
    }

    fn new_game(&mut self, rows: &str) -> Result<String, String> {
        self.last_episode += 1;
        let game = GameRequest::new(self.last_episode, files::puzzle(rows, None).unwrap().0);
        self.ask(Request::NewGame(GameRequest { may_drive: true, ..game }))
    }

    /// Deals [`BOARD`], and returns the agent's commands for it.
    fn deal(&mut self) -> Vec<Command> {
        self.new_game(BOARD).unwrap();
        self.wait(1.0);
        assert_eq!(self.floor().phase, Phase::Playing);
        let (mut agent, puzzle) =
            (Agent::new(Settings::default(), 1), files::puzzle(BOARD, None).unwrap().0);
        let game = offline::play_with(&mut agent, puzzle, Options::default(), self.last_episode);
        let command = |message| if let Message::Command(it) = message { Some(it) } else { None };
        game.messages.into_iter().filter_map(command).collect()
    }

    fn carry_out(&mut self, command: &Command) {
        let name = if command.robot == "red" { "ada" } else { &command.robot };
        let report = self.reports.iter_mut().find(|report| report.robot == name).unwrap();
        (report.x, report.y, report.yaw) = (command.x, command.y, command.yaw);
        self.hear(Message::Result(command.result(Ok(()))));
    }

    fn play(&mut self, commands: &[Command]) {
        for command in commands {
            self.hear(Message::Command(command.clone()));
            self.carry_out(command);
            self.wait(0.1);
        }
    }

    fn take_setup_commands(&mut self) -> Vec<Command> {
        let command =
            |message| if let Message::SetupCommand(it) = message { Some(it) } else { None };
        self.sent.drain(..).filter_map(command).collect()
    }

    /// Carries out set-up commands until none comes, and returns them.
    fn place(&mut self) -> Vec<Command> {
        let mut done = Vec::new();
        loop {
            self.wait(0.2);
            let Some(command) = self.take_setup_commands().pop() else { return done };
            self.carry_out(&command);
            done.push(command);
        }
    }

    fn floor(&self) -> FloorState {
        self.manager.floor_state()
    }

    fn expect_outcome(&self, state: State, words: &str) {
        let floor = self.floor();
        assert!(floor.phase == Phase::Over && floor.outcome == state, "{floor:?}");
        assert!(floor.reason.contains(words), "{floor:?}");
    }
}

fn expect_refusal(reply: Result<String, String>, words: &str) {
    assert!(reply.as_ref().is_err_and(|why| why.contains(words)), "{reply:?}");
}

#[test]
fn of_two_games_asked_for_at_once_the_second_is_refused() {
    let mut rig = Rig::new();

    rig.new_game(BOARD).unwrap();

    expect_refusal(rig.new_game(BOARD), "under way");
    assert_eq!(rig.floor().episode, 1);
}

#[test]
fn a_board_that_cannot_be_solved_or_does_not_fit_is_refused_before_a_wheel_turns() {
    let mut rig = Rig::new();

    expect_refusal(rig.new_game(".R../..../..../..G."), "no jumps");
    expect_refusal(rig.new_game("....W/...../...../G..../....."), "5x5, but the floor is only 4x4");

    assert_eq!(rig.place(), []);
    let commands = rig.deal();
    rig.play(&commands);
    rig.expect_outcome(State::Won, "1 jump");
}

#[test]
fn a_late_abort_spares_the_next_game_and_a_late_resume_a_later_pause() {
    let mut rig = Rig::new();
    rig.deal();
    let first_game = Some(rig.floor().revision);
    rig.ask(ABORT).unwrap();
    rig.deal();
    expect_refusal(rig.ask_having_seen(ABORT, first_game), "another game");

    rig.ask_having_seen(PAUSE, first_game).unwrap();
    let first_pause = Some(rig.floor().revision);
    rig.ask(RESUME).unwrap();
    rig.ask(PAUSE).unwrap();
    expect_refusal(rig.ask_having_seen(RESUME, first_pause), "paused");

    assert!(rig.floor().paused && rig.floor().phase == Phase::Playing);
    rig.ask_having_seen(ABORT, first_pause).unwrap();
    assert!(!rig.floor().paused, "an abort clears the pause");
}

#[test]
fn pause_step_and_abort_work_in_the_set_up_with_no_agent() {
    let mut rig = Rig::new();
    rig.ask(PAUSE).unwrap();
    rig.new_game("...W/..../G.../....").unwrap();
    assert_eq!(rig.place(), []);

    for step in 1..=2 {
        rig.ask(STEP).unwrap();
        let driven = rig.place();
        assert_eq!(Vec::from_iter(driven.iter().map(|command| command.step)), [step]);
    }
    expect_refusal(rig.ask(Request::Anchor(None)), "under way");
    rig.ask(ABORT).unwrap();

    let is_ended = |it: &Message| matches!(it, Message::Control(it) if it.ended_episodes.contains(&(1 | SETUP_BIT)));
    assert!(rig.sent.iter().any(is_ended));
    assert_eq!(rig.ask(Request::Anchor(None)), Ok("ada bo cy".into()));
}

#[test]
fn a_player_that_is_carried_off_in_a_pause_ends_the_game_unless_it_is_put_back() {
    for is_put_back in [true, false] {
        let mut rig = Rig::new();
        let commands = rig.deal();
        rig.ask(PAUSE).unwrap();
        rig.reports[1].y = 1.0;
        rig.wait(5.0);
        rig.hear(Message::Command(commands[0].clone()));
        assert!(rig.floor().phase == Phase::Playing && rig.floor().reason.contains("bo was moved"));
        rig.reports[1].y = if is_put_back { 3.0 } else { 1.0 };
        rig.wait(0.2);

        rig.ask(RESUME).unwrap();
        rig.play(&commands);

        if is_put_back {
            rig.expect_outcome(State::Won, "");
        } else {
            rig.expect_outcome(State::Fault, "bo was moved");
        }
    }
}

#[test]
fn a_jump_over_a_robot_that_has_just_been_taken_away_is_no_win() {
    let mut rig = Rig::new();
    let commands = rig.deal();
    rig.reports[1].y = 1.0;

    rig.play(&commands);
    rig.wait(3.0);

    rig.expect_outcome(State::Fault, "bo was moved");
    assert!(
        !rig.sent.iter().any(|it| matches!(it, Message::Verdict(it) if it.state == State::Won))
    );
}

#[test]
fn one_late_report_ends_no_game() {
    let mut rig = Rig::new();
    let (commands, at_the_start) = (rig.deal(), rig.reports[0].clone());
    rig.play(&commands[..commands.len() - 1]);

    rig.hear(Message::RobotState(RobotState { robot: "bo".into(), ..at_the_start }));
    rig.play(&commands[commands.len() - 1..]);

    rig.expect_outcome(State::Won, "");
}

#[test]
fn a_parked_robot_may_be_carried_anywhere_but_onto_the_board() {
    for (y, phase) in [(4.0, Phase::Playing), (1.0, Phase::Over)] {
        let mut rig = Rig::new();
        let commands = rig.deal();
        rig.reports[2].y = y;
        rig.wait(3.0);

        rig.hear(Message::Command(commands[0].clone()));

        assert_eq!(rig.floor().phase, phase);
    }
}

#[test]
fn a_player_that_the_camera_has_lost_pauses_the_game() {
    let mut rig = Rig::new();
    let commands = rig.deal();
    rig.reports[1].measured = false;
    rig.wait(3.0);

    rig.hear(Message::Command(commands[0].clone()));

    assert!(rig.floor().paused && rig.floor().reason.contains("bo cannot be seen"));
}

#[test]
fn a_silent_robot_is_left_out_and_kept_clear_of_until_it_comes_back() {
    let mut rig = Rig::new();
    let cy = rig.reports.pop().unwrap();
    rig.wait(4.0);
    expect_refusal(rig.new_game(".GGR/..../..../...."), "cy is missing");

    rig.new_game("...W/..../G.../....").unwrap();
    let commands = rig.place();
    assert!(!commands.is_empty() && commands.iter().all(|command| command.robot != "cy"));
    assert!(
        commands
            .iter()
            .all(|it| cy.pose().distance_to_line(it.pose_before(), it.pose_after()) > 0.49)
    );

    rig.ask(ABORT).unwrap();
    rig.reports.push(cy);
    rig.wait(0.1);
    rig.new_game(".GGR/..../..../....").unwrap();
}

#[test]
fn a_robot_that_is_stranded_on_the_board_or_was_never_heard_must_be_taken_off() {
    let mut rig = Rig::new();
    rig.ask(Request::SetDuty("bo".into(), Duty::Benched)).unwrap();
    expect_refusal(rig.new_game(BOARD), "bo is benched, and was last on the board at (1, 3)");
    rig.ask(Request::SetDuty("bo".into(), Duty::TakenOff)).unwrap();
    expect_refusal(rig.new_game(BOARD), "on the board at (1, 3)");
    rig.reports[1].measured = false;
    rig.wait(0.1);
    rig.new_game(BOARD).unwrap();

    rig.reports.pop();
    rig.restart(2000, Some(Duties::new()));
    expect_refusal(
        rig.new_game(BOARD),
        "cy is missing: no driver reports for it, and could be anywhere",
    );
}

#[test]
fn a_game_is_played_around_a_robot_that_is_stranded_on_a_tile_that_it_does_not_need() {
    let mut rig = Rig::new();
    (rig.reports[2].x, rig.reports[2].y) = (0.0, 1.0);
    rig.wait(0.1);
    rig.ask(Request::SetDuty("cy".into(), Duty::Benched)).unwrap();
    expect_refusal(rig.new_game("...W/..../G.../...."), "was last on the board at (0, 1)");

    let commands = rig.deal();
    rig.wait(3.0);
    rig.play(&commands);

    rig.expect_outcome(State::Won, "");
    rig.new_game("...W/..../P.../.G..").unwrap();
}

#[test]
fn a_robot_with_no_camera_that_was_taken_off_must_be_anchored_when_it_is_back() {
    let mut rig = Rig::seen_by_camera(false);
    for duty in [Duty::TakenOff, Duty::Active] {
        rig.ask(Request::SetDuty("cy".into(), duty)).unwrap();
    }
    expect_refusal(rig.new_game(BOARD), "put it on tile (0,-1), facing north");

    rig.ask(Request::Anchor(Some("cy".into()))).unwrap();
    rig.feed(Input::Anchored(vec!["cy".into()]));

    rig.new_game(BOARD).unwrap();
}

#[test]
fn an_anchor_that_was_asked_for_before_the_robots_drove_is_refused() {
    let mut rig = Rig::new();
    rig.new_game("...W/..../G.../....").unwrap();
    let seen = Some(rig.floor().revision);
    rig.wait(0.2);
    rig.ask(ABORT).unwrap();

    expect_refusal(rig.ask_having_seen(Request::Anchor(None), seen), "driven");
}

#[test]
fn a_command_that_an_earlier_referee_left_can_be_aborted_so_that_robots_can_be_anchored() {
    let mut rig = Rig::new();
    expect_refusal(rig.ask(ABORT), "no game");
    (rig.reports[0].episode, rig.reports[0].step) = (77, 1);
    rig.reports[0].hold = "the agent has not repeated its command".into();
    rig.wait(0.1);

    expect_refusal(rig.ask(Request::Anchor(None)), "wait, or abort");
    rig.ask(ABORT).unwrap();
}

#[test]
fn an_abort_lets_no_other_game_go_on_that_the_pause_was_holding() {
    let mut rig = Rig::new();
    rig.hear(Message::Status(Status { episode: 77, state: State::Playing, ..Status::default() }));
    rig.ask(PAUSE).unwrap();
    rig.new_game(BOARD).unwrap();
    rig.sent.clear();

    rig.ask(ABORT).unwrap();

    let control =
        |it: &Message| if let Message::Control(it) = it { Some(it.clone()) } else { None };
    let first = rig.sent.iter().find_map(control).unwrap();
    assert!(!first.paused && first.ended_episodes.contains(&77));
}

#[test]
fn all_go_home_and_face_north() {
    let mut rig = Rig::new();
    let homes = rig.reports.clone();
    (rig.reports[0].x, rig.reports[1].x, rig.reports[2].yaw) = (1.0, 2.0, 0.0);
    rig.wait(0.1);

    rig.ask(Request::GoHome(5)).unwrap();
    rig.place();

    assert_eq!(rig.reports, homes);
    rig.expect_outcome(State::Idle, "driven home");
}

#[test]
fn a_new_manager_ends_the_set_up_that_an_earlier_one_left() {
    let mut rig = Rig::new();
    let episode = 77 | SETUP_BIT;
    rig.reports[0] =
        RobotState { episode, step: 3, hold: "no command".into(), ..rig.reports[0].clone() };

    rig.wait(0.5);

    let ended = Control { ended_episodes: vec![episode], ..Control::default() };
    assert!(rig.sent.contains(&Message::Control(ended)));
}

#[test]
fn robots_that_touch_for_a_moment_lose() {
    let mut rig = Rig::new();
    rig.deal();

    for (robot, y, phase) in
        [("bo", 3.0, Phase::Playing), ("ada", 2.67, Phase::Playing), ("ada", 2.69, Phase::Over)]
    {
        rig.feed(Input::TruePose {
            robot: robot.into(),
            pose: PoseInTiles { x: 1.0, y, yaw: 0.0 },
        });
        assert_eq!(rig.floor().phase, phase);
    }
    rig.expect_outcome(State::Fault, "ada touched bo");
}

#[test]
fn the_drive_home_is_refused_while_a_benched_robot_stands_on_anothers_home() {
    let mut rig = Rig::new();
    rig.reports[1].x = 2.0;
    rig.reports[0].x = 3.0;
    rig.wait(0.1);
    rig.ask(Request::SetDuty("bo".into(), Duty::Benched)).unwrap();

    expect_refusal(rig.ask(Request::GoHome(5)), "bo is benched, and stands on the home of ada");

    assert!(!rig.floor().allowed.contains(&"go_home".into()));
    rig.ask(Request::SetDuty("bo".into(), Duty::Active)).unwrap();
    assert_eq!(rig.place(), []);
}

#[test]
fn putting_a_robot_back_sets_off_no_drive_that_is_still_waiting() {
    let mut rig = Rig::new();
    rig.reports[0].hold = "something is in its way".into();
    rig.wait(0.1);
    rig.new_game(".GGR/..../..../....").unwrap();
    rig.ask(Request::SetDuty("bo".into(), Duty::Benched)).unwrap();
    rig.reports[0].hold.clear();
    assert_eq!(rig.place(), []);

    expect_refusal(rig.ask(Request::SetDuty("bo".into(), Duty::Active)), "abort it first");

    assert_eq!(rig.place(), []);
}

#[test]
fn a_robot_that_is_put_back_is_lost_until_it_is_seen_or_anchored() {
    for has_camera in [false, true] {
        let mut rig = Rig::seen_by_camera(has_camera);
        rig.reports[2].measured = false;
        rig.ask(Request::SetDuty("cy".into(), Duty::TakenOff)).unwrap();
        rig.wait(0.1);
        assert!(!rig.floor().robots[2].on_floor && !rig.floor().robots[2].reporting);

        let reply = rig.ask(Request::SetDuty("cy".into(), Duty::Active)).unwrap();
        rig.wait(0.1);

        let cy = rig.floor().robots.remove(2);
        assert!(reply.starts_with("cy is lost") && cy.problem == reply && !cy.reporting, "{cy:?}");
        expect_refusal(rig.ask(Request::GoHome(5)), "cy is lost");
        if has_camera {
            rig.reports[2].measured = true;
        } else {
            rig.feed(Input::Anchored(vec!["cy".into()]));
        }
        rig.wait(0.1);
        assert_eq!(rig.floor().robots[2].problem, "");
    }
}

/// Gives only the ticks that the manager asks for, and counts them and its `floor_state`.
fn count_ticks_and_states(rig: &mut Rig, seconds: u64) -> (usize, usize) {
    rig.feed(Input::Tick);
    rig.sent.clear();
    let end = rig.now + Duration::from_secs(seconds);
    let mut ticks = 0;
    while rig.manager.next_tick() <= end {
        assert!(rig.manager.next_tick() > rig.now, "it would never sleep");
        rig.now = rig.manager.next_tick();
        // As the node does, whenever it wakes.
        rig.feed(Input::Blocker(None));
        assert_eq!(rig.manager.next_tick(), rig.now);
        rig.feed(Input::Tick);
        ticks += 1;
    }
    (ticks, rig.sent.iter().filter(|it| matches!(it, Message::FloorState(_))).count())
}

#[test]
fn a_set_up_repeats_its_command_ten_times_a_second_with_no_other_input() {
    let mut rig = Rig::new();
    rig.new_game("..../G.../R.../....").unwrap();
    rig.wait(1.0);
    count_ticks_and_states(&mut rig, 1);
    let commands =
        |rig: &Rig| rig.sent.iter().filter(|it| matches!(it, Message::SetupCommand(_))).count();
    assert!(commands(&rig) >= 10);

    rig.reports[0].stopped = true;
    rig.wait(0.1);
    count_ticks_and_states(&mut rig, 1);
    assert_eq!(commands(&rig), 0, "nothing is commanded under a stop");
}

#[test]
fn a_late_result_with_no_episode_does_not_lengthen_a_step() {
    let mut rig = Rig::new();
    rig.wait(3.0);
    let first = rig.deal().remove(0);
    rig.hear(Message::Command(first));
    rig.hear(Message::Result(CommandResult { step: 20, ok: true, ..Default::default() }));
    assert_eq!(rig.ask(STEP).unwrap(), "pausing after step 1");
}

#[test]
fn the_manager_repeats_itself_quickly_only_while_a_game_runs() {
    let mut rig = Rig::new();
    assert_eq!(count_ticks_and_states(&mut rig, 2), (2, 2));

    rig.wait(0.1);
    rig.deal();
    assert_eq!(count_ticks_and_states(&mut rig, 2).1, 5);

    rig.wait(0.1);
    rig.ask(PAUSE).unwrap();
    assert_eq!(count_ticks_and_states(&mut rig, 2).1, 2);

    rig.ask(RESUME).unwrap();
    rig.reports[0].stopped = true;
    rig.wait(0.1);
    assert_eq!(count_ticks_and_states(&mut rig, 2).1, 2);
}

#[test]
fn a_quiet_manager_tells_of_a_stop_or_a_problem_at_once_but_not_of_a_pose() {
    type Change = fn(&mut RobotState);
    let changes: [(Change, bool); 3] = [
        (|report| report.stopped = true, true),
        (|report| report.has_odometry = false, true),
        (|report| report.x += 0.001, false),
    ];
    for (change, is_told) in changes {
        let mut rig = Rig::new();
        rig.sent.clear();

        change(&mut rig.reports[0]);
        rig.wait(0.1);

        assert_eq!(!rig.sent.is_empty(), is_told);
    }
}
