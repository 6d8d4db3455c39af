//! Lets Arrow arrays share the memory of NumPy arrays.

#![allow(unsafe_code)]

use std::panic::AssertUnwindSafe;
use std::ptr::NonNull;
use std::sync::Arc;

use arrow_array::{ArrayRef, GenericStringArray, OffsetSizeTrait};
use arrow_buffer::{Buffer, NullBuffer, OffsetBuffer};
use numpy::{Element, PyArray2, PyArrayMethods, PyReadonlyArray2};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

/// Rows of 81 bytes. NumPy allocates them, because it asks for huge pages, which fill far faster.
pub struct Cells<'py>(pub Bound<'py, PyArray2<u8>>);

impl<'py> Cells<'py> {
    /// From about here, the cost of a call to NumPy no longer shows.
    pub const MANY_ROWS: usize = 4096;

    pub fn zeros(py: Python<'py>, rows: usize) -> PyResult<Self> {
        // `PyArray2::zeros` is quicker to call, but panics where this raises MemoryError.
        Ok(Self(match rows {
            ..Self::MANY_ROWS => PyArray2::zeros(py, [rows, 81], false),
            _ => py.import("numpy")?.call_method1("zeros", ((rows, 81), "u1"))?.cast_into()?,
        }))
    }

    pub fn fill<T>(&self, fill: impl FnOnce(&mut [[u8; 81]]) -> PyResult<T>) -> PyResult<T> {
        fill(self.0.readwrite().as_slice_mut()?.as_chunks_mut().0)
    }

    pub fn share(&self) -> PyResult<Buffer> {
        share(&self.0.readonly())
    }
}

/// The cells of an `(n, 81)` array. `as_slice` would also accept Fortran order, and scramble them.
pub fn share<T: Element>(array: &PyReadonlyArray2<T>) -> PyResult<Buffer> {
    let view = array.as_array();
    let cells = view.to_slice().filter(|_| view.ncols() == 81);
    let cells =
        cells.ok_or_else(|| PyTypeError::new_err("expected an (n, 81) array in C order"))?;
    let owner = Arc::new(AssertUnwindSafe(array.as_any().clone().unbind()));
    // SAFETY: `owner` keeps the array alive, and NumPy does not resize one that has another owner.
    Ok(unsafe {
        Buffer::from_custom_allocation(NonNull::from(cells).cast(), size_of_val(cells), owner)
    })
}

/// Rows of 81 characters as strings. Arrow's own check would look at every offset.
pub fn strings<O: OffsetSizeTrait>(text: Buffer, nulls: Option<NullBuffer>) -> ArrayRef {
    let rows = text.len() / 81;
    assert!(text.is_ascii() && nulls.as_ref().is_none_or(|nulls| nulls.len() == rows));
    let offsets = OffsetBuffer::from_repeated_length(81, rows);
    // SAFETY: the text is ASCII, so every offset is a character boundary, and the lengths agree.
    Arc::new(unsafe { GenericStringArray::<O>::new_unchecked(offsets, text, nulls) })
}
