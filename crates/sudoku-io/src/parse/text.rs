//! The rows of any other text: the grids that the scanner finds, alone or in pairs.

use sudoku_core::Grid;

use crate::dialect::Pairing;
use crate::error::{Cause, MAX_RECORD_BYTES, Stop};
use crate::rows::Rows;
use crate::scan::{Fault, Found, scan};
use crate::split::{Cursor, Record, Span};
use crate::text::{count_line_ends, line_start};

/// The end of a block is sought in so many of its last bytes first.
const TAIL: usize = 4 << 10;
/// A grid further than this from a puzzle is not its answer.
const FARTHEST_ANSWER: usize = 64 << 10;

#[derive(Clone, Copy)]
pub(crate) struct TextParser {
    pub pairing: Pairing,
    /// A puzzle's completion is a puzzle of its own, because the user said so.
    pub allows_completions: bool,
    /// Each grid is an answer, to some other file's puzzle.
    pub are_answers: bool,
    /// So many rows of empty fields stand after each grid of nine lines.
    pub spacers: usize,
}

/// Whether `answer` has more digits than `puzzle`, and most of its givens.
#[inline]
pub(crate) fn completes(answer: &Grid, puzzle: &Grid) -> bool {
    let changed =
        || puzzle.givens().filter(|&(cell, digit)| answer.digits()[cell.index()] != digit).count();
    answer.clues() > puzzle.clues() && 4 * changed() < puzzle.clues()
}

impl TextParser {
    /// Whether two grids in a row belong together. The answer may be wrong, unfinished or damaged.
    #[inline(always)]
    fn are_pair(&self, text: &[u8], first: &Found, second: &Found) -> bool {
        if second.span.start > first.span.end + FARTHEST_ANSWER {
            return false;
        }
        let (puzzle, answer) = match self.pairing {
            Pairing::AnswerAfter => (first, second),
            Pairing::AnswerBefore => (second, first),
            Pairing::None => {
                let is_completion = |puzzle: &Grid, answer: &Grid| {
                    answer.clues() == 81
                        && puzzle.clues() > 0
                        && completes(answer, puzzle)
                        && answer.solves(puzzle)
                };
                return !self.allows_completions
                    && matches!((&first.grid, &second.grid), (Ok(puzzle), Ok(answer)) if is_completion(puzzle, answer));
            }
        };
        match (&puzzle.grid, &answer.grid) {
            (Ok(puzzle), Ok(answer)) if puzzle == answer => puzzle.clues() == 81,
            _ if is_full(text, puzzle) => false,
            (Ok(puzzle), Ok(answer)) if completes(answer, puzzle) => true,
            _ => is_full(text, answer),
        }
    }

    /// Returns the length of the whole rows that `text` starts with.
    pub fn skip(&self, text: &[u8], cursor: &mut Cursor) -> usize {
        let text = &text[..line_start(text, text.len().saturating_sub(1))];
        let tail = line_start(text, text.len().saturating_sub(TAIL));
        let end = self.last_cut(text, tail).or_else(|| self.last_cut(text, 0)).unwrap_or(0);
        cursor.line += count_line_ends(&text[..end]);
        end
    }

    /// The last place after `start` where a row begins, whatever came before `start` or comes later.
    fn last_cut(&self, text: &[u8], start: usize) -> Option<usize> {
        let (text, mut all) = (&text[start..], Vec::new());
        let settled = scan(text, self.spacers, |found| {
            all.extend(Some(found).filter(|found| !found.is_commented))
        })
        .settled;
        let last_settled = all.iter().rev().find(|found| found.span.start < settled);
        let is_awaiting_answer =
            last_settled.is_some_and(|found| found.span.end + FARTHEST_ANSWER >= settled);
        let end_of_words = (start == 0 && !is_awaiting_answer).then_some(settled);

        // The last grids of an unfinished stack may yet be read in another way.
        let sure = all
            .partition_point(|found| found.span.start < settled)
            .max(all.len().saturating_sub(3));
        let begins_row = |&at: &usize| {
            all[at - 1].lines.end <= all[at].lines.start
                && !self.are_pair(text, &all[at - 1], &all[at])
        };
        let is_in_step = |found: &Found| {
            found.grid.is_ok() && (start == 0 || (found.is_set_off && found.span.start > 0))
        };
        let is_safe = |&at: &usize| match all[at].follows_words {
            true => start == 0 || is_in_step(&all[at - 1]),
            false => {
                at >= 2 && all.get(at - 2..at + 2).is_some_and(|four| four.iter().all(is_in_step))
            }
        };
        let mut cuts = (1..sure).rev().filter(begins_row);
        let row_start = |at: usize| line_start(text, all[at].span.start);
        let cut = cuts.clone().find(is_safe).map(row_start).max(end_of_words);
        // So much damage, or so many lines that never amount to a grid, need not be kept together.
        if start == 0 && text.len() - cut.unwrap_or(0) > MAX_RECORD_BYTES / 2 {
            return Some(cuts.next().map_or(text.len(), row_start));
        }
        Some(start + cut?)
    }

