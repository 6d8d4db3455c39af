//! One column, on its way in or out.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::{
    Float64Type, Int8Type, Int16Type, Int32Type, Int64Type, UInt8Type, UInt16Type, UInt32Type,
    UInt64Type,
};
use arrow_array::{
    Array, ArrayRef, FixedSizeListArray, Int64Array, PrimitiveArray, new_empty_array,
    new_null_array,
};
use arrow_buffer::NullBuffer;
use arrow_cast::cast;
use arrow_schema::{DataType, Field};
use arrow_select::concat::concat;
use numpy::{PyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyList, PyTuple};
use pyo3_arrow::ffi::to_array_pycapsules;
use pyo3_arrow::input::AnyArray;

use crate::convert::value_error;
use crate::{buffers, lists};

/// Arrow arrays of one type.
#[pyclass(frozen)]
#[derive(Clone)]
pub struct Column {
    /// There is at least one.
    pub chunks: Vec<ArrayRef>,
    /// It came from an integer NumPy array, which has no nulls.
    pub is_numpy: bool,
}

impl From<ArrayRef> for Column {
    fn from(array: ArrayRef) -> Self {
        Self { chunks: vec![array], is_numpy: false }
    }
}

/// Each `size` values as one list.
pub fn lists_of(size: i32, values: ArrayRef, nulls: Option<NullBuffer>) -> ArrayRef {
    let item = Field::new_list_field(values.data_type().clone(), true);
    Arc::new(FixedSizeListArray::new(item.into(), size, values, nulls))
}

/// The type of the items, if this is any kind of list.
pub fn item_type(data_type: &DataType) -> Option<&DataType> {
    use DataType::{FixedSizeList, LargeList, LargeListView, List, ListView};
    match data_type {
        List(item) | LargeList(item) | ListView(item) | LargeListView(item) => {
            Some(item.data_type())
        }
        FixedSizeList(item, _) => Some(item.data_type()),
        _ => None,
    }
}

fn can_hold_grids(data_type: &DataType) -> bool {
    use DataType::{Binary, BinaryView, Dictionary, LargeBinary, LargeUtf8, Utf8, Utf8View};
    match data_type {
        Utf8 | LargeUtf8 | Utf8View | Binary | LargeBinary | BinaryView => true,
        Dictionary(_, values) => can_hold_grids(values),
        other => item_type(other).is_some(),
    }
}

impl Column {
    pub fn of_chunks(mut chunks: Vec<ArrayRef>, data_type: &DataType) -> Self {
        if chunks.is_empty() {
            chunks.push(new_empty_array(data_type));
        }
        Self { chunks, is_numpy: false }
    }

    fn of_arrow(data: AnyArray) -> PyResult<Self> {
        let (chunks, field) = data.into_chunked_array()?.into_inner();
        Ok(Self::of_chunks(chunks, field.data_type()))
    }

    fn of_numpy(data: &Bound<PyAny>) -> PyResult<Option<Self>> {
        macro_rules! try_integers {
            ($($integer:ty: $arrow:ty),*) => {$(
                if let Ok(array) = data.extract::<PyReadonlyArray2<$integer>>() {
                    let shared = buffers::share(&array)?;
                    let cells = Arc::new(PrimitiveArray::<$arrow>::new(shared.into(), None));
                    return Ok(Some(Self { chunks: vec![lists_of(81, cells, None)], is_numpy: true }));
                }
            )*};
        }
        try_integers!(
            u8: UInt8Type, i64: Int64Type, i32: Int32Type, i8: Int8Type,
            i16: Int16Type, u16: UInt16Type, u32: UInt32Type, u64: UInt64Type
        );
        Ok(None)
    }

    pub fn data_type(&self) -> &DataType {
        self.chunks[0].data_type()
    }

    pub fn len(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.len()).sum()
    }

    /// One array, with no dictionary. Strings get long offsets only if they need them.
    fn whole(&self) -> PyResult<ArrayRef> {
        let join = |data_type: &DataType| {
            let chunks = self.chunks.iter().map(|chunk| cast(chunk, data_type));
            let chunks = chunks.collect::<Result<Vec<_>, _>>()?;
            concat(&chunks.iter().map(AsRef::as_ref).collect::<Vec<_>>())
        };
        let joined = match self.data_type() {
            DataType::Utf8 | DataType::Dictionary(..) => {
                join(&DataType::Utf8).or_else(|_| join(&DataType::LargeUtf8))
            }
            other => join(other),
        };
        joined.map_err(value_error)
    }
}

