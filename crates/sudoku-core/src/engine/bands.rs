//! Counts a loose node's solutions without visiting them.
//!
//! A band's *layout* says which three digits lie in each of its nine triads. A solution is a layout
//! for each of the six bands such that, in every box, no two digits share both a mini-row and a
//! mini-column. Once the three bands of one axis have theirs, the crossing three no longer affect
//! each other: the numbers of layouts that fit them multiply.

use super::node::{Branch, triad};
use super::word::three;
use crate::geometry::{band_box, table};
use crate::symmetry::ORDERS_OF_THREE;

/// The digits that each triad allows, by axis, line and box.
pub(super) type Candidates = [[[u16; 9]; 3]; 2];

/// Limits that keep one count to a few milliseconds: a band's layouts, and the words of bit sets
/// that are read.
const MOST_LAYOUTS: usize = 1024;
const MOST_WORDS: usize = 1 << 23;

/// For each box of a band, a bit for each of the 36 pairs of digits that share a triad.
type Layout = [u64; 3];

/// The number of solutions or, if the node is too loose for that, a branch that tightens it.
#[cfg_attr(optimized, inline(always))]
pub(super) fn count(candidates: &Candidates) -> Result<u64, Branch> {
    let bands = [0, 1].map(|axis| [0, 1, 2].map(|index| Band::new(candidates, axis, index)));
    let words = |axis: usize| {
        let triples: usize = bands[axis].iter().map(|band| band.layouts.len()).product();
        triples * bands[1 - axis].iter().map(|band| band.layouts.len().div_ceil(64)).sum::<usize>()
    };
    let axis = usize::from(words(1) < words(0));
    let loosest = bands.as_flattened().iter().max_by_key(|band| band.layouts.len());
    match loosest {
        Some(band) if band.layouts.len() > MOST_LAYOUTS || words(axis) > MOST_WORDS => {
            Err(band.branch())
        }
        _ if words(axis) == 0 || words(1 - axis) == 0 => Ok(0),
        _ => Ok(multiply_out(&bands[axis], &bands[1 - axis])),
    }
}

/// Tries every layout of the `outer` bands together, and counts those of the `crossing` ones.
#[cfg_attr(optimized, inline(always))]
fn multiply_out(outer: &[Band; 3], crossing: &[Band; 3]) -> u64 {
    // The innermost loop is vectorised, so it takes the band with the most layouts.
    let mut outer = outer.each_ref();
    outer.sort_by_key(|band| band.layouts.len());
    let mut sets: [[Vec<Vec<u64>>; 3]; 3] = Default::default();
    for index in 0..9 {
        sets[index / 3][index % 3] = fitting(outer[index / 3], index % 3, &crossing[index % 3]);
    }
    let [firsts, seconds, thirds] = sets;
    let mut sizes = three!(_at => vec![0u16; outer[2].layouts.len()]);
    let mut total = 0;
    for first in 0..outer[0].layouts.len() {
        'pairs: for second in 0..outer[1].layouts.len() {
            for at in 0..3 {
                let mut is_possible = false;
                sizes[at].fill(0);
                for ((firsts, seconds), thirds) in
                    firsts[at].iter().zip(&seconds[at]).zip(&thirds[at])
                {
                    let fit_both = firsts[first] & seconds[second];
                    if fit_both != 0 {
                        is_possible = true;
                        for (size, third) in sizes[at].iter_mut().zip(thirds) {
                            *size += (fit_both & third).count_ones() as u16;
                        }
                    }
                }
                if !is_possible {
                    continue 'pairs;
                }
            }
            for ((&a, &b), &c) in sizes[0].iter().zip(&sizes[1]).zip(&sizes[2]) {
                total += u64::from(u32::from(a) * u32::from(b) * u32::from(c));
            }
        }
    }
    total
}

/// For each 64 layouts of a `crossing` band, and each layout of `band`: a bit for those that fit it
/// in the box that they share, which is `at` along `band`.
#[cfg_attr(optimized, inline(always))]
fn fitting(band: &Band, at: usize, crossing: &Band) -> Vec<Vec<u64>> {
    let own: Vec<u64> = band.layouts.iter().map(|layout| layout[at]).collect();
    let mut groups = Vec::new();
    for group in crossing.layouts.chunks(64) {
        let mut sets = vec![0; own.len()];
        for layout in group {
            for (set, pairs) in sets.iter_mut().zip(&own) {
                *set = *set << 1 | u64::from(pairs & layout[band.index] == 0);
            }
        }
        groups.push(sets);
    }
    groups
}

/// Sets of digits, by box and line.
type Triads = [[u16; 3]; 3];

struct Band {
    axis: usize,
    index: usize,
    allowed: Triads,
    /// All of them, unless there are more than [`MOST_LAYOUTS`].
    layouts: Vec<Layout>,
}

impl Band {
    fn new(candidates: &Candidates, axis: usize, index: usize) -> Self {
        let allowed =
            three!(at => three!(line => candidates[axis][line][band_box(axis, index, at)]));
        let mut band = Self { axis, index, allowed, layouts: Vec::new() };
        // Digits with little choice go first, so that dead ends show early.
        let mut digits = [0, 1, 2, 3, 4, 5, 6, 7, 8];
        digits.sort_by_key(|digit| {
            allowed.as_flattened().iter().map(|set| set >> digit & 1).sum::<u16>()
        });
        band.lay_out(&digits, Triads::default());
        band
    }

    /// Adds each way to put `digits` in the triads beside those `placed`.
    fn lay_out(&mut self, digits: &[usize], placed: Triads) {
        let Some((&digit, rest)) = digits.split_first() else {
            return self
                .layouts
                .push(placed.map(|lines| lines.iter().map(|&set| PAIRS[usize::from(set)]).sum()));
        };
        for lines in ORDERS_OF_THREE.map(|lines| lines.map(usize::from)) {
            let fits = |at: usize| {
                self.allowed[at][lines[at]] >> digit & 1 == 1
                    && placed[at][lines[at]].count_ones() < 3
            };
            if (0..3).all(fits) && self.layouts.len() <= MOST_LAYOUTS {
                let mut placed = placed;
                (0..3).for_each(|at| placed[at][lines[at]] |= 1 << digit);
                self.lay_out(rest, placed);
            }
        }
    }

    /// A guess at the first digit that has a choice. The band must have several layouts.
    fn branch(&self) -> Branch {
        let mut choices = (0..9).flat_map(|digit| (0..3).map(move |at| (digit, at)));
        let guess = choices.find_map(|(digit, at)| {
            let mut lines = (0..3).filter(|&line| self.allowed[at][line] >> digit & 1 == 1);
            let (line, _another) = (lines.next()?, lines.next()?);
            Some(Branch::new(triad(self.axis, line, band_box(self.axis, self.index, at)), digit))
        });
        guess.expect("layouts differ in some digit")
    }
}

/// For each set of digits, a bit for each pair in it.
static PAIRS: [u64; 512] = table!(set in 512 => {
    let (mut pairs, mut higher) = (0, 1);
    while higher < 9 {
        let lower_ones = if set >> higher & 1 == 1 { set as u64 % (1 << higher) } else { 0 };
        pairs |= lower_ones << (higher * (higher - 1) / 2);
        higher += 1;
    }
    pairs
});
