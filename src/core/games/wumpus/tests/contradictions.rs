//! What a refused percept says.

use super::{act, setup, signals};
use crate::games::wumpus::Variant::{self, Classic, Wumpus};
use crate::games::wumpus::belief::Knowledge;

/// Follows a script such as `":b F:s"`, whose last percept must be the first to be refused.
fn refusal(variant: Variant, pits: Option<u16>, script: &str) -> String {
    let mut knowledge = Knowledge::new(setup(variant, 4, 4, pits));
    let mut verdict = Ok(());
    for step in script.split(' ') {
        verdict.unwrap();
        if let Some(letter) = step.chars().next().filter(char::is_ascii_uppercase) {
            knowledge.act(act(letter));
        }
        verdict = knowledge.observe(signals(step));
    }
    verdict.unwrap_err().to_string()
}

#[test]
fn a_signal_that_changes_names_both_steps() {
    assert_eq!(
        refusal(Wumpus, None, ": F:b R:b R:b F R R F"),
        "no breeze at (0,1) in step 7 contradicts breeze at (0,1) in step 1"
    );
}

#[test]
fn only_the_clues_that_matter_are_named() {
    assert_eq!(
        refusal(Wumpus, None, ": F:s F F:s"),
        "stench at (0,3) in step 3 contradicts stench at (0,1) in step 1 and \
         no stench at (0,2) in step 2"
    );
    assert_eq!(
        refusal(Classic, None, ":b F L F"),
        "no breeze at (1,1) in step 3 contradicts breeze at (0,0) in step 0"
    );
}

#[test]
fn the_number_of_pits_is_named_when_it_matters() {
    assert_eq!(
        refusal(Wumpus, Some(0), ":b"),
        "breeze at (0,0) in step 0 contradicts a board with 0 pits"
    );
    assert_eq!(
        refusal(Wumpus, Some(1), ": F:b F:b"),
        "breeze at (0,2) in step 2 contradicts breeze at (0,1) in step 1 and a board with 1 pit"
    );
}

#[test]
fn a_signal_with_no_source_is_refused() {
    assert_eq!(
        refusal(Wumpus, None, ":s S F:s"),
        "stench at (0,1) in step 2 contradicts the wumpus's death in step 1"
    );
    assert_eq!(
        refusal(Wumpus, None, ":g F:$ G:$"),
        "gold at (0,1) in step 2 contradicts grabbing the gold in step 2"
    );
    assert!(refusal(Classic, None, ": F:!").ends_with("that step was not a shot"));
    assert!(refusal(Classic, None, ": F:d").starts_with("death at (1,0) in step 1 is impossible"));
}

#[test]
fn a_missing_or_doubled_gold_signal_gets_a_hint() {
    for script in [":g F R R F:g L:g F", ":g F:g$", ":g F:g"] {
        assert!(refusal(Wumpus, None, script).ends_with("its own tile gives only `gold`"));
    }
}
