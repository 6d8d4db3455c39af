//! On a signal that ends the process: stop its children, remove its temporary files, and only then
//! die of that signal.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, Once, PoisonError};

#[cfg(unix)]
use self::unix::watch;

type LastMessage = Box<dyn FnOnce() -> String + Send>;

static LAST_MESSAGE: Mutex<Option<LastMessage>> = Mutex::new(None);

/// Set by the handler itself, so before the thread that cleans up has woken.
static IS_SIGNALLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on, Ctrl-C and its kin clean up first.
pub fn clean_up_on_signals() -> io::Result<()> {
    static ONCE: Once = Once::new();
    let mut result = Ok(());
    ONCE.call_once(|| result = watch());
    result
}

/// As [`clean_up_on_signals`], and a signal then prints `message()` on stderr. It is called on
/// another thread, and replaces any earlier message.
pub fn say_on_signal(message: impl FnOnce() -> String + Send + 'static) -> io::Result<()> {
    *LAST_MESSAGE.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(message));
    clean_up_on_signals()
}

/// Takes back the message of [`say_on_signal`].
pub fn say_nothing_on_signal() {
    *LAST_MESSAGE.lock().unwrap_or_else(PoisonError::into_inner) = None;
}

/// Never returns if Ctrl-C or the like has come. Call it before a result is made final: Ctrl-C also ends the
/// program that feeds this one, which looks just like the end of the input.
pub fn stop_if_signalled() {
    while IS_SIGNALLED.load(Ordering::SeqCst) {
        std::thread::park();
    }
}

#[cfg(not(unix))]
fn watch() -> io::Result<()> {
    Ok(())
}

#[cfg(unix)]
mod unix {
    use std::io::{self, IsTerminal};
    use std::sync::atomic::AtomicBool;
    use std::sync::{Arc, PoisonError, mpsc};
    use std::thread;
    use std::time::Duration;

    use libc::c_int;
    use signal_hook::iterator::Signals;
    use signal_hook::{flag, low_level};

    use super::{IS_SIGNALLED, LAST_MESSAGE};

    /// A terminal or a supervisor sends these to a whole pipeline. Only they set the flag, since
    /// each handler adds to the time of start-up.
    const SENT_TO_PIPELINES: [c_int; 4] =
        [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM];

    pub fn watch() -> io::Result<()> {
        // With SIGXFSZ caught, a write past the size limit fails like any other.
        if has_default_action(libc::SIGXFSZ) {
            flag::register(libc::SIGXFSZ, Arc::new(AtomicBool::new(false)))?;
        }
        let mut signals = Signals::new([0; 0])?;
        for signal in ending_signals().into_iter().filter(|&signal| has_default_action(signal)) {
            // Emulators and debuggers keep some signals for themselves.
            if signals.add_signal(signal).is_ok() && SENT_TO_PIPELINES.contains(&signal) {
                flag::register(signal, IS_SIGNALLED.clone())?;
            }
        }
        thread::Builder::new().spawn(move || signals.forever().next().map(die_of))?;
        Ok(())
    }

    /// Those that end a process by default. Left out are SIGPIPE, which Rust ignores, and the
    /// faults (SIGSEGV, SIGBUS, SIGILL, SIGFPE), after which no code can be trusted to run.
    fn ending_signals() -> Vec<c_int> {
        let mut signals = vec![
            libc::SIGABRT,
            libc::SIGALRM,
            libc::SIGHUP,
            libc::SIGINT,
            libc::SIGPROF,
            libc::SIGQUIT,
            libc::SIGSYS,
            libc::SIGTERM,
            libc::SIGTRAP,
            libc::SIGUSR1,
            libc::SIGUSR2,
            libc::SIGVTALRM,
            libc::SIGXCPU,
        ];
        #[cfg(target_os = "linux")]
        {
            signals.extend([libc::SIGIO, libc::SIGPWR, libc::SIGSTKFLT]);
            signals.extend(libc::SIGRTMIN()..=libc::SIGRTMAX());
        }
        signals
    }

    fn die_of(signal: c_int) {
        let _no_more_outputs = sudoku_io::remove_unfinished_files();
        let _no_more_runs = sudoku_bench::abandon_runs();
        say_last_message();
        // A shell stops its loop or script only if the child died of the signal.
        let _ = low_level::emulate_default_handler(signal);
        // That returns for the signals that only Linux has.
        low_level::exit(128 + signal);
    }

    /// Gives up after a second, since stderr may be a pipe that nobody reads.
    fn say_last_message() {
        let message = LAST_MESSAGE.lock().unwrap_or_else(PoisonError::into_inner).take();
        let Some(message) = message else { return };
        let (said, wait) = mpsc::channel();
        let _ = thread::Builder::new().spawn(move || {
            let clear_progress_bar = if io::stderr().is_terminal() { "\r\x1b[K" } else { "" };
            crate::tell(format_args!("{clear_progress_bar}{}", message()));
            said.send(())
        });
        let _ = wait.recv_timeout(Duration::from_secs(1));
    }

    /// `nohup` and a shell's `&` ignore some signals so that a job outlives them, and a profiler
    /// may be using another. A handler would undo that.
    #[allow(unsafe_code)]
    fn has_default_action(signal: c_int) -> bool {
        // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut current: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut current) == 0
                && current.sa_sigaction == libc::SIG_DFL
        }
    }
}
