//! Gathers the collections of a JSON document into records, one on each line.
//!
//! A *record* is a value with one puzzle. Anything else that holds grids is a *collection*. Within an
//! object, collections of puzzles follow one another, labelled by their keys, and a collection of
//! answers or other values of the same length is a column beside them.

use std::collections::HashMap;
use std::ops::Range;

use crate::error::{Cause, Stop};
use crate::names::Name;
use crate::scan::{LONGEST_GRID, parse_grid, scan};
use crate::split::json::{children, decode, push_on_one_line, push_string};
use crate::text::{count_line_ends, excerpt};

/// Values deeper than this are searched as text.
const MOST_LEVELS: usize = 16;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Held {
    /// The values with a puzzle, whole or damaged. Counting stops soon after two.
    puzzles: usize,
    full_grids: usize,
    /// The grids are in the value itself, and not in its members.
    is_leaf: bool,
}

fn held_in(text: &[u8], value: Range<usize>, level: usize) -> Held {
    let json = &text[value.clone()];
    let mut held = Held { is_leaf: true, ..Held::default() };
    if json.len() < 30 {
        return held;
    } else if json.len() < LONGEST_GRID
        && json[0] != b'{'
        && let Ok(grid) = parse_grid(json)
    {
        *(if grid.clues() == 81 { &mut held.full_grids } else { &mut held.puzzles }) = 1;
    } else if json[0] == b'"' || level == MOST_LEVELS {
        let decoded = decode(json);
        scan(&decoded, 0, |found| match found.grid {
            Ok(grid) if grid.clues() == 81 => held.full_grids = 1,
            _ if found.span.len() >= 30 => held.puzzles = 1,
            _ => {}
        });
    } else {
        held.is_leaf = false;
        children(text, value, |_, child| {
            if held.puzzles < 2 {
                let inner = held_in(text, child, level + 1);
                held.puzzles += inner.puzzles;
                held.full_grids += inner.full_grids;
            }
        });
    }
    held
}

/// Whether there is a grid anywhere in `value`.
pub(crate) fn holds_grids(text: &[u8], value: Range<usize>) -> bool {
    let held = held_in(text, value, 0);
    held.puzzles + held.full_grids > 0
}

/// Who speaks, if `value` is a chat message.
pub(super) fn role_of(text: &[u8], value: Range<usize>) -> Option<String> {
    let mut role = None;
    if text[value.start] == b'{' {
        children(text, value, |key, value| {
            if matches!(key, b"role" | b"from") && text[value.start] == b'"' && value.len() < 20 {
                role = Some(String::from_utf8_lossy(&decode(&text[value])).into_owned());
            }
        });
    }
    role
}

fn members_of(text: &[u8], value: Range<usize>) -> Vec<(Vec<u8>, Range<usize>)> {
    let mut members = Vec::new();
    children(text, value, |key, value| members.push((key.to_vec(), value)));
    members
}

/// Whether `value` makes one row. An item of an array gets the benefit of the doubt.
pub(crate) fn is_record(text: &[u8], value: Range<usize>, is_item: bool) -> bool {
    let Held { puzzles, full_grids, is_leaf } = held_in(text, value.clone(), 0);
    let is_single = puzzles == 1 || (puzzles == 0 && full_grids <= 1);
    let is_chat = |value: Range<usize>| {
        text[value.start] == b'['
            && members_of(text, value)
                .first()
                .is_some_and(|(_, item)| role_of(text, item.clone()).is_some())
    };
    if is_leaf || (is_single && (is_item || text[value.start] == b'{')) {
        return true;
    } else if text[value.start] == b'[' {
        return (puzzles == 1 && full_grids > 0) || is_chat(value);
    }
    members_of(text, value).into_iter().any(|(key, member)| {
        let is_puzzle = || {
            let held = held_in(text, member.clone(), 0);
            held.is_leaf && held.puzzles + held.full_grids > 0
        };
        ((is_item || Name::from_bytes(&key).is_puzzle()) && is_puzzle()) || is_chat(member)
    })
}

/// A row under construction.
struct Entry {
    value: Range<usize>,
    /// Its key in its own collection.
    key: Option<Vec<u8>>,
    /// The keys of the collections round it, the innermost first.
    labels: Vec<Vec<u8>>,
    /// The name of `value`, if it is no object, or the names of its items.
    names: Vec<Vec<u8>>,
    columns: Vec<(Vec<u8>, Range<usize>)>,
}

