//! One small file of each kind that is easy to misread, and what it must give.

use std::io::Cursor;

use sudoku_io::{Delimiter, ReadOptions, Reader, SourceKind};

use crate::scanner::{boxed, cells, nested};
use crate::{file, open, pairs, read, refusal, rows_of};

/// Fills in a template. `P0` to `P4` are puzzles and `S0` to `S4` their solutions, on one line. `G`
/// and `H` are the same on nine lines, `E` is a puzzle on nine escaped lines, and `L` and `M` are lists.
fn filled(template: &str) -> String {
    pairs(5).into_iter().enumerate().fold(
        template.to_owned(),
        |text, (index, (puzzle, solution))| {
            let [lines, full_lines] = [puzzle, solution].map(|grid| boxed(grid, ".", " ", " ", ""));
            let [list, full_list] = [puzzle, solution].map(|grid| nested(grid, "-1", ", ", ", "));
            let forms = [
                ("P", puzzle),
                ("S", solution),
                ("G", &lines),
                ("H", &full_lines),
                ("E", &lines.replace('\n', "\\n")),
                ("L", &list),
                ("M", &full_list),
            ];
            forms
                .iter()
                .fold(text, |text, (letter, form)| text.replace(&format!("{letter}{index}"), form))
        },
    )
}

