use sudoku_core::generate::{ClueSymmetry, GenerateError, Generated, Kind, Recipe};
use sudoku_core::{Backend, Engine, Grid, Status, reference};

use crate::simd_engines;

fn make(recipe: &Recipe, attempts: u64) -> Vec<Generated> {
    let made = recipe.attempt(&mut Engine::default(), 3, 0..attempts, |_| true).unwrap();
    assert!(!made.is_empty());
    made
}

fn assert_unique(made: &Generated) {
    let outcome = reference::search(&made.puzzle, 2);
    assert_eq!((outcome.solutions(), outcome.solution()), (1, made.solution.as_ref()));
}

#[test]
fn the_reference_solver_confirms_uniqueness_and_minimality() {
    for made in make(&Recipe::default(), 16) {
        assert_unique(&made);
        for (cell, _) in made.puzzle.givens() {
            let mut digits = *made.puzzle.digits();
            digits[cell.index()] = 0;
            assert_eq!(reference::search(&Grid::from_digits(digits).unwrap(), 2).solutions(), 2);
        }
    }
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
