use crate::{RATED, Sandbox, column, head, mixed, pipe};

const DIFFICULTIES: [&str; 9] =
    ["easy", "medium", "hard", "hard", "expert", "expert", "extreme", "extreme", "extreme"];

#[test]
fn rows_keep_their_columns_and_get_sudoku_explainers_numbers() {
    let sandbox = Sandbox::with(&[]);
    let ran = sandbox.pipe("rate --report r.json", RATED).exits(0).says("extreme  3  33.3%");
    assert!(ran.stdout.starts_with("puzzle,se,er,ep,ed,technique,difficulty,status\n"));
    assert_eq!(ran.column("er"), ran.column("se"));
    assert_eq!([ran.column("ep"), ran.column("ed")], [["1.2"; 9]; 2]);
    assert_eq!(ran.column("technique")[..3], ["hidden-single", "pointing", "naked-triple"]);
    assert_eq!(ran.column("difficulty"), DIFFICULTIES);
    let report = sandbox.json("r.json");
    assert_eq!(report["difficulties"]["hard"], 2);
    assert_eq!(report["ratings"][8], serde_json::json!({"er": 9.0, "rows": 1}));
}

#[test]
fn a_row_above_the_maximum_is_marked_and_is_no_problem() {
    let ran = pipe("rate --max 4.6", RATED).exits(0).says("> 4.6  5");
    assert_eq!(ran.column("er")[3..5], ["4.6", ""]);
    assert_eq!(ran.column("difficulty")[3..5], ["hard", "above"]);
}

#[test]
fn only_a_puzzle_with_one_solution_is_rated() {
    let ran = pipe("rate", &mixed()).exits(1).says("<stdin>:3: multiple");
    let statuses = ["solved", "multiple", "unsolvable", "invalid", "malformed", "mismatch"];
    assert_eq!(ran.column("status"), statuses);
    assert_eq!(ran.column("difficulty"), ["easy", "", "", "", "", "easy"]);
}

#[test]
fn slow_rows_among_fast_ones_keep_their_order() {
    let slow = head("hard", 12);
    let rows = head("easy", 200) + slow.split_once('\n').unwrap().1;
    let [one, three] = [1, 3].map(|threads| pipe(&format!("rate --max 9 -j {threads}"), &rows));
    assert_eq!(three.column("puzzle"), column(&rows, "puzzle"));
    assert_eq!(one.stdout, three.exits(0).stdout);
}

#[test]
fn select_filters_by_difficulty_and_rating() {
    for (flags, chosen) in [
        ("--difficulty easy,expert", &["1.5", "6.5", "7.0"][..]),
        ("--difficulty extreme", &["7.6", "8.4", "9.0"]),
        ("--rating 2.6..4.6", &["2.6", "3.6", "4.6"]),
        ("--rating 8.4..", &["8.4", "9.0"]),
        ("--rating 7", &["7.0"]),
        ("--rating 3.. --difficulty medium,hard", &["3.6", "4.6"]),
        ("--rating ..8.4 --difficulty extreme --sample 100%", &["7.6", "8.4"]),
        ("--where difficulty=hard", &["3.6", "4.6"]),
    ] {
        assert_eq!(
            pipe(&format!("select {flags}"), RATED).exits(0).column("se"),
            chosen,
            "{flags}"
        );
    }
    assert_eq!(pipe("select --rating 0..", &mixed()).column("id"), ["a", "f"]);
}

#[test]
fn a_sample_can_be_stratified_by_a_difficulty_that_the_file_lacks() {
    let rows = RATED.to_owned() + &RATED.split_once('\n').unwrap().1.repeat(9);
    let sample = pipe("select --sample 10% --stratify difficulty --seed 1", &rows).exits(0).stdout;
    let (mut found, mut expected) = (pipe("rate", &sample).column("difficulty"), DIFFICULTIES);
    found.sort();
    expected.sort();
    assert_eq!(found, expected);
}

#[test]
fn score_groups_by_difficulty_from_the_easiest() {
    let solved = pipe("solve", RATED).stdout;
    let table = pipe("score --answers solution --by difficulty", &solved).exits(0).stdout;
    let places = ["easy", "medium", "hard", "expert", "extreme"].map(|name| table.find(name));
    assert!(places[0].is_some() && places.is_sorted(), "{table}");
}
