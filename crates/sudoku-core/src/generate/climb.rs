//! Hill-climbing towards fewer clues or more guesses than removal alone gives. The solution stays.

use std::cmp::Reverse;

use rand::RngExt;

use super::lockstep::{Solver, side_by_side};
use super::minimize::remove_clues;
use super::{Recipe, random_given};
use crate::engine::Erased;
use crate::{Grid, Rng, Symmetry, seeded_rng};

/// The neighbours that are tried side by side, so that a few climbs still fill the lanes.
const TRIES_IN_A_STEP: u64 = 8;

/// A climb is abandoned after this many steps in a row that bring no gain.
const PATIENCE: u32 = 2500;

/// A neighbour that needs more new clues than this has too little in common with its parent.
const MOST_NEW_CLUES: usize = 4;

/// Guesses are counted in this many orientations, or the climb would only learn to trip the solver
/// in one.
const VIEWS: u64 = 4;

/// How close a puzzle is to the recipe: first by surplus clues, then by its guesses in all views,
/// each counted up to the number asked for.
type Fitness = (Reverse<usize>, u64);

pub(super) struct Climb<'a> {
    pub recipe: &'a Recipe,
    pub solver: &'a Solver,
    pub solution: Grid,
    /// No clue is removed from a puzzle with this many.
    pub floor: usize,
    /// The orientations besides the puzzle's own.
    pub views: [Symmetry; VIEWS as usize - 1],
}

impl Climb<'_> {
    /// Changes a few clues at a time, and keeps each change that does little harm.
    pub async fn run(self, mut puzzle: Grid, rng: &mut Rng) -> Option<Grid> {
        let goal = (Reverse(0), VIEWS * u64::from(self.recipe.min_guesses));
        let mut best = self.fitness(&puzzle, (Reverse(81), 0)).await;
        let mut futile = 0;
        while best < goal {
            futile += 1;
            if futile > PATIENCE {
                return None;
            }
            // Allowing a loss lets the climb wander off a local peak.
            let (acceptable, seed) = ((best.0, best.1 - best.1 / 4), rng.random());
            let tries = (0..TRIES_IN_A_STEP)
                .map(|number| self.try_neighbour(puzzle, acceptable, seeded_rng(seed, number)));
            if let Some((fitness, fittest)) = side_by_side(tries).await.into_iter().flatten().max()
            {
                puzzle = fittest;
                if fitness > best {
                    (best, futile) = (fitness, 0);
                }
            }
        }
        Some(puzzle)
    }

    /// A random neighbour with no spare clue, if it is new and `acceptable`.
    async fn try_neighbour(
        &self,
        parent: Grid,
        acceptable: Fitness,
        mut rng: Rng,
    ) -> Option<(Fitness, Grid)> {
        let puzzle = self.replace_clue(parent, &mut rng).await?;
        // Removing spare clues is the dear part, and seldom makes an easy puzzle hard.
        if acceptable.0 == Reverse(0) && acceptable.1 > 0 {
            let guesses = self.solver.solve(&puzzle, None).await.guesses();
            if VIEWS * u64::from(guesses) < acceptable.1 {
                return None;
            }
        }
        let puzzle =
            remove_clues(self.solver, &mut rng, self.recipe.symmetry, &puzzle, self.floor).await;
        let fitness = self.fitness(&puzzle, acceptable).await;
        (fitness >= acceptable && puzzle != parent).then_some((fitness, puzzle))
    }

    /// Erases a random clue, then rules out each rival solution with a clue where it differs.
    async fn replace_clue(&self, mut puzzle: Grid, rng: &mut Rng) -> Option<Grid> {
        let (symmetry, solution) = (self.recipe.symmetry, &self.solution);
        let gone = random_given(&puzzle, rng)?;
        symmetry.copy(gone, &Grid::EMPTY, &mut puzzle);
        let mut room = MOST_NEW_CLUES;
        for cell in symmetry.orbit(gone) {
            let erased = Some(Erased { cell, digit: solution.0[cell.index()] });
            while let Some(rival) = self.solver.solve(&puzzle, erased).await.solution() {
                room = room.checked_sub(1)?;
                let mut differences =
                    Grid(std::array::from_fn(|at| u8::from(rival.0[at] != solution.0[at])));
                symmetry.copy(gone, &Grid::EMPTY, &mut differences);
                symmetry.copy(random_given(&differences, rng)?, solution, &mut puzzle);
            }
        }
        Some(puzzle)
    }

    /// Stops early, with too low a result, once `acceptable` is out of reach.
    async fn fitness(&self, puzzle: &Grid, acceptable: Fitness) -> Fitness {
        let (counts, clues) = (self.recipe.clue_counts(), puzzle.clues());
        let distance = Reverse(clues.abs_diff(clues.clamp(*counts.start(), *counts.end())));
        let (wanted, mut guesses) = (u64::from(self.recipe.min_guesses), 0);
        let views = [None].into_iter().chain(self.views.iter().map(Some));
        for (views_left, view) in (1..=VIEWS).rev().zip(views) {
            if wanted == 0 || (distance, guesses + views_left * wanted) < acceptable {
                break;
            }
            let seen = view.map_or(*puzzle, |view| view.apply(puzzle));
            guesses += wanted.min(self.solver.solve(&seen, None).await.guesses().into());
        }
        (distance, guesses)
    }
}
