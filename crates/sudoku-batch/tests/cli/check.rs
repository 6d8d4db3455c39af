use serde_json::json;

use crate::{PUZZLE, SOLUTION, Sandbox, head, mixed, pipe};

#[test]
fn lists_problems_and_then_the_profile() {
    let sandbox = Sandbox::with(&[("in.csv", &mixed())]);
    let ran = sandbox
        .run("check in.csv --report r.json")
        .exits(1)
        .prints("in.csv:6: malformed: character 3 is '+'");
    ran.prints("comma-separated table")
        .prints("answers: 2 of 5 right (40.0%), 1 wrong, 2 missing")
        .prints("█");
    let report = sandbox.json("r.json");
    assert_eq!(report["answers"], json!({"right": 2, "wrong": 1, "missing": 2}));
    assert_eq!(report["problems"].as_array().unwrap().len(), 5);
    for histogram in ["clues", "guesses"] {
        let bars = report[histogram].as_array().unwrap();
        assert_eq!(bars.iter().map(|bar| bar["rows"].as_u64().unwrap()).sum::<u64>(), 5);
    }
}

#[test]
fn any_valid_completion_is_a_right_answer() {
    let ran = pipe("check --max-problems 3", &head("multiple", 200))
        .exits(1)
        .prints("200 of 200 right")
        .says("197 more rows");
    assert_eq!(ran.stdout.matches("more than one solution").count(), 3);
}

#[test]
fn scores_another_column() {
    let input = format!(
        "puzzle,solution,model\n{PUZZLE},{SOLUTION},{SOLUTION}\n{PUZZLE},{SOLUTION},I give up\n"
    );
    pipe("check", &input).exits(0).prints("2 of 2 right");
    pipe("check --answers model", &input).exits(1).prints("1 of 2 right").prints("\"I give up\"");
}
