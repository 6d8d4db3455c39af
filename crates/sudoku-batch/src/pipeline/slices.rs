//! For jobs that cost much more than reading, or that number their rows: blocks are read in turn,
//! and dealt out in slices.

use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use sudoku_io::{Dataset, Rows};

use super::ordered::lock;
use super::{Control, Pipeline, Slot, Task, next_size};
use crate::error::{Error, Result};
use crate::judge::Judge;
use crate::tally::Tally;

const BLOCK: usize = 256 << 10;

/// How a job's work divides.
#[derive(Clone, Copy)]
pub(crate) struct Slicing {
    /// The units of work in each row.
    pub units_per_row: u64,
    /// The tasks for each thread that may be done, and wait for a slow one before them.
    pub lead: usize,
    /// The fewest units that make a task worth while.
    pub least_units: usize,
}

impl Slicing {
    /// Each row is one unit, and they cost about the same.
    pub const ROWS: Self = Self { units_per_row: 1, lead: 2, least_units: 1 };
}

#[derive(Default)]
struct Dealer {
    rows: Arc<Rows>,
    /// Earlier blocks, for their memory. Tasks may still hold some.
    used: Vec<Arc<Rows>>,
    /// The units of `rows`, and those of them that are not yet dealt.
    units: Range<u64>,
    next_unit: u64,
    /// The input's position before and after `rows`.
    bytes: Range<u64>,
    /// So many units make about a block's worth of output.
    most_units: u64,
    tasks: u64,
}

impl Dealer {
    fn read_block(
        &mut self,
        input: &dyn Dataset,
        units_per_row: u64,
        tally: &mut Tally,
    ) -> Option<Result<()>> {
        let free = self.used.iter().position(|rows| Arc::strong_count(rows) == 1);
        let mut rows = free
            .and_then(|index| Arc::into_inner(self.used.swap_remove(index)))
            .unwrap_or_default();
        if let Err(error) = input.read(&mut rows, BLOCK)?.1 {
            return Some(Err(error.into()));
        }
        let units = (rows.len() as u64).checked_mul(units_per_row);
        let Some(end) = units.and_then(|units| units.checked_add(self.units.end)) else {
            return Some(Err(Error::Refused(
                "the output would have too many rows to number".into(),
            )));
        };
        tally.count(&rows);
        tally.rows = 0;
        self.most_units =
            BLOCK as u64 * rows.len() as u64 / rows.notes.bytes.max(81 * rows.len() as u64).max(1);
        (self.units, self.bytes) = (self.units.end..end, self.bytes.end..input.position().0);
        self.used.push(std::mem::replace(&mut self.rows, Arc::new(rows)));
        Some(Ok(()))
    }

    /// Gives `slot` the next rows. Returns up to `size` of their units, and the first of all of them.
    fn deal<T>(&mut self, size: usize, slot: &mut Slot<T>) -> (Range<u64>, u64) {
        let start = self.next_unit;
        self.next_unit = self.units.end.min(start + (size as u64).min(self.most_units).max(1));
        let share = (self.next_unit - self.units.start) as f64
            / (self.units.end - self.units.start).max(1) as f64;
        slot.position = self.bytes.start
            + (share * self.bytes.end.saturating_sub(self.bytes.start) as f64) as u64;
        slot.rows = self.rows.clone();
        (start..self.next_unit, self.units.start)
    }
}

impl Pipeline<'_> {
    /// Runs `work` on every slice in parallel, and `commit` on what it made, in input order.
    pub(crate) fn run_slices<T: Default + Send>(
        &self,
        input: &dyn Dataset,
        Slicing { units_per_row, lead, least_units }: Slicing,
        work: impl Fn(Task, &mut T) -> Result<()> + Sync,
        commit: impl FnMut(&Rows, &mut T, &mut Tally) -> Result<()> + Send,
    ) -> Result<Tally> {
        let dealer = Mutex::new(Dealer::default());
        let next_task =
            |(judge, size): &mut (Judge, usize), slot: &mut Slot<T>, control: &Control| {
                let mut dealer = lock(&dealer);
                let read = match dealer.next_unit == dealer.units.end {
                    true => dealer.read_block(input, units_per_row, &mut slot.tally)?,
                    false => Ok(()),
                };
                let (number, (units, first_unit)) = (dealer.tasks, dealer.deal(*size, slot));
                dealer.tasks += 1;
                drop(dealer);

                // A row belongs to the task that has its first unit.
                let rows_before = |unit: u64| (unit - first_unit).div_ceil(units_per_row) as usize;
                let (range, started) =
                    (rows_before(units.start)..rows_before(units.end), Instant::now());
                let (rows, tally, dealt) =
                    (&*slot.rows, &mut slot.tally, (units.end - units.start) as usize);
                tally.rows = range.len() as u64;
                let task = Task {
                    rows,
                    range,
                    units,
                    first_unit,
                    judge,
                    tally,
                    keep_going: control.keep_going,
                };
                let done = read.and_then(|()| work(task, &mut slot.made));
                *size = next_size(dealt, started.elapsed())
                    .min(8 * *size)
                    .max(if dealt < *size { *size / 2 } else { 1 })
                    .max(least_units);
                Some((number, done))
            };
        self.drive(
            input,
            (self.threads, lead * self.threads + 2),
            || (Judge::new(self.engine()), least_units),
            next_task,
            commit,
        )
    }
}
