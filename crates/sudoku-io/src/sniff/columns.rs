//! Chooses the puzzles' column and the answers' column, by content and by name.

use std::hash::{DefaultHasher, Hash, Hasher};

use sudoku_core::Grid;

use crate::dialect::{Dialect, ReadOptions};
use crate::error::Cause;
use crate::layout::{Column, Content, Layout, find_column};
use crate::names::Name;
use crate::scan::{Fault, blank_of, has_cells, is_null, parse_grid, puzzle_in};
use crate::value::Value;

/// Shorter values are counts and labels, and not puzzles in some unknown form.
const SHORTEST_UNREADABLE: usize = 16;

/// What one column holds in the first rows of a dataset.
#[derive(Clone, Debug, Default)]
pub struct Census {
    /// Values whose grid has a blank.
    puzzles: usize,
    full_grids: usize,
    /// Of both, those with other text round the grid.
    in_prose: usize,
    /// Of the puzzles, those whose text goes on to a full grid.
    with_answers: usize,
    damaged: usize,
    /// Any other values that are not null.
    long_values: usize,
    short_values: usize,
    variant: Option<&'static str>,
    blank: Option<u8>,
    /// Equal for two columns that hold the same grids.
    fingerprint: u64,
}

impl Census {
    /// Counts the column's value in one more row.
    pub fn add(&mut self, value: Value) {
        let text = value.text();
        let found = match text.len() {
            ..81 => Err(Fault::NoGrid),
            _ => parse_grid(&text)
                .map(|grid| (grid, None))
                .or_else(|_| puzzle_in(&text).inspect(|_| self.in_prose += 1)),
        };
        match found {
            Ok((grid, answer)) => {
                self.add_grid(&grid);
                self.with_answers += usize::from(answer.is_some());
                self.blank = self.blank.or_else(|| blank_of(&text).filter(|_| self.in_prose == 0));
            }
            Err(_) if is_null(&text) || matches!(&text[..], b"false" | b"False") => {}
            Err(_) if has_cells(&text) => self.damaged += 1,
            Err(_) if text.len() >= SHORTEST_UNREADABLE => self.long_values += 1,
            Err(_) => {
                self.short_values += 1;
                if self.short_values < 100 && text[0].is_ascii_alphabetic() {
                    self.variant = self.variant.or_else(|| Name::from_bytes(&text).variant());
                }
            }
        }
    }

    fn add_grid(&mut self, grid: &Grid) {
        *(if grid.clues() == 81 { &mut self.full_grids } else { &mut self.puzzles }) += 1;
        let mut hasher = DefaultHasher::new();
        (self.fingerprint, grid).hash(&mut hasher);
        self.fingerprint = hasher.finish();
    }

    /// The number of values with a whole grid.
    pub fn grids(&self) -> usize {
        self.puzzles + self.full_grids
    }

    pub(super) fn bare_grids(&self) -> usize {
        self.grids() - self.in_prose
    }

    fn content(&self) -> Content {
        match self {
            _ if 4 * self.in_prose > self.bare_grids() => Content::Prose,
            _ if self.grids() + self.damaged > self.long_values + self.short_values => {
                Content::Grids
            }
            _ => Content::Other,
        }
    }
}

/// Makes the layout of `columns`, given a census of each.
pub fn choose_columns(
    dialect: Dialect,
    mut columns: Vec<Column>,
    censuses: &[Census],
    options: &ReadOptions,
) -> Result<Layout, Cause> {
    for (column, census) in columns.iter_mut().zip(censuses) {
        if census.content() != Content::Other {
            column.content = census.content();
        }
        column.blank = census.blank.unwrap_or(column.blank);
    }
    let names: Vec<Name> = columns.iter().map(Column::given_name).collect();
    let chooser = Chooser { columns: &columns, names: &names, censuses };
    if options.answers_only {
        let asked = options
            .answers
            .as_deref()
            .map(|asked| find_column(&columns, asked).map_err(Cause::Unclear));
        let answer = asked.unwrap_or_else(|| chooser.reply())?;
        return Ok(Layout {
            has_only_answers: true,
            ..Layout::new(dialect, columns, answer, Some(answer))
        });
    }
    let asked = options.answers.as_deref().map(|asked| (find_column(&columns, asked), asked));
    let asked_answer = asked.as_ref().and_then(|(found, _)| found.clone().ok());
    let puzzle = match &options.column {
        Some(asked) => find_column(&columns, asked).map_err(Cause::Unclear)?,
        None => chooser.refuse_variants().and_then(|()| chooser.puzzle(asked_answer))?,
    };
    let answer = match &asked {
        Some((Ok(answer), _)) if *answer == puzzle && columns[puzzle].content != Content::Prose => {
            return Err(Cause::Unclear("--answers names the puzzle column".into()));
        }
        Some((Ok(answer), _)) => Some(*answer),
        Some((_, asked)) if asked.eq_ignore_ascii_case("none") => None,
        Some((Err(error), _)) => return Err(Cause::Unclear(error.clone())),
        None => chooser.answer(puzzle)?,
    };
    for index in [puzzle].into_iter().chain(answer) {
        if columns[index].content == Content::Other
            && (index == puzzle || censuses[index].long_values == 0)
        {
            columns[index].content = Content::Grids;
        }
    }
    let needs_answers = asked.is_some() && answer.is_some();
    Ok(Layout { needs_answers, ..Layout::new(dialect, columns, puzzle, answer) })
}

struct Chooser<'a> {
    columns: &'a [Column],
    names: &'a [Name],
    censuses: &'a [Census],
}

/// What a column holds, from the least like puzzles to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    FullGrids,
    /// Perhaps puzzles, in a form that is not known. Full grids beside them are their answers.
    Unreadable,
    Damaged,
    Puzzles,
}

