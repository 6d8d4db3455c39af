//! String columns in and out through the Arrow C data interface and its PyCapsule protocol.

#![allow(unsafe_code)]

use std::panic::AssertUnwindSafe;
use std::ptr::NonNull;
use std::sync::Arc;

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi_and_data_type, to_ffi};
use arrow_array::{Array, ArrayRef, GenericStringArray, OffsetSizeTrait, make_array};
use arrow_buffer::{BooleanBuffer, Buffer, NullBuffer, OffsetBuffer};
use arrow_schema::{ArrowError, DataType};
use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::source::{NUMBERS, rows_of};

/// `struct ArrowArrayStream`. The `arrow` crate reads only streams of record batches, not columns.
#[repr(C)]
struct Stream {
    get_schema: Option<unsafe extern "C" fn(*mut Self, *mut FFI_ArrowSchema) -> i32>,
    get_next: Option<unsafe extern "C" fn(*mut Self, *mut FFI_ArrowArray) -> i32>,
    get_last_error: *const (),
    release: *const (),
    private_data: *const (),
}

fn arrow_error(error: ArrowError) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// The chunks of a string column, or `None` if `object` does not speak Arrow.
pub fn import(object: &Bound<PyAny>) -> PyResult<Option<Vec<ArrayRef>>> {
    let (mut arrays, data_type) = (Vec::new(), std::cell::OnceCell::new());
    if let Some(export) = object.getattr_opt("__arrow_c_array__")? {
        let (schema, array): (Bound<PyCapsule>, Bound<PyCapsule>) = export.call0()?.extract()?;
        let (schema, array) = (
            schema.pointer_checked(Some(c"arrow_schema"))?,
            array.pointer_checked(Some(c"arrow_array"))?,
        );
        // SAFETY: by the protocol, capsules of these names hold these structs, and both capsules
        // are alive. `from_raw` moves the array out and leaves a released one behind.
        unsafe {
            let _ = data_type.set(string_type(schema.cast().as_ref())?);
            arrays.push(FFI_ArrowArray::from_raw(array.cast().as_ptr()));
        }
    } else if let Some(export) = object.getattr_opt("__arrow_c_stream__")? {
        let capsule: Bound<PyCapsule> = export.call0()?.cast_into()?;
        let stream =
            capsule.pointer_checked(Some(c"arrow_array_stream"))?.cast::<Stream>().as_ptr();
        let failed = || PyValueError::new_err("the Arrow stream failed");
        // SAFETY: by the protocol, a capsule of this name holds a stream, which it releases when it
        // is dropped. The arrays that the stream yields do not depend on it.
        unsafe {
            let Stream { get_schema: Some(get_schema), get_next: Some(get_next), release, .. } =
                stream.read()
            else {
                return Err(failed());
            };
            let mut schema = FFI_ArrowSchema::empty();
            (!release.is_null() && get_schema(stream, &mut schema) == 0)
                .then_some(())
                .ok_or_else(failed)?;
            let _ = data_type.set(string_type(&schema)?);
            loop {
                let mut array = FFI_ArrowArray::empty();
                (get_next(stream, &mut array) == 0).then_some(()).ok_or_else(failed)?;
                if array.is_released() {
                    break;
                }
                arrays.push(array);
            }
        }
    }
    let Some(data_type) = data_type.get() else { return Ok(None) };
    // SAFETY: each array came with the schema that gave `data_type`.
    let chunks =
        arrays.into_iter().map(|array| unsafe { from_ffi_and_data_type(array, data_type.clone()) });
    chunks
        .map(|chunk| chunk.map(make_array).map_err(arrow_error))
        .collect::<PyResult<_>>()
        .map(Some)
}

fn string_type(schema: &FFI_ArrowSchema) -> PyResult<DataType> {
    match DataType::try_from(schema).map_err(arrow_error)? {
        text @ (DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View | DataType::Null) => {
            Ok(text)
        }
        number if number.is_numeric() => Err(PyTypeError::new_err(NUMBERS)),
        DataType::Struct(_) => Err(PyTypeError::new_err(
            "expected one column of strings, not a table; pass table[\"puzzle\"]",
        )),
        other => Err(PyTypeError::new_err(format!("expected a column of strings, not of {other}"))),
    }
}

/// Rows of text as an Arrow string array that shares their memory.
#[pyclass(frozen)]
pub struct ArrowStrings(ArrayRef);

#[pymethods]
impl ArrowStrings {
    #[new]
    fn new(
        cells: PyReadonlyArray2<u8>,
        present: PyReadonlyArray1<bool>,
        large: bool,
    ) -> PyResult<Self> {
        let (text, present) = (rows_of(&cells)?.as_flattened(), present.as_slice()?);
        if !text.is_ascii() || text.len() != 81 * present.len() {
            return Err(PyValueError::new_err("expected a row of ASCII text for each flag"));
        }
        let owner = Arc::new(AssertUnwindSafe(cells.as_any().clone().unbind()));
        // SAFETY: `owner` keeps the NumPy array alive, and the Python half never exposes it.
        let values = unsafe {
            Buffer::from_custom_allocation(NonNull::from(text).cast(), text.len(), owner)
        };
        let nulls = present.contains(&false).then(|| NullBuffer::new(BooleanBuffer::from(present)));
        Ok(Self(if large || i32::try_from(text.len()).is_err() {
            strings::<i64>(values, nulls)
        } else {
            strings::<i32>(values, nulls)
        }))
    }

    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_array__<'py>(
        &self,
        py: Python<'py>,
        #[allow(unused_variables, reason = "the protocol lets a producer ignore it")]
        requested_schema: Option<Bound<PyAny>>,
    ) -> PyResult<(Bound<'py, PyCapsule>, Bound<'py, PyCapsule>)> {
        let (array, schema) = to_ffi(&self.0.to_data()).map_err(arrow_error)?;
        Ok((
            PyCapsule::new_with_value(py, schema, c"arrow_schema")?,
            PyCapsule::new_with_value(py, array, c"arrow_array")?,
        ))
    }
}

fn strings<O: OffsetSizeTrait>(ascii: Buffer, nulls: Option<NullBuffer>) -> ArrayRef {
    let offsets = OffsetBuffer::from_repeated_length(81, ascii.len() / 81);
    // SAFETY: the text is ASCII, so every offset is a character boundary, and the lengths agree.
    Arc::new(unsafe { GenericStringArray::<O>::new_unchecked(offsets, ascii, nulls) })
}
