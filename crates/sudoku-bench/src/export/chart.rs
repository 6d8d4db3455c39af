//! The report as an SVG chart: a dot for each timing, on a logarithmic scale.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::format::rate;
use crate::report::{Report, Scope};

const WIDTH: i32 = 860;
const LINE: i32 = 20;
const TOP: i32 = 64;
/// Where the scale starts and ends.
const LEFT: i32 = 250;
const RIGHT: i32 = WIDTH - 80;

const INK: RGBColor = RGBColor(0x24, 0x29, 0x2f);
const FAINT: RGBColor = RGBColor(0xd8, 0xde, 0xe4);
const SOLVER: RGBColor = RGBColor(0x00, 0x72, 0xb2);
const END_TO_END: RGBColor = RGBColor(0xd5, 0x5e, 0x00);

pub fn svg(report: &Report) -> Result<String> {
    let speeds = || {
        report
            .datasets
            .iter()
            .flat_map(|dataset| &dataset.timings)
            .map(|timing| timing.puzzles_per_second)
    };
    let lowest = speeds().map(|speed| speed.low.log10().floor() as i32).min().unwrap_or(0);
    let highest = speeds().map(|speed| speed.high.log10().floor() as i32 + 1).max().unwrap_or(1);
    let x = |speed: f64| {
        LEFT + (f64::from(RIGHT - LEFT) * (speed.log10() - f64::from(lowest))
            / f64::from(highest - lowest)) as i32
    };
    let bottom = TOP + LINE * (report.datasets.len() + speeds().count()) as i32;

    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (WIDTH as u32, (bottom + 2 * LINE) as u32))
        .into_drawing_area();
    let write = |text: &str, at: (i32, i32), size: u32, style: FontStyle, anchor: HPos| {
        let font =
            ("sans-serif", size, style).into_font().color(&INK).pos(Pos::new(anchor, VPos::Center));
        area.draw_text(text, &font, at)
    };
    area.fill(&WHITE)?;
    write("Puzzles per second", (16, 20), 22, FontStyle::Bold, HPos::Left)?;
    let cpu = report.machine.as_ref().map_or("", |machine| &machine.cpu);
    write(
        &format!("Medians with 95% intervals, on a logarithmic scale. {cpu}"),
        (16, 42),
        15,
        FontStyle::Normal,
        HPos::Left,
    )?;
    for power in (lowest..=highest).map(|exponent| 10f64.powi(exponent)) {
        area.draw(&PathElement::new([(x(power), TOP), (x(power), bottom)], FAINT))?;
        write(
            &rate(power).replace(".00", "").replace(".0", ""),
            (x(power), bottom + 14),
            15,
            FontStyle::Normal,
            HPos::Center,
        )?;
    }

    let mut y = TOP + LINE / 2;
    for dataset in &report.datasets {
        write(&dataset.name, (16, y), 16, FontStyle::Bold, HPos::Left)?;
        for timing in &dataset.timings {
            y += LINE;
            let (speed, colour) = (
                timing.puzzles_per_second,
                if timing.scope == Scope::Solver { SOLVER } else { END_TO_END },
            );
            write(&timing.label(), (32, y), 15, FontStyle::Normal, HPos::Left)?;
            area.draw(&PathElement::new([(LEFT, y), (x(speed.low), y)], FAINT))?;
            area.draw(&PathElement::new(
                [(x(speed.low), y), (x(speed.high), y)],
                colour.stroke_width(3),
            ))?;
            area.draw(&Circle::new((x(speed.median), y), 5, colour.filled()))?;
            write(&rate(speed.median), (x(speed.high) + 10, y), 15, FontStyle::Normal, HPos::Left)?;
        }
        y += LINE;
    }
    area.present()?;
    drop(area);
    Ok(svg)
}
