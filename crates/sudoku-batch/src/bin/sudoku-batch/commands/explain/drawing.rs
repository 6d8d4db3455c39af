//! A step drawn on its candidates, as a pencilmark grid that can be read back.
//!
//! Signs say all that the colours do, in the forums' way, so it can be followed without them.

use std::fmt::{self, Formatter};

use anstyle::{AnsiColor, Style};
use sudoku_core::Cell;
use sudoku_rate::{Candidate, Pattern, Step};

const FILLED: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const PATTERN: Style = AnsiColor::Cyan.on_default().bold();
const EXCLUDED: Style = AnsiColor::Yellow.on_default().bold();
const PLACED: Style = AnsiColor::Green.on_default().bold().invert();
const REMOVED: Style = AnsiColor::Red.on_default().bold().invert();

const TEXT_WIDTH: usize = 80;

/// What the signs mean.
pub fn key() -> String {
    format!(
        "{PATTERN}*{PATTERN:#} marks the pattern, {PLACED}={PLACED:#} the digit to place, and \
         {REMOVED}-{REMOVED:#} the candidates to remove.\n\n"
    )
}

/// It displays with colours.
pub struct Drawing<'a> {
    pub number: u64,
    pub step: &'a Step,
}

/// The characters of one cell.
type Marks = Vec<(char, Style)>;

impl Drawing<'_> {
    fn marks(&self, pattern: &Pattern, cell: Cell) -> Marks {
        let (before, mut marks) = (self.step.before(), Marks::new());
        let numeral = |digit: u8| char::from(b'0' + digit);
        let filled = before.digits().digits()[cell.index()];
        marks.extend((filled > 0).then_some((numeral(filled), FILLED)));

        let (sign, effect, moves) = match self.step.placements() {
            placements if placements.is_empty() => ('-', REMOVED, self.step.removals()),
            placements => ('=', PLACED, placements),
        };
        let (changed, kept): (Vec<Candidate>, _) = (before.candidates(cell))
            .map(|digit| Candidate { cell, digit })
            .partition(|candidate| moves.contains(candidate));
        marks.extend(kept.iter().map(|candidate| match () {
            _ if pattern.candidates.contains(candidate) => (numeral(candidate.digit), PATTERN),
            _ if pattern.excluded.contains(candidate) => (numeral(candidate.digit), EXCLUDED),
            _ => (numeral(candidate.digit), FAINT),
        }));
        marks.extend((!changed.is_empty()).then_some((sign, effect)));
        marks.extend(changed.iter().map(|candidate| (numeral(candidate.digit), effect)));
        marks.extend(pattern.cells.contains(&cell).then_some(('*', PATTERN)));
        marks
    }
}

fn write_grid(f: &mut Formatter, cells: &[Marks]) -> fmt::Result {
    let widths: [usize; 9] = std::array::from_fn(|column| {
        cells[column..].iter().step_by(9).map(Vec::len).fold(2, usize::max)
    });
    let (mut labels, mut border) = (String::from("  "), String::from("   +"));
    for (stack, widths) in widths.chunks(3).enumerate() {
        labels += "  ";
        for (number, width) in (3 * stack + 1..).zip(widths) {
            labels += &format!(" {:width$}", format!("c{number}"));
        }
        border += &format!("{}+", "-".repeat(widths.iter().sum::<usize>() + 4));
    }
    writeln!(f, "{}", labels.trim_end())?;
    for (row, cells) in cells.chunks(9).enumerate() {
        if row % 3 == 0 {
            writeln!(f, "{border}")?;
        }
        write!(f, "r{} ", row + 1)?;
        for (column, (marks, width)) in cells.iter().zip(widths).enumerate() {
            f.write_str(if column % 3 == 0 { "| " } else { "" })?;
            for run in marks.chunk_by(|one, next| one.1 == next.1) {
                let (text, style) = (String::from_iter(run.iter().map(|mark| mark.0)), run[0].1);
                write!(f, "{style}{text}{style:#}")?;
            }
            write!(f, "{:1$}", "", width + 1 - marks.len())?;
        }
        writeln!(f, "|")?;
    }
    writeln!(f, "{border}")
}

impl fmt::Display for Drawing<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { number, step } = self;
        let (technique, rating) = (step.technique(), step.rating());
        let moves = format!("{}{}", step.placements(), step.removals());
        writeln!(f, "{FILLED}Step {number}: {technique} ({rating}){FILLED:#}  {moves}")?;
        let pattern = step.pattern();
        write_grid(f, &Vec::from_iter(Cell::all().map(|cell| self.marks(&pattern, cell))))?;
        writeln!(f, "{}\n", textwrap::fill(&step.text(), TEXT_WIDTH))
    }
}