#[pymethods]
impl Column {
    /// The grids in a list of strings, a C-ordered `(n, 81)` integer array or an Arrow column.
    #[staticmethod]
    fn of_grids(data: &Bound<PyAny>) -> PyResult<Self> {
        if let Ok(list) = data.cast::<PyList>() {
            return lists::of_strings(list).map(Self::from);
        } else if let Some(column) = Self::of_numpy(data)? {
            return Ok(column);
        }
        let column = Self::of_arrow(data.extract()?)?;
        let is_all_null = |chunk: &ArrayRef| chunk.logical_null_count() == chunk.len();
        let expected = match column.data_type() {
            fitting if can_hold_grids(fitting) => return Ok(column),
            DataType::Struct(_) => {
                "expected one column, not a table; pass table[\"puzzle\"]".into()
            }
            // A column with no values was given its type by guess.
            _ if column.chunks.iter().all(is_all_null) => {
                return Ok(new_null_array(&DataType::Utf8, column.len()).into());
            }
            number if number.is_numeric() => lists::NUMBERS.into(),
            other => format!("expected a column of strings or of integer lists, not of {other}"),
        };
        Err(PyTypeError::new_err(expected))
    }

    /// A list or an Arrow column of any type.
    #[staticmethod]
    fn of_anything(data: &Bound<PyAny>) -> PyResult<Self> {
        match data.cast::<PyList>() {
            Ok(list) => lists::of_anything(list).map(Self::from),
            Err(_) => Self::of_arrow(data.extract()?),
        }
    }

    fn __len__(&self) -> usize {
        self.len()
    }

    #[getter]
    fn has_lists(&self) -> bool {
        item_type(self.data_type()).is_some()
    }

    /// Stored solutions, with a null where a NumPy array has only zeros to show that it has none.
    fn with_zeros_missing(&self) -> Self {
        let Some(lists) = self.chunks[0].as_fixed_size_list_opt().filter(|_| self.is_numpy) else {
            return self.clone();
        };
        let cells = lists.values().to_data();
        let width = cells.data_type().primitive_width().unwrap_or(1);
        let rows = cells.buffers()[0].chunks_exact(81 * width);
        let nulls = NullBuffer::from_iter(rows.map(|row| row.iter().any(|&byte| byte != 0)));
        let nulls = Some(nulls).filter(|nulls| nulls.null_count() > 0);
        Self { chunks: vec![lists_of(81, lists.values().clone(), nulls)], is_numpy: true }
    }

    /// A column of integers, with 0 in place of a null.
    fn or_zero(&self) -> Self {
        let integers = self.chunks.iter().flat_map(|chunk| chunk.as_primitive::<Int64Type>());
        let filled = Int64Array::from_iter_values(integers.map(Option::unwrap_or_default));
        Self::from(Arc::new(filled) as ArrayRef)
    }

    fn to_list<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let list = lists::to_list(py, &self.chunks[0])?;
        for chunk in &self.chunks[1..] {
            list.as_sequence().in_place_concat(lists::to_list(py, chunk)?.as_sequence())?;
        }
        Ok(list)
    }

    /// A null is `None` among strings and NaN among numbers, which are then floats.
    fn to_numpy<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let array = py.import("numpy")?.getattr("array")?;
        if let Some(labels) = self.chunks[0].as_dictionary_opt::<UInt8Type>() {
            let names = array.call1((lists::to_list(py, labels.values())?,))?;
            return names.call_method1("take", (PyArray1::from_slice(py, labels.keys().values()),));
        } else if !self.data_type().is_numeric() {
            return array.call1((self.to_list(py)?, "O"));
        }
        let numbers = self.whole()?;
        Ok(match (numbers.data_type(), numbers.null_count()) {
            (DataType::UInt32, 0) => {
                PyArray1::from_slice(py, numbers.as_primitive::<UInt32Type>().values()).into_any()
            }
            (DataType::Int64, 0) => {
                PyArray1::from_slice(py, numbers.as_primitive::<Int64Type>().values()).into_any()
            }
            _ => {
                let floats = cast(&numbers, &DataType::Float64).map_err(value_error)?;
                let floats = floats.as_primitive::<Float64Type>().iter();
                PyArray1::from_iter(py, floats.map(|float| float.unwrap_or(f64::NAN))).into_any()
            }
        })
    }

    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_array__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyCapsule>>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let array = self.whole()?;
        let field = Field::new("", array.data_type().clone(), true);
        Ok(to_array_pycapsules(py, field.into(), &array, requested_schema)?)
    }
}
