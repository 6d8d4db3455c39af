//! The start of a file, split in one of the possible ways, and what each column then holds.

use std::ops::Range;

use super::prose::may_be_id;
use crate::Fault;
use crate::cells::{parse_cell, resembles_grid};
use crate::error::Stop;
use crate::layout::Slot;
use crate::split::{Chunk, Cursor, Framing, Separator};
use crate::text::{Strings, count_line_ends};

/// More records than this say nothing new about the layout.
const MOST_RECORDS: usize = 20_000;

pub(super) struct SampleRecord {
    pub fields: Strings,
    pub span: Range<usize>,
    pub line: u64,
    pub fault: Option<Fault>,
    has_line_break: bool,
}

impl SampleRecord {
    pub fn field(&self, column: usize) -> &[u8] {
        if column < self.fields.len() { self.fields.get(column) } else { b"" }
    }

    /// The number of fields, not counting empty ones at the end.
    pub fn filled_width(&self) -> usize {
        (0..self.fields.len())
            .rfind(|&column| !self.field(column).trim_ascii().is_empty())
            .map_or(0, |last| last + 1)
    }

    /// Whether the slot holds a grid, whole or damaged.
    pub fn has_grid_in(&self, slot: &Slot) -> bool {
        slot.read(self.fields.len(), |column| self.field(column)).is_ok()
            || resembles_grid(self.field(slot.0.start))
    }
}

/// How many records hold what in one slot.
#[derive(Clone)]
pub(super) struct Contents {
    pub slot: Slot,
    /// Grids with an empty cell.
    pub puzzles: usize,
    pub full_grids: usize,
    pub damaged: usize,
    /// Grids whose record has several fields or, for grids of nine lines, several lines.
    pub compound: usize,
    /// Grids without a clash. Counted only where a wrong alignment is possible.
    pub legal: usize,
}

impl Contents {
    pub fn grids(&self) -> usize {
        self.puzzles + self.full_grids
    }
}

/// Compared field by field: the later ones only break ties.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score {
    /// The lines that turn out to be grids.
    pub lines: usize,
    compound: usize,
    split_records: usize,
    damaged: usize,
}

pub(super) struct Sample {
    pub framing: Framing,
    pub first_byte: usize,
    pub records: Vec<SampleRecord>,
    /// The slots that hold any grids, whole or damaged.
    pub slots: Vec<Contents>,
    /// Why splitting ended early.
    pub stop: Option<Stop>,
}

impl Sample {
    pub fn new(framing: Framing, head: Chunk, first_byte: usize) -> Self {
        let mut records = Vec::new();
        let mut cursor = Cursor::at_line(1 + count_line_ends(&head.text[..first_byte]));
        let has_hash_header =
            |first: &[u8]| first == b"#" && matches!(framing, Framing::Table(Separator::Byte(_)));
        let split = framing.split(
            Chunk { text: &head.text[first_byte..], ..head },
            &mut cursor,
            |record| {
                let is_data =
                    || may_be_id(record.field(0)) && record.fields().skip(1).any(resembles_grid);
                let is_header =
                    || records.is_empty() && record.width() > 1 && has_hash_header(record.field(0));
                // However many bad rows come first, the good ones after them count.
                let has_room = records.len() < MOST_RECORDS
                    || (records.len() < 2 * MOST_RECORDS && record.fields().any(resembles_grid));
                if has_room && (!record.is_comment || is_data() || is_header()) {
                    let mut fields = Strings::default();
                    record
                        .fields()
                        .filter(|_| record.fault.is_none())
                        .for_each(|field| fields.push(field));
                    let span = first_byte + record.span.start..first_byte + record.span.end;
                    let has_line_break = count_line_ends(record.raw()) > 0;
                    records.push(SampleRecord {
                        fields,
                        span,
                        line: record.line,
                        fault: record.fault,
                        has_line_break,
                    });
                }
            },
        );
        let mut sample =
            Self { framing, first_byte, records, slots: Vec::new(), stop: split.err() };
        let fields = (0..sample.width()).map(|column| sample.contents(Slot::field(column)));
        sample.slots = fields
            .chain(sample.cell_runs())
            .filter(|slot| slot.grids() + slot.damaged > 0)
            .collect();
        sample
    }

    pub fn width(&self) -> usize {
        self.records.iter().map(|record| record.fields.len()).max().unwrap_or(0)
    }

