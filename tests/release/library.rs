//! Uses each public item as an outside crate may. Most breaks stop this file from compiling.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;
use std::time::Duration;

use clap::ValueEnum;
use serde::Serialize;
use serde::de::DeserializeOwned;
use womper::protocol::{
    Action, Belief, Board, Command, CommandResult, Game, Jump, Message, Percept, Plan, State,
    Status,
};
use womper::{Agent, Input, Layout, LayoutError, Output, Policy, Search, Settings};
use womper::{Conditions, ConditionsError, Solved, UnknownName};

macro_rules! implements {
    ($($kind:ty),+ => $($bounds:tt)+) => {
        const _: () = {
            const fn check<T: $($bounds)+>() {}
            $(check::<$kind>();)+
        };
    };
}

implements!(Board, Percept, Command, CommandResult, Status, Jump, Plan, Belief, Game, Action, State
    => Default + Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync);
implements!(Message => Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync);
implements!(Board, Percept, CommandResult, Status, Jump, Plan => Eq);
implements!(Board => Hash);
implements!(Percept => Copy);
implements!(Game, Action, State, Policy, Settings, Layout => Copy + Debug + Eq + Hash + Send + Sync);
implements!(Game, Action, State => From<u8> + Into<u8>);
implements!(Game, Action, State, Command, Status, Policy, Layout => Display);
implements!(Game => FromStr<Err = serde::de::value::Error>);
implements!(Policy => Default + ValueEnum + FromStr<Err = UnknownName>);
implements!(Layout => FromStr<Err = LayoutError>);
implements!(LayoutError, UnknownName => Error + Clone + Eq + Send + Sync);
implements!(Input, Output, Search, Solved => Debug + Send);
implements!(Solved => Clone);
implements!(Agent => Send);
implements!(Conditions => Default + Copy + Debug + Display + Eq + Hash + Send + Sync);
implements!(ConditionsError => Error + Copy + PartialEq + Send + Sync);

const _: fn(Settings, u64) -> Agent = Agent::new;
const _: fn(&mut Agent, Duration, Input) = Agent::handle_input;
const _: fn(&mut Agent) -> Option<Output> = Agent::poll_output;
const _: fn(&Agent) -> Duration = Agent::next_tick;
const _: fn(&mut Agent, Message) -> Vec<Message> = Agent::respond;
const _: fn(&Agent) -> Status = Agent::status;
const _: fn(Search) -> Solved = Search::run;
const _: fn(&[String]) -> Result<Layout, LayoutError> = Layout::from_rows;
const _: fn(&Layout) -> Vec<String> = Layout::rows;
const _: fn(&Layout) -> Option<String> = Layout::warning;
const _: fn(&Command, &Command) -> bool = Command::same_order;
const _: fn(State) -> bool = State::is_final;
const _: fn(Agent, Conditions) -> Agent = Agent::with_conditions;
const _: fn(Conditions, bool) -> Conditions = Conditions::with_silent_with_gold;
const _: fn(Conditions, f64) -> Result<Conditions, ConditionsError> = Conditions::with_sensor_error;
const _: fn(Conditions, f64) -> Result<Conditions, ConditionsError> = Conditions::with_pit_chance;
const _: fn(Conditions) -> bool = Conditions::silent_with_gold;
const _: [fn(Conditions) -> f64; 2] = [Conditions::sensor_error, Conditions::pit_chance];

const _: [Input; 2] = [Input::Tick, Input::Reset];
const _: fn(Message) -> Input = Input::Message;
const _: fn(Solved) -> Input = Input::Solved;
const _: fn(String) -> Input = Input::Unreadable;
const _: fn(Message) -> Output = Output::Message;
const _: fn(Search) -> Output = Output::Search;
const _: [fn(String) -> Output; 2] = [Output::Note, Output::Warning];
const _: fn(Board) -> Message = Message::Board;
const _: fn(Percept) -> Message = Message::Percept;
const _: fn(CommandResult) -> Message = Message::Result;
const _: fn(Command) -> Message = Message::Command;
const _: fn(Status) -> Message = Message::Status;
const _: fn(Plan) -> Message = Message::Plan;
const _: fn(Belief) -> Message = Message::Belief;

