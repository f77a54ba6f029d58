//! The operator: parsing answers, inferring percepts, undo, and play with a robot.

use std::time::Duration;

use womper_core::agent::Agent;
use womper_core::games::grid::{Size, Tile};
use womper_core::games::puzzle::Puzzle;
use womper_core::games::wumpus::{
    Act, Conditions, Policy, Sensors, Settings, Setup, Signals, Variant, World,
};
use womper_core::offline;
use womper_core::protocol::{
    self, Action, AgentSettings, Command, CommandResult, Message, Percept, State, Status,
};
use womper_core::referee::Options;

use super::answer::ParsedAnswer;
use super::{Input, OfflineGame, Operator, Question, Reply};

const RULES: Settings = Settings { policy: Policy::Rules, probe_shots: true };
const START: Question = Question::Tile(Tile::new(0, 0));

fn standard_setup() -> Setup {
    Setup::new(Variant::Wumpus, Size::STANDARD, None).unwrap()
}

fn game_after(lines: &[&str]) -> OfflineGame {
    let mut game = OfflineGame::new(standard_setup(), RULES, (1, 1)).unwrap();
    lines.iter().for_each(|line| assert_eq!(game.answer(line), Reply::Taken, "{line}"));
    game
}

fn percepts(messages: &[Message]) -> Vec<Percept> {
    let percept = |message: &Message| match message {
        Message::Percept(percept) => Some(Percept { episode: 0, ..*percept }),
        _ => None,
    };
    messages.iter().filter_map(percept).collect()
}

fn outputs(operator: &mut Operator) -> Vec<Message> {
    std::iter::from_fn(|| operator.poll_output()).collect()
}

/// An operator that waits for a robot, and the first command, which the operator has received.
fn with_a_robot() -> (Operator, Command) {
    let (mut operator, mut agent) =
        (Operator::with_known_sensors(1, standard_setup(), false), Agent::new(RULES, 1));
    operator.handle_input(Duration::ZERO, Input::Tick);
    operator.answer("n");
    let replies: Vec<_> =
        outputs(&mut operator).into_iter().flat_map(|m| agent.respond(m)).collect();
    replies.iter().for_each(|message| deliver(&mut operator, message.clone()));
    let command = replies.into_iter().find_map(|message| match message {
        Message::Command(command) => Some(command),
        _ => None,
    });
    (operator, command.unwrap())
}

fn result(running: bool, ok: bool) -> Message {
    Message::Result(CommandResult { step: 1, running, ok, ..CommandResult::default() })
}

#[test]
fn letters_words_and_codes_say_the_same() {
    let expected = Signals { breeze: true, stench: true, gold: true, ..Signals::default() };
    let marked = crate::view::terminal::read_line(&mut "\u{feff}11".as_bytes()).unwrap().unwrap();
    for line in ["bso", " O,S,B\r\n", "breeze, stench and gold", "11", "1+2+8", "3 gold", &marked] {
        assert_eq!(START.read(line), Ok(ParsedAnswer::Sensed(expected)), "{line}");
    }
    for line in ["0", "n", "Nothing", "-"] {
        assert_eq!(START.read(line), Ok(ParsedAnswer::Sensed(Signals::default())), "{line}");
    }
    let glitter = Signals { glitter: true, ..Signals::default() };
    for line in ["4", "g", "glitter"] {
        assert_eq!(START.read(line), Ok(ParsedAnswer::Sensed(glitter)), "{line}");
    }
}

#[test]
fn what_is_unclear_is_not_guessed() {
    for line in
        ["", " , ", "16", "99999999999999999999", "-1", "bn", "no breeze", "god", "y", "\x1b[A"]
    {
        let advice = START.read(line).expect_err(line);
        assert!(!advice.contains(char::is_control));
    }
    assert!(Question::Shot.read("0").is_err());
}

