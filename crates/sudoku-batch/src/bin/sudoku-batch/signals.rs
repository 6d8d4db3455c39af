//! Leaves no temporary file behind when the process is told to stop.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once, PoisonError};

use tempfile::TempDir;

static SCRATCH_FOLDER: Mutex<Option<PathBuf>> = Mutex::new(None);

/// A temporary folder that a signal also removes. A process has one at most.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> io::Result<Self> {
        clean_up_on_signals()?;
        let mut registered = SCRATCH_FOLDER.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = tempfile::Builder::new().prefix("sudoku-batch-").tempdir()?;
        *registered = Some(folder.path().to_owned());
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

/// From now on Ctrl-C and its kin remove temporary files, and exit with 128 plus their number.
pub fn clean_up_on_signals() -> io::Result<()> {
    static ONCE: Once = Once::new();
    let mut result = Ok(());
    ONCE.call_once(|| result = watch());
    result
}

#[cfg(unix)]
fn watch() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

    let hang_up = (!is_ignored(SIGHUP)).then_some(SIGHUP);
    let mut signals = signal_hook::iterator::Signals::new(
        [SIGINT, SIGTERM, SIGQUIT, SIGXFSZ].into_iter().chain(hang_up),
    )?;
    std::thread::Builder::new().spawn(move || {
        // With SIGXFSZ caught, a write past the size limit fails like any other.
        if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
            let _no_more_outputs = sudoku_io::remove_unfinished_files();
            let scratch = SCRATCH_FOLDER.lock().unwrap_or_else(PoisonError::into_inner);
            let _ = scratch.as_ref().map(std::fs::remove_dir_all);
            signal_hook::low_level::exit(128 + signal);
        }
    })?;
    Ok(())
}

#[cfg(not(unix))]
fn watch() -> io::Result<()> {
    Ok(())
}

/// `nohup` ignores SIGHUP so that a job outlives its terminal. A handler would undo that.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}
