use sudoku_core::{Grid, reference};

use crate::{column, grid, head, mixed, pipe};

fn solutions(digits: [u8; 81]) -> u64 {
    reference::search(&Grid::from_digits(digits).unwrap(), 2).solutions()
}

#[test]
fn no_clue_can_go_and_the_solution_stays() {
    let rows = head("easy", 8);
    let ran = pipe("minimize --seed 1", &rows).exits(0);
    assert_eq!(ran.column("solution"), column(&rows, "solution"));
    for ((before, after), removed) in
        column(&rows, "puzzle").iter().zip(ran.column("puzzle")).zip(ran.column("removed"))
    {
        let (before, after) = (grid(before), grid(&after));
        assert!(after.givens().all(|(cell, digit)| before.digits()[cell.index()] == digit));
        assert_eq!(removed, (before.clues() - after.clues()).to_string());
        assert_eq!(solutions(*after.digits()), 1);
        for (cell, _) in after.givens() {
            let mut fewer = *after.digits();
            fewer[cell.index()] = 0;
            assert_eq!(solutions(fewer), 2);
        }
    }
    assert_eq!(pipe("minimize", &ran.stdout).says("8 already minimal").column("removed"), ["0"; 8]);
}

#[test]
fn the_seed_alone_decides_the_result() {
    let rows = pipe("generate -n 5000 --clues 30", "").stdout;
    let [one, three, other] = ["--seed 1 -j 1", "--seed 1 -j 3", "--seed 2"]
        .map(|flags| pipe(&format!("minimize {flags}"), &rows).exits(0).stdout);
    assert!(one == three && one != other);
}

#[test]
fn a_symmetry_is_kept() {
    let rows = pipe("generate -n 10 --clues 50 --symmetry rotate180", "").stdout;
    for puzzle in pipe("minimize --symmetry rotate180", &rows).exits(0).column("puzzle") {
        let blanks = puzzle.chars().map(|cell| cell == '.');
        assert!(grid(&puzzle).clues() < 50 && blanks.clone().eq(blanks.rev()));
    }
}

#[test]
fn a_row_without_one_solution_is_a_problem_and_stays_as_it_was() {
    let ran = pipe("minimize", &mixed()).exits(1).says("<stdin>:4: unsolvable");
    assert_eq!(ran.column("puzzle")[1..4], column(&mixed(), "puzzle")[1..4]);
    assert_eq!(ran.column("removed")[1..5], [""; 4]);
}
