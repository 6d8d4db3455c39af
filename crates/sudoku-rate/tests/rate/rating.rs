use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use sudoku_core::Grid;
use sudoku_rate::{Difficulty, Error, Rated, Rater, Rating, Technique, Verdict, rate};

use crate::{EASTER_MONSTER, ESCARGOT, GOLDEN_NUGGET, grid, rated, solution, with_digit};

fn numbers(rated: Rated) -> String {
    format!("{},{},{}", rated.er, rated.ep, rated.ed)
}

#[test]
fn ratings_are_sudoku_explainers() {
    let mut rater = Rater::new();
    for (puzzle, expected) in rated() {
        assert_eq!(numbers(rater.rate(&puzzle).unwrap().rated().unwrap()), expected, "{puzzle}");
    }
}

#[test]
fn famous_puzzles_need_nested_chains() {
    for (puzzle, expected, technique) in [
        (ESCARGOT, "10.5,1.2,1.2", Technique::NestedChains),
        (EASTER_MONSTER, "11.6,11.6,10.8", Technique::NestedMultipleChains),
        (GOLDEN_NUGGET, "11.9,11.9,11.3", Technique::NestedDynamicChains),
    ] {
        let rated = rate(&grid(puzzle)).unwrap();
        assert_eq!((numbers(rated).as_str(), rated.technique), (expected, technique));
    }
}

#[test]
fn a_maximum_hides_exactly_the_puzzles_above_it() {
    for max in ["1.0", "1.2", "1.4", "2.2", "2.6", "4.5", "5.0", "6.5", "7.1", "7.5", "8.3"] {
        let max: Rating = max.parse().unwrap();
        let mut rater = Rater::new().with_max(max);
        for (puzzle, expected) in rated() {
            let er: Rating = expected.split(',').next().unwrap().parse().unwrap();
            let found = rater.rate(&puzzle).unwrap().rated().map(numbers);
            assert_eq!(found.as_deref(), (er <= max).then_some(expected), "{puzzle} to {max}");
        }
    }
}

#[test]
fn a_maximum_skips_the_techniques_above_it() {
    // Only chains call the stop check.
    let mut rater = Rater::new().with_max("6.4".parse().unwrap()).with_stop(|| true);
    assert_eq!(rater.rate(&grid(GOLDEN_NUGGET)), Ok(Verdict::Above));
}

#[test]
fn a_stop_ends_a_nested_step_at_once_and_leaves_the_rater_sound() {
    let calls = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&calls);
    let mut rater = Rater::new().with_stop(move || counter.fetch_add(1, Ordering::Relaxed) == 900);
    let mut steps = rater.explain(grid(EASTER_MONSTER)).unwrap();
    assert_eq!(steps.next().unwrap().unwrap_err(), Error::Stopped);
    assert!(steps.next().is_none());
    assert_eq!(calls.swap(0, Ordering::Relaxed), 901);

    assert_eq!(rater.rate(&grid(EASTER_MONSTER)), Err(Error::Stopped));
    let again = rater.rate(&grid(EASTER_MONSTER)).unwrap().rated().unwrap();
    assert_eq!(numbers(again), "11.6,11.6,10.8");
}

#[test]
fn only_puzzles_with_one_solution_are_rated() {
    let puzzle = grid(ESCARGOT);
    assert_eq!(rate(&Grid::EMPTY), Err(Error::Multiple));
    // The solution begins 162.
    assert_eq!(rate(&with_digit(&puzzle, 1, 2)), Err(Error::Unsolvable));
    let clash = rate(&with_digit(&puzzle, 1, 1)).unwrap_err();
    assert_eq!(clash.to_string(), "digit 1 is twice in one row, at r1c1 and r1c2");

    let right = solution(&puzzle);
    for wrong in [puzzle, with_digit(&right, 1, 2), solution(&grid(EASTER_MONSTER))] {
        assert_eq!(Rater::new().rate_solved(&puzzle, &wrong), Err(Error::WrongSolution));
    }
}

#[test]
fn a_false_promise_of_uniqueness_does_no_harm() {
    let mut rater = Rater::new().with_max("9.4".parse().unwrap());
    for (puzzle, _) in rated().step_by(3) {
        let (first, _) = puzzle.givens().next().unwrap();
        let loose = with_digit(&puzzle, first.index(), 0);
        let verdict = rater.rate_solved(&loose, &solution(&puzzle));
        assert!(matches!(verdict, Ok(_) | Err(Error::Multiple)), "{loose}");
    }
}

#[test]
fn full_and_nearly_full_grids() {
    let full = solution(&grid(ESCARGOT));
    let rated = rate(&full).unwrap();
    assert_eq!((numbers(rated).as_str(), rated.technique.name()), ("0.0,0.0,0.0", "none"));
    let rated = rate(&with_digit(&with_digit(&full, 0, 0), 1, 0)).unwrap();
    assert_eq!((numbers(rated).as_str(), rated.technique.name()), ("1.0,1.0,1.0", "last-cell"));
}

#[test]
fn ratings_read_and_display_in_tenths() {
    for (text, shown) in [("7.2", "7.2"), ("7", "7.0"), ("0.0", "0.0"), ("11.90", "11.9")] {
        assert_eq!(text.parse::<Rating>().unwrap().to_string(), shown);
    }
    for text in ["", "7.", ".5", "7.25", "-1", "20.1", "300", "7,2", "hard", "1e1"] {
        assert!(text.parse::<Rating>().is_err(), "{text}");
    }
    assert_eq!(f64::from(Rating::from_tenths(72).unwrap()), 7.2);
    assert_eq!(format!("{:>5}", Rating::MAX), " 20.0");
}

#[test]
fn difficulties_divide_the_scale_at_the_documented_cuts() {
    let cuts = [
        ("easy", "0.0", "1.5"),
        ("medium", "1.6", "2.9"),
        ("hard", "3.0", "6.4"),
        ("expert", "6.5", "7.4"),
        ("extreme", "7.5", "20.0"),
    ];
    for (difficulty, (name, lowest, highest)) in Difficulty::ALL.into_iter().zip(cuts) {
        let (lowest, highest): (Rating, Rating) =
            (lowest.parse().unwrap(), highest.parse().unwrap());
        assert_eq!(name.parse(), Ok(difficulty));
        assert_eq!(difficulty.ratings(), lowest..=highest);
        assert_eq!([lowest.difficulty(), highest.difficulty()], [difficulty; 2]);
    }
}
