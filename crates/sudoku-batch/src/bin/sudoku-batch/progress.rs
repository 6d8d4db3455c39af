//! The progress bar, drawn on stderr when that is a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::format::{Count, rate};

pub struct Progress(ProgressBar);

impl Progress {
    /// With a `length` it shows the time left. It is cleared when dropped.
    pub fn new(is_wanted: bool, length: Option<u64>) -> Self {
        let bar = if is_wanted { ProgressBar::no_length() } else { ProgressBar::hidden() };
        if !bar.is_hidden() {
            set_length(&bar, length);
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Self(bar.with_finish(ProgressFinish::AndClear))
    }

    pub fn show_rows(&self, done: sudoku_batch::Progress) {
        if self.0.length() != done.length && !self.0.is_hidden() {
            set_length(&self.0, done.length);
        }
        self.show(done.position, || {
            let per_second = done.rows as f64 / self.0.elapsed().as_secs_f64();
            format!("{} puzzles, {}/s", Count(done.rows), rate(per_second))
        });
    }

    pub fn show(&self, position: u64, message: impl FnOnce() -> String) {
        if !self.0.is_hidden() {
            self.0.set_position(position);
            self.0.set_message(message());
        }
    }

    /// Runs `print` with the bar out of the way.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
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
