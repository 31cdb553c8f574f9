//! The kernel for fixed paths: a depth-first search that takes its nodes a batch at a time.
//!
//! A backtracker that places one piece at a time spends most of its time on branches that the processor
//! cannot predict. Here up to [`BATCH`] neighbouring nodes of one depth go through short branch-free
//! passes together, and their children are searched to the end before any other node of that depth.
//! Nothing is ranked or dropped, so it walks the same tree as the plain kernel.
//!
//! Whatever depends on the depth is looked up once for each batch. That makes any path as fast as code
//! that was generated for it.

mod passes;
pub(crate) mod population;
mod slots;
mod state;
mod table;

use std::ops::Range;

use eii_format::Board;

use self::passes::{Jobs, LEVEL, MoveData};
use self::slots::{CellJoins, SlotPlan};
use self::state::{BATCH, Batch, Entry, NARROW, WIDE, WIDEST};
use self::table::Table;
use crate::backtracking::account::{Cut, Cuts};
use crate::backtracking::bookmark::Branch;
use crate::backtracking::log::{Flow, Log};
use crate::backtracking::plan::Rules;
use crate::simd::{InstructionSet, Portable, Simd};

/// Memory that is kept from try to try.
#[derive(Default)]
pub(crate) struct Workspace {
    slot_plan: Option<SlotPlan>,
    /// A stack of the children listed at each open depth, and of their values.
    entries: Vec<Entry>,
    values: Vec<i32>,
}

pub(super) fn search(rules: &Rules, workspace: &mut Workspace, log: &mut Log) -> Flow {
    match InstructionSet::fastest() {
        InstructionSet::Portable => search_with(Portable, rules, workspace, log),
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx2(simd) | InstructionSet::Avx512(simd, _) => search_with(simd, rules, workspace, log),
        #[cfg(target_arch = "aarch64")]
        InstructionSet::Neon(simd) => search_with(simd, rules, workspace, log),
    }
}

/// The same search without vector instructions.
#[cfg(test)]
pub(crate) fn search_portably(rules: &Rules, log: &mut Log) -> Flow {
    search_with(Portable, rules, &mut Workspace::default(), log)
}

fn search_with<S: Simd>(simd: S, rules: &Rules, workspace: &mut Workspace, log: &mut Log) -> Flow {
    let Workspace { slot_plan, entries, values } = workspace;
    let slot_plan = slot_plan.get_or_insert_with(|| SlotPlan::new(rules.plan));
    let (slots, trail) = (slot_plan.slots, Trail { entries, values, chunks: vec![0; slot_plan.steps.len()] });
    let level = Levels::new(simd, rules, slot_plan);
    if slots <= NARROW {
        Batched::<S, NARROW> { level, trail, log, spare: Vec::new() }.start()
    } else if slots <= WIDE {
        Batched::<S, WIDE> { level, trail, log, spare: Vec::new() }.start()
    } else {
        Batched::<S, WIDEST> { level, trail, log, spare: Vec::new() }.start()
    }
}

/// Makes the children of any depth.
struct Levels<'a, S> {
    simd: S,
    rules: &'a Rules<'a>,
    steps: &'a [CellJoins],
    data: Box<MoveData>,
    jobs: Box<Jobs>,
    /// Depths of the same shape share a table, which is built when the first of them is reached.
    tables: Vec<Table>,
    table_at: Vec<Option<usize>>,
    /// Counts and tallies are kept up only as far as the last depth that tests them.
    counted_depths: usize,
    tallied_depths: usize,
}

impl<'a, S: Simd> Levels<'a, S> {
    fn new(simd: S, rules: &'a Rules<'a>, slot_plan: &'a SlotPlan) -> Self {
        Levels {
            simd,
            rules,
            steps: &slot_plan.steps,
            data: MoveData::new(rules),
            jobs: Jobs::new(),
            tables: Vec::new(),
            table_at: vec![None; slot_plan.steps.len()],
            counted_depths: rules.quotas.bounds.iter().rposition(Option::is_some).map_or(0, |last| last + 1),
            tallied_depths: rules.least_values.iter().rposition(Option::is_some).map_or(0, |last| last + 1),
        }
    }

    fn table(&mut self, depth: usize) -> usize {
        *self.table_at[depth].get_or_insert_with(|| {
            let shape = &self.steps[depth].shape;
            self.tables.iter().position(|table| table.shape == *shape).unwrap_or_else(|| {
                self.tables.push(Table::new(self.rules, shape));
                self.tables.len() - 1
            })
        })
    }

    /// Lists the surviving children of the parents from the front of the range, which it advances.
    fn list<const N: usize>(
        &mut self,
        depth: usize,
        batch: &Batch<N>,
        parents: &mut Range<usize>,
        entries: &mut [Entry; LEVEL],
        values: &mut [i32; LEVEL],
        cuts: &mut Cuts,
    ) -> usize {
        let table = self.table(depth);
        let (simd, step, table, data) = (self.simd, &self.steps[depth], &self.tables[table], &*self.data);
        let mut count = passes::list(simd, step, table, batch, parents, &mut self.jobs, entries);
        if !step.checks.is_empty() {
            count = passes::keep_matching(step, data, batch, &mut entries[..count]);
        }
        if let Some(bound) = self.rules.quotas.bounds[depth] {
            count = passes::keep_on_quota(bound, data, batch, &mut entries[..count], cuts);
        }
        if let Some(score) = self.rules.plan.score.as_ref().filter(|_| depth < self.tallied_depths) {
            let least = self.rules.least_values[depth].unwrap_or(i32::MIN);
            let valuable = passes::keep_valuable(least, score, table, batch, entries, count, values);
            cuts[Cut::Score as usize] += (count - valuable) as u64;
            count = valuable;
        }
        count
    }

