//! The commands, one to a file.

mod augment;
mod bench;
mod check;
mod compare;
mod dedupe;
mod explain;
mod generate;
mod manual;
mod minimize;
mod rate;
mod score;
mod select;
mod solve;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::files::NoInput;
use crate::{Exit, tell};

/// Solve, audit and benchmark Sudoku datasets
#[derive(Parser)]
#[command(
    name = "sudoku-batch",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  sudoku-batch generate -n 1000000 -o million.csv
  sudoku-batch solve million.csv -o solved.csv
  sudoku-batch check sudoku.csv.zip
  sudoku-batch bench

Exit codes: 0 all is well, 1 some rows have problems, 2 it could not run."
)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Solve),
    Check(check::Check),
    Score(score::Score),
    Rate(rate::Rate),
    Explain(explain::Explain),
    Generate(generate::Generate),
    Minimize(minimize::Minimize),
    Dedupe(dedupe::Dedupe),
    Augment(augment::Augment),
    Select(select::Select),
    Bench(bench::Bench),
    Compare(compare::Compare),
    Completions(manual::Completions),
    Man(manual::Man),
}

impl Cli {
    pub fn run(self) -> Result<Exit> {
        let (name, result) = match self.command {
            Command::Solve(command) => ("solve", command.run()),
            Command::Check(command) => ("check", command.run()),
            Command::Score(command) => ("score", command.run()),
            Command::Rate(command) => ("rate", command.run()),
            Command::Explain(command) => ("explain", command.run()),
            Command::Generate(command) => ("generate", command.run()),
            Command::Minimize(command) => ("minimize", command.run()),
            Command::Dedupe(command) => ("dedupe", command.run()),
            Command::Augment(command) => ("augment", command.run()),
            Command::Select(command) => ("select", command.run()),
            Command::Bench(command) => ("bench", command.run()),
            Command::Compare(command) => ("compare", command.run()),
            Command::Completions(command) => ("completions", command.run()),
            Command::Man(command) => ("man", command.run()),
        };
        if result.as_ref().is_err_and(anyhow::Error::is::<NoInput>) {
            let mut cli = Self::command();
            cli.build();
            cli.find_subcommand_mut(name)
                .into_iter()
                .for_each(|command| tell(command.render_help()));
        }
        result
    }
}
