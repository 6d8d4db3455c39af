//! The one interpreter that turns a record of any layout into a row.

use sudoku_core::Grid;

use crate::cells::{resembles_grid, restore_zeros};
use crate::detect::prose::{self, Prose};
use crate::layout::Slot;
use crate::rows::Entry;
use crate::split::{Framing, Record, Separator};
use crate::{Fault, Layout, Rows};

impl Layout {
    #[inline(always)]
    pub(crate) fn interpret(&self, record: &Record, rows: &mut Rows) {
        let is_ordinary = record.fault.is_none() && !record.is_comment;
        let puzzle = if is_ordinary && push_plain(&self.puzzle, record, &mut rows.puzzles) {
            Ok(rows.puzzles.len() as u32 - 1)
        } else {
            let Some(puzzle) = self.push_puzzle(record, rows) else { return };
            puzzle
        };
        let answer = match &self.answer {
            Some(slot) if push_plain(slot, record, &mut rows.answers) => {
                Some(Ok(rows.answers.len() as u32 - 1))
            }
            Some(slot) => push_answer(slot, record, rows),
            None => None,
        };

        let first_other = rows.others.len() as u32;
        if record.width() > self.names.len() {
            self.carry_wide_row(record, rows);
        } else {
            for &column in &self.others {
                rows.others.push(record.field(column));
            }
        }
        let others = first_other..rows.others.len() as u32;
        rows.entries.push(Entry { line: record.line, puzzle, answer, others });
    }

    /// Adds a puzzle in any form, or a malformed one. Returns `None` if the record is not data.
    fn push_puzzle(&self, record: &Record, rows: &mut Rows) -> Option<Result<u32, u32>> {
        let mut puzzle = record.fault.map_or_else(|| read(&self.puzzle, record), Err);
        if record.is_comment {
            // An id such as `#12` must not cost a row.
            let has_grid = puzzle.is_ok() || resembles_grid(record.field(self.puzzle.0.start));
            (has_grid && self.puzzle.0.start > 0 && prose::may_be_id(record.field(0)))
                .then_some(())?;
        } else if puzzle.is_err_and(|fault| !matches!(fault, Fault::LostZeros(_)))
            && self.skips(record, rows)
        {
            return None;
        }
        if let (Err(Fault::LostZeros(_)), Some(slot)) = (puzzle, &self.answer)
            && let Ok(answer) = read(slot, record)
            && let Some(restored) = restore_zeros(record.field(self.puzzle.0.start), &answer)
        {
            rows.notes.restored_zeros += 1;
            puzzle = Ok(restored);
        }
        Some(match puzzle {
            Ok(puzzle) => {
                rows.puzzles.push(puzzle);
                Ok(rows.puzzles.len() as u32 - 1)
            }
            Err(fault) => {
                let text = if record.fault.is_some() {
                    record.raw().to_vec()
                } else {
                    slot_text(&self.puzzle, record)
                };
                rows.bad_puzzles.push(&text);
                rows.faults.push(fault);
                Err(rows.faults.len() as u32 - 1)
            }
        })
    }

    /// Whether a line between the data is a header again, a rule, a count or a title. When in
    /// doubt it is a malformed row, because that loses nothing.
    fn skips(&self, record: &Record, rows: &mut Rows) -> bool {
        let Framing::Table(separator) = self.framing else { return false };
        let line = record.raw().strip_prefix("\u{feff}".as_bytes()).unwrap_or(record.raw());
        if self.header.as_ref().is_some_and(|header| header.eq_ignore_ascii_case(line)) {
            return true;
        }
        // In a bare list with no title above it, stray words are more likely a bad row.
        let is_set_off =
            record.after_gap && (self.title_word.is_some() || record.width() < self.names.len());
        match prose::classify(line, record.fields(), separator) {
            Prose::Rule => true,
            Prose::Count(count) if self.declared_rows.is_some() => {
                rows.notes.declared_rows += count;
                true
            }
            Prose::Words(text)
                if is_set_off || prose::is_section_title(text, self.title_word.as_deref()) =>
            {
                rows.notes.titles += 1;
                rows.notes.first_title_line.get_or_insert(record.line);
                true
            }
            _ => false,
        }
    }

    /// Keeps the fields that a row has beyond the known columns, but not a trailing separator.
    fn carry_wide_row(&self, record: &Record, rows: &mut Rows) {
        let known = self.names.len();
        let width = (known..record.width())
            .rfind(|&column| !record.field(column).trim_ascii().is_empty())
            .map_or(known, |last| last + 1);
        // Words at the end of a space-separated line are one remark, however many there are.
        let ends_in_remark = matches!(self.framing, Framing::Table(Separator::Spaces))
            && self.others.last() == Some(&(known - 1));
        for &column in &self.others[..self.others.len() - usize::from(ends_in_remark)] {
            rows.others.push(record.field(column));
        }
        if ends_in_remark {
            rows.others.push(&record.fields().skip(known - 1).collect::<Vec<_>>().join(&b' '));
        } else {
            (known..width).for_each(|column| rows.others.push(record.field(column)));
        }
    }
}

/// Adds a grid of digits and dots, which nearly all are, without a copy on the way.
#[inline(always)]
fn push_plain(slot: &Slot, record: &Record, grids: &mut Vec<Grid>) -> bool {
    let index = grids.len();
    grids.push(Grid::EMPTY);
    let is_plain = match slot.0.len() {
        1 => grids[index].set_from_plain(record.field(slot.0.start)),
        _ => record.read_short_cells(slot.0.clone(), &mut grids[index]),
    };
    grids.truncate(index + usize::from(is_plain));
    is_plain
}

fn push_answer(slot: &Slot, record: &Record, rows: &mut Rows) -> Option<Result<u32, u32>> {
    match read(slot, record) {
        Ok(answer) => {
            rows.answers.push(answer);
            Some(Ok(rows.answers.len() as u32 - 1))
        }
        Err(Fault::Missing) => None,
        Err(_) => {
            rows.bad_answers.push(&slot_text(slot, record));
            Some(Err(rows.bad_answers.len() as u32 - 1))
        }
    }
}

fn read(slot: &Slot, record: &Record) -> Result<Grid, Fault> {
    slot.read(record.width(), |column| record.field(column))
}

fn slot_text(slot: &Slot, record: &Record) -> Vec<u8> {
    record.fields().take(slot.0.end).skip(slot.0.start).collect::<Vec<_>>().join(&b',')
}
