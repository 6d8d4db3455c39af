//! What Arrow's many kinds of list and text have in common.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BinaryArray, GenericListArray, OffsetSizeTrait, StringArray};
use arrow_buffer::{NullBufferBuilder, OffsetBuffer};
use arrow_cast::cast;
use arrow_json::ReaderBuilder;
use arrow_schema::{ArrowError, DataType, Field, FieldRef};

use crate::value::Value;

pub(super) type Result<T> = std::result::Result<T, ArrowError>;

/// The type of the values, however they are encoded.
pub(super) fn unpacked(data_type: &DataType) -> &DataType {
    match data_type {
        DataType::Dictionary(_, values) => values,
        DataType::RunEndEncoded(_, values) => values.data_type(),
        other => other,
    }
}

pub(super) fn is_text(data_type: &DataType) -> bool {
    use DataType::*;
    matches!(
        unpacked(data_type),
        Utf8 | LargeUtf8 | Utf8View | Binary | LargeBinary | BinaryView | FixedSizeBinary(_)
    )
}

pub(super) fn is_number(data_type: &DataType) -> bool {
    data_type.is_integer() || data_type.is_floating()
}

/// The items of a list type, and their number if that is fixed.
pub(super) fn item_field(data_type: &DataType) -> Option<(&FieldRef, Option<usize>)> {
    match data_type {
        DataType::List(item) | DataType::LargeList(item) => Some((item, None)),
        DataType::FixedSizeList(item, length) => Some((item, Some(*length as usize))),
        _ => None,
    }
}

/// The items of all the lists in `array`, and where each list is among them.
pub(crate) fn items(array: &dyn Array) -> Option<(ArrayRef, Vec<Range<usize>>)> {
    fn of<O: OffsetSizeTrait>(lists: &GenericListArray<O>) -> (ArrayRef, Vec<Range<usize>>) {
        let offsets = lists.value_offsets();
        let place = |index: usize| (offsets[index] - offsets[0]).as_usize();
        let items = lists.values().slice(offsets[0].as_usize(), place(lists.len()));
        (items, (0..lists.len()).map(|row| place(row)..place(row + 1)).collect())
    }
    match *array.data_type() {
        DataType::List(_) => Some(of(array.as_list::<i32>())),
        DataType::LargeList(_) => Some(of(array.as_list::<i64>())),
        DataType::FixedSizeList(_, length) => {
            let place = |row: usize| row * length as usize;
            let places = (0..array.len()).map(|row| place(row)..place(row + 1));
            Some((array.as_fixed_size_list().values().clone(), places.collect()))
        }
        _ => None,
    }
}

/// About how many bytes the values take. It is the sum over any slices of `array`.
pub(crate) fn weight(array: &dyn Array) -> usize {
    fn span<O: OffsetSizeTrait>(offsets: &[O]) -> usize {
        (offsets[offsets.len() - 1] - offsets[0]).as_usize()
    }
    match array.data_type() {
        DataType::Utf8 => span(array.as_string::<i32>().value_offsets()),
        DataType::LargeUtf8 => span(array.as_string::<i64>().value_offsets()),
        DataType::Binary => span(array.as_binary::<i32>().value_offsets()),
        DataType::LargeBinary => span(array.as_binary::<i64>().value_offsets()),
        DataType::Utf8View => array.as_string_view().lengths().map(|length| length as usize).sum(),
        DataType::BinaryView => {
            array.as_binary_view().lengths().map(|length| length as usize).sum()
        }
        DataType::Struct(_) => array.as_struct().columns().iter().map(|inner| weight(inner)).sum(),
        other => match items(array) {
            Some((items, _)) => weight(&items),
            None => array.len() * other.primitive_width().unwrap_or(8),
        },
    }
}

/// Gathers the values of a column as text.
pub(super) struct Texts {
    pub bytes: Vec<u8>,
    ends: Vec<i32>,
    nulls: NullBufferBuilder,
}

impl Texts {
    pub fn new(rows: usize, width: usize) -> Self {
        let mut ends = Vec::with_capacity(rows + 1);
        ends.push(0);
        Self { bytes: Vec::with_capacity(rows * width), ends, nulls: NullBufferBuilder::new(rows) }
    }

    #[inline(always)]
    pub fn push(&mut self, value: Value, blank: u8) {
        match value {
            Value::Grid(grid) => self.bytes.extend_from_slice(&grid.to_ascii(blank)),
            Value::Text(text) => self.bytes.extend_from_slice(text),
            _ => self.bytes.extend_from_slice(&value.text()),
        }
        self.end_value(!matches!(value, Value::Null | Value::Json(b"null")));
    }

    /// Ends the value that was appended to `bytes`.
    #[inline(always)]
    pub fn end_value(&mut self, is_valid: bool) {
        self.ends.push(self.bytes.len() as i32);
        self.nulls.append(is_valid);
    }

    pub fn into_binary(mut self) -> Result<BinaryArray> {
        if i32::try_from(self.bytes.len()).is_err() {
            return Err(ArrowError::OffsetOverflowError(self.bytes.len()));
        }
        BinaryArray::try_new(
            OffsetBuffer::new(self.ends.into()),
            self.bytes.into(),
            self.nulls.finish(),
        )
    }

    /// Bytes that are not UTF-8 become U+FFFD.
    pub fn into_strings(self) -> Result<ArrayRef> {
        let binary = self.into_binary()?;
        let lossy = |_| binary.iter().map(|text| text.map(String::from_utf8_lossy)).collect();
        Ok(Arc::new(StringArray::try_from_binary(binary.clone()).unwrap_or_else(lossy)))
    }

    /// As any type for which [`is_text`] holds.
    pub fn into_type(self, data_type: &DataType) -> Result<ArrayRef> {
        cast(&cast(&self.into_binary()?, unpacked(data_type))?, data_type)
    }
}

/// Reads `count` lines of JSON as an array of `data_type`.
pub(super) fn from_json(lines: &[u8], count: usize, data_type: &DataType) -> Result<ArrayRef> {
    let field = Field::new("", data_type.clone(), true);
    let mut decoder =
        ReaderBuilder::new_with_field(field).with_batch_size(count + 1).build_decoder()?;
    decoder.decode(lines)?;
    let batch = decoder.flush()?;
    Ok(batch
        .map_or_else(|| arrow_array::new_empty_array(data_type), |batch| batch.column(0).clone()))
}
