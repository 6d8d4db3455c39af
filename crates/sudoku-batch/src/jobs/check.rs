//! `check`: an audit that writes no rows.

use std::time::Instant;

use fearless_simd::{Level, dispatch};
use serde::{Serialize, Serializer};
use sudoku_io::Dataset;

use crate::error::Result;
use crate::judge::Verdict;
use crate::pipeline::{Pipeline, Task};
use crate::summary::Report;

/// What a dataset is like, over the rows that hold a puzzle.
#[derive(Clone, Debug, Serialize)]
pub struct Profile {
    /// The verdicts on the stored answers.
    pub answers: AnswerCounts,
    /// The puzzles with each number of clues.
    pub clues: Histogram,
    /// The puzzles that take no guess, one, two or three, and so on.
    pub guesses: Histogram,
    /// The clues of all puzzles.
    pub total_clues: u64,
    /// The guesses for all puzzles.
    pub total_guesses: u64,
}

/// How many stored answers are right.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct AnswerCounts {
    /// Valid completions.
    pub right: u64,
    /// Other grids, and text with no grid.
    pub wrong: u64,
    /// Rows with none.
    pub missing: u64,
}

/// Counts of rows in buckets. It serializes as its bars.
#[derive(Clone, Debug)]
pub struct Histogram {
    rows: [u64; 82],
    /// The lowest value in a bucket.
    lowest: fn(usize) -> u64,
}

/// The rows whose value is in a range, which includes both ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Bar {
    /// The lowest value.
    pub from: u64,
    /// The highest.
    pub to: u64,
    /// The number of rows.
    pub rows: u64,
}

impl Histogram {
    /// At most `most` bars, from the first filled bucket to the last.
    pub fn bars(&self, most: usize) -> Vec<Bar> {
        let first = self.rows.iter().position(|&rows| rows > 0).unwrap_or(0);
        let end = self.rows.iter().rposition(|&rows| rows > 0).map_or(0, |last| last + 1);
        let buckets_per_bar = (end - first).div_ceil(most).max(1);
        let bar = |start: usize| {
            let end = end.min(start + buckets_per_bar);
            Bar {
                from: (self.lowest)(start),
                to: (self.lowest)(end) - 1,
                rows: self.rows[start..end].iter().sum(),
            }
        };
        (first..end).step_by(buckets_per_bar).map(bar).collect()
    }

    fn add(&mut self, other: &Self) {
        self.rows.iter_mut().zip(other.rows).for_each(|(sum, rows)| *sum += rows);
    }
}

impl Serialize for Histogram {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.bars(usize::MAX).serialize(serializer)
    }
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            answers: AnswerCounts::default(),
            clues: Histogram { rows: [0; 82], lowest: |bucket| bucket as u64 },
            guesses: Histogram { rows: [0; 82], lowest: |bucket| (1 << bucket) / 2 },
            total_clues: 0,
            total_guesses: 0,
        }
    }
}

impl Profile {
    fn of(task: &Task) -> Self {
        let mut profile = Self::default();
        let findings = task.judge.outcomes.iter().zip(&task.judge.judgements);
        dispatch!(Level::new(), _simd => for (row, (outcome, judgement)) in task.rows.iter().zip(findings) {
            let Some(puzzle) = row.grid() else { continue };
            let (clues, guesses) = (puzzle.clues(), outcome.guesses());
            profile.clues.rows[clues] += 1;
            profile.guesses.rows[(u32::BITS - guesses.leading_zeros()) as usize] += 1;
            profile.total_clues += clues as u64;
            profile.total_guesses += u64::from(guesses);
            match judgement.verdict {
                Verdict::Right => profile.answers.right += 1,
                Verdict::Wrong | Verdict::Unreadable => profile.answers.wrong += 1,
                Verdict::Missing => profile.answers.missing += 1,
            }
        });
        profile
    }

    fn add(&mut self, other: &Self) {
        self.clues.add(&other.clues);
        self.guesses.add(&other.guesses);
        self.total_clues += other.total_clues;
        self.total_guesses += other.total_guesses;
        self.answers.right += other.answers.right;
        self.answers.wrong += other.answers.wrong;
        self.answers.missing += other.answers.missing;
    }
}

impl Pipeline<'_> {
    /// Judges every row and profiles the dataset. A row that is not `solved` is a problem.
    pub fn check(&self, input: &dyn Dataset) -> Result<Report<Profile>> {
        let (started, mut profile) = (Instant::now(), Profile::default());
        let work = |mut task: Task, part: &mut Profile| {
            task.search(2)?;
            task.note_statuses(true);
            *part = Profile::of(&task);
            Ok(())
        };
        let tally = self.run_blocks(input, work, |_, part, _| {
            profile.add(part);
            Ok(())
        })?;
        Ok(self.summary(&tally, started).with(profile))
    }
}
