//! A book's HTML. Each grid is inline SVG, so it prints sharp at any size.

use std::fmt::{self, Formatter};

use html_escape::encode_text;
use sudoku_core::{Cell, Grid};

use super::{Book, Entry};

const PUZZLES_ON_A_SHEET: usize = 6;
const SOLUTIONS_ON_A_SHEET: usize = 12;

/// The page needs no script and loads nothing, and its policy says so.
const HEAD: &str = r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">"#;

/// The lines of every grid, whose cells are 10 units wide.
const LINES: &str = r#"<svg class="lines" aria-hidden="true"><g id="lines" fill="none" stroke="black">
<path stroke="gray" stroke-width=".2" d="M10 0v90M20 0v90M40 0v90M50 0v90M70 0v90M80 0v90M0 10h90M0 20h90M0 40h90M0 50h90M0 70h90M0 80h90"/>
<path stroke-width=".7" d="M30 0v90M60 0v90M0 30h90M0 60h90M0 0h90v90h-90z"/>
</g></svg>"#;

impl fmt::Display for Book {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (title, style) = (encode_text(&self.title), include_str!("style.css"));
        writeln!(f, "{HEAD}\n<title>{title}</title>\n<style>\n{style}</style>\n<body>\n{LINES}")?;
        let numbered: Vec<(usize, &Entry)> = (1..).zip(&self.entries).collect();
        for (kind, on_a_sheet) in
            [("Puzzles", PUZZLES_ON_A_SHEET), ("Solutions", SOLUTIONS_ON_A_SHEET)]
        {
            for sheet in numbered.chunks(on_a_sheet) {
                let class = kind.to_lowercase();
                writeln!(f, r#"<section class="{class}">"#)?;
                writeln!(f, "<header><h1>{title}</h1><span>{kind}</span></header>")?;
                for &(number, entry) in sheet {
                    let solution = entry.appraisal.solution.filter(|_| kind == "Solutions");
                    figure(f, number, entry, solution.as_ref())?;
                }
                writeln!(f, "</section>")?;
            }
        }
        writeln!(f, "</body>\n</html>")
    }
}

fn figure(f: &mut Formatter, number: usize, entry: &Entry, solution: Option<&Grid>) -> fmt::Result {
    let (caption, remark) = (encode_text(&entry.caption), encode_text(entry.appraisal.remark));
    write!(
        f,
        "<figure><figcaption><b>{number}</b><span>{caption}</span><i>{remark}</i></figcaption>"
    )?;
    write!(f, r##"<svg viewBox="-1 -1 92 92"><use href="#lines"/>"##)?;
    digits(f, "given", entry.puzzle.givens())?;
    if let Some(solution) = solution {
        let is_empty = |&(cell, _): &(Cell, u8)| entry.puzzle.digits()[cell.index()] == 0;
        digits(f, "found", solution.givens().filter(is_empty))?;
    }
    writeln!(f, "</svg></figure>")
}

/// One element for all of the digits, with a place for each.
fn digits(
    f: &mut Formatter,
    class: &str,
    digits: impl Iterator<Item = (Cell, u8)> + Clone,
) -> fmt::Result {
    write!(f, r#"<text class="{class}" x=""#)?;
    digits.clone().try_for_each(|(cell, _)| write!(f, "{} ", 10 * cell.column() + 5))?;
    write!(f, r#"" y=""#)?;
    digits.clone().try_for_each(|(cell, _)| write!(f, "{}.4 ", 10 * cell.row() + 7))?;
    write!(f, r#"">"#)?;
    digits.into_iter().try_for_each(|(_, digit)| write!(f, "{digit}"))?;
    write!(f, "</text>")
}
