//! Removes clues for as long as the solution stays unique.

use rand::seq::SliceRandom;

use super::ClueSymmetry;
use super::clues::Clues;
use super::lockstep::{Solver, Ticket, next_turn, side_by_side};
use crate::engine::Erased;
use crate::{Cell, Engine, Grid, Rng, Status, Stopped, seeded_rng};

/// How to make puzzles minimal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Minimizer {
    /// With a puzzle's number, this decides the order in which its clues are tried.
    pub seed: u64,
    /// Clues go a whole symmetric group at a time, so a pattern with this symmetry keeps it.
    pub symmetry: ClueSymmetry,
}

impl Minimizer {
    /// Removes clues from each numbered puzzle, in random order, until none can go without
    /// admitting a second solution. A puzzle without exactly one solution gives its [`Status`].
    ///
    /// A result depends only on the minimizer, the puzzle and its number. A few thousand puzzles
    /// reach full speed. `keep_going` is asked every few milliseconds.
    pub fn minimize_all(
        &self,
        engine: &mut Engine,
        puzzles: impl IntoIterator<Item = (u64, Grid)>,
        keep_going: impl FnMut() -> bool,
    ) -> Result<Vec<Result<Grid, Status>>, Stopped> {
        let solver = &Solver::default();
        let tasks = puzzles.into_iter().map(async |(number, puzzle)| {
            let mut rng = seeded_rng(self.seed, number);
            match solver.solve(&puzzle, None).await.status(&puzzle) {
                Status::Solved => {
                    Ok(remove_clues(solver, &mut rng, self.symmetry, &puzzle, 0).await)
                }
                status => Err(status),
            }
        });
        solver.run(engine, side_by_side(tasks), keep_going)
    }
}

/// With no more clues than this, most are needed, and it pays to test them all in one turn.
const NEARLY_MINIMAL: usize = 30;

/// Tries to remove each clue of a unique puzzle in random order, keeping it unique and keeping
/// `floor` clues.
pub(super) async fn remove_clues(
    solver: &Solver,
    rng: &mut Rng,
    symmetry: ClueSymmetry,
    puzzle: &Grid,
    floor: usize,
) -> Grid {
    let mut order: Vec<Cell> = Vec::with_capacity(81);
    order.extend(puzzle.givens().map(|(cell, _)| cell));
    if symmetry != ClueSymmetry::None {
        order.retain(|&cell| {
            symmetry.orbit(cell).all(|other| other.0 >= cell.0 || puzzle.0[other.index()] == 0)
        });
    }
    order.shuffle(rng);

    let mut removal = Removal { clues: Clues::new(puzzle), puzzle, symmetry };
    if removal.clues.count <= NEARLY_MINIMAL {
        // A clue that is needed now is still needed when others have gone.
        let tickets: Vec<_> = (order.iter())
            .map(|&cell| {
                let ticket = removal.take_out(cell, solver);
                removal.put_back(cell);
                ticket
            })
            .collect();
        next_turn().await;
        let mut spare =
            tickets.iter().map(|ticket| ticket.is_none_or(|ticket| solver.is_unique(ticket)));
        order.retain(|_| spare.next() == Some(true));
    }
    for cell in order {
        if removal.clues.count <= floor {
            break;
        }
        let mut is_unique = true;
        if let Some(ticket) = removal.take_out(cell, solver) {
            next_turn().await;
            is_unique = solver.is_unique(ticket);
        }
        if !is_unique || removal.clues.count < floor {
            removal.put_back(cell);
        }
    }
    removal.clues.grid
}

struct Removal<'a> {
    clues: Clues,
    /// The clues at the start.
    puzzle: &'a Grid,
    symmetry: ClueSymmetry,
}

impl Removal<'_> {
    /// Removes a clue with its partners, and asks whether the puzzle is still unique, unless that
    /// is plain.
    #[inline]
    fn take_out(&mut self, cell: Cell, solver: &Solver) -> Option<Ticket> {
        let (mut doubts, mut erased) = (0, None);
        for cell in self.symmetry.orbit(cell) {
            let digit = self.puzzle.0[cell.index()];
            if digit != 0 {
                self.clues.toggle(cell, digit);
                // Rivals decide only if the puzzle was unique until the very last removal.
                erased = None;
                if !self.clues.force(cell, digit) {
                    erased = (doubts == 0).then_some(Erased { cell, digit });
                    doubts += 1;
                }
            }
        }
        (doubts > 0).then(|| solver.ask(&self.clues.grid, erased))
    }

    #[inline]
    fn put_back(&mut self, cell: Cell) {
        for cell in self.symmetry.orbit(cell) {
            let digit = self.puzzle.0[cell.index()];
            if digit != 0 {
                self.clues.toggle(cell, digit);
            }
        }
    }
}
