//! Jobs whose results the caller stores, such as straight into an array.

use std::num::NonZero;
use std::ops::Range;

use sudoku_io::{Dataset, Rows};

use crate::error::Result;
use crate::judge::Judge;
use crate::pipeline::{Pipeline, Slicing, Task};

impl Pipeline<'_> {
    /// Searches every row for up to `limit` solutions, and gives `visit` each block with its findings,
    /// on any thread and in any order.
    pub fn judge_blocks(
        &self,
        input: &dyn Dataset,
        limit: u64,
        visit: impl Fn(&Rows, &Judge) + Sync,
    ) -> Result<()> {
        let work =
            |mut task: Task, _: &mut ()| task.search(limit).map(|()| visit(task.rows, task.judge));
        self.run_blocks(input, work, |_, _, _| Ok(())).map(drop)
    }

    /// Shares out `units_per_row` units of work for each row, numbered from the start of the dataset.
    /// `visit` gets a block, the number of its first unit and the units to do, on any thread and in any
    /// order.
    pub fn for_each_slice(
        &self,
        input: &dyn Dataset,
        units_per_row: NonZero<u64>,
        visit: impl Fn(&Rows, u64, Range<u64>) + Sync,
    ) -> Result<()> {
        let work = |task: Task, _: &mut ()| {
            visit(task.rows, task.first_unit, task.units);
            Ok(())
        };
        let slicing = Slicing { units_per_row: units_per_row.get(), ..Slicing::ROWS };
        self.run_slices(input, slicing, work, |_, _, _| Ok(())).map(drop)
    }
}
