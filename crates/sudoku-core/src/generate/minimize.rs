//! Removes clues for as long as the solution stays unique.

use rand::seq::SliceRandom;

use super::ClueSymmetry;
use super::lockstep::{self, Solver};
use crate::{Engine, Grid, Rng, Status, Stopped, seeded_rng};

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
        mut keep_going: impl FnMut() -> bool,
    ) -> Result<Vec<Result<Grid, Status>>, Stopped> {
        let puzzles: Vec<_> = puzzles.into_iter().collect();
        let solvers: Vec<Solver> = puzzles.iter().map(|_| Solver::default()).collect();
        let tasks = puzzles.iter().zip(&solvers).map(async |(&(number, puzzle), solver)| {
            let mut rng = seeded_rng(self.seed, number);
            Some(match solver.solve(puzzle).await.status(&puzzle) {
                Status::Solved => {
                    Ok(remove_clues(solver, &mut rng, self.symmetry, puzzle, 0).await)
                }
                status => Err(status),
            })
        });
        lockstep::run(engine, &solvers, tasks, |_| keep_going()).ok_or(Stopped)
    }
}

/// Tries to remove each clue in random order, keeping the solution unique and `floor` clues.
pub(super) async fn remove_clues(
    solver: &Solver,
    rng: &mut Rng,
    symmetry: ClueSymmetry,
    mut puzzle: Grid,
    floor: usize,
) -> Grid {
    let is_given = |cell: u8| puzzle.0[usize::from(cell)] != 0;
    let mut order: Vec<u8> = (puzzle.givens().map(|(cell, _)| cell.0))
        .filter(|&cell| symmetry.orbit(cell).iter().all(|&other| other >= cell || !is_given(other)))
        .collect();
    order.shuffle(rng);

    // While the grid is nearly full almost any clue can go, so try many at once.
    let (mut untried, mut most_at_once) = (&order[..], 81);
    while !untried.is_empty() && puzzle.clues() > floor {
        let surplus = puzzle.clues().saturating_sub(34) * order.len() / 162;
        let at_once = surplus.clamp(1, most_at_once).min(untried.len());
        let mut trial = puzzle;
        for cell in untried[..at_once].iter().flat_map(|&cell| symmetry.orbit(cell)) {
            trial.0[usize::from(cell)] = 0;
        }
        if trial.clues() >= floor && solver.solve(trial).await.solutions() == 1 {
            puzzle = trial;
        } else if at_once > 1 {
            most_at_once = at_once / 2;
            continue;
        }
        untried = &untried[at_once..];
    }
    puzzle
}
