//! `completions` and `man`: documentation generated from the flags.

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man as Page;

use super::Cli;
use crate::Exit;
use crate::files::print;

/// Print a completion script for a shell
#[derive(Args)]
#[command(
    after_help = "Example:\n  sudoku-batch completions bash > ~/.local/share/bash-completion/completions/sudoku-batch"
)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "sudoku-batch", &mut script);
        print(&String::from_utf8(script)?)?;
        Ok(Exit::Success)
    }
}

/// Print the man page
#[derive(Args)]
#[command(
    after_help = "Examples:\n  sudoku-batch man > sudoku-batch.1\n  sudoku-batch man solve | man -l -"
)]
pub struct Man {
    /// Print this command's page
    command: Option<String>,
}

impl Man {
    pub fn run(self) -> Result<Exit> {
        let mut cli = Cli::command().disable_help_subcommand(true);
        cli.build();
        if let Some(name) = &self.command {
            cli = cli
                .find_subcommand(name)
                .ok_or_else(|| anyhow::anyhow!("there is no command {name:?}"))?
                .clone();
        }
        let mut page = Vec::new();
        Page::new(cli).render(&mut page)?;
        print(&String::from_utf8(page)?)?;
        Ok(Exit::Success)
    }
}