impl Entry {
    fn new(value: Range<usize>) -> Self {
        Self { value, key: None, labels: Vec::new(), names: Vec::new(), columns: Vec::new() }
    }
}

/// A member of an object, as rows.
struct Part {
    key: Vec<u8>,
    entries: Vec<Entry>,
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
            document.write(&entry, &mut out);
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
        let members = members_of(self.text, value.clone());
        if self.text[value.start] == b'{' {
            return self.collect_object(members, level);
        }
        let mut entries = Vec::new();
        for (_, item) in members {
            entries.extend(self.collect(item, true, level + 1)?);
        }
        Ok(entries)
    }

    fn collect_object(
        &self,
        members: Vec<(Vec<u8>, Range<usize>)>,
        level: usize,
    ) -> Result<Vec<Entry>, Stop> {
        let held: Vec<Held> =
            members.iter().map(|(_, value)| held_in(self.text, value.clone(), 0)).collect();
        let has_puzzles = held.iter().any(|held| held.puzzles > 0);
        let is_collection = |value: &Range<usize>| {
            !is_record(self.text, value.clone(), false) || self.has_one_id(value.clone())
        };
        let are_collections: Vec<bool> =
            members.iter().map(|(_, value)| is_collection(value)).collect();
        let holders = held
            .iter()
            .zip(&are_collections)
            .filter(|(held, is_collection)| held.puzzles + held.full_grids > 0 && !**is_collection)
            .count();
        let is_keyed = 2 * holders > members.len();

        let (mut puzzles, mut answers, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for (((key, value), held), is_collection) in
            members.into_iter().zip(held).zip(are_collections)
        {
            let name = Name::from_bytes(&key);
            let has_grids = held.puzzles + held.full_grids > 0;
            // Among like values, one that has lost its grid is still a row.
            let is_lost_row = is_keyed
                && (key.iter().any(u8::is_ascii_digit) || &self.text[value.clone()] == b"null");
            if !has_grids && !is_lost_row {
                others.push((key, value));
                continue;
            }
            let is_answers = has_puzzles
                && (name.hints_at_answer()
                    || (has_grids
                        && held.puzzles == 0
                        && (is_collection || !key.iter().all(u8::is_ascii_digit))));
            let entries = if is_collection {
                self.collect_members(value, level + 1)?
            } else {
                vec![Entry::new(value)]
            };
            (if is_answers { &mut answers } else { &mut puzzles }).push(Part { key, entries });
        }

        match &mut puzzles[..] {
            [only] => {
                let names = others
                    .iter()
                    .find(|(key, _)| key == b"columns")
                    .map(|(_, names)| self.names_in(names.clone()));
                let names = names.unwrap_or_else(|| vec![only.key.clone()]);
                only.entries
                    .iter_mut()
                    .filter(|entry| entry.names.is_empty())
                    .for_each(|entry| entry.names.clone_from(&names));
                for answers in answers {
                    self.attach(&answers.key.clone(), answers, only)?;
                }
                for (key, value) in others
                    .extract_if(.., |(key, value)| key != b"columns" && !self.is_scalar(value))
                {
                    let entries = members_of(self.text, value).into_iter().map(|(key, value)| {
                        Entry { key: Some(key).filter(|key| !key.is_empty()), ..Entry::new(value) }
                    });
                    let column = Part { key: key.clone(), entries: entries.collect() };
                    let is_alike = |(own, other): (&Entry, &Entry)| own.key == other.key;
                    if column.entries.len() == only.entries.len()
                        && only.entries.iter().zip(&column.entries).all(is_alike)
                    {
                        self.attach(&key, column, only)?;
                    }
                }
            }
            parts if !answers.is_empty() && answers.len() != parts.len() => {
                let what = format!(
                    "{} holds answers, but they match no puzzles one for one",
                    excerpt(&answers[0].key)
                );
                return Err(self.unclear(what, &answers[0]));
            }
            parts => {
                for (answers, part) in answers.into_iter().zip(parts.iter_mut()) {
                    self.attach(b"solution", answers, part)?;
                }
                for Part { key, entries } in parts {
                    let is_single = entries.len() == 1;
                    for entry in entries {
                        // Bare grids share one column, whatever their collections call them.
                        entry.names.pop_if(|_| !self.is_tuple(&entry.value));
                        entry.labels.push(key.clone());
                        entry.key = Some(key.clone()).filter(|_| is_single);
                    }
                }
            }
        }

        // What stands beside a nested collection, such as its level, describes each of its rows.
        others.retain(|(key, value)| {
            self.is_scalar(value) && (level > 0 || Name::from_bytes(key).is_variant_label())
        });
        let mut entries: Vec<Entry> = puzzles.into_iter().flat_map(|part| part.entries).collect();
        entries.iter_mut().for_each(|entry| entry.columns.extend_from_slice(&others));
        Ok(entries)
    }

    /// Whether `value` is a collection of one, such as `{"17": ...}`.
    fn has_one_id(&self, value: Range<usize>) -> bool {
        matches!(&members_of(self.text, value)[..], [(key, _)] if key.iter().any(u8::is_ascii_digit))
    }

    /// Whether `value` is an array with grids among its items.
    fn is_tuple(&self, value: &Range<usize>) -> bool {
        self.text[value.start] == b'[' && {
            let held = held_in(self.text, value.clone(), 0);
            !held.is_leaf && held.puzzles + held.full_grids > 0
        }
    }

    fn is_scalar(&self, value: &Range<usize>) -> bool {
        !b"[{".contains(&self.text[value.start])
    }

    fn names_in(&self, array: Range<usize>) -> Vec<Vec<u8>> {
        members_of(self.text, array)
            .into_iter()
            .map(|(_, name)| decode(&self.text[name]).into_owned())
            .collect()
    }

    /// Makes `column` a column of `rows`: by key if both have keys, and else by position.
    fn attach(&self, name: &[u8], column: Part, rows: &mut Part) -> Result<(), Stop> {
        let by_key: HashMap<_, _> = rows
            .entries
            .iter()
            .enumerate()
            .filter_map(|(index, entry)| Some((entry.key.clone()?, index)))
            .collect();
        let place = |entry: &Entry| by_key.get(entry.key.as_ref()?).copied();
        let is_keyed = by_key.len() == rows.entries.len()
            && column.entries.iter().all(|entry| place(entry).is_some());
        if !is_keyed && column.entries.len() != rows.entries.len() {
            let [own, other] = [&column, &*rows]
                .map(|part| format!("{} has {}", excerpt(&part.key), part.entries.len()));
            return Err(self.unclear(format!("{own} values, but {other}"), &column));
        }
        for (index, entry) in column.entries.iter().enumerate() {
            let index = place(entry).filter(|_| is_keyed).unwrap_or(index);
            rows.entries[index].columns.push((name.to_vec(), entry.value.clone()));
        }
        Ok(())
    }

    fn unclear(&self, what: String, part: &Part) -> Stop {
        let start = part.entries.first().map_or(0, |entry| entry.value.start);
        Cause::Unclear(what).at(1 + count_line_ends(&self.text[..start]))
    }

    fn write(&self, entry: &Entry, out: &mut Vec<u8>) {
        let start = out.len();
        let key = |key: &[u8], out: &mut Vec<u8>| {
            out.push(if out.len() == start { b'{' } else { b',' });
            push_string(key, out);
            out.push(b':');
        };
        for (depth, label) in entry.labels.iter().rev().enumerate() {
            key(
                if depth == 0 { "key".into() } else { format!("key_{}", depth + 1) }.as_bytes(),
                out,
            );
            push_string(label, out);
        }
        let (value, json) = (entry.value.clone(), &self.text[entry.value.clone()]);
        let is_tuple = self.is_tuple(&value);
        let mut members = match json[0] == b'{' || is_tuple {
            true => members_of(self.text, value),
            false => vec![(entry.names.first().map_or(b"puzzle".into(), Vec::clone), value)],
        };
        if is_tuple {
            let has_names = entry.names.len() == members.len();
            for (index, (name, _)) in members.iter_mut().enumerate() {
                *name = if has_names {
                    entry.names[index].clone()
                } else {
                    index.to_string().into_bytes()
                };
            }
        }
        for (name, value) in members.iter().chain(&entry.columns) {
            key(name, out);
            push_on_one_line(&self.text[value.clone()], out);
        }
        out.extend_from_slice(if out.len() == start { b"{}\n" } else { b"}\n" });
    }
}
