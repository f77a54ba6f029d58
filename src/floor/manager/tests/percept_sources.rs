//! Games whose percepts come from a person or from the cards, and who may see the hidden world.

use womper_core::agent;
use womper_core::games::puzzle::Puzzle;
use womper_core::games::wumpus::{Policy, Setup, Variant};
use womper_core::supervised_agent::{self, SupervisedAgent};

use super::*;

const WORLD: &str = "...W/..../G.../....";

fn world(rows: &str) -> World {
    let Puzzle::Wumpus(world) = files::puzzle(rows, None).unwrap().0 else { panic!("{rows}") };
    world
}

/// A manager with a real agent, whose usual policy is `rules`.
struct SensedRig {
    rig: Rig,
    agent: SupervisedAgent,
    is_by_hand: bool,
}

impl SensedRig {
    fn start(by_hand: bool) -> Self {
        let agent = Agent::new(Settings { policy: Policy::Rules, probe_shots: true }, 1);
        let mut this =
            Self { rig: Rig::new(), agent: SupervisedAgent::new(agent), is_by_hand: by_hand };
        this.rig.hear(Message::AgentSettings(this.agent.agent.further_settings()));
        this.new_game("", by_hand);
        this
    }

    fn new_game(&mut self, policy: &str, by_hand: bool) {
        self.rig.last_episode += 100;
        let setup = Setup::new(Variant::Wumpus, Size::new(3, 3), None).unwrap();
        let game = GameRequest::sensed(self.rig.last_episode, setup, by_hand).with_policy(policy);
        self.rig.ask(Request::NewGame(game.unwrap())).unwrap();
        self.run();
    }

    /// Until the game waits for its person, or is over.
    fn run(&mut self) {
        for _ in 0..100 {
            self.rig.wait(0.1);
            for message in std::mem::take(&mut self.rig.sent) {
                if let Message::SetupCommand(command) = &message {
                    self.rig.carry_out(command);
                }
                self.feed_agent(agent::Input::Message(message));
            }
            self.feed_agent(agent::Input::Tick);
        }
    }

    fn feed_agent(&mut self, input: agent::Input) {
        self.agent.handle_input(self.rig.now, supervised_agent::Input::Agent(input));
        while let Some(supervised_agent::Output::Agent(output)) = self.agent.poll_output() {
            match output {
                agent::Output::Search(search) => {
                    self.feed_agent(agent::Input::Solved(search.run()))
                }
                agent::Output::Message(message) => {
                    if let (Message::Command(command), false) = (&message, self.is_by_hand) {
                        self.rig.hear(Message::Result(command.result(Ok(()))));
                    }
                    self.rig.hear(message);
                }
                _ => {}
            }
        }
    }

    /// The steps that the agent has been let to give in the current game.
    fn given_steps(&self) -> usize {
        let played = self.rig.manager.played_steps();
        played.iter().filter(|it| matches!(it, Message::Command(_))).count()
    }

    fn answer(&mut self, text: &str) -> Result<String, String> {
        let question = self.rig.floor().question.number;
        let reply = self.rig.ask(Request::Answer { question, text: text.into() });
        self.run();
        reply
    }

    fn take_back(&mut self) -> Result<String, String> {
        self.rig.last_episode += 100;
        let reply = self.rig.ask(Request::TakeBack(self.rig.last_episode));
        self.run();
        reply
    }

    fn asked_tile(&self) -> Option<(u8, u8)> {
        let question = self.rig.floor().question;
        (question.number != 0).then_some((question.x, question.y))
    }
}

