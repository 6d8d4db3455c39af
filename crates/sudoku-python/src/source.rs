//! Reads grids, by row number, from each kind of container, and writes them back.

use std::iter::Zip;
use std::ops::Range;
use std::slice::IterMut;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};
use arrow_schema::DataType;
use fearless_simd::{Level, dispatch};
use numpy::{Element, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::{PyBytes, PyFloat, PyInt, PyList, PyString};
use sudoku_core::Grid;
use sudoku_io::{Fault, parse_grid};

use crate::arrow;

pub const NUMBERS: &str = "expected puzzles as strings, but this column holds numbers, so leading zeros and perhaps other \
    digits are lost; load it again as text, such as with pandas.read_csv(path, dtype=str) or \
    polars.read_csv(path, infer_schema=False)";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Grid,
    /// A null, or empty text.
    Missing,
    Malformed,
}

/// Some rows of a container. Reusing it allocates nothing.
#[derive(Default)]
pub struct Batch {
    /// A row with no grid holds one whose givens clash, which costs the engine nothing.
    pub grids: Vec<Grid>,
    pub kinds: Vec<Kind>,
}

type Slots<'a> = Zip<IterMut<'a, Grid>, IterMut<'a, Kind>>;

impl Batch {
    pub fn read(&mut self, source: &dyn Source, rows: Range<usize>) {
        self.grids.resize(rows.len(), Grid::EMPTY);
        self.kinds.resize(rows.len(), Kind::Missing);
        source.read(rows.start, self.grids.iter_mut().zip(&mut self.kinds));
    }
}

#[cold]
fn no_grid(grid: &mut Grid, kind: Kind) -> Kind {
    *grid = Grid::from_digits([1; 81]).unwrap_or_default();
    kind
}

#[inline(always)]
fn read_text(text: &[u8], grid: &mut Grid) -> Kind {
    if grid.set_from_plain(text) {
        return Kind::Grid;
    }
    match parse_grid(text) {
        Ok(parsed) => {
            *grid = parsed;
            Kind::Grid
        }
        Err(Fault::Missing) => no_grid(grid, Kind::Missing),
        Err(_) => no_grid(grid, Kind::Malformed),
    }
}

/// A container of grids that can be read without the GIL.
pub trait Source: Sync {
    fn len(&self) -> usize;

    /// Reads as many rows as `slots` has, starting at `first`.
    fn read(&self, first: usize, slots: Slots);

    /// Whether grids go back as text, not as numbers.
    fn is_text(&self) -> bool {
        true
    }
}

/// Calls `then` with a view of a list, an Arrow column or a C-ordered `(n, 81)` integer array.
pub fn with_source<T>(
    object: &Bound<PyAny>,
    then: impl FnOnce(&dyn Source) -> PyResult<T>,
) -> PyResult<T> {
    if let Ok(list) = object.cast::<PyList>() {
        return then(&list.iter().enumerate().map(Text::new).collect::<PyResult<Vec<_>>>()?);
    } else if let Some(chunks) = arrow::import(object)? {
        return then(&chunks);
    }
    macro_rules! try_integers {
        ($($integer:ty)*) => {$(
            if let Ok(array) = object.extract::<PyReadonlyArray2<$integer>>() {
                return then(&Numbers(rows_of(&array)?));
            }
        )*};
    }
    try_integers!(u8 i8 u16 i16 u32 i32 u64 i64);
    Err(PyTypeError::new_err("expected a list, an Arrow column or an integer array"))
}

/// `as_slice` would also accept Fortran order, and scramble the puzzles.
pub fn rows_of<'a, T: Element>(array: &'a PyReadonlyArray2<T>) -> PyResult<&'a [[T; 81]]> {
    let view = array.as_array();
    let cells = view.to_slice().filter(|_| view.ncols() == 81);
    Ok(cells
        .ok_or_else(|| PyTypeError::new_err("expected an (n, 81) array in C order"))?
        .as_chunks()
        .0)
}

struct Numbers<'a, T>(&'a [[T; 81]]);

