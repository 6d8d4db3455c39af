//! Finds the columns of a table, and which hold the puzzles and the answers, from its first rows.

use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;

use super::arrays::is_number;
use super::block::{Block, cells_of, fill};
use super::native::{Native, Storage};
use super::nested::Opener;
use super::numbers::{Numbering, grid_shape};
use super::view::{View, value_type};
use crate::dialect::{Dialect, ReadOptions};
use crate::error::{Cause, MAX_COLUMNS, Stop};
use crate::layout::{Column, ColumnType, Content, Layout, Spread};
use crate::rows::{Origin, Rows, TypedColumns};
use crate::scan::parse_cell;
use crate::sniff::{Census, choose_columns, find_spreads};
use crate::text::excerpt;

/// How many rows to judge by: as many as that much text would hold.
pub(crate) fn sample_rows(options: &ReadOptions) -> usize {
    (options.sniff.unwrap_or(0) / 82).clamp(256, 1 << 20)
}

fn column(name: &str, native: Native) -> Column {
    let (value_type, blank) = match native.storage {
        Storage::Value => (value_type(native.field().data_type()), b'.'),
        Storage::Lists(..) | Storage::Spread(_) => (ColumnType::Grid, b'0'),
        Storage::Member(..) => (ColumnType::Json, b'.'),
    };
    let spread = matches!(native.storage, Storage::Spread(_)).then(|| Spread {
        names: native.fields().iter().map(|field| field.name().clone()).collect(),
        blank: b"0".into(),
    });
    let named = Column::new(name, native.index + 1, value_type);
    Column { blank, spread, native_type: Some(Arc::new(native)), ..named }
}

/// The first field of each grid that has a field for each cell.
fn spreads(sample: &RecordBatch, options: &ReadOptions) -> Result<Vec<usize>, Cause> {
    if sample.num_columns() < 81 {
        return Ok(Vec::new());
    }
    let views = sample
        .columns()
        .iter()
        .map(|array| is_number(array.data_type()).then(|| View::new(array)).transpose());
    let views = views.collect::<Result<Vec<_>, _>>()?;
    let names: Vec<String> =
        sample.schema_ref().fields().iter().map(|field| field.name().clone()).collect();
    let cell = |row: usize, field: usize| {
        let text = views[field].as_ref()?.value(row).text();
        parse_cell(&text).or(matches!(&text[..], b"10" | b"10.0").then_some(10))
    };
    find_spreads(sample.num_rows().min(64), cell, &names, false, options)
}

/// The name and storage of each column. Any numbering is still to be found.
fn natives(sample: &RecordBatch, options: &ReadOptions) -> Result<Vec<(String, Native)>, Cause> {
    let (spreads, mut natives, mut index) = (spreads(sample, options)?, Vec::new(), 0);
    while let Some(field) = sample.schema_ref().fields().get(index) {
        let native = |storage: Storage| Native { schema: sample.schema(), index, storage };
        let lists = grid_shape(field.data_type())
            .map(|shape| native(Storage::Lists(Numbering::Plain, shape)));
        let cells = lists.as_ref().map(|lists| cells_of(sample, lists)).transpose()?.flatten();
        if spreads.contains(&index) {
            natives.push((String::new(), native(Storage::Spread(Numbering::Plain))));
            index += 80;
        } else if let Some(lists) =
            lists.filter(|_| cells.is_some_and(|(cells, _)| cells.look_like_grids()))
        {
            natives.push((field.name().clone(), lists));
        } else if let Some((opener, names)) = Opener::learn(field.name(), sample.column(index))? {
            let opener = Arc::new(opener);
            let member = |(name, member)| (name, native(Storage::Member(opener.clone(), member)));
            natives.extend(names.into_iter().zip(0..).map(member));
        } else {
            natives.push((field.name().clone(), native(Storage::Value)));
        }
        index += 1;
    }
    Ok(natives)
}

