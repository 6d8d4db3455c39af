//! Chooses the puzzle column and the answer column, by content and by name.

use super::sample::{Contents, Sample, SampleRecord};
use crate::layout::{Slot, describe_slot};
use crate::{Cause, excerpt};

/// Names that mean a puzzle and nothing else.
const SURE_PUZZLE_NAMES: &str = "puzzle puzzles quiz quizzes question questions";
const OTHER_PUZZLE_NAMES: &str = "problem problems board boards grid grids sudoku sudokus input inputs unsolved mission givens clues";
const ANSWER_NAMES: &str = "solution solutions answer answers solved target label output";

fn is_among(names: &str, name: &[u8]) -> bool {
    names.split(' ').any(|known| name.trim_ascii().eq_ignore_ascii_case(known.as_bytes()))
}

pub(super) fn is_known_name(name: &[u8]) -> bool {
    [SURE_PUZZLE_NAMES, OTHER_PUZZLE_NAMES, ANSWER_NAMES].iter().any(|names| is_among(names, name))
}

pub(super) struct Columns<'a> {
    pub sample: &'a Sample,
    pub rows: &'a [SampleRecord],
    pub names: &'a [String],
}

impl Columns<'_> {
    fn is_named(&self, names: &str, slot: &Slot) -> bool {
        slot.0.len() == 1
            && self.names.get(slot.0.start).is_some_and(|name| is_among(names, name.as_bytes()))
    }

    fn named(&self, names: &'static str) -> impl Iterator<Item = Slot> {
        (0..self.names.len()).map(Slot::field).filter(move |slot| self.is_named(names, slot))
    }

    pub fn puzzle(&self, asked: Option<&str>) -> Result<Slot, Cause> {
        if let Some(asked) = asked {
            return self.find(asked);
        }
        let is_answer = |contents: &Contents| self.is_named(ANSWER_NAMES, &contents.slot);
        let best = |fit: &dyn Fn(&Contents) -> usize| self.best(fit, "puzzles", "--column");
        let named = |names| {
            best(&|contents| usize::from(self.is_named(names, &contents.slot)) * contents.grids())
        };
        // A damaged puzzle column must win over an intact answer column, or every row would pass.
        let found = named(SURE_PUZZLE_NAMES)
            .or_else(|| {
                best(&|contents| {
                    usize::from(self.is_named(OTHER_PUZZLE_NAMES, &contents.slot))
                        * contents.puzzles
                })
            })
            .or_else(|| best(&|contents| usize::from(!is_answer(contents)) * contents.puzzles))
            .or_else(|| self.named(SURE_PUZZLE_NAMES).next().map(Ok))
            .or_else(|| {
                best(&|contents| {
                    usize::from(!is_answer(contents) && contents.grids() == 0) * contents.damaged
                })
            })
            .or_else(|| best(&|contents| usize::from(!is_answer(contents)) * contents.grids()))
            .or_else(|| best(&Contents::grids));
        found.unwrap_or(Ok(Slot::field(0)))
    }

    pub fn answer(&self, asked: Option<&str>, puzzle: &Slot) -> Result<Option<Slot>, Cause> {
        let is_apart = |slot: &Slot| slot.0.end <= puzzle.0.start || puzzle.0.end <= slot.0.start;
        if let Some(asked) = asked {
            return match self.find(asked) {
                Ok(slot) if is_apart(&slot) => Ok(Some(slot)),
                Ok(_) => Err(Cause::Unclear("--answers names the puzzle column".into())),
                Err(_) if asked.eq_ignore_ascii_case("none") => Ok(None),
                Err(error) => Err(error),
            };
        }
        // A column called `solutions` may count them, and one called `solved` may say yes or no.
        let may_hold_grids = |slot: &Slot| {
            let lengths = self.rows.iter().map(|row| row.field(slot.0.start).trim_ascii().len());
            let has_grids = self.sample.slots.iter().any(|contents| contents.slot == *slot);
            has_grids
                || (self.is_named("solution solutions answer", slot)
                    && !(1..10).contains(&lengths.max().unwrap_or(0)))
        };
        let named: Vec<Slot> = self
            .named(ANSWER_NAMES)
            .filter(|slot| is_apart(slot) && may_hold_grids(slot))
            .collect();
        let fit = |contents: &Contents| {
            let is_eligible = if named.is_empty() {
                contents.full_grids > contents.puzzles
            } else {
                named.contains(&contents.slot)
            };
            usize::from(is_eligible && is_apart(&contents.slot)) * contents.grids()
        };
        Ok(self.best(&fit, "answers", "--answers").transpose()?.or(named.into_iter().next()))
    }

    /// The slot that fits at least twice as well as any other, if any fits at all.
    fn best(
        &self,
        fit: &dyn Fn(&Contents) -> usize,
        what: &str,
        flag: &str,
    ) -> Option<Result<Slot, Cause>> {
        let most = self.sample.slots.iter().map(fit).max().filter(|&most| most > 0)?;
        let mut rivals = self
            .sample
            .slots
            .iter()
            .filter(|contents| 2 * fit(contents) > most)
            .map(|contents| &contents.slot);
        let first = rivals.next()?;
        Some(rivals.next().map_or(Ok(first.clone()), |second| {
            let [first, second] = [first, second].map(|slot| describe_slot(slot, self.names));
            Err(Cause::Unclear(format!(
                "{first} and {second} could both hold the {what}; choose one with {flag}"
            )))
        }))
    }

    /// The column with this name or number, or the 81 that start there.
    fn find(&self, asked: &str) -> Result<Slot, Cause> {
        let by_name = (self.names.iter().position(|name| name == asked))
            .or_else(|| self.names.iter().position(|name| name.eq_ignore_ascii_case(asked.trim())));
        let by_number = || {
            asked.parse::<usize>().ok()?.checked_sub(1).filter(|&column| column < self.names.len())
        };
        let Some(column) = by_name.or_else(by_number) else {
            let known: Vec<_> = (0..self.names.len().min(12))
                .map(|column| describe_slot(&Slot::field(column), self.names))
                .collect();
            return Err(Cause::Unclear(format!(
                "there is no column {}; the file has {}",
                excerpt(asked.as_bytes()),
                known.join(", ")
            )));
        };
        let cells = self.sample.contents(Slot(column..column + 81));
        Ok(if cells.grids() > 0 { cells.slot } else { Slot::field(column) })
    }
}
