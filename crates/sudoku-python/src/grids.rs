//! Gives grids back in the form that the puzzles had: strings, integer lists or a NumPy array.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, UInt8Array};
use arrow_buffer::NullBuffer;
use arrow_schema::DataType;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use sudoku_batch::core::Grid;
use sudoku_batch::io::{Fault, parse_grid};

use crate::buffers::{self, Cells};
use crate::column::{Column, item_type, lists_of};
use crate::convert::value_error;

/// How grids go back.
#[derive(Clone, Copy)]
pub enum Form<'a> {
    Text {
        is_large: bool,
    },
    /// Arrow lists of this type.
    Lists(&'a DataType),
    Numpy,
}

impl<'a> Form<'a> {
    pub fn of(puzzles: &'a Column) -> Self {
        match puzzles.data_type() {
            _ if puzzles.is_numpy => Self::Numpy,
            lists if item_type(lists).is_some() => Self::Lists(lists),
            text => {
                Self::Text { is_large: matches!(text, DataType::LargeUtf8 | DataType::Utf8View) }
            }
        }
    }

    #[inline(always)]
    pub fn encode(self, grid: &Grid) -> [u8; 81] {
        if matches!(self, Self::Text { .. }) { grid.to_ascii(b'.') } else { *grid.digits() }
    }

    /// The rows, which [`Form::encode`] made, as an array or a [`Column`].
    pub fn wrap<'py>(self, cells: Cells<'py>, is_present: &[bool]) -> PyResult<Bound<'py, PyAny>> {
        let nulls = || is_present.contains(&false).then(|| NullBuffer::from(is_present));
        let bytes = || cells.share();
        let array = match self {
            Form::Numpy => return Ok(cells.0.into_any()),
            Form::Text { is_large }
                if is_large || i32::try_from(81 * is_present.len()).is_err() =>
            {
                buffers::strings::<i64>(bytes()?, nulls())
            }
            Form::Text { .. } => buffers::strings::<i32>(bytes()?, nulls()),
            Form::Lists(wanted) => {
                let digits: ArrayRef = Arc::new(UInt8Array::new(bytes()?.into(), None));
                let lists = match item_type(wanted).and_then(item_type) {
                    Some(_) => lists_of(9, lists_of(9, digits, None), nulls()),
                    None => lists_of(81, digits, nulls()),
                };
                arrow_cast::cast(&lists, wanted).unwrap_or(lists)
            }
        };
        Column::from(array).into_bound_py_any(cells.0.py())
    }
}

/// Zeros in a NumPy array would pass for the empty grid.
pub fn no_room_for_null(row: usize, cause: impl std::fmt::Display) -> PyErr {
    value_error(format!("row {row} holds no grid ({cause}), and an integer array has no null"))
}

/// A job's column of grids in the form of `puzzles` or, without those, as a NumPy array. There a row
/// with no grid is an error, unless it is empty and `may_be_missing`.
#[pyfunction]
pub fn grids_like<'py>(
    grids: Bound<'py, Column>,
    puzzles: Option<&Column>,
    may_be_missing: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let form = puzzles.map_or(Form::Numpy, Form::of);
    if matches!(form, Form::Text { .. }) {
        return Ok(grids.into_any());
    }
    let texts = grids.get().chunks.iter().flat_map(|chunk| chunk.as_string::<i32>());
    let (cells, mut is_present) = (Cells::zeros(grids.py(), grids.get().len())?, Vec::new());
    cells.fill(|rows| {
        for (index, (row, text)) in rows.iter_mut().zip(texts).enumerate() {
            let grid = parse_grid(text.unwrap_or_default().as_bytes());
            is_present.push(grid.is_ok());
            match (grid, form) {
                (Ok(grid), _) => *row = form.encode(&grid),
                (Err(Fault::Missing), _) if may_be_missing => {}
                (Err(fault), Form::Numpy) => return Err(no_room_for_null(index, fault)),
                (Err(_), _) => {}
            }
        }
        Ok(())
    })?;
    form.wrap(cells, &is_present)
}
