//! The hot loops: one algorithm over a small vector trait, and a thin file for each instruction set.
//! All kernels give the same children in the same order.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod expand;
mod grow;
mod portable;
mod value;

use std::fmt;
use std::mem::MaybeUninit;
use std::rc::Rc;

use super::moves::{Entry, Row, Terms};
use super::outlook::Handover;
use super::plan::Step;
use super::state::{MOVE_IDS, PieceSet, State, TALLIES, Value};
use super::tally::Tallies;
use super::valuation::Valuation;

pub(super) use expand::Children;
pub(super) use grow::LOOKAHEAD_STEP;

/// The most parents that one call takes: few enough to stay in the first-level cache.
pub(super) const BATCH: usize = 64;

/// No child is kept below this, so that every value fits a state.
pub(super) const LOWEST: Value = i16::MIN as Value + 2048;

/// What the moves of one step are worth.
pub(super) struct Prices<'a> {
    pub valuation: &'a Valuation,
    pub slip: Value,
    pub moves: Rc<PricedMoves>,
    /// What is added to a child's rank, by the handover's other label and the slot of the move's.
    pub outlook: Rc<Vec<[i16; TALLIES]>>,
    pub handover: Handover,
    pub first_slip: usize,
}

/// By move: all that valuing it takes, side by side.
#[derive(Clone)]
pub(super) struct PricedMoves {
    pub exact: [Exact; MOVE_IDS],
    pub loose: [Loose; MOVE_IDS],
}

/// A move that matches.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub(super) struct Exact {
    /// Of the two sides that are not keys.
    pub terms: Terms<2>,
    /// What it adds besides the colour term.
    pub bonus: i16,
}

/// A move that may slip.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub(super) struct Loose {
    pub terms: Terms<4>,
    /// Its slips on pins are paid for in this.
    pub bonus: i16,
    /// The labels of its keys, and [`Loose::SLIPS_ON_PIN`].
    pub keys: u16,
}

impl Loose {
    /// No label has its top bit set.
    pub const SLIPS_ON_PIN: u16 = 1 << 7;
}

/// Which children of a step are wanted.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rule {
    /// The least rank to keep.
    pub cut: Value,
    pub most_slips: u8,
    /// What a slipping move is hoped to gain, cost aside, over its parent with both keys met.
    /// A parent looks for slips only if that could reach the cut.
    pub slip_hope: Value,
}

/// All that a step's loops read.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub step: &'a Step,
    pub tallies: &'a Tallies,
    pub prices: &'a Prices<'a>,
}

/// A move worth making on a parent.
#[derive(Clone, Copy, Debug)]
pub(super) struct Child {
    entry: Entry,
    value: i16,
    /// The value and the outlook.
    rank: i16,
}

impl Child {
    pub fn rank(self) -> Value {
        self.rank.into()
    }

    pub fn slipped(self) -> bool {
        self.entry.0 & Entry::SLIPS != 0
    }

    pub fn parent(self) -> usize {
        self.entry.parent()
    }
}

trait Lanes {
    /// Writes those entries of the row whose piece is unused to `out`, in order, each ORed with
    /// `tag`, and returns how many.
    ///
    /// # Safety
    /// The processor has this instruction set, and `out` has room for a whole row.
    unsafe fn usable(row: &Row, unused: &PieceSet, tag: u32, out: *mut Entry) -> usize;

    /// The same for many rows.
    ///
    /// # Safety
    /// The processor has this instruction set, and `out` has room for all the rows.
    #[inline(always)]
    unsafe fn usable_in(rows: &[Row], unused: &PieceSet, tag: u32, out: *mut Entry) -> usize {
        let mut count = 0;
        for row in rows {
            // SAFETY: each row before this one took at most a row of the caller's room.
            count += unsafe { Self::usable(row, unused, tag, out.add(count)) };
        }
        count
    }
}

trait Copier {
    /// Writes each child's state as it would be without a slip or a look-ahead.
    ///
    /// # Safety
    /// The processor has this instruction set, and the children were listed from these parents.
    unsafe fn make_states(step: &Step, parents: &[State], children: &[Child], out: &mut [MaybeUninit<State>]);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum InstructionSet {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// A set of loops that this processor can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(InstructionSet);

impl Kernel {
    pub const PORTABLE: Kernel = Kernel(InstructionSet::Portable);

    /// From the plainest to the fastest.
    pub fn available() -> Vec<Kernel> {
        let sets = [
            (InstructionSet::Portable, true),
            #[cfg(target_arch = "x86_64")]
            (InstructionSet::Avx2, avx2::is_available()),
            #[cfg(target_arch = "x86_64")]
            (InstructionSet::Avx512, avx512::is_available()),
        ];
        sets.into_iter().filter(|&(_, available)| available).map(|(set, _)| Kernel(set)).collect()
    }

    pub fn fastest() -> Kernel {
        Kernel::available().pop().unwrap_or(Kernel::PORTABLE)
    }

    /// Lists the children of at most [`BATCH`] parents, which the step before this one made.
    pub(super) fn expand(self, context: Context, rule: Rule, parents: &[State], children: &mut Children) {
        // SAFETY: a `Kernel` is only made for an instruction set that the processor has.
        unsafe {
            match self.0 {
                InstructionSet::Portable => expand::expand::<portable::Portable>(context, rule, parents, children),
                #[cfg(target_arch = "x86_64")]
                InstructionSet::Avx2 => avx2::expand(context, rule, parents, children),
                #[cfg(target_arch = "x86_64")]
                InstructionSet::Avx512 => avx512::expand(context, rule, parents, children),
            }
        }
    }

    /// Appends the states of children that [`Kernel::expand`] listed from these parents.
    pub(super) fn grow(self, context: Context, parents: &[State], children: &[Child], out: &mut Vec<State>) {
        // SAFETY: a `Kernel` is only made for an instruction set that the processor has.
        unsafe {
            match self.0 {
                InstructionSet::Portable => grow::grow::<portable::Portable>(context, parents, children, out),
                #[cfg(target_arch = "x86_64")]
                InstructionSet::Avx2 | InstructionSet::Avx512 => avx2::grow(context, parents, children, out),
            }
        }
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{:?}", self.0).to_lowercase())
    }
}

/// Indexes without a bounds check, but for the one that test builds keep.
///
/// # Safety
/// `index` is within `items`.
#[inline(always)]
unsafe fn at<T>(items: &[T], index: usize) -> &T {
    debug_assert!(index < items.len());
    // SAFETY: the caller's promise.
    unsafe { items.get_unchecked(index) }
}

/// The same, to write.
///
/// # Safety
/// `index` is within `items`.
#[inline(always)]
unsafe fn at_mut<T>(items: &mut [T], index: usize) -> &mut T {
    debug_assert!(index < items.len());
    // SAFETY: the caller's promise.
    unsafe { items.get_unchecked_mut(index) }
}

impl std::str::FromStr for Kernel {
    type Err = String;

    fn from_str(name: &str) -> Result<Kernel, String> {
        let available = Kernel::available();
        let names: Vec<_> = available.iter().map(Kernel::to_string).collect();
        let found = names.iter().position(|known| known == name);
        found.map(|at| available[at]).ok_or_else(|| format!("this processor runs only {}", names.join(", ")))
    }
}
