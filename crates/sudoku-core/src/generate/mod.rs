//! Random puzzles, made many at a time on the batch engine.
//!
//! ```
//! use sudoku_core::{Engine, generate::Recipe};
//!
//! let made = Recipe::default().attempt(&mut Engine::default(), 7, 0..100, |_| true)?;
//! assert_eq!(made.len(), 100);
//! assert!(made.iter().all(|each| sudoku_core::solve(&each.puzzle).solution() == each.solution.as_ref()));
//! # Ok::<(), sudoku_core::generate::GenerateError>(())
//! ```

mod attempt;
mod climb;
mod clues;
mod full_grid;
mod lockstep;
mod minimize;

use std::ops::{Range, RangeInclusive};

use rand::RngExt;

use self::attempt::attempt;
use self::lockstep::{Solver, side_by_side};
pub use self::minimize::Minimizer;
use crate::random::mix_into;
use crate::{Backend, Cell, Engine, Grid, Rng, seeded_rng};

/// No puzzle with fewer clues has a unique solution (McGuire, Tugemann and Civario, 2012).
pub const FEWEST_CLUES: usize = 17;

/// The pattern that a puzzle's clues make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ClueSymmetry {
    /// Any cells.
    #[default]
    None,
    /// The same after half a turn.
    Rotate180,
    /// The same after a quarter turn.
    Rotate90,
    /// The same left and right.
    Mirror,
    /// The same across the main diagonal.
    Diagonal,
}

impl ClueSymmetry {
    /// Every symmetry.
    pub const ALL: [Self; 5] =
        [Self::None, Self::Rotate180, Self::Rotate90, Self::Mirror, Self::Diagonal];

    /// The lower-case name.
    pub const fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Rotate180 => "rotate180",
            Self::Rotate90 => "rotate90",
            Self::Mirror => "mirror",
            Self::Diagonal => "diagonal",
        }
    }

    /// The cells that are filled or empty together with `cell`, starting with itself.
    #[inline]
    fn orbit(self, cell: Cell) -> impl Iterator<Item = Cell> {
        let next = move |cell: u8| match self {
            Self::None => cell,
            Self::Rotate180 => 80 - cell,
            Self::Rotate90 => cell % 9 * 9 + 8 - cell / 9,
            Self::Mirror => cell / 9 * 9 + 8 - cell % 9,
            Self::Diagonal => cell % 9 * 9 + cell / 9,
        };
        std::iter::successors(Some(cell), move |last| {
            Some(Cell(next(last.0))).filter(|&next| next != cell)
        })
    }

    /// Copies `cell` and its partners from one grid to another.
    fn copy(self, cell: Cell, from: &Grid, to: &mut Grid) {
        self.orbit(cell).for_each(|partner| to.0[partner.index()] = from.0[partner.index()]);
    }
}

fn random_given(grid: &Grid, rng: &mut Rng) -> Option<Cell> {
    let index = rng.random_range(0..grid.clues().max(1));
    grid.givens().nth(index).map(|(cell, _)| cell)
}

/// How many solutions the puzzles have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// Exactly one.
    #[default]
    Unique,
    /// Several: a minimal puzzle less one clue.
    Multiple,
    /// None: a minimal puzzle with one wrong clue added, which clashes with no other.
    Unsolvable,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::Unique, Self::Multiple, Self::Unsolvable];

    /// The lower-case name.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Unique => "unique",
            Self::Multiple => "multiple",
            Self::Unsolvable => "unsolvable",
        }
    }
}

/// What to generate. The default is minimal puzzles: no clue can go without losing uniqueness.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Recipe {
    /// Stop removing clues at a count drawn from this range, and reject puzzles outside it.
    pub clues: Option<RangeInclusive<usize>>,
    /// Clues are removed a whole symmetric group at a time.
    pub symmetry: ClueSymmetry,
    /// The puzzle, and three shuffled copies of it, each take at least this many guesses.
    pub min_guesses: u32,
    /// Anything but [`Kind::Unique`] needs the other fields at their defaults.
    pub kind: Kind,
}

