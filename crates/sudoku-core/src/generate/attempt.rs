//! One attempt at a puzzle: make a full grid, remove clues, then climb towards what is asked.

use std::cmp::Reverse;

use rand::RngExt;
use rand::seq::IteratorRandom;

use super::full_grid::full_grid;
use super::lockstep::Solver;
use super::minimize::remove_clues;
use super::{Generated, Kind, Recipe};
use crate::geometry::UNITS;
use crate::{Cell, Grid, Rng, Symmetry};

/// Removal alone often gets down to this many clues. Fewer take climbing.
pub(super) const USUAL_CLUES: usize = 24;

/// A climb is abandoned after this many changes in a row that bring no gain.
const CLIMB_PATIENCE: u32 = 5000;

pub(super) struct Attempt<'a> {
    pub recipe: &'a Recipe,
    pub solver: &'a Solver,
    pub rng: Rng,
}

/// How close a puzzle is to the recipe: first by surplus clues, then by guesses.
type Fitness = (Reverse<usize>, u32);

impl Attempt<'_> {
    pub async fn run(mut self) -> Option<Generated> {
        let (recipe, counts) = (self.recipe, self.recipe.clue_counts());
        let mut solution = full_grid(&mut self.rng);
        let floor = if recipe.clues.is_some() { self.rng.random_range(counts.clone()) } else { 0 };
        let mut puzzle = self.remove_clues(solution, floor).await;
        if recipe.min_guesses > 0 || (*counts.end() < USUAL_CLUES && puzzle.clues() > *counts.end())
        {
            // Boxed, so that attempts which never climb stay small enough for the cache.
            (puzzle, solution) = Box::pin(self.climb(puzzle, solution, floor)).await?;
        }
        match recipe.kind {
            Kind::Unique => counts
                .contains(&puzzle.clues())
                .then_some(Generated { puzzle, solution: Some(solution) }),
            Kind::Multiple => {
                self.remove_one(&mut puzzle);
                Some(Generated { puzzle, solution: Some(solution) })
            }
            Kind::Unsolvable => {
                let cell = self.empty_cell(&puzzle)?;
                self.give(&mut puzzle, cell, solution.0[cell.index()])?;
                Some(Generated { puzzle, solution: None })
            }
        }
    }

    async fn remove_clues(&mut self, puzzle: Grid, floor: usize) -> Grid {
        remove_clues(self.solver, &mut self.rng, self.recipe.symmetry, puzzle, floor).await
    }

    /// Changes a few clues at a time and keeps each change that does little harm.
    async fn climb(
        &mut self,
        mut puzzle: Grid,
        mut solution: Grid,
        floor: usize,
    ) -> Option<(Grid, Grid)> {
        let goal = (Reverse(0), self.recipe.min_guesses);
        let views = [(); 3].map(|()| Symmetry::random(&mut self.rng));
        let mut best = self.fitness(&puzzle, &views, (Reverse(81), 0)).await;
        let mut futile = 0;
        while best < goal {
            futile += 1;
            if futile > CLIMB_PATIENCE {
                return None;
            }
            let Some((trial, trial_solution)) = self.neighbour(puzzle).await else { continue };
            let trial = self.remove_clues(trial, floor).await;
            // Allowing a small loss lets the climb wander off a local peak.
            let acceptable = (best.0, best.1 - best.1 / 8);
            let fitness = self.fitness(&trial, &views, acceptable).await;
            if fitness >= acceptable {
                (puzzle, solution) = (trial, trial_solution);
            }
            if fitness > best {
                (best, futile) = (fitness, 0);
            }
        }
        Some((puzzle, solution))
    }

    /// A unique puzzle, and its solution, made by swapping a clue for a random one elsewhere and
    /// then adding a few more.
    async fn neighbour(&mut self, mut puzzle: Grid) -> Option<(Grid, Grid)> {
        self.remove_one(&mut puzzle);
        let cell = self.empty_cell(&puzzle)?;
        self.give(&mut puzzle, cell, 0)?;
        let mut outcome = self.solver.solve(puzzle).await;
        let solution = *outcome.solution()?;
        self.reveal(&mut puzzle, cell, &solution);
        for _ in 0..5 {
            if outcome.solutions() > 1 {
                let cell = self.empty_cell(&puzzle)?;
                self.reveal(&mut puzzle, cell, &solution);
                outcome = self.solver.solve(puzzle).await;
            }
        }
        (outcome.solutions() == 1).then_some((puzzle, solution))
    }

    /// Guesses are the fewest over several `views`, or the climb would only learn to trip the
    /// solver in one orientation. Stops early once the result is below `to_beat`.
    async fn fitness(&self, puzzle: &Grid, views: &[Symmetry], to_beat: Fitness) -> Fitness {
        let counts = self.recipe.clue_counts();
        let clues = puzzle.clues();
        let distance = Reverse(clues.abs_diff(clues.clamp(*counts.start(), *counts.end())));
        let mut guesses = self.recipe.min_guesses;
        for view in [None].into_iter().chain(views.iter().map(Some)) {
            if guesses == 0 || (distance, guesses) < to_beat {
                break;
            }
            let seen = view.map_or(*puzzle, |view| view.apply(puzzle));
            guesses = guesses.min(self.solver.solve(seen).await.guesses());
        }
        (distance, guesses)
    }

    /// Removes a random clue with its symmetric partners.
    fn remove_one(&mut self, puzzle: &mut Grid) {
        if let Some((cell, _)) = puzzle.givens().choose(&mut self.rng) {
            self.reveal(puzzle, cell, &Grid::EMPTY);
        }
    }

    /// Copies `cell` and its symmetric partners from `source`.
    fn reveal(&self, puzzle: &mut Grid, cell: Cell, source: &Grid) {
        for partner in self.recipe.symmetry.orbit(cell.0).map(usize::from) {
            puzzle.0[partner] = source.0[partner];
        }
    }

    fn empty_cell(&mut self, puzzle: &Grid) -> Option<Cell> {
        Cell::all().filter(|cell| puzzle.0[cell.index()] == 0).choose(&mut self.rng)
    }

    /// Writes a random digit, other than `except`, that no given in sight of `cell` has.
    fn give(&mut self, puzzle: &mut Grid, cell: Cell, except: u8) -> Option<()> {
        let sees = |other: Cell| UNITS[cell.index()] & UNITS[other.index()] != 0;
        let taken = (puzzle.givens())
            .fold(1u32 << except, |taken, (other, digit)| taken | u32::from(sees(other)) << digit);
        puzzle.0[cell.index()] =
            (1..=9).filter(|digit| taken >> digit & 1 == 0).choose(&mut self.rng)?;
        Some(())
    }
}
