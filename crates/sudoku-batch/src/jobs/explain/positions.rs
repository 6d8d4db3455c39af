//! Text with pencilmarks, which a [`Reader`](sudoku_io::Reader) refuses, as a dataset.

use std::any::Any;
use std::sync::{Arc, Mutex};

use sudoku_io::{
    Column, ColumnType, Dataset, Dialect, Layout, Notes, Origin, Rows, TypedColumns, Value,
    printable,
};
use sudoku_rate::{ParsePositionError, Position};

use crate::pipeline::ordered::lock;

/// The characters of a position on one line.
const LENGTH: usize = 729;
const BARS: [char; 4] = ['|', '│', '┃', '║'];

type Parsed = Result<Position, ParsePositionError>;

/// The position in a row of [`Positions`], or in any other that has 729 characters for a puzzle.
pub(super) fn in_row(rows: &Rows, index: usize) -> Option<Parsed> {
    let typed = rows.typed_columns().and_then(|typed| (typed as &dyn Any).downcast_ref());
    if let Some(Block(entries)) = typed {
        return Some(entries[index].position);
    }
    let text = rows.get(index).puzzle().err().filter(|bad| bad.text.len() == LENGTH)?.text;
    Some(String::from_utf8_lossy(&text).parse())
}

#[derive(Clone)]
struct Entry {
    line: u64,
    /// What stands in the `puzzle` column.
    text: String,
    position: Parsed,
}

impl Entry {
    fn new(line: u64, position: Parsed) -> Self {
        let text = position.map(|position| match *position.digits() {
            digits if position == digits.into() => digits.to_string(),
            _ => position.to_string(),
        });
        Self { line, text: text.unwrap_or_default(), position }
    }
}

/// Positions with pencilmarks, in memory, for [`Pipeline::explain`](crate::Pipeline::explain).
///
/// Its one column, `puzzle`, has each as 729 characters, or as 81 if the digits imply the candidates.
pub struct Positions {
    origin: Arc<Origin>,
    entries: Vec<Entry>,
    skipped: Notes,
    /// The numbers of the next block and of its first row.
    next: Mutex<(u64, usize)>,
}

impl Positions {
    /// Just this position. `name` is for messages.
    pub fn one(name: &str, position: Position) -> Self {
        Self::new(name, vec![Entry::new(1, Ok(position))], Notes::default())
    }

    /// Finds the positions in `text`, unless it has no pencilmarks.
    ///
    /// A position is a word of 729 characters, or lines that hold 81 groups of digits between them. A
    /// damaged one, or a puzzle of 81 characters, is a row too. Other lines are skipped.
    pub fn find(name: &str, text: &str) -> Option<Self> {
        let mut finder = Finder::default();
        (1..).zip(text.lines()).for_each(|(number, line)| finder.read(number, line));
        finder.end_grid();
        finder.has_pencilmarks.then(|| Self::new(name, finder.entries, finder.skipped))
    }

    fn new(name: &str, entries: Vec<Entry>, skipped: Notes) -> Self {
        let column = Column::new("puzzle", 1, ColumnType::Text);
        let layout = Layout::new(Dialect::Typed("pencilmarks".into()), vec![column], 0, None);
        let origin = Arc::new(Origin::new(printable(name), layout));
        Self { origin, entries, skipped, next: Mutex::default() }
    }
}

#[derive(Default)]
struct Finder<'a> {
    entries: Vec<Entry>,
    skipped: Notes,
    has_pencilmarks: bool,
    /// The lines of an unfinished grid, the number of the first, and their cells.
    grid: Vec<&'a str>,
    first_line: u64,
    cells: usize,
}

