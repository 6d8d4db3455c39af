//! Solves a block's rows and judges each against its stored answer.

use sudoku_core::{Engine, Grid, Outcome, Status};
use sudoku_io::{Answer, Row, Rows, excerpt};

use super::Tally;

pub struct Solver {
    engine: Engine,
    outcomes: Vec<Outcome>,
    /// Under `--first`: the puzzles with a wrong stored answer, and their full searches.
    doubted: Vec<Grid>,
    proofs: Vec<Outcome>,
}

#[derive(Clone, Copy)]
pub struct Verdict<'a> {
    pub row: Row<'a>,
    pub status: Status,
    /// `None` for a malformed row.
    pub outcome: Option<&'a Outcome>,
}

impl Solver {
    pub fn new(engine: Engine) -> Self {
        Self { engine, outcomes: Vec::new(), doubted: Vec::new(), proofs: Vec::new() }
    }

    /// Searches each row for up to `limit` solutions.
    #[inline]
    pub fn judge<'a>(
        &'a mut self,
        rows: &'a Rows,
        limit: u64,
    ) -> impl Iterator<Item = Verdict<'a>> {
        self.engine.count_all(rows.puzzles(), limit, &mut self.outcomes);
        let outcomes = &self.outcomes;
        let first_sight = move |row: Row<'a>| {
            let outcome = row.puzzle_index().map(|index| &outcomes[index]);
            let status = outcome
                .zip(row.puzzle().ok())
                .map_or(Status::Malformed, |(outcome, puzzle)| outcome.status(puzzle));
            let verdict = Verdict { row, status, outcome };
            (verdict, status.is_success() && verdict.answer_is_right() == Some(false))
        };

        // A wrong answer must not pass because uniqueness went unproved, so prove it for those rows.
        self.doubted.clear();
        if limit == 1 {
            let doubted = rows.iter().map(first_sight).filter(|&(_, is_wrong)| is_wrong);
            self.doubted.extend(doubted.filter_map(|(verdict, _)| verdict.row.puzzle().ok()));
        }
        self.engine.count_all(&self.doubted, 2, &mut self.proofs);
        let mut proofs = self.proofs.iter();

        rows.iter().map(first_sight).map(move |(verdict, is_wrong)| match is_wrong {
            false => verdict,
            true if proofs.next().is_some_and(|proof| proof.solutions() > 1) => {
                Verdict { status: Status::Multiple, ..verdict }
            }
            true => Verdict { status: Status::Mismatch, ..verdict },
        })
    }
}

impl Verdict<'_> {
    /// Whether the stored answer solves the puzzle, if the row has both.
    #[inline]
    pub fn answer_is_right(&self) -> Option<bool> {
        let (puzzle, outcome) = (self.row.puzzle().ok()?, self.outcome?);
        match self.row.answer() {
            Answer::None => None,
            Answer::Unreadable(_) => Some(false),
            Answer::Grid(answer) => Some(outcome.accepts(puzzle, answer)),
        }
    }

    /// Counts the row's status.
    #[inline]
    pub fn count_in(&self, tally: &mut Tally) {
        match self.status {
            Status::Malformed => tally.note_if_malformed(self.row),
            status => tally.statuses[status as usize] += 1,
        }
    }

    /// Counts the row's status, and describes it unless it is a success.
    #[inline]
    pub fn report_in(&self, tally: &mut Tally) {
        self.count_in(tally);
        if !self.status.is_success() && self.status != Status::Malformed {
            tally.problem(self.row, self.status, || self.cause());
        }
    }

    fn cause(&self) -> String {
        let stored = match self.row.answer() {
            Answer::Grid(answer) => format!("the stored answer {answer}"),
            Answer::Unreadable(text) => format!("the stored answer {}", excerpt(text)),
            Answer::None => String::new(),
        };
        match (self.status, self.row.puzzle().ok().and_then(Grid::clash)) {
            (_, Some(clash)) => clash.to_string(),
            (Status::Unsolvable, _) => "no solution, though no givens clash".into(),
            (Status::Multiple, _) if self.answer_is_right() == Some(false) => {
                format!("more than one solution, and {stored} is not one")
            }
            (Status::Multiple, _) => "more than one solution".into(),
            _ => format!("{stored} is not the solution"),
        }
    }
}
