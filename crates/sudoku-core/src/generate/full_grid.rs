//! Random full grids, made without the engine so that tuning its search leaves them alone.
//!
//! First each digit gets a column in every box, and then a row. The second step cannot fail: in a
//! band, digits and mini-columns form a bipartite graph of degree three, and by Kőnig's theorem
//! three colours, the rows, suffice for its edges. Every grid can come out, though not all are
//! equally likely.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::geometry::table;
use crate::symmetry::ORDERS_OF_THREE;
use crate::{Grid, Rng, Symmetry};

/// The column, 0 to 2, of each digit in a box.
type Columns = [u8; 9];

pub(super) fn full_grid(rng: &mut Rng) -> Grid {
    let stacks = [(); 3].map(|()| stack_columns(rng));
    let mut grid = Grid::EMPTY;
    for (band, cells) in grid.0.chunks_exact_mut(27).enumerate() {
        let columns: [u32; 9] = std::array::from_fn(|digit| {
            (0..3).map(|at| 1 << (3 * at + usize::from(stacks[at][band][digit]))).sum()
        });
        let mut places = [0; 9];
        let is_filled = fill_band(&columns, rng.random(), 0, &mut places);
        assert!(is_filled, "any columns can be completed");
        for (digit, mut three) in (1..).zip(places) {
            for _ in 0..3 {
                cells[three.trailing_zeros() as usize] = digit;
                three &= three - 1;
            }
        }
    }
    // Digits and lines were filled in order, which must not show.
    Symmetry::random(rng).apply(&grid)
}

/// Columns for the three boxes of a stack, in which each digit takes each column once.
fn stack_columns(rng: &mut Rng) -> [Columns; 3] {
    let mut digits = [0, 1, 2, 3, 4, 5, 6, 7, 8];
    digits.shuffle(rng);
    // Each column of the first box sends equally many digits to the right, and the rest to the
    // left. There are 1, 27, 27 and 1 ways to send none, one, two and three.
    let sent_right = match rng.random_range(0..56u32) {
        0 => 0,
        1..28 => 1,
        28..55 => 2,
        _ => 3,
    };
    let mut boxes = [[0; 9]; 3];
    for (place, digit) in (0..).zip(digits) {
        let step = if place % 3 < sent_right { 1 } else { 2 };
        for (index, columns) in (0..).zip(&mut boxes) {
            columns[digit] = (place / 3 + index * step) % 3;
        }
    }
    boxes
}

/// Gives rows to each digit by backtracking. Its `columns` and its `places` have a bit for each
/// column and cell of the band, as has `taken`. Each digit of `luck`, in base six, says which rows
/// to try first.
fn fill_band(columns: &[u32], luck: u64, taken: u32, places: &mut [u32]) -> bool {
    /// The ways to take a different mini-row in each box, twice over.
    const ROWS: [u32; 12] = table!(way in 12 => {
        let [a, b, c] = ORDERS_OF_THREE[way % 6];
        0o7 << (9 * a) | 0o70 << (9 * b) | 0o700 << (9 * c)
    });
    let Some((own, later)) = columns.split_first() else { return true };
    let (cells, ways) = (own * 0o001_001_001, &ROWS[(luck % 6) as usize..][..6]);
    let mut fitting =
        (0..6).fold(0u32, |set, way| set | u32::from(ways[way] & cells & taken == 0) << way);
    while fitting != 0 {
        places[0] = ways[fitting.trailing_zeros() as usize] & cells;
        if fill_band(later, luck / 6, taken | places[0], &mut places[1..]) {
            return true;
        }
        fitting &= fitting - 1;
    }
    false
}