/// An outside crate may name every field of these structs, so they can gain none.
macro_rules! has_exactly {
    ($($name:ident { $($field:ident: $kind:ty),+ })+) => {
        $(const _: fn() -> $name = || $name { $($field: <$kind>::default()),+ };)+
    };
}

has_exactly! {
    Settings { policy: Policy, probe_shots: bool }
    Board { episode: u32, game: Game, width: u8, height: u8, pits: i16, rows: Vec<String> }
    Percept {
        episode: u32, step: u32, breeze: bool, stench: bool, glitter: bool, gold: bool,
        scream: bool, dead: bool
    }
    Command {
        episode: u32, step: u32, robot: String, action: Action, distance: f64, angle: f64, x: f64,
        y: f64, yaw: f64, leg: u32, started: bool, reason: String
    }
    CommandResult {
        episode: u32, step: u32, robot: String, running: bool, ok: bool, reason: String
    }
    Status {
        episode: u32, step: u32, state: State, reason: String, policy: String, probe_shots: bool,
        agent_id: u64
    }
    Jump { robot: String, from_x: u8, from_y: u8, to_x: u8, to_y: u8, last_step: u32 }
    Plan { episode: u32, jumps: Vec<Jump> }
    Belief {
        episode: u32, step: u32, width: u8, height: u8, explored: Vec<bool>, pit: Vec<f64>,
        wumpus: Vec<f64>, gold: Vec<f64>, route: Vec<u16>
    }
}

#[test]
fn enumerations_keep_their_numbers_and_words() {
    fn check<T: Copy + Into<u8> + Display>(values: &[T], words: &str) {
        for (number, (value, word)) in (0..).zip(values.iter().zip(words.split(' '))) {
            assert_eq!(((*value).into(), value.to_string()), (number, word.into()));
        }
    }
    use {Action::*, Game::*, State::*};
    check(&[Wumpus, Classic, HotSpot], "wumpus classic hot_spot");
    check(&[Move, Turn, Shoot, Grab, Finish, Sense], "move turn shoot grab finish sense");
    check(
        &[Idle, Playing, Won, GaveUp, Died, Unsolvable, Fault],
        "idle playing won gave_up died unsolvable fault",
    );
    let unknown = (Game::Unknown(200), Action::Unknown(200), State::Unknown(200));
    assert_eq!((200.into(), 200.into(), 200.into()), unknown);
}

#[test]
fn policies_keep_their_names_and_the_default_stays_safe() {
    use Policy::*;
    for (policy, name) in [(Rules, "rules"), (Safe, "safe"), (Bold, "bold"), (Score, "score")] {
        assert_eq!(name.parse(), Ok(policy));
        assert_eq!(<Policy as ValueEnum>::from_str(name, false), Ok(policy));
        assert_eq!(policy.to_string(), name);
    }
    assert_eq!(Settings::default(), Settings { policy: Safe, probe_shots: true });
}

#[test]
fn conditions_keep_their_defaults_and_take_their_whole_ranges() -> Result<(), ConditionsError> {
    let values = |it: Conditions| (it.silent_with_gold(), it.sensor_error(), it.pit_chance());
    let stated = Conditions::default();
    assert_eq!(values(stated), (false, 0.0, 0.2));
    for (error, pits) in [(0.0, 0.001), (0.499, 0.95)] {
        let changed = stated.with_sensor_error(error)?.with_pit_chance(pits)?;
        assert_eq!(values(changed.with_silent_with_gold(true)), (true, error, pits));
    }
    assert!(stated.with_sensor_error(0.5).is_err() && stated.with_pit_chance(1.0).is_err());
    Ok(())
}

/// The example prints and asserts nothing, so it runs in a process whose output can be read.
#[test]
fn the_example_program_wins() {
    let mut example = std::process::Command::new(std::env::current_exe().unwrap());
    example.args(["--exact", "library::the_example_program_wins", "--nocapture"]);
    if std::env::var_os("WOMPER_BE_THE_EXAMPLE").is_some() {
        return play_hot_spot::run();
    }
    let run = example.env("WOMPER_BE_THE_EXAMPLE", "1").output().unwrap();
    let printed = String::from_utf8_lossy(&run.stdout);
    assert!(run.status.success() && printed.contains("won"), "{printed}");
}

mod play_hot_spot {
    include!("../data/release/examples/play_hot_spot.rs");

    pub fn run() {
        main();
    }
}