impl<T: Copy + Sync + TryInto<u8>> Source for Numbers<'_, T> {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn read(&self, first: usize, slots: Slots) {
        dispatch!(Level::new(), _simd => for (row, (grid, kind)) in self.0[first..].iter().zip(slots) {
            let is_valid = grid.set_with(|cell| row[cell].try_into().unwrap_or(u8::MAX));
            *kind = if is_valid { Kind::Grid } else { no_grid(grid, Kind::Malformed) };
        });
    }

    fn is_text(&self) -> bool {
        false
    }
}

enum Text {
    String(PyBackedStr),
    Bytes(PyBackedBytes),
    Constant(&'static [u8]),
}

impl Text {
    fn new((index, item): (usize, Bound<PyAny>)) -> PyResult<Self> {
        let item = match item.cast_into::<PyString>() {
            // A lone surrogate has no UTF-8 form.
            Ok(string) => {
                return Ok(string.try_into().map_or(Self::Constant(b"?"), Self::String));
            }
            Err(error) => error.into_inner(),
        };
        if item.is_none()
            || item.cast::<PyFloat>().is_ok_and(|float| float.value().is_nan())
            || item.get_type().name()? == "NAType"
        {
            Ok(Self::Constant(b""))
        } else if item.is_instance_of::<PyBytes>() {
            Ok(Self::Bytes(item.extract()?))
        } else if item.is_instance_of::<PyInt>() || item.is_instance_of::<PyFloat>() {
            Err(PyTypeError::new_err(NUMBERS))
        } else {
            let kind = item.get_type().name()?;
            Err(PyTypeError::new_err(format!(
                "expected a string or None in each row, but row {index} is a {kind}; pass nested lists of digits through numpy.array"
            )))
        }
    }
}

impl Source for Vec<Text> {
    fn len(&self) -> usize {
        self[..].len()
    }

    fn read(&self, first: usize, slots: Slots) {
        dispatch!(Level::new(), _simd => for (text, (grid, kind)) in self[first..].iter().zip(slots) {
            let text: &[u8] = match text {
                Text::String(text) => text.as_bytes(),
                Text::Bytes(text) => text,
                Text::Constant(text) => text,
            };
            *kind = read_text(text, grid);
        });
    }
}

impl Source for Vec<ArrayRef> {
    fn len(&self) -> usize {
        self.iter().map(|chunk| chunk.len()).sum()
    }

    fn read(&self, mut first: usize, mut slots: Slots) {
        for chunk in self {
            let rows = (first..chunk.len()).zip(slots.by_ref());
            first = first.saturating_sub(chunk.len());
            macro_rules! read {
                ($array:expr) => {{
                    let array = $array;
                    dispatch!(Level::new(), _simd => for (row, (grid, kind)) in rows {
                        *kind = read_text(if array.is_valid(row) { array.value(row).as_bytes() } else { b"" }, grid);
                    })
                }};
            }
            match chunk.data_type() {
                DataType::Utf8 => read!(chunk.as_string::<i32>()),
                DataType::LargeUtf8 => read!(chunk.as_string::<i64>()),
                DataType::Utf8View => read!(chunk.as_string_view()),
                _ => rows.for_each(|(_, (grid, kind))| *kind = no_grid(grid, Kind::Missing)),
            }
        }
    }
}

/// A grid as it goes back to Python. A row without one is left as zero bytes.
#[inline(always)]
pub fn encode(grid: &Grid, as_text: bool) -> [u8; 81] {
    if as_text { grid.to_ascii(b'.') } else { *grid.digits() }
}

/// Rows of text as a list, with `None` where `present` is false.
#[pyfunction]
pub fn to_strings<'py>(
    cells: PyReadonlyArray2<'py, u8>,
    present: PyReadonlyArray1<bool>,
) -> PyResult<Bound<'py, PyList>> {
    let py = cells.py();
    let rows = rows_of(&cells)?.iter().zip(present.as_slice()?);
    PyList::new(
        py,
        rows.map(|(text, &is_present)| {
            is_present.then(|| PyString::from_bytes(py, text).ok()).flatten()
        }),
    )
}