#[test]
fn a_person_senses_for_a_driven_robot_and_is_told_that_answers_stand() {
    let mut game = SensedRig::start(false);
    assert_eq!((game.asked_tile(), game.rig.floor().reason.as_str()), (Some((0, 0)), ""));
    assert!(game.rig.manager.referee().is_none(), "nobody knows this world");
    let first = game.rig.floor().question.number;
    game.answer("glitter").unwrap();

    let second_tap = game.rig.ask(Request::Answer { question: first, text: "nothing".into() });
    assert!(second_tap.unwrap_err().contains("answered already"));
    assert!(game.take_back().unwrap_err().contains("abort the game, and start it again"));
    assert!(game.answer("dead").unwrap_err().ends_with("and anchor it."));
    game.answer("gold").unwrap();
    assert_eq!((game.rig.floor().outcome, game.asked_tile()), (State::Won, None));
}

#[test]
fn a_forgotten_breeze_can_be_taken_back_in_a_game_by_hand() {
    let mut game = SensedRig::start(true);
    assert!(game.take_back().unwrap_err().contains("no answer"));
    game.answer("nothing").unwrap();
    let forgotten = game.asked_tile();
    game.answer("nothing").unwrap();
    assert!(game.answer("dead").unwrap_err().ends_with("undo it."));

    game.take_back().unwrap();

    assert_eq!((game.asked_tile(), game.rig.floor().phase), (forgotten, Phase::Playing));
    game.take_back().unwrap();
    game.answer("glitter").unwrap();
    game.answer("gold").unwrap();
    assert_eq!(game.rig.floor().outcome, State::Won);
    assert!(!game.rig.floor().reason.contains("unconfirmed"));
    game.take_back().unwrap();
    assert_eq!(game.asked_tile(), Some((0, 1)));
}

#[test]
fn in_a_paused_game_by_hand_each_step_gives_one_more_move() {
    let mut game = SensedRig::start(true);
    game.answer("nothing").unwrap();
    game.rig.ask(PAUSE).unwrap();
    game.answer("nothing").unwrap();
    assert_eq!((game.given_steps(), game.asked_tile()), (1, None));

    game.rig.ask(STEP).unwrap();
    game.run();
    assert_eq!((game.given_steps(), game.asked_tile()), (2, Some((0, 2))));

    game.rig.ask(STEP).unwrap();
    game.answer("nothing").unwrap();
    assert!(game.given_steps() == 3 && game.rig.floor().paused);
}

#[test]
fn an_undo_in_a_pause_shows_the_game_one_answer_earlier_and_stays_paused() {
    let mut game = SensedRig::start(true);
    game.answer("nothing").unwrap();
    game.answer("nothing").unwrap();
    let earlier = (game.given_steps(), game.asked_tile());
    game.answer("nothing").unwrap();
    game.rig.ask(PAUSE).unwrap();
    game.run();

    game.take_back().unwrap();

    assert_eq!((game.given_steps(), game.asked_tile()), earlier);
    game.answer("nothing").unwrap();
    assert!(game.given_steps() == earlier.0 && game.rig.floor().paused);
}

#[test]
fn a_late_undo_takes_back_nobody_elses_answer() {
    let mut game = SensedRig::start(true);
    game.answer("nothing").unwrap();
    let seen = game.rig.floor().revision;
    game.answer("nothing").unwrap();

    let late = game.rig.ask_having_seen(Request::TakeBack(7), Some(seen));

    assert!(late.unwrap_err().contains("somebody has answered"));
}

#[test]
fn a_robot_that_is_carried_onto_the_board_ends_a_persons_game() {
    let mut game = SensedRig::start(false);
    (game.rig.reports[2].x, game.rig.reports[2].y) = (1.0, 1.0);
    game.run();
    assert!(game.rig.floor().reason.contains("cy has no part in this game"));
    assert_eq!(game.rig.floor().outcome, State::Fault);
}

#[test]
fn a_game_that_the_usual_policy_cannot_play_is_refused_before_any_robot_drives() {
    let mut game = SensedRig::start(true);
    game.rig.ask(ABORT).unwrap();
    let classic = |policy| {
        let setup = Setup::new(Variant::Classic, Size::STANDARD, None).unwrap();
        let game = GameRequest::sensed(7, setup, false).with_policy(policy);
        Request::NewGame(game.unwrap())
    };
    assert!(game.rig.ask(classic("")).unwrap_err().contains("rules"));
    game.rig.ask(classic("safe")).unwrap();
}

