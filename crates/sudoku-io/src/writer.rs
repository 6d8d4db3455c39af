//! Writes rows to an output, in the format that its name asks for.

use std::path::Path;
use std::sync::Arc;

use sudoku_core::Grid;

use crate::binary;
use crate::error::{Cause, Error, Stop};
use crate::format::Format;
use crate::layout::find_column;
use crate::text::printable;
use crate::write::book::{self, Appraisal};
use crate::write::{
    Destination, Encoder, Frame, GridEncoder, Joiner, Output, Piece, Plan, Started, csv, json,
};

/// Choices that overrule an output's name and the input's habits.
#[derive(Clone, Debug, Default)]
pub struct WriteOptions {
    /// The format.
    pub format: Option<Format>,
    /// Writes every grid as 81 characters, with this for an empty cell.
    pub blank: Option<u8>,
    /// The column to write, in a format that holds only one.
    pub only: Option<String>,
    /// The threads that may encode or compress it. Zero means one.
    pub threads: usize,
    /// Solves and rates a puzzle, which [`Format::Html`] needs. `sudoku_batch::appraise` does.
    pub appraise: Option<fn(&Grid) -> Appraisal>,
}

/// A dataset being written. It is whole or absent, as its [`Output`] is.
pub struct Writer {
    output: Output,
    format: Format,
    options: WriteOptions,
    joiner: Option<Box<dyn Joiner>>,
}

impl Writer {
    /// Starts writing `path`. A name that promises a format which cannot be written is refused.
    pub fn create(path: impl AsRef<Path>, options: &WriteOptions) -> Result<Self, Error> {
        let path = path.as_ref();
        let format = options.format.map_or_else(|| Format::for_path(path), Ok);
        let format = format.map_err(|cause| {
            Stop::from(Cause::Unclear(cause)).in_file(&printable(&path.to_string_lossy()))
        })?;
        Ok(Self::new(
            Output::create(path, options.threads)?,
            &WriteOptions { format: Some(format), ..options.clone() },
        ))
    }

    /// Writes to `output`, as CSV unless the options name a format.
    pub fn new(output: Output, options: &WriteOptions) -> Self {
        Self {
            output,
            format: options.format.unwrap_or(Format::Csv),
            options: options.clone(),
            joiner: None,
        }
    }

    /// The format that was chosen.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Where the bytes go.
    pub fn output(&mut self) -> &mut Output {
        &mut self.output
    }

    /// Writes the end of the format. The output is still to be finished.
    pub fn into_output(mut self) -> Result<Output, Error> {
        self.joiner.iter_mut().try_for_each(|joiner| joiner.finish(&mut self.output))?;
        Ok(self.output)
    }

    /// Completes the output and gives it its name.
    pub fn finish(self) -> Result<(), Error> {
        self.into_output()?.finish()
    }

    /// The index of the column that the user chose.
    fn only(&self, plan: &Plan) -> Result<Option<usize>, Error> {
        let columns: Vec<_> = plan.columns.iter().map(|planned| planned.column.clone()).collect();
        let found = self.options.only.as_deref().map(|asked| match self.format {
            Format::Lines | Format::Grid | Format::Npy => find_column(&columns, asked),
            format => Err(format!(
                "--only is for formats that hold one column, and {} has room for all",
                format.name()
            )),
        });
        found
            .transpose()
            .map_err(|cause| Stop::from(Cause::Unclear(cause)).in_file(self.output.name()))
    }
}

fn shared<E: Encoder + 'static, J: Joiner + 'static>((encoder, joiner): (E, J)) -> Started {
    (Arc::new(encoder), Box::new(joiner))
}

impl Destination for Writer {
    fn start(&mut self, mut plan: Plan) -> Result<Arc<dyn Encoder>, Error> {
        plan.settle(self.options.blank);
        let only = self.only(&plan)?;
        let (encoder, joiner) = match self.format {
            Format::Csv => shared(csv::start(plan, b',')),
            Format::Tsv => shared(csv::start(plan, b'\t')),
            Format::JsonLines => shared(json::start(plan, false)),
            Format::Json => shared(json::start(plan, true)),
            Format::Parquet | Format::Npy | Format::Npz => {
                let only = only.unwrap_or(plan.result);
                binary::start(self.format, plan, only, &self.output, self.options.threads)
                    .map_err(|stop| stop.in_file(self.output.name()))?
            }
            Format::Html => shared(book::start(plan, self.options.appraise, &self.output)?),
            Format::Lines | Format::Grid => {
                let is_boxed = self.format == Format::Grid;
                let answer = plan.answer.filter(|_| is_boxed && only.is_none());
                let columns = [only.unwrap_or(plan.puzzle)].into_iter().chain(answer).collect();
                shared((GridEncoder { plan, columns, is_boxed }, Frame::default()))
            }
        };
        self.joiner = Some(joiner);
        Ok(encoder)
    }

    fn write(&mut self, piece: &mut Piece) -> Result<(), Error> {
        self.joiner.iter_mut().try_for_each(|joiner| joiner.write(piece, &mut self.output))?;
        piece.bytes.clear();
        (piece.rows, piece.typed) = (0, None);
        Ok(())
    }
}
