//! `score`, and what `check`, `solve` and `select` make of a model's answers.

use rand::RngExt;
use serde_json::{Value, json};
use sudoku_core::seeded_rng;

use crate::{PUZZLE, SOLUTION, Sandbox, column, head, pipe};

fn lines(grid: &str, row: impl Fn(usize, Vec<String>) -> String) -> String {
    let cells = |index: usize| grid[9 * index..][..9].chars().map(String::from).collect();
    (0..9).map(|index| row(index, cells(index)) + "\n").collect()
}

/// A grid in one of the ways that models write it.
fn written(grid: &str, way: usize) -> String {
    match way {
        0 => grid.into(),
        1 => format!("**{grid}**."),
        2 => format!("```\n{}```", lines(grid, |_, row| row.join(" "))),
        3 => format!(
            "| | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 |\n{}|\n{}",
            "|---".repeat(10),
            lines(grid, |index, row| format!("| **{}** | {} |", index + 1, row.join(" | ")))
        ),
        4 => format!(
            "{{\"grid\": [\n{}]}}",
            lines(grid, |_, row| format!("  [{}],", row.join(", ").replace('.', "0")))
        ),
        5 => lines(grid, |index, row| format!("Row {}: {}", index + 1, row.join(", "))),
        _ => lines(grid, |index, row| {
            let boxes: Vec<_> = row.chunks(3).map(|cells| cells.join(" ")).collect();
            format!(
                "{}{}",
                if index % 3 == 0 { "------+-------+------\n" } else { "" },
                boxes.join(" | ")
            )
        }),
    }
}

const PROSE: [&str; 5] = [
    "Let me think. Row 1 lacks 1, 2, 4, 6, 8 and 9, so r1c3 = 4.",
    "Box 5: 7 6 1 8 5 3 9 2 4",
    "Each row needs the digits 1 2 3 4 5 6 7 8 9",
    "That took 12.5 s, on 2026-06-01.",
    "",
];

#[test]
fn known_answers_in_any_text_give_the_known_score() {
    let (mut rng, mut records, mut expected) = (seeded_rng(12, 0), String::new(), Vec::new());
    let (mut right_cells, mut blank_cells) = (0, 0);
    for line in head("minimal", 1500).lines().skip(1) {
        let (puzzle, solution) = line.split_once(',').unwrap();
        let blanks: Vec<usize> = puzzle.match_indices('.').map(|(cell, _)| cell).collect();
        let mut answer = solution.as_bytes().to_vec();
        let spoilt = rng.random_range(1..6);
        let verdict = ["right", "right", "wrong", "unreadable", "missing"][rng.random_range(0..5)];
        if verdict == "wrong" {
            let is_unfinished = rng.random();
            blanks[..spoilt].iter().for_each(|&cell| {
                answer[cell] = if is_unfinished { b'.' } else { b'1' + (answer[cell] - b'0') % 9 }
            });
        }
        let mut pick = |count: usize| rng.random_range(0..count);
        let answer = written(str::from_utf8(&answer).unwrap(), pick(7));
        let [echo, attempt] = [puzzle, SOLUTION].map(|grid| written(grid, pick(7)));
        let [before, after] = [(); 2].map(|()| PROSE[pick(5)]);
        let reply = match (verdict, pick(4)) {
            ("missing", way) => [Value::Null, "".into(), " ".into(), "N/A".into()][way].clone(),
            ("unreadable", 0) => format!("{echo}\n<answer>{}</answer>", &solution[1..]).into(),
            ("unreadable", _) => format!("{before}\nI give up.\n{after}").into(),
            (_, 0) => answer.into(),
            (_, 1) => format!("{before}\n{answer}\n{after}").into(),
            (_, 2) => format!("The puzzle:\n{echo}\n{before}\nA try:\n{attempt}\nNo. Finally:\n\n{answer}\n\n{after}").into(),
            _ => format!("{echo}\n{before}\n<answer>\n{answer}\n</answer>\nI first had:\n{attempt}").into(),
        };
        records += &format!("{}\n", json!({"puzzle": puzzle, "reply": reply, "expected": verdict}));
        expected.push(verdict);
        blank_cells += blanks.len();
        right_cells += match verdict {
            "right" => blanks.len(),
            "wrong" => blanks.len() - spoilt,
            _ => 0,
        };
    }

    let sandbox = Sandbox::with(&[("in.jsonl", &records)]);
    for answers in ["--answers reply", "--predictions in.jsonl -j 3"] {
        sandbox
            .run(&format!("score in.jsonl {answers} --by expected -o rows.csv --report r.json"))
            .exits(0)
            .prints("█");
        let verdicts = column(&sandbox.read("rows.csv"), "verdict");
        let difference = (0..expected.len()).find(|&row| verdicts[row] != expected[row]);
        assert_eq!(difference.map(|row| (&verdicts[row], records.lines().nth(row))), None);
        let (report, right) = (
            sandbox.json("r.json"),
            expected.iter().filter(|&&verdict| verdict == "right").count(),
        );
        assert_eq!(report["accuracy"], right as f64 / 1500.0);
        assert_eq!(report["cell_accuracy"], right_cells as f64 / blank_cells as f64);
        assert_eq!(
            report["by"]["expected"][1],
            json!({"value": "right", "accuracy": 1.0, "accuracy_interval": report["by"]["expected"][1]["accuracy_interval"], "cell_accuracy": 1.0, "right": right, "wrong": 0, "unreadable": 0, "missing": 0, "scored": right, "unscored": 0, "right_cells": report["by"]["expected"][1]["blank_cells"], "blank_cells": report["by"]["expected"][1]["right_cells"]})
        );
    }
}

