//! The batch search: every lane runs its own backtracking search, and all deduce together.
//!
//! A pass fills idle lanes, slices the nodes, runs the rules, packs the nodes again, and then
//! branches or backtracks each lane that stalled, solved or died.
//!
//! When the puzzles run out, idle lanes take over the oldest stack entries of busy ones. The lanes
//! of one puzzle then form a chain in depth-first order, through which their [`Trail`]s are joined,
//! so the outcome is the same as if one lane had done it all.

use fearless_simd::prelude::*;

use super::branch::MAX_DEPTH;
use super::lanes::{LaneSet, Lanes, MAX_LANES, contains, lane_set};
use super::node::{Branch, Node, without};
use super::trail::Trail;
use super::transpose::LaneWord;
use super::word::apart;
use super::{Count, Erased};
use crate::{Grid, Outcome, Stopped};

/// Runs `$body` for each lane in a set, as it stood when its group of 64 was reached.
macro_rules! for_each_lane {
    ($lane:ident in $set:expr => $body:expr) => {
        for group in 0..W::LEN {
            let mut members = $set[group];
            while members != 0 {
                let $lane = (64 * group + members.trailing_zeros() as usize) % MAX_LANES;
                members &= members - 1;
                $body;
            }
        }
    };
}

/// How often the caller is asked whether to go on.
const PASSES_BETWEEN_CALLS: u32 = 256;

const NO_LANE: u16 = u16::MAX;
const _: () = assert!(MAX_DEPTH < u8::MAX as usize);

/// The part of a puzzle's search that one lane has in hand.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Task {
    puzzle: usize,
    trail: Trail,
    /// The lane's stack entries are `floor..depth`. Those below were given away.
    floor: u8,
    depth: u8,
    /// The neighbours in the chain, which ends in a slot past the real lanes. That slot collects
    /// the trails that no running lane follows.
    earlier: u16,
    later: u16,
}

impl Task {
    #[cfg_attr(optimized, inline(always))]
    fn new(puzzle: usize) -> Self {
        Self {
            puzzle,
            trail: Trail::default(),
            floor: 0,
            depth: 0,
            earlier: NO_LANE,
            later: NO_LANE,
        }
    }
}

struct Search<'a, S, W> {
    lanes: Lanes<S, W>,
    tasks: [Task; 2 * MAX_LANES],
    busy: LaneSet,
    /// Each lane's latest.
    branches: [Branch; MAX_LANES],
    /// Entry `depth` of `lane` is at `depth * lanes + lane`, so it grows a level at a time.
    stacks: &'a mut Vec<Node>,
    puzzles: &'a [Grid],
    erased: &'a [Option<Erased>],
    outcomes: &'a mut [Outcome],
    started: usize,
    limit: u64,
    simd: S,
}

/// A puzzle's own limit, in a search for up to `limit` solutions.
#[cfg_attr(optimized, inline(always))]
fn limit_of(outcome: &Outcome, limit: u64) -> u64 {
    if outcome.first_only { 1 } else { limit }
}

/// Searches each puzzle of `job`.
pub(super) fn search<S: Simd, W: LaneWord<S>>(
    simd: S,
    job: Count<'_>,
    stacks: &mut Vec<Node>,
) -> Result<(), Stopped> {
    let Count { puzzles, erased, limit, outcomes, keep_going } = job;
    apart!(simd, {
        let mut search = Search::<S, W> {
            lanes: Lanes::new(simd),
            tasks: [Task::new(0); 2 * MAX_LANES],
            busy: LaneSet::default(),
            branches: [Branch::default(); MAX_LANES],
            stacks,
            puzzles,
            erased,
            outcomes,
            started: 0,
            limit,
            simd,
        };
        loop {
            for _ in 0..PASSES_BETWEEN_CALLS {
                search.fill_idle_lanes();
                if search.busy == LaneSet::default() {
                    return Ok(());
                }
                search.pass();
            }
            if !keep_going() {
                return Err(Stopped);
            }
        }
    })
}

