//! `score`: grades a model's answers.

mod grade;
mod marks;
mod predictions;

use std::collections::BTreeMap;
use std::time::Instant;

use fearless_simd::{Level, dispatch};
use serde::Serialize;
use sudoku_io::{Added, Answer, Batch, ColumnType, Dataset, Destination, Piece, Plan, Row, Value};

pub use self::grade::{Grade, Reason};
use self::marks::Groups;
pub use self::marks::{Group, Marks};
use self::predictions::Predictions;
use super::Attribute;
use super::attribute::easiest_first;
use crate::error::{Error, Result};
use crate::pipeline::{Pipeline, Stream, Task};
use crate::summary::Report;

/// The most values that a column to group by may have.
const MOST_GROUPS: usize = 100_000;

/// Where the answers are, and what to make of them.
#[derive(Default)]
pub struct ScoreOptions<'a> {
    /// The answers, row for row, in place of the input's own. Open them with
    /// [`ReadOptions::answers_only`](sudoku_io::ReadOptions::answers_only).
    pub predictions: Option<&'a dyn Dataset>,
    /// The columns or other [`Attribute`]s to group by, each on its own.
    pub by: Vec<String>,
    /// Gets every input row with its `verdict`, `reason`, `right_cells`, `blank_cells` and
    /// `grid_read`, and its `prediction` if that is not in the row.
    pub rows: Option<&'a mut dyn Destination>,
}

/// How a model did.
#[derive(Clone, Debug, Serialize)]
pub struct Score {
    /// On all rows.
    #[serde(flatten)]
    pub marks: Marks,
    /// On each value of each of [`ScoreOptions::by`].
    pub by: BTreeMap<String, Vec<Group>>,
}

/// What one block adds.
#[derive(Default)]
struct Part {
    grades: Vec<Option<Grade>>,
    marks: Marks,
    groups: Vec<Groups>,
    piece: Piece,
}

fn plan(input: &dyn Dataset, has_predictions: bool) -> Plan {
    let mut plan = Plan::keeping(input);
    plan.add("verdict", ColumnType::Text).add("reason", ColumnType::Text);
    plan.add("right_cells", ColumnType::Integer)
        .add("blank_cells", ColumnType::Integer)
        .add("grid_read", ColumnType::Grid);
    plan.result = plan.columns.len() - 1;
    if has_predictions {
        let index = plan.columns.len();
        plan.add("prediction", ColumnType::Text).mark_foreign(index);
    }
    plan
}

impl Part {
    /// `answering` has the row with the answer for each of the task's.
    fn grade(&mut self, task: &mut Task, answering: &[Row]) {
        self.grades.clear();
        let (judge, marks) = (&mut *task.judge, &mut self.marks);
        dispatch!(Level::new(), _simd => for ((row, answering), outcome) in task.rows.iter().zip(answering).zip(&judge.outcomes) {
            let grade = row.grid().and_then(#[inline(always)] |puzzle| Grade::new(puzzle, answering.answer(), outcome, &mut judge.engine));
            marks.count(grade);
            self.grades.push(grade);
        });
    }

    fn encode(&mut self, task: &mut Task, answering: &[Row], stream: &Stream) -> Result<()> {
        let grades = &self.grades;
        let grid_read = |row: usize| {
            if let Answer::Grid(grid) = answering[row].answer() { Some(grid) } else { None }
        };
        let reason = |row: usize| {
            let (status, puzzle) = (task.judge.judgements[row].status, task.rows.get(row).grid());
            Reason::describe(grades[row], status, puzzle, grid_read(row))
        };
        let reasons: Vec<_> = (0..grades.len()).map(reason).collect();
        let added: [Added; 6] = [
            &|row| Value::from(Grade::verdict_name(grades[row])),
            &|row| Value::from(reasons[row].as_deref()),
            &|row| Value::from(grades[row].map(|grade| u64::from(grade.right_cells))),
            &|row| Value::from(grades[row].map(|grade| u64::from(grade.blank_cells))),
            &|row| Value::from(grid_read(row)),
            &|row| answering[row].answer_value(),
        ];
        stream.encode(&Batch { added: &added, ..Batch::of(task.rows) }, &mut self.piece, task.tally)
    }
}

impl Pipeline<'_> {
    /// Grades each row's answer by the rules and the givens. Only a puzzle that cannot be scored is a
    /// problem.
    pub fn score(&self, input: &dyn Dataset, options: ScoreOptions) -> Result<Report<Score>> {
        let (ScoreOptions { predictions, by, mut rows }, started) = (options, Instant::now());
        if predictions.is_none() && !input.layout().has_answers() {
            return Err(Error::Refused(format!("{}: there are no answers to score", input.name())));
        }
        let attributes =
            by.iter().map(|name| Attribute::find(name, input)).collect::<Result<Vec<_>>>()?;
        let stream = rows
            .as_deref_mut()
            .map(|rows| Stream::start(rows, plan(input, predictions.is_some())))
            .transpose()?;
        let predictions = predictions.map(Predictions::new);

        let work = |mut task: Task, part: &mut Part| {
            let blocks = predictions
                .as_ref()
                .map(|predictions| predictions.take(task.units.clone()))
                .transpose()?;
            let answering: Vec<Row> = match &blocks {
                Some(blocks) => blocks
                    .iter()
                    .flat_map(|(rows, range)| range.clone().map(|index| rows.get(index)))
                    .collect(),
                None => task.rows.iter().collect(),
            };
            // Too few predictions are an error, once the rows of both have been counted.
            if answering.len() < task.rows.len() {
                return Ok(());
            }
            task.search(2)?;
            part.grade(&mut task, &answering);
            note_unscored(&mut task, &part.grades);
            part.groups.resize_with(attributes.len(), Groups::default);
            for (groups, attribute) in part.groups.iter_mut().zip(&attributes) {
                task.rows
                    .iter()
                    .zip(&part.grades)
                    .for_each(|(row, &grade)| groups.count(&attribute.of(row), grade));
            }
            stream.as_ref().map_or(Ok(()), |stream| part.encode(&mut task, &answering, stream))
        };
        let (mut marks, mut groups) = (Marks::default(), vec![Groups::default(); by.len()]);
        let tally =
            self.run_numbered_blocks(input, predictions.is_some(), work, |_, part, _| {
                marks.add(&std::mem::take(&mut part.marks));
                for ((all, own), name) in groups.iter_mut().zip(&mut part.groups).zip(&by) {
                    all.take_from(own);
                    if all.len() > MOST_GROUPS {
                        return Err(Error::Refused(format!(
                            "{name:?} has more than the limit of {MOST_GROUPS} values to group by"
                        )));
                    }
                }
                Ok(rows.iter_mut().try_for_each(|rows| rows.write(&mut part.piece))?)
            })?;
        predictions.map_or(Ok(()), |predictions| predictions.check_count(input, tally.rows))?;

        let by = by
            .into_iter()
            .zip(groups)
            .map(|(name, groups)| (name, groups.sorted(easiest_first)))
            .collect();
        Ok(self.summary(&tally, started).with(Score { marks, by }))
    }
}

fn note_unscored(task: &mut Task, grades: &[Option<Grade>]) {
    for index in (0..grades.len()).filter(|&index| grades[index].is_none()) {
        let (judgement, outcome) = (task.judge.judgements[index], &task.judge.outcomes[index]);
        task.tally.note_status(task.rows.get(index), judgement, outcome, true);
    }
}
