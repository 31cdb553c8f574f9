//! Forward pruning by pieces: the early cells must spend the pieces that tile badly, so that those
//! left for the hard depths tile well. Verhaard's rules and Blackwood's colour quota are all bounds
//! on a count at each depth.

use eii_constants::{Group, PieceClasses};
use eii_format::{Colour, Puzzle, Side};

use crate::backtracking::account::{Cut, Cuts};
use crate::backtracking::moves::{Move, Pieces};
use crate::piece_set::PieceSet;

/// One group's pieces by class. Corners and pinned pieces are in none.
#[derive(Clone, Debug, Default)]
pub(crate) struct Classes {
    pub good: PieceSet,
    /// The worst pieces, which the quota counts.
    pub counted: PieceSet,
    pub useless: PieceSet,
    pub precious: PieceSet,
}

impl Classes {
    pub fn new(puzzle: &Puzzle, group: &Group, sizes: &PieceClasses) -> Classes {
        let greys = |piece: usize| puzzle.pieces()[piece].grey_sides();
        let ruled = |piece: &usize| greys(*piece) < 2 && puzzle.pins().iter().all(|pin| pin.piece != *piece);
        let (good, bad) = (group.good.iter().copied().filter(ruled), group.bad.iter().copied().filter(ruled));
        Classes {
            good: good.clone().collect(),
            counted: bad.clone().take(sizes.counted).collect(),
            useless: bad.take(sizes.useless).collect(),
            precious: good.rev().filter(|&piece| greys(piece) == 0).take(sizes.precious).collect(),
        }
    }
}

/// The rules that are switched on, whatever the group.
#[derive(Clone, Debug, Default)]
pub(crate) struct PieceBounds {
    /// Each pair is a number of first cells, and the most good pieces that those may hold.
    pub good_limits: Vec<(usize, usize)>,
    pub useless_by: Option<usize>,
    pub precious_from: usize,
    pub quota: Vec<(usize, usize)>,
    pub colours: Vec<Colour>,
    pub colour_quota: Vec<(usize, usize)>,
}

/// Five counts of 12 bits in one word, so that one addition moves them all and one more tests them.
/// They lie in the order of [`Cut`].
pub(crate) type Counts = u64;
const LANE: u32 = 12;
const GOOD: u32 = LANE * Cut::Good as u32;
const PRECIOUS: u32 = LANE * Cut::Precious as u32;
const USELESS: u32 = LANE * Cut::Useless as u32;
const COUNTED: u32 = LANE * Cut::Quota as u32;
const COLOURS: u32 = LANE * Cut::ColourQuota as u32;
const TOP_BIT: u64 = 1 << (LANE - 1);

pub(crate) fn good_count(counts: Counts) -> u16 {
    (counts >> GOOD) as u16 % (1 << LANE)
}

/// The bounds on the counts at one depth. Adding the bias sets a count's top bit exactly when the count
/// has reached its minimum or passed its maximum, so one mask tests them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bound {
    bias: Counts,
}

impl Bound {
    const FLOORS: Counts = TOP_BIT << USELESS | TOP_BIT << COUNTED | TOP_BIT << COLOURS;
    const CEILINGS: Counts = TOP_BIT << GOOD | TOP_BIT << PRECIOUS;

    /// A word of counts with a one for the first rule that these counts break, and zero if they break none.
    #[inline(always)]
    pub fn first_broken(self, counts: Counts) -> Counts {
        let broken = ((counts + self.bias) ^ Bound::FLOORS) & (Bound::FLOORS | Bound::CEILINGS);
        (broken & broken.wrapping_neg()) >> (LANE - 1)
    }

    pub fn check(self, counts: Counts) -> Result<Counts, Cut> {
        let broken = self.first_broken(counts);
        if broken == 0 { Ok(counts) } else { Err(Cut::ALL[(broken.trailing_zeros() / LANE) as usize]) }
    }
}

