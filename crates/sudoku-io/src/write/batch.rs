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
                let may_change = !matches!(self.redraw, Redraw::Nothing) || plan.blank.is_some();
                if may_change
                    && let Some(new) = self.changed(position, column, planned, plan, scratch)
                {
                    return new;
                }
                self.row(position).value(column)
            }
        }
    }

    /// The value of an input's column, if it is not written as it was read.
    #[inline(always)]
    pub(crate) fn changed<'s>(
        &self,
        position: usize,
        column: usize,
        planned: &Planned,
        plan: &Plan,
        scratch: &'s mut Scratch,
    ) -> Option<Value<'s>> {
        let row = self.row(position);
        let change = match self.redraw {
            Redraw::Everything(symmetries) => symmetries[position].as_ref().map(Change::Shuffle),
            Redraw::Puzzles(puzzles) if row.is_puzzle_column(column) => row
                .grid()
                .zip(puzzles[position].as_ref())
                .map(|(old, new)| Change::Replace { old, new }),
            _ => None,
        };
        let has_bare_grids = planned.column.content == Content::Grids;
        let is_made_plain = has_bare_grids && plan.blank.is_some();
        let change = change.or(is_made_plain.then_some(Change::Nothing))?;

        if has_bare_grids
            && let Some(own) = row.origin().own_column(column)
            && let Some(grid) = row.plain_grid(own)
        {
            scratch.grid = change.apply(grid);
            return Some(Value::Grid(&scratch.grid));
        }
        scratch.rewrite(row.value(column), &planned.column, is_made_plain, change)
    }
}

/// What becomes of the grids in one value.
#[derive(Clone, Copy)]
enum Change<'a> {
    Nothing,
    Shuffle(&'a Symmetry),
    Replace { old: &'a Grid, new: &'a Grid },
}

impl Change<'_> {
    #[inline(always)]
    fn apply(self, grid: &Grid) -> Grid {
        match self {
            Self::Shuffle(symmetry) => symmetry.apply(grid),
            Self::Replace { old, new } if grid == old => *new,
            _ => *grid,
        }
    }
}

impl Scratch {
    /// `value` with `change` made to its grids, unless it is too short to have any. With
    /// `is_made_plain`, a grid in any form becomes 81 characters.
    fn rewrite(
        &mut self,
        value: Value,
        column: &Column,
        is_made_plain: bool,
        change: Change,
    ) -> Option<Value<'_>> {
        let is_plain = column.content == Content::Grids && value.is_81_characters();
        let bare = match value {
            Value::Grid(grid) => Some(*grid),
            Value::Text(_) | Value::Json(_) if is_plain || is_made_plain => {
                parse_grid(&value.text()).ok()
            }
            Value::Text(text) | Value::Json(text) if text.len() >= 81 => None,
            _ => return None,
        };
        if let Some(grid) = bare {
            self.grid = change.apply(&grid);
            return Some(Value::Grid(&self.grid));
        }
        self.text.clear();
        redraw(&value.text(), column.blank, |grid| change.apply(grid), &mut self.text);
        match value {
            Value::Json([b'"', ..]) => {
                self.json.clear();
                push_string(&self.text, &mut self.json);
                Some(Value::Json(&self.json))
            }
            Value::Json(b"null") => None,
            Value::Json(_) => Some(Value::Json(&self.text)),
            _ => Some(Value::Text(&self.text)),
        }
    }
}

/// Whether every grid in `row` can be given a symmetry. If not, this names the column at fault.
#[inline]
pub fn can_redraw<'a>(row: Row<'a>) -> Result<(), &'a Column> {
    for (index, column) in row.origin().layout.columns.iter().enumerate() {
        if row.plain_grid(index).is_none() && has_damaged_grid(row.own_value(index), column) {
            return Err(column);
        }
    }
    Ok(())
}

fn has_damaged_grid(value: Value, column: &Column) -> bool {
    let (Value::Text(raw) | Value::Json(raw)) = value else { return false };
    if raw.len() < SHORTEST_DAMAGED && column.content != Content::Grids {
        return false;
    }
    let text = value.text();
    // A few digits in a column of grids are what is left of one.
    let is_remnant = column.content == Content::Grids
        && !is_null(&text)
        && !has_cells(&text)
        && text.iter().any(u8::is_ascii_digit);
    let is_cut = text.len() < 81 && has_cells(&text);
    is_remnant || is_cut || !redraw(&text, b'.', |grid| *grid, &mut Vec::new())
}
