//! A web page to print: sheets of puzzles, then sheets of their solutions.

mod page;

use sudoku_core::Grid;

use super::batch::{Batch, Scratch};
use super::encoder::{Encoder, Joiner, Piece};
use super::grids::grid_in;
use super::output::Output;
use super::plan::Plan;
use crate::error::{Cause, Error, Stop};
use crate::text::printable;

/// The most puzzles in a book, which is then 2,501 sheets.
pub const MAX_BOOK_PUZZLES: usize = 10_000;

/// The first of these columns that the output has gives each puzzle a caption.
const CAPTIONS: [&str; 3] = ["title", "name", "id"];
/// No more of a caption could be seen.
const LONGEST_CAPTION: usize = 200;

/// What a book says of a puzzle. This crate cannot solve, so its caller finds that out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Appraisal {
    /// The solution, if there is exactly one.
    pub solution: Option<Grid>,
    /// The difficulty, or why there is none.
    pub remark: &'static str,
}

struct Entry {
    puzzle: Grid,
    appraisal: Appraisal,
    caption: String,
}

pub(crate) struct BookEncoder {
    plan: Plan,
    caption: Option<usize>,
    appraise: fn(&Grid) -> Appraisal,
}

/// Holds every entry, since the solutions come last and a book past the limit must not be begun.
pub(crate) struct Book {
    title: String,
    entries: Vec<Entry>,
}

pub(crate) fn start(
    plan: Plan,
    appraise: Option<fn(&Grid) -> Appraisal>,
    output: &Output,
) -> Result<(BookEncoder, Book), Error> {
    let appraise = appraise.ok_or_else(|| {
        refusal("a book needs `WriteOptions::appraise` for its solutions".into(), output)
    })?;
    if plan.repeats_puzzles {
        let why =
            "a book shows each puzzle once, and this has many rows for one; choose another format";
        return Err(refusal(why.into(), output));
    }
    let caption = CAPTIONS.iter().find_map(|name| {
        plan.columns.iter().position(|planned| planned.column.name.eq_ignore_ascii_case(name))
    });
    let file_name = output.target().and_then(|path| path.file_name()).unwrap_or("Sudoku".as_ref());
    let file_name = file_name.to_string_lossy();
    let end = file_name.to_ascii_lowercase().rfind(".htm").unwrap_or(file_name.len());
    let book = Book { title: printable(&file_name[..end]), entries: Vec::new() };
    Ok((BookEncoder { plan, caption, appraise }, book))
}

fn refusal(why: String, output: &Output) -> Error {
    Stop::from(Cause::Unclear(why)).in_file(output.name())
}

impl BookEncoder {
    /// A row that is no puzzle keeps its place, so that numbers and rows stay in step.
    fn entry(&self, batch: &Batch, position: usize, scratch: &mut Scratch) -> Entry {
        let plan = &self.plan;
        let value = batch.value(position, &plan.columns[plan.puzzle], plan, scratch);
        let puzzle = grid_in(value, plan, plan.puzzle);
        let no_puzzle = Appraisal { solution: None, remark: "not a puzzle" };
        let caption = self.caption.map(|index| {
            let text = batch.value(position, &plan.columns[index], plan, scratch).text();
            String::from_utf8_lossy(&text).chars().take(LONGEST_CAPTION).collect::<String>()
        });
        Entry {
            puzzle: puzzle.unwrap_or(Grid::EMPTY),
            appraisal: puzzle.as_ref().map_or(no_puzzle, self.appraise),
            caption: printable(&caption.unwrap_or_default()),
        }
    }
}

impl Encoder for BookEncoder {
    fn encode(&self, batch: &Batch, piece: &mut Piece) -> Result<(), Error> {
        let entries = piece.typed.get_or_insert_with(|| Box::new(Vec::<Entry>::new()));
        let entries: &mut Vec<Entry> = entries.downcast_mut().expect("a piece has one encoder");
        let (mut scratch, enough) = (Scratch::default(), batch.len().min(MAX_BOOK_PUZZLES + 1));
        entries.extend((0..enough).map(|position| self.entry(batch, position, &mut scratch)));
        Ok(())
    }

    /// This format is chosen to leave all else out.
    fn keeps_surplus(&self, _: &Batch) -> bool {
        true
    }
}

impl Joiner for Book {
    fn write(&mut self, piece: &mut Piece, output: &mut Output) -> Result<(), Error> {
        let entries = piece.typed.as_mut().and_then(|entries| entries.downcast_mut());
        self.entries.append(entries.unwrap_or(&mut Vec::new()));
        if self.entries.len() > MAX_BOOK_PUZZLES {
            let why = format!(
                "a book holds at most {MAX_BOOK_PUZZLES} puzzles; choose some with `select --sample`"
            );
            return Err(refusal(why, output));
        }
        Ok(())
    }

    fn finish(&mut self, output: &mut Output) -> Result<(), Error> {
        output.write(self.to_string().as_bytes())
    }
}
