//! Shows the values of any Arrow array as text, numbers or JSON.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{
    Array, ArrayRef, BinaryArray, BinaryViewArray, Float64Array, Int64Array, LargeBinaryArray,
};
use arrow_cast::cast;
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_json::writer::{Encoder, EncoderFactory, EncoderOptions, NullableEncoder, make_encoder};
use arrow_schema::{DataType, Field, FieldRef};

use super::arrays::{Result, Texts, is_text, unpacked};
use crate::layout::ColumnType;
use crate::value::Value;

pub(super) enum View {
    Text(BinaryArray),
    LargeText(LargeBinaryArray),
    TextViews(BinaryViewArray),
    Integers(Int64Array),
    Floats(Float64Array),
    Json(BinaryArray),
}

/// The type of the values that a [`View`] gives.
pub(super) fn value_type(data_type: &DataType) -> ColumnType {
    match unpacked(data_type) {
        text if is_text(text) => ColumnType::Text,
        DataType::UInt64 => ColumnType::Json,
        whole if whole.is_integer() => ColumnType::Integer,
        other if other.is_floating() => ColumnType::Float,
        _ => ColumnType::Json,
    }
}

impl View {
    pub fn new(array: &dyn Array) -> Result<Self> {
        let array = cast(array, unpacked(array.data_type()))?;
        Ok(match (array.data_type(), value_type(array.data_type())) {
            (DataType::Utf8 | DataType::Binary, _) => {
                Self::Text(cast(&array, &DataType::Binary)?.as_binary().clone())
            }
            (DataType::Utf8View | DataType::BinaryView, _) => {
                Self::TextViews(cast(&array, &DataType::BinaryView)?.as_binary_view().clone())
            }
            (_, ColumnType::Text) => {
                Self::LargeText(cast(&array, &DataType::LargeBinary)?.as_binary().clone())
            }
            (_, ColumnType::Integer) => {
                Self::Integers(cast(&array, &DataType::Int64)?.as_primitive().clone())
            }
            (DataType::Float64, _) => Self::Floats(array.as_primitive().clone()),
            // By way of text, so that 0.1 does not become 0.10000000149011612.
            (_, ColumnType::Float) => Self::Floats(
                cast(&cast(&array, &DataType::Utf8)?, &DataType::Float64)?.as_primitive().clone(),
            ),
            _ => Self::Json(to_json(&array)?),
        })
    }

    #[inline(always)]
    pub fn value(&self, row: usize) -> Value<'_> {
        match self {
            Self::Text(array) if array.is_valid(row) => Value::Text(array.value(row)),
            Self::LargeText(array) if array.is_valid(row) => Value::Text(array.value(row)),
            Self::TextViews(array) if array.is_valid(row) => Value::Text(array.value(row)),
            Self::Integers(array) if array.is_valid(row) => Value::Integer(array.value(row)),
            Self::Floats(array) if array.is_valid(row) => Value::Float(array.value(row)),
            Self::Json(array) if array.is_valid(row) => Value::Json(array.value(row)),
            _ => Value::Null,
        }
    }
}

/// Each value as JSON. One of a type that JSON has no form for, such as a union, is a string.
pub(super) fn to_json(array: &ArrayRef) -> Result<BinaryArray> {
    let field = Arc::new(Field::new("", array.data_type().clone(), true));
    let options =
        EncoderOptions::default().with_explicit_nulls(true).with_encoder_factory(Arc::new(InUtc));
    let mut encoder = make_encoder(&field, array, &options).or_else(|_| displayed(array))?;
    let (mut texts, nulls) = (Texts::new(array.len(), 8), array.logical_nulls());
    for row in 0..array.len() {
        let is_valid = nulls.as_ref().is_none_or(|nulls| nulls.is_valid(row));
        if is_valid {
            encoder.encode(row, &mut texts.bytes);
        }
        texts.end_value(is_valid);
    }
    texts.into_binary()
}

fn displayed(array: &dyn Array) -> Result<NullableEncoder<'static>> {
    let formatter = ArrayFormatter::try_new(array, &FormatOptions::default())?;
    let strings = Strings((0..array.len()).map(|row| formatter.value(row).to_string()).collect());
    Ok(NullableEncoder::new(Box::new(strings), array.logical_nulls()))
}

struct Strings(Vec<String>);

impl Encoder for Strings {
    fn encode(&mut self, row: usize, out: &mut Vec<u8>) {
        crate::split::json::push_string(self.0[row].as_bytes(), out);
    }
}

/// Shows times in UTC, because a named zone would need a database of zones.
#[derive(Debug)]
struct InUtc;

impl EncoderFactory for InUtc {
    fn make_default_encoder<'a>(
        &self,
        _: &'a FieldRef,
        array: &'a dyn Array,
        _: &'a EncoderOptions,
    ) -> Result<Option<NullableEncoder<'a>>> {
        let DataType::Timestamp(unit, Some(_)) = array.data_type() else { return Ok(None) };
        displayed(&cast(array, &DataType::Timestamp(*unit, Some("+00:00".into())))?).map(Some)
    }
}
