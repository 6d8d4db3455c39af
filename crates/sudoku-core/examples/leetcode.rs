//! LeetCode 37, "Sudoku Solver": fill in a `Vec<Vec<char>>` board in place.

use std::error::Error;

use sudoku_core::{Grid, reference};

fn solve_sudoku(board: &mut [Vec<char>]) -> Result<(), Box<dyn Error>> {
    let puzzle: Grid = board.iter().flatten().collect::<String>().parse()?;
    let outcome = reference::search(&puzzle, 1);
    let solution = outcome.solution().ok_or("the board has no solution")?;
    for (cell, digit) in board.iter_mut().flatten().zip(solution.to_ascii(b'.')) {
        *cell = digit.into();
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let rows =
        "53..7.... 6..195... .98....6. 8...6...3 4..8.3..1 7...2...6 .6....28. ...419..5 ....8..79";
    let mut board: Vec<Vec<char>> = rows.split(' ').map(|row| row.chars().collect()).collect();
    solve_sudoku(&mut board)?;
    for row in board {
        println!("{}", String::from_iter(row));
    }
    Ok(())
}
