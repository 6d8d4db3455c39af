//! One attempt at a puzzle: make a full grid, remove clues, then climb towards what is asked.

use rand::RngExt;
use rand::seq::IteratorRandom;

use super::climb::Climb;
use super::full_grid::full_grid;
use super::lockstep::Solver;
use super::minimize::remove_clues;
use super::{Generated, Kind, Recipe, random_given};
use crate::geometry::UNITS;
use crate::{Cell, Grid, Rng, Symmetry};

/// Removal alone often gets down to this many clues. Fewer take climbing.
pub(super) const USUAL_CLUES: usize = 24;

pub(super) async fn attempt(recipe: &Recipe, solver: &Solver, mut rng: Rng) -> Option<Generated> {
    let (solution, counts) = (full_grid(&mut rng), recipe.clue_counts());
    let floor = if recipe.clues.is_some() { rng.random_range(counts.clone()) } else { 0 };
    let mut puzzle = remove_clues(solver, &mut rng, recipe.symmetry, &solution, floor).await;
    if recipe.min_guesses > 0 || (*counts.end() < USUAL_CLUES && puzzle.clues() > *counts.end()) {
        let views = [(); 3].map(|()| Symmetry::random(&mut rng));
        let climb = Climb { recipe, solver, solution, floor, views };
        // Boxed, so that attempts which never climb stay small enough for the cache.
        puzzle = Box::pin(climb.run(puzzle, &mut rng)).await?;
    }
    match recipe.kind {
        Kind::Unique => counts
            .contains(&puzzle.clues())
            .then_some(Generated { puzzle, solution: Some(solution) }),
        Kind::Multiple => {
            puzzle.0[random_given(&puzzle, &mut rng)?.index()] = 0;
            Some(Generated { puzzle, solution: Some(solution) })
        }
        Kind::Unsolvable => {
            add_wrong_clue(&mut puzzle, &solution, &mut rng)?;
            Some(Generated { puzzle, solution: None })
        }
    }
}

/// Fills a random cell with a digit that is neither the solution's nor that of a given in sight.
fn add_wrong_clue(puzzle: &mut Grid, solution: &Grid, rng: &mut Rng) -> Option<()> {
    let cell =
        Cell::all().map(Cell::index).filter(|&cell| puzzle.0[cell] == 0).choose_stable(rng)?;
    let sees = |other: Cell| UNITS[cell] & UNITS[other.index()] != 0;
    let taken = (puzzle.givens()).fold(1u32 << solution.0[cell], |taken, (other, digit)| {
        taken | u32::from(sees(other)) << digit
    });
    puzzle.0[cell] = (1..=9).filter(|digit| taken >> digit & 1 == 0).choose_stable(rng)?;
    Some(())
}
