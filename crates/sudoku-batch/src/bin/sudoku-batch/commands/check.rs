//! `check`: an audit that writes no rows.

use std::sync::Mutex;

use anyhow::Result;
use clap::Args;
use serde::Serialize;
use sudoku_batch::{AnswerCounts, Bar, Problem, Profile, Report};
use sudoku_io::Reader;

use crate::Exit;
use crate::args::{InputArgs, RunArgs};
use crate::chart::histogram;
use crate::files::print;
use crate::format::{Count, plural, share};
use crate::run::Run;
use crate::values::count;

const MOST_BARS: usize = 20;
const MOST_LAYOUTS: usize = 10;

/// Audit a dataset: list its problems, then profile it
#[derive(Args)]
#[command(after_help = "\
For a puzzle with several solutions, any valid completion is a right answer.

Examples:
  sudoku-batch check sudoku.csv.zip
  sudoku-batch check results.csv --answers prediction --report audit.json")]
pub struct Check {
    /// List this many problems, and count the rest
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = count)]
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
    problems: Vec<Problem>,
}

impl Check {
    pub fn run(self) -> Result<Exit> {
        let mut run = Run::new(&self.run)?;
        let input = run.open_input(&self.input)?;
        run.open_report()?;
        // With `--report -`, the JSON is all that is printed.
        let is_silent = run.files.writes_stdout();

        let (problems, printed) = (Mutex::new(Vec::new()), Mutex::new(Ok(())));
        let list = |listed: &[Problem], text: String| {
            if let Some(mut problems) = problems.lock().ok().filter(|_| self.run.report.is_some()) {
                problems.extend_from_slice(listed);
            }
            if let Some(mut printed) =
                printed.lock().ok().filter(|printed| printed.is_ok() && !is_silent)
            {
                *printed = print(&(text + "\n"));
            }
        };
        let Report { summary, details: profile } =
            run.pipeline_listing(self.max_problems, list).check(&input)?;
        printed.into_inner().unwrap_or(Ok(()))?;

        let [counts, speed] = run.sum_up(&summary, &[]);
        if !self.run.quiet && !is_silent {
            let gap = if summary.problem_count > 0 { "\n" } else { "" };
            let profile = render(&profile, input.layout().has_answers());
            print(&format!("{gap}{}{counts}\n{profile}\n{speed}\n", layouts(&input)))?;
        }
        let exit = Exit::success_if(summary.problem_count == 0);
        let layout = format!("{}{}", container(&input), input.layout());
        let audit = Audit {
            file: input.name().into(),
            layout,
            profile,
            problems: problems.into_inner().unwrap_or_default(),
        };
        run.save(&Report { summary, details: audit }, [])?;
        Ok(exit)
    }
}

fn container(input: &Reader) -> String {
    input.container().map(|container| format!("{container}, ")).unwrap_or_default()
}

/// What was chosen for the first file, and for each that differs from the one before it.
fn layouts(input: &Reader) -> String {
    let mut layouts: Vec<_> =
        input.origins().iter().map(|origin| (&origin.name, origin.layout.to_string())).collect();
    layouts.dedup_by(|later, earlier| later.1 == earlier.1);
    layouts[0].1.insert_str(0, &container(input));
    layouts.iter().take(MOST_LAYOUTS).map(|(name, layout)| format!("{name}: {layout}\n")).collect()
}

fn render(profile: &Profile, has_answers: bool) -> String {
    let AnswerCounts { right, wrong, missing } = profile.answers;
    let (puzzles, mut text) = (right + wrong + missing, String::new());
    if has_answers {
        let (share, [right, puzzles, wrong, missing]) =
            (share(right, puzzles), [right, puzzles, wrong, missing].map(Count));
        text += &format!(
            "answers: {right} of {puzzles} right ({share}), {wrong} wrong, {missing} missing\n"
        );
    }
    for (title, total, counts) in [
        ("clues", profile.total_clues, &profile.clues),
        ("guesses", profile.total_guesses, &profile.guesses),
    ] {
        let labelled = |Bar { from, to, rows }| {
            (if from == to { from.to_string() } else { format!("{from}-{to}") }, rows)
        };
        let bars: Vec<_> = counts.bars(MOST_BARS).into_iter().map(labelled).collect();
        let mean = total as f64 / puzzles.max(1) as f64;
        text += &format!(
            "\n{title} (mean {mean:.2} over {})\n{}",
            plural(puzzles, "puzzle"),
            histogram(&bars)
        );
    }
    text
}
