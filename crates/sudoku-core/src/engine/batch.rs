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
use super::lanes::{LaneSet, LaneWord, Lanes, MAX_LANES, contains, lane_set};
use super::node::Node;
use super::trail::Trail;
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
const _: () = assert!(MAX_DEPTH <= u8::MAX as usize);

/// The part of a puzzle's search that one lane has in hand.
#[derive(Clone, Copy)]
struct Task {
    puzzle: u32,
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
    fn new(puzzle: u32) -> Self {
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
    /// Entry `depth` of `lane` is at `depth * lanes + lane`, so it grows a level at a time.
    stacks: &'a mut Vec<Node>,
    puzzles: &'a [Grid],
    outcomes: &'a mut [Outcome],
    started: usize,
    limit: u64,
    simd: S,
}

/// Searches each puzzle, of at most `u32::MAX`, for up to `limit` solutions.
#[cfg_attr(optimized, inline(always))]
pub(super) fn search<S: Simd, W: LaneWord<S>>(
    simd: S,
    puzzles: &[Grid],
    limit: u64,
    outcomes: &mut [Outcome],
    stacks: &mut Vec<Node>,
    keep_going: &mut dyn FnMut() -> bool,
) -> Result<(), Stopped> {
    let mut search = Search::<S, W> {
        lanes: Lanes::new(simd),
        tasks: [Task::new(0); 2 * MAX_LANES],
        busy: LaneSet::default(),
        stacks,
        puzzles,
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
            let verdicts = search.lanes.deduce(simd, &search.busy);
            for_each_lane!(lane in verdicts.stalled => search.branch(lane));
            for_each_lane!(lane in verdicts.solved => search.record_solution(lane));
            for_each_lane!(lane in verdicts.ended => search.backtrack(lane));
        }
        if !keep_going() {
            return Err(Stopped);
        }
    }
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
    fn occupy(&mut self, lane: usize, task: Task, node: &Node) {
        self.lanes.set_node(self.simd, lane, node);
        self.tasks[lane] = task;
        self.busy[lane / 64] |= 1 << (lane % 64);
    }

    #[cfg_attr(optimized, inline(always))]
    fn fill_idle_lanes(&mut self) {
        let idle = self.idle();
        for_each_lane!(lane in idle => {
            let Some(puzzle) = self.puzzles.get(self.started) else {
                return self.share_out_stacks();
            };
            self.outcomes[self.started] = Outcome::new(self.limit);
            self.occupy(lane, Task::new(self.started as u32), &Node::pack(self.simd, puzzle));
            self.started += 1;
        });
    }

    #[cfg_attr(optimized, inline(always))]
    fn branch(&mut self, lane: usize) {
        let task = &mut self.tasks[lane];
        let entry = usize::from(task.depth) * Self::LANES + lane;
        task.depth += 1;
        task.trail.note_guess();
        if entry >= self.stacks.len() {
            self.stacks.resize(usize::from(task.depth) * Self::LANES, Node::default());
        }
        self.stacks[entry] = self.lanes.branch(lane);
    }

    #[cfg_attr(optimized, inline(always))]
    fn record_solution(&mut self, lane: usize) {
        let is_first = self.tasks[lane].trail.seen() == 0 && !self.solution_precedes(lane);
        let task = &mut self.tasks[lane];
        let outcome = &mut self.outcomes[task.puzzle as usize];
        if is_first {
            self.lanes.node(lane).unpack(self.simd, &mut outcome.first);
        }
        outcome.solutions += u64::from(outcome.solutions < self.limit);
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
        u64::from(task.trail.seen()) >= self.limit.min(2)
            && self.outcomes[task.puzzle as usize].solutions == self.limit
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
            self.outcomes[task.puzzle as usize].guesses = task.trail.guesses(self.limit);
            return self.release(lane);
        }
        self.tasks[lane].depth -= 1;
        let entry = usize::from(self.tasks[lane].depth) * Self::LANES + lane;
        self.lanes.set_node(self.simd, lane, &self.stacks[entry]);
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
        self.occupy(taker, Task { earlier: giver as u16, later, ..Task::new(puzzle) }, &node);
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
            self.outcomes[task.puzzle as usize].guesses = next.trail.guesses(self.limit);
        }
    }
}
