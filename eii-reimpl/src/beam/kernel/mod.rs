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

use std::fmt;

use super::moves::{Entry, Row};
use super::plan::Step;
use super::state::{PieceSet, State, Value};
use super::tally::Tallies;

pub(super) use expand::Children;

/// The most parents that one call takes: few enough to stay in the first-level cache.
pub(super) const BATCH: usize = 64;

/// No child is kept below this, so that every value fits a state.
pub(super) const LOWEST: Value = i16::MIN as Value + 2048;

/// What moves are worth during one stage.
pub(super) struct Prices {
    pub slip: Value,
    /// By piece: its weight, and what that adds to the value.
    pub weight: [i16; 256],
    pub bonus: [i16; 256],
    /// By the number of fitting pieces, for a cell that may not slip and for one that may.
    pub by_fits: [[Value; 16]; 2],
    /// The share of a look-ahead's supply that is taken off, in 256ths.
    pub supply_share: Value,
    pub first_slip: usize,
}

/// Which children of a step are wanted.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rule {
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
    pub prices: &'a Prices,
}

/// A move worth making on a parent.
#[derive(Clone, Copy, Debug)]
pub(super) struct Child {
    entry: Entry,
    pub value: Value,
}

impl Child {
    /// No usable entry has its top bit set.
    const SLIPPED: u32 = 1 << 31;

    pub fn slipped(self) -> bool {
        self.entry.0 & Child::SLIPPED != 0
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

    /// Appends the children's states to `out`, with their moves at `level` of the path.
    pub(super) fn grow(
        self,
        context: Context,
        level: usize,
        parents: &[State],
        children: &[Child],
        out: &mut Vec<State>,
    ) {
        match self.0 {
            InstructionSet::Portable => grow::grow(context, level, parents, children, out),
            // SAFETY: a `Kernel` is only made for an instruction set that the processor has.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => unsafe { avx2::grow(context, level, parents, children, out) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => unsafe { avx512::grow(context, level, parents, children, out) },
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