#[test]
fn a_truthful_person_plays_the_referees_game_and_is_asked_only_what_is_new() {
    let (mut kills, mut deaths) = (0, 0);
    let games = [
        (Variant::Wumpus, Policy::Rules),
        (Variant::Wumpus, Policy::Safe),
        (Variant::Classic, Policy::Bold),
    ];
    for (seed, (variant, policy)) in (0..90).zip(games.into_iter().cycle()) {
        let setup = Setup::new(variant, Size::new(3, 3), None).unwrap();
        let settings = Settings { policy, probe_shots: true };
        let truth =
            offline::play(Puzzle::Wumpus(World::random(setup, seed)), false, settings, (1, 1));
        let expected = percepts(&truth.messages);

        let mut game = OfflineGame::new(setup, settings, (1, 1)).unwrap();
        let mut asked = Vec::new();
        while let Some(question) = game.question() {
            let percept = expected[percepts(game.messages()).len()];
            let line = truthful_answer(question, percept);
            assert!(!asked.contains(&question), "seed {seed}: {question:?} was asked before");
            asked.push(question);
            assert_eq!(game.answer(&line), Reply::Taken, "seed {seed}");
            (kills, deaths) = (kills + u32::from(percept.scream), deaths + u32::from(percept.dead));
        }
        assert_eq!(percepts(game.messages()), expected, "seed {seed}");
        assert_eq!(game.into_transcript().ending, truth.ending);
    }
    assert!(kills > 0 && deaths > 0);
}

#[test]
fn a_contradiction_is_explained_and_nothing_is_sent() {
    let mut game = game_after(&["g"]);
    let (sent, question) = (game.messages().len(), game.question());
    for (line, cause) in [("g", "contradicts glitter at (0,0) in step 0"), ("d", "is impossible")] {
        let Reply::Impossible(why) = game.answer(line) else { panic!("{line} was taken") };
        assert!(why.contains(cause), "{why}");
    }
    assert_eq!((game.messages().len(), game.question()), (sent, question));
    assert_eq!(game.answer("8"), Reply::Taken);
    assert_eq!(game.into_transcript().ending.state, State::Won);
}

#[test]
fn undo_leaves_the_game_as_if_the_answer_was_never_given() {
    let mut game = game_after(&["n", "b", "s"]);
    assert_eq!([game.answer("undo"), game.answer("u")], [Reply::Undo, Reply::Undo]);
    game.answer("s");
    let direct = game_after(&["n", "s"]);
    assert_eq!(percepts(game.messages()), percepts(direct.messages()));
    assert_eq!(game.question(), direct.question());
    assert!(matches!(game_after(&[]).answer("undo"), Reply::Again(_)));
}

#[test]
fn with_a_robot_the_question_waits_for_its_success() {
    let (mut operator, _) = with_a_robot();
    deliver(&mut operator, result(true, true));
    assert_eq!(operator.question(), None);
    deliver(&mut operator, result(false, true));
    assert_eq!(operator.question(), Some(Question::Tile(Tile::new(0, 1))));
    assert_eq!(operator.ending(), None);
}

#[test]
fn a_robot_that_fails_ends_the_game() {
    let (mut operator, _) = with_a_robot();
    deliver(&mut operator, result(false, false));
    deliver(&mut operator, result(false, true));
    assert_eq!((operator.question(), operator.ending().unwrap().state), (None, State::Fault));
}

#[test]
fn repeats_are_answered_from_memory_and_a_changed_or_impossible_command_is_refused() {
    let (mut operator, command) = with_a_robot();
    deliver(&mut operator, result(false, true));
    operator.answer("b");
    let first = outputs(&mut operator);
    deliver(&mut operator, Message::Command(command.clone()));
    assert_eq!((first.len(), outputs(&mut operator), operator.question()), (1, first, None));

    let changed = Command { action: Action::Grab, ..command.clone() };
    let ends_where_it_began = Command { step: 2, ..command };
    for command in [changed, ends_where_it_began] {
        deliver(&mut operator, Message::Command(command));
        assert!(matches!(&outputs(&mut operator)[..], [Message::Result(refusal)] if !refusal.ok));
    }
}

#[test]
fn the_board_and_the_first_percept_are_repeated_every_second() {
    let (mut operator, _) = with_a_robot();
    operator.handle_input(Duration::from_millis(999), Input::Tick);
    assert_eq!(outputs(&mut operator), []);
    operator.handle_input(Duration::from_secs(1), Input::Tick);
    assert!(matches!(outputs(&mut operator)[..], [Message::Board(_), Message::Percept(_)]));
}

fn deliver(operator: &mut Operator, message: Message) {
    operator.handle_input(Duration::ZERO, Input::Message(message));
}

