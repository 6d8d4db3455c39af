//! Random full grids, made without the engine so that tuning its search leaves them alone.
//!
//! First each digit gets a column in every box, and then a row. The second step cannot fail: in a
//! band, digits and mini-columns form a bipartite graph of degree three, and by Kőnig's theorem
//! three colours, the rows, suffice for its edges. Every grid can come out, though not all are
//! equally likely.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::symmetry::ORDERS_OF_THREE;
use crate::{Grid, Rng, Symmetry};

/// The column, 0 to 2, of each digit in a box.
type Columns = [u8; 9];

pub(super) fn full_grid(rng: &mut Rng) -> Grid {
    let stacks = [(); 3].map(|()| stack_columns(rng));
    let mut grid = Grid::EMPTY;
    for (band, cells) in grid.0.chunks_exact_mut(27).enumerate() {
        let first_tries = [(); 9].map(|()| rng.random_range(0..6u8));
        let is_filled = fill_band(cells, &stacks.map(|stack| stack[band]), &first_tries, 0, 0);
        assert!(is_filled, "any columns can be completed");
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

/// Gives rows to the digits from `digit` on, by backtracking. `taken` has a bit for each cell.
fn fill_band(
    cells: &mut [u8],
    boxes: &[Columns; 3],
    first_tries: &[u8; 9],
    digit: usize,
    taken: u32,
) -> bool {
    digit == 9
        || (0..6).any(|turn| {
            let rows = ORDERS_OF_THREE[usize::from(first_tries[digit] + turn) % 6];
            let places = [0, 1, 2].map(|at| usize::from(9 * rows[at] + boxes[at][digit]) + 3 * at);
            let wanted = places.iter().fold(0, |wanted, place| wanted | 1 << place);
            let fits = taken & wanted == 0
                && fill_band(cells, boxes, first_tries, digit + 1, taken | wanted);
            if fits {
                places.iter().for_each(|&place| cells[place] = digit as u8 + 1);
            }
            fits
        })
}
