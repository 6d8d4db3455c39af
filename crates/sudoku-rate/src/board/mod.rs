//! A puzzle in the course of being solved.

pub(crate) mod bands;
mod geometry;
mod layers;
mod marks;

use fearless_simd::Simd;
use sudoku_core::Grid;

pub(crate) use self::geometry::{ALL_DIGITS, Cell, Cells, Digit, Digits, House, Houses, bits};
pub(crate) use self::layers::{Candidate, Layers};
pub(crate) use self::marks::{Marks, places_of};

/// The candidates of the empty cells, and the solution, which is always among them.
///
/// The solution never decides which step is taken. It only shows where not to look.
#[derive(Clone, Debug, Default)]
pub(crate) struct Board {
    pub candidates: Layers,
    pub solution: Layers,
    pub empty: Cells,
}

impl Board {
    /// Gives each empty cell every digit that no peer holds.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, puzzle: &Grid, solution: &Grid) -> Self {
        let mut board = Self {
            candidates: Layers::product(ALL_DIGITS, Cells::ALL),
            solution: Layers::of_grid(simd, solution),
            empty: Cells::ALL,
        };
        board.fill(simd, Cells::ALL - layers::cells_holding(simd, puzzle, 0));
        board
    }

    /// Places the digits of `cells`, and removes them from their peers.
    #[inline(always)]
    pub fn fill<S: Simd>(&mut self, simd: S, cells: Cells) {
        self.empty -= cells;
        let cells = bands::splat(simd, cells);
        for pair in 0..bands::PAIRS {
            let placed = bands::load(simd, &self.solution, pair) & cells;
            let left = bands::load(simd, &self.candidates, pair) & !cells;
            bands::store(&mut self.candidates, pair, left & !bands::whole_houses(placed));
        }
    }

    /// Whether the solution has every digit in every house. The layers say so far sooner than
    /// [`Grid::solves`].
    #[inline(always)]
    pub fn has_valid_solution<S: Simd>(&self, simd: S) -> bool {
        let mut covered = Layers::NONE;
        for pair in 0..bands::PAIRS {
            let cells = bands::load(simd, &self.solution, pair);
            let whole =
                bands::whole_boxes(cells) & bands::whole_columns(cells) & bands::whole_rows(cells);
            bands::store(&mut covered, pair, whole);
        }
        Layers::product(ALL_DIGITS, Cells::ALL).without(&covered).is_empty()
    }

    /// False only if a step assumed a unique solution and there are several.
    #[inline(always)]
    pub fn keeps_solution(&self) -> bool {
        self.solution.and(&self.candidates).cells() == self.empty
    }

    /// The candidate that belongs in a cell.
    #[inline(always)]
    pub fn answer(&self, cell: Cell) -> Candidate {
        Candidate::new(cell, self.solution.digits_at(cell).trailing_zeros() as Digit)
    }
}
