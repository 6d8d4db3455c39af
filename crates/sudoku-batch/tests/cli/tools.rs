//! `dedupe`, `augment` and `select`.

use std::collections::HashSet;

use crate::{Sandbox, column, dataset, grid, head, mixed, pipe};

#[test]
fn augmented_answers_solve_their_puzzles_and_other_columns_come_along() {
    let ran = pipe("augment --copies 3 --seed 1", &mixed())
        .exits(1)
        .says("16 written")
        .says(":6: malformed");
    assert_eq!(ran.column("id").concat(), "aaabbbcccdddefff");
    let (puzzles, answers) = (ran.column("puzzle"), ran.column("solution"));
    assert!((0..6).all(|row| grid(&answers[row]).solves(&grid(&puzzles[row]))));
    assert_eq!(puzzles.iter().collect::<HashSet<_>>().len(), 16);
}

#[test]
fn augment_depends_on_the_seed_and_on_nothing_else() {
    let input = dataset("minimal");
    let expected = pipe("augment --copies 2 --seed 1 -j 1", &input).stdout;
    assert!(
        pipe(
            "augment --copies 2 --seed 1 -j 5",
            &format!("# comment\r\n{}", input.replace('\n', "\r\n"))
        )
        .stdout
            == expected.replace('\n', "\r\n")
    );
    assert!(pipe("augment --copies 2 --seed 2", &input).stdout != expected);
    pipe("check", &expected).exits(0).prints("6,000 of 6,000 right");
}

#[test]
fn dedupe_keeps_the_first_of_each_group_whatever_its_status() {
    let input = [head("minimal", 300), head("multiple", 300), head("unsolvable", 300)].concat();
    let copies = pipe("augment --copies 4 --seed 1", &input).stdout;
    let firsts: Vec<_> = column(&copies, "puzzle").into_iter().step_by(4).collect();
    assert_eq!(
        pipe("dedupe", &copies).exits(0).says("900 kept, 2,700 duplicates").column("puzzle"),
        firsts
    );
    assert!(pipe("dedupe --exact", &copies.repeat(2)).exits(0).stdout == copies);
}

#[test]
fn dedupe_reports_the_overlap_and_what_each_dropped_row_duplicates() {
    let train = pipe(
        "augment --copies 1 --seed 1",
        &mixed()
            .lines()
            .take(4)
            .filter(|line| !line.starts_with('a'))
            .collect::<Vec<_>>()
            .join("\n"),
    );
    let sandbox =
        Sandbox::with(&[("test.csv", &(mixed() + "g,=1+1,\n")), ("train.csv", &train.stdout)]);
    let ran = sandbox
        .run("dedupe test.csv --against train.csv --removed gone.csv --report r.json")
        .exits(1)
        .says("2 overlap");
    assert_eq!(ran.column("id"), ["a", "d", "e", "g"]);
    let removed = ["id", "line", "duplicate_of_file", "duplicate_of_line"]
        .map(|name| column(&sandbox.read("gone.csv"), name).join(" "));
    assert_eq!(removed, ["b c f", "3 4 7", "train.csv train.csv test.csv", "2 3 2"]);
    assert_eq!(sandbox.json("r.json")["overlap"], 2);
}

#[test]
fn select_applies_every_filter() {
    let ids = |flags: &str| pipe(&format!("select {flags}"), &mixed()).column("id").concat();
    assert_eq!(ids("--status solved,Mismatch"), "af");
    assert_eq!(ids("--status malformed"), "e");
    assert_eq!(ids("--clues 30..31"), "adf");
    assert_eq!(ids("--clues 30..31 --status invalid --guesses 0"), "d");
    assert_eq!(ids("--guesses 1.. --status solved,multiple"), "b");
}

#[test]
fn the_chosen_rows_and_the_rest_are_the_input_in_order() {
    let input = dataset("minimal");
    let sandbox = Sandbox::with(&[("in.csv", &input)]);
    for seed in 0..3 {
        for (flags, size) in [
            ("--guesses 2..", None),
            ("--sample 700", Some(700)),
            ("--clues ..24 --sample 9", Some(9)),
            ("--sample 0", Some(0)),
            ("--sample 9999", Some(3000)),
        ] {
            let chosen = sandbox
                .run(&format!("select in.csv {flags} --seed {seed} --rest rest.csv -j 3"))
                .exits(0)
                .stdout;
            let is_chosen: HashSet<_> = chosen.lines().skip(1).collect();
            let (expected, rest): (Vec<_>, Vec<_>) =
                input.lines().partition(|line| is_chosen.contains(line));
            assert!(
                chosen.lines().skip(1).eq(expected) && sandbox.read("rest.csv").lines().eq(rest),
                "{flags}"
            );
            assert!(size.is_none_or(|size| size == is_chosen.len()));
            assert!(
                sandbox.run(&format!("select in.csv {flags} --seed {seed} -j 1")).stdout == chosen
            );
        }
    }
}
