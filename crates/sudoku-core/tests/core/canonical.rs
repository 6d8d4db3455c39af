use proptest::prelude::*;
use sudoku_core::{Grid, Symmetry, seeded_rng};

use crate::{CLASSIC, CLASSIC_SOLUTION, full_grid, grid, random_puzzle, seeded, thin_out};

fn line_orders() -> Vec<[usize; 9]> {
    let threes = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let order = |code: usize| {
        let part = |place: usize| threes[code / 6usize.pow(place as u32) % 6];
        std::array::from_fn(|line| 3 * part(3)[line / 3] + part(line / 3)[line % 3])
    };
    (0..1296).map(order).collect()
}

/// Tries every arrangement of the lines.
fn equivalent(a: &Grid, b: &Grid) -> bool {
    let orders = line_orders();
    let relabels = |cell_at: &dyn Fn(usize) -> usize| {
        let (mut forward, mut backward) = ([None; 10], [None; 10]);
        (forward[0], backward[0]) = (Some(0), Some(0));
        (0..81).all(|cell| {
            let (from, to) =
                (usize::from(a.digits()[cell_at(cell)]), usize::from(b.digits()[cell]));
            *forward[from].get_or_insert(to) == to && *backward[to].get_or_insert(from) == from
        })
    };
    orders.iter().any(|rows| {
        orders.iter().any(|columns| {
            relabels(&|cell| 9 * rows[cell / 9] + columns[cell % 9])
                || relabels(&|cell| 9 * columns[cell % 9] + rows[cell / 9])
        })
    })
}

fn assert_invariant(grid: &Grid, copies: u64) {
    let canonical = grid.canonical();
    for copy in 0..copies {
        assert_eq!(Symmetry::seeded(9, copy).apply(grid).canonical(), canonical, "{grid}");
    }
    assert_eq!(canonical.canonical(), canonical);
}

fn regular_grids() -> Vec<Grid> {
    let patterns: [fn(usize) -> usize; 8] = [
        |_| 0,
        |_| 1,
        |cell| usize::from(cell == 40),
        |cell| if cell % 10 == 0 { cell / 10 + 1 } else { 0 },
        |cell| if cell < 9 { cell + 1 } else { 0 },
        |cell| cell / 9 + 1,
        |cell| (cell / 9 + cell % 9) % 9 + 1,
        |cell| (cell / 9 * 3 + cell / 27 + cell % 9) % 9 + 1,
    ];
    patterns
        .map(|digit| Grid::from_digits(std::array::from_fn(|cell| digit(cell) as u8)).unwrap())
        .into()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_symmetry_of_a_grid_has_the_same_form(seed: u64, clues in 0..=81u32) {
        assert_invariant(&random_puzzle(clues, &mut seeded_rng(seed, 0)), 5);
    }

    #[test]
    fn so_does_every_symmetry_of_a_regular_grid(seed: u64, pattern in 0..8usize, clues in 60..=81u32) {
        assert_invariant(&thin_out(&regular_grids()[pattern], clues, &mut seeded_rng(seed, 0)), 2);
    }

    #[test]
    fn a_symmetry_takes_a_solution_along_with_its_puzzle(seed: u64) {
        let mut rng = seeded_rng(seed, 0);
        let (solution, symmetry) = (full_grid(&mut rng), Symmetry::random(&mut rng));
        let puzzle = thin_out(&solution, 30, &mut rng);
        prop_assert!(symmetry.apply(&solution).solves(&symmetry.apply(&puzzle)));
        prop_assert_eq!(symmetry.apply(&puzzle).clues(), puzzle.clues());
    }
}

#[test]
fn the_form_is_itself_a_symmetry_of_the_grid() {
    let random = (0..=9).map(|step| random_puzzle(9 * step, &mut seeded_rng(2, step.into())));
    for grid in random.chain(regular_grids()) {
        assert!(equivalent(&grid, &grid.canonical()), "{grid}");
        assert_invariant(&grid, 5);
    }
    assert!(!equivalent(&grid(CLASSIC), &grid(&CLASSIC.replacen('5', "1", 1))));
}

#[test]
fn a_solution_with_a_symmetry_of_its_own_does_not_split_the_form() {
    let puzzle =
        "................12..3.45.........6.1.....7....85..2.......6..8..7....4..2...1....";
    assert_invariant(&grid(puzzle), 500);
}

/// Users store these forms. If this fails, their keys no longer match: do not update it.
#[test]
fn stored_keys_stay_valid() {
    let mut digest = 0u64;
    for clues in 0..=81 {
        let mut digits = *grid(CLASSIC_SOLUTION).digits();
        (clues..81).for_each(|step| digits[step * 31 % 81] = 0);
        let form = Grid::from_digits(digits).unwrap().canonical();
        digest = form
            .digits()
            .iter()
            .fold(digest, |sum, &digit| sum.wrapping_mul(31).wrapping_add(digit.into()));
    }
    assert_eq!(
        (grid(CLASSIC).canonical().to_string().as_str(), digest),
        (
            "1.23.4.567..1..8..3..9..4...4.......6.7...924.18.6........5.....6..42......7.1368",
            5919472202846312418
        )
    );
}

/// These have tens of thousands of symmetries of their own, which the search prunes by. The forms
/// are those of release 0.1.0, which tried every one.
#[test]
fn stored_keys_of_very_regular_grids_stay_valid() {
    for (puzzle, form) in [
        (
            "...693......936......369.........825......258......582147......471......714......",
            "......123......231......312...456......564......645...789......897......978......",
        ),
        (
            "...396......852......417...285......741......639............174......963......528",
            "......123......456......789...123......456......789...123......456......789......",
        ),
        (
            "983451762398145627839514276415762839154627983541276398672893415726389541267938154",
            "123456789231564897312645978456789132564897213645978321798132546879213654987321465",
        ),
    ] {
        for copy in 0..20 {
            assert_eq!(Symmetry::seeded(4, copy).apply(&grid(puzzle)).canonical(), grid(form));
        }
    }
}
