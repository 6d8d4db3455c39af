//! The bit-sliced engine. `docs/engine.md` explains the design.

// An index here is a digit, a line or a place in a number, and usually reaches several arrays.
#![allow(clippy::needless_range_loop)]

mod bands;
mod batch;
mod branch;
mod frontier;
mod lanes;
mod node;
mod rules;
mod single;
mod sliced;
mod trail;
mod transpose;
#[cfg(all(test, target_arch = "x86_64"))]
mod wide_lanes;
mod word;

use std::fmt;
use std::slice;

use fearless_simd::{Simd, u64x2};

pub use self::frontier::Search;
use self::node::Node;
use self::transpose::LaneWord;
use self::word::apart;
use crate::backend::Kernel;
use crate::{Backend, BackendError, Cell, Grid, Outcome, Stopped, reference};

/// Up to this many puzzles, searching one by one beats paying for a batch's idle lanes.
const FEW_PUZZLES: usize = 12;

/// A single search that needs more guesses than this starts again with all lanes to itself.
const SINGLE_SEARCH_BUDGET: u32 = 400;

/// Solves one puzzle on the best backend, and proves whether the solution is unique.
pub fn solve(puzzle: &Grid) -> Outcome {
    count_solutions(puzzle, 2)
}

/// Counts one puzzle's solutions on the best backend, stopping at `limit` (taken as 1 if it is 0).
pub fn count_solutions(puzzle: &Grid, limit: u64) -> Outcome {
    Engine::default().count(puzzle, limit)
}

/// A clue that a puzzle has lost. It narrows the search to the first *rival*: a solution with
/// another digit in that cell. A puzzle that was unique with the clue is still so if it has none.
#[derive(Clone, Copy)]
pub(crate) struct Erased {
    pub cell: Cell,
    pub digit: u8,
}

/// A backend and its reusable working memory. Make one for each thread.
pub struct Engine {
    backend: Backend,
    kernel: Kernel,
    stacks: Vec<Node>,
}

impl Engine {
    /// An engine on `backend`, if this CPU has it.
    pub fn new(backend: Backend) -> Result<Self, BackendError> {
        let kernel = backend.kernel().ok_or(BackendError::Unavailable(backend))?;
        Ok(Self { backend, kernel, stacks: Vec::new() })
    }

    /// The backend that it runs on.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// Solves each puzzle, and proves whether its solution is unique.
    pub fn solve_all(&mut self, puzzles: &[Grid]) -> Vec<Outcome> {
        let mut outcomes = Vec::new();
        self.count_all(puzzles, 2, &mut outcomes);
        outcomes
    }

    /// Counts one puzzle's solutions, stopping at `limit` (taken as 1 if it is 0).
    pub fn count(&mut self, puzzle: &Grid, limit: u64) -> Outcome {
        let mut outcome = Outcome::default();
        // Only `keep_going` can make it fail.
        _ = self.search(
            slice::from_ref(puzzle),
            &[],
            limit,
            slice::from_mut(&mut outcome),
            &mut || true,
        );
        outcome
    }

    /// Counts each puzzle's solutions, stopping at `limit` (taken as 1 if it is 0), and replaces
    /// the contents of `outcomes` with one outcome for each puzzle.
    ///
    /// A limit of 1 finds a solution, and 2 also proves whether it is unique. Slices of a few
    /// thousand puzzles or more reach full speed.
    pub fn count_all(&mut self, puzzles: &[Grid], limit: u64, outcomes: &mut Vec<Outcome>) {
        // Only `keep_going` can make it fail.
        _ = self.count_all_while(puzzles, limit, outcomes, || true);
    }

    /// As [`Engine::count_all`], but asks `keep_going` every few milliseconds. If that stops it,
    /// `outcomes` is left empty.
    ///
    /// For progress or several threads on one long count, see [`Search`].
    pub fn count_all_while(
        &mut self,
        puzzles: &[Grid],
        limit: u64,
        outcomes: &mut Vec<Outcome>,
        mut keep_going: impl FnMut() -> bool,
    ) -> Result<(), Stopped> {
        self.count_rivals(puzzles, &[], limit, outcomes, &mut keep_going)
    }