impl<S: Simd, W: LaneWord<S>> Search<'_, S, W> {
    const LANES: usize = Lanes::<S, W>::COUNT;

    #[cfg_attr(optimized, inline(always))]
    fn idle(&self) -> LaneSet {
        lane_set(!W::from_slice(self.simd, &self.busy[..W::LEN]))
    }

    #[cfg_attr(optimized, inline(always))]
    fn is_busy(&self, lane: usize) -> bool {
        contains(&self.busy, lane)
    }

    #[cfg_attr(optimized, inline(always))]
    fn release(&mut self, lane: usize) {
        self.busy[lane / 64] &= !(1 << (lane % 64));
    }

    #[cfg_attr(optimized, inline(always))]
    fn assign(&mut self, lane: usize, task: Task, node: &Node) {
        self.lanes.set_node(lane, node);
        self.tasks[lane] = task;
    }

    #[cfg_attr(optimized, inline(always))]
    fn fill_idle_lanes(&mut self) {
        let idle = self.idle();
        self.busy[..W::LEN].fill(u64::MAX);
        for_each_lane!(lane in idle => {
            let Some(puzzle) = self.puzzles.get(self.started) else {
                self.leave_idle_from(lane, &idle);
                return self.share_out_stacks();
            };
            self.outcomes[self.started] = Outcome::new(self.limit);
            self.assign(lane, Task::new(self.started), &Node::pack(self.simd, puzzle));
            if let Some(&Some(erased)) = self.erased.get(self.started) {
                self.look_elsewhere(lane, erased);
            }
            self.started += 1;
        });
    }

    /// Releases `first`, and the later lanes of `idle`.
    #[cfg_attr(optimized, inline(always))]
    fn leave_idle_from(&mut self, first: usize, idle: &LaneSet) {
        for group in first / 64..W::LEN {
            self.busy[group] &= !(idle[group] & u64::MAX << first.saturating_sub(64 * group));
        }
    }

    /// Keeps the erased digit out of its cell: it is in another mini-row, or else in the same one
    /// and another mini-column.
    #[cfg_attr(optimized, inline(always))]
    fn look_elsewhere(&mut self, lane: usize, erased: Erased) {
        let digit = usize::from(erased.digit - 1);
        let (row, column) = (Branch::at(erased.cell, 0, digit), Branch::at(erased.cell, 1, digit));
        self.outcomes[self.started].first_only = true;
        let entry = self.push(lane);
        let [a, b] = row.first();
        let same_row = without(without(self.lanes.node(self.simd, lane), a), b);
        self.stacks[entry] = without(same_row, column.second()).into();
        self.lanes.clear(lane, row.second());
    }

    #[cfg_attr(optimized, inline(always))]
    fn pass(&mut self) {
        // Choosing costs the same for any number of lanes, so while there is other work a few wait.
        let has_other_work = self.started < self.puzzles.len();
        let fewest_stalled = if has_other_work { Self::LANES as u32 / 8 } else { 1 };
        let verdicts = self.lanes.deduce(self.simd, &self.busy, fewest_stalled);
        // In one loop, each lane's loads would wait to learn where the last one stores.
        for_each_lane!(lane in verdicts.stalled => self.branches[lane] = self.lanes.chosen_branch(lane));
        for_each_lane!(lane in verdicts.stalled => self.branch(lane));
        for_each_lane!(lane in verdicts.solved => self.record_solution(lane));
        for_each_lane!(lane in verdicts.ended => self.backtrack(lane));
    }

    /// Makes room on a lane's stack, and returns the new entry's index.
    #[cfg_attr(optimized, inline(always))]
    fn push(&mut self, lane: usize) -> usize {
        let task = &mut self.tasks[lane];
        let entry = usize::from(task.depth) * Self::LANES + lane;
        task.depth += 1;
        if entry >= self.stacks.len() {
            self.stacks.resize(usize::from(task.depth) * Self::LANES, Node::default());
        }
        entry
    }

    #[cfg_attr(optimized, inline(always))]
    fn branch(&mut self, lane: usize) {
        self.tasks[lane].trail.note_guess();
        let entry = self.push(lane);
        self.lanes.branch(self.simd, lane, self.branches[lane], &mut self.stacks[entry]);
    }

    #[cfg_attr(optimized, inline(always))]
    fn record_solution(&mut self, lane: usize) {
        let is_first = self.tasks[lane].trail.seen() == 0 && !self.solution_precedes(lane);
        let task = &mut self.tasks[lane];
        let outcome = &mut self.outcomes[task.puzzle];
        if is_first {
            Node::unpack(self.lanes.node(self.simd, lane), &mut outcome.first);
        }
        outcome.solutions += u64::from(outcome.solutions < limit_of(outcome, self.limit));
        task.trail.note_solution();
    }

    #[cfg_attr(optimized, inline(always))]
    fn solution_precedes(&self, lane: usize) -> bool {
        let mut earlier = self.tasks[lane].earlier;
        while let Some(task) = self.tasks.get(usize::from(earlier)) {
            if task.trail.seen() > 0 {
                return true;
            }
            earlier = task.earlier;
        }
        false
    }

    /// Whether nothing later in depth-first order can change the outcome.
    #[cfg_attr(optimized, inline(always))]
    fn has_enough(&self, task: &Task) -> bool {
        task.trail.seen() > 0 && {
            let outcome = &self.outcomes[task.puzzle];
            let limit = limit_of(outcome, self.limit);
            u64::from(task.trail.seen()) >= limit.min(2) && outcome.solutions == limit
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn backtrack(&mut self, lane: usize) {
        let task = &self.tasks[lane];
        if task.later != NO_LANE {
            if !self.is_busy(lane) {
                return; // An earlier lane of its chain has just called it off.
            }
            if task.depth == task.floor || self.has_enough(task) {
                return self.leave_chain(lane);
            }
        } else if task.depth == 0 || self.has_enough(task) {
            task.trail.report(&mut self.outcomes[task.puzzle]);
            return self.release(lane);
        }
        self.tasks[lane].depth -= 1;
        let entry = usize::from(self.tasks[lane].depth) * Self::LANES + lane;
        self.lanes.set_node(lane, &self.stacks[entry]);
    }

    /// Gives each idle lane the oldest stack entry of a busy one.
    #[cfg_attr(optimized, inline(always))]
    fn share_out_stacks(&mut self) {
        let (mut idle, busy) = (self.idle(), self.busy);
        let mut group_with_idle = 0;
        for_each_lane!(giver in busy => {
            if self.tasks[giver].floor == self.tasks[giver].depth {
                continue;
            }
            while idle[group_with_idle] == 0 {
                group_with_idle += 1;
                if group_with_idle == W::LEN {
                    return;
                }
            }
            let taker = 64 * group_with_idle + idle[group_with_idle].trailing_zeros() as usize;
            idle[group_with_idle] &= idle[group_with_idle] - 1;
            self.hand_over(giver, taker);
        });
    }

    #[cfg_attr(optimized, inline(always))]
    fn hand_over(&mut self, giver: usize, taker: usize) {
        let Task { puzzle, floor, mut later, .. } = self.tasks[giver];
        if later == NO_LANE {
            // No puzzle starts from here on, so a chain's first lane names its end slot uniquely.
            later = (MAX_LANES + giver) as u16;
            self.tasks[usize::from(later)] = Task::new(puzzle);
        }
        let node = self.stacks[usize::from(floor) * Self::LANES + giver];
        self.assign(taker, Task { earlier: giver as u16, later, ..Task::new(puzzle) }, &node);
        self.busy[taker / 64] |= 1 << (taker % 64);
        self.tasks[usize::from(later)].earlier = taker as u16;
        self.tasks[giver].later = taker as u16;
        self.tasks[giver].floor += 1;
    }

    /// Ends a lane's share of a puzzle, and passes its trail on to the next in the chain.
    fn leave_chain(&mut self, lane: usize) {
        let task = self.tasks[lane];
        let mut later = usize::from(task.later);
        self.release(lane);
        if self.has_enough(&task) {
            while later < MAX_LANES {
                self.release(later);
                later = usize::from(self.tasks[later].later);
            }
        }
        let next = &mut self.tasks[later];
        next.trail = task.trail.then(next.trail);
        next.earlier = task.earlier;
        if task.earlier != NO_LANE {
            self.tasks[usize::from(task.earlier)].later = later as u16;
        } else if later >= MAX_LANES {
            next.trail.report(&mut self.outcomes[task.puzzle]);
        }
    }
}
