//! Python's lists as Arrow arrays, and back.

use std::borrow::Cow;
use std::sync::Arc;

use arrow_array::builder::LargeStringBuilder;
use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type, UInt8Type, UInt32Type};
use arrow_array::{ArrayRef, BooleanArray, Float64Array, Int64Array};
use arrow_schema::DataType;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyFloat, PyInt, PyList, PyString};

use crate::buffers::{self, Cells};

pub const NUMBERS: &str = "expected puzzles as strings, but this column holds numbers, so leading \
    zeros and perhaps other digits are lost; load it again as text, such as with \
    pandas.read_csv(path, dtype=str) or polars.read_csv(path, infer_schema=False)";

/// A lone surrogate has no UTF-8 form, and becomes U+FFFD.
pub fn text_of<'a>(string: &'a Bound<PyString>) -> Cow<'a, str> {
    string.to_str().map_or_else(|_| string.to_string_lossy(), Cow::Borrowed)
}

fn is_null(item: &Bound<PyAny>) -> PyResult<bool> {
    Ok(item.is_none()
        || item.cast::<PyFloat>().is_ok_and(|float| float.value().is_nan())
        || item.get_type().name()? == "NAType")
}

/// `other` gives the text for an item that is no string, no bytes and no null.
fn texts(
    list: &Bound<PyList>,
    other: impl Fn(usize, &Bound<PyAny>) -> PyResult<String>,
) -> PyResult<ArrayRef> {
    let mut texts = LargeStringBuilder::with_capacity(list.len(), 81 * list.len());
    for (index, item) in list.iter().enumerate() {
        if let Ok(string) = item.cast::<PyString>() {
            texts.append_value(text_of(string));
        } else if let Ok(bytes) = item.cast::<PyBytes>() {
            texts.append_value(String::from_utf8_lossy(bytes.as_bytes()));
        } else if is_null(&item)? {
            texts.append_null();
        } else {
            texts.append_value(other(index, &item)?);
        }
    }
    Ok(Arc::new(texts.finish()))
}

/// A long list in which every string has 81 characters, as most do, goes into memory that fills faster.
fn of_plain_grids(list: &Bound<PyList>) -> PyResult<Option<ArrayRef>> {
    let copy = |(row, item): (&mut [u8; 81], Bound<PyAny>)| {
        let text = item.cast::<PyString>().ok()?.to_str().ok()?;
        *row = text.as_bytes().try_into().ok()?;
        row.is_ascii().then_some(())
    };
    let cells = Cells::zeros(list.py(), list.len())?;
    let copied = cells.fill(|rows| Ok(rows.iter_mut().zip(list).try_for_each(copy)))?;
    copied.map(|()| Ok(buffers::strings::<i64>(cells.share()?, None))).transpose()
}

pub fn of_strings(list: &Bound<PyList>) -> PyResult<ArrayRef> {
    if list.len() >= Cells::MANY_ROWS
        && let Some(grids) = of_plain_grids(list)?
    {
        return Ok(grids);
    }
    texts(list, |index, item| {
        if item.is_instance_of::<PyInt>() || item.is_instance_of::<PyFloat>() {
            return Err(PyTypeError::new_err(NUMBERS));
        }
        Err(PyTypeError::new_err(format!(
            "expected a string or None in each row, but row {index} is a {}; pass nested lists of \
            digits through numpy.array",
            item.get_type().name()?
        )))
    })
}

/// Booleans, integers or floats if all items are, and otherwise their text.
pub fn of_anything(list: &Bound<PyList>) -> PyResult<ArrayRef> {
    if let Ok(flags) = list.extract::<Vec<Option<bool>>>() {
        Ok(Arc::new(BooleanArray::from(flags)))
    } else if let Ok(integers) = list.extract::<Vec<Option<i64>>>() {
        Ok(Arc::new(Int64Array::from(integers)))
    } else if list.iter().all(|item| item.is_none() || item.is_instance_of::<PyFloat>()) {
        Ok(Arc::new(Float64Array::from(list.extract::<Vec<Option<f64>>>()?)))
    } else {
        texts(list, |_, item| Ok(text_of(&item.str()?).into_owned()))
    }
}

/// An array of one of the types that results have.
pub fn to_list<'py>(py: Python<'py>, array: &ArrayRef) -> PyResult<Bound<'py, PyList>> {
    match array.data_type() {
        DataType::Null => PyList::new(py, (0..array.len()).map(|_| py.None())),
        DataType::Utf8 => PyList::new(py, array.as_string::<i32>()),
        DataType::LargeUtf8 => PyList::new(py, array.as_string::<i64>()),
        DataType::UInt32 => PyList::new(py, array.as_primitive::<UInt32Type>()),
        DataType::Int64 => PyList::new(py, array.as_primitive::<Int64Type>()),
        DataType::Float64 => PyList::new(py, array.as_primitive::<Float64Type>()),
        DataType::Dictionary(key, _) if **key == DataType::UInt8 => {
            let labels = array.as_dictionary::<UInt8Type>();
            let names: Vec<_> = to_list(py, labels.values())?.iter().collect();
            PyList::new(py, labels.keys().values().iter().map(|&key| &names[usize::from(key)]))
        }
        other => Err(PyTypeError::new_err(format!("a column of {other} cannot become a list"))),
    }
}
