//! Makes one layout of several files' layouts, matching their columns by role and by name.

use crate::error::{Cause, MAX_COLUMNS};
use crate::layout::{Column, ColumnType, Content, Layout};
use crate::rows::Origin;

/// The index of each of `own`'s columns in `all`, which gains those that it lacks.
fn merge(all: &mut Layout, own: &Layout) -> Vec<usize> {
    let mut places = Vec::new();
    for (index, column) in own.columns.iter().enumerate() {
        let is_free = |place: usize| {
            place != all.puzzle && Some(place) != all.answer && !places.contains(&place)
        };
        let place = match index {
            _ if index == own.puzzle => Some(all.puzzle),
            _ if Some(index) == own.answer && all.answer.is_some() => {
                all.answer.filter(|&answer| answer != all.puzzle)
            }
            _ => (0..all.columns.len()).find(|&place| {
                is_free(place) && all.columns[place].name.eq_ignore_ascii_case(&column.name)
            }),
        };
        let place = place.unwrap_or_else(|| {
            let number = all.columns.iter().map(Column::width).sum::<usize>() + 1;
            all.columns.push(Column { number, ..column.clone() });
            all.columns.len() - 1
        });
        if Some(index) == own.answer {
            all.answer.get_or_insert(place);
        }
        let shared = &mut all.columns[place];
        if shared.value_type != column.value_type && shared.content != Content::Grids {
            let is_number = |column: &Column| {
                matches!(column.value_type, ColumnType::Integer | ColumnType::Float)
            };
            shared.value_type = if is_number(shared) && is_number(column) {
                ColumnType::Float
            } else {
                ColumnType::Text
            };
        }
        let own = column.native_type.as_deref();
        shared.native_type.take_if(|shared| own.is_none_or(|own| !shared.is_same(own)));
        places.push(place);
    }
    places
}

/// The layout of all `files`, which learn where its columns are in them.
pub(super) fn unite(files: &mut [Origin], file_column: Option<&str>) -> Result<Layout, Cause> {
    let mut all = files[0].layout.clone();
    let mut places = vec![(0..all.columns.len()).collect()];
    for file in &files[1..] {
        places.push(merge(&mut all, &file.layout));
        all.declared_rows = None;
        for remark in &file.layout.remarks {
            if !all.remarks.contains(remark) {
                all.remarks.push(remark.clone());
            }
        }
        if all.columns.len() > MAX_COLUMNS {
            return Err(Cause::TooManyColumns);
        }
    }
    if let Some(name) = file_column {
        if all.columns.iter().any(|column| column.name.eq_ignore_ascii_case(name)) {
            return Err(Cause::Unclear(format!(
                "there is a column {name:?} already; give the files' column another name"
            )));
        }
        let number = all.columns.iter().map(Column::width).sum::<usize>() + 1;
        all.columns.push(Column {
            content: Content::Foreign,
            ..Column::new(name, number, ColumnType::Text)
        });
    }

    let others: Vec<usize> = all.others().collect();
    for (file, places) in files.iter_mut().zip(places) {
        file.columns = (0..all.columns.len())
            .map(|column| places.iter().position(|&place| place == column))
            .collect();
        file.name_column = file_column.map(|_| all.columns.len() - 1);
        file.others.clone_from(&others);
        let is_same = |(own, shared): (&Column, &Column)| {
            own.name == shared.name && own.spread == shared.spread
        };
        file.is_typical = file.layout.dialect == all.dialect
            && places.iter().copied().eq(0..all.columns.len())
            && file.layout.columns.iter().zip(&all.columns).all(is_same);
    }
    Ok(all)
}