    fn build<const N: usize>(
        &self,
        depth: usize,
        parents: &Batch<N>,
        entries: &[Entry],
        values: &[i32],
        children: &mut Batch<N>,
    ) {
        let (step, data) = (&self.steps[depth], &*self.data);
        let (counted, tallied) = (depth + 1 < self.counted_depths, depth + 1 < self.tallied_depths);
        self.simd.run(
            #[inline(always)]
            || {
                passes::build(step, data, counted, parents, entries, children);
                if tallied {
                    passes::build_tallies(step, data, parents, entries, values, children);
                }
            },
        );
    }
}

/// How each node of the open batches came about.
struct Trail<'a> {
    entries: &'a mut Vec<Entry>,
    values: &'a mut Vec<i32>,
    /// By depth, where the entries of the batch being searched start.
    chunks: Vec<usize>,
}

impl Trail<'_> {
    fn room_at(&mut self, base: usize) -> (&mut [Entry; LEVEL], &mut [i32; LEVEL]) {
        if self.entries.len() < base + LEVEL {
            self.entries.resize(base + LEVEL, Entry::default());
            self.values.resize(base + LEVEL, 0);
        }
        let room = "the stacks were just grown";
        (self.entries[base..].first_chunk_mut().expect(room), self.values[base..].first_chunk_mut().expect(room))
    }

    fn board(&self, rules: &Rules, depth: usize, mut node: usize) -> Board {
        let mut board = rules.plan.scope.fixed().clone();
        for depth in (0..=depth).rev() {
            let entry = self.entries[self.chunks[depth] + node];
            board.set(rules.plan.path[depth], entry.placed().map(|placed| rules.plan.pieces.quad(placed)));
            node = entry.parent();
        }
        board
    }
}

struct Batched<'a, 'b, S, const N: usize> {
    level: Levels<'a, S>,
    trail: Trail<'a>,
    log: &'a mut Log<'b>,
    /// The batch freed last is used next, so a descent stays in the first-level cache.
    spare: Vec<Box<Batch<N>>>,
}

impl<S: Simd, const N: usize> Batched<'_, '_, S, N> {
    fn start(mut self) -> Flow {
        self.descend(0, Batch::root(self.level.rules.plan), 0)
    }

    /// Searches below every node of the batch. The stacks are free from `base` on.
    fn descend(&mut self, depth: usize, batch: Box<Batch<N>>, base: usize) -> Flow {
        let mut parents = 0..if depth < self.level.steps.len() { batch.len } else { 0 };
        let mut batch = Some(batch);
        while let Some(states) = batch.as_deref().filter(|_| !parents.is_empty()) {
            // 1. List the children of as many parents as there is room for.
            let (entries, values) = self.trail.room_at(base);
            let first = parents.start;
            let mut count = self.level.list(depth, states, &mut parents, entries, values, &mut self.log.cuts);
            let share = self.level.rules.share;
            if share.is_some_and(|share| share.depth == depth) {
                count = passes::keep(&mut entries[..count], |entry| self.log.is_dealt(share, depth).then_some(entry));
            }
            self.log.statistics.backtracks += (parents.start - first - passes::parents_of(&entries[..count])) as u64;

            // 2. Place them, in batches of even size, and search below each batch in turn.
            let chunks = count.div_ceil(BATCH);
            for chunk in 0..chunks {
                let (is_new, most) = match self.log.branches.next(depth) {
                    Branch::New => (true, self.log.nodes_left()),
                    Branch::Begun => (false, u64::MAX),
                    Branch::Done => continue,
                };
                let start = base + count * chunk / chunks;
                let len = ((base + count * (chunk + 1) / chunks - start) as u64).min(most) as usize;
                let mut children = self.spare.pop().unwrap_or_else(Batch::new);
                let states = batch.as_deref().expect("the parents are kept until their last child is placed");
                let (entries, values) = (&self.trail.entries[start..][..len], &self.trail.values[start..][..len]);
                self.level.build(depth, states, entries, values, &mut children);
                if parents.is_empty() && chunk + 1 == chunks {
                    self.spare.extend(batch.take());
                }
                self.trail.chunks[depth] = start;
                if is_new {
                    self.report(depth, &children)?;
                }
                self.descend(depth + 1, children, base + count)?;
            }
        }
        self.spare.extend(batch);
        Flow::Continue(())
    }

    fn report(&mut self, depth: usize, children: &Batch<N>) -> Flow {
        let states = &children.states[..children.len];
        if let Some(transitions) = &mut self.log.transitions {
            for (state, entry) in states.iter().zip(&self.trail.entries[self.trail.chunks[depth]..]) {
                Log::count_transition(&mut transitions[depth], state.slips() - entry.slips(), entry.slips());
            }
        }
        if self.log.is_deep(depth) {
            for (node, state) in states.iter().enumerate() {
                self.log.offer(depth, state.slips(), || self.trail.board(self.level.rules, depth, node));
            }
        }
        self.log.placed(depth, states.len() as u64)
    }
}
