//! Judges a program's output by the rules and the engine's statuses, never by another program.

use std::io::{self, Read};

use sudoku_core::{Grid, Status};
use sudoku_io::{excerpt, scan};

use crate::dataset::Case;

/// The first thing wrong with an output.
#[derive(Debug, PartialEq)]
pub struct Mistake {
    case: Case,
    kind: Kind,
}

#[derive(Debug, PartialEq)]
enum Kind {
    NothingPrinted,
    Missing,
    Solution(Grid),
    Status(String),
    /// More answers follow the last puzzle's.
    Surplus,
}

impl Mistake {
    /// What the program did, such as `gave no solution to …`.
    pub fn describe(&self, dataset: &str) -> String {
        let puzzle = self.case.describe(dataset);
        match &self.kind {
            Kind::NothingPrinted => format!(
                "gave no solution to {puzzle}. Its output has no full grid. A command answers on \
                 stdout or at {{out}}, and no shell runs it. For one that prints no solutions, \
                 use --no-check"
            ),
            Kind::Missing => format!("gave no solution to {puzzle}"),
            Kind::Solution(grid) => format!("gave {grid}, which does not solve {puzzle}"),
            Kind::Status(status) => {
                format!("gave the status {status}, and not \"{}\", to {puzzle}", self.case.status)
            }
            Kind::Surplus => format!("went on answering after the last puzzle, {puzzle}"),
        }
    }
}

/// Each solvable case needs a solution in `text`, in order, and any valid one will do. Grids with
/// blanks are passed over, since many solvers repeat the puzzle. `cases` is not empty.
pub fn in_grids(text: &[u8], cases: &[Case]) -> Option<Mistake> {
    let mistake = |index: usize, kind| Some(Mistake { case: cases[index], kind });
    let next_solvable = |from| (from..cases.len()).find(|&index| cases[index].is_solvable());
    let mut answered = 0;
    for grid in scan::grids(text).map(|found| found.grid).filter(|grid| grid.clues() == 81) {
        let due = next_solvable(answered);
        let solves = |index: usize| grid.solves(&cases[index].puzzle);
        if let Some(due) = due.filter(|&due| solves(due)) {
            answered = due + 1;
            continue;
        }
        let mut unsolvable = answered..due.unwrap_or(cases.len());
        let is_further_solution = answered.checked_sub(1).is_some_and(solves);
        if is_further_solution || unsolvable.clone().any(|index| cases[index].puzzle == grid) {
            continue;
        }
        let meant_for = unsolvable.find(|&index| keeps_givens(&grid, &cases[index].puzzle));
        return match (meant_for, due) {
            (Some(index), _) => mistake(index, Kind::Solution(grid)),
            (None, Some(due)) if (due..cases.len()).any(solves) => mistake(due, Kind::Missing),
            (None, Some(due)) => mistake(due, Kind::Solution(grid)),
            (None, None) => mistake(cases.len() - 1, Kind::Surplus),
        };
    }
    match next_solvable(answered) {
        Some(due) if answered == 0 => mistake(due, Kind::NothingPrinted),
        Some(due) => mistake(due, Kind::Missing),
        None => None,
    }
}

fn keeps_givens(grid: &Grid, puzzle: &Grid) -> bool {
    puzzle.digits().iter().zip(grid.digits()).all(|(&given, &digit)| given == 0 || given == digit)
}

