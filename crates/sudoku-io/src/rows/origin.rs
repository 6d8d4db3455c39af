//! The file or table that some rows come from.

use crate::layout::Layout;

/// One file of a dataset, or one table in memory.
#[derive(Clone, Debug)]
pub struct Origin {
    /// The name for messages, safe to print.
    pub name: String,
    /// Its own layout.
    pub layout: Layout,
    /// Its own column for each of the dataset's.
    pub(crate) columns: Vec<Option<usize>>,
    /// The dataset's column that holds the file's name.
    pub(crate) name_column: Option<usize>,
    /// The dataset's [`Layout::others`].
    pub(crate) others: Vec<usize>,
    /// It is written just as the dataset's layout says.
    pub(crate) is_typical: bool,
}

impl Origin {
    /// The only file or table of a dataset.
    pub fn new(name: String, layout: Layout) -> Self {
        let (columns, others) =
            ((0..layout.columns.len()).map(Some).collect(), layout.others().collect());
        Self { name, layout, columns, name_column: None, others, is_typical: true }
    }

    /// Its own column for the dataset's `column`, if it has one.
    pub fn own_column(&self, column: usize) -> Option<usize> {
        self.columns[column]
    }
}
