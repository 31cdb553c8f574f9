//! Finds the stretches of a stream in which 256 evenly spaced fields all differ. That holds for a
//! board under any order, numbering or mask, and almost never for anything else.

use std::fmt;

use super::order::CELLS;
use super::source::Numbers;

/// The most cells that a board may leave empty.
const MOST_EMPTY: usize = 32;

/// Where in a number the piece (or, piece by piece, its cell) is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdField {
    /// Above the low `bits`, once `carry` has made up for an offset that spills out of them.
    Above {
        bits: u32,
        carry: u32,
    },
    Tens,
    BelowThousand,
    /// A row and a column in two numbers, each counted from `from` and then XORed with `xor`.
    Coordinates {
        from: u32,
        xor: u32,
    },
}

impl IdField {
    pub const LOW: IdField = IdField::above(0);

    pub const fn above(bits: u32) -> IdField {
        IdField::Above { bits, carry: 0 }
    }
}

/// How the cells lie in a stream: one every `stride` numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spacing {
    pub stride: usize,
    pub field: IdField,
}

impl Spacing {
    /// The family that is tried, the plainest first.
    pub fn all(numbers: &Numbers) -> Vec<Spacing> {
        let quarters = (0..4).map(|carry| IdField::Above { bits: 2, carry });
        let mut fields = vec![IdField::LOW];
        let (strides, origins) = match numbers {
            Numbers::Bits(_, unit) if unit.bits == 8 => (16, 16),
            Numbers::Bits(_, unit) if unit.is_packed() => {
                fields.extend(quarters.filter(|_| unit.bits >= 10));
                fields.extend((unit.bits == 12).then_some(IdField::above(4)));
                (1, 0)
            }
            _ => {
                fields.extend(
                    quarters.chain([3, 4, 8].map(IdField::above)).chain([IdField::Tens, IdField::BelowThousand]),
                );
                (if matches!(numbers, Numbers::Listed(_)) { 8 } else { 4 }, 16)
            }
        };
        let single = (1..=strides).flat_map(|stride| fields.iter().map(move |&field| Spacing { stride, field }));
        let pairs = (0..origins).map(|from| (from, 0)).chain((1..origins).map(|xor| (1, xor)));
        let paired = pairs.flat_map(|(from, xor)| {
            (2..=4).map(move |stride| Spacing { stride, field: IdField::Coordinates { from, xor } })
        });
        single.chain(paired).collect()
    }
}

impl fmt::Display for Spacing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} a cell", self.stride)?;
        match self.field {
            IdField::LOW => Ok(()),
            IdField::Above { bits, .. } => write!(f, ", id times {}", 1 << bits),
            IdField::Tens => f.write_str(", id times 10"),
            IdField::BelowThousand => f.write_str(", id in the last three digits"),
            IdField::Coordinates { from, .. } => write!(f, ", row and column from {from}"),
        }
    }
}

/// The slots of a stream from one position on.
#[derive(Clone, Copy)]
pub struct SlotLane<'a> {
    pub numbers: &'a Numbers<'a>,
    pub field: IdField,
    pub start: usize,
    /// The positions from one slot to the next.
    pub pitch: usize,
    minus_one: Option<u32>,
}

impl<'a> SlotLane<'a> {
    /// The lanes that between them hold every place where a record can start.
    pub fn all(numbers: &'a Numbers<'a>, spacing: Spacing) -> impl Iterator<Item = SlotLane<'a>> {
        let Spacing { stride, field } = spacing;
        let pitch = stride * numbers.step();
        let minus_one = numbers.minus_one().filter(|_| !matches!(field, IdField::Coordinates { .. }));
        let apart = numbers.grain().min(1 << pitch.trailing_zeros());
        (0..pitch).step_by(apart).map(move |start| SlotLane { numbers, field, start, pitch, minus_one })
    }

    #[inline(always)]
    pub fn number(&self, slot: usize) -> u32 {
        self.numbers.at(self.start + slot * self.pitch)
    }

    /// The slot's field modulo 256, which is all that it takes to tell 256 pieces apart.
    #[inline(always)]
    pub fn id(&self, slot: usize, number: u32) -> u8 {
        (match self.field {
            IdField::Above { bits, carry } => number.wrapping_add(carry) >> bits,
            IdField::Tens => number / 10,
            IdField::BelowThousand => number % 1000,
            IdField::Coordinates { from, xor } => {
                let second = self.numbers.at(self.start + slot * self.pitch + self.numbers.step());
                (number ^ xor).wrapping_sub(from) << 4 | (second ^ xor).wrapping_sub(from) & 15
            }
        }) as u8
    }

    /// Whether the number could stand for an empty cell.
    #[inline(always)]
    pub fn is_blank(&self, number: u32) -> bool {
        matches!(self.minus_one, Some(minus_one) if number == 0 || number == minus_one)
    }

    #[inline(always)]
    fn filled(&self, slot: usize) -> Option<usize> {
        let number = self.number(slot);
        if self.is_blank(number) { None } else { Some(usize::from(self.id(slot, number))) }
    }

    fn slots(&self) -> usize {
        let taken = if matches!(self.field, IdField::Coordinates { .. }) { 2 } else { 1 } * self.numbers.step();
        self.numbers.end().checked_sub(self.start + taken).map_or(0, |room| room / self.pitch + 1)
    }

    /// Hands each stretch of 256 different ids to `visit`, as a lane that starts with it, for as
    /// long as `visit` answers true.
    pub fn visit_boards(&self, visit: impl FnMut(SlotLane<'a>) -> bool) {
        // The search through the masks reads only such fields, and takes nearly all the time.
        let (Numbers::Bits(bytes, unit), IdField::Above { bits, carry }) = (self.numbers, self.field) else {
            return self.scan(|slot| self.filled(slot), visit);
        };
        let (bytes, unit, lane) = (&bytes[..], *unit, *self);
        let filled = move |slot: usize| {
            let number = unit.read(bytes, lane.start + slot * lane.pitch);
            (!lane.is_blank(number)).then_some(usize::from((number.wrapping_add(carry) >> bits) as u8))
        };
        self.scan(filled, visit);
    }

    #[inline(never)]
    fn scan(&self, filled: impl Fn(usize) -> Option<usize> + Copy, mut visit: impl FnMut(SlotLane<'a>) -> bool) {
        let (slots, mut first) = (self.slots(), 0);
        while first + CELLS <= slots {
            match SlotLane::last_obstacle(filled, first) {
                Some(obstacle) => first = obstacle + 1,
                None if visit(SlotLane { start: self.start + first * self.pitch, ..*self }) => first += 1,
                None => return,
            }
        }
    }

    /// A slot that no board from `first` on can hold. In noise an id repeats within about twenty,
    /// so looking back from the end of the stretch skips most of the stream.
    fn last_obstacle(filled: impl Fn(usize) -> Option<usize>, first: usize) -> Option<usize> {
        let (mut seen, mut blanks) = ([false; 256], 0);
        for slot in (first..first + CELLS).rev() {
            match filled(slot) {
                Some(id) if seen[id] => return Some(slot),
                Some(id) => seen[id] = true,
                None if blanks == MOST_EMPTY => return Some(slot),
                None => blanks += 1,
            }
        }
        None
    }
}
