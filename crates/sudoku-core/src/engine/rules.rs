//! The deduction rules: one box step, written once for every instruction set and for both the
//! batch and the single search.
//!
//! The state is one bit for each triad and digit: "this digit may lie in this triad". Each rule
//! only clears bits, and a contradiction stays one whatever else is cleared. So repeating the
//! step ends in the same state, or dead, in whatever order the boxes and rules are taken. That is
//! why guess counts do not depend on the backend or the batch.

use super::word::{Word, any, others, three, unrolled};

/// A set of digits for each of a box's three parallel triads, in `N` words a set.
pub(super) type Triads<W, const N: usize> = [[W; N]; 3];

/// How the rules see the boxes that they work on.
///
/// A set of digits takes `N` words: nine in the batch search, where a word holds one digit of many
/// puzzles, and one in the single search, where it holds all digits of all boxes.
pub(super) trait BoxView<const N: usize> {
    type Word: Word;

    /// Part of the digits of a triad in the box `steps` along the band (0: the box itself).
    fn triad(&self, axis: usize, steps: usize, line: usize, part: usize) -> Self::Word;

    fn set_triad(&mut self, axis: usize, line: usize, part: usize, digits: Self::Word);

    /// Marks a point across which the compiler should keep no triads in registers.
    #[cfg_attr(optimized, inline(always))]
    fn end_phase() {}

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
    /// Some digit is not placed.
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

/// A value for each cell of a box, by row and column.
type Cells<W> = [[W; 3]; 3];

/// Applies the rules to one box.
///
/// Unless `THOROUGH`, it skips rules 3 and 5, which cost the most for what they clear. Its
/// findings then prove nothing.
#[cfg_attr(optimized, inline(always))]
pub(super) fn step<V: BoxView<N>, const N: usize, const THOROUGH: bool>(
    view: &mut V,
    findings: &mut Findings<V::Word>,
) {
    unrolled!(axis in 2 => {
        let mut triads = band_support(view, axis);
        triad_needs_three::<V, N>(&mut triads, findings);
        if THOROUGH {
            triad_holds_only_three::<V, N>(&mut triads, findings);
        }
        unrolled!(part in N => store(view, axis, part, three!(line => triads[line][part]), findings));
        V::end_phase();
    });
    let taken = placed_digits::<V, N>(&load(view, 0), &load(view, 1), findings);
    V::end_phase();
    let single = match THOROUGH {
        true => Some(naked_singles::<V, N>(&load(view, 0), &load(view, 1), findings)),
        false => None,
    };
    V::end_phase();
    unrolled!(part in N => {
        let rows = three!(line => view.triad(0, 0, line, part));
        let columns = three!(line => view.triad(1, 0, line, part));
        let after = project([rows, columns], &taken, single.as_ref(), findings);
        unrolled!(axis in 2 => store(view, axis, part, after[axis], findings));
        V::end_phase();
    });
}

#[cfg_attr(optimized, inline(always))]
fn load<V: BoxView<N>, const N: usize>(view: &V, axis: usize) -> Triads<V::Word, N> {
    let mut triads = [[view.triad(axis, 0, 0, 0); N]; 3];
    unrolled!(line in 3 => unrolled!(part in N => triads[line][part] = view.triad(axis, 0, line, part)));
    triads
}

#[cfg_attr(optimized, inline(always))]
fn store<V: BoxView<N>, const N: usize>(
    view: &mut V,
    axis: usize,
    part: usize,
    lines: [V::Word; 3],
    findings: &mut Findings<V::Word>,
) {
    unrolled!(line in 3 => {
        findings.changed = findings.changed | (lines[line] ^ view.triad(axis, 0, line, part));
        view.set_triad(axis, line, part, lines[line]);
    });
}

/// Rule 1. In a band, a digit takes a different line in each box. It keeps a line here only if
/// the other two boxes can take the other two lines, in either order.
#[cfg_attr(optimized, inline(always))]
fn band_support<V: BoxView<N>, const N: usize>(view: &V, axis: usize) -> Triads<V::Word, N> {
    let mut triads = [[view.triad(axis, 0, 0, 0); N]; 3];
    unrolled!(part in N => {
        let [own, next, last] = three!(steps => three!(line => view.triad(axis, steps, line, part)));
        unrolled!(line in 3 => {
            let (a, b) = others(line);
            triads[line][part] = own[line] & ((next[a] & last[b]) | (next[b] & last[a]));
        });
    });
    triads
}

/// Rule 2. A triad with only three possible digits needs them all, so they leave the parallel
/// triads. With fewer it is dead.
#[cfg_attr(optimized, inline(always))]
fn triad_needs_three<V: BoxView<N>, const N: usize>(
    triads: &mut Triads<V::Word, N>,
    findings: &mut Findings<V::Word>,
) {
    let counts = three!(line => V::three_and_four(triads[line]));
    findings.dead = findings.dead | any(three!(line => !counts[line].0));
    unrolled!(part in N => {
        let needed = three!(line => triads[line][part] & !counts[line].1);
        unrolled!(line in 3 => {
            let (a, b) = others(line);
            triads[line][part] = triads[line][part] & !(needed[a] | needed[b]);
        });
    });
}

/// Rule 3. A triad with three digits bound to it has no room for others. With four it is dead.
#[cfg_attr(optimized, inline(always))]
fn triad_holds_only_three<V: BoxView<N>, const N: usize>(
    triads: &mut Triads<V::Word, N>,
    findings: &mut Findings<V::Word>,
) {
    unrolled!(line in 3 => {
        let bound = bound_digits(triads, line);
        let (full, overfull) = V::three_and_four(bound);
        findings.dead = findings.dead | overfull;
        unrolled!(part in N => {
            triads[line][part] = triads[line][part] & (bound[part] | !full);
        });
    });
}

/// The digits that both parallel triads exclude.
#[cfg_attr(optimized, inline(always))]
fn bound_digits<W: Word, const N: usize>(triads: &Triads<W, N>, line: usize) -> [W; N] {
    let (a, b) = others(line);
    let mut bound = triads[line];
    unrolled!(part in N => {
        bound[part] = !(triads[a][part] | triads[b][part]);
    });
    bound
}

#[cfg_attr(optimized, inline(always))]
fn both<W: Word, const N: usize>(mut left: [W; N], right: &[W; N]) -> [W; N] {
    unrolled!(part in N => {
        left[part] = left[part] & right[part];
    });
    left
}

/// Rule 4. A digit bound to a mini-row and a mini-column takes the cell where they cross. Two in
/// one cell are dead. Returns the cells taken.
#[cfg_attr(optimized, inline(always))]
fn placed_digits<V: BoxView<N>, const N: usize>(
    rows: &Triads<V::Word, N>,
    columns: &Triads<V::Word, N>,
    findings: &mut Findings<V::Word>,
) -> Cells<V::Word> {
    let in_column = three!(column => bound_digits(columns, column));
    three!(row => {
        let in_row = bound_digits(rows, row);
        three!(column => {
            let (taken, twice) = V::one_and_two(both(in_row, &in_column[column]));
            findings.dead = findings.dead | twice;
            taken
        })
    })
}

/// Rule 5. A cell with one candidate confines that digit to it. A cell with none is dead. Returns
/// the cells with no choice.
#[cfg_attr(optimized, inline(always))]
fn naked_singles<V: BoxView<N>, const N: usize>(
    rows: &Triads<V::Word, N>,
    columns: &Triads<V::Word, N>,
    findings: &mut Findings<V::Word>,
) -> Cells<V::Word> {
    three!(row => three!(column => {
        let (some, several) = V::one_and_two(both(rows[row], &columns[column]));
        findings.dead = findings.dead | !some;
        !several
    }))
}

/// Rule 6. Projects the cells that rules 4 and 5 leave to a digit back onto its six triads. A
/// digit that two cells claim loses a whole axis, and a digit with no place is dead.
#[cfg_attr(optimized, inline(always))]
fn project<W: Word>(
    [rows, columns]: [[W; 3]; 2],
    taken: &Cells<W>,
    single: Option<&Cells<W>>,
    findings: &mut Findings<W>,
) -> [[W; 3]; 2] {
    let open = W::majority(rows) | W::majority(columns);
    let mut rows_left =
        three!(r => rows[r] & (!open | any(three!(c => columns[c] & !taken[r][c]))));
    let mut columns_left =
        three!(c => columns[c] & (!open | any(three!(r => rows[r] & !taken[r][c]))));
    if let Some(single) = single {
        let claims = three!(r => three!(c => rows[r] & columns[c] & single[r][c]));
        rows_left = confine(rows_left, three!(r => any(claims[r])));
        columns_left = confine(columns_left, three!(c => any(three!(r => claims[r][c]))));
    }
    findings.open = findings.open | open;
    findings.dead = findings.dead | !(any(rows_left) & any(columns_left));
    [rows_left, columns_left]
}

/// Clears each line that a claim on another line rules out.
#[cfg_attr(optimized, inline(always))]
fn confine<W: Word>(lines: [W; 3], claimed: [W; 3]) -> [W; 3] {
    three!(line => {
        let (a, b) = others(line);
        lines[line] & !(claimed[a] | claimed[b])
    })
}
