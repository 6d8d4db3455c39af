//! A puzzle's difficulty, without its exact rating.
//!
//! Whatever is harder than `expert` is `extreme`, so the slow techniques are never tried, and no puzzle
//! takes more than some milliseconds.

use std::cell::RefCell;

use sudoku_core::Grid;
use sudoku_io::Appraisal;
use sudoku_rate::{Difficulty, Rater};

thread_local! {
    static RATER: RefCell<Rater> = Rater::new().with_max(*Difficulty::Expert.ratings().end()).into();
}

fn of_solved(puzzle: &Grid, solution: &Grid) -> Option<Difficulty> {
    let verdict = RATER.with_borrow_mut(|rater| rater.rate_solved(puzzle, solution)).ok()?;
    Some(verdict.rated().map_or(Difficulty::Extreme, |rated| rated.difficulty()))
}

/// The difficulty of a puzzle that has exactly one solution.
pub(crate) fn of(puzzle: &Grid) -> Option<Difficulty> {
    of_solved(puzzle, sudoku_core::solve(puzzle).unique_solution()?)
}

/// A puzzle's solution and difficulty, for a book: see
/// [`WriteOptions::appraise`](sudoku_io::WriteOptions::appraise).
pub fn appraise(puzzle: &Grid) -> Appraisal {
    let outcome = sudoku_core::solve(puzzle);
    let solution = outcome.unique_solution().copied();
    let remark = match solution.and_then(|solution| of_solved(puzzle, &solution)) {
        Some(difficulty) => difficulty.name(),
        None if outcome.solutions() == 0 => "no solution",
        None => "more than one solution",
    };
    Appraisal { solution, remark }
}