/// Each case needs a row of `sudoku-batch solve`, in order, with its status and a valid solution
/// if it has any. `cases` is not empty.
pub fn in_solve_rows(output: impl Read, cases: &[Case]) -> io::Result<Option<Mistake>> {
    let mut reader = csv::ReaderBuilder::new().flexible(true).from_reader(output);
    let header = reader.byte_headers()?;
    let columns = ["puzzle", "solution", "status"]
        .map(|name| header.iter().position(|field| field == name.as_bytes()));
    let (mut row, mut due) = (csv::ByteRecord::new(), cases.iter());
    while reader.read_byte_record(&mut row)? {
        let fields = columns.map(|column| column.and_then(|at| row.get(at)).unwrap_or_default());
        let [puzzle, solution, status] = fields;
        if status == Status::Malformed.name().as_bytes() {
            continue;
        }
        let Some(&case) = due.next() else {
            return Ok(Some(Mistake { case: cases[cases.len() - 1], kind: Kind::Surplus }));
        };
        let kind = match Grid::from_ascii(solution) {
            _ if puzzle != case.puzzle.to_ascii(b'.') => Kind::Missing,
            _ if status != case.status.name().as_bytes() => Kind::Status(excerpt(status)),
            Ok(solution) if !solution.solves(&case.puzzle) => Kind::Solution(solution),
            Err(_) if case.is_solvable() => Kind::Missing,
            _ => continue,
        };
        return Ok(Some(Mistake { case, kind }));
    }
    Ok(due.next().map(|&case| Mistake { case, kind: Kind::Missing }))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PUZZLE: &str =
        "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
    const SOLUTION: &str =
        "534678912672195348198342567859761423426853791713924856961537284287419635345286179";
    /// The same with 1 and 2 exchanged. Both complete [`open`].
    const OTHER: &str =
        "534678921671295348298341567859762413416853792723914856962537184187429635345186279";

    fn case(puzzle: &str, status: Status) -> Case {
        Case { puzzle: puzzle.parse().unwrap(), status, line: None, is_shuffled: false }
    }

    fn proper() -> Case {
        case(PUZZLE, Status::Solved)
    }

    fn open() -> Case {
        case(&SOLUTION.replace(['1', '2'], "."), Status::Multiple)
    }

    fn clashing() -> Case {
        case(&format!("11{}", ".".repeat(79)), Status::Invalid)
    }

    fn wrong(case: Case, kind: Kind) -> Option<Mistake> {
        Some(Mistake { case, kind })
    }

    fn lines(lines: &[&str], cases: &[Case]) -> Option<Mistake> {
        in_grids(lines.join("\n").as_bytes(), cases)
    }

    #[test]
    fn any_completion_is_right_among_other_text() {
        let cases = [open(), clashing(), proper()];
        assert_eq!(lines(&[SOLUTION, SOLUTION], &cases), None);
        let echoed = format!("{PUZZLE}:1:{SOLUTION}");
        assert_eq!(lines(&["v1.2", OTHER, "no solution", &echoed, "3 in 0.1 s"], &cases), None);
        assert_eq!(lines(&[SOLUTION, SOLUTION, OTHER], &[proper(), open()]), None);
    }

    #[test]
    fn the_first_puzzle_without_a_right_solution_is_named() {
        let (cases, other) = ([proper(), open()], OTHER.parse().unwrap());
        assert_eq!(lines(&[PUZZLE], &cases), wrong(proper(), Kind::NothingPrinted));
        assert_eq!(lines(&[SOLUTION], &cases), wrong(open(), Kind::Missing));
        assert_eq!(lines(&[OTHER], &cases), wrong(proper(), Kind::Missing));
        assert_eq!(lines(&[OTHER], &[proper()]), wrong(proper(), Kind::Solution(other)));
        assert_eq!(lines(&[SOLUTION, OTHER], &[proper()]), wrong(proper(), Kind::Surplus));
    }

    #[test]
    fn an_unsolvable_puzzle_may_be_repeated_but_not_solved() {
        let filled = format!("11{}", &SOLUTION[2..]);
        assert_eq!(
            lines(&[&filled, SOLUTION], &[clashing(), proper()]),
            wrong(clashing(), Kind::Solution(filled.parse().unwrap()))
        );
        let cases = [case(&filled, Status::Invalid), proper()];
        assert_eq!(lines(&[&filled, SOLUTION], &cases), None);
    }

    #[test]
    fn rows_need_the_right_status_too() {
        let judge = |rows: String, case: Case| {
            in_solve_rows(format!("puzzle,solution,status,2\n{rows}").as_bytes(), &[case]).unwrap()
        };
        let (right, several) = (format!("{PUZZLE},{SOLUTION},solved,x\n"), open().puzzle);
        assert_eq!(judge(format!("junk,,malformed\n{right}"), proper()), None);
        assert_eq!(judge(format!("{several},{OTHER},multiple"), open()), None);
        for (rows, kind) in [
            (String::new(), Kind::Missing),
            (format!("{PUZZLE},,solved"), Kind::Missing),
            (format!("{several},{SOLUTION},solved"), Kind::Missing),
            (format!("{PUZZLE},,unsolvable"), Kind::Status("\"unsolvable\"".into())),
            (format!("{PUZZLE},{OTHER},solved"), Kind::Solution(OTHER.parse().unwrap())),
            (right.repeat(2), Kind::Surplus),
        ] {
            assert_eq!(judge(rows, proper()), wrong(proper(), kind));
        }
    }
}
