//! What an arena's imperfect sensors make of the true signals.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::conditions::Conditions;
use super::turn::Signals;
use super::world::World;

/// The default sensors are perfect.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sensors {
    pub conditions: Conditions,
    /// Chooses which readings are wrong.
    pub seed: u64,
}

impl Sensors {
    /// The reading after `actions` actions. Asking again gives the same one, in every release.
    pub(super) fn read(self, truth: Signals, world: &World, actions: u32) -> Signals {
        if !self.conditions.is_noisy() {
            return truth;
        }
        // With the world in the key, the games of one seed do not all go wrong at the same steps.
        let (wumpus, gold) = (world.wumpus(), world.gold());
        let mut key = [0; 32];
        key[..8].copy_from_slice(&self.seed.to_le_bytes());
        key[8..12].copy_from_slice(&actions.to_le_bytes());
        key[12..16].copy_from_slice(&[wumpus.x, wumpus.y, gold.x, gold.y]);
        let mut rng = ChaCha8Rng::from_seed(key);
        let [breeze, stench, glitter] = [truth.breeze, truth.stench, truth.glitter]
            .map(|signal| signal != self.conditions.sensor_error.happens(&mut rng));
        Signals { breeze, stench, glitter, ..truth }
    }
}
