use std::collections::BTreeSet;

use proptest::prelude::*;
use sudoku_core::{
    Backend, BackendError, Engine, Grid, Outcome, Status, Symmetry, reference, seeded_rng,
};

use crate::{CLASSIC, CLASSIC_SOLUTION, grid, random_puzzle, seeded, simd_engines};

fn random_puzzles(seed: u64, count: usize, clues: std::ops::Range<u32>) -> Vec<Grid> {
    let mut rng = seeded_rng(seed, 0);
    clues.cycle().take(count).map(|clues| random_puzzle(clues, &mut rng)).collect()
}

fn count_all(engine: &mut Engine, puzzles: &[Grid], limit: u64) -> Vec<Outcome> {
    let mut outcomes = vec![sudoku_core::solve(&grid(CLASSIC)); 3];
    engine.count_all(puzzles, limit, &mut outcomes);
    assert_eq!(outcomes.len(), puzzles.len());
    outcomes
}

fn assert_agrees(puzzle: &Grid, outcome: &Outcome, expected: &Outcome) {
    assert_eq!(outcome.solutions(), expected.solutions(), "{puzzle}");
    assert_eq!(outcome.status(puzzle), expected.status(puzzle), "{puzzle}");
    assert!(outcome.solution().is_none_or(|solution| solution.solves(puzzle)), "{puzzle}");
}

#[test]
fn every_backend_agrees_with_the_reference_at_every_batch_size() {
    let puzzles = random_puzzles(1, 1100, 28..50);
    let expected: Vec<_> = puzzles.iter().map(|puzzle| reference::search(puzzle, 2)).collect();
    let statuses: BTreeSet<_> = puzzles.iter().zip(&expected).map(|(p, e)| e.status(p)).collect();
    assert_eq!(
        statuses,
        [Status::Solved, Status::Multiple, Status::Unsolvable, Status::Invalid].into()
    );

    for mut engine in simd_engines() {
        for size in [0, 1, 2, 12, 13, 63, 64, 65, 127, 128, 129, 255, 256, 257, 511, 512, 513, 1100]
        {
            let outcomes = count_all(&mut engine, &puzzles[..size], 2);
            for index in 0..size {
                assert_agrees(&puzzles[index], &outcomes[index], &expected[index]);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn counts_match_the_reference(seed: u64, size in 1..40usize, limit in 1..2000u64) {
        let puzzles = random_puzzles(seed, size, 29..40);
        let expected: Vec<_> = puzzles.iter().map(|puzzle| reference::search(puzzle, limit)).collect();
        for mut engine in simd_engines() {
            for (index, outcome) in count_all(&mut engine, &puzzles, limit).iter().enumerate() {
                assert_agrees(&puzzles[index], outcome, &expected[index]);
            }
        }
    }

    /// The single search steps all boxes at once, with every rule, and shares no work. The batch
    /// search differs in all three, so this also shows that order cannot change an outcome.
    #[test]
    fn a_batch_gives_the_same_first_solution_and_guesses_as_one_puzzle_alone(
        seed: u64,
        size in 13..700usize,
        limit in prop::sample::select(vec![1, 2, 3, 40u64]),
    ) {
        let puzzles = random_puzzles(seed, size, 8..36);
        let alone: Vec<_> = puzzles.iter().map(|puzzle| sudoku_core::count_solutions(puzzle, limit)).collect();
        for mut engine in simd_engines() {
            prop_assert_eq!(&count_all(&mut engine, &puzzles, limit), &alone);
            prop_assert_eq!(engine.count(&puzzles[0], limit), alone[0]);
        }
    }
}

#[test]
fn a_long_count_keeps_the_first_solution_and_the_guesses_of_a_short_one() {
    let short = sudoku_core::solve(&Grid::EMPTY);
    for mut engine in simd_engines() {
        let long = engine.count(&Grid::EMPTY, 20_000);
        assert_eq!(long.solutions(), 20_000);
        assert_eq!((long.solution(), long.guesses()), (short.solution(), short.guesses()));
    }
}

#[test]
fn every_pair_of_clashing_givens_is_invalid() {
    let mut puzzles = Vec::new();
    for (a, b) in (0..81).flat_map(|a| (0..a).map(move |b| (a, b))) {
        if a / 9 == b / 9 || a % 9 == b % 9 || (a / 27, a % 9 / 3) == (b / 27, b % 9 / 3) {
            let mut digits = [0; 81];
            (digits[a], digits[b]) = [1, 8, 9].map(|digit| (digit, digit))[puzzles.len() % 3];
            puzzles.push(Grid::from_digits(digits).unwrap());
        }
    }
    assert_eq!(puzzles.len(), 810);
    for mut engine in simd_engines() {
        for (puzzle, outcome) in puzzles.iter().zip(engine.solve_all(&puzzles)) {
            assert_eq!(
                (outcome.status(puzzle), outcome.guesses()),
                (Status::Invalid, 0),
                "{puzzle}"
            );
        }
    }
}

#[test]
fn four_digits_bound_to_one_triad_need_no_guess() {
    let mut digits = [0; 81];
    // Digits 1-4 in both other rows of the top band leave them only the first box's top row.
    for (cell, digit) in [(12, 1), (13, 2), (15, 3), (16, 4), (21, 3), (22, 4), (24, 1), (25, 2)] {
        digits[cell] = digit;
    }
    let puzzle = Grid::from_digits(digits).unwrap();
    let outcome = sudoku_core::solve(&puzzle);
    assert_eq!((outcome.status(&puzzle), outcome.guesses()), (Status::Unsolvable, 0));
}

#[test]
fn stopping_at_the_first_solution_never_claims_uniqueness() {
    let puzzle = grid(CLASSIC);
    for backend in Backend::available() {
        let mut engine = Engine::new(backend).unwrap();
        assert_eq!(engine.count(&puzzle, 0).status(&puzzle), Status::Found);
        assert_eq!(engine.count(&puzzle, 1).status(&puzzle), Status::Found);
        assert_eq!(engine.count(&puzzle, 2).status(&puzzle), Status::Solved);
        assert_eq!(engine.count(&puzzle, 2).solution(), Some(&grid(CLASSIC_SOLUTION)));
    }
}

#[test]
fn the_reference_gives_up_at_its_budget() {
    assert_eq!(reference::search_within(&grid(CLASSIC), 2, 10), None);
}

#[test]
fn a_backend_that_the_cpu_lacks_is_an_error() {
    let foreign = if cfg!(target_arch = "aarch64") { Backend::Avx2 } else { Backend::Neon };
    assert_eq!(Engine::new(foreign).unwrap_err(), BackendError::Unavailable(foreign));
    assert_eq!("AUTO".parse(), Ok(Backend::best()));
    assert!("sse9".parse::<Backend>().unwrap_err().to_string().contains("portable"));
}

/// A rule that prefers any placement fills whole lines of these, and then takes millions of guesses
/// to see that it has left no solution.
#[test]
fn sparse_grids_do_not_send_the_search_astray() {
    let puzzles = [
        "9........6..........3.........3.............3...7........4.............2.........",
        "........33........8........9................7.............4........5.......3.....",
        "46..8............6........797...2..8.....7....8..........7.......9....2....6.8...",
    ];
    let copies: Vec<_> = (0..300)
        .map(|copy| Symmetry::seeded(1, copy).apply(&grid(puzzles[copy as usize % 3])))
        .chain(puzzles.map(grid))
        .collect();
    let most = Engine::default().solve_all(&copies).iter().map(Outcome::guesses).max();
    assert!(most < Some(20_000), "{most:?}");
}
