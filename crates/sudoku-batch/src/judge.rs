//! The one judge. A row has two separate facts, its solutions and its answer, and its status follows
//! from them.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use serde::Serialize;
use sudoku_core::{Engine, Grid, Outcome, Status, Stopped};
use sudoku_io::scan::answer_in;
use sudoku_io::{Answer, Fault, Row, Rows, excerpt};

/// What a row's answer is, by the rules and the givens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Any valid completion.
    Right,
    /// Any other grid.
    Wrong,
    /// Text with no grid in it.
    Unreadable,
    /// Nothing.
    Missing,
}

impl Verdict {
    /// Every verdict. `ALL[verdict as usize]` is `verdict`.
    pub const ALL: [Self; 4] = [Self::Right, Self::Wrong, Self::Unreadable, Self::Missing];

    /// The lower-case name used in every output.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Right => "right",
            Self::Wrong => "wrong",
            Self::Unreadable => "unreadable",
            Self::Missing => "missing",
        }
    }
}

/// The findings on one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Judgement {
    /// The documented status.
    pub status: Status,
    /// The verdict on its answer.
    pub verdict: Verdict,
}

impl Judgement {
    /// `outcome` is the search of the row's puzzle. With `needs_answer`, a missing one is no success.
    #[inline(always)]
    pub fn new(
        puzzle: Option<&Grid>,
        answer: Answer,
        outcome: &Outcome,
        needs_answer: bool,
    ) -> Self {
        let verdict = match answer {
            Answer::Grid(answer)
                if puzzle.is_some_and(|puzzle| outcome.accepts(puzzle, answer)) =>
            {
                Verdict::Right
            }
            Answer::Grid(_) => Verdict::Wrong,
            Answer::Unreadable(_) => Verdict::Unreadable,
            Answer::None => Verdict::Missing,
        };
        let is_accepted =
            verdict == Verdict::Right || (verdict == Verdict::Missing && !needs_answer);
        let status = match puzzle {
            None => Status::Malformed,
            Some(_) if outcome.solutions() > 0 && !is_accepted => Status::Mismatch,
            Some(puzzle) => outcome.status(puzzle),
        };
        Self { status, verdict }
    }

    /// Why `row` has this status, which is no success.
    pub(crate) fn cause(self, row: Row, outcome: &Outcome) -> String {
        let several = if outcome.solutions() > 1 { "one of the solutions" } else { "the solution" };
        match (self.status, row.answer()) {
            (Status::Invalid, _) => {
                row.grid().and_then(Grid::clash).map(|clash| clash.to_string()).unwrap_or_default()
            }
            (Status::Unsolvable, _) => "no solution, though no givens clash".into(),
            (Status::Multiple, _) => "more than one solution".into(),
            (_, Answer::Grid(answer)) => format!("the stored answer {answer} is not {several}"),
            (_, Answer::None) => "the answer is missing".into(),
            (_, Answer::Unreadable(value)) => {
                let text = value.text();
                let why = match answer_in(&text) {
                    Err(Fault::Spreadsheet) => "is no grid: a spreadsheet destroyed its digits",
                    _ => "has no whole grid in it",
                };
                format!("the stored answer {} {why}", excerpt(&text))
            }
        }
    }
}

/// An engine, and what it found for the last rows. Reusing one allocates nothing.
#[derive(Debug, Default)]
pub struct Judge {
    /// The engine.
    pub engine: Engine,
    /// The search of each row. A malformed row's has no solution.
    pub outcomes: Vec<Outcome>,
    /// The findings on each row.
    pub judgements: Vec<Judgement>,
}

impl Judge {
    /// A judge on this engine.
    pub fn new(engine: Engine) -> Self {
        Self { engine, ..Self::default() }
    }

    /// Searches the rows in `range` for up to `limit` solutions each, and judges them.
    /// `keep_going` is asked every few milliseconds.
    pub fn judge(
        &mut self,
        rows: &Rows,
        range: Range<usize>,
        limit: u64,
        keep_going: impl FnMut() -> bool,
    ) -> Result<(), Stopped> {
        self.engine.count_all_while(
            &rows.puzzles()[range.clone()],
            limit,
            &mut self.outcomes,
            keep_going,
        )?;
        let needs_answer = rows.origin().layout.needs_answers;
        self.judgements.resize(
            range.len(),
            Judgement { status: Status::Malformed, verdict: Verdict::Missing },
        );
        // Compiled for each instruction set, so that a grid's 81 bytes take two or three steps.
        dispatch!(Level::new(), _simd => for ((judgement, outcome), index) in self.judgements.iter_mut().zip(&self.outcomes).zip(range) {
            let row = rows.get(index);
            *judgement = Judgement::new(row.grid(), row.answer(), outcome, needs_answer);
        });
        Ok(())
    }
}
