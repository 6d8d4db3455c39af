//! The techniques that follow links between candidates.

mod branch;
mod forcing;
mod graph;
mod grove;
mod ids;
mod lemma;
mod linear;
mod nested;
pub(crate) mod proof;
mod sources;
mod sweep;

use std::sync::Arc;

use self::forcing::{Finding, Forcing};
use self::graph::{Graph, State};
use self::ids::{NARROW, WIDE};
use self::linear::Linear;
use crate::board::{Cells, Layers, Marks};
use crate::cpu::{Cpu, accelerated};
use crate::step::Move;
use crate::{Rating, Technique};

/// What every search needs, whatever the position.
#[derive(Clone, Default)]
pub(crate) struct Context {
    pub cpu: Cpu,
    pub should_stop: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}

/// The caller's stop check returned true.
#[derive(Debug)]
pub(crate) struct Stopped;

impl Context {
    #[inline(always)]
    pub fn poll(&self) -> Result<(), Stopped> {
        if self.should_stop.as_ref().is_some_and(|check| check()) { Err(Stopped) } else { Ok(()) }
    }
}

/// The puzzle takes only the best step. A branch takes them all.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    Best,
    All,
}

/// The largest size that adds no more than `tenths` to a rating: 6, 8, 10, 14, 18, 26 and so on.
#[inline(always)]
fn largest_size(tenths: u8) -> usize {
    2 + ((4 + 2 * usize::from(tenths % 2)) << (tenths / 2).min(24))
}

#[inline(always)]
fn rating_of(technique: Technique, size: u32) -> Rating {
    let exceeded = (0..).take_while(|&tenths| size as usize > largest_size(tenths));
    technique.base_rating().plus(exceeded.count())
}

fn is_narrow(marks: &Marks) -> bool {
    marks.candidates.len() < 64 * NARROW
}

/// The working memory of the chain techniques.
#[derive(Default)]
pub(crate) struct Chains {
    narrow: Option<Box<Searches<NARROW>>>,
    wide: Option<Box<Searches<WIDE>>>,
}

impl Chains {
    /// The best step of a technique, where any static chain or cycle stands for them all. The
    /// techniques before it must have no step.
    pub fn find(
        &mut self,
        context: &Context,
        marks: &Marks,
        technique: Technique,
    ) -> Result<Option<Move>, Stopped> {
        context.poll()?;
        match is_narrow(marks) {
            true => self.narrow.get_or_insert_default().find(context, marks, technique),
            false => self.wide.get_or_insert_default().find(context, marks, technique),
        }
    }

    /// The victims of many of the static chains that rate up to `rating`, in the position for which
    /// [`Chains::find`] has just found a static chain or cycle.
    pub fn victims(&mut self, cpu: Cpu, marks: &Marks, rating: Rating) -> Layers {
        match is_narrow(marks) {
            true => self.narrow.get_or_insert_default().victims(cpu, rating),
            false => self.wide.get_or_insert_default().victims(cpu, rating),
        }
    }
}

#[derive(Default)]
struct Searches<const W: usize> {
    graph: Graph<W>,
    state: State<W>,
    /// The candidates that `state` has.
    candidates: Layers,
    linear: Linear<W>,
    /// For each digit, the places that nishio last saw, and its best step there.
    nishios: [(Cells, Option<Finding>); 9],
    /// Dynamic chains have their own, so that their branches last from one step to the next.
    dynamic: Forcing<W>,
    forcing: Forcing<W>,
}

impl<const W: usize> Searches<W> {
    fn find(
        &mut self,
        context: &Context,
        marks: &Marks,
        technique: Technique,
    ) -> Result<Option<Move>, Stopped> {
        if self.candidates != marks.candidates {
            accelerated!(context.cpu, _ => self.update(marks));
        }
        let (graph, state) = (&self.graph, &self.state);
        let best = match technique {
            Technique::Nishio => self.nishio(context)?,
            Technique::DynamicChains => self.dynamic.best(context, graph, state, technique)?,
            _ if technique >= Technique::MultipleChains => {
                self.forcing.best(context, graph, state, technique)?
            }
            _ => return Ok(self.linear.best(context.cpu, graph, state)),
        };
        Ok(best.map(|finding| finding.to_move(technique)))
    }

