//! `check`: an audit that writes no rows.

mod profile;

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use self::profile::Profile;
use crate::Exit;
use crate::args::{InputArgs, RunArgs};
use crate::files::print;
use crate::pipeline::{Batch, Details, Monitor, Problem, Run};

/// Audit a dataset: list its problems, then profile it
#[derive(Args)]
#[command(after_help = "\
For a puzzle with several solutions, any valid completion is a right answer.

Examples:
  sudoku-batch check sudoku.csv.zip
  sudoku-batch check results.csv --answers prediction --report score.json")]
pub struct Check {
    /// List this many problems, and count the rest
    #[arg(long, value_name = "N", default_value_t = 100)]
    max_problems: u64,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    run: RunArgs,
}

#[derive(Serialize)]
struct Audit {
    file: String,
    layout: String,
    #[serde(flatten)]
    profile: Profile,
    problem_count: u64,
    problems: Vec<Problem>,
}

impl Details for Audit {}

impl Check {
    pub fn run(self) -> Result<Exit> {
        let mut run = Run::new(&self.run)?;
        let reader = run.open_input(&self.input)?;
        run.open_report(&self.run)?;
        // With `--report -`, the JSON is all that is printed.
        let is_silent = run.files.writes_stdout();

        let (mut profile, mut problems) = (Profile::default(), Vec::new());
        let mut monitor = Monitor::new(&run, &reader, self.max_problems, |text, listed| {
            problems.extend(listed.into_iter().filter(|_| self.run.report.is_some()));
            if is_silent { Ok(()) } else { print(&(text + "\n")) }
        });
        let audit = |Batch { rows, solver, tally }: Batch, profile: &mut Profile| {
            solver.judge(
                rows,
                2,
                #[inline(always)]
                |verdict| {
                    verdict.report_in(tally);
                    profile.note(verdict);
                },
            );
        };
        run.process_with(&mut monitor, Profile::default, audit, |part| {
            profile.add(std::mem::take(part));
            Ok(())
        })?;
        let tally = monitor.finish();

        let container =
            reader.container().map(|container| format!("{container}, ")).unwrap_or_default();
        let layout = format!("{container}{}", reader.layout());
        // The profile takes the summary's place.
        if !std::mem::replace(&mut run.quiet, true) && !is_silent {
            let gap = if tally.problem_count > 0 { "\n" } else { "" };
            let chart = profile.render(&run.summary(&tally), reader.layout().has_answers());
            print(&format!("{gap}{}: {layout}\n{chart}", reader.name()))?;
        }
        let file = reader.name().to_owned();
        run.finish(
            &tally,
            &Audit { file, layout, profile, problem_count: tally.problem_count, problems },
            [],
        )?;
        Ok(Exit::success_if(tally.problem_count == 0))
    }
}
