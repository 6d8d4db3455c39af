//! Aligned exclusion. A way of filling two or three cells is forbidden if it repeats a digit in a
//! house, or uses up an *excluder*: a small cell that sees them all. A candidate that is in no
//! permitted way goes.
//!
//! The search runs backwards. For all but one of the cells, it asks which candidates anywhere
//! would forbid every way of filling them.

use crate::Technique;
use crate::board::{ALL_DIGITS, Cell, Cells, Digit, Digits, Layers, Marks, bits};
use crate::step::{Move, Pattern};

#[inline(always)]
pub(crate) fn pair(marks: &Marks) -> Option<Move> {
    let (twos, _) = marks.twos_and_threes();
    // The cells that see an excluder with these two digits.
    let mut seeing = [Layers::NONE; 9];
    for cell in twos {
        let digits = marks.digits(cell);
        let (low, high) = (digits.trailing_zeros() as Digit, digits.ilog2() as Digit);
        seeing[low][high] |= cell.peers();
        seeing[high][low] |= cell.peers();
    }
    let mut search = Search { marks, excluders: twos, best: None };
    for (digit, seeing) in seeing.iter_mut().enumerate() {
        seeing[digit] = Cells::ALL;
        for cell in marks.empty - marks.candidates.without(seeing).cells() {
            search.try_digit(&[cell], twos & cell.peers(), digit);
        }
    }
    search.finish(Technique::AlignedPair)
}

#[inline(always)]
pub(crate) fn triplet(marks: &Marks) -> Option<Move> {
    let (twos, threes) = marks.twos_and_threes();
    let mut search = Search { marks, excluders: twos | threes, best: None };
    let mut later = marks.empty;
    while let Some(first) = later.next() {
        let near = search.excluders & first.peers();
        let (mut one, mut two) = (Cells::NONE, Cells::NONE);
        for excluder in near {
            two |= one & excluder.peers();
            one |= excluder.peers();
        }
        for second in two & later {
            let excluders = near & second.peers();
            for digit in bits(suspects(marks, [first, second], excluders)) {
                search.try_digit(&[first, second], excluders, digit);
            }
        }
    }
    search.finish(Technique::AlignedTriplet)
}

/// The digits that could forbid every way of filling two cells, from somewhere.
#[inline(always)]
fn suspects(marks: &Marks, [first, second]: [Cell; 2], excluders: Cells) -> Digits {
    let mut suspects = ALL_DIGITS;
    for a in bits(marks.digits(first)) {
        let taken = Digits::from(first.peers().has(second)) << a;
        for b in bits(marks.digits(second) & !taken) {
            let used: Digits = 1 << a | 1 << b;
            let mut forbidding = used;
            for excluder in excluders {
                let left = marks.digits(excluder) & !used;
                forbidding |= if left & left.wrapping_sub(1) == 0 { left } else { 0 };
                forbidding |= if left == 0 { ALL_DIGITS } else { 0 };
            }
            suspects &= forbidding;
            if suspects == 0 {
                return 0;
            }
        }
    }
    suspects
}

/// A group's place in the scan: its second cell, its first, and the turn of its third.
type Turn = (Cell, Cell, usize);

struct Search<'a> {
    marks: &'a Marks,
    excluders: Cells,
    best: Option<(Turn, Cells, Layers)>,
}

impl Search<'_> {
    /// Offers each candidate of `digit` that forbids every way of filling one or two `cells`.
    #[inline(always)]
    fn try_digit(&mut self, cells: &[Cell], excluders: Cells, digit: Digit) {
        let marks = self.marks;
        let (first, last) = (cells[0], cells[cells.len() - 1]);
        let group = first.alone() | last.alone();
        let mut victims = marks.candidates[digit] - group;
        for a in bits(marks.digits(first)) {
            let taken = Digits::from(first.peers().has(last)) << a;
            for b in bits(if first == last { 1 << a } else { marks.digits(last) & !taken }) {
                let mut forbidding = if a == digit { first.peers() } else { Cells::NONE };
                forbidding |= if b == digit { last.peers() } else { Cells::NONE };
                for excluder in excluders {
                    let left = marks.digits(excluder) & !(1 << a | 1 << b | 1 << digit);
                    forbidding |= if left == 0 { excluder.peers() } else { Cells::NONE };
                }
                victims &= forbidding;
                if victims.is_empty() {
                    return;
                }
            }
        }
        for victim in victims.filter(|victim| (excluders & victim.peers()).several()) {
            self.offer(group | victim.alone(), victim, digit);
        }
    }

    fn offer(&mut self, group: Cells, victim: Cell, digit: Digit) {
        let Some(turn) = self.turn(group) else { return };
        if self.best.is_none_or(|(best, ..)| turn < best) {
            self.best = Some((turn, group, Layers::NONE));
        }
        if let Some((_, _, removals)) = self.best.as_mut().filter(|(best, ..)| *best == turn) {
            removals[digit] |= victim.alone();
        }
    }

    /// When the scan first meets a group. A third cell must be an excluder of one of the others.
    fn turn(&self, group: Cells) -> Option<Turn> {
        let ordered = |pair: Cells| ((pair - pair.first().alone()).first(), pair.first());
        if group.len() == 2 {
            let (second, first) = ordered(group);
            return Some((second, first, 0));
        }
        let turns = group.filter_map(|third| {
            let (second, first) = ordered(group - third.alone());
            let mut thirds =
                first.peers_among(self.excluders).chain(second.peers_among(self.excluders));
            Some((second, first, thirds.position(|cell| cell == third)?))
        });
        turns.min()
    }

    fn finish(self, technique: Technique) -> Option<Move> {
        let (_, cells, removals) = self.best?;
        let pattern = Pattern::Aligned { cells, excluders: self.excluders & cells.common_peers() };
        Some(Move::removing(technique, pattern, removals))
    }
}
