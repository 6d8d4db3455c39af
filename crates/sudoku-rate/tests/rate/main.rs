//! The crate's public behaviour.

mod explaining;
mod positions;
mod rating;

use sudoku_core::Grid;

/// Puzzles that this project made, with the ER, EP and ED that Sudoku Explainer 1.2.1 gives them.
fn rated() -> impl Iterator<Item = (Grid, &'static str)> {
    include_str!("rated.csv").lines().skip(1).map(|row| (grid(&row[..81]), &row[82..]))
}

/// Arto Inkala's AI Escargot.
const ESCARGOT: &str =
    "1....7.9..3..2...8..96..5....53..9...1..8...26....4...3......1..4......7..7...3..";
/// JPF's Easter Monster.
const EASTER_MONSTER: &str =
    "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1";
/// Tarek's Golden Nugget.
const GOLDEN_NUGGET: &str =
    ".......39.....1..5..3.5.8....8.9...6.7...2...1..4.......9.8..5..2....6..4..7.....";

fn grid(text: &str) -> Grid {
    text.parse().unwrap()
}

fn solution(puzzle: &Grid) -> Grid {
    *sudoku_core::solve(puzzle).solution().unwrap()
}

/// A grid with one cell changed.
fn with_digit(grid: &Grid, index: usize, digit: u8) -> Grid {
    let mut digits = *grid.digits();
    digits[index] = digit;
    Grid::from_digits(digits).unwrap()
}
