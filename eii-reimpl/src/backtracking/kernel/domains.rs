//! Keeps the domain of each empty cell, which is the set of moves that fit all its neighbours. The
//! domains and their sizes are updated as pieces are placed and lifted, and never counted afresh.

use eii_format::{MAX_PIECES, Quad, Side};

use crate::backtracking::moves::{MOVES, Move};
use crate::backtracking::plan::Plan;
use crate::backtracking::{Path, Propagator};
use crate::piece_set::bits;

const WORDS: usize = MOVES / 64;

#[derive(Clone, Copy, Default)]
struct MoveSet([u64; WORDS]);

impl MoveSet {
    fn insert(&mut self, added: Move) {
        self.0[added.index() / 64] |= 1 << (added.index() % 64);
    }

    fn and(&self, other: &MoveSet) -> MoveSet {
        MoveSet(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    fn meets(&self, other: &MoveSet) -> bool {
        self.0.iter().zip(&other.0).any(|(a, b)| a & b != 0)
    }

    fn count(&self) -> u16 {
        self.0.iter().map(|word| word.count_ones() as u16).sum()
    }

    /// How many turnings of the piece it holds.
    fn turnings(&self, piece: usize) -> u16 {
        const BITS_IN_NIBBLE: u64 = 0x4332_3221_3221_2110;
        (BITS_IN_NIBBLE >> (4 * (self.0[piece / 16] >> (piece % 16 * 4) & 15)) & 15) as u16
    }

    fn toggle_piece(&mut self, piece: usize) {
        self.0[piece / 16] ^= 15 << (piece % 16 * 4);
    }

    fn moves(self) -> impl Iterator<Item = Move> {
        (0..WORDS).flat_map(move |word| bits(self.0[word]).map(move |bit| Move((64 * word + bit) as u16)))
    }
}

#[derive(Clone, Copy)]
struct Domain {
    /// The moves that the neighbours allow, whether or not their pieces are on offer.
    fitting: MoveSet,
    /// By side, the colours that arc consistency has not ruled out.
    colours: [u64; 4],
}

/// What [`Domains::lift`] needs to take a placement back.
pub(super) struct Mark {
    trail: usize,
    sizes: [u16; MAX_PIECES],
    spare: [i16; 64],
    position: usize,
}

pub(super) struct Domains<'a> {
    plan: &'a Plan,
    neighbours: Vec<[Option<usize>; 4]>,
    /// By side and colour, the moves that show it there.
    showing: [Vec<MoveSet>; 4],
    /// By cell, the moves with grey on its rim.
    on_rim: Vec<MoveSet>,
    offered: MoveSet,
    domains: Vec<Domain>,
    /// By cell, the fitting moves on offer.
    sizes: [u16; MAX_PIECES],
    /// By cell, what is added to its size when the smallest is chosen.
    handicaps: Vec<u16>,
    empty: Vec<usize>,
    is_empty: [bool; MAX_PIECES],
    /// By colour, the sides on unused pieces less the open sides.
    spare: [i16; 64],
    trail: Vec<(usize, Domain)>,
    /// The cells that lost moves, and whose neighbours may have lost support by it.
    changed: Vec<usize>,
    is_changed: [bool; MAX_PIECES],
}

impl<'a> Domains<'a> {
    /// The domains of the board with its pins down.
    pub fn new(plan: &'a Plan) -> Domains<'a> {
        let (size, pieces) = (plan.size(), &plan.pieces);
        let mut showing = [(); 4].map(|()| vec![MoveSet::default(); pieces.colours]);
        let mut on_rim = vec![MoveSet::default(); size.cells()];
        for &free in &pieces.free {
            let quad = pieces.quad(free);
            Side::ALL.iter().for_each(|&side| showing[side as usize][usize::from(quad[side])].insert(free));
            (0..size.cells())
                .filter(|&cell| plan.puzzle().fits_rim(cell, quad))
                .for_each(|cell| on_rim[cell].insert(free));
        }
        let mut offered = MoveSet::default();
        (0..pieces.count())
            .filter(|&piece| pieces.offered.contains(piece))
            .for_each(|piece| offered.toggle_piece(piece));
        let mut spare = [0; 64];
        plan.puzzle().pieces().iter().flat_map(|quad| quad.0).for_each(|colour| spare[usize::from(colour)] += 1);
        let frame_first = plan.choices.path == Path::MostConstrainedFrameFirst;
        let handicap = |cell| if frame_first && !size.is_on_frame(cell) { 2 * MOVES as u16 } else { 0 };
        let colours = [u64::MAX >> (64 - pieces.colours); 4];
        let mut domains = Domains {
            plan,
            neighbours: (0..size.cells()).map(|cell| Side::ALL.map(|side| size.neighbour(cell, side))).collect(),
            showing,
            offered,
            domains: on_rim.iter().map(|&fitting| Domain { fitting, colours }).collect(),
            sizes: std::array::from_fn(|cell| on_rim.get(cell).map_or(0, |moves| moves.and(&offered).count())),
            on_rim,
            handicaps: (0..size.cells()).map(handicap).collect(),
            empty: (0..size.cells()).filter(|&cell| !plan.scope.is_left_out(cell)).collect(),
            is_empty: std::array::from_fn(|cell| !plan.scope.is_left_out(cell)),
            spare,
            trail: Vec::new(),
            changed: Vec::new(),
            is_changed: [false; MAX_PIECES],
        };
        for pin in plan.puzzle().pins() {
            domains.fill(pin.cell, plan.puzzle().pinned_quad(*pin));
        }
        domains.empty.clone().into_iter().for_each(|cell| domains.note_change(cell));
        // If this shows that the puzzle has no solution, a domain stays empty, and the first placement
        // fails on it.
        domains.make_arcs_consistent();
        domains
    }

    /// The empty cell with the fewest moves, the first of them in reading order.
    pub fn most_constrained(&self) -> Option<usize> {
        self.empty
            .iter()
            .map(|&cell| usize::from(self.sizes[cell] + self.handicaps[cell]) << 8 | cell)
            .min()
            .map(|key| key & 255)
    }

    /// The moves on offer that fit the cell or, with `all`, just its rim.
    pub fn moves(&self, cell: usize, all: bool) -> impl Iterator<Item = Move> + use<> {
        self.offered.and(if all { &self.on_rim[cell] } else { &self.domains[cell].fitting }).moves()
    }

    /// Places a piece, and says whether the propagator lets it stay.
    pub fn place(&mut self, cell: usize, placed: Move) -> (Mark, bool) {
        let mut mark = Mark { trail: self.trail.len(), sizes: self.sizes, spare: self.spare, position: 0 };
        let (piece, propagator) = (placed.piece(), self.plan.choices.propagator);
        let next_copy = self.plan.pieces.next_copy[piece];
        self.toggle(piece);
        // The next copy takes the piece's place in every domain, so no size changes.
        if next_copy.is_none() {
            for &other in &self.empty {
                self.sizes[other] -= self.domains[other].fitting.turnings(piece);
            }
        }
        mark.position = self.fill(cell, self.plan.pieces.quad(placed));
        let consistent = propagator == Propagator::None
            || (self.empty.iter().all(|&other| self.sizes[other] > 0)
                && (propagator < Propagator::ColourSupply || self.spare.iter().all(|&spare| spare >= 0))
                && (propagator < Propagator::ArcConsistency || self.spread_changes(&mark)));
        (mark, consistent)
    }

    pub fn lift(&mut self, cell: usize, placed: Move, mark: &Mark) {
        for (other, domain) in self.trail.drain(mark.trail..).rev() {
            self.domains[other] = domain;
        }
        (self.sizes, self.spare) = (mark.sizes, mark.spare);
        self.toggle(placed.piece());
        self.empty.push(cell);
        let last = self.empty.len() - 1;
        self.empty.swap(mark.position, last);
        self.is_empty[cell] = true;
    }

    fn toggle(&mut self, piece: usize) {
        self.offered.toggle_piece(piece);
        if let Some(copy) = self.plan.pieces.next_copy[piece] {
            self.offered.toggle_piece(copy);
        }
    }

    fn empty_neighbour(&self, cell: usize, side: Side) -> Option<usize> {
        self.neighbours[cell][side as usize].filter(|&neighbour| self.is_empty[neighbour])
    }

    /// Narrows the neighbours' domains, and returns where the cell stood among the empty ones.
    fn fill(&mut self, cell: usize, quad: Quad) -> usize {
        let position = self.empty.iter().position(|&other| other == cell).expect("the cell is empty");
        self.empty.swap_remove(position);
        self.is_empty[cell] = false;
        for side in Side::ALL {
            if let Some(neighbour) = self.empty_neighbour(cell, side) {
                let (facing, colour) = (side.opposite() as usize, usize::from(quad[side]));
                let mut domain = self.domains[neighbour];
                domain.fitting = domain.fitting.and(&self.showing[facing][colour]);
                self.replace(neighbour, domain);
                self.spare[colour] -= 2;
            }
        }
        position
    }

    fn replace(&mut self, cell: usize, domain: Domain) {
        self.trail.push((cell, std::mem::replace(&mut self.domains[cell], domain)));
        self.sizes[cell] = domain.fitting.and(&self.offered).count();
    }

    fn note_change(&mut self, cell: usize) {
        if !std::mem::replace(&mut self.is_changed[cell], true) {
            self.changed.push(cell);
        }
    }

    fn spread_changes(&mut self, mark: &Mark) -> bool {
        for at in 0..self.empty.len() {
            let cell = self.empty[at];
            if self.sizes[cell] != mark.sizes[cell] {
                self.note_change(cell);
            }
        }
        self.make_arcs_consistent()
    }

    /// Takes from each changed cell's neighbours the colours that it can no longer show them.
    fn make_arcs_consistent(&mut self) -> bool {
        let mut consistent = self.plan.choices.propagator >= Propagator::ArcConsistency;
        while let Some(cell) = self.changed.pop() {
            self.is_changed[cell] = false;
            consistent = consistent && self.revise_neighbours(cell);
        }
        consistent
    }

    fn revise_neighbours(&mut self, cell: usize) -> bool {
        let moves = self.domains[cell].fitting.and(&self.offered);
        for side in Side::ALL {
            let Some(neighbour) = self.empty_neighbour(cell, side) else { continue };
            let facing = side.opposite() as usize;
            let mut narrowed: Option<Domain> = None;
            for colour in bits(self.domains[neighbour].colours[facing]) {
                if !moves.meets(&self.showing[side as usize][colour]) {
                    let domain = narrowed.get_or_insert(self.domains[neighbour]);
                    domain.colours[facing] &= !(1 << colour);
                    domain.fitting = domain.fitting.and(&MoveSet(self.showing[facing][colour].0.map(|word| !word)));
                }
            }
            if let Some(domain) = narrowed {
                let before = self.sizes[neighbour];
                self.replace(neighbour, domain);
                match self.sizes[neighbour] {
                    0 => return false,
                    size if size < before => self.note_change(neighbour),
                    _ => {}
                }
            }
        }
        true
    }
}
