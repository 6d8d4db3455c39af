//! The textbook backtracker: the tests' oracle and the benchmarks' baseline.
//!
//! It shares no logic with the engine. Every digit that it tries counts as a guess.

use crate::{Grid, Outcome, Stopped};

/// Counts the solutions of `puzzle`, stopping at `limit` (taken as 1 if it is 0).
pub fn search(puzzle: &Grid, limit: u64) -> Outcome {
    search_within(puzzle, limit, u64::MAX).expect("no search takes 2^64 steps")
}

/// As [`search`], but gives up with `None` after trying `budget` digits.
pub fn search_within(puzzle: &Grid, limit: u64, mut budget: u64) -> Option<Outcome> {
    backtrack(puzzle, limit, || budget.checked_sub(1).map(|left| budget = left))
}

/// As [`search`], but asks `keep_going` every few milliseconds.
pub(crate) fn search_while(
    puzzle: &Grid,
    limit: u64,
    keep_going: &mut dyn FnMut() -> bool,
) -> Result<Outcome, Stopped> {
    let mut tried = 0u16;
    let may_try = || {
        tried = tried.wrapping_add(1);
        (tried != 1 || keep_going()).then_some(())
    };
    backtrack(puzzle, limit, may_try).ok_or(Stopped)
}

fn backtrack(puzzle: &Grid, limit: u64, may_try: impl FnMut() -> Option<()>) -> Option<Outcome> {
    let limit = limit.max(1);
    let outcome = Outcome::new(limit);
    let mut search = Backtracker { cells: puzzle.0, used: [[0; 9]; 3], limit, may_try, outcome };
    for (cell, &digit) in puzzle.0.iter().enumerate().filter(|&(_, &digit)| digit != 0) {
        if !search.allows(cell, digit) {
            return Some(outcome);
        }
        search.toggle(cell, digit);
    }
    search.fill_from(0)?;
    Some(search.outcome)
}

struct Backtracker<F> {
    cells: [u8; 81],
    /// A bit for each digit in each row, column and box.
    used: [[u16; 9]; 3],
    limit: u64,
    /// Asked before each digit is tried. `None` ends the search.
    may_try: F,
    outcome: Outcome,
}

impl<F: FnMut() -> Option<()>> Backtracker<F> {
    fn fill_from(&mut self, start: usize) -> Option<()> {
        let Some(cell) = (start..81).find(|&cell| self.cells[cell] == 0) else {
            if self.outcome.solutions == 0 {
                self.outcome.first = Grid(self.cells);
            }
            self.outcome.solutions += 1;
            return Some(());
        };
        for digit in 1..=9 {
            if self.allows(cell, digit) && self.outcome.solutions < self.limit {
                (self.may_try)()?;
                let undecided = self.outcome.solutions < 2;
                self.outcome.guesses = self.outcome.guesses.saturating_add(undecided.into());
                self.cells[cell] = digit;
                self.toggle(cell, digit);
                self.fill_from(cell + 1)?;
                self.toggle(cell, digit);
                self.cells[cell] = 0;
            }
        }
        Some(())
    }

    fn allows(&self, cell: usize, digit: u8) -> bool {
        let [row, column, square] = units(cell);
        (self.used[0][row] | self.used[1][column] | self.used[2][square]) & 1 << digit == 0
    }

    fn toggle(&mut self, cell: usize, digit: u8) {
        for (used, unit) in self.used.iter_mut().zip(units(cell)) {
            used[unit] ^= 1 << digit;
        }
    }
}

fn units(cell: usize) -> [usize; 3] {
    [cell / 9, cell % 9, cell / 27 * 3 + cell % 9 / 3]
}
