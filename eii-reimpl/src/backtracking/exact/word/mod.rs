//! The word kernel: a strict search of up to 64 spare pieces, in which a node is two words. One has a bit for each
//! piece on offer, and the other the colours of the front.
//!
//! A batch of neighbouring nodes is expanded at once, and their children are searched to the end before the next
//! batch. It visits the same nodes as the plain kernel, and in the same order on every processor.

#[cfg(target_arch = "x86_64")]
mod avx512;
mod level;
mod scalar;
mod table;

use std::ops::Range;

use eii_format::Board;
use level::{Batch, GROUP, NodeLevel};
pub use table::{Table, has_room};

use crate::backtracking::log::{Flow, Halt, Walked};
use crate::backtracking::plan::Share;
use crate::search::Sink;
use crate::simd::InstructionSet;

/// Larger batches stay large further past the peak of the tree, but fall out of the nearest cache.
const MOST_PARENTS: usize = 1024;

/// Where a parent can have many children, a batch is smaller, so that it has at most this many.
const MOST_CHILDREN: usize = 16 * MOST_PARENTS;

const NODES_PER_REPORT: u64 = 1 << 20;

fn expand(instructions: InstructionSet, batch: &Batch, children: &mut NodeLevel) -> usize {
    children.clear_for(batch);
    match instructions {
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx512(_, Some(bytes)) => avx512::expand(bytes, batch, children),
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx2(simd) | InstructionSet::Avx512(simd, None) => {
            scalar::expand::<{ table::MOVES_IN_WORD }>(simd, batch, children)
        }
        _ => scalar::expand_portably(batch, children),
    }
}

/// Walks a share of the tree, and gives the sink every solution. It halts within a batch of `limit` nodes.
pub fn walk(
    table: &Table,
    instructions: InstructionSet,
    share: Option<Share>,
    limit: u64,
    sink: &mut dyn Sink,
) -> Walked {
    let mut levels = vec![NodeLevel::root(table.offered, table.has_copy)];
    levels.resize_with(table.steps.len() + 1, NodeLevel::default);
    let mut unreported = vec![0; table.pins.size().cells()];
    unreported[..table.leading_pins].fill(1);
    let next_report = NODES_PER_REPORT.min(limit);
    let mut walk =
        Walk { table, instructions, share, limit, sink, levels, unreported, nodes: 0, next_report, dealt: 0 };
    let flow = walk.descend(0, 0..1);
    let _ = walk.sink.progress(&walk.unreported);
    Walked { flow, dealt: walk.dealt }
}

struct Walk<'a> {
    table: &'a Table,
    instructions: InstructionSet,
    share: Option<Share>,
    limit: u64,
    sink: &'a mut dyn Sink,
    /// The root, and then the nodes of each step.
    levels: Vec<NodeLevel>,
    unreported: Vec<u64>,
    nodes: u64,
    next_report: u64,
    dealt: u64,
}

impl Walk<'_> {
    /// Searches everything under some nodes of a level.
    fn descend(&mut self, level: usize, nodes: Range<usize>) -> Flow {
        let table = self.table;
        let Some(step) = table.steps.get(level) else {
            nodes.for_each(|node| self.sink.board(board(table, &self.levels, node)));
            return self.report();
        };
        let flips = level.checked_sub(1).map_or(&[0; 256], |above| &*table.steps[above].flips);
        let most =
            if step.longest <= MOST_CHILDREN / MOST_PARENTS { MOST_PARENTS } else { MOST_CHILDREN / step.longest };
        // Batches of equal size leave no small one over.
        let size = match nodes.len() {
            few if few <= most => most,
            many => many.div_ceil(many.div_ceil(most)).next_multiple_of(GROUP),
        };
        let mut first = nodes.start;
        while first < nodes.end {
            let (above, below) = self.levels.split_at_mut(level + 1);
            let range = first..nodes.end.min(first + size);
            first = range.end;
            let batch = Batch { parents: &above[level], range, flips, has_copy: table.has_copy, step };
            let children = expand(self.instructions, &batch, &mut below[0]);
            match self.share.filter(|share| share.depth == step.depths.start) {
                Some(share) => self.deal(share, level + 1, children)?,
                None if children > 0 => self.visit(level + 1, 0..children)?,
                None => {}
            }
        }
        Flow::Continue(())
    }

    /// Visits those of a level's nodes that fall to the share.
    fn deal(&mut self, share: Share, level: usize, nodes: usize) -> Flow {
        let turn = self.dealt % share.hands;
        let mut node = if turn <= share.hand { share.hand - turn } else { share.hands - turn + share.hand };
        self.dealt += nodes as u64;
        while node < nodes as u64 {
            self.visit(level, node as usize..node as usize + 1)?;
            node += share.hands;
        }
        Flow::Continue(())
    }

    #[inline]
    fn visit(&mut self, level: usize, nodes: Range<usize>) -> Flow {
        for depth in self.table.steps[level - 1].depths.clone() {
            self.unreported[depth] += nodes.len() as u64;
            self.nodes += nodes.len() as u64;
        }
        // A solution is passed on before anything can halt the walk.
        if self.nodes >= self.next_report && level < self.table.steps.len() {
            self.report()?;
        }
        self.descend(level, nodes)
    }

    #[cold]
    fn report(&mut self) -> Flow {
        let flow = self.sink.progress(&self.unreported).map_break(|()| Halt::Stopped);
        self.unreported.fill(0);
        self.next_report = (self.nodes + NODES_PER_REPORT).min(self.limit);
        flow?;
        if self.nodes >= self.limit { Flow::Break(Halt::OutOfNodes) } else { Flow::Continue(()) }
    }
}

/// The board of a node of the last level.
fn board(table: &Table, levels: &[NodeLevel], mut node: usize) -> Board {
    let mut board = table.pins.clone();
    for (step, level) in table.steps.iter().zip(&levels[1..]).rev() {
        board.set(step.cell, Some(table.quads[usize::from(level.moves[node])]));
        node = level.parent(node);
    }
    board
}
