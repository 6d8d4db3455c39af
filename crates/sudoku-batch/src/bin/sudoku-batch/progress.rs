//! The progress bar, drawn on stderr when that is a terminal.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use sudoku_batch::Counted;

use crate::format::{Count, rate};
use crate::signals::{say_nothing_on_signal, say_on_signal};

pub struct Progress {
    bar: ProgressBar,
    is_counting: AtomicBool,
    /// It is hidden for the sake of rows on the terminal, and appears only while a count holds them up.
    is_between_rows: bool,
}

impl Progress {
    /// With a `length` it shows the time left. It is cleared when dropped.
    pub fn new(is_wanted: bool, length: Option<u64>) -> Self {
        let bar = if is_wanted { ProgressBar::no_length() } else { ProgressBar::hidden() };
        if !bar.is_hidden() {
            set_length(&bar, length);
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Self {
            bar: bar.with_finish(ProgressFinish::AndClear),
            is_counting: false.into(),
            is_between_rows: false,
        }
    }

    /// For rows that go to the terminal, where they show the progress and a bar would garble them.
    pub fn between_rows() -> Self {
        Self { is_between_rows: true, ..Self::new(false, None) }
    }

    pub fn show_rows(&self, done: sudoku_batch::Progress) {
        if self.is_counting.swap(false, Relaxed) {
            say_nothing_on_signal();
        }
        if self.bar.length() != done.length && !self.bar.is_hidden() {
            set_length(&self.bar, done.length);
        }
        self.show(done.position, || {
            let per_second = done.rows as f64 / self.bar.elapsed().as_secs_f64();
            format!("{} puzzles, {}/s", Count(done.rows), rate(per_second))
        });
    }

    /// Shows how far a long count has come, and has Ctrl-C say so too.
    pub fn show_count(&self, Counted { file, line, solutions, is_writing }: Counted) {
        let so_far = format!("{file}:{line}: at least {} solutions", Count(solutions));
        let last_words = format!("{so_far}; stopped before the end");
        // Signals were set up with the output, so this cannot fail.
        _ = say_on_signal(|| last_words);
        self.is_counting.store(true, Relaxed);
        if self.is_between_rows && is_writing {
            self.bar.finish_and_clear();
            self.bar.set_draw_target(ProgressDrawTarget::hidden());
        } else if self.is_between_rows && self.bar.is_hidden() {
            self.bar.reset();
            set_length(&self.bar, None);
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        } else if self.bar.length().is_some() && !self.bar.is_hidden() {
            set_length(&self.bar, None);
        }
        self.show(0, || so_far);
    }

    pub fn show(&self, position: u64, message: impl FnOnce() -> String) {
        if !self.bar.is_hidden() {
            self.bar.set_position(position);
            self.bar.set_message(message());
        }
    }

    /// Runs `print` with the bar out of the way.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }
}

fn set_length(bar: &ProgressBar, length: Option<u64>) {
    let template = match length {
        Some(_) => "{wide_bar} {percent:>3}%  {msg}  {eta} left",
        None => "{spinner} {msg}  {elapsed}",
    };
    bar.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
    length.map_or_else(|| bar.unset_length(), |length| bar.set_length(length));
}
