//! The moves of one kind of cell, laid out for the kernels.

use bytemuck::{Pod, Zeroable};
use eii_format::{GREY, Quad, Side};

use super::state::{MOVE_IDS, MoveId, PieceSet, TALLIES, insert};
use super::tally::{Event, Label, Tallies};

/// What lies beyond one side of a cell when its turn comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Beyond {
    /// A piece that the search has placed.
    Placed,
    Pinned(Label),
    Rim,
    Empty,
}

/// A cell's sides in the order that the kernels take them: two *keys*, by whose labels moves are
/// looked up and which are never empty, then two others, which never face a placed piece.
pub type Sides = [(Side, Beyond); 4];

/// A move to try and the parent to try it on, packed so that a vector can test and compress them:
/// from the low bits, the piece's 32-bit word in a [`PieceSet`], the move, the parent, and the
/// left shift that makes the piece's bit the sign.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct Entry(pub u32);

impl Entry {
    pub const PARENT_SHIFT: u32 = 13;
    pub const SIGN_SHIFT: u32 = 26;
    pub const MOST_PARENTS: usize = 1 << (Entry::SIGN_SHIFT - Entry::PARENT_SHIFT);
    /// Shifts every bit out, so it is never usable.
    const PADDING: Entry = Entry(32 << Entry::SIGN_SHIFT);

    fn new(id: MoveId) -> Entry {
        let piece = u32::from(id / 4);
        Entry((piece / 32) | (u32::from(id) << 3) | ((31 - piece % 32) << Entry::SIGN_SHIFT))
    }

    #[inline(always)]
    pub fn id(self) -> usize {
        (self.0 >> 3) as usize % MOVE_IDS
    }

    #[inline(always)]
    pub fn parent(self) -> usize {
        (self.0 >> Entry::PARENT_SHIFT) as usize % Entry::MOST_PARENTS
    }
}

pub const ROW: usize = 8;

#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub struct Row(pub [Entry; ROW]);

fn rows(ids: &[MoveId]) -> Vec<Row> {
    let row = |ids: &[MoveId]| Row(std::array::from_fn(|at| ids.get(at).map_or(Entry::PADDING, |&id| Entry::new(id))));
    ids.chunks(ROW).map(row).collect()
}

/// One term of a move's gain: `gains[tally[slot] + offset]`. The offset holds the event's table and
/// what the move's earlier sides did to the same tally.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, packed(2))]
pub struct Term {
    pub offset: i32,
    pub slot: u16,
}

/// What all moves that match one pair of key labels share.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Key {
    pub terms: [Term; 2],
    /// The moves past the first row, as a range of `more_rows`.
    pub more: [u16; 2],
}

/// A move where it may slip: its terms apply once the neighbours' sides are covered.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub struct Loose {
    pub terms: [Term; 4],
    pub labels: [Label; 4],
    /// Its mismatches with pins on the two sides that are not keys.
    pub pin_slips: u8,
}

/// What a move that matches does to a state.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct Change {
    pub tally: [u16; TALLIES],
    /// The labels that it leaves on the front, or 0.
    pub opens: [Label; 2],
}

pub struct Moves {
    pub sides: Sides,
    /// How many of the sides face a piece; they come first.
    pub neighbours: usize,
    /// The next four are by `first label * label count + second label`.
    pub keys: Vec<Key>,
    pub first_rows: Vec<Row>,
    /// The pieces that have a move without a slip.
    pub fitting: Vec<PieceSet>,
    /// Moves that match both keys and slip on one pin; empty if there is no such pin.
    pub pin_slippers: Vec<Vec<Row>>,
    pub more_rows: Vec<Row>,
    /// For each key and label, the moves that show it and slip on no other pin.
    pub by_one_key: [Vec<Vec<Row>>; 2],
    /// The pieces that fit the cell's rim, and by piece its turns that do.
    pub pieces: PieceSet,
    pub turnings: Box<[([Entry; 4], u8); 256]>,
    /// The next three are by move. These are the terms of the sides that are not keys.
    pub exact: Box<[[Term; 2]; MOVE_IDS]>,
    pub loose: Box<[Loose; MOVE_IDS]>,
    pub changes: Box<[Change; MOVE_IDS]>,
}

fn by_move<T: Copy + Default>() -> Box<[T; MOVE_IDS]> {
    Box::new([T::default(); MOVE_IDS])
}

/// The terms of a series of events, and what they do to the tallies in all.
fn terms<const N: usize>(tallies: &Tallies, events: [(Label, Event); N]) -> ([Term; N], [u16; TALLIES]) {
    let mut shifts = [0; TALLIES];
    let terms = events.map(|(label, event)| match usize::from(tallies.slot(label)) {
        0 => Term::default(),
        slot => {
            let offset = tallies.table(event) + shifts[slot];
            shifts[slot] += tallies.shift(event);
            Term { offset, slot: slot as u16 }
        }
    });
    (terms, shifts.map(|shift| shift as u16))
}

