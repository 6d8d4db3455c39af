//! Finds a type that holds every value of a column of JSON. Until then the column is JSON text.

use std::collections::BTreeMap;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, RecordBatch};
use arrow_cast::cast;
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use serde::de::IgnoredAny;

use super::arrays::{Result, Texts, from_json};
use crate::split::json::children;
use crate::value::Value;

/// Objects with more keys than this among them are tables of their own, and stay text.
const MOST_KEYS: usize = 256;
const MOST_LEVELS: usize = 16;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum JsonType {
    #[default]
    Null,
    Boolean,
    /// A whole number that a float holds exactly.
    Integer,
    LongInteger,
    Float,
    Text,
    List(Box<Self>),
    Object(Vec<(String, Self)>),
    /// No one type holds the values.
    Mixed,
}

impl JsonType {
    /// Widens the type to hold `json`.
    pub fn add(&mut self, json: &[u8]) {
        let is_nested = matches!(json, [b'[' | b'{', ..]);
        if *self != Self::Mixed {
            let is_broken = is_nested && serde_json::from_slice::<IgnoredAny>(json).is_err();
            self.merge(if is_broken { Self::Mixed } else { Self::of(json, 0) });
        }
    }

    fn of(json: &[u8], level: usize) -> Self {
        match json {
            b"null" => Self::Null,
            b"true" | b"false" => Self::Boolean,
            [b'"', ..] => Self::Text,
            [b'[' | b'{', ..] if level == MOST_LEVELS => Self::Mixed,
            [b'[', ..] => {
                let mut items = Self::Null;
                children(json, 0..json.len(), |_, item| {
                    items.merge(Self::of(&json[item], level + 1))
                });
                Self::List(Box::new(items))
            }
            [b'{', ..] => {
                let mut object = Self::Object(Vec::new());
                children(json, 0..json.len(), |key, value| {
                    let member =
                        (String::from_utf8_lossy(key).into(), Self::of(&json[value], level + 1));
                    object.merge(Self::Object(vec![member]));
                });
                object
            }
            _ => {
                let text = str::from_utf8(json).unwrap_or_default();
                let is_whole = json.iter().all(|&byte| byte == b'-' || byte.is_ascii_digit());
                match text.parse::<i64>() {
                    Ok(number) if number.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS => {
                        Self::Integer
                    }
                    Ok(_) => Self::LongInteger,
                    Err(_) if !is_whole && text.parse::<f64>().is_ok() => Self::Float,
                    Err(_) => Self::Mixed,
                }
            }
        }
    }

    fn merge(&mut self, other: Self) {
        match (&mut *self, other) {
            (_, Self::Null) | (Self::Float | Self::LongInteger, Self::Integer) => {}
            (Self::Null, other) | (Self::Integer, other @ (Self::Float | Self::LongInteger)) => {
                *self = other
            }
            (Self::List(items), Self::List(other)) => items.merge(*other),
            (Self::Object(members), Self::Object(others)) => {
                for (key, other) in others {
                    match members.iter_mut().find(|(known, _)| *known == key) {
                        Some((_, member)) => member.merge(other),
                        None => members.push((key, other)),
                    }
                }
                if members.len() > MOST_KEYS {
                    *self = Self::Mixed;
                }
            }
            (own, other) if *own == other => {}
            _ => *self = Self::Mixed,
        }
    }

    fn data_type(&self) -> Option<DataType> {
        Some(match self {
            Self::Null | Self::Text => DataType::Utf8,
            Self::Boolean => DataType::Boolean,
            Self::Integer | Self::LongInteger => DataType::Int64,
            Self::Float => DataType::Float64,
            Self::List(items) => DataType::new_list(items.data_type()?, true),
            // Parquet has no empty struct.
            Self::Object(members) if !members.is_empty() => {
                let field = |(key, member): &(String, Self)| {
                    Some(Field::new(key, member.data_type()?, true))
                };
                DataType::Struct(members.iter().map(field).collect::<Option<Vec<_>>>()?.into())
            }
            Self::Object(_) | Self::Mixed => return None,
        })
    }
}

/// The types seen so far in the fields that are JSON text, by their indices.
#[derive(Clone, Default)]
pub(crate) struct Inferred(pub(super) BTreeMap<usize, JsonType>);

impl Inferred {
    /// Adds what later rows showed.
    pub fn merge(&mut self, later: Self) {
        later.0.into_iter().for_each(|(index, seen)| self.0.entry(index).or_default().merge(seen));
    }

    /// The final type of the field at `index`, if that is JSON text.
    pub fn data_type(&self, index: usize) -> Option<DataType> {
        Some(self.0.get(&index)?.data_type().unwrap_or(DataType::Utf8))
    }

    /// `schema` with its final types.
    pub fn schema(&self, schema: &Schema) -> SchemaRef {
        let fields =
            schema.fields().iter().enumerate().map(|(index, field)| match self.data_type(index) {
                Some(data_type) => Field::new(field.name(), data_type, true),
                None => (**field).clone(),
            });
        Arc::new(Schema::new_with_metadata(fields.collect::<Vec<_>>(), schema.metadata().clone()))
    }

    /// `batch` with the types of that final `schema`.
    pub fn convert(&self, batch: &RecordBatch, schema: &SchemaRef) -> Result<RecordBatch> {
        let arrays = batch.columns().iter().enumerate().map(|(index, array)| {
            match self.0.contains_key(&index) {
                true => Self::parse(array, schema.field(index).data_type()),
                false => Ok(array.clone()),
            }
        });
        RecordBatch::try_new(schema.clone(), arrays.collect::<Result<_>>()?)
    }

    /// An array of JSON text as its final type.
    pub fn parse(json: &ArrayRef, data_type: &DataType) -> Result<ArrayRef> {
        let values = json.as_string::<i32>().iter().map(|json| json.unwrap_or("null").as_bytes());
        if data_type.is_nested() {
            let lines: Vec<u8> = values.flat_map(|json| [json, b"\n"]).flatten().copied().collect();
            from_json(&lines, json.len(), data_type)
        } else if *data_type == DataType::Utf8 {
            let mut texts = Texts::new(json.len(), 0);
            values.for_each(|json| texts.push(Value::Json(json), b'.'));
            texts.into_strings()
        } else {
            cast(json, data_type)
        }
    }
}
