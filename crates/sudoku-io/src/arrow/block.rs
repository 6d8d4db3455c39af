//! Turns a record batch into rows. A column is converted only when something asks for its values.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use arrow_array::{Array, ArrayRef, RecordBatch};
use fearless_simd::{Level, dispatch};
use sudoku_core::Grid;

use super::arrays::{Result, Texts, weight};
use super::native::{Native, Storage};
use super::nested::Members;
use super::numbers::{Cells, Numbering};
use super::view::{View, to_json};
use crate::layout::Column;
use crate::rows::{Rows, TypedColumns};
use crate::scan::{Fault, answer_in};
use crate::value::Value;

enum Values {
    View(View),
    Member(Arc<Members>, usize),
    /// Those of the puzzles or the answers are in the rows, so `grids` is empty.
    Grids {
        grids: Vec<Option<Grid>>,
        misfits: OnceLock<Result<View>>,
    },
}

/// The values of one record batch, by the columns of its layout.
pub(super) struct Block {
    pub batch: RecordBatch,
    natives: Vec<Arc<Native>>,
    values: Vec<OnceLock<Result<Values>>>,
    /// By the index of a nested field.
    members: Vec<(usize, Arc<Members>)>,
}

/// The cells of a column that stores its grids as numbers.
pub(super) fn cells_of(batch: &RecordBatch, native: &Native) -> Result<Option<(Cells, Numbering)>> {
    Ok(match &native.storage {
        Storage::Lists(numbering, shape) => {
            Some((Cells::of_lists(batch.column(native.index), shape)?, *numbering))
        }
        Storage::Spread(numbering) => {
            Some((Cells::of_fields(&batch.columns()[native.indices()])?, *numbering))
        }
        Storage::Value | Storage::Member(..) => None,
    })
}

impl Block {
    pub fn new(batch: RecordBatch, columns: &[Column]) -> Result<Self> {
        let native = |column: &Column| {
            (column.native_type.clone()? as Arc<dyn Any + Send + Sync>).downcast().ok()
        };
        let natives: Vec<Arc<Native>> = columns.iter().filter_map(native).collect();
        let mut members = Vec::new();
        for native in &natives {
            if let Storage::Member(opener, 0) = &native.storage {
                members.push((native.index, Arc::new(opener.open(batch.column(native.index))?)));
            }
        }
        Ok(Self {
            batch,
            values: natives.iter().map(|_| OnceLock::new()).collect(),
            natives,
            members,
        })
    }

    pub fn of(rows: &Rows) -> Option<&Self> {
        (rows.typed_columns()? as &dyn Any).downcast_ref()
    }

    pub fn native(&self, column: usize) -> &Native {
        &self.natives[column]
    }

    /// Those of the nested field at `index`.
    pub fn members(&self, index: usize) -> Option<&Arc<Members>> {
        self.members.iter().find(|(own, _)| *own == index).map(|(_, members)| members)
    }

    fn convert(&self, native: &Native) -> Result<Values> {
        if let (Storage::Member(_, member), Some(members)) =
            (&native.storage, self.members(native.index))
        {
            return Ok(Values::Member(members.clone(), *member));
        }
        let Some((cells, numbering)) = cells_of(&self.batch, native)? else {
            return View::new(self.batch.column(native.index)).map(Values::View);
        };
        let read = |row: usize| {
            let mut grid = Grid::EMPTY;
            cells.read(row, numbering, &mut grid).ok().map(|()| grid)
        };
        Ok(Values::Grids {
            grids: (0..self.batch.num_rows()).map(read).collect(),
            misfits: OnceLock::new(),
        })
    }

