//! Gathers the collections of a JSON document into records, one on each line.
//!
//! A *record* is a value with one puzzle. Anything else that holds grids is a *collection*. Within an
//! object, collections of puzzles follow one another, labelled by their keys, and a collection of
//! answers or other values of the same length is a column beside them.

mod entry;

use std::collections::HashMap;
use std::ops::Range;

use self::entry::Entry;
use super::held::{Held, MOST_LEVELS, is_record, is_tuple};
use crate::error::{Cause, Stop};
use crate::names::Name;
use crate::split::json::{Member, decode, members};
use crate::text::{count_line_ends, excerpt};

/// A member of an object, as rows.
struct Part {
    key: Vec<u8>,
    entries: Vec<Entry>,
}

/// The members of an object, by what they hold.
#[derive(Default)]
struct Sorted {
    puzzles: Vec<Part>,
    answers: Vec<Part>,
    others: Vec<Member>,
}

struct Document<'a> {
    text: &'a [u8],
}

/// The records of the `values` at the top of `text` as JSON Lines, and the line where each stood.
pub(crate) fn to_json_lines(
    text: &[u8],
    values: &[Range<usize>],
) -> Result<(Vec<u8>, Vec<u64>), Stop> {
    let document = Document { text };
    let (mut out, mut lines, mut counted_to, mut line) = (Vec::new(), Vec::new(), 0, 1);
    for value in values {
        for entry in document.collect(value.clone(), values.len() > 1, 0)? {
            line += count_line_ends(&text[counted_to..entry.value.start]);
            counted_to = entry.value.start;
            lines.push(line);
            entry.write(text, &mut out);
        }
    }
    Ok((out, lines))
}