    fn victims(&mut self, cpu: Cpu, rating: Rating) -> Layers {
        self.graph.layers_of(self.linear.victims(cpu, &self.graph, &self.state, rating))
    }

    /// Follows the removals, and renumbers when a quarter of the graph has gone.
    #[inline(always)]
    fn update(&mut self, marks: &Marks) {
        let is_sequel = marks.candidates.without(&self.candidates).is_empty();
        if is_sequel && 4 * marks.candidates.len() > 3 * usize::from(self.graph.len) {
            for id in self.graph.ids_of(&self.candidates.without(&marks.candidates)).iter() {
                self.state.erase(&self.graph, id);
            }
        } else {
            self.graph.build(marks, &mut self.state);
            self.linear.forget();
            self.dynamic.grove.forget();
            self.forcing.grove.forget();
        }
        self.candidates = marks.candidates;
    }

    fn nishio(&mut self, context: &Context) -> Result<Option<Finding>, Stopped> {
        for (digit, (places, finding)) in self.nishios.iter_mut().enumerate() {
            if *places != self.candidates[digit] {
                let mut state = self.state.clone();
                state.keep_digit(&self.graph, digit);
                *finding = self.forcing.best(context, &self.graph, &state, Technique::Nishio)?;
                *places = self.candidates[digit];
            }
        }
        Ok(self.nishios.iter().filter_map(|&(_, finding)| finding).min_by_key(Finding::rank))
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;
    use crate::solver::Solver;
    use crate::step::Pattern;

    /// Runs `check` on each position of a hard puzzle in which only a chain helps.
    fn at_each_chain(mut check: impl FnMut(&Solver, &Marks)) {
        let puzzle =
            ".5...2.....8..1...7..63...5...5...3.2..1......97.4.1...8....7......6.4.86.4..7..1"
                .parse()
                .unwrap();
        let mut solver = Solver::default();
        solver.start(&puzzle, sudoku_core::solve(&puzzle).solution().unwrap());
        while solver.board.empty.exist() {
            solver.search(Rating::MIN, Rating::MAX).unwrap();
            if matches!(solver.moves[0].pattern, Pattern::Chain(_)) {
                check(&solver, &Marks::new(&solver.board.candidates));
            }
            solver.apply(1);
        }
    }

    #[test]
    fn length_adds_tenths_as_in_the_scale() {
        let largest = [6, 8, 10, 14, 18, 26, 34, 50, 66, 98, 130, 194, 258];
        for (tenths, size) in largest.into_iter().enumerate() {
            assert_eq!(rating_of(Technique::Chain, size), Rating(70).plus(tenths));
            assert_eq!(rating_of(Technique::Chain, size + 1), Rating(71).plus(tenths));
        }
    }

    #[test]
    fn fresh_wide_searches_take_the_steps_that_remembering_narrow_ones_do() {
        at_each_chain(|solver, marks| {
            let narrow = solver.moves[0];
            let wide = Searches::<WIDE>::default().find(&solver.context, marks, narrow.technique);
            assert_eq!(format!("{:?}", wide.unwrap().unwrap()), format!("{narrow:?}"));
        });
    }

    /// No puzzle that we know needs the last level, so it is asked for here. It also needs the most
    /// stack, above all with wide sets and without optimisation.
    #[test]
    fn every_level_finds_a_sound_step_in_a_small_stack() {
        let mut is_checked = false;
        let check = |solver: &Solver, marks: &Marks| {
            if solver.moves[0].technique != Technique::DynamicChains || is_checked {
                return;
            }
            is_checked = true;
            for &level in
                &Technique::ALL[Technique::DynamicChains as usize..Technique::Trial as usize]
            {
                let mut searches = Box::<Searches<WIDE>>::default();
                let found = searches.find(&solver.context, marks, level).unwrap().unwrap();
                assert!(found.removals.and(&solver.board.solution).is_empty());
                assert!(found.placement.is_none_or(|one| one == solver.board.answer(one.cell())));
                let Pattern::Chain(chain) = found.pattern else { panic!("{found:?}") };
                assert!(!proof::follow::<WIDE>(marks, chain).is_empty());
            }
        };
        thread::scope(|scope| {
            let small = thread::Builder::new().stack_size(512 << 10);
            small.spawn_scoped(scope, || at_each_chain(check)).unwrap();
        });
        assert!(is_checked);
    }
}