#[test]
fn a_wrong_answer_has_its_reason_and_a_bad_puzzle_counts_against_nobody() {
    let clash = PUZZLE.replacen('.', "5", 1);
    let (changed, repeated) = (SOLUTION.replacen('5', "1", 1), SOLUTION.replacen("534", "535", 1));
    let input = format!(
        "puzzle,p\n{PUZZLE},{PUZZLE}\n{PUZZLE},{changed}\n{PUZZLE},{repeated}\n{clash},{SOLUTION}\noops,{SOLUTION}\n"
    );
    let ran = pipe("score --answers p -o -", &input).exits(0).says(":6: malformed");
    assert_eq!(
        ran.column("reason"),
        [
            "unfinished: r1c3 r1c4 r1c6 r1c7 and 47 more",
            "changes a given: r1c1",
            "breaks a rule: digit 5 is twice in one row, at r1c1 and r1c3",
            "the puzzle is invalid",
            "the puzzle is malformed"
        ]
    );
    assert_eq!(ran.column("right_cells"), ["0", "51", "50", "", ""]);
    assert_eq!(ran.column("grid_read")[1], changed);
    let unnamed = format!("a,b\n{},{PUZZLE}\n", PUZZLE.replacen('.', "4", 1));
    assert_eq!(pipe("score --answers a -o -", &unnamed).column("right_cells"), ["1"]);
}

#[test]
fn rounding_never_makes_an_extreme_score_look_certain() {
    // For all or none of n rows, Wilson's interval is 3.84 / (n + 3.84) wide: here 0.04%.
    let rows = |answer| format!("puzzle,p\n{}", format!("{PUZZLE},{answer}\n").repeat(10_000));
    pipe("score --answers p", &rows(SOLUTION)).exits(0).prints(" 99.9-100.0%");
    pipe("score --answers p", &rows(PUZZLE)).exits(0).prints(" 0.0-0.1%");
}

#[test]
fn the_interval_is_wilsons() {
    let input = format!(
        "puzzle,p\n{}{}",
        format!("{PUZZLE},{SOLUTION}\n").repeat(10),
        format!("{PUZZLE},\n").repeat(90)
    );
    // From the published tables, for 10 in 100.
    pipe("score --answers p", &input).exits(0).prints("10.0%").prints("5.5-17.4%");
    pipe("check --answers p", &input).exits(1).prints("10 solved, 90 mismatch");
    assert_eq!(pipe("select --answers p --status solved", &input).column("p").len(), 10);
    assert_eq!(
        pipe("solve --answers p", &input).exits(1).says("the answer is missing").column("p").len(),
        100
    );
}

#[test]
fn any_completion_is_right_and_cells_count_against_the_nearest() {
    let (empty, ones) = (".".repeat(81), "1".repeat(81));
    let slip = SOLUTION.replacen('5', "3", 1);
    let input = format!("id,puzzle,p\na,{empty},{SOLUTION}\nb,{empty},{slip}\nc,{empty},{ones}\n");
    let ran = pipe("score --answers p -o -", &input).exits(0);
    assert_eq!(ran.column("verdict"), ["right", "wrong", "wrong"]);
    assert_eq!(ran.column("right_cells"), ["81", "80", "9"]);
    assert_eq!(
        pipe("solve --answers p", &input).column("status"),
        ["multiple", "mismatch", "mismatch"]
    );
    assert_eq!(pipe("select --answers p --verdict right", &input).column("id"), ["a"]);
}

#[test]
fn predictions_are_matched_row_for_row() {
    let puzzles = format!("{PUZZLE}\n").repeat(4);
    let grids = format!("{}\n", lines(SOLUTION, |_, row| row.concat())).repeat(4);
    for (predictions, expected) in [
        (
            format!("\nI give up, sorry\n{SOLUTION}\nIt is {PUZZLE}\n\n"),
            Some("missing unreadable right wrong"),
        ),
        (format!("prediction\n{SOLUTION}\n\n\n{SOLUTION}\n"), Some("right missing missing right")),
        (
            format!("id,solution,response\n{}", format!("1,{SOLUTION},no idea\n").repeat(4)),
            Some("unreadable unreadable unreadable unreadable"),
        ),
        (format!("[\"{SOLUTION}\", null, \"\", \"no\"]"), Some("right missing missing unreadable")),
        ("no\nno\nno\nno\n".into(), Some("unreadable unreadable unreadable unreadable")),
        (grids, Some("right right right right")),
        (format!("{SOLUTION}\n").repeat(3), None),
        (format!("{SOLUTION}\n").repeat(5), None),
    ] {
        let sandbox = Sandbox::with(&[("in.txt", &puzzles), ("p", &predictions)]);
        let ran = sandbox.run("score in.txt --predictions p -o rows.csv");
        match expected {
            Some(expected) => assert_eq!(
                (ran.exits(0).code, column(&sandbox.read("rows.csv"), "verdict").join(" ")),
                (0, expected.into()),
                "{predictions}"
            ),
            None => assert!(
                ran.exits(2).says("in.txt has 4").code == 2 && !sandbox.path("rows.csv").exists()
            ),
        }
    }
}