impl Moves {
    /// `pieces` are the unpinned ones, with their numbers.
    pub fn new(sides: Sides, pieces: &[(usize, Quad)], tallies: &Tallies) -> Moves {
        let count = tallies.label_count();
        let (mut exact, mut loose, mut changes) = (by_move::<[Term; 2]>(), by_move::<Loose>(), by_move::<Change>());
        let mut keys = vec![Key::default(); count * count];
        let mut ids = Vec::new();
        for &(piece, listed) in pieces {
            for turns in 0..4 {
                let quad = listed.turned(turns);
                let fits_rim = sides.iter().all(|&(side, beyond)| (quad[side] == GREY) == (beyond == Beyond::Rim));
                if !fits_rim || listed.turns_to(quad) != Some(turns) {
                    continue;
                }
                let id = piece * 4 + usize::from(turns);
                let labels = sides.map(|(side, _)| tallies.label(quad, side));
                let events = |matched: bool| {
                    sides.map(|(side, beyond)| {
                        let event = match (beyond == Beyond::Empty, tallies.is_inward(quad, side), matched) {
                            (true, true, _) => Event::Nothing,
                            (true, false, _) => Event::Opened,
                            (false, true, true) => Event::MetInward,
                            (false, false, true) => Event::Met,
                            (false, true, false) => Event::Covered,
                            (false, false, false) => Event::Closed,
                        };
                        (tallies.label(quad, side), event)
                    })
                };
                let ([first, second, third, fourth], tally) = terms(tallies, events(true));
                let slips_on_pin = |at: &usize| matches!(sides[*at].1, Beyond::Pinned(label) if label != labels[*at]);
                let pin_slips = (2..4).filter(slips_on_pin).count() as u8;
                let opens = [2, 3].map(|at| if sides[at].1 == Beyond::Empty { labels[at] } else { 0 });
                exact[id] = [third, fourth];
                loose[id] = Loose { terms: terms(tallies, events(false)).0, labels, pin_slips };
                changes[id] = Change { tally, opens };
                if pin_slips == 0 {
                    keys[usize::from(labels[0]) * count + usize::from(labels[1])].terms = [first, second];
                }
                ids.push(id as MoveId);
            }
        }
        let listed_by = |lists: usize, list_of: &dyn Fn(&Loose) -> Option<usize>| {
            let mut lists = vec![Vec::new(); lists];
            for &id in &ids {
                if let Some(list) = list_of(&loose[usize::from(id)]) {
                    lists[list].push(id);
                }
            }
            lists
        };
        let key_of = |m: &Loose| usize::from(m.labels[0]) * count + usize::from(m.labels[1]);
        let matching = listed_by(count * count, &|m| (m.pin_slips == 0).then(|| key_of(m)));
        let in_rows = |lists: Vec<Vec<MoveId>>| lists.iter().map(|ids| rows(ids)).collect::<Vec<_>>();
        let has_other_pin = sides[2..].iter().any(|(_, beyond)| matches!(beyond, Beyond::Pinned(_)));
        let mut moves = Moves {
            sides,
            neighbours: sides.iter().filter(|(_, beyond)| *beyond < Beyond::Rim).count(),
            keys,
            first_rows: Vec::new(),
            fitting: vec![PieceSet::default(); count * count],
            pin_slippers: match has_other_pin {
                true => in_rows(listed_by(count * count, &|m| (m.pin_slips == 1).then(|| key_of(m)))),
                false => Vec::new(),
            },
            more_rows: Vec::new(),
            by_one_key: [0, 1]
                .map(|at| in_rows(listed_by(count, &|m| (m.pin_slips == 0).then_some(m.labels[at].into())))),
            pieces: PieceSet::default(),
            turnings: Box::new([([Entry::PADDING; 4], 0); 256]),
            exact,
            loose,
            changes,
        };
        for &id in &ids {
            insert(&mut moves.pieces, usize::from(id / 4));
            let (entries, count) = &mut moves.turnings[usize::from(id / 4)];
            entries[usize::from(*count)] = Entry::new(id);
            *count += 1;
        }
        for (key, ids) in matching.iter().enumerate() {
            let mut rows = rows(ids).into_iter();
            moves.first_rows.push(rows.next().unwrap_or(Row([Entry::PADDING; ROW])));
            let start = moves.more_rows.len();
            moves.more_rows.extend(rows);
            moves.keys[key].more = [start as u16, moves.more_rows.len() as u16];
            ids.iter().for_each(|&id| insert(&mut moves.fitting[key], usize::from(id / 4)));
            if ids.is_empty() {
                // No move matches, but the parent's prospects for a slip are judged from these terms.
                moves.keys[key].terms = terms(tallies, [key / count, key % count].map(|l| (l as Label, Event::Met))).0;
            }
        }
        moves
    }
}
