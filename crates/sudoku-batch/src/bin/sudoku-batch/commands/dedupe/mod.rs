//! `dedupe`: keeps the first of each group of equivalent puzzles.

mod seen;

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use hashbrown::DefaultHashBuilder;
use serde::Serialize;
use sudoku_io::{CsvBuffer, ReadOptions, Row};

use self::seen::{Key, Seen};
use crate::Exit;
use crate::args::RowArgs;
use crate::files::write_main;
use crate::format::{Count, share};
use crate::pipeline::{Batch, Details, Run, copy_header, copy_row};

/// Drop rows whose puzzle is a shuffled copy of an earlier one
#[derive(Args)]
#[command(after_help = "\
Puzzles are equivalent if relabelling digits, reordering bands, stacks and the lines within them,
and transposing can turn one into the other. Malformed rows are kept and reported.

Examples:
  sudoku-batch dedupe train.csv -o distinct.csv
  sudoku-batch dedupe test.csv --against train.csv --removed leaked.csv -o clean.csv")]
pub struct Dedupe {
    /// Also drop rows equivalent to any in this dataset
    #[arg(long, value_name = "OTHER")]
    against: Option<PathBuf>,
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

#[derive(Default, Serialize)]
struct Counts {
    kept: u64,
    duplicates: u64,
    /// Rows equivalent to one in `--against`.
    overlap: Option<u64>,
}

impl Details for Counts {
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

/// A row's key (none if it is malformed), its line, and where its text ends in the block's CSV.
type Keyed = (Option<Key>, u64, usize);

impl Dedupe {
    pub fn run(self) -> Result<Exit> {
        let mut run = Run::new(&self.rows.run)?;
        let reader = run.open_input(&self.rows.input)?;
        let other_options =
            ReadOptions { column: self.against_column.clone(), answers: Some("none".into()) };
        let other = self
            .against
            .as_deref()
            .map(|path| run.files.read(Some(path), &other_options))
            .transpose()?;
        let mut output = run.open_output(self.rows.output.path.as_deref())?;
        let mut removed =
            self.removed.as_deref().map(|path| run.open_output(Some(path))).transpose()?;
        run.open_report(&self.rows.run)?;

        let (mut seen, hasher) = (Seen::default(), DefaultHashBuilder::default());
        let key = |row: Row| {
            row.puzzle().ok().map(|puzzle| {
                Key::new(&if self.exact { *puzzle } else { puzzle.canonical() }, &hasher)
            })
        };
        let mut problems = 0;
        if let Some(other) = &other {
            let work = |Batch { rows, tally, .. }: Batch, keys: &mut Vec<(Key, u64)>| {
                keys.extend(
                    rows.iter()
                        .inspect(|&row| tally.note_if_malformed(row))
                        .filter_map(|row| Some((key(row)?, row.line()))),
                );
            };
            let insert = |keys: &mut Vec<(Key, u64)>| {
                keys.drain(..)
                    .try_for_each(|(key, line)| seen.first_or_insert(&key, line).map(drop))
            };
            problems += run.process(other, Vec::new, work, insert)?.problem_count;
        }
        let from_other = seen.len();

        let layout = reader.layout();
        write_main(&mut output, copy_header(layout, &[]).as_bytes())?;
        if let Some(removed) = &mut removed {
            removed.write(
                copy_header(layout, &["line", "duplicate_of_file", "duplicate_of_line"]).as_bytes(),
            )?;
        }
        let work = |Batch { rows, tally, .. }: Batch,
                    (csv, keyed): &mut (CsvBuffer, Vec<Keyed>)| {
            csv.clear();
            for row in rows.iter() {
                tally.note_if_malformed(row);
                copy_row(csv, layout, row, |grid| *grid);
                keyed.push((key(row), row.line(), csv.as_bytes().len()));
            }
        };
        let mut counts = Counts { overlap: other.as_ref().map(|_| 0), ..Counts::default() };
        let (mut kept, mut dropped) = (CsvBuffer::new(b'.'), CsvBuffer::new(b'.'));
        let tally = run.process(
            &reader,
            || (CsvBuffer::new(self.rows.output.blank), Vec::new()),
            work,
            |(csv, keyed)| {
                kept.clear();
                dropped.clear();
                let mut start = 0;
                for (key, line, end) in keyed.drain(..) {
                    let text = &csv.as_bytes()[std::mem::replace(&mut start, end)..end];
                    let Some(first) =
                        key.map_or(Ok(None), |key| seen.first_or_insert(&key, line))?
                    else {
                        counts.kept += 1;
                        kept.end_row_with(text);
                        continue;
                    };
                    let (source, count) = match other.as_ref().zip(counts.overlap.as_mut()) {
                        Some(overlap) if first.index < from_other => overlap,
                        _ => (&reader, &mut counts.duplicates),
                    };
                    *count += 1;
                    if removed.is_some() {
                        dropped
                            .number(line)
                            .inert(source.name().as_bytes())
                            .number(first.line)
                            .end_row_with(text);
                    }
                }
                removed.iter_mut().try_for_each(|removed| removed.write(dropped.as_bytes()))?;
                write_main(&mut output, kept.as_bytes())
            },
        )?;
        run.finish(&tally, &counts, [output].into_iter().chain(removed))?;
        Ok(Exit::success_if(problems + tally.problem_count == 0))
    }
}
