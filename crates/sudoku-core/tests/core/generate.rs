use std::collections::BTreeSet;

use sudoku_core::generate::{ClueSymmetry, GenerateError, Generated, Kind, Minimizer, Recipe};
use sudoku_core::{Backend, Engine, Grid, Status, Stopped, reference};

use crate::{CLASSIC, CLASSIC_SOLUTION, grid, simd_engines};

fn make(recipe: &Recipe, attempts: u64) -> Vec<Generated> {
    let made = recipe.attempt(&mut Engine::default(), 3, 0..attempts, |_| true).unwrap();
    assert!(!made.is_empty());
    made
}

fn assert_unique(made: &Generated) {
    let outcome = reference::search(&made.puzzle, 2);
    assert_eq!((outcome.solutions(), outcome.solution()), (1, made.solution.as_ref()));
}

fn assert_minimal(puzzle: &Grid) {
    for (cell, _) in puzzle.givens() {
        let mut digits = *puzzle.digits();
        digits[cell.index()] = 0;
        assert_eq!(reference::search(&Grid::from_digits(digits).unwrap(), 2).solutions(), 2);
    }
}

#[test]
fn the_reference_solver_confirms_uniqueness_and_minimality() {
    for made in make(&Recipe::default(), 16) {
        assert_unique(&made);
        assert_minimal(&made.puzzle);
    }
}

#[test]
fn different_settings_share_no_solution_grid() {
    let recipes = [
        Recipe::default(),
        Recipe { clues: Some(30..=35), ..Recipe::default() },
        Recipe { clues: Some(30..=36), ..Recipe::default() },
        Recipe { clues: Some(31..=36), ..Recipe::default() },
        Recipe { symmetry: ClueSymmetry::Mirror, ..Recipe::default() },
        Recipe { min_guesses: 1, ..Recipe::default() },
        Recipe { kind: Kind::Multiple, ..Recipe::default() },
    ];
    let made: Vec<_> = recipes.iter().flat_map(|recipe| make(recipe, 30)).collect();
    let grids: BTreeSet<_> = made.iter().map(|each| each.solution.unwrap().canonical()).collect();
    assert_eq!(grids.len(), made.len());
}

fn minimize(minimizer: Minimizer, puzzles: &[Grid], first: u64) -> Vec<Result<Grid, Status>> {
    let numbered = (first..).zip(puzzles.iter().copied());
    minimizer.minimize_all(&mut Engine::default(), numbered, || true).unwrap()
}

#[test]
fn minimizing_keeps_the_solution_and_leaves_no_spare_clue() {
    let puzzles = [grid(CLASSIC), grid(CLASSIC_SOLUTION)].repeat(8);
    let results = minimize(Minimizer::default(), &puzzles, 0);
    for (puzzle, result) in puzzles.iter().zip(&results) {
        let minimal = result.unwrap();
        assert_unique(&Generated { puzzle: minimal, solution: Some(grid(CLASSIC_SOLUTION)) });
        assert_minimal(&minimal);
        assert!(minimal.givens().all(|(cell, digit)| puzzle.digits()[cell.index()] == digit));
        assert_eq!(minimize(Minimizer::default(), &[minimal], 99), [Ok(minimal)]);
    }
    assert_eq!(minimize(Minimizer::default(), &puzzles[5..7], 5), results[5..7]);
    assert_ne!(results[1], results[3]);
    assert_ne!(minimize(Minimizer { seed: 1, ..Minimizer::default() }, &puzzles, 0), results);
}

#[test]
fn minimizing_keeps_a_symmetry() {
    let minimizer = Minimizer { symmetry: ClueSymmetry::Rotate180, seed: 0 };
    for result in minimize(minimizer, &[grid(CLASSIC), grid(CLASSIC_SOLUTION)], 0) {
        let filled = result.unwrap().digits().map(|digit| digit != 0);
        assert!(filled.iter().eq(filled.iter().rev()) && result.unwrap().clues() < 40);
    }
}

#[test]
fn minimizing_names_what_is_wrong_with_a_puzzle_and_can_be_stopped() {
    let puzzles =
        [Grid::EMPTY, grid(&CLASSIC.replacen('.', "1", 1)), grid(&CLASSIC.replacen('.', "5", 1))];
    let expected = [Status::Multiple, Status::Unsolvable, Status::Invalid].map(Err);
    assert_eq!(minimize(Minimizer::default(), &puzzles, 0), expected);
    let stopped =
        Minimizer::default().minimize_all(&mut Engine::default(), [(0, grid(CLASSIC))], || false);
    assert_eq!(stopped, Err(Stopped));
}

#[test]
fn an_attempt_depends_only_on_its_seed_and_number() {
    let recipe = Recipe::default();
    let whole = make(&recipe, 40);
    for mut engine in simd_engines() {
        let mut attempt = |seed, range| recipe.attempt(&mut engine, seed, range, |_| true).unwrap();
        assert_eq!([attempt(3, 0..3), attempt(3, 3..40)].concat(), whole);
        assert!(attempt(4, 0..40).iter().all(|other| !whole.contains(other)));
    }
}

#[test]
fn clue_counts_are_met() {
    for clues in [22..=22, 30..=35, 81..=81] {
        for made in make(&Recipe { clues: Some(clues.clone()), ..Recipe::default() }, 8) {
            assert!(clues.contains(&made.puzzle.clues()));
            assert_unique(&made);
        }
    }
}

#[test]
fn clue_patterns_are_symmetric() {
    for symmetry in &ClueSymmetry::ALL[1..] {
        for made in make(&Recipe { symmetry: *symmetry, min_guesses: 1, ..Recipe::default() }, 6) {
            assert_unique(&made);
            for (cell, _) in made.puzzle.givens() {
                let (row, column) = match symmetry {
                    ClueSymmetry::Rotate180 => (8 - cell.row(), 8 - cell.column()),
                    ClueSymmetry::Rotate90 => (8 - cell.column(), cell.row()),
                    ClueSymmetry::Mirror => (cell.row(), 8 - cell.column()),
                    _ => (cell.column(), cell.row()),
                };
                assert_ne!(made.puzzle.digits()[9 * row + column], 0);
            }
        }
    }
}

#[test]
fn climbing_reaches_the_guesses_asked_for() {
    for made in make(&Recipe { min_guesses: 5, ..Recipe::default() }, 6) {
        assert_unique(&made);
        assert!(sudoku_core::solve(&made.puzzle).guesses() >= 5);
    }
}

#[test]
fn other_kinds_have_their_status() {
    for (kind, status) in
        [(Kind::Multiple, Status::Multiple), (Kind::Unsolvable, Status::Unsolvable)]
    {
        for made in make(&Recipe { kind, ..Recipe::default() }, 20) {
            assert_eq!(reference::search(&made.puzzle, 2).status(&made.puzzle), status);
        }
    }
}

#[test]
fn impossible_requests_are_refused() {
    let check = |clues, symmetry| {
        Recipe { clues: Some(clues), symmetry, ..Recipe::default() }.check(Backend::Portable)
    };
    assert_eq!(check(16..=16, ClueSymmetry::None), Err(GenerateError::ClueCount));
    assert_eq!(check(82..=90, ClueSymmetry::None), Err(GenerateError::ClueCount));
    assert_eq!(check(30..=31, ClueSymmetry::Rotate90), Err(GenerateError::QuarterTurn));
    let stopped = Recipe::default().attempt(&mut Engine::default(), 0, 0..4, |_| false);
    assert_eq!(stopped, Err(GenerateError::Stopped));
}
