use sudoku_core::{BLANKS, Grid, ParseError};

use crate::{CLASSIC, CLASSIC_SOLUTION, grid};

#[test]
fn every_blank_reads_and_writes() {
    for blank in BLANKS {
        let text = CLASSIC.replace('.', &char::from(blank).to_string());
        assert_eq!(grid(&text).to_string(), CLASSIC);
        assert_eq!(grid(CLASSIC).to_ascii(blank), text.as_bytes());
    }
}

#[test]
fn errors_say_where_and_why() {
    assert_eq!(CLASSIC[1..].parse::<Grid>(), Err(ParseError::Length(80)));
    let accented = CLASSIC.replacen('7', "é", 1).parse::<Grid>();
    assert_eq!(accented, Err(ParseError::Character { position: 5, found: 'é' }));
    let mut digits = [0; 81];
    digits[11] = 10;
    let message = Grid::from_digits(digits).unwrap_err().to_string();
    assert_eq!(message, "cell r2c3 is not a number from 0 to 9");
}

#[test]
fn a_clash_names_the_digit_and_both_cells() {
    assert_eq!(grid(CLASSIC).clash(), None);
    let clash = grid(&format!("5.........5{}", ".".repeat(70))).clash().unwrap();
    assert_eq!(clash.to_string(), "digit 5 is twice in one box, at r1c1 and r2c2");
}

#[test]
fn a_solution_is_full_legal_and_keeps_the_givens() {
    let (puzzle, solution) = (grid(CLASSIC), grid(CLASSIC_SOLUTION));
    assert!(solution.solves(&puzzle));
    assert!(!puzzle.solves(&puzzle));
    assert!(!solution.solves(&grid(&CLASSIC.replacen('5', "1", 1))));
    assert!(!grid(&CLASSIC_SOLUTION.replacen("46", "64", 1)).solves(&puzzle));
}

#[test]
fn the_alternate_form_draws_a_box() {
    let drawn = format!("{:#}", grid(CLASSIC));
    assert_eq!(drawn.lines().count(), 13);
    assert_eq!(drawn.lines().nth(1), Some("│ 5 3 . │ . 7 . │ . . . │"));
}

#[cfg(feature = "serde")]
#[test]
fn serde_uses_the_line_form() {
    let json = serde_json::to_string(&grid(CLASSIC)).unwrap();
    assert_eq!(json, format!("\"{CLASSIC}\""));
    assert_eq!(serde_json::from_str::<Grid>(&json).unwrap(), grid(CLASSIC));
    assert!(serde_json::from_str::<Grid>("\"123\"").is_err());
}