#[test]
fn the_usual_policy_follows_a_game_with_another() {
    let mut game = SensedRig::start(true);
    for (policy, played) in [("bold", "bold"), ("", "rules")] {
        game.rig.ask(ABORT).unwrap();
        game.new_game(policy, true);
        game.answer("glitter").unwrap();
        assert_eq!(
            (game.agent.agent.status().policy.as_str(), game.agent.agent.status().step),
            (played, 1)
        );
        assert!(game.asked_tile().is_some());
    }
    assert!(game.rig.manager.played_steps().iter().any(|it| matches!(it, Message::Percept(_))));
}

#[test]
fn the_cards_are_read_from_pictures_that_agree_once_the_robots_have_left_the_board() {
    let mut rig = Rig::new();
    let first_sight = GameRequest::new(1, Puzzle::Wumpus(world(WORLD)));
    let game = GameRequest { source: PerceptSource::Cards, may_drive: true, ..first_sight };
    rig.ask(Request::NewGame(game)).unwrap();
    rig.wait(0.2);
    assert!(!rig.manager.is_reading_cards(), "robots still stand on the board");
    rig.place();
    rig.wait(1.0);
    let (uncovered, glitch) = (world("..PW/..../G.../...."), world(WORLD));
    let show = |rig: &mut Rig, world: &World, pictures| {
        for _ in 0..pictures {
            rig.feed(Input::Cards(Ok(world.clone())));
            rig.wait(0.1);
        }
    };

    for _ in 0..5 {
        show(&mut rig, &uncovered, 5);
        show(&mut rig, &glitch, 1);
    }
    assert!(rig.floor().reason.contains("disagree") && rig.manager.referee().is_none());
    show(&mut rig, &uncovered, 20);

    assert_eq!(rig.floor().phase, Phase::Playing);
    assert_eq!(*rig.manager.referee().unwrap().arena().unwrap().world(), uncovered);
}

#[test]
fn a_shown_world_is_hidden_by_the_next_game_and_a_late_request_shows_no_other() {
    let mut rig = Rig::new();
    rig.new_game(WORLD).unwrap();
    assert!(rig.ask(Request::ShowWorld(true)).is_err(), "the board is not dealt yet");
    rig.place();
    rig.wait(1.0);
    rig.ask(Request::ShowWorld(true)).unwrap();
    let shown = rig.floor();
    assert!(shown.world_shown);

    rig.ask(ABORT).unwrap();
    rig.new_game(WORLD).unwrap();
    rig.place();
    rig.wait(1.0);

    assert!(rig.ask_having_seen(Request::ShowWorld(true), Some(shown.revision)).is_err());
    assert!(!rig.floor().world_shown);
}

#[test]
fn a_new_game_that_was_asked_for_before_another_began_is_refused() {
    let mut rig = Rig::new();
    let seen = rig.floor().revision;
    rig.new_game(BOARD).unwrap();
    rig.ask(ABORT).unwrap();

    let late = Request::NewGame(GameRequest::new(9, Puzzle::Wumpus(world(WORLD))));

    assert!(rig.ask_having_seen(late, Some(seen)).unwrap_err().contains("since you asked"));
}

#[test]
fn a_persons_game_does_not_end_one_that_the_agent_plays_for_another_program() {
    let mut rig = Rig::new();
    let setup = Setup::new(Variant::Wumpus, Size::STANDARD, None).unwrap();
    for (state, is_granted) in [(State::Playing, false), (State::Won, true)] {
        rig.hear(Message::Status(Status { episode: 77, state, ..Status::default() }));
        let granted = rig.ask(Request::NewGame(GameRequest::sensed(1, setup, true)));
        assert_eq!(granted.is_ok(), is_granted, "{granted:?}");
    }
}
