//! Some rows on their way out: which ones, with what added, and with their grids perhaps changed.

use std::ops::Range;

use sudoku_core::{Grid, Symmetry};

use super::plan::{Plan, Planned, Supplier};
use crate::layout::{Column, Content};
use crate::rows::{Row, Rows};
use crate::scan::{SHORTEST_DAMAGED, has_cells, is_null, parse_grid, redraw};
use crate::split::json::push_string;
use crate::value::Value;

/// Gives an added column's value for each position in a batch.
pub type Added<'a> = &'a dyn Fn(usize) -> Value<'a>;

/// The indices of the rows to write, in order.
#[derive(Clone, Debug)]
pub enum Picks<'a> {
    /// These.
    Range(Range<usize>),
    /// These, which may repeat.
    List(&'a [usize]),
}

/// What becomes of the input's grids. They keep the way that they were written.
#[derive(Clone, Copy, Debug, Default)]
pub enum Redraw<'a> {
    /// Nothing.
    #[default]
    Nothing,
    /// Every grid of the row at each position gets that position's symmetry. See [`can_redraw`].
    Everything(&'a [Option<Symmetry>]),
    /// The puzzle at each position is replaced.
    Puzzles(&'a [Option<Grid>]),
}

/// Some rows to write. A *position* counts them from 0.
#[derive(Clone)]
pub struct Batch<'a> {
    /// The input's rows.
    pub rows: &'a Rows,
    /// Which of them.
    pub picks: Picks<'a>,
    /// The values of the added columns, in the order that they were added to the plan.
    pub added: &'a [Added<'a>],
    /// What becomes of their grids.
    pub redraw: Redraw<'a>,
}

/// Memory for a value that had to be made.
#[derive(Default)]
pub struct Scratch {
    grid: Grid,
    text: Vec<u8>,
    json: Vec<u8>,
}

impl<'a> Batch<'a> {
    /// All of `rows`, as they are.
    pub fn of(rows: &'a Rows) -> Self {
        Self { rows, picks: Picks::Range(0..rows.len()), added: &[], redraw: Redraw::Nothing }
    }

    /// The rows at `indices`, as they are.
    pub fn picked(rows: &'a Rows, indices: &'a [usize]) -> Self {
        Self { picks: Picks::List(indices), ..Self::of(rows) }
    }

    /// The number of positions.
    #[inline]
    pub fn len(&self) -> usize {
        match &self.picks {
            Picks::Range(range) => range.len(),
            Picks::List(indices) => indices.len(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The row at `position`.
    #[inline(always)]
    pub fn row(&self, position: usize) -> Row<'a> {
        self.rows.get(match &self.picks {
            Picks::Range(range) => range.start + position,
            Picks::List(indices) => indices[position],
        })
    }

    /// The value to write at `position`, in one of the plan's columns.
    #[inline(always)]
    pub fn value<'s>(
        &'s self,
        position: usize,
        planned: &Planned,
        plan: &Plan,
        scratch: &'s mut Scratch,
    ) -> Value<'s> {
        match planned.supplier {
            Supplier::Added(index) => self.added[index](position),
            Supplier::Puzzle => match self.row(position).grid() {
                Some(puzzle) => Value::Grid(puzzle),
                None => self.row(position).puzzle_value(),
            },
            Supplier::Input(column) => {
                let value = self.row(position).value(column);
                if matches!(self.redraw, Redraw::Nothing) && plan.blank.is_none() {
                    return value;
                }
                self.changed(position, column, planned, plan, scratch).unwrap_or(value)
            }
        }
    }

    /// The value of an input's column, if it is not written as it was read.
    #[inline]
    pub(crate) fn changed<'s>(
        &self,
        position: usize,
        column: usize,
        planned: &Planned,
        plan: &Plan,
        scratch: &'s mut Scratch,
    ) -> Option<Value<'s>> {
        let row = self.row(position);
        let value = row.value(column);
        let is_puzzle = row.is_puzzle_column(column);
        let (symmetry, new_puzzle) = match self.redraw {
            Redraw::Nothing => (None, None),
            Redraw::Everything(symmetries) => (symmetries[position].as_ref(), None),
            Redraw::Puzzles(puzzles) => (None, puzzles[position].as_ref().filter(|_| is_puzzle)),
        };
        let change = |grid: &Grid| match (symmetry, new_puzzle) {
            (Some(symmetry), _) => symmetry.apply(grid),
            (_, Some(new_puzzle)) if Some(grid) == row.grid() => *new_puzzle,
            _ => *grid,
        };
        let is_made_plain = plan.blank.is_some() && planned.column.content == Content::Grids;
        if symmetry.is_none() && new_puzzle.is_none() && !is_made_plain {
            return None;
        }

        let plain = match value {
            Value::Grid(grid) => Some(*grid),
            Value::Text(text) | Value::Json([b'"', text @ .., b'"'])
                if text.len() == 81 && planned.column.content == Content::Grids =>
            {
                let read =
                    row.origin().own_column(column).and_then(|own| row.plain_grid(own, value));
                read.copied().or_else(|| parse_grid(text).ok())
            }
            Value::Text(_) | Value::Json(_) if is_made_plain => parse_grid(&value.text()).ok(),
            Value::Text(text) | Value::Json(text) if text.len() >= 81 => None,
            _ => return None,
        };
        if let Some(grid) = plain {
            scratch.grid = change(&grid);
            return Some(Value::Grid(&scratch.grid));
        }
        scratch.text.clear();
        redraw(&value.text(), planned.column.blank, change, &mut scratch.text);
        Some(match value {
            Value::Json([b'"', ..]) => {
                scratch.json.clear();
                push_string(&scratch.text, &mut scratch.json);
                Value::Json(&scratch.json)
            }
            Value::Json(b"null") => return None,
            Value::Json(_) => Value::Json(&scratch.text),
            _ => Value::Text(&scratch.text),
        })
    }
}

/// Whether every grid in `row` can be given a symmetry. If not, this names the column at fault.
pub fn can_redraw<'a>(row: Row<'a>) -> Result<(), &'a Column> {
    for (index, (column, value)) in row.own_values().enumerate() {
        let (Value::Text(raw) | Value::Json(raw)) = value else { continue };
        let is_plain = row.plain_grid(index, value).is_some();
        if is_plain || (raw.len() < SHORTEST_DAMAGED && column.content != Content::Grids) {
            continue;
        }
        let text = value.text();
        // A few digits in a column of grids are what is left of one.
        let is_remnant = column.content == Content::Grids
            && !is_null(&text)
            && !has_cells(&text)
            && text.iter().any(u8::is_ascii_digit);
        let is_lost = text.len() < 81 && has_cells(&text);
        if is_remnant || is_lost || !redraw(&text, b'.', |grid| *grid, &mut Vec::new()) {
            return Err(column);
        }
    }
    Ok(())
}
