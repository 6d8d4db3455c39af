use crate::scanner::{boxed, cells, nested, rows as lines};
use crate::{file, open, open_with, pairs, read, refusal, rows_of};

fn board(grid: &str, between_rows: &str) -> String {
    format!(
        "[{}]",
        lines(grid, |_, row| format!("[\"{}\"]", cells(row, ".", "\",\""))).join(between_rows)
    )
}

/// The first `n` puzzles in every layout: its name, whether it stores answers, and the text.
pub fn every_layout(n: usize) -> Vec<(&'static str, bool, String)> {
    let zeros = |grid: &str| grid.replace('.', "0");
    let numbered = |prefix: &str, count| {
        (0..count).map(|i| format!("{prefix}{i}")).collect::<Vec<_>>().join(",")
    };
    let array = |open: &str, close: &str, item: &dyn Fn(&str, &str) -> String| {
        file(n, open, |i, p, s| format!("{}{}", if i == 0 { "" } else { ",\n" }, item(p, s)))
            + close
    };
    vec![
        ("kaggle", true, file(n, "quizzes,solutions\n", |_, p, s| format!("{},{s}\n", zeros(p)))),
        ("no header", true, file(n, "", |_, p, s| format!("{p},{s}\n"))),
        ("answer first", true, file(n, "", |_, p, s| format!("{s};{p}\r\n"))),
        (
            "unknown names",
            true,
            file(n, "Nr;Rätsel;Lösung\r\n", |i, p, s| format!("{i};{p};{s}\r\n")),
        ),
        ("padded", true, file(n, " PUZZLE , Solution \n", |_, p, s| format!(" {p} , \"{s}\" \n"))),
        (
            "tabs, bare CR",
            true,
            file(n, "id\tquestion\tanswer\r", |i, p, s| format!("{i}\t{p}\t{s}\r")),
        ),
        ("colons", true, file(n, "", |_, p, s| format!("{p}:1:{s}\n"))),
        (
            "markdown",
            true,
            file(n, "| puzzle | solution |\n|---|---|\n", |_, p, s| format!("| {p} | {s} |\n")),
        ),
        ("spaces", false, file(n, "The puzzle bank\n", |i, p, _| format!("ab{i}  {p}   7.2 \n"))),
        (
            "spaces, header",
            true,
            file(n, "id puzzle solution\n", |i, p, s| format!("{i} {p} {s}\n")),
        ),
        (
            "R row names",
            true,
            file(n, "\"puzzle\" \"solution\"\n", |i, p, s| format!("\"{i}\" \"{p}\" \"{s}\"\n")),
        ),
        (
            "all quoted",
            true,
            file(n, "\"puzzle\",\"solution\"\n", |_, p, s| format!("\"{p}\",\"{s}\"\n")),
        ),
        (
            "notes",
            false,
            file(n, "note,puzzle\n", |i, p, _| format!("\"a, \"\"{i}\"\"\r\n# b\",{p}\n")),
        ),
        (
            "trailing separator",
            true,
            file(n, "puzzle,solution,\n", |_, p, s| format!("{p},{s},\n")),
        ),
        ("index", true, file(n, ",0,1\n", |i, p, s| format!("{i},{p},{s}\n"))),
        ("hash ids", false, file(n, "#,puzzle\n", |i, p, _| format!("#{i},{p}\n"))),
        (
            "titles",
            true,
            file(n, "sep=,\nMy puzzles, 2024\n,\n\npuzzle,solution\n", |_, p, s| {
                format!("{p},{s}\n,\n")
            }),
        ),
        (
            "sections",
            false,
            file(n, "Collection A\n======\n", |i, p, _| {
                format!("{p}\n\nCollection {i}\n# \"why\n")
            }),
        ),
        ("joined files", true, file(n, "", |_, p, s| format!("puzzle,solution\n{p},{s}\n"))),
        ("count line", false, file(n, &format!("{n}\n"), |_, p, _| format!("{}\n", zeros(p)))),
        (
            "no final newline",
            false,
            file(n, "", |i, p, _| format!("{}{p}", if i == 0 { "" } else { "\n" })),
        ),
        ("dash blanks", false, file(n, "", |_, p, _| p.replace('.', "-") + "\n")),
        ("x blanks", false, file(n, "grid\n", |_, p, _| p.replace('.', "x") + "\n")),
        ("space blanks", true, file(n, "", |_, p, s| format!("{},{s}\n", p.replace('.', " ")))),
        (
            "text formula",
            false,
            file(n, "puzzle\n", |_, p, _| format!("\"=\"\"{}\"\"\"\n", zeros(p))),
        ),
        ("slashes", false, file(n, "", |_, p, _| lines(p, |_, row| row.into()).join("/") + "\n")),
        (
            "nested lists",
            true,
            file(n, "a,b\n", |_, p, s| {
                format!("\"{}\",\"{}\"\n", nested(p, "0", ", ", ", "), nested(s, "", ",", ","))
            }),
        ),
        (
            "flat list",
            false,
            file(n, "id;puzzle\n", |i, p, _| format!("{i};[{}]\n", cells(p, "None", ", "))),
        ),
        (
            "numpy repr",
            false,
            file(n, "puzzle,id\n", |i, p, _| format!("\"{}\",{i}\n", nested(p, "0", " ", "\n "))),
        ),
        ("81 columns", false, file(n, "", |_, p, _| cells(p, " ", ",") + "\n")),
        ("81 spaced", false, file(n, "", |_, p, _| cells(p, "0", " ") + "\n")),
        ("81 empty blanks", false, file(n, "", |_, p, _| cells(p, "", ";") + ";\n")),
        (
            "81 named",
            false,
            file(n, &(numbered("c", 81) + "\n"), |_, p, _| cells(p, "0", ",") + "\n"),
        ),
        (
            "81 numbered",
            false,
            file(n, &(numbered("", 81) + "\n"), |_, p, _| cells(p, "0", ",") + "\n"),
        ),
        (
            "81 indexed",
            false,
            file(n, &format!(",{}\n", numbered("", 81)), |i, p, _| {
                format!("{i},{}\n", cells(p, "0", ","))
            }),
        ),
        (
            "162 columns",
            true,
            file(n, "", |_, p, s| format!("{},{}\n", cells(p, "0", ","), cells(s, "", ","))),
        ),
        (
            "euler",
            false,
            file(n, "", |i, p, _| format!("Grid {i:02}\n{}", boxed(p, "0", "", "", ""))),
        ),
        ("sdk", false, file(n, "[Puzzle]\n", |_, p, _| boxed(p, ".", "", "", ""))),
        (
            "ss",
            false,
            file(n, "2025-06-08\n", |_, p, _| boxed(p, ".", "", "|", "-----------\n") + "\n"),
        ),
        (
            "boxed",
            false,
            file(n, "", |_, p, _| {
                format!("# a\n{}", boxed(p, "_", " ", " | ", "------+-------+------\r\n"))
            }),
        ),
        ("dashed grid", false, file(n, "", |_, p, _| boxed(p, "-", "", "|", "---+---+---\n"))),
        ("bands apart", false, file(n, "", |_, p, _| boxed(p, "*", " ", "  ", "\n") + "\n")),
        (
            "double spaced",
            false,
            file(n, "", |_, p, _| boxed(p, "0", " ", " ", "").replace('\n', "\n\n")),
        ),
        (
            "drawn",
            false,
            file(n, "", |_, p, _| format!("{:#}\n", p.parse::<sudoku_core::Grid>().unwrap())),
        ),
        ("9x9 csv", false, file(n, "", |_, p, _| boxed(p, "", ",", ",", ""))),
        (
            "9x9 csv, spacer rows",
            false,
            file(n, "", |_, p, _| boxed(p, "", ";", ";", "") + ";;;;;;;;\n"),
        ),
        (
            "9x9 csv, zeros",
            false,
            file(n, "a,b,c,d,e,f,g,h,i\n", |_, p, _| boxed(p, "0", ",", ",", "") + ",,,,,,,,\n"),
        ),
        (
            "9x9 from pandas",
            false,
            file(n, &format!(",{}\n", numbered("", 9)), |_, p, _| {
                lines(p, |r, row| format!("{r},{}\n", cells(row, "0", ","))).concat()
            }),
        ),
        (
            "9x9 csv, title",
            false,
            file(n, "Report,,,,,,,,\n,,,,,,,,\n", |_, p, _| boxed(p, "", ",", ",", "")),
        ),
        ("fenced", false, array("```json\n[", "]\n```\n", &|p, _| board(p, ","))),
        ("null answers", false, file(n, "puzzle,solution\n", |_, p, _| format!("{p},NA\n"))),
        (
            "81 and a label",
            false,
            file(n, &(numbered("", 81) + ",level\n"), |_, p, _| cells(p, "0", ",") + ",easy\n"),
        ),
        ("numpy.savetxt", false, file(n, "", |_, p, _| cells(p, "0", ".000e+00 ") + ".000e+00\n")),
        ("no-break spaces", false, file(n, "", |_, p, _| format!("{p}\u{a0}\n"))),
        (
            "set-off titles",
            true,
            file(n, "puzzle,solution\n", |_, p, s| format!("{p},{s}\n\nFrom the archive\n")),
        ),
        (
            "a bar each cell",
            false,
            file(n, "", |_, p, _| {
                lines(p, |_, row| format!("|{}|\n", cells(row, " ", "|"))).concat()
            }),
        ),
        ("joined, unknown names", true, file(n, "", |_, p, s| format!("a,b\n{p},{s}\n"))),
        ("boards", false, file(n, "", |_, p, _| board(p, ",\n ") + "\n")),
        ("array of boards", false, array("[", "]", &|p, _| nested(p, "null", ",", ","))),
        ("array of strings", false, array("[\n", "\n]\n", &|p, _| format!("  \"{p}\""))),
        (
            "array of records",
            true,
            array("[", "]", &|p, s| {
                format!(
                    "{{\n \"answer\": \"{s}\",\n \"note\": \"]\\\"\",\n \"board\": {}\n}}",
                    board(p, ",")
                )
            }),
        ),
        (
            "wrapped array",
            false,
            array("{\"name\": \"a[\", \"puzzles\": [", "], \"v\": 1}", &|p, _| format!("\"{p}\"")),
        ),
        (
            "json lines",
            true,
            file(n, "", |i, p, s| {
                format!(
                    "{{\"id\":{i},\"Puzzle\":\"{p}\",\"solution\":{}}}\r\n",
                    nested(s, "", ",", ",")
                )
            }),
        ),
        (
            "json lines of lists",
            false,
            file(n, "", |_, p, _| format!("[{}]\n", cells(p, "0", ","))),
        ),
    ]
}