impl<'a> Finder<'a> {
    fn read(&mut self, number: u64, line: &'a str) {
        let mut words = line.split(|mark: char| mark.is_whitespace() || ",;:\"".contains(mark));
        let is_about_a_grid_long = |word: &&str| {
            word.bytes().filter(|&byte| byte.is_ascii_digit() || byte == b'.').count() > 70
                && word.contains(|mark: char| mark.is_ascii_digit())
        };
        let cells = cells_on(line);
        if line.starts_with('#') || is_column_labels(line) {
        } else if let Some(word) = words.find(is_about_a_grid_long) {
            self.end_grid();
            self.has_pencilmarks |= word.len() == LENGTH;
            self.entries.push(Entry::new(number, word.parse()));
        } else if cells > 0 {
            self.first_line = if self.grid.is_empty() { number } else { self.first_line };
            self.grid.push(line);
            self.cells += cells;
            if self.cells >= 81 || self.grid.len() == 9 {
                self.end_grid();
            }
        } else if line.contains(char::is_alphanumeric) {
            self.end_grid();
            self.skipped.skipped_lines += 1;
            self.skipped.first_skipped_line.get_or_insert(number);
        } else if line.trim().is_empty() && !self.grid.len().is_multiple_of(3) {
            // An empty line may divide the bands, but nothing smaller.
            self.end_grid();
        }
    }

    fn end_grid(&mut self) {
        if self.grid.is_empty() {
            return;
        }
        let digits = |word: &str| word.bytes().filter(u8::is_ascii_digit).count();
        let marked =
            self.grid.iter().flat_map(|line| cell_words(line)).filter(|word| digits(word) > 1);
        let position = self.grid.join("\n").parse::<Position>();
        // Lines that do not parse may be some other table of numbers, unless they have bars.
        let is_grid = position.is_ok() || (self.grid.len() > 6 && self.grid[0].contains(BARS));
        self.has_pencilmarks |= is_grid && marked.count() > if position.is_ok() { 0 } else { 9 };
        self.entries.push(Entry::new(self.first_line, position));
        (self.grid, self.cells) = (Vec::new(), 0);
    }
}

/// The words of a line that could be cells. Row labels stand outside the outer bars.
fn cell_words(line: &str) -> impl Iterator<Item = &str> {
    let inside = match line.find(BARS).zip(line.rfind(BARS)) {
        Some((first, last)) if line.matches(BARS).count() >= 4 => &line[first..last],
        _ => line,
    };
    let words = inside.split(|mark: char| mark.is_whitespace() || BARS.contains(&mark));
    words.filter(|&word| word == "." || word.contains(|mark: char| mark.is_ascii_digit()))
}

fn is_column_labels(line: &str) -> bool {
    let labels = line.split_whitespace().map(|word| word.trim_start_matches(['c', 'C']));
    // Without an indent or a letter, these are the digits of a row.
    labels.eq("1 2 3 4 5 6 7 8 9".split(' ')) && !line.starts_with('1')
}

/// The cells on a line, if it could be a row of a grid, even a damaged one. A sentence has none.
fn cells_on(line: &str) -> usize {
    let letters = line.chars().filter(|mark| mark.is_alphabetic()).count();
    Some(cell_words(line).count()).filter(|&cells| cells >= 7 && letters <= 12).unwrap_or(0)
}

struct Block(Vec<Entry>);

impl TypedColumns for Block {
    fn value(&self, row: usize, _: usize) -> Value<'_> {
        self.0[row].text.as_str().into()
    }
}

impl Dataset for Positions {
    fn name(&self) -> &str {
        &self.origin.name
    }

    fn layout(&self) -> &Layout {
        &self.origin.layout
    }

    fn read(&self, rows: &mut Rows, size: usize) -> Option<(u64, Result<(), sudoku_io::Error>)> {
        let mut next = lock(&self.next);
        let (number, first) = *next;
        let entries = self.entries[first..].chunks(size / LENGTH + 1).next()?;
        *next = (number + 1, first + entries.len());
        rows.start(&self.origin);
        if first == 0 {
            rows.notes = self.skipped.clone();
        }
        for Entry { line, text, .. } in entries {
            rows.push_values(*line, text.as_str().into(), Value::Null);
            rows.notes.bytes += text.len() as u64;
        }
        rows.set_typed_columns(Box::new(Block(entries.to_vec())));
        Some((number, Ok(())))
    }

    fn position(&self) -> (u64, Option<u64>) {
        let bytes = |rows: usize| (rows * LENGTH) as u64;
        (bytes(lock(&self.next).1), Some(bytes(self.entries.len())))
    }

    fn rewind(&self) {
        *lock(&self.next) = (0, 0);
    }
}
