//! Flags that mean the same in every command.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::io::IsTerminal;
use std::path::PathBuf;

use clap::Args;
use sudoku_core::Backend;
use sudoku_io::{Delimiter, Format, ReadOptions, SourceKind, WriteOptions};

use crate::values::{blank, count, one_of, thread_count};

// The flags of a command that reads a dataset and writes rows. A doc comment would show in --help.
#[derive(Args)]
pub struct RowArgs {
    #[command(flatten)]
    pub input: InputArgs,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct InputArgs {
    /// Files or folders in any layout, read as one dataset; - or nothing for standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Add a column with each row's file [default name: file]
    #[arg(long, value_name = "NAME", num_args = 0..=1, require_equals = true, default_missing_value = "file")]
    pub file_column: Option<String>,
    #[command(flatten)]
    pub columns: ColumnArgs,
}

impl InputArgs {
    pub fn options(&self) -> ReadOptions {
        ReadOptions { file_column: self.file_column.clone(), ..self.columns.options() }
    }
}

// Each of these overrules what is found from the start of a file.
#[derive(Args, Clone, Default)]
pub struct ColumnArgs {
    /// The puzzle column, by name or by number from 1 [default: found by content]
    #[arg(long, value_name = "NAME|NUMBER")]
    pub column: Option<String>,
    /// The column of answers, which every row must then have, or `none` [default: found by content]
    #[arg(long, value_name = "NAME|NUMBER")]
    pub answers: Option<String>,
    /// Read text as this kind
    #[arg(long, value_name = "KIND", value_parser = one_of(&SourceKind::ALL, SourceKind::name), ignore_case = true)]
    source: Option<SourceKind>,
    /// A table's delimiter: a character, or comma, semicolon, tab, bar, colon, space or none
    #[arg(long, value_name = "CHAR")]
    delimiter: Option<Delimiter>,
    /// The table has a header
    #[arg(long)]
    header: bool,
    /// The table has no header
    #[arg(long, conflicts_with = "header")]
    no_header: bool,
    /// Each puzzle is followed by its answer
    #[arg(long)]
    pairs: bool,
    /// Every grid is a puzzle
    #[arg(long, conflicts_with = "pairs")]
    no_pairs: bool,
    /// Grids of numbers hold each cell plus one, as HRM's do: 1 is a blank and 10 is a nine
    #[arg(long)]
    plus_one: bool,
    /// Grids of numbers hold the digits themselves
    #[arg(long, conflicts_with = "plus_one")]
    no_plus_one: bool,
    /// Find the layout and the columns from this many bytes, such as 100M [default: 32k]
    #[arg(long, value_name = "BYTES", value_parser = count)]
    sniff: Option<u64>,
}

impl ColumnArgs {
    pub fn options(&self) -> ReadOptions {
        let either = |yes: bool, no: bool| (yes || no).then_some(yes);
        ReadOptions {
            column: self.column.clone(),
            answers: self.answers.clone(),
            source: self.source,
            delimiter: self.delimiter,
            header: either(self.header, self.no_header),
            pairs: either(self.pairs, self.no_pairs),
            plus_one: either(self.plus_one, self.no_plus_one),
            sniff: self.sniff.map(|bytes| bytes.try_into().unwrap_or(usize::MAX)),
            ..ReadOptions::default()
        }
    }

    /// The flags again, for a child `solve` that reads the same file.
    pub fn to_flags(&self) -> Vec<OsString> {
        let values = [
            ("--column", self.column.clone()),
            ("--answers", self.answers.clone()),
            ("--source", self.source.map(|source| source.name().into())),
            ("--delimiter", self.delimiter.map(|delimiter| delimiter.to_string())),
            ("--sniff", self.sniff.map(|bytes| bytes.to_string())),
        ];
        let switches = [
            ("--header", self.header),
            ("--no-header", self.no_header),
            ("--pairs", self.pairs),
            ("--no-pairs", self.no_pairs),
            ("--plus-one", self.plus_one),
            ("--no-plus-one", self.no_plus_one),
        ];
        let values = values
            .into_iter()
            .filter_map(|(flag, value)| Some(format!("{flag}={}", value?).into()));
        values
            .chain(switches.into_iter().filter(|&(_, is_on)| is_on).map(|(flag, _)| flag.into()))
            .collect()
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// Write here, whole or not at all, in the format that the name ends in; .gz and .zst compress [default: standard output]
    #[arg(id = "output", short, long, value_name = "OUT")]
    pub path: Option<PathBuf>,
    /// The format, for a pipe or against the name [default: csv]
    #[arg(long, value_parser = one_of(Format::ALL, Format::name), ignore_case = true)]
    pub format: Option<Format>,
    /// The column of grids to write, in a format that holds only one
    #[arg(long, value_name = "COLUMN")]
    only: Option<String>,
    /// Write every grid as 81 characters, with this for an empty cell
    #[arg(long, value_name = "CHAR", value_parser = blank, allow_hyphen_values = true)]
    pub blank: Option<u8>,
}

impl OutputArgs {
    /// Makes `grid` the format, if the rows go to a terminal and the user chose none.
    pub fn draw_on_terminal(&mut self) {
        if self.path.is_none() && std::io::stdout().is_terminal() {
            self.format.get_or_insert(Format::Grid);
        }
    }

    pub fn options(&self) -> WriteOptions {
        WriteOptions {
            format: self.format,
            blank: self.blank,
            only: self.only.clone(),
            appraise: Some(sudoku_batch::appraise),
            ..WriteOptions::default()
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct RunArgs {
    /// Worker threads [default: one for each core]
    #[arg(short = 'j', long, value_parser = thread_count())]
    pub threads: Option<usize>,
    /// auto, avx512, avx2, sse4, neon, portable or reference
    #[arg(long, value_name = "NAME", default_value = "auto")]
    pub backend: Backend,
    /// Write the summary as JSON
    #[arg(long, value_name = "FILE.json")]
    pub report: Option<PathBuf>,
    /// No progress bar and no summary
    #[arg(short, long)]
    pub quiet: bool,
}

impl RunArgs {
    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(cores)
    }
}

#[derive(Args)]
pub struct SeedArg {
    /// The same seed gives the same bytes [default: a new one, shown in the summary]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

impl SeedArg {
    pub fn or_random(&self) -> u64 {
        self.seed.unwrap_or_else(random_seed)
    }
}

/// Small enough to pass through any JSON reader unchanged.
pub fn random_seed() -> u64 {
    RandomState::new().hash_one(0) >> 16
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