#[test]
fn every_layout_gives_the_same_puzzles_and_answers() {
    let mut failures = Vec::new();
    for count in [1, 2, 12, 900] {
        for (name, has_answers, text) in every_layout(count) {
            let expected = pairs(count)
                .into_iter()
                .map(|(p, s)| (Ok(p.to_owned()), has_answers.then(|| s.to_owned())));
            match open(&text).and_then(|reader| rows_of(&reader, 5000)) {
                Ok(rows)
                    if rows
                        .iter()
                        .map(|row| (row.puzzle.clone(), row.answer.clone()))
                        .eq(expected) => {}
                rows => failures.push(format!(
                    "{name} x{count}: {:?}",
                    rows.map(|rows| (rows.len(), rows.first().cloned()))
                )),
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn other_columns_keep_their_names_and_values() {
    let text = file(2, ",puzzle,note\n", |i, p, _| format!("{i},{p},\" a,\"\"b\"\"\n\"\n"));
    assert_eq!(open(&text).unwrap().layout().other_columns(), ["column_1", "note"]);
    let rows = read(&text);
    assert_eq!(
        (rows[1].line, &rows[1].others),
        (4, &vec!["1".to_owned(), " a,\"b\"\n".to_owned()])
    );
}

#[test]
fn fields_beyond_the_known_columns_stay_in_the_last() {
    let puzzle = pairs(1)[0].0;
    let last = |head: &str, row: &str, last: &str| {
        let text = file(900, head, |_, p, _| row.replace('@', p)) + &last.replace('@', puzzle);
        read(text).pop().unwrap().others
    };
    assert_eq!(last("puzzle,a\n", "@,1\n", "@,1,2,3,\n"), ["1,2,3"]);
    assert_eq!(last("", "@ 11.9\n", "@ 11.9 by  hand\n"), ["11.9 by hand"]);
}

#[test]
fn a_bad_first_row_is_neither_a_header_nor_lost() {
    for (head, row) in [
        ("id,puzzle\n0,oops\n", "1,@\n"),
        ("0,oops\n", "1,@\n"),
        ("id,puzzle\n#0,..3.2.6..9..3.5..1..18.64....81.29..7\n", "#1,@\n"),
        ("oops,easy\n", "@,easy\n"),
        ("puzzle\noops\n", "@\n"),
        ("puzzle\n12345\n", "@\n"),
        ("..3.2.6..9..3.5..1..18.64....81.29..7.......8..67.82\n", "@\n"),
        ("{\"puzzle\": \n", "{\"puzzle\":\"@\"}\n"),
    ] {
        let rows = read(file(3, head, |_, p, _| row.replace('@', p)));
        assert_eq!(
            rows.iter().map(|row| row.puzzle.is_ok()).collect::<Vec<_>>(),
            [false, true, true, true],
            "{head}"
        );
    }
}

#[test]
fn thousands_of_bad_rows_do_not_hide_the_good_ones_after_them() {
    assert_eq!(
        read(file(3, &format!("puzzle\n{}", "bad\n".repeat(30_000)), |_, p, _| format!("{p}\n")))
            .len(),
        30_003
    );
}

#[test]
fn stray_text_in_a_table_is_a_malformed_row() {
    let rows = read(file(2, "puzzle\n", |_, p, _| format!("{p}\nnot a puzzle\n\n=1+1\n")));
    assert_eq!(rows.iter().filter(|row| row.puzzle.is_err()).count(), 4);
}

#[test]
fn two_columns_that_fit_equally_well_need_a_choice() {
    let text = file(3, "a,b\n", |_, p, _| format!("{p},{}\n", p.chars().rev().collect::<String>()));
    assert_eq!(
        refusal(&text),
        "in: column 1 (\"a\") and column 2 (\"b\") could both hold the puzzles; choose one with --column"
    );
    for choice in ["A", "1"] {
        let rows = rows_of(&open_with(&text, Some(choice), None).unwrap(), 99).unwrap();
        assert_eq!(rows[0].puzzle.as_deref(), Ok(pairs(1)[0].0));
    }
    assert!(
        open_with(&text, Some("c"), None).err().unwrap().to_string().contains("no column \"c\"")
    );
}

#[test]
fn the_answer_column_can_be_chosen_and_a_count_is_not_one() {
    let text = file(3, "puzzle,solution,guess\n", |_, p, s| format!("{p},{s},{p}\n"));
    let answer =
        |choice| rows_of(&open_with(&text, None, choice).unwrap(), 99).unwrap().remove(0).answer;
    let (puzzle, solution) = pairs(1)[0];
    assert_eq!(
        [answer(None), answer(Some("guess")), answer(Some("none"))],
        [Some(solution.into()), Some(puzzle.into()), None]
    );
    assert!(
        !open(file(3, "puzzle,solutions\n", |_, p, _| format!("{p},1\n")))
            .unwrap()
            .layout()
            .has_answers()
    );
}

#[test]
fn a_lone_column_of_unquoted_prompts_stays_whole() {
    for words in ["Solve this Sudoku:", "Sudoku:", "Fill in the grid"] {
        let rows = read(file(20, "prompt\n", |_, puzzle, _| format!("{words} {puzzle}\n")));
        let expected = pairs(20)
            .into_iter()
            .map(|(puzzle, _)| (Ok(puzzle.to_owned()), vec![format!("{words} {puzzle}")]));
        assert_eq!(
            Vec::from_iter(rows.into_iter().map(|row| (row.puzzle, row.others))),
            Vec::from_iter(expected)
        );
    }
}

#[test]
fn a_postgresql_dump_has_only_its_rows() {
    let head =
        "SET client_encoding = 'UTF8';\n\nCOPY public.games (id, puzzle, solution) FROM stdin;\n";
    let rows = file(50, head, |index, puzzle, solution| format!("{index}\t{puzzle}\t{solution}\n"));
    let rows = read(rows + "\\.\n\n\n--\n-- PostgreSQL database dump complete\n--\n");
    let expected = pairs(50)
        .into_iter()
        .map(|(puzzle, solution)| (Ok(puzzle.to_owned()), Some(solution.to_owned())));
    assert_eq!(
        Vec::from_iter(rows.into_iter().map(|row| (row.puzzle, row.answer))),
        Vec::from_iter(expected)
    );
}

#[test]
fn either_of_two_columns_of_grids_can_hold_the_predictions() {
    let text = file(20, "one,other\n", |_, puzzle, solution| format!("{puzzle},{solution}\n"));
    let (puzzles, solutions): (Vec<_>, Vec<_>) = pairs(20).into_iter().unzip();
    for (column, expected) in [("one", puzzles), ("other", solutions)] {
        let options = sudoku_io::ReadOptions {
            answers_only: true,
            answers: Some(column.into()),
            ..Default::default()
        };
        let reader =
            sudoku_io::Reader::from_stream("in", std::io::Cursor::new(text.clone()), &options);
        let rows = crate::rows_of(&reader.unwrap(), 1 << 16).unwrap();
        assert_eq!(Vec::from_iter(rows.into_iter().filter_map(|row| row.answer)), expected);
    }
}
