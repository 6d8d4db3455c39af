//! The grid scanner, on the ways that people and models write a grid.

use sudoku_core::Grid;
use sudoku_io::scan::{Fault, answer_in, grids};

use crate::pairs;

pub fn cells(grid: &str, blank: &str, separator: &str) -> String {
    let cells = grid.chars().map(|cell| cell.to_string().replace('.', blank));
    cells.collect::<Vec<_>>().join(separator)
}

pub fn rows(grid: &str, row: impl Fn(usize, &str) -> String) -> Vec<String> {
    (0..9).map(|index| row(index, &grid[9 * index..][..9])).collect()
}

pub fn nested(grid: &str, blank: &str, separator: &str, between_rows: &str) -> String {
    let rows = rows(grid, |_, row| format!("[{}]", cells(row, blank, separator)));
    format!("[{}]", rows.join(between_rows))
}

pub fn boxed(grid: &str, blank: &str, gap: &str, bar: &str, rule: &str) -> String {
    let row = |index: usize, row: &str| {
        let boxes = [0, 3, 6].map(|at| cells(&row[at..at + 3], blank, gap));
        format!("{}{}\n", if index == 3 || index == 6 { rule } else { "" }, boxes.join(bar))
    };
    rows(grid, row).concat()
}

/// One grid in every shape that the scanner knows.
pub fn every_shape(grid: &str) -> Vec<String> {
    let zeros = grid.replace('.', "0");
    let lines = |row: &dyn Fn(usize, &str) -> String| rows(grid, row).join("\n");
    let bars = |_, row: &str| format!("| {} |", cells(row, " ", " | "));
    let rule = "|---".repeat(9) + "|\n";
    vec![
        grid.into(),
        format!("It is {zeros}."),
        format!("**{zeros}**"),
        format!("https://example.org/play?id=7&p={zeros}&hint=1"),
        format!("puzzle_{zeros}.png"),
        format!("<game data=\"{grid}\" />"),
        format!("(3, '{}'),", grid.replace('.', "?")),
        rows(grid, |_, row| row.into()).join("/"),
        rows(grid, |_, row| row.into()).join("\\n"),
        format!("Grid 4: {}", cells(grid, "0", " ")),
        cells(grid, "", ","),
        format!("7: [{}]", cells(grid, "-1", ", ")),
        nested(grid, "None", ", ", ", "),
        format!("grid = {}", nested(grid, "0", ", ", ",\n  ")),
        nested(grid, "0", " ", "\n "),
        nested(grid, "0", ",\n  ", ",\n"),
        format!("array([{},\n  {}])", cells(&grid[..40], "0", ", "), cells(&grid[40..], "0", ", ")),
        format!("[\"{}\"]", cells(grid, "", "\", \"")),
        format!("[{}.0]", cells(grid, "0", ".0, ")),
        lines(&|_, row| row.into()),
        lines(&|_, row| cells(row, "", ";")),
        lines(&|index, row| format!("Row {}: {}", index + 1, cells(row, "_", " "))),
        lines(&|index, row| format!("- **R{}:** {}", index + 1, cells(row, "0", ", "))),
        lines(&|index, row| format!("{}. {}", index + 1, cells(row, ".", " "))),
        lines(&|index, row| format!("{} | {} | {0}", index + 1, cells(row, ".", " "))),
        lines(&|index, row| {
            format!("{} | {}", char::from(b'A' + index as u8), cells(row, ".", " "))
        }),
        lines(&|_, row| format!("* {}", cells(row, "0", " "))),
        lines(&|_, row| format!("12:00:01 INFO {}", cells(row, "0", " "))),
        lines(&|_, row| format!("{} \\\\\n\\hline", cells(row, "0", " & "))),
        format!("  1 2 3 4 5 6 7 8 9\n{}", lines(&|_, row| cells(row, ".", " "))),
        format!("{}\n{rule}{}", bars(0, "123456789"), lines(&bars)),
        format!("{}\n{rule}{}", bars(0, "........."), lines(&bars)),
        lines(&bars).replacen('\n', &format!("\n{rule}"), 1),
        format!("<b>{}</b>", lines(&|_, row| cells(row, "0", " "))),
        boxed(grid, ".", " ", " | ", "------+-------+------\n"),
        boxed(grid, "-", "", "|", "---+---+---\n"),
        boxed(grid, ".", "", "|", "---|---|---\n"),
        boxed(grid, "*", " ", "  ", "\n"),
        lines(&|_, row| {
            format!("| {} |", [0, 3, 6].map(|at| cells(&row[at..at + 3], " ", " ")).join(" | "))
        }),
        format!("{:#}", grid.parse::<Grid>().unwrap()),
    ]
}

fn found(text: &str) -> Vec<String> {
    grids(text.as_bytes()).map(|found| found.grid.to_string()).collect()
}

#[test]
fn every_shape_is_found_alone_among_words_and_after_another() {
    let mut failures = Vec::new();
    for (puzzle, solution) in pairs(60) {
        for (first, second) in every_shape(puzzle).into_iter().zip(every_shape(solution)) {
            for (text, expected) in [
                (first.clone(), vec![puzzle]),
                (
                    format!("Use 1-9, in 3x3 boxes:\n```\n{first}\n```\nDone in 2.5 s."),
                    vec![puzzle],
                ),
                (format!("{}\n\n{second}\n", first.trim_end()), vec![puzzle, solution]),
            ] {
                if found(&text) != expected {
                    failures.push(text);
                }
            }
        }
    }
    assert!(
        failures.is_empty(),
        "{} failed:\n{}",
        failures.len(),
        failures[..failures.len().min(12)].join("\n=====\n")
    );
}

#[test]
fn the_answer_is_the_last_grid_or_the_tagged_one() {
    let [(puzzle, solution), (_, other)] = pairs(2)[..] else { unreachable!() };
    let columns = rows(solution, |index, _| {
        let column: String = solution.chars().skip(index).step_by(9).collect();
        format!("Column {}: {}\n", index + 1, cells(&column, "", " "))
    });
    for reply in [
        format!("{puzzle}\nFirst try: {other}\nFinal: {solution}"),
        format!("<ANSWER>\n{solution}\n</ANSWER>\nNot {other}, and in <answer></answer> tags."),
        format!("I will use <answer> tags.\n{other}\n<answer>{solution}"),
        format!("{solution}\nCheck:\n{}", columns.concat()),
    ] {
        assert_eq!(answer_in(reply.as_bytes()).unwrap().to_string(), solution, "{reply}");
    }
    let cut = format!("{puzzle}\n<answer>{}</answer>", &solution[1..]);
    assert_eq!(answer_in(cut.as_bytes()), Err(Fault::NoGrid));
    assert_eq!(answer_in(b" "), Err(Fault::Missing));
}

#[test]
fn drawing_and_numbers_are_no_grids() {
    for text in
        ["-".repeat(81), "*".repeat(81), "1".repeat(82), "5 ".repeat(100), "1234\n".repeat(9)]
    {
        assert_eq!(found(&text), [""; 0], "{text}");
    }
}
