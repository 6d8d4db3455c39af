//! `solve --list` and `--count all`.

use std::collections::HashSet;

use sudoku_core::{count_solutions, reference};

use crate::{PUZZLE, SOLUTION, grid, head, mixed, pipe};

/// It has over half a million solutions.
const OPEN: &str =
    "....7....6..195....98....6.8...6...34..8.3..17...2...6.6.........................";

#[test]
fn a_list_has_each_solution_once() {
    let ran = pipe("solve --list all --count all", &head("multiple", 20)).exits(1);
    let [puzzles, solutions, numbers, counts] =
        ["puzzle", "solution", "number", "count"].map(|name| ran.column(name));
    let mut first = 0;
    for rows in puzzles.chunk_by(String::eq) {
        let (puzzle, range) = (grid(&rows[0]), first..first + rows.len());
        let different: HashSet<_> =
            solutions[range.clone()].iter().map(|each| grid(each)).collect();
        assert_eq!(rows.len() as u64, reference::search(&puzzle, u64::MAX).solutions());
        assert!(different.len() == rows.len() && different.iter().all(|each| each.solves(&puzzle)));
        assert_eq!([&numbers[range.end - 1], &counts[first]], [&rows.len().to_string(); 2]);
        first = range.end;
    }
    assert_eq!(puzzles.chunk_by(String::eq).count(), 20);
}

#[test]
fn a_row_with_one_solution_or_none_is_still_one_row() {
    let ran = pipe("solve --list 2", &mixed()).exits(1);
    assert_eq!(ran.column("id"), ["a", "b", "b", "c", "d", "e", "f"]);
    assert_eq!(ran.column("number"), ["1", "1", "2", "", "", "", "1"]);
    assert_eq!(ran.column("solution")[0], SOLUTION);
}

#[test]
fn a_long_list_is_the_same_on_any_threads_and_stops_at_its_limit() {
    let rows = format!("{OPEN}\n{PUZZLE}\n{OPEN}\n");
    let [one, other] = ["-j 1", "-j 3 --backend portable"]
        .map(|flags| pipe(&format!("solve --list 30k {flags}"), &rows).exits(1));
    assert!(one.stdout == other.stdout);
    let solutions = one.column("solution");
    assert_eq!((solutions.len(), solutions[30_000].as_str()), (60_001, SOLUTION));
    assert_eq!(solutions.iter().collect::<HashSet<_>>().len(), 30_001);
    assert_eq!(solutions[0], pipe("solve", &rows).column("solution")[0]);
}

#[test]
fn a_long_count_is_exact_and_stops_at_its_limit() {
    // This visits each solution, which `--count all` does not.
    let all = count_solutions(&grid(OPEN), u64::MAX).solutions().to_string();
    let looser = format!("{:.<81}", &OPEN[..54]);
    let rows = format!("{looser}\n{PUZZLE}\n{OPEN}\n{looser}\n");
    for threads in [1, 3] {
        let ran = pipe(&format!("solve --count all -j {threads}"), &rows);
        assert_eq!(ran.column("count"), ["8679612", "1", &all, "8679612"]);
    }
    for limit in ["10000", "10001", "5000001"] {
        assert_eq!(
            pipe(&format!("solve --count {limit}"), &".".repeat(81)).column("count"),
            [limit]
        );
    }
}
