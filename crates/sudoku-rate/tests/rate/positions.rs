use sudoku_core::{Cell, Grid};
use sudoku_rate::{Candidate, Error, Mistake, Position, Rater, Technique, explain};

use crate::{ESCARGOT, grid, rated, solution, with_digit};

fn cell(index: usize) -> Cell {
    Cell::all().nth(index).unwrap()
}

/// A position with the candidate `digit` struck out of a cell.
fn striking(position: &Position, index: usize, digit: u8) -> Position {
    let mut text = position.to_string().into_bytes();
    text[9 * index + usize::from(digit) - 1] = b'.';
    String::from_utf8(text).unwrap().parse().unwrap()
}

#[test]
fn pencilmarks_read_back_from_both_forms() {
    let position = striking(&Position::from(grid(ESCARGOT)), 1, 2);
    assert_eq!(position.candidates(cell(1)).collect::<Vec<_>>(), [5, 6, 8]);
    assert!(position.to_string().starts_with("1............56.8..2.4.6.8."));
    assert_eq!(position.to_string().parse::<Position>().unwrap().to_string(), position.to_string());
    assert_eq!(format!("{position:#}").parse(), position.to_string().parse::<Position>());
}

#[test]
fn pencilmark_grids_are_read_as_forums_and_solvers_print_them() {
    let drawn = format!("{:#}", Position::from(grid(ESCARGOT)));
    let expected: Position = drawn.parse().unwrap();
    let rows = || drawn.lines().filter(|line| line.starts_with('|'));
    let labelled: String =
        rows().zip(1..).map(|(row, number)| format!("r{number} {row} r{number}\n")).collect();
    for text in [
        drawn.replace('+', ".").replace('\n', "\r\n"),
        drawn.replace('+', "*").replace("2568", "a2568*").replace("2468", "246-8"),
        drawn.replace('|', "│").replace('-', "─").replace('+', "┼"),
        format!("Step 12:\n   1 2 3   4 5 6   7 8 9\n{labelled}"),
        rows().map(|row| format!("{}\n", row.trim_matches('|'))).collect(),
        rows().map(|row| row.replace('|', "")).collect(),
    ] {
        assert_eq!(text.parse(), Ok(expected), "{text}");
    }
}

#[test]
fn a_grid_without_pencilmarks_gets_them() {
    let puzzle = grid(ESCARGOT);
    for text in [format!("{puzzle}\n"), format!("{puzzle:#}"), ESCARGOT.replace('.', " ")] {
        let position: Position = text.parse().unwrap();
        assert_eq!(position, Position::from(puzzle), "{text}");
    }
}

#[test]
fn bad_text_is_refused_with_the_reason() {
    let refusal = |text: &str| text.parse::<Position>().unwrap_err().to_string();
    assert!(refusal("12 345").ends_with("found 5 characters in 2 groups"));
    assert!(refusal("").ends_with("found 0 characters in 0 groups"));
    assert_eq!(refusal(&"213456789".repeat(81)), "character 1 is '2', but should be 1 or a blank");
    assert!(refusal(&"é".repeat(729)).starts_with("character 1 is 'é'"));
    assert!(refusal(&"121 ".repeat(81)).starts_with("the pencilmarks of r1c1 are not"));
}

#[test]
fn explaining_resumes_from_a_players_pencilmarks() {
    let (puzzle, _) = rated().find(|(_, ratings)| ratings.starts_with("8.3")).unwrap();
    let steps = explain(puzzle).unwrap();
    let index =
        steps.iter().position(|step| step.technique() == Technique::MultipleChains).unwrap();
    let rest =
        explain(format!("{:#}", steps[index].before()).parse::<Position>().unwrap()).unwrap();
    let texts =
        |steps: &[sudoku_rate::Step]| steps.iter().map(|step| step.text()).collect::<Vec<_>>();
    assert_eq!(texts(&rest), texts(&steps[index..]));
}

// AI Escargot's solution begins 162 857 493.

#[test]
fn a_true_candidate_struck_out_is_named_without_the_puzzle() {
    let error = explain(striking(&Position::from(grid(ESCARGOT)), 1, 6)).unwrap_err();
    assert_eq!(
        error,
        Error::Mistakes(vec![Mistake::StruckOut(Candidate { cell: cell(1), digit: 6 })])
    );
    assert_eq!(error.to_string(), "6 was wrongly struck out of r1c2");
}

#[test]
fn a_wrong_digit_is_among_the_suspects_without_the_puzzle() {
    let Err(Error::WrongDigit(suspects)) = explain(with_digit(&grid(ESCARGOT), 1, 2)) else {
        panic!("the digits have no solution");
    };
    assert!(suspects.contains(&Candidate { cell: cell(1), digit: 2 }));
    assert!(matches!(explain(with_digit(&grid(ESCARGOT), 1, 1)), Err(Error::Clash(_))));
}

#[test]
fn the_puzzle_shows_every_mistake_and_none_of_their_consequences() {
    let puzzle = grid(ESCARGOT);
    // The wrong 2 takes the true candidate from r1c3. The wrong 1 also clashes.
    let attempt = Position::from(with_digit(&with_digit(&puzzle, 1, 2), 8, 1));
    let error = Rater::new().explain_attempt(&puzzle, striking(&attempt, 3, 8)).unwrap_err();
    assert_eq!(error.to_string(), "r1c2 is not 2; 8 was wrongly struck out of r1c4; r1c9 is not 1");
}

#[test]
fn an_attempt_need_not_repeat_the_givens() {
    let (puzzle, _) = rated().next().unwrap();
    let mut rater = Rater::new();
    let mut steps = rater.explain_attempt(&puzzle, Grid::EMPTY).unwrap();
    assert_eq!(steps.by_ref().count(), 81 - puzzle.clues());
    assert_eq!(*steps.position().digits(), solution(&puzzle));
}

#[test]
fn pencilmarks_alone_can_make_a_puzzle() {
    // No digit is given. Each cell has the true digit and the next.
    let (puzzle, _) = rated().next().unwrap();
    let solution = solution(&puzzle);
    let mut masks = solution.digits().map(|digit| 1 << (digit - 1) | 1 << (digit % 9));
    assert_eq!(explain(Position::from_masks(masks)).unwrap_err(), Error::Multiple);
    // Shifting every digit is the other solution. One cell rules it out.
    masks[0] = 1 << (solution.digits()[0] - 1) | 1 << ((solution.digits()[0] + 1) % 9);
    let steps = explain(Position::from_masks(masks)).unwrap();
    assert_eq!(*steps[0].before().digits(), Grid::EMPTY);
    assert_eq!(*steps.last().unwrap().after().digits(), solution);
    assert_eq!(explain(Grid::EMPTY).unwrap_err(), Error::Multiple);
}
