//! Rating a puzzle.

use std::fmt;
use std::sync::Arc;

use sudoku_core::Grid;

use crate::chains::Stopped;
use crate::error::unique_solution;
use crate::solver::Solver;
use crate::step::Move;
use crate::{Difficulty, Error, Rating, Technique};

/// A puzzle's numbers on the Sudoku Explainer scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rated {
    /// The highest rating of any step. This is *the* rating of the puzzle.
    pub er: Rating,
    /// The highest rating up to and including the first placement (the *pearl* rating).
    pub ep: Rating,
    /// The rating of the first step (the *diamond* rating).
    pub ed: Rating,
    /// The technique of the first step that is rated `er`.
    pub technique: Technique,
}

impl Rated {
    /// The name for `er`'s stretch of the scale.
    pub fn difficulty(&self) -> Difficulty {
        self.er.difficulty()
    }

    /// Takes account of the next step.
    fn count(&mut self, step: &Move) {
        if step.rating > self.er {
            (self.er, self.technique) = (step.rating, step.technique);
        }
        if self.ed == Rating::MIN {
            self.ed = step.rating;
        }
        if self.ep == Rating::MIN && step.placement.is_some() {
            self.ep = self.er;
        }
    }
}

/// What rating a puzzle found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// The puzzle's ratings.
    Rated(Rated),
    /// The puzzle rates above the maximum given to [`Rater::with_max`].
    Above,
}

impl Verdict {
    /// The ratings, unless the puzzle is above the maximum.
    pub fn rated(self) -> Option<Rated> {
        match self {
            Self::Rated(rated) => Some(rated),
            Self::Above => None,
        }
    }
}

/// Rates puzzles, and keeps its working memory between them. Make one for each thread.
pub struct Rater {
    pub(crate) solver: Box<Solver>,
    max: Rating,
}

impl Rater {
    /// A rater that goes to the end of every puzzle.
    pub fn new() -> Self {
        Self { solver: Box::default(), max: Rating::MAX }
    }

    /// Gives up on a puzzle, with [`Verdict::Above`], as soon as it is known to rate above `max`.
    /// Techniques that could only rate higher are never tried.
    pub fn with_max(self, max: Rating) -> Self {
        Self { max, ..self }
    }

    /// Gives up with [`Error::Stopped`] when `should_stop` returns true. It is called at least
    /// every few milliseconds while one puzzle is rated, and up to every microsecond, so it should
    /// be as cheap as loading an atomic flag. An easy puzzle may be finished without a call.
    pub fn with_stop(mut self, should_stop: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        self.solver.context.should_stop = Some(Arc::new(should_stop));
        self
    }

    /// Solves a puzzle, and rates it if it has exactly one solution.
    pub fn rate(&mut self, puzzle: &Grid) -> Result<Verdict, Error> {
        let solution = unique_solution(puzzle, &sudoku_core::solve(puzzle))?;
        self.rate_solved(puzzle, &solution)
    }

    /// Rates a puzzle whose `solution` has been found and proved unique, as
    /// [`sudoku_core::Engine::solve_all`] does for many at once.
    ///
    /// Uniqueness is taken on trust. Without it the result means nothing, and may take long.
    pub fn rate_solved(&mut self, puzzle: &Grid, solution: &Grid) -> Result<Verdict, Error> {
        let solver = &mut *self.solver;
        if !solver.start(puzzle, solution) {
            return Err(Error::WrongSolution);
        }
        let zero = Rating::MIN;
        let mut rated = Rated { er: zero, ep: zero, ed: zero, technique: Technique::Nothing };
        let mut settled = zero;
        while solver.board.empty.exist() && rated.er < Rating::MAX {
            solver.search(settled, self.max).map_err(|Stopped| Error::Stopped)?;
            let Some(first) = solver.moves.first().filter(|first| first.rating <= self.max) else {
                return Ok(Verdict::Above);
            };
            rated.count(first);
            // After the first placement only the hardest step matters, not the order of the rest.
            if rated.ep == zero || rated.er < Technique::HiddenSingle.base_rating() {
                solver.apply(1);
            } else if solver.hurry(rated.er) {
                settled = rated.er;
            } else {
                break;
            }
            if !solver.board.keeps_solution() {
                return Err(Error::Multiple);
            }
        }
        Ok(Verdict::Rated(rated))
    }
}

impl Default for Rater {
    fn default() -> Self {
        Self::new()
    }
}

impl Clone for Rater {
    /// Another rater with the same maximum and stop check, and working memory of its own.
    fn clone(&self) -> Self {
        let mut rater = Self::new().with_max(self.max);
        rater.solver.context = self.solver.context.clone();
        rater
    }
}

impl fmt::Debug for Rater {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rater").field("max", &self.max).finish_non_exhaustive()
    }
}

/// Solves and rates one puzzle. For many, keep a [`Rater`].
pub fn rate(puzzle: &Grid) -> Result<Rated, Error> {
    Ok(Rater::new().rate(puzzle)?.rated().expect("nothing is above the top of the scale"))
}