    #[inline(always)]
    pub fn parse(&self, text: &[u8], first_line: u64, rows: &mut Rows) -> Result<(), Stop> {
        let mut filler =
            Filler { parser: self, text, first_line, rows, next_line: 0, longest: (0, 0) };
        let mut waiting: Option<Found> = None;
        let scanned = scan(
            text,
            self.spacers,
            #[inline(always)]
            |found| {
                if found.is_commented {
                    return;
                }
                match &waiting {
                    Some(first) if self.are_pair(text, first, &found) => {
                        filler.add_pair(first, &found);
                        waiting = None;
                    }
                    Some(first) => {
                        filler.add_single(first);
                        waiting = Some(found);
                    }
                    None => waiting = Some(found),
                }
            },
        );
        waiting.iter().for_each(|last| filler.add_single(last));
        filler.skip_to(scanned.lines);
        match filler.longest {
            (length, line) if length > MAX_RECORD_BYTES => {
                Err(Cause::RecordTooLong.at(first_line + line))
            }
            _ => Ok(()),
        }
    }
}

/// Whether it has no blank, even if it is damaged.
fn is_full(text: &[u8], found: &Found) -> bool {
    match &found.grid {
        Ok(grid) => grid.clues() == 81,
        Err(_) => {
            let text = &text[found.span.clone()];
            let count = |wanted: &[u8]| text.iter().filter(|byte| wanted.contains(byte)).count();
            // Rules between the bands are dashes, so only lines with digits can tell.
            let has_dash_blanks = text
                .split(|&byte| byte == b'\n')
                .any(|line| line.contains(&b'-') && line.iter().any(u8::is_ascii_digit));
            count(b".0_*xX?") <= count(b"123456789") / 20 && !has_dash_blanks
        }
    }
}

struct Filler<'a> {
    parser: &'a TextParser,
    text: &'a [u8],
    first_line: u64,
    rows: &'a mut Rows,
    /// The first line that is neither in a row nor counted as skipped.
    next_line: u64,
    /// The length and the line of the longest grid.
    longest: (usize, u64),
}

impl Filler<'_> {
    #[inline(always)]
    fn skip_to(&mut self, line: u64) {
        self.rows.notes.skip(self.first_line + self.next_line..self.first_line + line);
    }

    /// Accounts for the lines up to the end of `found`, and gives it a field.
    #[inline(always)]
    fn take(&mut self, found: &Found) -> Span {
        self.skip_to(found.lines.start);
        self.next_line = found.lines.end;
        self.longest = self.longest.max((found.span.len(), found.lines.start));
        // A whole grid is kept as it was written only if that is 81 characters.
        if found.grid.is_err()
            || (found.span.len() == 81 && found.lines.end == found.lines.start + 1)
        {
            found.span.clone().into()
        } else {
            Span::default()
        }
    }

    #[inline(always)]
    fn push(
        &mut self,
        puzzle: &Found,
        fault: Option<Fault>,
        fields: &[Span],
        answer: Option<&Found>,
    ) {
        let start = self.rows.fields.len();
        self.rows.fields.spans.extend_from_slice(fields);
        let record = Record {
            line: self.first_line + puzzle.lines.start,
            fields: (start..start + fields.len()).into(),
            ..Record::default()
        };
        self.rows.push_record(
            record,
            false,
            |grid| fault.map_or(puzzle.grid, Err).map(|read| *grid = read),
            |grid| {
                answer.map_or(Err(Fault::Missing), |answer| answer.grid).map(|read| *grid = read)
            },
        );
    }

    #[inline(always)]
    fn add_single(&mut self, found: &Found) {
        let field = self.take(found);
        if self.parser.pairing != Pairing::None && is_full(self.text, found) {
            self.push(found, Some(Fault::AnswerAlone), &[found.span.clone().into()], None);
        } else {
            self.push(found, None, &[field], Some(found).filter(|_| self.parser.are_answers));
        }
    }

    fn add_pair(&mut self, first: &Found, second: &Found) {
        let fields = [self.take(first), self.take(second)];
        match self.parser.pairing {
            Pairing::AnswerAfter => self.push(first, None, &fields, Some(second)),
            Pairing::AnswerBefore => self.push(second, None, &[fields[1], fields[0]], Some(first)),
            Pairing::None => {
                self.push(first, None, &fields[..1], None);
                self.push(second, Some(Fault::LateAnswer), &[second.span.clone().into()], None);
            }
        }
    }
}
