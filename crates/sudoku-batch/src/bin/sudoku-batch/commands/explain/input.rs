//! Opens what is to be explained: a dataset like any other, or positions with pencilmarks.

use std::io::{self, Cursor, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use sudoku_batch::Positions;
use sudoku_io::{Dataset, Fault, Input, ReadOptions, Reader, Rows, excerpt, parse_grid};
use sudoku_rate::Position;

use crate::args::InputArgs;
use crate::files::TYPED_PUZZLE;
use crate::run::Run;

/// This much of a file shows whether it has pencilmarks.
const START: u64 = 32 << 10;
/// A file of pencilmarks is read whole, up to this size.
const LARGEST: u64 = 256 << 20;

pub struct Opened {
    pub dataset: Box<dyn Dataset>,
    pub is_one_puzzle: bool,
}

pub fn open(run: &mut Run, typed: Option<&str>, args: &InputArgs) -> Result<Opened> {
    let only = match &args.files[..] {
        [] => Some(Path::new("-")).filter(|_| !io::stdin().is_terminal()),
        [path] => Some(path.as_path()),
        _ => None,
    };
    // As with other commands, a puzzle may stand in place of a file's name.
    let as_name = only.filter(|path| !path.exists()).and_then(Path::to_str);
    if let Some(text) = typed.or(as_name.filter(|text| text.parse::<Position>().is_ok())) {
        return Ok(Opened { dataset: open_typed(text)?, is_one_puzzle: true });
    }
    let opened = match only {
        Some(path) if path == Path::new("-") || (path.exists() && !path.is_dir()) => {
            open_one(run, path, args)
        }
        _ => {
            run.open_input(args).map(|all| Opened { dataset: Box::new(all), is_one_puzzle: false })
        }
    };
    opened.map_err(|error| match error.to_string().contains(&Fault::Pencilmarks.to_string()) {
        true => anyhow!("{error}, from one plain text file or standard input"),
        false => error,
    })
}

fn open_typed(text: &str) -> Result<Box<dyn Dataset>> {
    let puzzle = match (parse_grid(text.as_bytes()), text.parse::<Position>()) {
        (_, Ok(position)) => return Ok(Box::new(Positions::one(TYPED_PUZZLE, position))),
        (Ok(puzzle), _) => puzzle,
        (_, Err(fault)) => bail!("--puzzle: {fault}: {}", excerpt(text.as_bytes())),
    };
    Ok(Box::new(Positions::one(TYPED_PUZZLE, puzzle.into())))
}

/// Looks at the start of a file, and gives it to the reader that it needs.
fn open_one(run: &mut Run, path: &Path, args: &InputArgs) -> Result<Opened> {
    let (name, mut stream) = run.files.read_bytes(path)?;
    let mut text = Vec::new();
    (&mut stream).take(START).read_to_end(&mut text).context(name.clone())?;
    let is_short = (text.len() as u64) < START;
    let find = |text: &[u8]| Positions::find(&name, &String::from_utf8_lossy(text));
    // A user who names a column has a table, whatever else is in it.
    let (dataset, is_short): (Box<dyn Dataset>, _) =
        if args.columns.column.is_none() && find(&text).is_some() {
            stream.take(LARGEST).read_to_end(&mut text).context(name.clone())?;
            let limit = "pencilmarks are read from files up to the limit of 256 MiB; split it";
            ensure!(text.len() as u64 <= LARGEST, "{name}: {limit}");
            run.name_input(&name);
            (Box::new(find(&text).context(name.clone())?), true)
        } else if path.is_file() {
            (Box::new(run.open_input(args)?), is_short)
        } else {
            let options = ReadOptions { rewindable: is_short, ..args.options() };
            let whole = Input::Stream(name, Box::new(Cursor::new(text).chain(stream)));
            (Box::new(run.note_input(Reader::open_all([whole], &options)?)), is_short)
        };
    Ok(Opened { is_one_puzzle: is_short && has_one_row(&*dataset), dataset })
}

/// Reads the start of `dataset`, and rewinds it.
fn has_one_row(dataset: &dyn Dataset) -> bool {
    let (mut block, mut rows) = (Rows::default(), 0);
    while rows < 2 && matches!(dataset.read(&mut block, START as usize), Some((_, Ok(())))) {
        rows += block.len();
    }
    dataset.rewind();
    rows == 1
}
