//! The tally of a stretch of depth-first search.

use crate::Outcome;

/// Guesses, split by how many solutions came before them.
///
/// Stretches searched side by side join with [`Trail::then`] into exactly the tally that one
/// sequential search would have made.
#[derive(Clone, Copy, Default)]
pub(super) struct Trail {
    /// Guesses made before the first solution, before the second, and later (never reported).
    guesses: [u32; 3],
    /// Solutions met, counted up to two.
    seen: u8,
}

impl Trail {
    #[cfg_attr(optimized, inline(always))]
    pub fn seen(&self) -> u8 {
        self.seen
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn note_guess(&mut self) {
        let guesses = &mut self.guesses[usize::from(self.seen.min(2))];
        *guesses = guesses.wrapping_add(1);
    }

    #[cfg_attr(optimized, inline(always))]
    pub fn note_solution(&mut self) {
        self.seen = (self.seen + 1).min(2);
    }

    /// This stretch followed by `later`.
    pub fn then(mut self, later: Self) -> Self {
        for (index, guesses) in later.guesses.into_iter().enumerate() {
            let total = &mut self.guesses[(usize::from(self.seen) + index).min(2)];
            *total = total.wrapping_add(guesses);
        }
        self.seen = (self.seen + later.seen).min(2);
        self
    }

    /// Writes down the guesses of a whole search.
    #[cfg_attr(optimized, inline(always))]
    pub fn report(&self, outcome: &mut Outcome) {
        let for_uniqueness = if outcome.first_only { 0 } else { self.guesses[1] };
        outcome.guesses = self.guesses[0].saturating_add(for_uniqueness);
    }
}
