//! The deduction rules: one box step, written once for every instruction set and for both the
//! batch and the single search.
//!
//! The state is one bit for each triad and digit: "this digit may lie in this triad". Each rule
//! only clears bits, and a contradiction stays one whatever else is cleared. So repeating the
//! step ends in the same state, or dead, in whatever order the boxes and rules are taken. That is
//! why guess counts do not depend on the backend or the batch.

use super::word::{Word, all, any, others, three, unrolled};

/// A set of digits for each of a box's three parallel triads, in `N` words a set.
type Triads<W, const N: usize> = [[W; N]; 3];

/// A value for each cell of a box, by row and column.
pub(super) type Cells<W> = [[W; 3]; 3];

/// How the rules see the boxes that they work on.
///
/// A set of digits takes `N` words: nine in the batch search, where a word holds one digit of many
/// puzzles, and one in the single search, where it holds all digits of all boxes.
pub(super) trait BoxView<const N: usize> {
    type Word: Word;

    /// Part of the digits of a triad in the box `steps` along the band (0: the box itself).
    fn triad(&self, axis: usize, steps: usize, line: usize, part: usize) -> Self::Word;

    fn set_triad(&mut self, axis: usize, line: usize, part: usize, digits: Self::Word);

    /// Marks a point at which `values` are better off in memory than in registers.
    #[cfg_attr(optimized, inline(always))]
    fn put_aside<T>(_values: &mut T) {}

    /// All ones where the set has at least one digit, and at least two.
    fn one_and_two(digits: [Self::Word; N]) -> (Self::Word, Self::Word);

    /// All ones where the set has at least three digits, and at least four.
    fn three_and_four(digits: [Self::Word; N]) -> (Self::Word, Self::Word);
}

/// What box steps have noticed. A caller that ignores it does not pay for it.
#[derive(Clone, Copy)]
pub(super) struct Findings<W> {
    /// The node has no solution.
    pub dead: W,
    /// Some cell is not taken.
    pub open: W,
    /// Some bit was cleared.
    pub changed: W,
}

impl<W: Word> Findings<W> {
    #[cfg_attr(optimized, inline(always))]
    pub fn new(zero: W) -> Self {
        Self { dead: zero, open: zero, changed: zero }
    }
}

/// What one phase of a box step leaves for the next.
pub(super) struct Notes<W, const N: usize> {
    /// The box's triads so far, by axis.
    triads: [Triads<W, N>; 2],
    /// The digits that each triad allows and both parallel triads exclude.
    bound: [Triads<W, N>; 2],
    /// The triads with fewer than three bound digits.
    roomy: [[W; 3]; 2],
    /// The cells that no digit has taken.
    pub free: Cells<W>,
    /// The cells with only one candidate.
    single: Cells<W>,
}

impl<W: Word, const N: usize> Notes<W, N> {
    #[cfg_attr(optimized, inline(always))]
    pub fn new(zero: W) -> Self {
        Self {
            triads: [[[zero; N]; 3]; 2],
            bound: [[[zero; N]; 3]; 2],
            roomy: [[zero; 3]; 2],
            free: [[zero; 3]; 3],
            single: [[zero; 3]; 3],
        }
    }
}

/// Applies the rules to one box.
///
/// Unless `THOROUGH`, it skips rules 3 and 5, which cost the most for what they clear. Its
/// findings then prove nothing.
#[cfg_attr(optimized, inline(always))]
pub(super) fn step<V: BoxView<N>, const N: usize, const THOROUGH: bool>(
    view: &mut V,
    notes: &mut Notes<V::Word, N>,
    findings: &mut Findings<V::Word>,
) {
    unrolled!(axis in 2 => {
        band_support(view, axis, notes);
        triad_needs_three::<V, N>(axis, notes, findings);
    });
    for row in 0..3 {
        placed_digits::<V, N>(row, notes, findings);
    }
    if THOROUGH {
        for line in 0..3 {
            triad_holds_only_three::<V, N>(line, notes, findings);
            naked_singles::<V, N>(line, notes, findings);
        }
    }
    let free = notes.free;
    for part in 0..N {
        let after =
            project::<_, N, THOROUGH>(part, notes, if THOROUGH { &notes.free } else { &free });
        findings.dead = findings.dead | !(any(after[0]) & any(after[1]));
        unrolled!(axis in 2 => unrolled!(line in 3 => {
            let cleared = after[axis][line] ^ view.triad(axis, 0, line, part);
            findings.changed = findings.changed | cleared;
            view.set_triad(axis, line, part, after[axis][line]);
        }));
        V::put_aside(notes);
    }
}

/// Rule 1. In a band, a digit takes a different line in each box. It keeps a line here only if
/// the other two boxes can take the other two lines, in either order.
#[cfg_attr(optimized, inline(always))]
fn band_support<V: BoxView<N>, const N: usize>(
    view: &V,
    axis: usize,
    notes: &mut Notes<V::Word, N>,
) {
    for part in 0..N {
        let [own, next, last] =
            three!(steps => three!(line => view.triad(axis, steps, line, part)));
        unrolled!(line in 3 => {
            let (a, b) = others(line);
            notes.triads[axis][line][part] = own[line] & ((next[a] & last[b]) | (next[b] & last[a]));
        });
    }
    V::put_aside(notes);
}

