//! For jobs that are about as quick as reading: each worker reads a block and works on all of it,
//! while it is still in that core's cache.

use std::sync::Arc;
use std::time::Instant;

use sudoku_io::{Dataset, Rows, Turns};

use super::{Control, Pipeline, Slot, Task, next_size};
use crate::error::Result;
use crate::judge::Judge;
use crate::tally::Tally;

const SMALLEST_BLOCK: usize = 8 << 10;
const LARGEST_BLOCK: usize = 512 << 10;
/// Each row takes a few hundred bytes of memory, however short its text.
const MOST_ROWS: usize = 16 << 10;

impl Pipeline<'_> {
    /// Runs `work` on every block in parallel, and `commit` on what it made, in input order.
    pub(crate) fn run_blocks<T: Default + Send>(
        &self,
        input: &dyn Dataset,
        work: impl Fn(Task, &mut T) -> Result<()> + Sync,
        commit: impl FnMut(&Rows, &mut T, &mut Tally) -> Result<()> + Send,
    ) -> Result<Tally> {
        self.run_numbered_blocks(input, false, work, commit)
    }

    /// As [`Pipeline::run_blocks`]. With `are_numbered`, a task waits until the blocks before it have
    /// been parsed, and so learns the numbers of its rows.
    pub(crate) fn run_numbered_blocks<T: Default + Send>(
        &self,
        input: &dyn Dataset,
        are_numbered: bool,
        work: impl Fn(Task, &mut T) -> Result<()> + Sync,
        commit: impl FnMut(&Rows, &mut T, &mut Tally) -> Result<()> + Send,
    ) -> Result<Tally> {
        let rows_before = are_numbered.then(|| Turns::new(0));
        let blocks = bytes_left(input).map_or(usize::MAX, |bytes| 1 + bytes / SMALLEST_BLOCK);
        let threads = self.threads.min(blocks);
        let next_task = |(judge, size): &mut (Judge, usize),
                         slot: &mut Slot<T>,
                         control: &Control| {
            let rows = Arc::get_mut(&mut slot.rows).expect("a block's rows are not shared");
            let (number, read) = input.read(rows, *size)?;
            let number_rows = |before: &mut u64| {
                let first = *before;
                *before += rows.len() as u64;
                first..*before
            };
            let units = rows_before.as_ref().map_or(0..0, |turns| turns.take(number, number_rows));
            let (started, tally) = (Instant::now(), &mut slot.tally);
            slot.position = input.position().0;
            let done = read.map_err(Into::into).and_then(|()| {
                tally.count(rows);
                let (range, keep_going) = (0..rows.len(), control.keep_going);
                work(
                    Task { rows, range, first_unit: units.start, units, judge, tally, keep_going },
                    &mut slot.made,
                )
            });
            // Near the end, leave a share for every thread.
            let fair_share = bytes_left(input)
                .map_or(usize::MAX, |bytes| (bytes / threads).max(4 * SMALLEST_BLOCK));
            let of_most_rows = *size * MOST_ROWS / rows.len().max(1);
            *size = next_size(*size, started.elapsed())
                .min(fair_share)
                .min(of_most_rows)
                .clamp(SMALLEST_BLOCK, LARGEST_BLOCK);
            Some((number, done))
        };
        let new_state = || (Judge::new(self.engine()), SMALLEST_BLOCK);
        self.drive(input, (threads, 2 * threads + 2), new_state, next_task, commit)
    }
}

/// The length of the text still to be read, unless it comes from a pipe or is compressed.
fn bytes_left(input: &dyn Dataset) -> Option<usize> {
    let (position, length) = input.position();
    length.filter(|_| input.is_stored_as_text())?.saturating_sub(position).try_into().ok()
}
