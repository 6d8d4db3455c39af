use assert_cmd::Command;

use crate::{PUZZLE, RATED, SOLUTION, Sandbox, column, mixed, pipe};

/// Here 6 in row 2, box 2 and row 9 makes a chain.
const PENCILMARKS: &str = "\
+-------------+-----------+---------------+
| 28  238 1   | 68  4  9  | 3678 5   678  |
| 4   358 589 | 1  378 67 | 368  2   689  |
| 7   6   89  | 2   38 5  | 138  4   189  |
+-------------+-----------+---------------+
| 268 258 3   | 9   58 4  | 1678 678 1678 |
| 9   4   68  | 7   1  2  | 5    68  3    |
| 1   578 578 | 58  6  3  | 4    9   2    |
+-------------+-----------+---------------+
| 5   1   4   | 3   9  67 | 2    678 678  |
| 68  78  678 | 4   2  1  | 9    3   5    |
| 3   9   2   | 56  57 8  | 67   1   4    |
+-------------+-----------+---------------+
";

#[test]
fn the_steps_fill_the_grid_and_the_hardest_is_the_rating() {
    let ran = pipe("explain -j 3", RATED).exits(0);
    assert!(ran.stdout.starts_with("puzzle,step,technique,rating,placements,removals,text,se\n"));
    let [puzzles, numbers, ratings, placements] =
        ["puzzle", "step", "rating", "placements"].map(|name| ran.column(name));
    let solved = pipe("solve --backend reference", RATED).stdout;
    for ((puzzle, solution), er) in
        column(RATED, "puzzle").iter().zip(column(&solved, "solution")).zip(column(RATED, "se"))
    {
        let steps: Vec<usize> = (0..puzzles.len()).filter(|&at| puzzles[at] == *puzzle).collect();
        let mut cells = puzzle.clone().into_bytes();
        for &at in &steps {
            if let [b'r', row, b'c', column, b'=', digit] = placements[at].as_bytes() {
                cells[usize::from(9 * (row - b'1') + column - b'1')] = *digit;
            }
        }
        assert_eq!(cells, solution.as_bytes());
        assert_eq!(steps.iter().map(|&at| &ratings[at]).max(), Some(&er));
        assert_eq!(numbers[steps[steps.len() - 1]], steps.len().to_string());
    }
}

#[test]
fn a_row_without_one_solution_is_a_problem_and_has_no_steps() {
    let ran =
        pipe("explain --steps 2", &mixed()).exits(1).says(":3: multiple").says(":6: malformed");
    assert_eq!(ran.column("id"), ["a", "a", "f", "f"]);
}

#[test]
fn pencilmarks_are_read_in_each_form() {
    let sandbox = Sandbox::with(&[("grid.txt", &format!("Stuck here:\n{PENCILMARKS}"))]);
    let hint = sandbox.run("explain grid.txt --steps 1").exits(0);
    assert_eq!(hint.column("removals"), ["r2c7-6"]);
    let line = &hint.column("puzzle")[0];
    assert!(line.len() == 729 && line.starts_with(".2.....8..23....8.1........"));
    let drawing = sandbox.run("explain grid.txt --steps 1 --format grid").stdout;
    for ran in [
        pipe(&format!("explain --steps 1 --puzzle '{PENCILMARKS}'"), ""),
        pipe(&format!("explain --steps 1 {line}"), ""),
        pipe("explain --steps 1", &hint.stdout),
        pipe("explain --steps 1", &drawing),
        pipe("explain --steps 1", &PENCILMARKS.replace(['|', '+', '-'], "")),
    ] {
        assert_eq!(ran.exits(0).stdout, hint.stdout);
    }
    sandbox.run("explain grid.txt -o grid.txt").exits(2).says("also an input");
}

#[test]
fn damaged_pencilmarks_are_a_row_with_a_problem() {
    let text = format!("{}\n{PENCILMARKS}", PENCILMARKS.replace("238", ""));
    let ran = pipe("explain --steps 1", &text).exits(1).says(":2: malformed").says("80 groups");
    assert_eq!(ran.column("removals"), ["r2c7-6"]);
}

#[test]
fn a_player_is_told_which_entry_is_wrong() {
    assert_eq!(&SOLUTION[..3], "534");
    let attempt = PUZZLE.replacen('.', "1", 1);
    pipe("explain", &attempt).exits(1).says("unsolvable").says("r1c3=1");
    pipe(&format!("explain --givens {PUZZLE}"), &attempt).exits(1).says("mistake: r1c3 is not 1");
    let struck_out = PENCILMARKS.replace("238", "28");
    pipe("explain", &struck_out).exits(1).says("3 was wrongly struck out of r1c2");
}

#[test]
fn a_drawing_has_signs_and_only_has_colours_when_they_are_wanted() {
    let draw = |variables: &[&str]| {
        let mut command = Command::cargo_bin("sudoku-batch").unwrap();
        command.env_clear().envs(variables.iter().map(|name| (name, "1")));
        command.args(["explain", "--steps=1", "--format=grid"]).write_stdin(PENCILMARKS);
        String::from_utf8(command.output().unwrap().stdout).unwrap()
    };
    let plain = draw(&[]);
    assert!(plain.contains("Step 1: x-chain (6.6)  r2c7-6") && plain.contains(" 67* | 38-6* "));
    assert!(!plain.contains('\x1b') && draw(&["CLICOLOR_FORCE"]).contains("\x1b[31m-6"));
    assert_eq!(draw(&["CLICOLOR_FORCE", "NO_COLOR"]), plain);
}