/// Rule 2. A triad with only three possible digits needs them all, so they leave the parallel
/// triads. With fewer it is dead.
#[cfg_attr(optimized, inline(always))]
fn triad_needs_three<V: BoxView<N>, const N: usize>(
    axis: usize,
    notes: &mut Notes<V::Word, N>,
    findings: &mut Findings<V::Word>,
) {
    let counts = three!(line => V::three_and_four(notes.triads[axis][line]));
    findings.dead = findings.dead | !all(three!(line => counts[line].0));
    V::put_aside(notes);
    for part in 0..N {
        let lines = three!(line => notes.triads[axis][line][part]);
        let lines = confine(lines, three!(line => lines[line] & !counts[line].1));
        let bound = confine(lines, lines);
        unrolled!(line in 3 => {
            notes.triads[axis][line][part] = lines[line];
            notes.bound[axis][line][part] = bound[line];
        });
    }
    V::put_aside(notes);
}

/// Rule 3. A triad with three digits bound to it has no room for others. With four it is dead.
#[cfg_attr(optimized, inline(always))]
fn triad_holds_only_three<V: BoxView<N>, const N: usize>(
    line: usize,
    notes: &mut Notes<V::Word, N>,
    findings: &mut Findings<V::Word>,
) {
    unrolled!(axis in 2 => {
        let (full, overfull) = V::three_and_four(notes.bound[axis][line]);
        findings.dead = findings.dead | overfull;
        notes.roomy[axis][line] = !full;
        V::put_aside(notes);
    });
}

/// Rule 4. A digit bound to a mini-row and a mini-column takes the cell where they cross. Two in
/// one cell are dead.
#[cfg_attr(optimized, inline(always))]
fn placed_digits<V: BoxView<N>, const N: usize>(
    row: usize,
    notes: &mut Notes<V::Word, N>,
    findings: &mut Findings<V::Word>,
) {
    let in_row = notes.bound[0][row];
    unrolled!(column in 3 => {
        let (taken, twice) = V::one_and_two(both(in_row, &notes.bound[1][column]));
        findings.dead = findings.dead | twice;
        findings.open = findings.open | !taken;
        notes.free[row][column] = !taken;
        V::put_aside(notes);
    });
}

/// Rule 5. A cell with one candidate confines that digit to it. A cell with none is dead.
#[cfg_attr(optimized, inline(always))]
fn naked_singles<V: BoxView<N>, const N: usize>(
    row: usize,
    notes: &mut Notes<V::Word, N>,
    findings: &mut Findings<V::Word>,
) {
    let in_row = notes.triads[0][row];
    unrolled!(column in 3 => {
        let (some, several) = V::one_and_two(both(in_row, &notes.triads[1][column]));
        findings.dead = findings.dead | !some;
        notes.single[row][column] = !several;
        V::put_aside(notes);
    });
}

/// Rule 6. Projects the cells that rules 3 to 5 leave to a digit back onto its six triads. A
/// digit that two cells claim loses a whole axis, and a digit with no place is dead.
#[cfg_attr(optimized, inline(always))]
fn project<W: Word, const N: usize, const THOROUGH: bool>(
    part: usize,
    notes: &Notes<W, N>,
    free: &Cells<W>,
) -> [[W; 3]; 2] {
    let Notes { triads: [rows, columns], bound, roomy, single, .. } = notes;
    let cells = three!(r => three!(c => rows[r][part] & columns[c][part] & free[r][c]));
    let mut left = by_line(cells);
    if THOROUGH {
        let claimed = by_line(three!(r => three!(c => cells[r][c] & single[r][c])));
        unrolled!(axis in 2 => {
            let with_room = three!(line => left[axis][line] & roomy[axis][line]);
            left[axis] = confine(with_room, claimed[axis]);
        });
    }
    // A placed digit has no free cell, but it keeps its triads.
    unrolled!(axis in 2 => left[axis] = three!(line => left[axis][line] | bound[axis][line][part]));
    left
}

/// For each axis and line, whether any of its cells is set.
#[cfg_attr(optimized, inline(always))]
fn by_line<W: Word>(cells: Cells<W>) -> [[W; 3]; 2] {
    [three!(r => any(cells[r])), three!(c => any(three!(r => cells[r][c])))]
}

/// Clears each line that a claim on another line rules out.
#[cfg_attr(optimized, inline(always))]
fn confine<W: Word>(lines: [W; 3], claimed: [W; 3]) -> [W; 3] {
    three!(line => {
        let (a, b) = others(line);
        lines[line] & !(claimed[a] | claimed[b])
    })
}

#[cfg_attr(optimized, inline(always))]
fn both<W: Word, const N: usize>(mut left: [W; N], right: &[W; N]) -> [W; N] {
    unrolled!(part in N => left[part] = left[part] & right[part]);
    left
}
