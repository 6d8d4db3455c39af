//! Solving step by step, in words.

mod mistakes;
mod pattern;
mod position;
mod sentence;

use std::fmt;

use sudoku_core::{Cell, Grid};

pub use self::position::{ParsePositionError, Position};
use crate::board::Marks;
use crate::chains::Stopped;
use crate::solver::Solver;
use crate::step::Move;
use crate::{Candidate, Error, Rater, Rating, Technique};

impl Rater {
    /// The steps that solve a [`Grid`] or a [`Position`]. The rater's maximum plays no part.
    ///
    /// A position whose digits have one solution is checked for candidates wrongly struck out. If
    /// they have none, the error lists the suspects, and [`Rater::explain_attempt`] can do better.
    pub fn explain(&mut self, start: impl Into<Position>) -> Result<Steps<'_>, Error> {
        self.steps(start.into(), None)
    }

    /// The steps that finish a player's `attempt` at `puzzle`. If the attempt has gone wrong, the
    /// error names every wrong digit and every true candidate that was struck out.
    pub fn explain_attempt(
        &mut self,
        puzzle: &Grid,
        attempt: impl Into<Position>,
    ) -> Result<Steps<'_>, Error> {
        // The techniques that assume one solution need the givens, even if the attempt lacks some.
        let mut attempt = attempt.into();
        mistakes::solve(&self.solver.context, &attempt, Some(puzzle))?;
        for (cell, digit) in puzzle.givens() {
            attempt =
                attempt.with(crate::board::Candidate::new(cell.into(), usize::from(digit) - 1));
        }
        self.steps(attempt, Some(puzzle))
    }

    fn steps(&mut self, position: Position, puzzle: Option<&Grid>) -> Result<Steps<'_>, Error> {
        let solver = &mut *self.solver;
        let solution = mistakes::solve(&solver.context, &position, puzzle)?;
        solver.start(&position.digits, &solution);
        solver.board.candidates = position.candidates;
        Ok(Steps { solver, position, is_stopped: false })
    }
}

/// Every step that solves one [`Grid`] or [`Position`]. [`Rater::explain`] finds them one at a
/// time.
pub fn explain(start: impl Into<Position>) -> Result<Vec<Step>, Error> {
    Rater::new().explain(start)?.collect()
}

/// The steps from a position to the full grid, each found when it is asked for.
///
/// The only error is [`Error::Stopped`], after which there are no more items.
pub struct Steps<'a> {
    solver: &'a mut Solver,
    position: Position,
    is_stopped: bool,
}

impl Steps<'_> {
    /// The position after the steps taken so far.
    pub fn position(&self) -> &Position {
        &self.position
    }
}

impl Iterator for Steps<'_> {
    type Item = Result<Step, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.is_stopped || self.solver.board.empty.is_empty() {
            return None;
        }
        if let Err(Stopped) = self.solver.search(Rating::MIN, Rating::MAX) {
            self.is_stopped = true;
            return Some(Err(Error::Stopped));
        }
        let step = Step { before: self.position, found: self.solver.moves[0] };
        self.solver.apply(1);
        self.position = step.after();
        Some(Ok(step))
    }
}

impl fmt::Debug for Steps<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Steps").field("position", &self.position).finish_non_exhaustive()
    }
}

/// One step. It either places one digit or removes some candidates.
#[derive(Clone, Debug)]
pub struct Step {
    before: Position,
    found: Move,
}

impl Step {
    /// How the step was found.
    pub fn technique(&self) -> Technique {
        self.found.technique
    }

    /// How hard it is.
    pub fn rating(&self) -> Rating {
        self.found.rating
    }

    /// The digit placed, if any. It displays as `r1c2=5`.
    pub fn placements(&self) -> Moves {
        Moves {
            candidates: self.found.placement.map(Candidate::from).into_iter().collect(),
            sign: '=',
        }
    }

    /// The candidates removed, leaving aside those that a placement clears. They display as
    /// `r4c5-7 r4c6-7`.
    pub fn removals(&self) -> Moves {
        Moves { candidates: self.found.removals.iter().map(Candidate::from).collect(), sign: '-' }
    }

    /// The position in which the step was found.
    pub fn before(&self) -> &Position {
        &self.before
    }

    /// The position that it leaves.
    pub fn after(&self) -> Position {
        let candidates = self.before.candidates.without(&self.found.removals);
        self.found
            .placement
            .into_iter()
            .fold(Position { candidates, ..self.before }, Position::with)
    }

    /// One sentence with the cells or the chain that justify the step. It is worked out now, and
    /// for a chain that means following it again.
    pub fn text(&self) -> String {
        sentence::write(&self.marks(), &self.found)
    }

    /// What to point at when drawing the step on [`Step::before`]. It too is worked out now.
    pub fn pattern(&self) -> Pattern {
        pattern::of(&self.marks(), &self.found)
    }

    fn marks(&self) -> Marks {
        Marks::new(&self.before.candidates)
    }
}

/// A step's placements or its removals, in reading order. They display separated by spaces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moves {
    candidates: Vec<Candidate>,
    sign: char,
}

impl std::ops::Deref for Moves {
    type Target = [Candidate];

    fn deref(&self) -> &[Candidate] {
        &self.candidates
    }
}

impl fmt::Display for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, Candidate { cell, digit }) in self.iter().enumerate() {
            write!(f, "{}{cell}{}{digit}", if index > 0 { " " } else { "" }, self.sign)?;
        }
        Ok(())
    }
}

/// The part of a position that justifies a step. Each list is in reading order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    /// The cells to look at.
    pub cells: Vec<Cell>,
    /// The candidates that make the pattern. In a chain, those that it takes to be true.
    pub candidates: Vec<Candidate>,
    /// The other candidates of a chain: those that it only ever takes to be false.
    pub excluded: Vec<Candidate>,
}