impl Document<'_> {
    fn collect(
        &self,
        value: Range<usize>,
        is_item: bool,
        level: usize,
    ) -> Result<Vec<Entry>, Stop> {
        if level >= MOST_LEVELS || is_record(self.text, value.clone(), is_item) {
            return Ok(vec![Entry::new(value)]);
        }
        self.collect_members(value, level)
    }

    fn collect_members(&self, value: Range<usize>, level: usize) -> Result<Vec<Entry>, Stop> {
        if self.text[value.start] == b'{' {
            return self.collect_object(value, level);
        }
        let mut entries = Vec::new();
        for (_, item) in members(self.text, value) {
            entries.extend(self.collect(item, true, level + 1)?);
        }
        Ok(entries)
    }

    fn collect_object(&self, object: Range<usize>, level: usize) -> Result<Vec<Entry>, Stop> {
        let Sorted { mut puzzles, answers, mut others } = self.sort_members(object, level)?;
        match &mut puzzles[..] {
            [only] => self.add_columns(only, answers, &others)?,
            several => self.label(several, answers)?,
        }
        // What stands beside a nested collection, such as its level, describes each of its rows.
        others.retain(|(key, value)| {
            self.is_scalar(value) && (level > 0 || Name::from_bytes(key).is_variant_label())
        });
        let mut entries: Vec<Entry> = puzzles.into_iter().flat_map(|part| part.entries).collect();
        entries.iter_mut().for_each(|entry| entry.columns.extend_from_slice(&others));
        Ok(entries)
    }

    fn sort_members(&self, object: Range<usize>, level: usize) -> Result<Sorted, Stop> {
        let survey = |(key, value): Member| {
            let (held, is_collection) =
                (Held::by(self.text, value.clone()), self.is_collection(value.clone()));
            (key, value, held, is_collection)
        };
        let all: Vec<_> = members(self.text, object).into_iter().map(survey).collect();
        let has_puzzles = all.iter().any(|(_, _, held, _)| held.puzzles > 0);
        let records =
            all.iter().filter(|(.., held, is_collection)| held.has_grids() && !is_collection);
        let is_mostly_records = 2 * records.count() > all.len();

        let mut sorted = Sorted::default();
        for (key, value, held, is_collection) in all {
            // Among like values, one that has lost its grid is still a row.
            let is_lost_row =
                is_mostly_records && (is_id(&key) || &self.text[value.clone()] == b"null");
            if !held.has_grids() && !is_lost_row {
                sorted.others.push((key, value));
                continue;
            }
            let is_numbered_row = !is_collection && key.iter().all(u8::is_ascii_digit);
            let has_only_full_grids = held.has_grids() && held.puzzles == 0;
            let is_answers = has_puzzles
                && (Name::from_bytes(&key).hints_at_answer()
                    || (has_only_full_grids && !is_numbered_row));
            let entries = match is_collection {
                true => self.collect_members(value, level + 1)?,
                false => vec![Entry::new(value)],
            };
            let parts = if is_answers { &mut sorted.answers } else { &mut sorted.puzzles };
            parts.push(Part { key, entries });
        }
        Ok(sorted)
    }

    /// An object such as `{"17": ...}` is a collection of one.
    fn is_collection(&self, value: Range<usize>) -> bool {
        !is_record(self.text, value.clone(), false)
            || matches!(&members(self.text, value)[..], [(key, _)] if is_id(key))
    }

    fn is_scalar(&self, value: &Range<usize>) -> bool {
        !b"[{".contains(&self.text[value.start])
    }

    /// For an object with one collection of puzzles. Its answers are columns, and so is any other
    /// collection with the same keys. pandas lists the names of a row's items under `columns`.
    fn add_columns(
        &self,
        rows: &mut Part,
        answers: Vec<Part>,
        others: &[Member],
    ) -> Result<(), Stop> {
        let names = match others.iter().find(|(key, _)| key == b"columns") {
            Some((_, names)) => self.strings_in(names.clone()),
            None => vec![rows.key.clone()],
        };
        for entry in rows.entries.iter_mut().filter(|entry| entry.names.is_empty()) {
            entry.names.clone_from(&names);
        }
        for column in answers {
            self.attach(&column.key, &column, rows)?;
        }
        for (key, value) in others.iter().filter(|(key, _)| key != b"columns") {
            let keyed = |(key, value): Member| Entry {
                key: Some(key).filter(|key| !key.is_empty()),
                ..Entry::new(value)
            };
            let entries = members(self.text, value.clone()).into_iter().map(keyed).collect();
            let column = Part { key: key.clone(), entries };
            if column.keys().eq(rows.keys()) {
                self.attach(key, &column, rows)?;
            }
        }
        Ok(())
    }

    fn strings_in(&self, array: Range<usize>) -> Vec<Vec<u8>> {
        let items = members(self.text, array).into_iter();
        items.map(|(_, string)| decode(&self.text[string]).into_owned()).collect()
    }

    /// For an object with several collections of puzzles, or none. Each row is labelled with the key
    /// of its own, and any collections of answers match them one for one.
    fn label(&self, parts: &mut [Part], answers: Vec<Part>) -> Result<(), Stop> {
        if let Some(first) = answers.first().filter(|_| answers.len() != parts.len()) {
            let key = excerpt(&first.key);
            let what = format!("{key} holds answers, but they match no puzzles one for one");
            return Err(self.unclear(what, first));
        }
        for (column, rows) in answers.iter().zip(parts.iter_mut()) {
            self.attach(b"solution", column, rows)?;
        }
        for Part { key, entries } in parts {
            let is_single = entries.len() == 1;
            for entry in entries {
                // Bare grids share one column, whatever their collections call them.
                entry.names.pop_if(|_| !is_tuple(self.text, entry.value.clone()));
                entry.labels.push(key.clone());
                entry.key = is_single.then(|| key.clone());
            }
        }
        Ok(())
    }

    /// Makes `column` a column of `rows`: by key if both have keys, and else by position.
    fn attach(&self, name: &[u8], column: &Part, rows: &mut Part) -> Result<(), Stop> {
        let count = rows.entries.len();
        let places: HashMap<_, _> =
            rows.keys().zip(0..).filter_map(|(key, index)| Some((key?, index))).collect();
        let by_key: Option<Vec<usize>> =
            column.keys().map(|key| places.get(key?).copied()).collect();
        let places = match by_key.filter(|_| places.len() == count) {
            Some(places) => places,
            None if column.entries.len() == count => (0..count).collect(),
            None => {
                let [own, other] = [column, rows]
                    .map(|part| format!("{} has {}", excerpt(&part.key), part.entries.len()));
                return Err(self.unclear(format!("{own} values, but {other}"), column));
            }
        };
        for (place, entry) in places.into_iter().zip(&column.entries) {
            rows.entries[place].columns.push((name.to_vec(), entry.value.clone()));
        }
        Ok(())
    }

    fn unclear(&self, what: String, part: &Part) -> Stop {
        let start = part.entries.first().map_or(0, |entry| entry.value.start);
        Cause::Unclear(what).at(1 + count_line_ends(&self.text[..start]))
    }
}

impl Part {
    fn keys(&self) -> impl Iterator<Item = Option<&[u8]>> {
        self.entries.iter().map(|entry| entry.key.as_deref())
    }
}

fn is_id(key: &[u8]) -> bool {
    key.iter().any(u8::is_ascii_digit)
}