    /// As [`Engine::count_all_while`], where `erased` is empty or has an entry for each puzzle.
    pub(crate) fn count_rivals(
        &mut self,
        puzzles: &[Grid],
        erased: &[Option<Erased>],
        limit: u64,
        outcomes: &mut Vec<Outcome>,
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        outcomes.resize(puzzles.len(), Outcome::default());
        self.search(puzzles, erased, limit, outcomes, keep_going).inspect_err(|_| outcomes.clear())
    }

    fn search(
        &mut self,
        puzzles: &[Grid],
        erased: &[Option<Erased>],
        limit: u64,
        outcomes: &mut [Outcome],
        keep_going: &mut dyn FnMut() -> bool,
    ) -> Result<(), Stopped> {
        if self.backend != Backend::Reference || !erased.is_empty() {
            return self.run(Count { puzzles, erased, limit: limit.max(1), outcomes, keep_going });
        }
        for (puzzle, outcome) in puzzles.iter().zip(outcomes) {
            *outcome = reference::search_while(puzzle, limit, keep_going)?;
        }
        Ok(())
    }

    fn run<J: Job>(&mut self, job: J) -> J::Output {
        let stacks = &mut self.stacks;
        match self.kernel {
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx512(simd) => job.run::<_, fearless_simd::u64x8<_>>(simd, stacks),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2(simd) => job.run::<_, fearless_simd::u64x4<_>>(simd, stacks),
            #[cfg(target_arch = "x86_64")]
            Kernel::Sse4(simd) => job.run::<_, u64x2<_>>(simd, stacks),
            #[cfg(target_arch = "aarch64")]
            Kernel::Neon(simd) => job.run::<_, u64x2<_>>(simd, stacks),
            Kernel::Portable(simd) => job.run::<_, u64x2<_>>(simd, stacks),
        }
    }
}

impl Default for Engine {
    /// An engine on the best backend.
    fn default() -> Self {
        Self::new(Backend::best()).expect("the best backend is an available one")
    }
}

impl Clone for Engine {
    /// Another engine on the same backend, with working memory of its own.
    fn clone(&self) -> Self {
        Self { stacks: Vec::new(), ..*self }
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("backend", &self.backend).finish_non_exhaustive()
    }
}

/// Work that is compiled for each backend's instruction set `S` and lane word `W`.
trait Job {
    type Output;

    fn run<S: Simd, W: LaneWord<S>>(self, simd: S, stacks: &mut Vec<Node>) -> Self::Output;
}

struct Count<'a> {
    puzzles: &'a [Grid],
    erased: &'a [Option<Erased>],
    limit: u64,
    outcomes: &'a mut [Outcome],
    keep_going: &'a mut dyn FnMut() -> bool,
}

impl Job for Count<'_> {
    type Output = Result<(), Stopped>;

    fn run<S: Simd, W: LaneWord<S>>(mut self, simd: S, stacks: &mut Vec<Node>) -> Self::Output {
        if self.puzzles.len() <= FEW_PUZZLES && self.erased.iter().all(Option::is_none) {
            let mut searches = self.puzzles.iter().zip(&mut *self.outcomes);
            let unfinished = searches.position(|(puzzle, outcome)| {
                let found =
                    apart!(simd, single::search(simd, puzzle, self.limit, SINGLE_SEARCH_BUDGET));
                found.map(|found| *outcome = found).is_none()
            });
            let Some(done) = unfinished else { return Ok(()) };
            (self.puzzles, self.erased) = (&self.puzzles[done..], &[]);
            self.outcomes = &mut self.outcomes[done..];
        }
        batch::search::<S, W>(simd, self, stacks)
    }
}