/// A generated puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Generated {
    /// The clues.
    pub puzzle: Grid,
    /// A solution, unless there is none.
    pub solution: Option<Grid>,
}

/// Why no puzzles can be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GenerateError {
    /// No allowed clue count is possible.
    #[error("a puzzle with exactly one solution has from {FEWEST_CLUES} to 81 clues")]
    ClueCount,
    /// No allowed clue count suits the symmetry.
    #[error("with rotate90 symmetry the clue count is a multiple of 4, or one more")]
    QuarterTurn,
    /// Options that only make sense for unique puzzles were given with another kind.
    #[error("clues, symmetry and a minimum of guesses apply only to unique puzzles")]
    KindWithOptions,
    /// The reference solver would give other puzzles for the same seed.
    #[error(
        "the reference backend cannot generate: it searches in another order, so the same seed would give other puzzles"
    )]
    ReferenceBackend,
    /// The caller's `keep_going` returned false.
    #[error("generation was stopped")]
    Stopped,
}

impl Recipe {
    /// Refuses a request that no puzzle can meet, or that `backend` cannot serve.
    pub fn check(&self, backend: Backend) -> Result<(), GenerateError> {
        let mut counts = self.clue_counts();
        if backend == Backend::Reference {
            Err(GenerateError::ReferenceBackend)
        } else if counts.is_empty() {
            Err(GenerateError::ClueCount)
        } else if self.symmetry == ClueSymmetry::Rotate90 && counts.all(|count| count % 4 > 1) {
            Err(GenerateError::QuarterTurn)
        } else if self.kind != Kind::Unique
            && *self != (Self { kind: self.kind, ..Self::default() })
        {
            Err(GenerateError::KindWithOptions)
        } else {
            Ok(())
        }
    }

    fn clue_counts(&self) -> RangeInclusive<usize> {
        let (fewest, most) = self.clues.clone().unwrap_or(0..=81).into_inner();
        fewest.max(FEWEST_CLUES)..=most.min(81)
    }

    /// `seed` with every setting mixed in, so that different recipes make unrelated puzzles.
    fn own_seed(&self, seed: u64) -> u64 {
        let Self { clues, symmetry, min_guesses, kind } = self;
        let counts = self.clue_counts();
        let [fewest, most] = [counts.start(), counts.end()].map(|&count| count as u64);
        let settings = [
            clues.is_some().into(),
            fewest,
            most,
            *symmetry as u64,
            (*min_guesses).into(),
            *kind as u64,
        ];
        settings.into_iter().fold(seed, mix_into)
    }

    /// A good number of attempts to make at once, for `wanted` puzzles. It affects only the speed.
    pub fn batch_size(&self, wanted: u64) -> u64 {
        let climbs = self.min_guesses > 0 || *self.clue_counts().end() < attempt::USUAL_CLUES;
        wanted.clamp(16, if climbs { 512 } else { 8192 })
    }

    /// Makes the numbered attempts and returns the puzzles of those that succeeded, in order.
    ///
    /// An attempt's result depends only on the recipe, the seed and its number. Every few
    /// milliseconds `keep_going` is told how many more have succeeded, and can stop the work.
    pub fn attempt(
        &self,
        engine: &mut Engine,
        seed: u64,
        attempts: Range<u64>,
        mut keep_going: impl FnMut(usize) -> bool,
    ) -> Result<Vec<Generated>, GenerateError> {
        self.check(engine.backend())?;
        let seed = self.own_seed(seed);
        let (solver, successes) = (&Solver::default(), &std::cell::Cell::new(0));
        let tasks = attempts.map(async |number| {
            let made = attempt(self, solver, seeded_rng(seed, number)).await;
            successes.update(|count| count + usize::from(made.is_some()));
            made
        });
        let results = solver.run(engine, side_by_side(tasks), || keep_going(successes.take()));
        Ok(results.map_err(|_| GenerateError::Stopped)?.into_iter().flatten().collect())
    }
}
