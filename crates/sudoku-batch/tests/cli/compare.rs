//! `compare` on small stand-in solvers. No verdict here is close: the statistics have unit tests.

use std::process::Command;
use std::time::{Duration, Instant};

use crate::{BINARY, Ran, Sandbox, dataset, head};

/// With this, only answers can fail the gate.
const ANY_SPEED: &str = "--tolerance 10000";

/// A sandbox with `in.csv`, and the shell scripts `right` and `scripts`. In them, `solve` is ours.
pub fn with_solvers(puzzles: &str, scripts: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(&[("in.csv", puzzles)]);
    for (name, body) in scripts.iter().chain(&[("right", r#"solve "$@""#)]) {
        let script =
            format!("#!/bin/sh\nB='{BINARY}'\nsolve() {{ \"$B\" solve -q \"$@\"; }}\n{body}\n");
        std::fs::write(sandbox.path("script"), script).unwrap();
        // Copied by another process: a file that this one has had open for writing may be "busy".
        let mut install = Command::new("install");
        assert!(install.args(["script", name]).current_dir(&sandbox.0).status().unwrap().success());
    }
    sandbox
}

/// A solver that reads stdin, and takes so many seconds for each puzzle.
pub fn sleeper(seconds: f64) -> String {
    format!("while read -r puzzle; do sleep {seconds}; echo \"$puzzle\"; done | solve")
}

fn commands(sandbox: &Sandbox, old: &str, new: &str, flags: &str) -> Ran {
    sandbox.run(&format!("compare --commands '{old}' '{new}' in.csv --json c.json {flags}"))
}

fn puzzle_on_line(puzzles: &str, line: usize) -> &str {
    &puzzles.lines().nth(line - 1).unwrap()[..81]
}

#[test]
fn echoing_the_input_is_no_answer_even_if_the_file_has_them() {
    let puzzles = head("hard", 1);
    commands(&with_solvers(&puzzles, &[]), "./right {}", "cat {}", "")
        .exits(1)
        .prints("Verdict: **wrong answer**")
        .prints(&format!("gave no solution to {} (line 2 of in.csv)", puzzle_on_line(&puzzles, 2)));
}

#[test]
fn solvers_that_read_stdin_get_the_puzzles() {
    let scripts = [("quick", &*sleeper(0.01)), ("slow", &*sleeper(0.06))];
    let sandbox = with_solvers(&head("easy", 4), &scripts);
    commands(&sandbox, "./quick", "./slow", "--time 100").exits(1).prints("**regression**");
}

#[test]
fn a_binary_that_works_only_for_an_output_file_fails() {
    let lazy = r#"case "$*" in *" -o "*) exec "$B" "$@";; esac"#;
    with_solvers(&head("hard", 5), &[("lazy", lazy)])
        .run(&format!("compare '{BINARY}' lazy in.csv"))
        .exits(1)
        .prints("NEW gave no solution to");
}

#[test]
fn a_fault_in_both_binaries_fails_and_its_fix_passes() {
    let puzzles = head("hard", 20);
    let puzzle = puzzle_on_line(&puzzles, 9);
    let pattern = puzzle.replace('.', "[.]");
    let faulty = format!(r#""$B" "$@" | sed 's/^\({pattern}\),.*/\1,,unsolvable/'; exit 1"#);
    let sandbox = with_solvers(&puzzles, &[("faulty", &faulty)]);
    let mistake =
        format!(r#"status "unsolvable", and not "solved", to {puzzle} (line 9 of in.csv)"#);
    sandbox.run("compare faulty faulty in.csv").exits(1).prints(&format!("NEW gave the {mistake}"));
    sandbox
        .run(&format!("compare faulty '{BINARY}' in.csv"))
        .exits(0)
        .prints("better")
        .prints(&format!("OLD gave the {mistake}"));
}

#[test]
fn a_solver_a_million_times_slower_gets_a_verdict() {
    let sandbox = with_solvers(&dataset("easy"), &[("slow", &sleeper(0.02))]);
    commands(&sandbox, "./slow", "./slow", &format!("--time 12 {ANY_SPEED}"))
        .exits(0)
        .prints("of the 2,000 puzzles");
    assert!(sandbox.json("c.json")["findings"][0]["puzzles"].as_u64().unwrap() < 100);
}

#[test]
fn another_search_order_is_no_regression() {
    let other = r#"exec "$B" "$@" --backend reference"#;
    let sandbox = with_solvers(&head("multiple", 20), &[("other", other)]);
    let solutions = |flags| sandbox.run(&format!("solve in.csv {flags}")).column("solution");
    assert_ne!(solutions(""), solutions("--backend reference"));
    sandbox.run(&format!("compare other '{BINARY}' in.csv {ANY_SPEED} --json c.json")).exits(0);
    assert!(sandbox.json("c.json")["findings"][0]["pairs"].as_array().unwrap().len() >= 8);
}

#[test]
fn a_binary_must_prove_uniqueness() {
    with_solvers(&head("hard", 5), &[("hasty", r#"exec "$B" "$@" --first"#)])
        .run(&format!("compare '{BINARY}' hasty in.csv"))
        .exits(1)
        .prints(r#"status "found""#);
}

#[test]
fn a_solver_that_is_wrong_only_in_later_runs_fails() {
    let tiring = r#"echo >>runs; [ $(wc -l <runs) -gt 24 ] || solve"#;
    let sandbox = with_solvers(&head("hard", 5), &[("tiring", tiring)]);
    // Three sets need over 24 runs.
    commands(&sandbox, "./right", "./tiring", "in.csv in.csv").exits(1).prints("wrong answer");
}

#[test]
fn the_new_solver_is_checked_on_puzzles_that_the_pairs_did_not_reach() {
    let puzzles = head("easy", 1000);
    let forgetful = format!("grep -vF {} | solve", puzzle_on_line(&puzzles, 500));
    let sandbox = with_solvers(&puzzles, &[("slow", &sleeper(0.1)), ("forgetful", &forgetful)]);
    commands(&sandbox, "./slow", "./forgetful", "").exits(1).prints("(line 500 of in.csv)");
}

#[test]
fn answers_may_be_in_a_file_and_in_any_layout() {
    let nine_lines = r#"solve "$1" | sed 1d | cut -d, -f2 | sed 's/$/ /' | fold -w9 >"$2""#;
    let sandbox = with_solvers(&head("hard", 5), &[("nine", nine_lines)]);
    commands(&sandbox, "./right", "./nine {} {out}", &format!("--time 8 {ANY_SPEED}")).exits(0);
    commands(&sandbox, "./right", "./nine {} /dev/null", "").exits(1).prints("no full grid");
}

#[test]
fn a_command_gets_the_blanks_of_the_file_or_the_file_itself() {
    let zeros = head("hard", 5).replace('.', "0");
    let sandbox = with_solvers(&zeros, &[("keep", "tee given | solve")]);
    let given = |flags: &str| {
        commands(&sandbox, "./right", "./keep", &format!("{flags} {ANY_SPEED}")).exits(0);
        sandbox.read("given")
    };
    assert!(given("").lines().all(|line| line.len() == 81 && line.contains('0')));
    assert!(given("--blank .").lines().all(|line| line.len() == 81 && line.contains('.')));
    assert_eq!(given("--as-is"), zeros);
}

#[test]
fn an_unchecked_result_says_so() {
    let sandbox = with_solvers(&head("hard", 5), &[]);
    commands(&sandbox, "true", "false", &format!("--no-check --allow-exit 1 {ANY_SPEED}"))
        .exits(0)
        .prints("answers not checked");
    assert_eq!(sandbox.json("c.json")["answers_checked"], false);
}

#[test]
fn nothing_passes_for_want_of_something_to_compare() {
    commands(&with_solvers(&head("hard", 5), &[]), "cat", "./right", "")
        .exits(2)
        .says("`cat` is no baseline");
    commands(&with_solvers(&head("unsolvable", 5), &[]), "true", "true", "")
        .exits(2)
        .says("cannot be checked");
}

#[test]
fn a_command_that_fails_hangs_or_spoils_its_input_is_an_error() {
    let scripts = [("fails", "echo oops >&2; exit 7"), ("spoils", r#"solve "$1"; echo >>"$1""#)];
    let sandbox = with_solvers(&head("hard", 5), &scripts);
    let error = |new, flags| commands(&sandbox, "./right", new, flags).exits(2);
    error("./fails", "").says("`./fails` failed (exit status: 7): oops");
    error("no-such-program", "").says("`no-such-program`");
    error("./spoils {}", "").says("changed its input");
    error("sleep 600", "--timeout 2").says("did not finish 1 puzzle in 2.00 s");
    error("sleep 600", "--time 8").says("did not finish a run on in.csv");
}

#[test]
fn the_budget_ends_a_run_and_the_verdict_says_what_to_change() {
    let (sandbox, started) = (with_solvers(&head("hard", 5), &[]), Instant::now());
    commands(&sandbox, "sleep 600", "sleep 600", "--time 0.2")
        .exits(3)
        .prints("Verdict: **too slow to tell**")
        .prints("Try --time");
    assert!(started.elapsed() < Duration::from_secs(300));
}
