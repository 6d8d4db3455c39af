//! Runs two programs in pairs, on the same puzzles, until the verdict is clear or the time is up.

use std::time::{Duration, Instant};

use sudoku_core::{Rng, seeded_rng};

use super::contest::{Contest, advice};
use super::paired::{NEW, OLD, Pairs, random_order};
use super::verdict::{Comparison, Verdict};
use crate::cleanup::Scratch;
use crate::dataset::Dataset;
use crate::error::{Error, Result};
use crate::format::duration;
use crate::run::{Feed, Feeding, Mistake, Program, Run, Runner};
use crate::workload::Workload;

/// Runs are kept short enough for this many pairs on each dataset.
const PLANNED_PAIRS: f64 = 40.0;

/// Every race gets the same puzzles, so that a wrong answer can be found again.
const WORKLOAD_SEED: u64 = 1;

/// A comparison of two programs.
pub struct Race {
    /// The old program and the new one.
    pub programs: [Program; 2],
    /// How the puzzles are written for commands.
    pub feeding: Feeding,
    /// The slowdown to tolerate, as a fraction.
    pub tolerance: f64,
    /// The budget. A run that is still going at its end is stopped.
    pub time: Duration,
    /// A run that takes longer is an error.
    pub timeout: Option<Duration>,
    /// The seed of the order within each pair.
    pub seed: u64,
}

impl Race {
    /// Compares the programs on each dataset. `progress` is told the one in hand.
    pub fn run(&self, datasets: &[Dataset], progress: impl Fn(&str)) -> Result<Comparison> {
        datasets.iter().try_for_each(|dataset| self.programs[NEW].ensure_checkable(dataset))?;
        let scratch = Scratch::new()?;
        let mut referee = Referee::new(self, &scratch);
        let workloads: Vec<Workload> =
            datasets.iter().map(|dataset| Workload::given_first(dataset, WORKLOAD_SEED)).collect();
        let affordable = self.time.as_secs_f64() / (2.0 * PLANNED_PAIRS * datasets.len() as f64);
        let contest = |workload| {
            let feed = Feed::new(workload, self.feeding, &scratch);
            let pairs = Pairs::new(1.0 + self.tolerance, datasets.len());
            Contest::new(
                workload.dataset,
                feed.with_file_for(&self.programs[NEW]),
                pairs,
                affordable,
            )
        };
        let mut contests: Vec<Contest> = workloads.iter().map(contest).collect();

        while referee.may_go_on() {
            let undecided = contests.iter_mut().filter(|contest| contest.verdict().is_undecided());
            let Some(behind) = undecided.min_by(|one, other| one.spent.total_cmp(&other.spent))
            else {
                break;
            };
            progress(behind.dataset.name());
            referee.run_pair(behind)?;
        }
        let would_pass = contests.iter().all(|contest| contest.verdict() <= Verdict::NoRegression);
        if would_pass && self.programs[NEW].is_checked() {
            for (index, contest) in contests.iter_mut().enumerate() {
                progress(contest.dataset.name());
                referee.check_the_rest(contest, datasets.len() - index)?;
            }
        }
        Ok(self.comparison(contests, &referee))
    }

    fn comparison(&self, mut contests: Vec<Contest>, referee: &Referee) -> Comparison {
        let is_checked = self.programs[NEW].is_checked();
        if referee.is_new_wrong {
            // That ended the race, and left the other sets with nothing to say.
            contests.retain(|contest| contest.verdict() == Verdict::WrongAnswer);
        }
        let mut notes: Vec<String> = contests.iter().filter_map(Contest::mistake_note).collect();
        notes.extend(advice(&contests, self.time.as_secs_f64()));
        if contests.iter().any(|contest| !contest.pairs.times.is_empty()) {
            notes.extend(referee.startup_note().filter(|_| !referee.is_new_wrong));
        }
        for contest in contests.iter().filter(|_| is_checked && !referee.is_new_wrong) {
            notes.extend(contest.coverage_note());
            if contest.feed.is_file_only && contest.dataset.has_stored_answers {
                let name = contest.dataset.name();
                notes.push(format!("{name} holds its answers, so copying them would pass."));
            }
        }
        let findings = contests.iter().map(Contest::finding).collect();
        Comparison::new(findings, notes, self.tolerance, is_checked)
    }
}

/// Makes the runs, and keeps the clock.
struct Referee<'a> {
    runners: [Runner<'a>; 2],
    rng: Rng,
    time: Duration,
    deadline: Instant,
    /// Each side's, in seconds, once it has been measured.
    startups: Option<[f64; 2]>,
    longest_old_run: f64,
    is_new_wrong: bool,
}

impl<'a> Referee<'a> {
    fn new(race: &Race, scratch: &'a Scratch) -> Self {
        let deadline = Instant::now() + race.time;
        let mut runners =
            race.programs.clone().map(|program| Runner::new(program, scratch, race.timeout));
        Runner::use_copies(&mut runners, race.time / 10);
        Self {
            runners,
            rng: seeded_rng(race.seed, 0),
            time: race.time,
            deadline,
            startups: None,
            longest_old_run: 0.0,
            is_new_wrong: false,
        }
    }

