//! The value in one column of one row.

use std::borrow::Cow;

use sudoku_core::Grid;

use crate::split::json::decode;

/// The value in one column of one row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    /// The row has none.
    Null,
    /// Text, which is UTF-8 unless the input was not.
    Text(&'a [u8]),
    /// Any JSON value, as it was written.
    Json(&'a [u8]),
    /// A grid.
    Grid(&'a Grid),
    /// A whole number.
    Integer(i64),
    /// Any other number.
    Float(f64),
}

impl<'a> Value<'a> {
    /// The value as CSV shows it. A grid has `.` blanks.
    #[inline]
    pub fn text(self) -> Cow<'a, [u8]> {
        match self {
            Self::Null => b"".into(),
            Self::Text(text) => text.into(),
            Self::Json(json) => decode(json),
            Self::Grid(grid) => grid.to_ascii(b'.').to_vec().into(),
            Self::Integer(number) => number.to_string().into_bytes().into(),
            Self::Float(number) => ryu::Buffer::new().format(number).as_bytes().to_vec().into(),
        }
    }

    /// Whether it is text, or a JSON string, as long as a grid.
    #[inline(always)]
    pub(crate) fn is_81_characters(self) -> bool {
        matches!(self, Self::Text(text) | Self::Json([b'"', text @ .., b'"']) if text.len() == 81)
    }
}

impl<'a> From<&'a str> for Value<'a> {
    #[inline]
    fn from(text: &'a str) -> Self {
        Self::Text(text.as_bytes())
    }
}

impl<'a> From<&'a Grid> for Value<'a> {
    #[inline]
    fn from(grid: &'a Grid) -> Self {
        Self::Grid(grid)
    }
}

impl From<u64> for Value<'_> {
    /// No count comes near the largest `i64`.
    #[inline]
    fn from(count: u64) -> Self {
        Self::Integer(count.try_into().unwrap_or(i64::MAX))
    }
}

impl<T: Into<Self>> From<Option<T>> for Value<'_> {
    #[inline]
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}
