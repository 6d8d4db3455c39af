//! Adds up grades, in all and by group.

use std::cmp::Ordering;

use hashbrown::HashMap;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::Grade;
use crate::judge::Verdict;

/// The sums of some rows' grades. It serializes with its accuracies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// The rows with each of [`Verdict::ALL`].
    pub verdicts: [u64; 4],
    /// Rows whose puzzle is malformed or has no solution. They count against nobody.
    pub unscored: u64,
    /// The blank cells that were filled rightly.
    pub right_cells: u64,
    /// The blank cells of the scored puzzles.
    pub blank_cells: u64,
}

impl Marks {
    /// Counts one row. `None` is for an unscored one.
    #[inline(always)]
    pub fn count(&mut self, grade: Option<Grade>) {
        let Some(grade) = grade else { return self.unscored += 1 };
        self.verdicts[grade.verdict as usize] += 1;
        self.right_cells += u64::from(grade.right_cells);
        self.blank_cells += u64::from(grade.blank_cells);
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.verdicts.iter_mut().zip(other.verdicts).for_each(|(sum, rows)| *sum += rows);
        self.unscored += other.unscored;
        self.right_cells += other.right_cells;
        self.blank_cells += other.blank_cells;
    }

    /// The rows with a verdict, missing answers included.
    pub fn scored(&self) -> u64 {
        self.verdicts.iter().sum()
    }

    /// Right rows over scored rows, if there are any.
    pub fn accuracy(&self) -> Option<f64> {
        ratio(self.verdicts[Verdict::Right as usize], self.scored())
    }

    /// Wilson's 95% interval for the accuracy, which holds near 0 and 1 too.
    pub fn accuracy_interval(&self) -> Option<[f64; 2]> {
        const Z: f64 = 1.959_963_984_540_054;
        let (share, rows) = (self.accuracy()?, self.scored() as f64);
        let centre = share + Z * Z / (2.0 * rows);
        let reach = Z * (share * (1.0 - share) / rows + Z * Z / (4.0 * rows * rows)).sqrt();
        let [low, high] = [centre - reach, centre + reach].map(|end| end / (1.0 + Z * Z / rows));
        Some([low.clamp(0.0, share), high.clamp(share, 1.0)])
    }

    /// Right cells over blank cells, if there are any.
    pub fn cell_accuracy(&self) -> Option<f64> {
        ratio(self.right_cells, self.blank_cells)
    }
}

fn ratio(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

impl Serialize for Marks {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("accuracy", &self.accuracy())?;
        map.serialize_entry("accuracy_interval", &self.accuracy_interval())?;
        map.serialize_entry("cell_accuracy", &self.cell_accuracy())?;
        let verdicts = Verdict::ALL.map(Verdict::name).into_iter().zip(self.verdicts);
        let others = [
            ("scored", self.scored()),
            ("unscored", self.unscored),
            ("right_cells", self.right_cells),
            ("blank_cells", self.blank_cells),
        ];
        verdicts.chain(others).try_for_each(|(name, count)| map.serialize_entry(name, &count))?;
        map.end()
    }
}

/// The marks of the rows that have one value.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Group {
    /// The value.
    pub value: String,
    /// Their marks.
    #[serde(flatten)]
    pub marks: Marks,
}

/// The marks for each value of one column.
#[derive(Clone, Default)]
pub(super) struct Groups(HashMap<Vec<u8>, Marks>);

impl Groups {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn count(&mut self, value: &[u8], grade: Option<Grade>) {
        self.0.entry_ref(value.trim_ascii()).or_default().count(grade);
    }

    /// Takes the marks out of `other`.
    pub fn take_from(&mut self, other: &mut Self) {
        other.0.drain().for_each(|(value, marks)| self.0.entry(value).or_default().add(&marks));
    }

    /// Numbers first, in their order, and then other values by `order`.
    pub fn sorted(self, order: impl Fn(&str, &str) -> Ordering) -> Vec<Group> {
        let group = |(value, marks): (Vec<u8>, Marks)| Group {
            value: String::from_utf8_lossy(&value).into_owned(),
            marks,
        };
        let mut groups: Vec<Group> = self.0.into_iter().map(group).collect();
        let number = |group: &Group| group.value.parse().unwrap_or(f64::INFINITY);
        groups.sort_by(|one, other| {
            number(one).total_cmp(&number(other)).then_with(|| order(&one.value, &other.value))
        });
        groups
    }
}
