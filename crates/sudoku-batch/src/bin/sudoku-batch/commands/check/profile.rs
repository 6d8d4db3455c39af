//! What a dataset is like: its answers, and histograms of clues and guesses.

use serde::{Serialize, Serializer};

use crate::format::{Count, plural, share};
use crate::pipeline::{Summary, Verdict};

const BAR_WIDTH: u64 = 40;
const MOST_BARS: usize = 20;

#[derive(Default, Serialize)]
pub struct Profile {
    answers: Answers,
    #[serde(serialize_with = "by_count")]
    clues: Histogram,
    /// Bucket 0 is no guess, and bucket `n` is from `2^(n-1)` to `2^n - 1`.
    #[serde(serialize_with = "by_power_of_two")]
    guesses: Histogram,
    total_guesses: u64,
}

/// Counted over the rows that hold a puzzle.
#[derive(Default, Serialize)]
struct Answers {
    right: u64,
    wrong: u64,
    missing: u64,
}

struct Histogram([u64; 82]);

impl Default for Histogram {
    fn default() -> Self {
        Self([0; 82])
    }
}

#[derive(Serialize)]
struct Bar {
    from: u64,
    to: u64,
    rows: u64,
}

impl Histogram {
    /// The bars from the first filled bucket to the last, `group` buckets to a bar.
    fn bars(&self, group: usize, lowest: fn(usize) -> u64) -> Vec<Bar> {
        let first = self.0.iter().position(|&rows| rows > 0).unwrap_or(0);
        let end = self.0.iter().rposition(|&rows| rows > 0).map_or(0, |last| last + 1);
        let bar = |start: usize| {
            let end = end.min(start + group);
            Bar { from: lowest(start), to: lowest(end) - 1, rows: self.0[start..end].iter().sum() }
        };
        (first..end).step_by(group).map(bar).collect()
    }
}

fn fewest_clues(bucket: usize) -> u64 {
    bucket as u64
}

fn fewest_guesses(bucket: usize) -> u64 {
    (1 << bucket) / 2
}

fn by_count<S: Serializer>(histogram: &Histogram, serializer: S) -> Result<S::Ok, S::Error> {
    histogram.bars(1, fewest_clues).serialize(serializer)
}

fn by_power_of_two<S: Serializer>(histogram: &Histogram, serializer: S) -> Result<S::Ok, S::Error> {
    histogram.bars(1, fewest_guesses).serialize(serializer)
}

impl Profile {
    #[inline(always)]
    pub fn note(&mut self, verdict: Verdict) {
        let (Ok(puzzle), Some(outcome)) = (verdict.row.puzzle(), verdict.outcome) else { return };
        self.clues.0[puzzle.clues()] += 1;
        self.guesses.0[(u32::BITS - outcome.guesses().leading_zeros()) as usize] += 1;
        self.total_guesses += u64::from(outcome.guesses());
        match verdict.answer_is_right {
            Some(true) => self.answers.right += 1,
            Some(false) => self.answers.wrong += 1,
            None => self.answers.missing += 1,
        }
    }

    pub fn add(&mut self, other: Self) {
        for (sums, counts) in [(&mut self.clues, other.clues), (&mut self.guesses, other.guesses)] {
            sums.0.iter_mut().zip(counts.0).for_each(|(sum, count)| *sum += count);
        }
        self.total_guesses += other.total_guesses;
        self.answers.right += other.answers.right;
        self.answers.wrong += other.answers.wrong;
        self.answers.missing += other.answers.missing;
    }

    pub fn render(&self, summary: &Summary, has_answers: bool) -> String {
        let Answers { right, wrong, missing } = self.answers;
        let puzzles = right + wrong + missing;
        let mut text = summary.counts_line(&[]) + "\n";
        if has_answers {
            let share = share(right, puzzles);
            text += &format!(
                "answers: {} of {} right ({share}), {} wrong, {} missing\n",
                Count(right),
                Count(puzzles),
                Count(wrong),
                Count(missing)
            );
        }
        let group = self.clues.bars(1, fewest_clues).len().div_ceil(MOST_BARS).max(1);
        let total_clues = self.clues.0.iter().zip(0..).map(|(rows, clues)| rows * clues).sum();
        for (title, total, bars) in [
            ("clues", total_clues, self.clues.bars(group, fewest_clues)),
            ("guesses", self.total_guesses, self.guesses.bars(1, fewest_guesses)),
        ] {
            text += &format!(
                "\n{title} (mean {:.2} over {})\n",
                total as f64 / puzzles.max(1) as f64,
                plural(puzzles, "puzzle")
            );
            text += &chart(&bars, puzzles);
        }
        format!("{text}\n{}\n", summary.speed_line())
    }
}

fn chart(bars: &[Bar], total: u64) -> String {
    let tallest = bars.iter().map(|bar| bar.rows).max().unwrap_or(1);
    let width = Count(tallest).to_string().len();
    let line = |bar: &Bar| {
        let label = if bar.from == bar.to {
            bar.from.to_string()
        } else {
            format!("{}-{}", bar.from, bar.to)
        };
        let eighths = (8 * BAR_WIDTH * bar.rows).div_ceil(tallest) as usize;
        let drawn = "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
        let line = format!(
            "{label:>9}  {:>width$} {:>6}  {drawn}",
            Count(bar.rows).to_string(),
            share(bar.rows, total)
        );
        line.trim_end().to_owned() + "\n"
    };
    bars.iter().map(line).collect()
}
