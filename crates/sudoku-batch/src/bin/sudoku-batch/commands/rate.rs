//! `rate`: each puzzle's numbers on the Sudoku Explainer scale.

use anyhow::Result;
use clap::Args;
use sudoku_batch::{RateOptions, Ratings};
use sudoku_rate::{Difficulty, Rating};

use crate::args::RowArgs;
use crate::chart::histogram;
use crate::run::{Details, Run};
use crate::{Exit, tell};

/// Rate how hard each puzzle is for a person, on the Sudoku Explainer scale
#[derive(Args)]
#[command(after_help = "\
Keeps the input's columns, and adds:
  er          the rating: that of the hardest step
  ep, ed      the hardest step up to the first placement, and the first step
  technique   the technique of the hardest step
  difficulty  easy (to 1.5), medium (to 2.9), hard (to 6.4), expert (to 7.4) or extreme
  status      as in `solve`; a puzzle without exactly one solution has no rating

Examples:
  sudoku-batch rate sudoku.csv -o rated.csv
  sudoku-batch rate hardest.txt --max 9.0 -o rated.jsonl
  sudoku-batch rate puzzles.txt -o book.html")]
pub struct Rate {
    /// Give up on a puzzle that rates above this; its difficulty is then `above`
    #[arg(long, value_name = "RATING")]
    max: Option<Rating>,
    #[command(flatten)]
    rows: RowArgs,
}

impl Details for Ratings {}

/// A bar for each difficulty up to `max`, and one for the rest.
fn bars(ratings: &Ratings, max: Option<Rating>) -> Vec<(String, u64)> {
    let is_reached = |each: &Difficulty| max.is_none_or(|max| max >= *each.ratings().start());
    let named = Difficulty::ALL.into_iter().filter(is_reached);
    let above = max.map(|max| (format!("> {max}"), ratings.above));
    named.map(|each| (each.to_string(), ratings.count(each))).chain(above).collect()
}

impl Rate {
    pub fn run(self) -> Result<Exit> {
        let mut run = Run::new(&self.rows.run)?;
        let input = run.open_input(&self.rows.input)?;
        let (mut output, _) = run.open_outputs(&self.rows.output, None)?;
        let report = run.pipeline().rate(&input, &RateOptions { max: self.max }, &mut output)?;
        let exit = run.finish(&report, [output])?;

        let bars = bars(&report.details, self.max);
        if !self.rows.run.quiet && bars.iter().map(|(_, rows)| rows).sum::<u64>() > 1 {
            tell(histogram(&bars).trim_end());
        }
        Ok(exit)
    }
}
