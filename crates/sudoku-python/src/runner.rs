//! Runs the library's jobs without the GIL, and stops them for Ctrl-C.
//!
//! No thread outlives its call. A pool that did would be dead in a forked child.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use sudoku_batch::Result;

use crate::convert::job_error;

/// Taking the GIL can mean a wait, so signals are checked only this often.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// The threads that the user allows. By default there is one for each core.
pub type Threads = Option<NonZero<usize>>;

/// Those of the `allowed` threads that are `useful`.
pub fn thread_count(allowed: Threads, useful: usize) -> usize {
    if useful <= 1 {
        return 1;
    }
    allowed.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get).min(useful)
}

/// Runs `job` on the caller's thread, which checks for signals whenever the job asks whether it is
/// cancelled. Python runs their handlers on no other thread.
pub fn polling<T: Send>(
    py: Python,
    job: impl FnOnce(&(dyn Fn() -> bool + Sync)) -> Result<T> + Send,
) -> PyResult<T> {
    let (caller, raised) = (thread::current().id(), OnceLock::new());
    let last_check = Mutex::new(Instant::now());
    let is_cancelled = || {
        if thread::current().id() == caller
            && raised.get().is_none()
            && let Ok(mut last_check) = last_check.lock()
            && last_check.elapsed() > SIGNAL_INTERVAL
        {
            // A daemon thread cannot attach while the interpreter shuts down.
            if let Some(Err(error)) = Python::try_attach(|py| py.check_signals()) {
                _ = raised.set(error);
            }
            *last_check = Instant::now();
        }
        raised.get().is_some()
    };
    let made = py.detach(|| job(&is_cancelled));
    raised.into_inner().map_or_else(|| made.map_err(job_error), Err)
}

/// Runs `job` on another thread while the caller's watches for signals. That is for jobs in which the
/// caller's thread could go for long without asking: while it rates, or waits for another's long task.
pub fn watching<T: Send>(
    py: Python,
    job: impl FnOnce(&(dyn Fn() -> bool + Sync)) -> Result<T> + Send,
) -> PyResult<T> {
    polling(py, |is_cancelled| {
        let is_stopped = AtomicBool::new(false);
        let (running, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            let worker = scope.spawn(|| {
                let _running = running;
                job(&|| is_stopped.load(Relaxed))
            });
            while ended.recv_timeout(SIGNAL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                is_stopped.store(is_cancelled(), Relaxed);
            }
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })
}
