mod arena;
mod belief;
mod conditions;
mod contradictions;
mod figures;
mod grading;
mod hidden_size;
mod large_boards;
mod noise;
mod optimality;
mod reasons;
mod repeatability;

use std::sync::Arc;

use super::prior::{placements, worlds_with};
use super::{
    Act, Arena, Choice, Player, Playout, Policy, Settings, Setup, Signals, Strategy, Tally, Trial,
    Variant, World, Worlds, read_worlds,
};
use crate::games::cancel::Cancel;
use crate::games::grid::Size;

const VARIANTS: [Variant; 2] = [Variant::Wumpus, Variant::Classic];

fn setup(variant: Variant, width: u8, height: u8, pits: Option<u16>) -> Setup {
    Setup::new(variant, Size::new(width, height), pits).unwrap()
}

fn world(variant: Variant, rows: &str) -> World {
    read_worlds(rows, Some(variant)).unwrap().items.remove(0)
}

fn every_world(setup: Setup) -> impl Iterator<Item = (World, u64)> {
    placements(setup).into_iter().flat_map(move |(wumpus, gold)| worlds_with(setup, wumpus, gold))
}

fn strategy(setup: Setup, policy: Policy, probe_shots: bool) -> Arc<Strategy> {
    let settings = Settings { policy, probe_shots };
    Arc::new(Strategy::prepare(setup, settings, &Cancel::default()).unwrap())
}

impl Trial {
    pub fn play(&self, strategy: &Arc<Strategy>, batch: usize) -> Tally {
        let batch = self.batch(batch);
        let mut tally = Tally::default();
        for Playout { result, worlds, .. } in Playout::all(strategy, &batch) {
            tally = worlds.iter().fold(tally, |sum, &at| sum + Tally::of(result, batch[at].1));
        }
        tally
    }
}

fn tally(strategy: &Arc<Strategy>, worlds: Worlds) -> Tally {
    let trial = Trial { setup: strategy.setup(), worlds };
    (0..trial.batches()).fold(Tally::default(), |sum, at| sum + trial.play(strategy, at))
}

fn play_every_world(setup: Setup, policy: Policy, probe_shots: bool) -> Tally {
    tally(&strategy(setup, policy, probe_shots), Worlds::all(setup).unwrap())
}

/// Plays one game. `watch` sees each decision, with the arena as it is before the action.
fn play(
    strategy: &Arc<Strategy>,
    world: World,
    watch: impl FnMut(&Player, &Arena, &Choice),
) -> Arena {
    play_in(strategy, Arena::new(world), watch)
}

fn play_in(
    strategy: &Arc<Strategy>,
    mut arena: Arena,
    mut watch: impl FnMut(&Player, &Arena, &Choice),
) -> Arena {
    let mut player = Player::new(Arc::clone(strategy));
    player.observe(arena.sense()).unwrap();
    while arena.outcome().is_none() {
        let decision = player.decide();
        watch(&player, &arena, &decision);
        player.observe(arena.act(decision.act)).unwrap();
        assert_eq!((player.pose(), player.take_warning()), (arena.pose(), None));
    }
    arena
}

const ACTS: [(char, Act); 7] = [
    ('F', Act::Forward),
    ('L', Act::Left),
    ('R', Act::Right),
    ('S', Act::Shoot),
    ('G', Act::Grab),
    ('E', Act::Finish),
    ('?', Act::Sense),
];

fn act(letter: char) -> Act {
    ACTS.iter().find(|pair| pair.0 == letter).unwrap().1
}

/// Breeze, stench, glitter, gold (`$`), scream (`!`) and dead, by their letters.
fn signals(letters: &str) -> Signals {
    let [breeze, stench, glitter, gold, scream, dead] =
        ['b', 's', 'g', '$', '!', 'd'].map(|letter| letters.contains(letter));
    Signals { breeze, stench, glitter, gold, scream, dead }
}
