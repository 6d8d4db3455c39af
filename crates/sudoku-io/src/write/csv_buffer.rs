//! Formats rows as RFC 4180 CSV.

use sudoku_core::Grid;

/// CSV text under construction. Add fields, then call [`CsvBuffer::end_row`].
pub struct CsvBuffer {
    /// Every field is followed by a delimiter, and `end_row` turns the last into a line end.
    pub(super) bytes: Vec<u8>,
    blank: u8,
    delimiter: u8,
    has_crlf: bool,
    quoting: csv_core::Writer,
}

impl CsvBuffer {
    /// An empty buffer that writes an empty cell as `blank`.
    pub fn new(blank: u8) -> Self {
        Self::with_dialect(blank, b',', false)
    }

    pub(super) fn with_dialect(blank: u8, delimiter: u8, has_crlf: bool) -> Self {
        // Quoting `#` keeps a row from being read back as a comment.
        let quoting =
            csv_core::WriterBuilder::new().delimiter(delimiter).comment(Some(b'#')).build();
        Self { bytes: Vec::new(), blank, delimiter, has_crlf, quoting }
    }

    /// Adds a grid as 81 characters, or an empty field for `None`.
    #[inline(always)]
    pub fn grid<'a>(&mut self, grid: impl Into<Option<&'a Grid>>) -> &mut Self {
        match grid.into() {
            Some(grid) => self.unquoted(&grid.to_ascii(self.blank)),
            None => self.end_field(),
        }
    }

    /// Adds text that is known to need no quotes.
    #[inline(always)]
    pub(super) fn unquoted(&mut self, text: &[u8]) -> &mut Self {
        self.bytes.extend_from_slice(text);
        self.end_field()
    }

    /// Adds a value unchanged, in quotes if it needs them.
    #[inline(always)]
    pub fn value(&mut self, value: &[u8]) -> &mut Self {
        if self.quoting.should_quote(value) { self.quoted(value) } else { self.unquoted(value) }
    }

    fn quoted(&mut self, value: &[u8]) -> &mut Self {
        let start = self.bytes.len();
        self.bytes.resize(start + 2 * value.len() + 2, b'"');
        let (_, _, written) =
            csv_core::quote(value, &mut self.bytes[start + 1..], b'"', b'\\', true);
        self.bytes.truncate(start + written + 2);
        self.end_field()
    }

    /// Adds each of `values`.
    #[inline(always)]
    pub fn values(&mut self, values: impl IntoIterator<Item = impl AsRef<[u8]>>) -> &mut Self {
        values.into_iter().fold(self, |csv, value| csv.value(value.as_ref()))
    }

    #[inline(always)]
    fn end_field(&mut self) -> &mut Self {
        self.bytes.push(self.delimiter);
        self
    }

    /// Ends the row.
    #[inline(always)]
    pub fn end_row(&mut self) {
        self.bytes.pop();
        if self.has_crlf {
            self.bytes.push(b'\r');
        }
        self.bytes.push(b'\n');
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
