//! Why some text is not a puzzle.

use sudoku_core::ParseError;

/// Why a row is not a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// There is nothing where the puzzle should be.
    #[error("the puzzle is missing")]
    Missing,
    /// The wrong length, or a stray character.
    #[error(transparent)]
    Text(#[from] ParseError),
    /// Something like `4.30021E+78` or `#NAME?`.
    #[error(
        "a spreadsheet (such as Excel) took the puzzle for a number or a formula and destroyed its \
         digits; go back to the original file, and import the column as text or use . for blanks"
    )]
    Spreadsheet,
    /// All digits and too short, with no stored answer that confirms the missing ones.
    #[error(
        "expected 81 cells, found {0} digits; leading zeros were probably dropped (pandas does \
         that without dtype=str), and no stored answer confirms it"
    )]
    LostZeros(usize),
    /// A square of another size, by its side.
    #[error("this seems to be a {0}x{0} puzzle, and only 9x9 is supported")]
    OtherSize(usize),
    /// The candidates of each cell, in place of the givens.
    #[error("these are pencilmarks (each cell's candidates), which only `explain` reads")]
    Pencilmarks,
    /// A record that announces other rules, by the variant's name.
    #[error("this is {0} Sudoku, and only the standard rules are supported")]
    Variant(&'static str),
    /// A list of the wrong shape.
    #[error("this list is not 81 cells, or nine rows of nine, each a digit or a blank")]
    List,
    /// A number outside 1 to 10, where each cell is stored plus one.
    #[error(
        "the cells are read as plus one, but these are not all from 1 to 10 (see --no-plus-one)"
    )]
    NotPlusOne,
    /// A grid of lines that has too few or too many.
    #[error("this grid has {0} rows, not 9")]
    GridRows(usize),
    /// A line of a grid, counted from 1, that is not nine cells.
    #[error("row {0} of this grid is not nine cells")]
    GridRow(usize),
    /// Text with no grid in it.
    #[error("there is no grid in this text")]
    NoGrid,
    /// A grid with more than the grid in its field, in a column of bare grids.
    #[error("this field holds a grid, but other text too")]
    NotAlone,
    /// A grid outside the puzzle, the answer and the named columns.
    #[error(
        "this row has a grid where the start of the file has no column for one; were two lines \
         merged, or does a column start late (see --sniff)?"
    )]
    StrayGrid,
    /// A quoted field that runs over lines which are rows.
    #[error("a quote opens here and swallows the rows after it; is it a ditto mark?")]
    SwallowedRows,
    /// A full grid that has no puzzle, in a file of pairs.
    #[error("this seems to be an answer, but its puzzle is missing")]
    AnswerAlone,
    /// The completion of the puzzle before it, in a file that does not start with pairs.
    #[error("this completes the puzzle before it; choose with --pairs or --no-pairs")]
    LateAnswer,
    /// A record that does not parse.
    #[error("this record is not valid JSON")]
    Json,
}

impl Fault {
    /// The fault of a run of `cells` that should have been 81.
    pub(crate) fn of_length(cells: usize) -> Self {
        match cells {
            729 => Self::Pencilmarks,
            144 | 256 | 625 => Self::OtherSize(cells.isqrt()),
            _ => ParseError::Length(cells).into(),
        }
    }
}
