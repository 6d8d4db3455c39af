//! Sharing state between the threads that read blocks.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// A panic on another thread ends the job anyway, so poisoning is ignored.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// State that the blocks of a [`Dataset`](crate::Dataset) use one at a time, in the order of their
/// numbers. Every block must take its turn, even after an error, or later ones would wait for ever.
#[derive(Debug, Default)]
pub struct Turns<T> {
    /// The block that is due, and the state.
    next: Mutex<(u64, T)>,
    moved: Condvar,
}

impl<T> Turns<T> {
    /// The first turn is that of block 0.
    pub fn new(state: T) -> Self {
        Self { next: Mutex::new((0, state)), moved: Condvar::new() }
    }

    /// Whether `block` could take its turn without waiting.
    pub fn is_due(&self, block: u64) -> bool {
        self.next.try_lock().is_ok_and(|next| next.0 == block)
    }

    /// Waits for the blocks before this one, and then runs `work`.
    pub fn take<R>(&self, block: u64, work: impl FnOnce(&mut T) -> R) -> R {
        let next = self.moved.wait_while(lock(&self.next), |next| next.0 != block);
        let mut next = next.unwrap_or_else(PoisonError::into_inner);
        let result = work(&mut next.1);
        next.0 += 1;
        drop(next);
        self.moved.notify_all();
        result
    }
}