/// The most results of [`Bound::first_broken`] that can be added up before a count overflows.
pub(crate) const MOST_SUMMED: usize = (1 << LANE) - 1;

/// Adds such a sum to the cuts.
pub(crate) fn add_broken(cuts: &mut Cuts, sum: Counts) {
    for (lane, cuts) in (0..).zip(&mut cuts[..=Cut::ColourQuota as usize]) {
        *cuts += (sum >> (LANE * lane)) % (1 << LANE);
    }
}

/// The rules of one try.
pub(crate) struct Quotas {
    /// What each piece adds to the counts.
    pub gains: Vec<Counts>,
    /// The bound on the counts at each depth, if there is one.
    pub bounds: Vec<Option<Bound>>,
}

impl Quotas {
    /// These counts, or the rule that refuses them at this depth.
    pub fn check(&self, depth: usize, counts: Counts) -> Result<Counts, Cut> {
        self.bounds[depth].map_or(Ok(counts), |bound| bound.check(counts))
    }
}

impl PieceBounds {
    /// The depth from which no rule applies.
    pub fn horizon(&self) -> usize {
        let last = |points: &[(usize, usize)]| points.last().map_or(0, |&(depth, _)| depth);
        let by_points = last(&self.good_limits).max(last(&self.quota)).max(last(&self.colour_quota) + 1);
        by_points.max(self.useless_by.unwrap_or(0)).max(self.precious_from)
    }

    /// What the pins take off the colour quota along this start of the path: three sides for two
    /// cells beside one. The quota is steep only in its first half, so later pins take nothing.
    pub fn spared_sides(&self, puzzle: &Puzzle, cells: &[usize]) -> usize {
        let steep = self.colour_quota.last().map_or(0, |&(depth, _)| depth / 2);
        cells.iter().take(steep).filter(|&&cell| is_beside_inner_pin(puzzle, cell)).count() * 3 / 2
    }

    /// The rules for a group and the fixed part of a path. Each step of `ease` lets one more good
    /// piece in, lowers the floors by one, and frees the precious pieces one depth sooner.
    pub fn quotas(&self, puzzle: &Puzzle, pieces: &Pieces, path: &[usize], classes: &Classes, ease: usize) -> Quotas {
        let gain = |piece: usize| {
            let sides = pieces.quad(Move::new(piece, 0)).0.iter().filter(|side| self.colours.contains(side)).count();
            let one = |class: &PieceSet| Counts::from(class.contains(piece));
            one(&classes.good) << GOOD
                | one(&classes.precious) << PRECIOUS
                | one(&classes.useless) << USELESS
                | one(&classes.counted) << COUNTED
                | (sides as Counts) << COLOURS
        };
        let mut quotas = Quotas { gains: (0..pieces.count()).map(gain).collect(), bounds: vec![] };
        let (mut useless_room, mut counted_room) =
            (Room::new(puzzle, &classes.useless), Room::new(puzzle, &classes.counted));
        let useless_pieces = useless_room.waiting.iter().sum::<usize>();
        let corners_in =
            |cells: usize| path.iter().take(cells).filter(|&&cell| puzzle.size().rim_sides(cell) == 2).count();
        let mut beside_pins = 0;
        for depth in 0..pieces.count() {
            let placed = depth + 1;
            let kind = path.get(depth).map(|&cell| puzzle.size().rim_sides(cell));
            beside_pins += usize::from(path.get(depth).is_some_and(|&cell| is_beside_inner_pin(puzzle, cell)));
            if path.get(depth).is_none_or(|&cell| pieces.pinned[cell].is_none()) {
                useless_room.add_cell(kind);
                counted_room.add_cell(kind);
            }
            let spared_sides = self.spared_sides(puzzle, &path[..path.len().min(placed)]);
            let good = self
                .good_limits
                .iter()
                .find(|&&(cells, _)| placed <= cells)
                .map(|&(_, most)| most + beside_pins + ease);
            let good = good.filter(|&most| most < placed);
            // A minimum rises by one at each depth up to its deadline, because each depth places only
            // one piece.
            let useless =
                self.useless_by.filter(|&by| placed <= by).map_or(0, |by| useless_pieces.saturating_sub(by - placed));
            let due = self
                .quota
                .iter()
                .filter(|&&(by, _)| placed <= by)
                .map(|&(by, count)| count.saturating_sub(by - placed));
            // Verhaard's boards meet his quota only if the corners of the first row count from the start.
            let corners = corners_in(placed.max(puzzle.size().width()));
            let counted = due.max().unwrap_or(0).saturating_sub(corners + beside_pins);
            let floors = [
                (USELESS, useless.min(useless_room.filled)),
                (COUNTED, counted.min(counted_room.filled)),
                (COLOURS, on_line(&self.colour_quota, depth).min(4 * placed).saturating_sub(spared_sides)),
            ]
            .map(|(lane, least)| (lane, least.saturating_sub(ease) as Counts));
            let has_precious = classes.precious != PieceSet::default();
            let ceilings = [(GOOD, good), (PRECIOUS, (has_precious && depth + ease < self.precious_from).then_some(0))];
            let ceiling = |&(lane, most): &(u32, Option<usize>)| Some((TOP_BIT - 1 - most? as Counts) << lane);
            let bias = floors.iter().map(|&(lane, least)| (TOP_BIT - least) << lane).sum::<Counts>()
                + ceilings.iter().filter_map(ceiling).sum::<Counts>();
            let binds = ceilings.iter().any(|(_, most)| most.is_some()) || floors.iter().any(|&(_, least)| least > 0);
            quotas.bounds.push(binds.then_some(Bound { bias }));
        }
        quotas
    }
}

