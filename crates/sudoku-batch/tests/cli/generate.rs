use std::collections::HashSet;

use crate::{grid, pipe};

#[test]
fn a_seed_gives_the_same_bytes_everywhere() {
    let [one, others @ ..] = ["-j 1", "-j 7", "--backend portable"]
        .map(|flags| pipe(&format!("generate -n 150 --seed 2 {flags}"), "").exits(0).stdout);
    assert!(one.lines().count() == 151 && others.iter().all(|other| *other == one));
    assert!(one.starts_with(&pipe("generate -n 20 --seed 2", "").stdout));
}

#[test]
fn each_kind_has_its_status_and_grids_of_its_own() {
    let mut solutions = HashSet::new();
    for (flags, status) in [
        ("", "solved"),
        ("--clues 34..38", "solved"),
        ("--kind multiple", "multiple"),
        ("--kind unsolvable", "unsolvable"),
    ] {
        let made = pipe(&format!("generate -n 20 --seed 1 {flags}"), "").exits(0);
        assert_eq!(pipe("solve --backend reference", &made.stdout).column("status"), [status; 20]);
        solutions.extend(made.column("solution").into_iter().filter(|each| !each.is_empty()));
    }
    assert_eq!(solutions.len(), 60);
}

#[test]
fn failed_attempts_are_made_up_for_in_the_same_order() {
    let [one, other] = [1, 3].map(|threads| {
        pipe(&format!("generate -n 40 --seed 1 --clues 24 -j {threads}"), "")
            .exits(0)
            .column("puzzle")
    });
    assert!(one == other && one.len() == 40 && one.iter().all(|puzzle| grid(puzzle).clues() == 24));
}

#[test]
fn without_a_seed_each_run_differs_and_names_its_own() {
    assert_ne!(
        pipe("generate -n 1", "").says("with seed ").stdout,
        pipe("generate -n 1", "").stdout
    );
    assert_eq!(pipe("generate -n 0", "").exits(0).stdout, "puzzle,solution\n");
}

#[test]
fn an_impossible_or_hopeless_request_ends_with_a_reason() {
    pipe("generate -n 1 --clues 16", "").exits(2).says("from 17 to 81 clues");
    pipe("generate -n 1 --min-guesses 100000 --patience 0.2", "").exits(2).says("no progress");
}

#[test]
fn each_difficulty_is_made_with_a_symmetry_and_from_grids_of_its_own() {
    let mut solutions = HashSet::new();
    for name in ["easy", "medium", "hard", "expert", "extreme"] {
        let command = format!("generate -n 12 --seed 1 --symmetry rotate180 --difficulty {name}");
        let made = pipe(&format!("{command} -j 1"), "").exits(0);
        assert_eq!(pipe(&format!("{command} -j 3 --backend portable"), "").stdout, made.stdout);
        let rated = pipe("rate", &made.stdout).exits(0);
        assert_eq!(rated.column("difficulty"), [name; 12]);
        assert_eq!(rated.column("er"), made.column("er"));
        for puzzle in made.column("puzzle") {
            let blanks = puzzle.chars().map(|cell| cell == '.');
            assert!(blanks.clone().eq(blanks.rev()));
        }
        solutions.extend(made.column("solution"));
    }
    // These ranges overlap those of the names.
    for range in ["1.5", "..2.9"] {
        let command = format!("generate -n 12 --seed 1 --symmetry rotate180 --rating {range}");
        solutions.extend(pipe(&command, "").column("solution"));
    }
    assert_eq!(solutions.len(), 7 * 12);
}

#[test]
fn a_rating_is_met_or_refused() {
    assert_eq!(pipe("generate -n 5 --rating 4.2", "").exits(0).column("er"), ["4.2"; 5]);
    pipe("generate -n 1 --rating 1.3..1.4", "").exits(2).says("no step of the scale");
    pipe("generate -n 1 --rating 12..", "").exits(2).says("no known puzzle");
    pipe("generate -n 1 --difficulty easy --kind multiple", "").exits(2).says("one solution");
    let hopeless = "generate -n 1 --difficulty extreme --clues 75 --patience 0.2";
    pipe(hopeless, "").exits(2).says("widen the range of ratings");
}
