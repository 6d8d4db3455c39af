//! Flags that mean the same in every command, and the parsers for their values.

use std::hash::{BuildHasher, RandomState};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use sudoku_core::{BLANKS, Backend};
use sudoku_io::ReadOptions;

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
    /// The dataset, in any layout and perhaps compressed; - or nothing for standard input
    #[arg(value_name = "FILE")]
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub columns: ColumnArgs,
}

#[derive(Args, Clone, Default)]
pub struct ColumnArgs {
    /// The puzzle column, by name or by number from 1 [default: found by content]
    #[arg(long, value_name = "NAME|NUMBER")]
    pub column: Option<String>,
    /// The column of answers to check, or `none` [default: found by content]
    #[arg(long, value_name = "NAME|NUMBER")]
    pub answers: Option<String>,
}

impl ColumnArgs {
    pub fn options(&self) -> ReadOptions {
        ReadOptions { column: self.column.clone(), answers: self.answers.clone() }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// Write the CSV here, whole or not at all; .gz and .zst compress [default: standard output]
    #[arg(id = "output", short, long, value_name = "OUT")]
    pub path: Option<PathBuf>,
    /// The character for an empty cell
    #[arg(long, value_name = "CHAR", default_value = ".", value_parser = blank, allow_hyphen_values = true)]
    pub blank: u8,
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct RunArgs {
    /// Worker threads [default: one for each core]
    #[arg(short = 'j', long, value_parser = thread_count())]
    pub threads: Option<usize>,
    /// auto, avx512, avx2, neon, portable or reference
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

pub fn thread_count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=1024)
}

fn blank(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        [byte] if BLANKS.contains(byte) => Ok(*byte),
        _ => Err("use one of . 0 _ - * x X or a space, so that the file can be read back"),
    }
}

/// A parser for one of `all`, by name.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|&value| name(value))).try_map(move |text| {
        all.iter()
            .copied()
            .find(|&value| name(value).eq_ignore_ascii_case(&text))
            .ok_or("unknown name")
    })
}

/// `17`, `17..25`, `17..` or `..25`. Both ends are included.
pub fn range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let ends = ["..=", "..", "-"].iter().find_map(|dots| text.split_once(dots));
    let (low, high) = ends.unwrap_or((text, text));
    let end =
        |text: &str, open| if text.is_empty() && ends.is_some() { Ok(open) } else { text.parse() };
    match (end(low, 0), end(high, usize::MAX)) {
        (Ok(low), Ok(high)) if low <= high => Ok(low..=high),
        (Ok(_), Ok(_)) => Err("the range is empty: put the smaller number first"),
        _ => Err("expected a number or a range, such as 17, 17..25, 17.. or ..25"),
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .strip_suffix('s')
        .unwrap_or(text)
        .parse()
        .ok()
        .filter(|seconds| (1e-3..=1e7).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a positive number of seconds")
}

/// `3` or `3%`, as the fraction 0.03.
pub fn percent(text: &str) -> Result<f64, &'static str> {
    let percent = text
        .strip_suffix('%')
        .unwrap_or(text)
        .parse::<f64>()
        .ok()
        .filter(|percent| (0.0..=1e4).contains(percent));
    percent.map(|percent| percent / 100.0).ok_or("expected a percentage, such as 3 or 3%")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_include_both_ends() {
        assert_eq!(range("17"), Ok(17..=17));
        assert_eq!(range("17..25"), Ok(17..=25));
        assert_eq!(range("17-25"), Ok(17..=25));
        assert_eq!(range("..25"), Ok(0..=25));
        assert_eq!(range("10.."), Ok(10..=usize::MAX));
        assert!(["", "25..17", "a..b"].iter().all(|text| range(text).is_err()));
    }
}
