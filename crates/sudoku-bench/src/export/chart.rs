//! The report as an SVG chart: a dot for each timing, on a logarithmic scale.

use std::ops::RangeInclusive;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::tables::grouped;
use crate::format::{duration, rate};
use crate::report::{Report, Scope, Timing};

const LINE: i32 = 20;
const TOP: i32 = 64;
const MARGIN: i32 = 16;
const PLOT_WIDTH: i32 = 540;

/// The viewer chooses the font, so text is given this generous width for each column it takes.
const COLUMN: i32 = 8;
/// A longer label loses its start, which in a path says the least.
const MOST_LABEL_COLUMNS: usize = 40;

const INK: RGBColor = RGBColor(0x24, 0x29, 0x2f);
const FAINT: RGBColor = RGBColor(0xd8, 0xde, 0xe4);
const SOLVER: RGBColor = RGBColor(0x00, 0x72, 0xb2);
const PROCESS: RGBColor = RGBColor(0xd5, 0x5e, 0x00);
const PEER: RGBColor = RGBColor(0x57, 0x60, 0x6a);

type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// The chart, as the text of an SVG file.
pub fn svg(report: &Report) -> String {
    let timings = || report.datasets.iter().flat_map(|dataset| &dataset.timings);
    let names = report.datasets.iter().map(|dataset| dataset.name.clone());
    let labels = names.chain(timings().map(|timing| timing.subject.label()));
    let left = 3 * MARGIN + widest(labels.map(|label| shortened(&label)));
    let power = |speed: f64| speed.log10().floor() as i32;
    let lowest = timings().map(|timing| power(timing.puzzles_per_second.low)).min();
    let highest = timings().map(|timing| power(timing.puzzles_per_second.high) + 1).max();
    let scale = Scale { left, powers: lowest.unwrap_or(0)..=highest.unwrap_or(1) };

    let ends = timings().map(|timing| {
        scale.x(timing.puzzles_per_second.high) + widest([caption(timing)].into_iter())
    });
    let width = ends.fold(left + PLOT_WIDTH, i32::max) + 2 * MARGIN;
    let bottom = TOP + LINE * (report.datasets.len() + timings().count()) as i32;

    let mut svg = String::new();
    let size = (width as u32, (bottom + 2 * LINE) as u32);
    let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    Chart { area, scale, bottom }.draw(report).expect("drawing into a string cannot fail");
    svg
}

struct Scale {
    left: i32,
    /// The powers of ten at its two ends.
    powers: RangeInclusive<i32>,
}

impl Scale {
    fn x(&self, speed: f64) -> i32 {
        let (lowest, highest) = (f64::from(*self.powers.start()), f64::from(*self.powers.end()));
        self.left + (f64::from(PLOT_WIDTH) * (speed.log10() - lowest) / (highest - lowest)) as i32
    }
}

struct Chart<'a> {
    area: DrawingArea<SVGBackend<'a>, Shift>,
    scale: Scale,
    bottom: i32,
}

impl Chart<'_> {
    fn draw(self, report: &Report) -> Drawn {
        self.area.fill(&WHITE)?;
        self.write("Puzzles per second", (MARGIN, 20), 22, FontStyle::Bold, HPos::Left)?;
        let cpu = report.machine.as_ref().map_or("", |machine| &machine.cpu);
        let method = format!("Medians with 95% intervals, on a logarithmic scale. {cpu}");
        self.write(&method, (MARGIN, 42), 15, FontStyle::Normal, HPos::Left)?;
        for power in self.scale.powers.clone() {
            let x = self.scale.x(10f64.powi(power));
            self.area.draw(&PathElement::new([(x, TOP), (x, self.bottom)], FAINT))?;
            self.write(&tick(power), (x, self.bottom + 14), 15, FontStyle::Normal, HPos::Center)?;
        }
        let mut y = TOP + LINE / 2;
        for dataset in &report.datasets {
            self.write(&shortened(&dataset.name), (MARGIN, y), 16, FontStyle::Bold, HPos::Left)?;
            for timing in &dataset.timings {
                y += LINE;
                self.draw_timing(timing, y)?;
            }
            y += LINE;
        }
        self.area.present()
    }

    fn draw_timing(&self, timing: &Timing, y: i32) -> Drawn {
        let colour = match (&timing.subject.peer, timing.subject.scope) {
            (Some(_), _) => PEER,
            (None, Scope::Solver) => SOLVER,
            (None, _) => PROCESS,
        };
        let speed = timing.puzzles_per_second;
        let [low, median, high] = [speed.low, speed.median, speed.high].map(|it| self.scale.x(it));
        let label = shortened(&timing.subject.label());
        self.write(&label, (2 * MARGIN, y), 15, FontStyle::Normal, HPos::Left)?;
        self.area.draw(&PathElement::new([(self.scale.left, y), (low, y)], FAINT))?;
        self.area.draw(&PathElement::new([(low, y), (high, y)], colour.stroke_width(3)))?;
        self.area.draw(&Circle::new((median, y), 5, colour.filled()))?;
        self.write(&caption(timing), (high + 10, y), 15, FontStyle::Normal, HPos::Left)
    }

    fn write(&self, text: &str, at: (i32, i32), size: u32, style: FontStyle, end: HPos) -> Drawn {
        let font = ("sans-serif", size, style).into_font().color(&INK);
        self.area.draw_text(text, &font.pos(Pos::new(end, VPos::Center)), at)
    }
}

/// The rate, and whatever qualifies it.
fn caption(timing: &Timing) -> String {
    let bound = if timing.abandoned > 0 { "at least " } else { "" };
    let parts = [
        Some(timing.rate_text()),
        timing.time_over_ours.map(|ratio| format!("{bound}{}x our time", grouped(ratio.median))),
        timing.startup_seconds.map(|seconds| format!("start-up {}", duration(seconds))),
        timing.shortened.then(|| "in part".into()),
        timing.interval().is_none().then(|| "too few runs".into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

/// Such as `0.1`, `10 k` or `1 M`.
fn tick(power: i32) -> String {
    match power {
        ..0 => 10f64.powi(power).to_string(),
        _ => rate(10f64.powi(power)).replace(".00", "").replace(".0", ""),
    }
}

fn widest(texts: impl Iterator<Item = String>) -> i32 {
    COLUMN * texts.map(|text| text.width()).max().unwrap_or(0) as i32
}

fn shortened(label: &str) -> String {
    if label.width() <= MOST_LABEL_COLUMNS {
        return label.to_owned();
    }
    let mut columns = 0;
    let first_left_out = label.char_indices().rfind(|&(_, character)| {
        columns += character.width().unwrap_or(0);
        columns >= MOST_LABEL_COLUMNS
    });
    let start = first_left_out.map_or(0, |(index, character)| index + character.len_utf8());
    format!("…{}", &label[start..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_label_keeps_its_end() {
        assert_eq!(shortened("short.csv"), "short.csv");
        assert_eq!(shortened(&("a/".repeat(50) + "b.csv")), format!("…{}b.csv", "a/".repeat(17)));
        assert_eq!(shortened(&"数".repeat(30)), format!("…{}", "数".repeat(19)));
    }

    #[test]
    fn ticks_have_no_spare_zeros() {
        assert_eq!([-2, 0, 1, 4, 6].map(tick), ["0.01", "1", "10", "10 k", "1 M"]);
    }
}
