//! Aligned exclusion. A way of filling two or three cells is forbidden if it repeats a digit in a
//! house, or uses up an *excluder*: a small cell that sees them all. A candidate that is in no
//! permitted way goes.
//!
//! The search runs backwards. For all but one of the cells, it asks which candidates anywhere
//! would forbid every way of filling them.

use fearless_simd::prelude::*;
use fearless_simd::u16x16;

use crate::Technique;
use crate::board::{ALL_DIGITS, Cell, Cells, Digit, Digits, Layers, Marks, bits};
use crate::step::{Move, Pattern};

/// The first aligned pair, given the wings' `pivots`. There must be no naked pairs or wings.
#[inline(always)]
pub(crate) fn pair(marks: &Marks, pivots: &Layers) -> Option<Move> {
    let (twos, threes) = marks.twos_and_threes();
    let mut search = Search::new(marks, twos);
    for digit in 0..9 {
        for cell in pivots[digit] - twos - (threes & marks.candidates[digit]) {
            search.try_digit(&[cell], twos & cell.peers(), digit);
        }
    }
    search.finish(Technique::AlignedPair)
}

/// The first aligned triplet. `barren` is the last position in which no two cells had a victim.
#[inline(always)]
pub(crate) fn triplet<S: Simd>(simd: S, marks: &Marks, barren: &mut Layers) -> Option<Move> {
    let (twos, threes) = marks.twos_and_threes();
    let mut search = Search::new(marks, twos | threes);
    // Two cells can gain a victim only if one of them has changed, or an excluder of both.
    let is_sequel = marks.candidates.without(barren).is_empty();
    let changed = if is_sequel { barren.without(&marks.candidates).cells() } else { Cells::ALL };
    // Together, two cells' lanes give sixteen ways of filling them, from four digits of each.
    let mut lanes = [[[0; 16]; 2]; 96];
    for cell in marks.empty {
        let mut digits = marks.digits(cell);
        let four: [Digits; 4] = std::array::from_fn(|_| {
            let lowest = digits & digits.wrapping_neg();
            digits = if digits == lowest { digits } else { digits - lowest };
            lowest
        });
        lanes[cell.slot()] = [
            std::array::from_fn(|lane| four[lane / 4]),
            std::array::from_fn(|lane| four[lane % 4]),
        ];
    }
    let mut later = marks.empty;
    while let Some(first) = later.next() {
        let near = search.excluders & first.peers();
        let (mut one, mut two) = (Cells::NONE, Cells::NONE);
        let mut affected = if changed.has(first) { Cells::ALL } else { changed };
        for excluder in near {
            affected |= if changed.has(excluder) { excluder.peers() } else { Cells::NONE };
            two |= one & excluder.peers();
            one |= excluder.peers();
        }
        for second in two & later & affected {
            let excluders = near & second.peers();
            let a = u16x16::load_array_ref(simd, &lanes[first.slot()][0]);
            let b = u16x16::load_array_ref(simd, &lanes[second.slot()][1]);
            for digit in bits(suspects(marks, [a, b], first.peers().has(second), excluders)) {
                search.try_digit(&[first, second], excluders, digit);
            }
        }
    }
    if !search.has_victims {
        *barren = marks.candidates;
    }
    search.finish(Technique::AlignedTriplet)
}

/// The digits that could, from somewhere, forbid the way of filling two cells in every lane.
#[inline(always)]
fn suspects<S: Simd>(
    marks: &Marks,
    [a, b]: [u16x16<S>; 2],
    are_peers: bool,
    excluders: Cells,
) -> Digits {
    let splat = |digits: Digits| u16x16::splat(a.simd, digits);
    let (used, none, all) = (a | b, splat(0), splat(ALL_DIGITS));
    let mut forbidding =
        used | a.simd_eq(b).select(splat(ALL_DIGITS * Digits::from(are_peers)), none);
    for excluder in excluders {
        let left = splat(marks.digits(excluder)) & !used;
        forbidding |= (left & (left - 1)).simd_eq(none).select(left, none);
        forbidding |= left.simd_eq(none).select(all, none);
    }
    let (low, high) = forbidding.split();
    let words: u128 = bytemuck::cast((low & high).to_array());
    let words = words as u64 & (words >> 64) as u64;
    let words = words & words >> 32;
    (words & words >> 16) as Digits
}

/// A group's place in the scan: its second cell, its first, and the turn of its third.
type Turn = (Cell, Cell, usize);

struct Search<'a> {
    marks: &'a Marks,
    excluders: Cells,
    /// There may be victims in groups that the scan never meets.
    has_victims: bool,
    best: Option<(Turn, Cells, Layers)>,
}

impl<'a> Search<'a> {
    fn new(marks: &'a Marks, excluders: Cells) -> Self {
        Self { marks, excluders, has_victims: false, best: None }
    }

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
        self.has_victims = true;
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
