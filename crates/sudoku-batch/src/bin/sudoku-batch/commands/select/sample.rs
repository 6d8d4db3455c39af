//! A uniform sample of rows, taken in one pass (reservoir sampling, Algorithm R).

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::ops::Range;

use anyhow::{Context, Result};
use rand::RngExt;
use sudoku_core::{Rng, seeded_rng};
use sudoku_io::Output;

use crate::files::write_main;

const WRITE_SIZE: usize = 1 << 20;

pub struct Sample {
    size: u64,
    rng: Rng,
    offered: u64,
    /// Each row's text, and where that starts among all the text offered.
    chosen: Vec<(u64, Vec<u8>)>,
    length: u64,
    /// All the text offered. Only at the end is it known which rows are the rest, and they should
    /// keep their order without taking memory.
    spool: Option<File>,
}

impl Sample {
    pub fn new(size: u64, seed: u64, rest: Option<&Output>) -> Result<Self> {
        // Beside the output, where there has to be room; the temporary folder may be in memory.
        let spool = rest.map(|rest| {
            rest.target()
                .and_then(|target| target.parent())
                .map_or_else(tempfile::tempfile, tempfile::tempfile_in)
        });
        let spool = spool.transpose().context("cannot make a temporary file for --rest")?;
        Ok(Self {
            size,
            rng: seeded_rng(seed, 0),
            offered: 0,
            chosen: Vec::new(),
            length: 0,
            spool,
        })
    }

    /// Takes the text of some rows, of which `candidates` may be chosen.
    pub fn offer(&mut self, text: &[u8], candidates: &[Range<usize>]) -> Result<()> {
        for row in candidates {
            let slot = if self.offered < self.size {
                self.offered
            } else {
                self.rng.random_range(0..=self.offered)
            };
            self.offered += 1;
            if slot < self.size {
                let entry = (self.length + row.start as u64, text[row.clone()].to_vec());
                match self.chosen.get_mut(slot as usize) {
                    Some(evicted) => *evicted = entry,
                    None => self.chosen.push(entry),
                }
            }
        }
        self.length += text.len() as u64;
        self.spool
            .iter_mut()
            .try_for_each(|spool| spool.write_all(text))
            .context("cannot write the temporary file for --rest")
    }

    /// Writes the chosen rows and the rest, each in input order.
    pub fn write(mut self, output: &mut Output, rest: Option<&mut Output>) -> Result<()> {
        self.chosen.sort_unstable_by_key(|&(start, _)| start);
        let mut pending = Vec::new();
        for rows in self.chosen.chunks(4096) {
            pending.clear();
            rows.iter().for_each(|(_, text)| pending.extend_from_slice(text));
            write_main(output, &pending)?;
        }

        let (Some(mut spool), Some(rest)) = (self.spool, rest) else { return Ok(()) };
        spool.rewind()?;
        let (mut spool, mut position) = (BufReader::with_capacity(WRITE_SIZE, spool), 0);
        pending.clear();
        for (start, length) in
            self.chosen.iter().map(|(start, text)| (*start, text.len())).chain([(self.length, 0)])
        {
            let mut before = spool.by_ref().take(start - position);
            while let part @ [_, ..] = before.fill_buf()? {
                let length = part.len();
                pending.extend_from_slice(part);
                before.consume(length);
                if pending.len() >= WRITE_SIZE {
                    rest.write(&pending)?;
                    pending.clear();
                }
            }
            spool.seek_relative(length as i64)?;
            position = start + length as u64;
        }
        Ok(rest.write(&pending)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_equally_likely() {
        let rows: Vec<_> = (0..10).map(|row| row..row + 1).collect();
        let mut times_chosen = [0; 10];
        for seed in 0..10_000 {
            let mut sample = Sample::new(3, seed, None).unwrap();
            sample.offer(&[0; 10], &rows).unwrap();
            sample.chosen.iter().for_each(|&(row, _)| times_chosen[row as usize] += 1);
        }
        // 3,000 each, with a standard deviation of 46.
        assert!(times_chosen.iter().all(|times| (2800..3200).contains(times)), "{times_chosen:?}");
    }
}