#[test]
fn a_person_relays_every_noisy_reading_and_is_not_asked_in_silence() {
    let silent = Conditions::default().with_silent_with_gold(true);
    let noisy = Conditions::default().with_sensor_error(0.1).unwrap();
    let (settings, mut shots) = (Settings::default(), 0);
    for (seed, conditions) in (0..40).zip([silent, noisy].into_iter().cycle()) {
        let setup =
            Setup::new(Variant::Wumpus, Size::new(3, 3), Some(1)).unwrap().under(conditions);
        let options = Options {
            tell_pits: true,
            sensors: Sensors { conditions, seed },
            ..Options::default()
        };
        let agent = &mut Agent::new(settings, 1).with_conditions(conditions);
        let truth =
            offline::play_with(agent, Puzzle::Wumpus(World::random(setup, seed)), options, 1);
        let expected = percepts(&truth.messages);

        let mut game = OfflineGame::new(setup, settings, (1, 1)).unwrap();
        while let Some(question) = game.question() {
            let known = percepts(game.messages());
            assert!(
                known == expected[..known.len()] && known.iter().all(|it| !it.gold),
                "seed {seed}"
            );
            assert_eq!(
                game.answer(&truthful_answer(question, expected[known.len()])),
                Reply::Taken
            );
            shots += u32::from(question == Question::Shot && conditions == noisy);
        }
        assert_eq!(game.into_transcript().ending, truth.ending, "seed {seed}");
    }
    assert!(shots > 0);
}

/// Gives `acts` as an agent of somebody else's would, from step 1. Returns what is asked after each.
fn follow(operator: &mut Operator, acts: &[(Act, &str)]) -> Vec<Option<Question>> {
    let mut pose = standard_setup().start();
    let mut asked = Vec::new();
    for (step, &(act, answer)) in (1..).zip(acts) {
        pose = act.apply(Size::STANDARD, pose);
        let command = protocol::wumpus::command(act, pose, step, String::new());
        deliver(operator, Message::Command(Command { episode: 1, step, ..command }));
        asked.push(operator.question());
        if operator.question().is_some() {
            assert_eq!(operator.answer(answer), Reply::Taken, "step {step}");
        }
    }
    asked
}

#[test]
fn an_outside_agent_may_waste_actions_and_gamble_in_silence() {
    let setup = standard_setup().under(Conditions::default().with_silent_with_gold(true));
    let mut operator = Operator::with_known_sensors(1, setup, true);
    operator.answer("g");
    let acts = [
        (Act::Grab, ""),
        (Act::Shoot, "n"),
        (Act::Shoot, ""),
        (Act::Forward, "b o"),
        (Act::Grab, ""),
        (Act::Forward, "d"),
    ];

    let asked = follow(&mut operator, &acts);

    let tile = |y| Some(Question::Tile(Tile::new(0, y)));
    assert_eq!(asked, [None, Some(Question::Shot), None, tile(1), None, tile(2)]);
    let sent = percepts(&outputs(&mut operator));
    assert!(sent.len() == 7 && sent[1].glitter && sent[6].dead, "{sent:?}");
}

#[test]
fn after_a_take_back_an_agent_that_goes_another_way_gets_no_answer_for_another_tile() {
    let mut first = Operator::with_known_sensors(1, standard_setup(), true);
    first.answer("n");
    follow(&mut first, &[(Act::Forward, "n"), (Act::Forward, "b")]);
    let mut second = first.without_last_answer(1).unwrap();
    second.handle_input(Duration::ZERO, Input::Tick);

    let asked = follow(&mut second, &[(Act::Right, ""), (Act::Forward, "b")]);

    assert_eq!(asked, [None, Some(Question::Tile(Tile::new(1, 0)))]);
}

#[test]
fn the_first_question_waits_for_the_agents_settings_but_not_for_ever() {
    let status = Status { episode: 1, agent_id: 5, state: State::Playing, ..Status::default() };
    let settings = |id| Message::AgentSettings(AgentSettings::new(id, Conditions::default()));
    for (seconds, input) in [(0, Input::Message(settings(5))), (3, Input::Tick)] {
        let mut operator = Operator::new(1, standard_setup(), true, None);
        deliver(&mut operator, Message::Status(status.clone()));
        deliver(&mut operator, settings(4));
        assert_eq!(operator.question(), None);

        operator.handle_input(Duration::from_secs(seconds), input);

        assert_eq!(operator.question(), Some(START));
    }
}

/// What a truthful person answers.
fn truthful_answer(question: Question, percept: Percept) -> String {
    let Percept { breeze, stench, glitter, gold, .. } = percept;
    let code = [gold, glitter, stench, breeze].iter().fold(0, |sum, &on| 2 * sum + u8::from(on));
    match question {
        Question::Shot => (if percept.scream { "y" } else { "n" }).into(),
        _ if percept.dead => "d".into(),
        _ => code.to_string(),
    }
}