/// Each row as `P0`, `P0+S1` or, if it is malformed, `!` and its line.
fn summary(template: &str, options: &ReadOptions) -> String {
    let name = |grid: &str| {
        let named = pairs(5)
            .into_iter()
            .enumerate()
            .flat_map(|(index, (p, s))| [(p, format!("P{index}")), (s, format!("S{index}"))]);
        named.into_iter().find(|(known, _)| *known == grid).map_or("?".into(), |(_, name)| name)
    };
    let reader = Reader::from_stream("in", Cursor::new(filled(template)), options);
    let rows = match reader.and_then(|reader| rows_of(&reader, 4096)) {
        Ok(rows) => rows,
        Err(error) => return error.to_string(),
    };
    let row = |row: &crate::Row| match (&row.puzzle, &row.answer) {
        (Ok(puzzle), Some(answer)) => format!("{}+{}", name(puzzle), name(answer)),
        (Ok(puzzle), None) => name(puzzle),
        (Err(_), _) => format!("!{}", row.line),
    };
    rows.iter().map(row).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_all(cases: &[(&str, &str)]) {
    let outcomes = cases.iter().map(|&(template, expected)| {
        (template, expected, summary(template, &ReadOptions::default()))
    });
    let is_refusal = |expected: &str, got: &str| {
        got.starts_with("in") && expected.starts_with('~') && got.contains(&expected[1..])
    };
    let failures: Vec<_> = outcomes
        .filter(|(_, expected, got)| got != expected && !is_refusal(expected, got))
        .map(|case| format!("{case:?}"))
        .collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn no_row_vanishes() {
    assert_all(&[
        ("id,puzzle\n# 1,P0\n#,P1\n//a/b,P2\n", "P0 P1 P2"),
        ("# 1,P0\n# 2,P1\n", "P0 P1"),
        ("# 1 P0\n# 2 P1\n", "P0 P1"),
        ("id,puzzle\n1,P0\n# 2,\n3,P1\n", "P0 !3 P1"),
        ("puzzle,solution\nP0,S0\n#NAME?,S1\n#VALUE!,\nP2,S2\n", "P0+S0 !3 !4 P2+S2"),
        ("puzzle\nP0\n#NAME?\n\"\"\nP1\n", "P0 !3 !4 P1"),
        ("P0\n#NAME?\n4.30021E+78\nP1\n", "P0 !2 !3 P1"),
        ("id,puzzle,source\n0,,sudoku\n1,P0,sudoku\n", "!2 P0"),
        ("0,,sudoku\n1,P0,sudoku\n2,P1,sudoku\n", "!1 P0 P1"),
        ("hard,,\neasy,P0,S0\neasy,P1,S1\n", "!1 P0+S0 P1+S1"),
        ("sep=,\nP0,S0\n", "P0+S0"),
        ("..3.2.6..9..3\nP0\nP1\n", "!1 P0 P1"),
        ("level,puzzle,solution\neasy,P0,S0\nhard,,\nhard\neasy,P1,S1\n", "P0+S0 !3 !4 P1+S1"),
        ("id,puzzle,note\n0,P0,a\n1,P1,b2,P2,c\n3,P3,d\n", "P0 !3 P3"),
        ("puzzle,solution\nP0,S0\nP1,S1P2,S2\nP3,S3\n", "P0+S0 !3 P3+S3"),
        ("P0\nP1P2\nP3\n", "P0 !2 P3"),
        ("id,puzzle,note\n0,P0,a\n1,P1,\"\n2,P2,b\n3,P3,\"\n4,P4,c\n", "P0 !3 P4"),
        ("puzzle,note\nP0,a\nP1,\"\nP2,\"\nP3,c\n", "P0 !3 P3"),
        ("P0\nP1\n\nG2\nG3", "P0 P1 P2 P3"),
        ("\u{feff}P0\r\n\u{feff}P1\r\n", "P0 P1"),
        ("# P0\nP1\n//P2\n# see also: P3\n", "P1 P3"),
        ("puzzle,solution\n#P0,S0\nP1,S1\n", "P1+S1"),
    ]);
}

#[test]
fn answers_are_never_solved_or_left_unchecked() {
    assert_all(&[
        ("board,solution\n2e2e2e2e342e2e362e38372e34392e312e,S0\n", "~no puzzle found"),
        ("Mi4uNC4uNi44Ny40Oi4xLg==,S0\nMi4uNC4uNi44Ny40Oi4yLg==,S1\n", "~no puzzle found"),
        ("id,solution\n1,S0\n2,S1\n", "~named like answers"),
        ("solved_board,initial_board\nS0,P0\n", "P0+S0"),
        ("S0\nS1\n", "S0 S1"),
        ("id,grid\n1,S0\n2,S1\n", "S0 S1"),
        ("puzzle,prediction,solution\nP0,S1,S0\n", "P0+S0"),
        ("P0,\nP1,\nP2,S2\n", "P0 P1 P2+S2"),
    ]);
    let late = |head: &str, early: &str, last: &str| {
        read(file(900, head, |_, p, _| early.replace('@', p)) + &filled(last)).pop().unwrap()
    };
    for head in ["puzzle,solution\n", "puzzle,target\n"] {
        assert_eq!(late(head, "@,NA\n", "P0,S1\n").answer, Some(filled("S1")));
    }
    assert_eq!(
        late("", "{\"puzzle\":\"@\",\"answer\":null}\n", r#"{"puzzle":"P0","answer":"S1"}"#).answer,
        Some(filled("S1"))
    );
    for (early, last) in [
        ("{\"puzzle\":\"@\"}\n", r#"{"puzzle":"P0","solution":"S1"}"#),
        ("@,NA\n", "P0,S1\n"),
        ("@\n", "P0\nS0\n"),
    ] {
        assert!(late("", early, last).puzzle.is_err(), "{last}");
    }
}

#[test]
fn a_puzzle_and_the_grid_after_it_are_one_row() {
    assert_all(&[
        ("P0\nS0\nP1\nS2\nP3\nS3\n", "P0+S0 P1+S2 P3+S3"),
        ("G0\nH0\nLevel: easy\nG1\nH1\n", "P0+S0 P1+S1"),
        ("G0H0G1H1", "P0+S0 P1+S1"),
        ("P0\nS0\nP1\nNo solution.\nP2\nS2\n", "P0+S0 P1 P2+S2"),
        ("P0\nS0\nS1\nP2\nS2\n", "P0+S0 !3 P2+S2"),
        ("S0\nP0\nS1\nP1\n", "P0+S0 P1+S1"),
        ("Puzzle: P0\nSolution: S0\nPuzzle: P1\nSolution: S1\n", "P0+S0 P1+S1"),
        ("kind,grid\npuzzle,P0\nsolution,S0\npuzzle,P1\nsolution,S1\n", "P0+S0 P1+S1"),
        ("puzzle\nP0\nS0\nP1\nS1\n", "P0+S0 P1+S1"),
        ("puzzle,solution\nP0\nS0\nP1\nS1\n", "P0+S0 P1+S1"),
        ("P0\nP1\nSolutions\nS0\nS1\n", "~:4: the full grids from here on"),
        (r#"["P0", "S0", "P1", "S1"]"#, "P0+S0 P1+S1"),
        (
            "{\"text\": \"Puzzle: P0 Solution: S0\"}\n{\"text\": \"Puzzle: P1 Solution: S2\"}\n",
            "P0+S0 P1+S2",
        ),
    ]);
}

#[test]
fn grids_are_found_inside_other_text() {
    assert_all(&[
        ("{\"question\": \"Fill in:\\nE0Use 9 lines.\", \"answer\": \"S0\"}\n", "P0+S0"),
        (
            "prompt,completion\n\"Fill in:\nG0\",\"Sure:\nH0\"\n\"Fill in:\nG1\",I cannot.\n",
            "P0+S0 P1+?",
        ),
        (
            r#"{"messages": [{"role": "system", "content": "Hi"}, {"role": "user", "content": "E0"}, {"role": "assistant", "content": "<answer>S0</answer>"}]}
{"messages": [{"role": "user", "content": "Solve P1"}, {"role": "assistant", "content": "P1 gives S2"}]}"#,
            "P0+S0 P1+S2",
        ),
        (
            "<?xml version=\"1.0\"?>\n<opensudoku>\n<name>a</name><game data=\"P0\"/><game data=\"P1\"/>\n</opensudoku>\n",
            "P0 P1",
        ),
        ("<!DOCTYPE html>\n<p>P0</p>\n", "P0"),
        ("INSERT INTO t (a, b) VALUES\n(1, 'P0'),\n(2, 'P1');\n", "P0 P1"),
        ("INSERT INTO t VALUES (1,'P0','S0'),(2,'P1','S1');\n", "P0+S0 P1+S1"),
        ("# Notes\n\nOne is `P0`.\n\n```\nG1```\n", "P0 P1"),
        (
            "# Notes\n\nSome text.\n\n| id | puzzle |\n|---|---|\n| 1 | `P0` |\n| 2 | `P1` |\n\nThat is all.\nGoodbye.\n",
            "P0 P1",
        ),
        ("https://example.org/?p=P0&x=1\nhttps://example.org/play/P1\n", "P0 P1"),
        (
            "2026-01-02 12:00:01,123 INFO start\n2026-01-02 12:00:01,124 INFO puzzle P0\n2026-01-02 12:00:02,001 INFO puzzle P1\n",
            "P0 P1",
        ),
        ("Solve P0. Then solve P1.\n", "P0 P1"),
        ("[12:00] got P0\n[12:01] idle\n", "P0"),
        ("2026-06-01\nG02026-06-02\nG1", "P0 P1"),
        ("1\nG0\n2\nG1", "P0 P1"),
        ("puzzles = [\n    'P0',\n    'P1',\n]\n", "P0 P1"),
        ("{'puzzle': 'P0', 'solution': 'S0'}\n", "P0+S0"),
    ]);
}

#[test]
fn json_is_read_as_people_shape_it() {
    assert_all(&[
        (
            r#"{"easy": [{"puzzle": "P0", "solution": "S0"}], "hard": [{"puzzle": "P1", "solution": "S2"}]}"#,
            "P0+S0 P1+S2",
        ),
        (r#"{"easy": ["P0", null, "P1"], "hard": ["P2"], "version": 2}"#, "P0 !1 P1 P2"),
        (r#"{"a1": L0, "a2": L1}"#, "P0 P1"),
        (r#"{"7": {"board": L0, "answer": M0}, "8": {"board": L1, "answer": M2}}"#, "P0+S0 P1+S2"),
        (r#"{"easy": {"1": "P0", "2": "P1"}, "hard": {"1": "P2"}}"#, "P0 P1 P2"),
        (r#"{"solutions": [M0, M2], "puzzles": [L0, L1], "ratings": [1, 2]}"#, "P0+S0 P1+S2"),
        (r#"{"x": ["P0", "P1"], "y": ["S0", "S1"]}"#, "P0+S0 P1+S1"),
        (
            r#"{"puzzle1": "P0", "solution1": "S0", "puzzle2": "P1", "solution2": "S2"}"#,
            "P0+S0 P1+S2",
        ),
        (
            r#"{"puzzles": {"easy": ["P0"], "hard": ["P1"]}, "solutions": {"easy": ["S0"], "hard": ["S1"]}}"#,
            "P0+S0 P1+S1",
        ),
        (r#"[["P0", "S0"], ["P1", "S2"]]"#, "P0+S0 P1+S2"),
        ("[1, L0, M0]\n[2, L1, M1]\n", "P0+S0 P1+S1"),
        (
            r#"[{"level": "easy", "puzzles": ["P0", "P1"]}, {"level": "hard", "puzzles": ["P2", "P3"]}]"#,
            "P0 P1 P2 P3",
        ),
        (
            r#"{"data": {"items": [{"grid": {"value": L0, "solution": M0}}, {"grid": {"value": L1, "solution": M1}}]}}"#,
            "P0+S0 P1+S1",
        ),
        (
            r#"{"puzzle": {"0": "P0", "1": null, "2": "P2"}, "solution": {"0": "S0", "1": "S1", "2": "S3"}}"#,
            "P0+S0 !1 P2+S3",
        ),
        (
            r#"{"columns": ["puzzle", "solution"], "index": [0, 1], "data": [["P0", "S0"], ["P1", "S2"]]}"#,
            "P0+S0 P1+S2",
        ),
        (
            r#"{"schema": {"fields": []}, "data": [{"index": 0, "puzzle": "P0"}, {"index": 1, "puzzle": "P1"}]}"#,
            "P0 P1",
        ),
        (r#"{"puzzles": ["P0", "P1"], "meta": {"version": 1}}"#, "P0 P1"),
        (r#"{"puzzles": ["P0"]}"#, "P0"),
        (r#"["E0", "E1"]"#, "P0 P1"),
        (r#"{"puzzle": "P0", "rating": NaN}"#, "P0"),
        (
            r#"{"0": {"0": "P0", "1": "P1"}, "1": {"0": "S0", "1": "S2"}, "2": {"0": 5, "1": 6}}"#,
            "P0+S0 P1+S2",
        ),
        (r#"{"puzzles": ["P0", "P1"], "solutions": ["S0", "S1"], "sha256": null}"#, "P0+S0 P1+S1"),
        (r#"{"variant": "killer", "puzzles": ["P0", "P1"]}"#, "~killer"),
        ("[]", ""),
        (r#"{"name": "none here", "items": [1, 2]}"#, "~no puzzle found"),
    ]);
    let by_level = filled("{\n\"easy\": [\"P0\",\n\"P1\"],\n\"hard\": [\"P2\"]}");
    let rows = read(&by_level).into_iter().map(|row| (row.line, row.others.concat()));
    assert_eq!(
        rows.collect::<Vec<_>>(),
        [(2, "easy".into()), (3, "easy".into()), (4, "hard".to_owned())]
    );
}

#[test]
fn other_puzzles_are_refused_by_name() {
    let (puzzle, six) = (pairs(1)[0].0, "020450406023230501061030305602010340");
    let marks = cells(puzzle, "123456789", " ");
    for (text, name) in [
        ("Puzzle,Solution\n0230340220430320,1234341221434321\n".into(), "4x4"),
        ("0230340220430320\n0140340210340320\n".into(), "4x4"),
        ("1 . . 4\n. 4 1 .\n2 . . 3\n. 3 2 .\n".into(), "4x4"),
        (format!("{six}\n"), "6x6"),
        (format!("[{{\"clues\": [{}]}}]", cells(six, "", ", ")), "6x6"),
        ("1.3.5.7.9.B.D.F.".repeat(16), "16x16"),
        ("1.3.5.7.9.B.D.F.\n".repeat(16), "16x16"),
        (filled(r#"[{"cages": [{"sum": 24, "cells": [0, 1, 2]}], "solution": "S0"}]"#), "killer"),
        (filled("puzzle,regions\nP0,S0\n"), "jigsaw"),
        (filled("puzzle,region,solution\nP0,S1,S0\n"), "jigsaw"),
        (filled("variant,puzzle\nkiller,P0\n"), "killer"),
        ("123456789".repeat(81), "pencilmarks"),
        (
            marks
                .split(' ')
                .collect::<Vec<_>>()
                .chunks(9)
                .map(|row| format!("| {} |\n", row.join("  ")))
                .collect(),
            "pencilmarks",
        ),
    ] {
        let message = refusal(&text);
        assert!(message.contains(name), "{message} does not say {name}");
    }
}

#[test]
fn a_header_alone_is_an_empty_dataset() {
    for text in ["puzzle\n", "id,puzzle,solution\r\n", "Nr;Rätsel;Lösung\n", ",quizzes\n\n"] {
        assert_eq!(read(text), [], "{text}");
    }
    assert!(open("id,puzzle,solution\n").unwrap().layout().has_answers());
}

#[test]
fn each_guess_can_be_overruled() {
    let with = |change: fn(&mut ReadOptions)| {
        let mut options = ReadOptions::default();
        change(&mut options);
        options
    };
    for (template, options, expected) in [
        ("P0\nS0\n", with(|options| options.pairs = Some(false)), "P0 S0"),
        ("P0\nS1\n", with(|options| options.pairs = Some(true)), "P0+S1"),
        ("a,b\nx,P0\n", with(|options| options.header = Some(false)), "!1 P0"),
        ("x,P0\ny,P1\n", with(|options| options.header = Some(true)), "P1"),
        ("1~P0~S0\n", with(|options| options.delimiter = Some(Delimiter::Byte(b'~'))), "P0+S0"),
        ("P0,P1\nP2,P3\n", with(|options| options.source = Some(SourceKind::Text)), "P0 P1 P2 P3"),
        ("P0\noops\nP1\n", with(|options| options.source = Some(SourceKind::Table)), "P0 !2 P1"),
    ] {
        assert_eq!(summary(template, &options), expected, "{template}");
    }
}
