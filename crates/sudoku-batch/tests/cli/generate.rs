use crate::{grid, head, pipe};

#[test]
fn a_seed_gives_the_same_bytes_everywhere() {
    for flags in ["-j 1", "-j 7", "--backend portable"] {
        assert_eq!(
            pipe(&format!("generate -n 150 --seed 2 {flags}"), "").exits(0).stdout,
            head("minimal", 150)
        );
    }
}

#[test]
fn the_shipped_sets_start_as_their_commands_make_them() {
    for (name, flags) in [
        ("easy", "--seed 1 --clues 34..38"),
        ("multiple", "--seed 4 --kind multiple"),
        ("unsolvable", "--seed 5 --kind unsolvable"),
    ] {
        assert_eq!(pipe(&format!("generate -n 20 {flags}"), "").stdout, head(name, 20));
    }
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
