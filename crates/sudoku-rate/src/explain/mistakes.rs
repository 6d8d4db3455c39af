//! Finds a position's solution, or where its player went wrong.
//!
//! Right digits added to a proper puzzle leave its one solution, and a wrong digit leaves none.
//! So digits that have one solution are right, and show any candidate wrongly struck out. Digits
//! that have none do not say which of them were given: only the puzzle can.

use sudoku_core::Grid;

use super::position::Position;
use crate::board::{self, Cell, Cells, House, Layers, Marks, bits};
use crate::chains::{Context, Stopped};
use crate::error::unique_solution;
use crate::{Candidate, Error, Mistake};

/// The solution of a position in which nothing is wrong.
pub(super) fn solve(
    context: &Context,
    position: &Position,
    puzzle: Option<&Grid>,
) -> Result<Grid, Error> {
    let givens = puzzle.unwrap_or(&position.digits);
    let solution = match unique_solution(givens, &sudoku_core::solve(givens)) {
        Err(Error::Unsolvable) if puzzle.is_none() => Err(Error::WrongDigit(suspects(givens))),
        Err(Error::Multiple) if puzzle.is_none() => solve_by_candidates(context, position),
        other => other,
    }?;
    let mistakes = mistakes(position, &solution);
    if mistakes.is_empty() { Ok(solution) } else { Err(Error::Mistakes(mistakes)) }
}

fn mistakes(position: &Position, solution: &Grid) -> Vec<Mistake> {
    // A wrong digit takes a true candidate from some peers, which is no further mistake.
    let allowed = Position::from(position.digits);
    let check = |(cell, answer): (sudoku_core::Cell, u8)| {
        let has_answer = |position: &Position| position.candidates(cell).any(|each| each == answer);
        match position.digits.digits()[cell.index()] {
            0 => (has_answer(&allowed) && !has_answer(position))
                .then_some(Mistake::StruckOut(Candidate { cell, digit: answer })),
            digit => (digit != answer).then_some(Mistake::WrongDigit(Candidate { cell, digit })),
        }
    };
    solution.givens().filter_map(check).collect()
}

/// The digits without which the rest have exactly one solution, as they would if that digit were
/// the only mistake.
fn suspects(digits: &Grid) -> Vec<Candidate> {
    let is_suspect = |suspect: &Candidate| {
        let mut rest = *digits.digits();
        rest[suspect.cell.index()] = 0;
        Grid::from_digits(rest).is_ok_and(|rest| sudoku_core::solve(&rest).solutions() == 1)
    };
    digits.givens().map(|(cell, digit)| Candidate { cell, digit }).filter(is_suspect).collect()
}

/// Solves a position that needs its pencilmarks to have only one solution: a *sukaku*.
fn solve_by_candidates(context: &Context, position: &Position) -> Result<Grid, Error> {
    if *position == Position::from(position.digits) {
        return Err(Error::Multiple);
    }
    let mut solutions = Vec::new();
    search(context, position, &mut solutions).map_err(|Stopped| Error::Stopped)?;
    match solutions[..] {
        [] => Err(Error::Unsolvable),
        [solution] => Ok(solution),
        _ => Err(Error::Multiple),
    }
}

/// Backtracks until there are two solutions, on the cell or house that has the fewest options.
fn search(
    context: &Context,
    position: &Position,
    solutions: &mut Vec<Grid>,
) -> Result<(), Stopped> {
    context.poll()?;
    let Some(options) = fewest_options(position) else {
        solutions.push(position.digits);
        return Ok(());
    };
    for option in options.iter() {
        if solutions.len() < 2 {
            search(context, &position.with(option), solutions)?;
        }
    }
    Ok(())
}

fn fewest_options(position: &Position) -> Option<Layers> {
    let marks = Marks::new(&position.candidates);
    let mut placed = Layers::NONE;
    for (cell, digit) in position.digits.givens() {
        placed.insert(board::Candidate::new(Cell::from(cell), usize::from(digit) - 1));
    }
    let cells = (Cells::ALL - placed.cells()).map(|cell| (marks.digits(cell), cell.alone()));
    let houses = House::all().flat_map(|house| (0..9).map(move |digit| (digit, house.cells())));
    let houses = houses.filter(|&(digit, cells)| (placed[digit] & cells).is_empty());
    let count = |&(digits, cells): &(u16, Cells)| -> usize {
        bits(digits).map(|digit| (marks.candidates[digit] & cells).len()).sum()
    };
    let (digits, cells) =
        cells.chain(houses.map(|(digit, cells)| (1 << digit, cells))).min_by_key(count)?;
    Some(marks.select(digits, cells))
}
