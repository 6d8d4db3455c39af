//! `rate`: each puzzle's numbers on the Sudoku Explainer scale.

use std::time::Instant;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};
use sudoku_io::{Added, Batch, ColumnType, Dataset, Destination, Picks, Piece, Plan, Value};
use sudoku_rate::{Difficulty, Rated, Rating, Verdict};

use crate::error::Result;
use crate::pipeline::{Pipeline, Raters, Stream, Task};
use crate::summary::Report;

/// How far to rate.
#[derive(Clone, Debug, Default)]
pub struct RateOptions {
    /// Gives up on a puzzle that rates above this. Its `difficulty` is then `above`.
    pub max: Option<Rating>,
}

/// How many puzzles have each rating. It serializes as `difficulties`, `ratings` and `above`.
#[derive(Clone, Debug)]
pub struct Ratings {
    by_tenths: Vec<u64>,
    /// The puzzles that rate above [`RateOptions::max`].
    pub above: u64,
}

impl Ratings {
    /// Each ER that some puzzle has, ascending, with the number of those.
    pub fn iter(&self) -> impl Iterator<Item = (Rating, u64)> {
        let scale = (0..).map_while(Rating::from_tenths);
        scale.zip(self.by_tenths.iter().copied()).filter(|&(_, rows)| rows > 0)
    }

    /// The number of puzzles of this difficulty.
    pub fn count(&self, difficulty: Difficulty) -> u64 {
        self.iter().filter(|(er, _)| er.difficulty() == difficulty).map(|(_, rows)| rows).sum()
    }

    fn add(&mut self, verdict: &Verdict) {
        match verdict {
            Verdict::Rated(rated) => self.by_tenths[usize::from(rated.er.tenths())] += 1,
            Verdict::Above => self.above += 1,
        }
    }
}

impl Serialize for Ratings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Bar {
            er: f64,
            rows: u64,
        }
        struct Difficulties<'a>(&'a Ratings);
        impl Serialize for Difficulties<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer
                    .collect_map(Difficulty::ALL.map(|each| (each.name(), self.0.count(each))))
            }
        }

        let bars: Vec<Bar> = self.iter().map(|(er, rows)| Bar { er: er.into(), rows }).collect();
        let mut fields = serializer.serialize_struct("Ratings", 3)?;
        fields.serialize_field("difficulties", &Difficulties(self))?;
        fields.serialize_field("ratings", &bars)?;
        fields.serialize_field("above", &self.above)?;
        fields.end()
    }
}

impl Pipeline<'_> {
    /// Writes the input's columns and `er,ep,ed,technique,difficulty,status`. A row that is not `solved`
    /// is a problem, and one without exactly one solution has no rating.
    pub fn rate(
        &self,
        input: &dyn Dataset,
        options: &RateOptions,
        output: &mut dyn Destination,
    ) -> Result<Report<Ratings>> {
        let mut plan = Plan::keeping(input);
        for name in ["er", "ep", "ed"] {
            plan.add(name, ColumnType::Float);
        }
        for name in ["technique", "difficulty", "status"] {
            plan.add(name, ColumnType::Text);
        }
        let (started, stream) = (Instant::now(), Stream::start(output, plan)?);

        let work = |mut task: Task, raters: &Raters, (verdicts, piece): &mut (Vec<_>, Piece)| {
            task.search(2)?;
            task.note_statuses(true);
            raters.rate(&task, |_| true, verdicts)?;
            let rated = |at: usize| verdicts[at].and_then(Verdict::rated);
            let number = |at, pick: fn(Rated) -> Rating| {
                rated(at).map_or(Value::Null, |rated| Value::Float(pick(rated).into()))
            };
            let difficulty = |verdict: Verdict| {
                verdict.rated().map_or("above", |rated| rated.difficulty().name())
            };
            let added: [Added; 6] = [
                &|at| number(at, |rated| rated.er),
                &|at| number(at, |rated| rated.ep),
                &|at| number(at, |rated| rated.ed),
                &|at| rated(at).map(|rated| rated.technique.name()).into(),
                &|at| verdicts[at].map(difficulty).into(),
                &|at| task.judge.judgements[at].status.name().into(),
            ];
            let picks = Picks::Range(task.range.clone());
            stream.encode(
                &Batch { picks, added: &added, ..Batch::of(task.rows) },
                piece,
                task.tally,
            )
        };
        let mut ratings =
            Ratings { by_tenths: vec![0; usize::from(Rating::MAX.tenths()) + 1], above: 0 };
        let max = options.max.unwrap_or(Rating::MAX);
        let tally = self.run_rating(input, max, work, |_, (verdicts, piece), _| {
            verdicts.iter().flatten().for_each(|verdict| ratings.add(verdict));
            Ok(output.write(piece)?)
        })?;
        Ok(self.summary(&tally, started).with(ratings))
    }
}