/// Gives each column of numbers its numbering. Returns the columns where that is a guess.
fn number(
    natives: &mut [(String, Native)],
    sample: &RecordBatch,
    options: &ReadOptions,
) -> Result<Vec<usize>, Cause> {
    let mut shown = Vec::new();
    for (index, (_, native)) in natives.iter().enumerate() {
        shown.extend(cells_of(sample, native)?.map(|(cells, _)| (index, cells.numbering())));
    }
    let has_plus_one = shown.iter().any(|(_, shown)| *shown == Some(Numbering::PlusOne));
    let mut guesses = Vec::new();
    for (index, shown) in shown {
        let chosen = match (options.plus_one, shown) {
            (Some(true), _) => Numbering::PlusOne,
            (Some(false), None | Some(Numbering::PlusOne)) => Numbering::Plain,
            (_, Some(shown)) => shown,
            (None, None) if has_plus_one => Numbering::PlusOne,
            (None, None) => {
                guesses.push(index);
                Numbering::Plain
            }
        };
        if let Storage::Lists(numbering, _) | Storage::Spread(numbering) =
            &mut natives[index].1.storage
        {
            *numbering = chosen;
        }
    }
    Ok(guesses)
}

/// The layout of a table that starts with `sample`. `format` describes it.
pub(crate) fn find_layout(
    format: &str,
    sample: &RecordBatch,
    options: &ReadOptions,
) -> Result<Layout, Stop> {
    let mut natives = natives(sample, options)?;
    if natives.is_empty() {
        return Err(Cause::NoPuzzles("the table has no columns".into()).into());
    } else if natives.len().max(sample.num_columns()) > MAX_COLUMNS {
        return Err(Cause::TooManyColumns.into());
    }
    let guesses = number(&mut natives, sample, options)?;
    let mut columns: Vec<Column> =
        natives.into_iter().map(|(name, native)| column(&name, native)).collect();
    let mut number = 1;
    for column in &mut columns {
        column.number = number;
        number += column.width();
    }

    let (block, mut censuses) =
        (Block::new(sample.clone(), &columns)?, vec![Census::default(); columns.len()]);
    for (column, census) in censuses.iter_mut().enumerate() {
        (0..sample.num_rows()).for_each(|row| census.add(block.value(row, column)));
    }
    let mut layout = choose_columns(Dialect::Typed(format.into()), columns, &censuses, options)?;
    if guesses.contains(&layout.puzzle) {
        let doubt = "the values do not show whether 1 is a one or, as in HRM's datasets, a blank; \
            choose with --no-plus-one or --plus-one";
        return Err(Cause::Unclear(doubt.into()).into());
    }
    for column in &mut layout.columns {
        let Some(numbering) = Native::of(column).and_then(Native::numbering) else { continue };
        (column.blank, column.content) = (b'0', Content::Grids);
        if numbering == Numbering::PlusOne && layout.remarks.is_empty() {
            layout.remarks.push("cells read as plus one (1 is a blank, 10 a nine)".into());
        }
    }
    if censuses[layout.puzzle].grids() == 0 {
        refuse_without_puzzles(&layout, sample)?;
    }
    Ok(layout)
}

/// The rows of `sample`.
pub(crate) fn first_rows(layout: &Layout, sample: RecordBatch) -> Result<Rows, Stop> {
    let mut rows = Rows::default();
    rows.start(&Arc::new(Origin::new(String::new(), layout.clone())));
    fill(&mut rows, sample, 1)?;
    Ok(rows)
}

fn refuse_without_puzzles(layout: &Layout, sample: &RecordBatch) -> Result<(), Stop> {
    let rows = first_rows(layout, sample.clone())?;
    match rows.iter().next().map(|row| row.puzzle()) {
        Some(Err(bad)) if rows.iter().all(|row| row.grid().is_none()) => {
            let place = layout.place_of_puzzles();
            Err(Cause::NoPuzzles(format!("{}: {}{place}", bad.fault, excerpt(&bad.text))).at(1))
        }
        _ => Ok(()),
    }
}

/// The layout of a table with a column for each field, whose roles are known.
pub(super) fn given_layout(
    format: &str,
    schema: &SchemaRef,
    puzzle: usize,
    answer: Option<usize>,
) -> Layout {
    let columns = schema.fields().iter().enumerate().map(|(index, field)| {
        let has_grids = index == puzzle || Some(index) == answer;
        let storage = match grid_shape(field.data_type()) {
            Some(shape) if has_grids => Storage::Lists(Numbering::Plain, shape),
            _ => Storage::Value,
        };
        let content = if has_grids { Content::Grids } else { Content::Other };
        Column {
            content,
            ..column(field.name(), Native { schema: schema.clone(), index, storage })
        }
    });
    Layout::new(Dialect::Typed(format.into()), columns.collect(), puzzle, answer)
}
