//! Plus and nested chains: when a branch has nothing left to follow, other techniques are tried
//! on its working grid.
//!
//! Nesting is recursion: a [`Forcing`] search grows branches, and each of those may run another.

use std::ops::Range;

use fearless_simd::Simd;
use rustc_hash::FxHashMap;

use super::forcing::Forcing;
use super::graph::{Graph, State};
use super::ids::Ids;
use super::lemma::Lemma;
use super::linear::Linear;
use super::{Context, Stopped};
use crate::Technique::{self, *};
use crate::board::Marks;
use crate::cpu::accelerated;
use crate::step::Move;
use crate::techniques::intersections::{self, Base, Intersection};
use crate::techniques::{fish, sets};

/// The memory is emptied when it holds this many grids and lemmas, which take about 10 MB.
const MOST_REMEMBERED: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Family {
    /// Intersections, hidden pairs, naked pairs or X-wings: the first of these that has a step.
    Patterns,
    Linear,
    Forcing(Technique),
}

/// The families that a level tries, in order. The first with any step supplies all its steps.
pub(super) fn families(level: Technique) -> &'static [Family] {
    use Family::{Forcing, Linear, Patterns};
    match level {
        NestedChains => &[Patterns, Linear],
        NestedMultipleChains => &[Patterns, Linear, Forcing(MultipleChains)],
        NestedDynamicChains => &[Patterns, Forcing(DynamicChains)],
        DoublyNestedChains => &[Patterns, Forcing(DynamicChains), Forcing(NestedChains)],
        _ => &[Patterns],
    }
}

/// The techniques inside a branch.
#[derive(Default)]
pub(super) struct Inner<const W: usize> {
    /// The same working grids recur: in other branches, at the next level and in the next step.
    remembered: FxHashMap<(Ids<W>, Family), Range<usize>>,
    lemmas: Vec<Lemma<W>>,
    marks: Marks,
    marked: Ids<W>,
    intersections: Vec<Intersection>,
    moves: Vec<Move>,
    linear: Linear<W>,
    forcing: Forcing<W>,
}

impl<const W: usize> Inner<W> {
    /// Forgets all that depends on the graph's numbering.
    pub fn forget(&mut self) {
        self.remembered.clear();
        self.lemmas.clear();
        (self.marks, self.marked) = Default::default();
        self.forcing.grove.forget();
    }

    /// A family's steps in a working grid, in order.
    pub fn lemmas(
        &mut self,
        context: &Context,
        graph: &Graph<W>,
        working: &State<W>,
        family: Family,
    ) -> Result<&[Lemma<W>], Stopped> {
        if let Some(range) = self.remembered.get(&(working.alive, family)) {
            return Ok(&self.lemmas[range.clone()]);
        }
        context.poll()?;
        if self.remembered.len() + self.lemmas.len() > MOST_REMEMBERED {
            self.forget();
        }
        let first = self.lemmas.len();
        match family {
            Family::Patterns => accelerated!(context.cpu, simd => {
                self.find_patterns(simd, graph, working.alive);
                for found in &self.moves {
                    self.lemmas.push(Lemma::of_pattern(graph, found));
                }
            }),
            Family::Linear => self.linear.all(context.cpu, graph, working, &mut self.lemmas),
            Family::Forcing(technique) => {
                self.forcing.all(context, graph, working, technique, &mut self.lemmas)?
            }
        }
        self.remembered.insert((working.alive, family), first..self.lemmas.len());
        Ok(&self.lemmas[first..])
    }

    #[inline(always)]
    fn find_patterns<S: Simd>(&mut self, simd: S, graph: &Graph<W>, alive: Ids<W>) {
        let Self { marks, marked, intersections, moves, .. } = self;
        let changed = (*marked - alive) | (alive - *marked);
        marks.toggle_all(changed.iter().map(|id| graph.candidates[id]));
        *marked = alive;
        moves.clear();
        for base in [Base::Box, Base::Line] {
            intersections::find(simd, &marks.candidates, base, intersections);
            for intersection in intersections.iter() {
                moves.push(intersection.removal(&marks.candidates));
            }
        }
        if moves.is_empty() {
            sets::hidden(marks, sets::houses_with_hidden_pair(simd, marks), 2, moves);
        }
        if moves.is_empty() {
            sets::naked(marks, sets::houses_with_naked_pair(marks), 2, moves);
        }
        if moves.is_empty() {
            fish::find(marks, fish::digits_with_x_wing(simd, marks), 2, moves);
        }
    }
}