    /// The numbers of the rows that are no grids, in a form that no reader would take for one.
    fn misfits(&self, native: &Native) -> Result<View> {
        let Some((cells, numbering)) = cells_of(&self.batch, native)? else {
            return View::new(self.batch.column(native.index));
        };
        let (mut texts, mut grid) = (Texts::new(self.batch.num_rows(), 0), Grid::EMPTY);
        for row in 0..self.batch.num_rows() {
            let is_misfit =
                cells.read(row, numbering, &mut grid).is_err_and(|fault| fault != Fault::Missing);
            if is_misfit {
                let json = |field: &ArrayRef| {
                    to_json(&field.slice(row, 1))
                        .map(|json| json.iter().flatten().next().unwrap_or(b"null").to_vec())
                };
                let fields = self.batch.columns()[native.indices()]
                    .iter()
                    .map(json)
                    .collect::<Result<Vec<_>>>()?;
                let numbers = fields.join(&b',');
                if crate::scan::parse_grid(&numbers).is_ok() {
                    texts.bytes.extend_from_slice(b"not a grid: ");
                }
                texts.bytes.extend(numbers);
            }
            texts.end_value(is_misfit);
        }
        texts.into_binary().map(View::Text)
    }
}

impl TypedColumns for Block {
    #[inline]
    fn value(&self, row: usize, column: usize) -> Value<'_> {
        let native = &self.natives[column];
        let view = match self.values[column].get_or_init(|| self.convert(native)) {
            Ok(Values::View(view)) => Some(view),
            Ok(Values::Member(members, member)) => return members.value(row, *member),
            Ok(Values::Grids { grids, misfits }) => match grids.get(row) {
                Some(Some(grid)) => return Value::Grid(grid),
                _ => misfits.get_or_init(|| self.misfits(native)).as_ref().ok(),
            },
            Err(_) => None,
        };
        view.map_or(Value::Text(b"(this value cannot be shown)"), |view| view.value(row))
    }
}

/// Adds the rows of `batch`, which has the layout of their origin. The first has this number.
pub(crate) fn fill(rows: &mut Rows, batch: RecordBatch, first_number: u64) -> Result<()> {
    let origin = rows.origin().clone();
    let (layout, block) = (&origin.layout, Block::new(batch, &origin.layout.columns)?);
    let cells = |column: usize| cells_of(&block.batch, block.native(column));
    let (puzzles, answers) =
        (cells(layout.puzzle)?, layout.answer.map(cells).transpose()?.flatten());

    let mut strays = Vec::new();
    for (row, what, has_grid) in block.members.iter().flat_map(|(_, members)| &members.surplus) {
        if *has_grid { strays.push(*row) } else { rows.surplus.push((*row, what.clone())) }
    }
    strays.sort_unstable();
    let answer = |row: usize| layout.answer.map_or(Value::Null, |column| block.value(row, column));
    // Compiled for each instruction set, so that a grid's 81 bytes take two or three steps.
    dispatch!(Level::new(), _simd => for (row, number) in (0..block.batch.num_rows()).zip(first_number..) {
        match &puzzles {
            _ if strays.binary_search(&row).is_ok() => {
                rows.push_with(number, |_| Err(Fault::StrayGrid), |_| Err(Fault::Missing));
            }
            None => rows.push_values(number, block.value(row, layout.puzzle), answer(row)),
            Some((puzzles, numbering)) => rows.push_with(
                number,
                #[inline(always)]
                |grid| puzzles.read(row, *numbering, grid),
                #[inline(always)]
                |grid| match (&answers, layout.answer) {
                    (Some((answers, numbering)), _) => answers.read(row, *numbering, grid),
                    (None, Some(_)) => answer_in(&answer(row).text()).map(|read| *grid = read),
                    (None, None) => Err(Fault::Missing),
                },
            ),
        }
    });
    // Beside a stray grid, a good one is not in the rows.
    let in_rows = [puzzles.and(Some(layout.puzzle)), answers.and(layout.answer)];
    for column in in_rows.into_iter().flatten().filter(|_| strays.is_empty()) {
        _ = block.values[column]
            .set(Ok(Values::Grids { grids: Vec::new(), misfits: OnceLock::new() }));
    }
    rows.notes.bytes = block.batch.columns().iter().map(|array| weight(array) as u64).sum();
    rows.set_typed_columns(Box::new(block));
    Ok(())
}