    fn may_go_on(&self) -> bool {
        !self.is_new_wrong && Instant::now() < self.deadline
    }

    fn run_pair(&mut self, contest: &mut Contest) -> Result<()> {
        let started = Instant::now();
        contest.sizing.startup = self.startups.map_or(0.0, |[old, new]| old.max(new));
        let sizing =
            contest.sizing.after(contest.pairs.times.iter().map(|[old, new]| old.max(*new)));
        // The old program has the very first run, so that a hang of the new one can be told.
        let order = if self.startups.is_none() { [OLD, NEW] } else { random_order(&mut self.rng) };
        contest.feed.advance(sizing.size())?;
        let mut times = [None; 2];
        for side in order {
            times[side] = self.run(side, contest)?;
        }
        if let [Some(old), Some(new)] = times {
            if sizing.size() != contest.sizing.size() {
                contest.pairs.clear();
            }
            contest.sizing = sizing;
            contest.pairs.push([old, new]);
        }
        contest.spent += started.elapsed().as_secs_f64();
        if self.startups.is_none() && self.may_go_on() {
            self.measure_startups(contest)?;
        }
        Ok(())
    }

    /// Runs one side on the contest's present input. Returns its time, if it finished and was right.
    fn run(&mut self, side: usize, contest: &mut Contest) -> Result<Option<f64>> {
        if !self.may_go_on() {
            return Ok(None);
        }
        let input = contest.feed.input();
        let size = input.cases.len();
        let run = self.runners[side].run(input, self.deadline)?;
        let seconds = self.record(side, run, contest)?;
        match seconds {
            Some(seconds) if side == OLD => {
                self.longest_old_run = self.longest_old_run.max(seconds)
            }
            Some(seconds) => {
                contest.checked = contest.feed.reached();
                contest.last_new_run = Some((size, seconds));
            }
            None => {}
        }
        Ok(seconds)
    }

    fn record(&mut self, side: usize, run: Run, contest: &mut Contest) -> Result<Option<f64>> {
        match run {
            Run::Finished(seconds) => return Ok(Some(seconds)),
            Run::Wrong(mistake) => {
                self.is_new_wrong |= side == NEW;
                contest.mistakes[side] = Some(mistake);
            }
            Run::Cut(seconds) if side == NEW && self.is_hang(seconds) => {
                return Err(self.runners[NEW].program.error(format!(
                    "did not finish a run on {} in {}, though no run of OLD took over {}. \
                     If the puzzles differ that much, raise --time",
                    contest.dataset.name(),
                    duration(seconds),
                    duration(self.longest_old_run)
                )));
            }
            Run::Cut(_) => {}
        }
        Ok(None)
    }

    /// Whether a run that was cut after so many seconds was more than unlucky to be the last.
    fn is_hang(&self, seconds: f64) -> bool {
        self.longest_old_run > 0.0 && seconds >= (10.0 * self.longest_old_run).max(1.0)
    }

    /// This also tells an old program with a fault, which the new one may have fixed, from one that
    /// solves nothing, beside which anything would pass untimed.
    fn measure_startups(&mut self, contest: &mut Contest) -> Result<()> {
        if contest.feed.is_file_only {
            self.startups = Some([0.0; 2]);
            return match &contest.mistakes[OLD] {
                Some(mistake) => Err(self.no_baseline(mistake, contest)),
                None => Ok(()),
            };
        }
        let mut startups = [0.0; 2];
        for side in [OLD, NEW] {
            let run =
                self.runners[side].startup(contest.feed.blank, self.time / 100, self.deadline)?;
            if let (OLD, Run::Wrong(mistake)) = (side, &run) {
                return Err(self.no_baseline(mistake, contest));
            }
            startups[side] = self.record(side, run, contest)?.unwrap_or_default();
        }
        self.startups = Some(startups);
        Ok(())
    }

    fn no_baseline(&self, mistake: &Mistake, contest: &Contest) -> Error {
        let mistake = mistake.describe(contest.dataset.name());
        self.runners[OLD].program.error(format!("is no baseline: it {mistake}"))
    }

    /// A verdict on speed can come before the new program has seen every puzzle. This gives it the
    /// others, in a part of the time that is left for so many `datasets`.
    fn check_the_rest(&mut self, contest: &mut Contest, datasets: usize) -> Result<()> {
        let started = Instant::now();
        let share = self.deadline.saturating_duration_since(started) / (2 * datasets as u32);
        while let Some((last_size, seconds)) = contest.last_new_run.take() {
            let size = contest.unchecked().min(2 * last_size).min(contest.sizing.sizes.most);
            let expected = seconds * (size as f64 / last_size as f64).max(1.0);
            if size > 0 && started.elapsed().as_secs_f64() + expected <= share.as_secs_f64() {
                contest.feed.advance(size)?;
                self.run(NEW, contest)?;
            }
        }
        Ok(())
    }

    fn startup_note(&self) -> Option<String> {
        let [old, new] = self.startups.filter(|&startups| startups != [0.0; 2])?.map(duration);
        Some(format!("The times include start-up, which is {old} for OLD and {new} for NEW."))
    }
}
