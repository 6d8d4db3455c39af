//! Encodes grids alone: one on each line for other solvers, or boxed for people.

use std::io::Write;

use sudoku_core::Grid;

use super::batch::{Batch, Scratch};
use super::encoder::{Encoder, Piece};
use super::plan::Plan;
use crate::error::Error;
use crate::scan::answer_in;
use crate::text::printable;
use crate::value::Value;

pub(crate) struct GridEncoder {
    pub plan: Plan,
    /// The indices of the columns to write.
    pub columns: Vec<usize>,
    pub is_boxed: bool,
}

/// The grid in a value of the plan's column at `index`, however it is written.
pub(crate) fn grid_in(value: Value, plan: &Plan, index: usize) -> Option<Grid> {
    match value {
        Value::Grid(grid) => Some(*grid),
        _ if index == plan.puzzle => {
            Some(plan.columns[index].column.read_puzzle(&value.text()).ok()?.0)
        }
        _ => answer_in(&value.text()).ok(),
    }
}

impl Encoder for GridEncoder {
    fn encode(&self, batch: &Batch, piece: &mut Piece) -> Result<(), Error> {
        let (out, mut scratch) = (&mut piece.bytes, Scratch::default());
        for position in 0..batch.len() {
            for &index in &self.columns {
                let planned = &self.plan.columns[index];
                let value = batch.value(position, planned, &self.plan, &mut scratch);
                match grid_in(value, &self.plan, index) {
                    Some(grid) if self.is_boxed => _ = writeln!(out, "{grid:#}"),
                    Some(grid) => out.extend_from_slice(&grid.to_ascii(planned.column.blank)),
                    None if self.is_boxed && value.text().is_empty() => continue,
                    // Each row keeps its line, so that lines and rows stay in step.
                    None => out.extend(printable(&String::from_utf8_lossy(&value.text())).bytes()),
                }
                out.push(b'\n');
            }
        }
        Ok(())
    }

    /// These formats are chosen to leave all else out.
    fn keeps_surplus(&self, _: &Batch) -> bool {
        true
    }
}
