//! What `bench` and `compare` share: their datasets, and how other solvers are run.

use std::path::PathBuf;

use clap::Args;
use sudoku_bench::{Dataset, Error, Feeding, Program};

use crate::args::ColumnArgs;
use crate::tell;

// The command that has these flags names its own `commands`. A doc comment would show in --help.
#[derive(Args)]
#[command(next_help_heading = "Other solvers")]
pub struct CommandArgs {
    /// An exit code beside 0 that means a command did its work
    #[arg(long, value_name = "CODE", requires = "commands")]
    allow_exit: Vec<i32>,
    /// The commands print no solutions, so time them without checking; the result says so
    #[arg(long, requires = "commands")]
    no_check: bool,
    /// The empty cell in their puzzles [default: 0 if FILE has that, or else .]
    #[arg(long, value_name = "CHAR", value_parser = [".", "0"], requires = "commands")]
    blank: Option<String>,
    /// Give them each FILE unchanged and whole, not puzzles one a line
    #[arg(long, requires = "commands", requires = "files", conflicts_with = "blank")]
    as_is: bool,
}

impl CommandArgs {
    pub fn program(&self, line: &str) -> Result<Program, Error> {
        let program = Program::command(line)?.allowing_exits(&self.allow_exit);
        Ok(if self.no_check { program.unchecked() } else { program })
    }

    pub fn feeding(&self) -> Feeding {
        let blank = self.blank.as_ref().and_then(|blank| blank.bytes().next());
        Feeding { blank, as_is: self.as_is }
    }
}

/// The user's `files` or, if there are none, the built-in sets that the solvers can be given.
pub fn datasets(
    files: &[PathBuf],
    columns: &ColumnArgs,
    has_commands: bool,
) -> Result<Vec<Dataset>, Error> {
    if files.is_empty() {
        return if has_commands { Dataset::proper_suite() } else { Dataset::suite() };
    }
    let open = |path: &PathBuf| Dataset::open(path, &columns.options());
    let datasets = files.iter().map(open).collect::<Result<Vec<_>, _>>()?;
    datasets.iter().filter_map(Dataset::warning).for_each(tell);
    Ok(datasets)
}
