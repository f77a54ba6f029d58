//! Which game comes next: the one of the parameters, or the one that `new_game` asks for.

use anyhow::{Context, ensure};
use r2r::womper::msg::GameChoice;
use womper_core::games::grid::Spot;
use womper_core::games::puzzle::Puzzle;
use womper_core::games::{files, hotspot};
use womper_core::pick::PuzzlePick;
use womper_core::protocol::{Game, UNNUMBERED};
use womper_floor::manager::{GameRequest, PerceptSource};
use womper_floor::operator;
use womper_floor::setup::game_avoids;

use super::floor_views::FloorViews;
use crate::game_parameters::SENSED_WORLD;

/// In place of a world: set the robots up, and leave the game to the caller.
const UNKNOWN_WORLD: &str = "?";
/// A random board's fewest jumps, by difficulty. The first is for none given.
const JUMPS: [usize; 4] = [4, 2, 4, 7];
/// How many worlds are drawn, in search of one that avoids the stranded robots.
const MOST_DRAWS: u64 = 100;

pub(super) struct PuzzlePicker {
    pub pick: PuzzlePick,
    /// How many of a fleet's green and blue robots a random board may use.
    pub colours: Option<(u32, u32)>,
    /// Where robots stand that are out of service. A random game keeps off these spots.
    pub stranded: Vec<Spot>,
    /// Games of the parameters that have been dealt. Each has the next seed.
    picked: u64,
    /// The parameter `world` is [`SENSED_WORLD`].
    pub is_sensed: bool,
}

impl PuzzlePicker {
    pub fn new(mut pick: PuzzlePick, colours: Option<(u32, u32)>) -> Self {
        let is_sensed = pick.source.take_if(|source| source == SENSED_WORLD).is_some();
        Self { pick, colours, stranded: Vec::new(), picked: 0, is_sensed }
    }

    /// The next game of the parameters, and any warnings about its file.
    pub fn next(&mut self) -> anyhow::Result<(GameRequest, Vec<String>)> {
        if self.is_sensed {
            return Ok((self.sensed(None)?, Vec::new()));
        }
        let pick =
            PuzzlePick { seed: self.pick.seed.wrapping_add(self.picked), ..self.pick.clone() };
        self.picked += 1;
        let (puzzle, warnings) = if pick.source.is_some() {
            pick.puzzle()?
        } else {
            (self.random(pick, 0)?, Vec::new())
        };
        Ok((GameRequest::new(UNNUMBERED, puzzle), warnings))
    }

    /// Its size and its number of pits are the parameters'.
    fn sensed(&self, game: Option<Game>) -> anyhow::Result<GameRequest> {
        let game = game.or(self.pick.game).unwrap_or(Game::Wumpus);
        let setup = operator::setup(game, self.pick.size, self.pick.pits)?;
        Ok(GameRequest::sensed_by_robot(UNNUMBERED, setup))
    }

    pub fn asked(
        &mut self,
        request: &GameChoice,
        camera: &mut FloorViews,
    ) -> anyhow::Result<GameRequest> {
        let GameChoice { world, board, seed, difficulty, from_camera, policy, .. } = request;
        let game: Option<Game> = match request.game.as_str() {
            "" => (!board.is_empty()).then_some(Game::HotSpot),
            name => Some(name.parse().context("bad game")?),
        };
        let sources = [!world.is_empty(), !board.is_empty(), *seed >= 0, *from_camera];
        ensure!(
            sources.iter().filter(|&&given| given).count() <= 1,
            "give just one of world, board, seed and from_camera"
        );
        ensure!(
            usize::from(*difficulty) < JUMPS.len(),
            "difficulty is {difficulty}, but must be from 0 to 3"
        );
        let is_setup_only = world == UNKNOWN_WORLD;
        ensure!(!is_setup_only || game != Some(Game::HotSpot), "Hot Spot has nothing to sense");
        let rows = format!("{world}{board}");
        let puzzle = match sources {
            _ if world == SENSED_WORLD => return self.sensed(game)?.with_policy(policy),
            // A caller must not be able to make this node read a file.
            [true, ..] | [_, true, ..] if !is_setup_only => {
                files::typed_puzzle(&rows, game.map(Game::variant))?
            }
            [.., true] => {
                let game = camera.game_on_the_floor(game)?;
                return GameRequest { may_drive: true, ..game }.with_policy(policy);
            }
            [false, false, false, false] if game.is_none() && *difficulty == 0 => {
                return GameRequest { may_drive: true, ..self.next()?.0 }.with_policy(policy);
            }
            _ => {
                let seed = u64::try_from(*seed).unwrap_or_else(|_| rand::random());
                self.random(
                    PuzzlePick { game, source: None, seed, ..self.pick.clone() },
                    *difficulty,
                )?
            }
        };
        let source =
            if is_setup_only { PerceptSource::OtherProgram } else { PerceptSource::Puzzle };
        GameRequest { source, may_drive: true, ..GameRequest::new(UNNUMBERED, puzzle) }
            .with_policy(policy)
    }

    /// If no game is found that avoids the stranded robots, the manager will say who is in the way.
    fn random(&self, pick: PuzzlePick, difficulty: u8) -> anyhow::Result<Puzzle> {
        match (pick.game, self.colours) {
            (Some(Game::HotSpot), None) if difficulty == 0 => Ok(pick.puzzle()?.0),
            (Some(Game::HotSpot), colours) => {
                self.random_board(pick.seed, difficulty, colours.unwrap_or((3, 1)))
            }
            _ => self.random_world(pick, difficulty),
        }
    }

    /// A world of some difficulty has that many pits, and can be won without risk.
    fn random_world(&self, mut pick: PuzzlePick, difficulty: u8) -> anyhow::Result<Puzzle> {
        if difficulty > 0 {
            pick.pits = Some(difficulty.into());
            pick.winnable = true;
        }
        for draw in 0..MOST_DRAWS {
            let seed = pick.seed.wrapping_add(draw << 32);
            let (puzzle, _) = PuzzlePick { seed, ..pick.clone() }.puzzle()?;
            if game_avoids(&puzzle, &self.stranded) {
                return Ok(puzzle);
            }
        }
        Ok(pick.puzzle()?.0)
    }

    /// A small fleet has no long puzzle, and its longest may all need a stranded robot's tile.
    fn random_board(
        &self,
        seed: u64,
        difficulty: u8,
        (greens, blues): (u32, u32),
    ) -> anyhow::Result<Puzzle> {
        let longest_avoiding = |spots: &[Spot]| {
            let is_wanted = |layout| game_avoids(&Puzzle::HotSpot(layout), spots);
            (1..=JUMPS[usize::from(difficulty)]).rev().find_map(|jumps| {
                hotspot::generate_with_colours(seed, jumps, greens, blues, is_wanted).ok()
            })
        };
        let layout = longest_avoiding(&self.stranded).or_else(|| longest_avoiding(&[]));
        layout.map(Puzzle::HotSpot).with_context(|| {
            format!("no board with {greens} green and {blues} blue robots has a jump to make")
        })
    }
}
