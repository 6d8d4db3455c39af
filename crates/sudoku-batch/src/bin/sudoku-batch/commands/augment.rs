//! `augment`: random symmetric variants of each row.

use std::ops::{ControlFlow, Range};
use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow};
use clap::{Args, value_parser};
use serde::Serialize;
use sudoku_core::Symmetry;
use sudoku_io::{Block, CsvBuffer, Reader, Rows};

use crate::Exit;
use crate::args::{RowArgs, SeedArg};
use crate::files::write_main;
use crate::format::Count;
use crate::pipeline::ordered::{self, lock};
use crate::pipeline::{Details, Monitor, Run, Tally, copy_header, copy_row};

/// A job's output is about this long, however many copies are asked for.
const JOB_BYTES: usize = 256 << 10;

/// Write random symmetric variants of each row, with its stored answer transformed to match
#[derive(Args)]
#[command(after_help = "\
A malformed row is written once, unchanged.

Example:
  sudoku-batch augment train.csv --copies 100 --seed 1 -o augmented.csv.zst")]
pub struct Augment {
    /// Variants of each row
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    copies: u32,
    #[command(flatten)]
    seed: SeedArg,
    #[command(flatten)]
    rows: RowArgs,
}

#[derive(Serialize)]
struct Written {
    written: u64,
    seed: u64,
}

impl Details for Written {
    fn counts(&self) -> Vec<String> {
        vec![format!("{} written with seed {}", Count(self.written), self.seed)]
    }
}

/// Cuts the output into jobs. A variant's number in the whole output picks its symmetry, so blocks
/// are parsed here, in order, where the rows before them have been counted.
#[derive(Default)]
struct Dealer {
    block: Block,
    rows: Arc<Rows>,
    /// Earlier blocks' rows, for their memory. Jobs may still hold some.
    used: Vec<Arc<Rows>>,
    /// The variants of `rows`, and those of them that are not yet dealt.
    first_variant: u64,
    undealt: Range<u64>,
    variants_per_job: u64,
    jobs: u64,
}

struct Job {
    rows: Arc<Rows>,
    first_variant: u64,
    variants: Range<u64>,
}

impl Dealer {
    /// The next job. The first one of each block also fills in `tally`.
    fn deal(&mut self, reader: &Reader, copies: u64, tally: &mut Tally) -> Option<Result<Job>> {
        if self.undealt.is_empty() {
            reader.read_block(&mut self.block, JOB_BYTES).then_some(())?;
            let free = self.used.iter().position(|rows| Arc::strong_count(rows) == 1);
            let mut rows = free
                .and_then(|index| Arc::into_inner(self.used.swap_remove(index)))
                .unwrap_or_default();
            if let Err(error) = reader.parse(&mut self.block, &mut rows) {
                return Some(Err(error.into()));
            }
            *tally = Tally::of(&rows, self.block.size(), Monitor::PROBLEMS_SHOWN);
            rows.iter().for_each(|row| tally.note_if_malformed(row));
            let Some(end) = (rows.len() as u64 * copies).checked_add(self.undealt.end) else {
                return Some(Err(anyhow!("too many copies to number")));
            };
            let longest =
                rows.iter().map(|row| row.others().map(<[u8]>::len).sum()).max().unwrap_or(0usize);
            self.variants_per_job = JOB_BYTES.div_ceil(164 + longest) as u64;
            (self.first_variant, self.undealt) = (self.undealt.end, self.undealt.end..end);
            self.used.push(std::mem::replace(&mut self.rows, Arc::new(rows)));
        }
        let variants =
            self.undealt.start..self.undealt.end.min(self.undealt.start + self.variants_per_job);
        self.undealt.start = variants.end;
        Some(Ok(Job { rows: self.rows.clone(), first_variant: self.first_variant, variants }))
    }
}

impl Augment {
    pub fn run(self) -> Result<Exit> {
        let mut run = Run::new(&self.rows.run)?;
        let reader = run.open_input(&self.rows.input)?;
        let mut output = run.open_output(self.rows.output.path.as_deref())?;
        run.open_report(&self.rows.run)?;
        write_main(&mut output, copy_header(reader.layout(), &[]).as_bytes())?;

        let (seed, copies, dealer) =
            (self.seed.or_random(), u64::from(self.copies), Mutex::new(Dealer::default()));
        let worker = |(tally, csv): &mut (Tally, CsvBuffer)| {
            let mut dealer = lock(&dealer);
            let (job, number) = (dealer.deal(&reader, copies, tally)?, dealer.jobs);
            dealer.jobs += 1;
            drop(dealer);
            csv.clear();
            Some((
                number,
                job.map(|Job { rows, first_variant, variants }| {
                    for variant in variants {
                        let row = rows.get(((variant - first_variant) / copies) as usize);
                        if row.puzzle().is_ok() {
                            let symmetry = Symmetry::seeded(seed, variant);
                            copy_row(csv, reader.layout(), row, |grid| symmetry.apply(grid));
                        } else if variant % copies == 0 {
                            copy_row(csv, reader.layout(), row, |grid| *grid);
                        }
                    }
                }),
            ))
        };
        let mut monitor = Monitor::on_stderr(&run, &reader);
        ordered::run(
            run.threads,
            || (Tally::default(), CsvBuffer::new(self.rows.output.blank)),
            || worker,
            |(tally, csv)| {
                write_main(&mut output, csv.as_bytes())?;
                monitor.add(std::mem::take(tally)).map(ControlFlow::Continue)
            },
        )?;

        let tally = monitor.finish();
        let written = (tally.rows - tally.problem_count) * copies + tally.problem_count;
        run.finish(&tally, &Written { written, seed }, [output])?;
        Ok(Exit::success_if(tally.problem_count == 0))
    }
}
