//! The columns of an output, and where each gets its values.

use std::collections::HashSet;

use crate::dataset::Dataset;
use crate::layout::{Column, ColumnType, Content, Layout};

/// Where a column gets its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Supplier {
    /// This column of the input, as it was written.
    Input(usize),
    /// The row's puzzle as 81 characters, or what stood in its place.
    Puzzle,
    /// This function of [`Batch::added`](super::Batch::added).
    Added(usize),
}

/// One column of an output.
#[derive(Clone, Debug)]
pub struct Planned {
    /// Its name and type.
    pub column: Column,
    /// Where it gets its values.
    pub supplier: Supplier,
}

/// The columns of an output. Added ones keep their names, and a column of the input whose name is
/// taken gets the prefix `input_`.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// The columns, in order.
    pub columns: Vec<Planned>,
    /// The input's layout, if the output is to be written as the input was.
    pub kept: Option<Layout>,
    /// The character for an empty cell, if every grid is to be 81 characters with that.
    pub blank: Option<u8>,
    /// The index of the puzzles' column.
    pub puzzle: usize,
    /// The index of the answers' or solutions' column.
    pub answer: Option<usize>,
    /// The index of the column for an array of grids.
    pub result: usize,
    /// Many rows in turn may have the same puzzle, as its steps or its solutions do.
    pub repeats_puzzles: bool,
    /// The input ends only once, so its last line can stay without an ending.
    pub(crate) is_one_piece: bool,
}

impl Plan {
    /// All of the input's columns, in its order and its way of writing them.
    pub fn keeping(input: &(impl Dataset + ?Sized)) -> Self {
        let layout = input.layout();
        let planned = |(index, column): (usize, &Column)| Planned {
            column: column.clone(),
            supplier: Supplier::Input(index),
        };
        Self {
            columns: layout.columns.iter().enumerate().map(planned).collect(),
            kept: Some(layout.clone()),
            blank: None,
            puzzle: layout.puzzle,
            answer: layout.answer.filter(|&answer| answer != layout.puzzle),
            result: layout.puzzle,
            repeats_puzzles: false,
            is_one_piece: input.is_one_piece(),
        }
    }

    /// Just `puzzle`, with each row's puzzle.
    pub fn of_puzzles() -> Self {
        let puzzle = Planned {
            column: Column::new("puzzle", 1, ColumnType::Grid),
            supplier: Supplier::Puzzle,
        };
        Self { columns: vec![puzzle], ..Self::default() }
    }

    /// Appends a column that gets its values from the next function of the batch.
    pub fn add(&mut self, name: &str, value_type: ColumnType) -> &mut Self {
        self.insert(self.columns.len(), name, value_type)
    }

    /// As [`Plan::add`], at `index`.
    pub fn insert(&mut self, index: usize, name: &str, value_type: ColumnType) -> &mut Self {
        let added = self
            .columns
            .iter()
            .filter(|planned| matches!(planned.supplier, Supplier::Added(_)))
            .count();
        let moved = [&mut self.puzzle, &mut self.result].into_iter().chain(&mut self.answer);
        moved
            .filter(|place| **place >= index && index < self.columns.len())
            .for_each(|place| *place += 1);
        self.columns.insert(
            index,
            Planned {
                column: Column::new(name, index + 1, value_type),
                supplier: Supplier::Added(added),
            },
        );
        self
    }

    /// Marks the added column at `index` as [`Content::Foreign`].
    pub fn mark_foreign(&mut self, index: usize) -> &mut Self {
        self.columns[index].column.content = Content::Foreign;
        self
    }

    /// Appends [`Layout::others`].
    pub fn add_others(&mut self, layout: &Layout) -> &mut Self {
        for index in layout.others() {
            let column = Column { is_named: true, spread: None, ..layout.columns[index].clone() };
            self.columns.push(Planned { column, supplier: Supplier::Input(index) });
        }
        self
    }

    /// Makes the names unique, and applies `blank`. A [`Destination`](super::Destination) calls this first.
    pub fn settle(&mut self, blank: Option<u8>) {
        let is_input = |planned: &Planned| matches!(planned.supplier, Supplier::Input(_));
        let names = |wanted: bool| -> HashSet<String> {
            let columns = self.columns.iter().filter(|planned| is_input(planned) == wanted);
            columns.map(|planned| planned.column.name.to_lowercase()).collect()
        };
        let (mut taken, original) = (names(false), names(true));
        for Planned { column, .. } in self.columns.iter_mut().filter(|planned| is_input(planned)) {
            let mut is_renamed = false;
            while (is_renamed && original.contains(&column.name.to_lowercase()))
                || !taken.insert(column.name.to_lowercase())
            {
                column.name.insert_str(0, "input_");
                is_renamed = true;
            }
        }

        self.blank = blank;
        let Some(blank) = blank else { return };
        for Planned { column, .. } in
            self.columns.iter_mut().filter(|planned| planned.column.content == Content::Grids)
        {
            (column.blank, column.value_type, column.native_type) = (blank, ColumnType::Grid, None);
            column.spread.iter_mut().for_each(|spread| spread.blank = vec![blank]);
        }
    }

    /// The input's layout, if its columns come first, with their names and their way of writing grids.
    pub(super) fn kept_whole(&self) -> Option<&Layout> {
        let layout = self.kept.as_ref().filter(|_| self.blank.is_none())?;
        let mut pairs = self.columns.iter().zip(&layout.columns).enumerate();
        pairs
            .all(|(index, (planned, own))| {
                planned.supplier == Supplier::Input(index) && planned.column.name == own.name
            })
            .then_some(layout)
    }
}
