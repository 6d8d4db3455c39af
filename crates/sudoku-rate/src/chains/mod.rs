//! The techniques that follow links between candidates.

mod branch;
mod forcing;
mod graph;
mod lemma;
mod linear;
mod nested;
mod paths;
pub(crate) mod proof;

use std::sync::Arc;

use self::forcing::{Finding, Forcing};
use self::linear::Linear;
use crate::board::{ALL_DIGITS, Cells, Marks};
use crate::cpu::Cpu;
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

/// A tenth is added for each of 4, 6, 8, 12, 16, 24 and so on that `size - 2` exceeds.
fn rating_of(technique: Technique, size: u32) -> Rating {
    let bounds = (0..).map(|index| (4 + 2 * (index % 2)) << (index / 2));
    technique.base_rating().plus(bounds.take_while(|&bound: &u32| size > bound + 2).count())
}

/// The working memory of the chain techniques.
#[derive(Default)]
pub(crate) struct Chains {
    linear: Linear,
    forcing: Forcing,
    /// For each digit, the places that nishio last saw, and its best step there.
    nishios: [(Cells, Option<Finding>); 9],
}

impl Chains {
    /// The best static chain or cycle.
    pub fn linear(&mut self, marks: &Marks) -> Option<Move> {
        self.linear.best(marks)
    }

    pub fn nishio(&mut self, context: &Context, marks: &Marks) -> Result<Option<Move>, Stopped> {
        for (digit, (places, finding)) in self.nishios.iter_mut().enumerate() {
            if *places != marks.candidates[digit] {
                *finding = self.forcing.best(context, marks, Technique::Nishio, 1 << digit)?;
                *places = marks.candidates[digit];
            }
        }
        let best =
            self.nishios.iter().filter_map(|&(_, finding)| finding).min_by_key(Finding::rank);
        Ok(best.map(|finding| finding.to_move(Technique::Nishio)))
    }

    /// The best step of multiple, dynamic or nested chains.
    pub fn forcing(
        &mut self,
        context: &Context,
        marks: &Marks,
        technique: Technique,
    ) -> Result<Option<Move>, Stopped> {
        context.poll()?;
        let best = self.forcing.best(context, marks, technique, ALL_DIGITS)?;
        Ok(best.map(|finding| finding.to_move(technique)))
    }
}
