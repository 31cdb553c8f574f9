//! Swap-annealing: pieces are swapped in and out of a group to raise the number of blocks that it
//! can tile. The group is what a search keeps for the hard depths.

use eii_constants::Group;
use eii_format::Puzzle;
use rand::Rng;
use rand::seq::SliceRandom;

use super::tilings::{Block, TilingCounter, Tilings};
use crate::search::Unit;

/// The group to make, and how long to anneal it.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    /// The good pieces of a group.
    pub size: usize,
    /// The edge pieces among them, if not the usual share.
    pub edges: Option<usize>,
    /// The swaps that are tried under the 2×2 count.
    pub swaps: u64,
    /// With `TwoByThree` the group is then improved under that count, and ranked by it.
    pub block: Block,
}

/// A group with the blocks that its good pieces tile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Annealed {
    /// The good and the bad pieces.
    pub group: Group,
    /// The 2×2 blocks.
    pub two_by_two: u64,
    /// The 2×3 blocks.
    pub two_by_three: u64,
}

impl Annealed {
    /// Counts the blocks of a group.
    pub fn rated(group: Group, counter: &TilingCounter) -> Annealed {
        let count = |block| counter.count(group.good.iter().copied(), block);
        Annealed { two_by_two: count(Block::TwoByTwo), two_by_three: count(Block::TwoByThree), group }
    }

    /// The blocks of that shape.
    pub fn count(&self, block: Block) -> u64 {
        match block {
            Block::TwoByTwo => self.two_by_two,
            Block::TwoByThree => self.two_by_three,
        }
    }
}

/// The temperatures, as shares of the blocks that a piece of the kind is in.
const HOTTEST: f64 = 0.05;
const COLDEST: f64 = 0.002;

/// A group has edge pieces for this share of its edge cells, which gives Verhaard's 22 of 150.
const EDGE_SHARE: f64 = 0.7;

/// Only so many of the weakest members and the strongest outsiders are tried in a last swap.
const SHORTLIST: usize = 4;

/// Makes groups of one size for one puzzle.
pub struct Annealer<'a> {
    puzzle: &'a Puzzle,
    counter: TilingCounter,
    schedule: Schedule,
    /// By grey sides: the pieces that are not pinned, and how many of them a group takes.
    kinds: Vec<(Vec<usize>, usize)>,
    /// The pinned pieces that lie among the good ones. They are in no list, but their blocks count.
    late_pins: Vec<usize>,
}