impl Chooser<'_> {
    fn refuse_variants(&self) -> Result<(), Cause> {
        for ((column, name), census) in self.columns.iter().zip(self.names).zip(self.censuses) {
            let has_values = census.grids() + census.damaged + census.long_values > 0;
            // A `region` may be a place, unless it is a grid.
            let plural =
                || Name::new(&format!("{}s", column.name)).variant().filter(|_| census.grids() > 0);
            let labelled = census.variant.filter(|_| name.is_variant_label());
            let variant = name.variant().filter(|_| has_values).or_else(plural).or(labelled);
            if let Some(variant) = variant {
                let fault = Fault::Variant(variant);
                return Err(Cause::Unclear(format!(
                    "{column} shows that {fault}; to judge it by those all the same, choose a --column"
                )));
            }
        }
        Ok(())
    }

    /// A model's unfinished answers look like puzzles, so the `asked_answer` column comes last.
    fn puzzle(&self, asked_answer: Option<usize>) -> Result<usize, Cause> {
        let rank = |name: &Name, census: &Census| {
            let likeness = match census {
                _ if census.puzzles > 0
                    && 4 * (census.puzzles + census.damaged) >= census.full_grids =>
                {
                    Likeness::Puzzles
                }
                _ if census.damaged > census.full_grids => Likeness::Damaged,
                _ if census.full_grids > 0 => Likeness::FullGrids,
                _ if census.long_values > census.short_values => Likeness::Unreadable,
                _ if name.is_puzzle() && (census.short_values == 0 || name.is_sure_puzzle()) => {
                    Likeness::Unreadable
                }
                _ => return None,
            };
            let is_sure = name.is_sure_puzzle() && likeness != Likeness::Unreadable;
            let is_named_full = likeness == Likeness::FullGrids && name.is_puzzle();
            let likeness = if is_named_full { Likeness::Damaged } else { likeness };
            let is_bare = census.in_prose <= census.bare_grids();
            (!name.hints_at_answer()).then_some((
                is_sure,
                likeness,
                is_bare,
                name.is_puzzle(),
                name.hints_at_puzzle(),
            ))
        };
        let chosen = self.best(
            |index| {
                let census = &self.censuses[index];
                let is_beside_answer =
                    asked_answer.is_some_and(|answer| answer != index && census.puzzles > 0);
                Some((is_beside_answer, rank(&self.names[index], census)?))
            },
            "puzzles",
            "--column",
        )?;
        let answers = (0..self.columns.len())
            .find(|&index| self.names[index].hints_at_answer() && self.censuses[index].grids() > 0);
        match (chosen, answers) {
            (Some(chosen), _) => Ok(chosen),
            (None, Some(answers)) => Err(Cause::NoPuzzles(format!(
                "only {} has grids, and it is named like answers; to solve those, choose it with --column",
                self.columns[answers]
            ))),
            (None, None) => Ok(0),
        }
    }

    fn answer(&self, puzzle: usize) -> Result<Option<usize>, Cause> {
        let rank = |index: usize| {
            let (name, census) = (&self.names[index], &self.censuses[index]);
            if index == puzzle {
                return (2 * census.with_answers > census.puzzles)
                    .then_some((false, false, false, false));
            }
            // A column called `solutions` may count them, and one called `solved` may say yes or no.
            let has_grids = census.grids() + census.damaged > 0;
            let is_named = name.is_answer() && (has_grids || census.short_values == 0);
            let is_hinted = name.hints_at_solution() && has_grids;
            let is_full = census.full_grids > census.puzzles
                || (name.hints_at_answer() && census.full_grids > 0);
            (is_named || is_hinted || is_full).then_some((
                has_grids,
                is_named,
                is_hinted,
                census.in_prose == 0,
            ))
        };
        self.best(rank, "answers", "--answers")
    }

    /// The column of a file of predictions, which may have the puzzles and their solutions too.
    fn reply(&self) -> Result<usize, Cause> {
        let rank = |index: usize| {
            let (name, census) = (&self.names[index], &self.censuses[index]);
            let may_hold_grids = census.grids() + census.damaged + census.long_values > 0
                || census.short_values == 0;
            let is_named = name.is_reply() || (name.hints_at_answer() && may_hold_grids);
            Some((
                is_named && name.hints_at_reply(),
                census.full_grids > 0,
                !name.hints_at_puzzle() || is_named,
                census.grids() > 0 || is_named,
                census.long_values > 0 && census.grids() == 0,
            ))
        };
        Ok(self.best(rank, "predictions", "--predictions-column")?.unwrap_or(0))
    }

    /// The column of the highest rank. Among equals, one must have twice the grids of any other
    /// whose grids differ.
    fn best<R: Ord>(
        &self,
        rank: impl Fn(usize) -> Option<R>,
        what: &str,
        flag: &str,
    ) -> Result<Option<usize>, Cause> {
        let ranks: Vec<_> = (0..self.columns.len()).map(rank).collect();
        let Some(highest) = ranks.iter().flatten().max() else { return Ok(None) };
        let equals = (0..ranks.len()).filter(|&index| ranks[index].as_ref() == Some(highest));
        let most = equals.clone().map(|index| self.censuses[index].grids()).max().unwrap_or(0);
        let mut rivals =
            equals.filter(|&index| most == 0 || 2 * self.censuses[index].grids() > most);
        let Some(first) = rivals.next() else { return Ok(None) };
        match rivals
            .find(|&other| self.censuses[other].fingerprint != self.censuses[first].fingerprint)
        {
            Some(second) => Err(Cause::Unclear(format!(
                "{} and {} could both hold the {what}; choose one with {flag}",
                self.columns[first], self.columns[second]
            ))),
            None => Ok(Some(first)),
        }
    }
}
