//! What a JSON value holds: no grid, one row, or a collection of rows.

use std::ops::Range;

use crate::names::Name;
use crate::scan::{LONGEST_GRID, SHORTEST_DAMAGED, parse_grid, scan};
use crate::split::json::{children, decode, members};

/// Values deeper than this are searched as text.
pub(super) const MOST_LEVELS: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Held {
    /// The values with a puzzle, whole or damaged. Counting stops soon after two.
    pub puzzles: usize,
    full_grids: usize,
    /// The grids are in the value itself, and not in its members.
    pub is_leaf: bool,
}

impl Held {
    pub fn by(text: &[u8], value: Range<usize>) -> Self {
        Self::at_level(text, value, 0)
    }

    fn at_level(text: &[u8], value: Range<usize>, level: usize) -> Self {
        let json = &text[value.clone()];
        let mut held = Self { puzzles: 0, full_grids: 0, is_leaf: true };
        if json.len() < SHORTEST_DAMAGED {
            return held;
        } else if json.len() < LONGEST_GRID
            && json[0] != b'{'
            && let Ok(grid) = parse_grid(json)
        {
            *(if grid.clues() == 81 { &mut held.full_grids } else { &mut held.puzzles }) = 1;
        } else if json[0] == b'"' || level == MOST_LEVELS {
            scan(&decode(json), 0, |found| match found.grid {
                Ok(grid) if grid.clues() == 81 => held.full_grids = 1,
                _ if found.span.len() >= SHORTEST_DAMAGED => held.puzzles = 1,
                _ => {}
            });
        } else {
            held.is_leaf = false;
            children(text, value, |_, child| {
                if held.puzzles < 2 {
                    let inner = Self::at_level(text, child, level + 1);
                    held.puzzles += inner.puzzles;
                    held.full_grids += inner.full_grids;
                }
            });
        }
        held
    }

    pub fn has_grids(self) -> bool {
        self.puzzles + self.full_grids > 0
    }
}

/// Whether there is a grid anywhere in `value`.
pub(crate) fn holds_grids(text: &[u8], value: Range<usize>) -> bool {
    Held::by(text, value).has_grids()
}

/// Whether `value` is an array with grids among its items, and not itself a grid.
pub(super) fn is_tuple(text: &[u8], value: Range<usize>) -> bool {
    text[value.start] == b'[' && {
        let held = Held::by(text, value);
        held.has_grids() && !held.is_leaf
    }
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

fn is_chat(text: &[u8], value: Range<usize>) -> bool {
    let is_message = |(_, item): (_, Range<usize>)| role_of(text, item).is_some();
    text[value.start] == b'[' && members(text, value).into_iter().next().is_some_and(is_message)
}

/// Whether `value` makes one row. An item of an array gets the benefit of the doubt.
pub(crate) fn is_record(text: &[u8], value: Range<usize>, is_item: bool) -> bool {
    let Held { puzzles, full_grids, is_leaf } = Held::by(text, value.clone());
    let is_single = puzzles == 1 || (puzzles == 0 && full_grids <= 1);
    if is_leaf || (is_single && (is_item || text[value.start] == b'{')) {
        return true;
    } else if text[value.start] == b'[' {
        return (puzzles == 1 && full_grids > 0) || is_chat(text, value);
    }
    members(text, value).into_iter().any(|(key, member)| {
        let is_grid = || {
            let held = Held::by(text, member.clone());
            held.is_leaf && held.has_grids()
        };
        ((is_item || Name::from_bytes(&key).is_puzzle()) && is_grid()) || is_chat(text, member)
    })
}
