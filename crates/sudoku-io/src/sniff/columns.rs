//! Chooses the puzzles' column and the answers' column, by content and by name.

use super::census::Census;
use super::ranks::{AsAnswers, AsPuzzles, AsReplies};
use crate::dialect::{Dialect, ReadOptions};
use crate::error::Cause;
use crate::layout::{Column, Content, Layout, find_column};
use crate::names::Name;
use crate::scan::Fault;

/// Makes the layout of `columns`, given a census of each.
pub(crate) fn choose_columns(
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

impl Chooser<'_> {
    fn refuse_variants(&self) -> Result<(), Cause> {
        for ((column, name), census) in self.columns.iter().zip(self.names).zip(self.censuses) {
            // A `region` may be a place, unless it is a grid.
            let plural =
                || Name::new(&format!("{}s", column.name)).variant().filter(|_| census.grids() > 0);
            let labelled = census.variant.filter(|_| name.is_variant_label());
            let variant =
                name.variant().filter(|_| census.has_long_values()).or_else(plural).or(labelled);
            if let Some(variant) = variant {
                let fault = Fault::Variant(variant);
                return Err(Cause::Unclear(format!(
                    "{column} shows that {fault}; to judge it by those all the same, choose a --column"
                )));
            }
        }
        Ok(())
    }

    fn puzzle(&self, asked_answer: Option<usize>) -> Result<usize, Cause> {
        let rank = |index: usize| {
            let is_beside_answer = asked_answer.is_some_and(|answer| answer != index);
            AsPuzzles::rank(&self.names[index], &self.censuses[index], is_beside_answer)
        };
        let answers = (0..self.columns.len())
            .find(|&index| self.names[index].hints_at_answer() && self.censuses[index].grids() > 0);
        match (self.best(rank, "puzzles", "--column")?, answers) {
            (Some(chosen), _) => Ok(chosen),
            (None, Some(answers)) => Err(Cause::NoPuzzles(format!(
                "only {} has grids, and it is named like answers; to solve those, choose it with --column",
                self.columns[answers]
            ))),
            (None, None) => Ok(0),
        }
    }

    fn answer(&self, puzzle: usize) -> Result<Option<usize>, Cause> {
        let rank = |index: usize| match index == puzzle {
            true => AsAnswers::rank_within_puzzles(&self.censuses[index]),
            false => AsAnswers::rank(&self.names[index], &self.censuses[index]),
        };
        self.best(rank, "answers", "--answers")
    }

    /// The column of a file of predictions, which may have the puzzles and their solutions too.
    fn reply(&self) -> Result<usize, Cause> {
        let rank = |index: usize| Some(AsReplies::rank(&self.names[index], &self.censuses[index]));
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