impl<'a> Annealer<'a> {
    /// A group is made to fill the last free cells of `path`, so it takes its mix of corner, edge
    /// and inner pieces from them, and must get on with the pins among them.
    pub fn new(puzzle: &'a Puzzle, path: &[usize], schedule: Schedule) -> Result<Annealer<'a>, String> {
        crate::order::checked(puzzle.size(), path).map_err(|error| format!("the fill order's {error}"))?;
        let pin_at = |cell: usize| puzzle.pins().iter().find(|pin| pin.cell == cell);
        let free: Vec<usize> = path.iter().copied().filter(|&cell| pin_at(cell).is_none()).collect();
        if !(4..free.len()).contains(&schedule.size) {
            return Err(format!(
                "a group must have at least 4 pieces, and fewer than the {} that are free",
                free.len()
            ));
        }
        let cells = &free[free.len() - schedule.size..];
        let late = path.iter().skip_while(|&&cell| cell != cells[0]);
        let kind = |greys: usize| {
            let is_free = |piece: &usize| puzzle.pins().iter().all(|pin| pin.piece != *piece);
            let pieces = (0..path.len()).filter(is_free).filter(|&piece| puzzle.pieces()[piece].grey_sides() == greys);
            (pieces.collect(), cells.iter().filter(|&&cell| puzzle.size().rim_sides(cell) == greys).count())
        };
        let mut kinds: Vec<(Vec<usize>, usize)> = (0..=4).map(kind).collect();
        let seats = kinds[0].1 + kinds[1].1;
        let possible = seats.saturating_sub(kinds[0].0.len())..=seats.min(kinds[1].0.len());
        let usual = (kinds[1].1 as f64 * EDGE_SHARE).round() as usize;
        let edges = schedule.edges.unwrap_or(usual.max(*possible.start()));
        if !possible.contains(&edges) {
            return Err(format!("a group of that size takes {} to {} edge pieces", possible.start(), possible.end()));
        }
        (kinds[0].1, kinds[1].1) = (seats - edges, edges);
        Ok(Annealer {
            puzzle,
            counter: TilingCounter::new(puzzle),
            schedule,
            kinds,
            late_pins: late.filter_map(|&cell| Some(pin_at(cell)?.piece)).collect(),
        })
    }

    /// One group. It depends on nothing but the seed and the index.
    pub fn anneal(&self, seed: u64, index: u64) -> Annealed {
        let mut rng = Unit { seed, index, width: 0, nodes: 0 }.rng();
        let mut group = Tilings::new(&self.counter.0);
        // The pieces of each kind are listed with the group's members first.
        let mut kinds = self.kinds.clone();
        for (pieces, members) in &mut kinds {
            pieces.shuffle(&mut rng);
            pieces[..*members].iter().for_each(|&piece| group.toggle(piece));
        }
        self.late_pins.iter().for_each(|&piece| group.toggle(piece));
        self.cool(&mut group, &mut kinds, &mut rng);
        for block in [Block::TwoByTwo, self.schedule.block] {
            while kinds.iter_mut().map(|(pieces, members)| improve(&mut group, pieces, *members, block)).sum::<usize>()
                > 0
            {}
        }
        Annealed::rated(self.ranked(&group, kinds), &self.counter)
    }

    fn cool(&self, group: &mut Tilings, kinds: &mut [(Vec<usize>, usize)], rng: &mut impl Rng) {
        let swappable = kinds.iter().enumerate().filter(|(_, (pieces, members))| *members < pieces.len());
        let seats: Vec<(usize, usize)> =
            swappable.flat_map(|(kind, (_, members))| (0..*members).map(move |seat| (kind, seat))).collect();
        for swap in 0..if seats.is_empty() { 0 } else { self.schedule.swaps } {
            let temperature = HOTTEST * libm::pow(COLDEST / HOTTEST, swap as f64 / self.schedule.swaps as f64);
            let (kind, seat) = seats[rng.random_range(0..seats.len() as u32) as usize];
            let (pieces, members) = &mut kinds[kind];
            let outsider = rng.random_range(*members as u32..pieces.len() as u32) as usize;
            let tolerance = -temperature * libm::log(1.0 - rng.random::<f64>());
            if swap_if(group, pieces[seat], pieces[outsider], Block::TwoByTwo, |lost, won| {
                won as f64 >= lost as f64 * (1.0 - tolerance)
            }) {
                pieces.swap(seat, outsider);
            }
        }
    }

    /// Lists the pieces as Verhaard's groups do: the good ones as corners, inner pieces and edge
    /// pieces, each with the best last; the bad ones worst first, without corners.
    fn ranked(&self, group: &Tilings, mut kinds: Vec<(Vec<usize>, usize)>) -> Group {
        let (mut good, mut bad) = (Vec::new(), Vec::new());
        for kind in [4, 3, 2, 0, 1] {
            let (pieces, members) = &mut kinds[kind];
            let (inside, outside) = pieces.split_at_mut(*members);
            inside.sort_by_cached_key(|&piece| (group.through(piece, self.schedule.block), piece));
            outside.sort_by_cached_key(|&piece| (group.through(piece, self.schedule.block), piece));
            good.extend_from_slice(inside);
            // The block counts of edge and inner pieces cannot be compared, so each piece is ranked
            // among its own kind.
            let placed = outside.iter().enumerate().map(|(place, &piece)| ((place << 16) / outside.len(), piece));
            bad.extend(placed.filter(|&(_, piece)| self.puzzle.pieces()[piece].grey_sides() < 2));
        }
        bad.sort_unstable();
        Group { good, bad: bad.into_iter().map(|(_, piece)| piece).collect() }
    }
}

/// Swaps a member for an outsider if `accept` likes the blocks lost and won by it.
fn swap_if(
    group: &mut Tilings,
    member: usize,
    outsider: usize,
    block: Block,
    accept: impl Fn(u64, u64) -> bool,
) -> bool {
    group.toggle(member);
    let accepted = accept(group.through(member, block), group.through(outsider, block));
    group.toggle(if accepted { outsider } else { member });
    accepted
}

/// Makes the swaps between the shortlists that raise the count, and returns their number.
fn improve(group: &mut Tilings, pieces: &mut [usize], members: usize, block: Block) -> usize {
    let (inside, outside) = pieces.split_at_mut(members);
    inside.sort_by_cached_key(|&piece| (group.through(piece, block), piece));
    outside.sort_by_cached_key(|&piece| std::cmp::Reverse((group.through(piece, block), piece)));
    let mut swaps = 0;
    for member in inside.iter_mut().take(SHORTLIST) {
        for outsider in outside.iter_mut().take(SHORTLIST) {
            if swap_if(group, *member, *outsider, block, |lost, won| won > lost) {
                std::mem::swap(member, outsider);
                swaps += 1;
            }
        }
    }
    swaps
}
