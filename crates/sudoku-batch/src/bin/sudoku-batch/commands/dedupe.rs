//! `dedupe`: keeps the first of each group of equivalent puzzles.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use sudoku_batch::{DedupeOptions, Deduped};
use sudoku_io::ReadOptions;

use crate::Exit;
use crate::args::RowArgs;
use crate::format::{Count, share};
use crate::run::{Details, Run};

/// Drop rows whose puzzle is a shuffled copy of an earlier one
#[derive(Args)]
#[command(after_help = "\
Puzzles are equivalent if relabelling digits, reordering bands, stacks and the lines within them,
and transposing can turn one into the other. Malformed rows are kept and reported.

Examples:
  sudoku-batch dedupe train.csv -o distinct.csv
  sudoku-batch dedupe test.csv --against train.csv --removed leaked.csv -o clean.csv")]
pub struct Dedupe {
    /// Also drop rows equivalent to any in this file or folder; repeat it for several
    #[arg(long, value_name = "OTHER")]
    against: Vec<PathBuf>,
    /// The puzzle column of OTHER [default: found by content]
    #[arg(long, value_name = "NAME|NUMBER", requires = "against")]
    against_column: Option<String>,
    /// Compare the cells only
    #[arg(long)]
    exact: bool,
    /// List each dropped row here, with the file and line that it duplicates
    #[arg(long, value_name = "FILE")]
    removed: Option<PathBuf>,
    #[command(flatten)]
    rows: RowArgs,
}

impl Details for Deduped {
    fn counts(&self) -> Vec<String> {
        let overlap = self.overlap.map(|overlap| {
            format!(
                "{} overlap with --against ({})",
                Count(overlap),
                share(overlap, self.kept + self.duplicates + overlap)
            )
        });
        [format!("{} kept", Count(self.kept)), format!("{} duplicates", Count(self.duplicates))]
            .into_iter()
            .chain(overlap)
            .collect()
    }
}

impl Dedupe {
    pub fn run(self) -> Result<Exit> {
        let mut run = Run::new(&self.rows.run)?;
        let input = run.open_input(&self.rows.input)?;
        let options = ReadOptions {
            column: self.against_column,
            answers: Some("none".into()),
            ..ReadOptions::default()
        };
        let other = (!self.against.is_empty())
            .then(|| run.files.read(&self.against, &options))
            .transpose()?;
        let (mut output, mut removed) =
            run.open_outputs(&self.rows.output, self.removed.as_deref())?;
        let options = DedupeOptions {
            exact: self.exact,
            against: other.as_ref().map(|other| other as _),
            removed: removed.as_mut().map(|removed| removed as _),
        };
        let report = run.pipeline().dedupe(&input, options, &mut output)?;
        run.finish(&report, [output].into_iter().chain(removed))
    }
}