    /// How well this way of splitting explains the text.
    pub fn score(&self) -> Score {
        let split_records = self.records.iter().filter(|record| record.fields.len() > 1).count();
        let score = |slot: &Contents| match self.framing {
            // Nine lines out of step still make a grid, but seldom a legal one.
            Framing::GridLines(_) => {
                Score { lines: 9 * slot.legal, compound: slot.compound, ..Score::default() }
            }
            _ if slot.grids() == 0 => Score { damaged: slot.damaged, ..Score::default() },
            // Spaces split any title, and a separator that no grid stands beside is none.
            Framing::Table(Separator::Byte(_)) if slot.compound > 0 => {
                Score { lines: slot.grids(), compound: slot.compound, split_records, damaged: 0 }
            }
            _ => Score { lines: slot.grids(), compound: slot.compound, ..Score::default() },
        };
        self.slots.iter().map(score).max().unwrap_or_default()
    }

    pub fn contents(&self, slot: Slot) -> Contents {
        let is_grid_lines = matches!(self.framing, Framing::GridLines(_));
        let mut contents =
            Contents { slot, puzzles: 0, full_grids: 0, damaged: 0, compound: 0, legal: 0 };
        for record in &self.records {
            let first = record.field(contents.slot.0.start);
            if contents.slot.0.len() == 1 && first.len() < 5 {
                continue;
            }
            match contents.slot.read(record.fields.len(), |column| record.field(column)) {
                Ok(grid) => {
                    *(if grid.clues() == 81 {
                        &mut contents.full_grids
                    } else {
                        &mut contents.puzzles
                    }) += 1;
                    let is_compound =
                        if is_grid_lines { record.has_line_break } else { record.fields.len() > 1 };
                    let may_be_misaligned =
                        contents.slot.0.len() > 1 || (is_grid_lines && is_compound);
                    contents.compound += usize::from(is_compound);
                    contents.legal += usize::from(may_be_misaligned && grid.clash().is_none());
                }
                Err(_) => contents.damaged += usize::from(resembles_grid(first)),
            }
        }
        contents
    }

    /// Grids with a column for each cell. Where small numbers stand next to them, such as an index,
    /// the alignment with the fewest clashes is right; ties are all returned.
    fn cell_runs(&self) -> Vec<Contents> {
        let is_cell = |record: &SampleRecord, column| {
            column < record.fields.len() && parse_cell(record.field(column)).is_some()
        };
        let cell_count = |record: &SampleRecord| {
            (0..record.fields.len()).filter(|&column| is_cell(record, column)).count()
        };
        let wide: Vec<_> = self
            .records
            .iter()
            .filter(|record| record.fields.len() >= 81 && cell_count(record) >= 81)
            .take(64)
            .collect();
        let is_cell_column =
            |column| 2 * wide.iter().filter(|record| is_cell(record, column)).count() > wide.len();

        let is_index_name = |name: &[u8]| {
            ["", "id", "index"].iter().any(|index| name.eq_ignore_ascii_case(index.as_bytes()))
        };
        let header =
            self.records.first().filter(|first| first.fields.len() > 81 && cell_count(first) < 81);
        let (mut runs, mut start) =
            (Vec::new(), usize::from(header.is_some_and(|header| is_index_name(header.field(0)))));
        while start + 81 <= self.width() && !wide.is_empty() {
            let length = (start..).take_while(|&column| is_cell_column(column)).count();
            let is_unused = |column| wide.iter().all(|record| record.field(column).is_empty());
            let slack = length % 81
                - (start..start + length)
                    .rev()
                    .take(length % 81)
                    .take_while(|&column| is_unused(column))
                    .count();
            let alignments: Vec<Vec<Contents>> = (start..=start + slack.min(8))
                .map(|first| {
                    (0..length / 81)
                        .map(|grid| self.contents(Slot(first + 81 * grid..first + 81 * (grid + 1))))
                        .collect()
                })
                .collect();
            let legal = |grids: &Vec<Contents>| grids.iter().map(|grid| grid.legal).sum::<usize>();
            let most = alignments.iter().map(legal).max();
            runs.extend(
                alignments.into_iter().filter(|grids| Some(legal(grids)) == most).flatten(),
            );
            start += length + 1;
        }
        runs
    }
}