/// Such a cell has one more colour to match, which the few bad pieces seldom can.
pub(crate) fn is_beside_inner_pin(puzzle: &Puzzle, cell: usize) -> bool {
    let size = puzzle.size();
    let is_pinned = |cell| puzzle.pins().binary_search_by_key(&cell, |pin| pin.cell).is_ok();
    Side::ALL.iter().filter_map(|&side| size.neighbour(cell, side)).any(|it| is_pinned(it) && !size.is_on_frame(it))
}

/// How many pieces of a class the cells so far could hold, edge pieces and inner pieces apart.
struct Room {
    waiting: [usize; 2],
    filled: usize,
}

impl Room {
    fn new(puzzle: &Puzzle, class: &PieceSet) -> Room {
        let pieces = puzzle.pieces().iter().enumerate();
        let count =
            |greys| pieces.clone().filter(|&(at, quad)| class.contains(at) && quad.grey_sides() == greys).count();
        Room { waiting: [count(0), count(1)], filled: 0 }
    }

    /// A cell with so many sides on the rim, or one that the search chooses.
    fn add_cell(&mut self, rim_sides: Option<usize>) {
        let kind = rim_sides.unwrap_or(usize::from(self.waiting[0] == 0));
        if let Some(waiting @ 1..) = self.waiting.get_mut(kind) {
            *waiting -= 1;
            self.filled += 1;
        }
    }
}

/// The count on the straight lines from the origin through the points, rounded down; 0 past them.
fn on_line(points: &[(usize, usize)], at: usize) -> usize {
    let Some(next) = points.iter().position(|&(depth, _)| at <= depth) else { return 0 };
    let (from, to) = (next.checked_sub(1).map_or((0, 0), |last| points[last]), points[next]);
    let risen = (to.1 - from.1).saturating_mul(at - from.0).checked_div(to.0 - from.0);
    risen.map_or(to.1, |risen| from.1 + risen)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_quota_is_a_line_through_its_points() {
        let points = [(16, 0), (26, 28), (56, 71)];
        assert_eq!([0, 16, 17, 26, 27, 56, 57].map(|at| on_line(&points, at)), [0, 0, 2, 28, 29, 71, 0]);
    }
}
