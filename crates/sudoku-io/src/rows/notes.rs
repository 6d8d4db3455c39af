//! What the reader counts beside the rows.

/// What the reader did beside producing rows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// The bytes of input that the rows took, after decompression.
    pub bytes: u64,
    /// Puzzles whose leading zeros were put back.
    pub restored_zeros: u64,
    /// Lines that are neither a header nor part of a row.
    pub skipped_lines: u64,
    /// The first of them.
    pub first_skipped_line: Option<u64>,
}

impl Notes {
    /// Adds the notes of a later batch.
    pub fn add(&mut self, later: &Self) {
        self.bytes += later.bytes;
        self.restored_zeros += later.restored_zeros;
        self.skipped_lines += later.skipped_lines;
        self.first_skipped_line = self.first_skipped_line.or(later.first_skipped_line);
    }

    pub(crate) fn skip(&mut self, lines: std::ops::Range<u64>) {
        if !lines.is_empty() {
            self.skipped_lines += lines.end - lines.start;
            self.first_skipped_line.get_or_insert(lines.start);
        }
    }
}
