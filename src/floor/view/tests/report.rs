//! What a report holds. `tests/report` tries it in a browser.

use womper_core::games::puzzle::Puzzle;
use womper_core::games::wumpus::{Policy, Settings};
use womper_core::offline;

use super::{CAVE, game, with_text, world};
use crate::view::report::Games;
use crate::view::{Frame, frames};

fn page(frames: &[Frame]) -> String {
    let mut games = Games::default();
    games.add(frames, None);
    games.html()
}

#[test]
fn no_text_can_end_the_data() {
    let html = page(&frames(&with_text(game(CAVE, 1), "</script><!--<img src=x>"), None));
    assert!(html.contains(r"\u003c/script>\u003c!--\u003cimg src=x>") && !html.contains("<img"));
}

#[test]
fn a_game_that_stops_early_says_so() {
    let frames = frames(&game(CAVE, 1), None);
    assert!(!page(&frames).contains("not finished"));
    assert!(page(&frames[..3]).contains("with no answer to step 3"));
}

#[test]
fn a_death_names_its_cause_as_far_as_it_is_known() {
    let settings = Settings { policy: Policy::Bold, probe_shots: false };
    let last_words = |rows: &str| {
        let world = world(rows);
        let played = offline::play(Puzzle::Wumpus(world.clone()), false, settings, (1, 1));
        [Some(&world), None]
            .map(|world| frames(&played.messages, world).pop().unwrap().reason().to_owned())
    };
    // With a breeze and no stench, even the agent knows that it was a pit.
    assert!(last_words("WG./P../.P.").iter().all(|words| words.ends_with("it fell into a pit")));
    // Whichever way the robot guesses, it meets the wumpus in one of these.
    let guesses = ["..G/W../...", "..G/.../.W."].map(last_words);
    let is_eaten = |words: &[String; 2]| words.iter().all(|w| w.ends_with("the wumpus ate it"));
    assert!(guesses.iter().any(is_eaten), "{guesses:?}");
}
