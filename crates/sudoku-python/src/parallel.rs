//! Runs work on several threads, without the GIL, and stops for Ctrl-C.
//!
//! The threads live for one call. A pool that outlived it would be dead in a forked child.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::prelude::*;

/// Taking the GIL can mean a wait, so signals are checked only this often.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// Below this many rows, starting a thread costs more than it saves on easy puzzles.
const FEWEST_ROWS_PER_THREAD: usize = 256;

/// How many threads to use for `rows`.
pub fn thread_count(asked: Option<NonZero<usize>>, rows: usize) -> usize {
    match rows / FEWEST_ROWS_PER_THREAD {
        0 | 1 => 1,
        useful => asked
            .or_else(|| thread::available_parallelism().ok())
            .map_or(1, NonZero::get)
            .min(useful),
    }
}

/// Calls `work` on each of `threads`. It should return soon after its argument gives false.
pub fn on_threads(
    py: Python,
    threads: usize,
    work: impl Fn(&mut dyn FnMut() -> bool) + Sync,
) -> PyResult<()> {
    let is_stopped = AtomicBool::new(false);
    py.detach(|| {
        let (mut signal, mut last_check) = (Ok(()), Instant::now());
        // Python runs signal handlers only on the main thread, so the caller's does the checking.
        let mut keep_going = || {
            if signal.is_ok() && last_check.elapsed() > SIGNAL_INTERVAL {
                (signal, last_check) = (Python::attach(|py| py.check_signals()), Instant::now());
                is_stopped.store(signal.is_err(), Relaxed);
            }
            signal.is_ok()
        };
        thread::scope(|scope| {
            let (running, all_done) = std::sync::mpsc::channel::<()>();
            for running in (1..threads).map(|_| running.clone()) {
                scope.spawn(|| {
                    work(&mut || !is_stopped.load(Relaxed));
                    drop(running);
                });
            }
            drop(running);
            work(&mut keep_going);
            while all_done.recv_timeout(SIGNAL_INTERVAL)
                == Err(std::sync::mpsc::RecvTimeoutError::Timeout)
            {
                keep_going();
            }
        });
        signal
    })
}

/// Shares out `jobs`. Each thread gives its jobs to a worker of its own.
pub fn for_each<J, W: FnMut(J)>(
    py: Python,
    threads: usize,
    jobs: impl Iterator<Item = J> + Send,
    new_worker: impl Fn() -> W + Sync,
) -> PyResult<()> {
    let jobs = Mutex::new(jobs);
    let next_job = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    on_threads(py, threads, |keep_going| {
        let mut worker = new_worker();
        while keep_going()
            && let Some(job) = next_job()
        {
            worker(job);
        }
    })
}

/// Runs `job` without the GIL. It should return soon after its argument gives true.
pub fn interruptible<T: Send>(
    py: Python,
    job: impl FnOnce(&(dyn Fn() -> bool + Sync)) -> T + Send,
) -> PyResult<T> {
    let (is_cancelled, caller) = (AtomicBool::new(false), thread::current());
    let result = Mutex::new(None);
    thread::scope(|scope| {
        let worker = scope.spawn(|| {
            let made = job(&|| is_cancelled.load(Relaxed));
            *result.lock().unwrap_or_else(PoisonError::into_inner) = Some(made);
            caller.unpark();
        });
        loop {
            py.detach(|| thread::park_timeout(SIGNAL_INTERVAL));
            if let Some(made) = result.lock().unwrap_or_else(PoisonError::into_inner).take() {
                return Ok(made);
            }
            py.check_signals().inspect_err(|_| is_cancelled.store(true, Relaxed))?;
            assert!(!worker.is_finished() || result.lock().is_ok_and(|made| made.is_some()));
        }
    })
}
