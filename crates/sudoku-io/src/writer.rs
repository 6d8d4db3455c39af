//! Formats rows as RFC 4180 CSV.

use std::collections::HashSet;

use sudoku_core::{Grid, Status};

/// CSV text under construction. Add fields, then call [`CsvBuffer::end_row`].
pub struct CsvBuffer {
    /// Every field is followed by a comma, and `end_row` turns the last into a line end.
    bytes: Vec<u8>,
    blank: u8,
    quoting: csv_core::Writer,
}

impl CsvBuffer {
    /// An empty buffer that writes an empty cell as `blank`.
    pub fn new(blank: u8) -> Self {
        // Quoting `#` keeps a row from being read back as a comment.
        Self {
            bytes: Vec::new(),
            blank,
            quoting: csv_core::WriterBuilder::new().comment(Some(b'#')).build(),
        }
    }

    /// Adds a grid as 81 characters, or an empty field for `None`.
    #[inline(always)]
    pub fn grid<'a>(&mut self, grid: impl Into<Option<&'a Grid>>) -> &mut Self {
        if let Some(grid) = grid.into() {
            self.bytes.extend_from_slice(&grid.to_ascii(self.blank));
        }
        self.end_field()
    }

    /// Adds a number, or an empty field for `None`.
    #[inline]
    pub fn number(&mut self, number: impl Into<Option<u64>>) -> &mut Self {
        if let Some(number) = number.into() {
            self.bytes.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        }
        self.end_field()
    }

    /// Adds a status by its name.
    #[inline(always)]
    pub fn status(&mut self, status: Status) -> &mut Self {
        match status {
            // A copy of known length needs no call.
            Status::Solved => self.bytes.extend_from_slice(Status::Solved.name().as_bytes()),
            _ => self.bytes.extend_from_slice(status.name().as_bytes()),
        }
        self.end_field()
    }

    /// Adds a value unchanged, in quotes if it needs them.
    #[inline]
    pub fn value(&mut self, value: &[u8]) -> &mut Self {
        if self.quoting.should_quote(value) {
            let start = self.bytes.len();
            self.bytes.resize(start + 2 * value.len() + 2, b'"');
            let (_, _, written) =
                csv_core::quote(value, &mut self.bytes[start + 1..], b'"', b'\\', true);
            self.bytes.truncate(start + written + 2);
        } else {
            self.bytes.extend_from_slice(value);
        }
        self.end_field()
    }

    /// Adds each of `values`.
    #[inline(always)]
    pub fn values(&mut self, values: impl IntoIterator<Item = impl AsRef<[u8]>>) -> &mut Self {
        values.into_iter().fold(self, |csv, value| csv.value(value.as_ref()))
    }

    /// Adds text that stood where a grid should be, behind an apostrophe if a spreadsheet would
    /// otherwise run it as a formula.
    pub fn inert(&mut self, text: &[u8]) -> &mut Self {
        match (text, text.trim_ascii_start()) {
            ([b'\t' | b'\r', ..], _) | (_, [b'=' | b'+' | b'-' | b'@', ..]) => {
                self.value(&[b"'", text].concat())
            }
            _ => self.value(text),
        }
    }

    #[inline(always)]
    fn end_field(&mut self) -> &mut Self {
        self.bytes.push(b',');
        self
    }

    /// Ends the row.
    #[inline(always)]
    pub fn end_row(&mut self) {
        if let Some(comma) = self.bytes.last_mut() {
            *comma = b'\n';
        }
    }

    /// Ends the row with the fields of `row`, a whole row from another buffer.
    #[inline]
    pub fn end_row_with(&mut self, row: &[u8]) {
        self.bytes.extend_from_slice(row);
    }

    /// The text so far.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Empties the buffer and keeps its memory.
    pub fn clear(&mut self) {
        self.bytes.clear();
    }
}

/// A header of `own` names and then `carried` ones. A name that is taken gets the prefix `input_`.
pub fn column_names(own: &[&str], carried: &[String]) -> Vec<String> {
    let mut taken: HashSet<String> = own.iter().map(|name| name.to_lowercase()).collect();
    let original: HashSet<String> = carried.iter().map(|name| name.to_lowercase()).collect();
    let unique = carried.iter().map(|name| {
        let mut unique = name.clone();
        while (unique != *name && original.contains(&unique.to_lowercase()))
            || !taken.insert(unique.to_lowercase())
        {
            unique.insert_str(0, "input_");
        }
        unique
    });
    own.iter().map(|&name| name.to_owned()).chain(unique).collect()
}
