//! Writes a column of a table as it was stored. Only the values that a job changed are made anew.

use arrow_array::{ArrayRef, UInt64Array, new_null_array};
use arrow_cast::cast;
use arrow_schema::Fields;
use arrow_select::interleave::interleave;
use arrow_select::take::take;

use super::arrays::{Result, Texts, from_json, is_text};
use super::block::Block;
use super::native::{Native, Storage};
use super::numbers::Numbers;
use crate::layout::ColumnType;
use crate::value::Value;
use crate::write::{Batch, Picks, Plan, Redraw, Scratch, Supplier, push_json};

/// Some of a plan's columns that are stored together: one, or the members of one nested field.
pub(super) struct Kept<'a, 'rows> {
    pub batch: &'a Batch<'rows>,
    pub plan: &'a Plan,
    /// Their indices in the plan.
    pub columns: &'a [usize],
    pub fields: &'a Fields,
}

impl Kept<'_, '_> {
    /// An array for each field.
    pub fn arrays(&self) -> Result<Vec<ArrayRef>> {
        let stored = self.columns.iter().find_map(|&index| self.stored(index));
        let Some((block, native)) = stored else {
            return Ok(self
                .fields
                .iter()
                .map(|field| new_null_array(field.data_type(), self.batch.len()))
                .collect());
        };
        let mut changed = Vec::new();
        let made = self.make_changed(block, native, &mut changed)?;
        if changed.len() == self.batch.len() && !made.is_empty() {
            return Ok(made);
        }
        let mut sources: Vec<(usize, usize)> = Vec::new();
        if !changed.is_empty() {
            sources.extend((0..self.batch.len()).map(|position| (0, position)));
            changed
                .iter()
                .enumerate()
                .for_each(|(place, &position)| sources[position] = (1, place));
        }
        let originals = block.batch.columns()[native.indices()].iter().zip(self.fields).enumerate();
        let array = |(index, (original, field)): (usize, (&ArrayRef, &arrow_schema::FieldRef))| {
            let picked = match &self.batch.picks {
                Picks::Range(range) => original.slice(range.start, range.len()),
                Picks::List(rows) => take(
                    original,
                    &UInt64Array::from_iter_values(rows.iter().map(|&row| row as u64)),
                    None,
                )?,
            };
            let picked = cast(&picked, field.data_type())?;
            if changed.is_empty() {
                Ok(picked)
            } else {
                interleave(&[&picked, &made[index]], &sources)
            }
        };
        originals.map(array).collect()
    }

    /// Where the plan's column at `index` is in the batch's own table, if that has it.
    fn stored(&self, index: usize) -> Option<(&Block, &Native)> {
        let Supplier::Input(column) = self.plan.columns[index].supplier else { return None };
        let block = Block::of(self.batch.rows)?;
        Some((block, block.native(self.batch.rows.origin().own_column(column)?)))
    }

    /// The new value at `position` in the plan's column at `index`, if it has one.
    fn change<'s>(
        &self,
        position: usize,
        index: usize,
        scratch: &'s mut Scratch,
    ) -> Option<Value<'s>> {
        let planned = &self.plan.columns[index];
        let Supplier::Input(column) = planned.supplier else { return None };
        let value = self.batch.changed(position, column, planned, self.plan, scratch)?;
        (matches!(value, Value::Grid(_)) || value != self.batch.row(position).value(column))
            .then_some(value)
    }

    /// Arrays of the new values alone. Their positions are added to `changed`.
    fn make_changed(
        &self,
        block: &Block,
        native: &Native,
        changed: &mut Vec<usize>,
    ) -> Result<Vec<ArrayRef>> {
        let (index, data_type) = (self.columns[0], self.fields[0].data_type());
        let (planned, positions, mut scratch) =
            (&self.plan.columns[index], 0..self.batch.len(), Scratch::default());
        let is_number =
            matches!(planned.column.value_type, ColumnType::Integer | ColumnType::Float);
        if matches!(self.batch.redraw, Redraw::Nothing) || is_number {
            return Ok(Vec::new());
        }
        if let Some(numbering) = native.numbering() {
            let mut numbers = Numbers::new(numbering, positions.len());
            for position in positions {
                if let Some(Value::Grid(grid)) = self.change(position, index, &mut scratch) {
                    numbers.push(Some(grid));
                    changed.push(position);
                }
            }
            return match &native.storage {
                Storage::Lists(_, shape) => Ok(vec![numbers.into_lists(data_type, shape)?]),
                _ => numbers.into_fields(self.fields),
            };
        }

        let (mut texts, mut lines) = (Texts::new(positions.len(), 0), Vec::new());
        for position in positions {
            if let Some(members) = block.members(native.index) {
                let changes = self.columns.iter().filter_map(|&index| {
                    let Storage::Member(_, member) = self.stored(index)?.1.storage else {
                        return None;
                    };
                    let mut json = Vec::new();
                    push_json(
                        self.change(position, index, &mut scratch)?,
                        &self.plan.columns[index],
                        &mut json,
                    );
                    Some((member, json))
                });
                let mut changes: Vec<_> = changes.collect();
                if changes.is_empty() {
                    continue;
                }
                members.rewrite(self.batch.row(position).index(), &mut changes, &mut lines);
            } else {
                match self.change(position, index, &mut scratch) {
                    Some(value) if is_text(data_type) => texts.push(value, planned.column.blank),
                    Some(value) => push_json(value, planned, &mut lines),
                    None => continue,
                }
            }
            lines.push(b'\n');
            changed.push(position);
        }
        Ok(match changed.len() {
            0 => Vec::new(),
            _ if is_text(data_type) => vec![texts.into_type(data_type)?],
            count => vec![from_json(&lines, count, data_type)?],
        })
    }
}
