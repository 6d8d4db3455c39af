//! Where a job's rows go: a file, or columns in memory.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use sudoku_batch::core::BLANKS;
use sudoku_batch::io::arrow::Collector;
use sudoku_batch::io::{
    self, Added, Answer, Batch, ColumnType, Destination, Encoder, Format, Piece, Plan, Planned,
    Supplier, Value, WriteOptions, Writer,
};

use crate::column::Column;
use crate::convert::{job_error, one_of, value_error};
use crate::runner::{Threads, thread_count};

/// The values that [`WithRowFacts`] puts before a job's own.
const ROW: usize = 0;
const ANSWER: usize = 1;
const ROW_FACTS: usize = 2;

/// Which columns Python wants of a job.
#[derive(Clone, Copy)]
enum Wanted {
    /// Those that the job adds.
    Added,
    /// Those, and the input's `row` from 0.
    Rows,
    /// Those, the `row`, and the `puzzle` as the job leaves it.
    Puzzles,
    /// `puzzle`, any `solution`, and the input's other columns as text or numbers.
    Dataset,
}

fn added(name: &str, value_type: ColumnType, index: usize) -> Planned {
    Planned { column: io::Column::new(name, 1, value_type), supplier: Supplier::Added(index) }
}

impl Wanted {
    fn plan(self, job: &Plan) -> Plan {
        let mut plan = Plan::default();
        match (self, &job.kept) {
            (Self::Dataset, Some(layout)) => {
                plan = Plan::of_puzzles();
                plan.columns
                    .extend(layout.answer.map(|_| added("solution", ColumnType::Grid, ANSWER)));
                for Planned { column, .. } in &mut plan.add_others(layout).columns {
                    column.native_type = None;
                    if column.value_type == ColumnType::Json {
                        column.value_type = ColumnType::Text;
                    }
                }
                return plan;
            }
            (Self::Rows, _) => plan.columns.push(added("row", ColumnType::Integer, ROW)),
            (Self::Puzzles, _) => {
                let puzzle = job.columns[job.puzzle].clone();
                plan.columns = vec![added("row", ColumnType::Integer, ROW), puzzle];
            }
            _ => {}
        }
        for Planned { column, supplier } in &job.columns {
            if let Supplier::Added(index) = supplier {
                plan.columns.push(added(&column.name, column.value_type, ROW_FACTS + index));
            }
        }
        plan
    }
}

struct WithRowFacts(Arc<dyn Encoder>);

impl Encoder for WithRowFacts {
    fn encode(&self, batch: &Batch, piece: &mut Piece) -> Result<(), io::Error> {
        let row = |at| Value::from(batch.row(at).line() - 1);
        let answer = |at| match batch.row(at).answer() {
            Answer::Grid(grid) => Value::Grid(grid),
            Answer::Unreadable(value) => value,
            Answer::None => Value::Null,
        };
        let own: Vec<_> = batch.added.iter().map(|value| move |at| value(at)).collect();
        let mut added: Vec<Added> = vec![&row, &answer];
        added.extend(own.iter().map(|value| value as Added));
        let (picks, redraw) = (batch.picks.clone(), batch.redraw);
        self.0.encode(&Batch { rows: batch.rows, picks, added: &added, redraw }, piece)
    }
}

enum Kind {
    File(Writer),
    Memory(Collector, Wanted),
}

/// An output for one job. A file that is dropped unfinished leaves nothing behind.
#[pyclass]
pub struct Output(std::sync::Mutex<Option<Kind>>);

impl Output {
    fn new(kind: Kind) -> Self {
        Self(Some(kind).into())
    }

    fn kind(&mut self) -> &mut Option<Kind> {
        self.0.get_mut().unwrap_or_else(std::sync::PoisonError::into_inner)
    }
}

impl Destination for Output {
    fn start(&mut self, plan: Plan) -> Result<Arc<dyn Encoder>, io::Error> {
        match self.kind().as_mut().expect("an output serves one job") {
            Kind::File(writer) => writer.start(plan),
            Kind::Memory(collector, wanted) => {
                Ok(Arc::new(WithRowFacts(collector.start(wanted.plan(&plan))?)))
            }
        }
    }

    fn write(&mut self, piece: &mut Piece) -> Result<(), io::Error> {
        match self.kind().as_mut().expect("an output serves one job") {
            Kind::File(writer) => writer.write(piece),
            Kind::Memory(collector, _) => collector.write(piece),
        }
    }
}

#[pymethods]
impl Output {
    #[staticmethod]
    #[pyo3(signature = (path, threads, format = None, blank = None, only = None))]
    fn file(
        py: Python,
        path: PathBuf,
        threads: Threads,
        format: Option<&str>,
        blank: Option<&str>,
        only: Option<String>,
    ) -> PyResult<Self> {
        let blank = match blank.map(str::as_bytes) {
            None => None,
            Some([byte]) if BLANKS.contains(byte) => Some(*byte),
            Some(_) => return Err(value_error("blank must be one of . 0 _ - * x X or a space")),
        };
        let format = format.map(|name| one_of("format", Format::ALL, Format::name, name));
        let threads = thread_count(threads, usize::MAX);
        let options = WriteOptions {
            format: format.transpose()?,
            blank,
            only,
            threads,
            appraise: Some(sudoku_batch::appraise),
        };
        let writer = py.detach(|| Writer::create(path, &options)).map_err(job_error)?;
        Ok(Self::new(Kind::File(writer)))
    }

    #[staticmethod]
    fn memory(wanted: &str) -> PyResult<Self> {
        let (wanted, blank) = match wanted {
            "added" => (Wanted::Added, None),
            "rows" => (Wanted::Rows, None),
            "puzzles" => (Wanted::Puzzles, Some(b'.')),
            "dataset" => (Wanted::Dataset, None),
            other => return Err(value_error(format!("no output has {other:?}"))),
        };
        Ok(Self::new(Kind::Memory(Collector::new(blank), wanted)))
    }

    /// Completes those of `outputs` that are files. None gets its name until all are whole.
    #[staticmethod]
    fn finish_files(py: Python, mut outputs: Vec<PyRefMut<Self>>) -> PyResult<()> {
        let mut writers = Vec::new();
        for output in &mut outputs {
            match output.kind().take() {
                Some(Kind::File(writer)) => writers.push(writer),
                other => *output.kind() = other,
            }
        }
        let finished = py.detach(|| {
            let mut whole =
                writers.into_iter().map(Writer::into_output).collect::<Result<Vec<_>, _>>()?;
            whole.iter_mut().try_for_each(io::Output::flush)?;
            whole.into_iter().try_for_each(io::Output::finish)
        });
        finished.map_err(job_error)
    }

    /// The columns of an output in memory.
    fn finish<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let Some(Kind::Memory(collector, _)) = self.kind().take() else {
            return Err(value_error("this output has no columns in memory"));
        };
        let ((schema, batches), columns) =
            (collector.finish().map_err(job_error)?, PyDict::new(py));
        for (index, field) in schema.fields().iter().enumerate() {
            let chunks = batches.iter().map(|batch| batch.column(index).clone()).collect();
            columns.set_item(field.name(), Column::of_chunks(chunks, field.data_type()))?;
        }
        Ok(columns)
    }

    fn __enter__(this: Bound<Self>) -> Bound<Self> {
        this
    }

    /// A traceback may keep the object alive, but must not keep its temporary file.
    fn __exit__(&mut self, _type: Bound<PyAny>, _error: Bound<PyAny>, _traceback: Bound<PyAny>) {
        *self.kind() = None;
    }
}
