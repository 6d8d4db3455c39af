use std::collections::BTreeSet;

use sudoku_core::{Backend, Engine, Grid, Search, Stopped, reference, seeded_rng};

use crate::{random_puzzle, simd_engines};

fn list(mut search: Search, engine: &mut Engine) -> Vec<Grid> {
    let mut solutions = Vec::new();
    while !search.is_finished() {
        search.list(engine, &mut solutions);
    }
    solutions
}

fn count(mut search: Search, engine: &mut Engine) -> u64 {
    std::iter::from_fn(|| (!search.is_finished()).then(|| search.count(engine))).sum()
}

#[test]
fn a_list_has_every_solution_once_in_one_order_however_it_is_split() {
    let mut sizes = BTreeSet::new();
    for seed in 0..40 {
        let puzzle = random_puzzle(27 + seed % 20, &mut seeded_rng(seed.into(), 0));
        let expected = reference::search(&puzzle, u64::MAX).solutions();
        sizes.insert(expected);
        let whole = list(Search::new(&puzzle), &mut Engine::default());
        assert_eq!(whole.iter().collect::<BTreeSet<_>>().len() as u64, expected);
        assert!(whole.len() as u64 == expected && whole.iter().all(|each| each.solves(&puzzle)));
        assert_eq!(whole.first(), sudoku_core::solve(&puzzle).solution());

        for mut engine in Backend::available().map(|backend| Engine::new(backend).unwrap()) {
            assert_eq!(count(Search::new(&puzzle), &mut engine), expected);
            for wanted in [0, 7, 600] {
                let parts = Search::new(&puzzle).split(&mut engine, wanted);
                assert!(parts.len() >= wanted.min(whole.len()));
                let counts = parts.iter().map(|part| count(part.clone(), &mut engine));
                assert_eq!(counts.sum::<u64>(), expected);
                assert!(
                    parts.into_iter().flat_map(|part| list(part, &mut engine)).eq(whole.clone())
                );
            }
        }
    }
    assert!(sizes.contains(&0) && sizes.contains(&1) && sizes.last() > Some(&2000), "{sizes:?}");
}

#[test]
fn an_endless_list_comes_in_slices_with_the_same_start_on_every_backend() {
    let starts: BTreeSet<_> = simd_engines()
        .map(|mut engine| {
            let (mut search, mut solutions) = (Search::new(&Grid::EMPTY), Vec::new());
            while solutions.len() < 50_000 {
                search.list(&mut engine, &mut solutions);
            }
            solutions[..50_000].to_vec()
        })
        .collect();
    assert_eq!(starts.len(), 1);
}

#[test]
fn an_endless_count_can_be_stopped() {
    for mut engine in Backend::available().map(|backend| Engine::new(backend).unwrap()) {
        let (mut outcomes, mut calls) = (Vec::new(), 0..3);
        let keep_going = || calls.next().is_some();
        let result = engine.count_all_while(&[Grid::EMPTY], u64::MAX, &mut outcomes, keep_going);
        assert_eq!((result, outcomes.len()), (Err(Stopped), 0));
    }
}

/// Counts this large come from multiplying the layouts of bands, which the others never do.
#[test]
fn a_large_count_agrees_with_visiting_every_solution() {
    let puzzles = (0..).map(|seed| random_puzzle(21, &mut seeded_rng(seed, 1)));
    let visited = puzzles.map(|puzzle| (puzzle, sudoku_core::count_solutions(&puzzle, 400_000)));
    let large = visited.filter(|(_, outcome)| (20_000..400_000).contains(&outcome.solutions()));
    for (puzzle, outcome) in large.take(8) {
        for mut engine in simd_engines() {
            assert_eq!(count(Search::new(&puzzle), &mut engine), outcome.solutions(), "{puzzle}");
        }
    }
}
