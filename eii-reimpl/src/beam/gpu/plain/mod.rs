//! The shaders' twin on the processor, one state at a time. It makes the very same layers, so it
//! finds a card's boards where there is no card, and the shaders are tested against it.
//!
//! The [`sweep`] takes each step by a [`rule`]: it offers the moves of each [`parent`], and has the
//! kept ones [`grow`]. Equal states are merged by their [`claims`].

mod claims;
mod grow;
mod parent;
mod rule;
mod sweep;

pub use sweep::Sweep;

use super::layout::Step;
use super::tables::Record;

/// A step, and the tables that it names.
#[derive(Clone, Copy)]
struct Context<'a> {
    step: &'a Step,
    words: &'a [u32],
    shorts: &'a [i16],
    records: &'a [Record],
}

impl<'a> Context<'a> {
    fn new(step: &'a Step, words: &'a [u32]) -> Context<'a> {
        Context { step, words, shorts: bytemuck::cast_slice(words), records: bytemuck::cast_slice(words) }
    }

    /// An entry of a table of 16-bit numbers.
    fn short(&self, table: u32, index: usize) -> i32 {
        self.shorts[2 * table as usize + index].into()
    }

    fn records(&self, [start, end]: [u32; 2]) -> &'a [Record] {
        &self.records[start as usize..end as usize]
    }

    fn slot_of(&self, label: u8) -> usize {
        if u32::from(label) <= self.step.tracked { label.into() } else { 0 }
    }
}

/// Leaves room for what a step adds within 16 bits.
fn bounded(value: i32) -> i16 {
    value.clamp(-16384, 16383) as i16
}

fn scrambled(number: u32) -> u32 {
    let bits = number.wrapping_mul(0x9e37_79b1);
    let bits = (bits ^ bits >> 15).wrapping_mul(0x85eb_ca6b);
    let bits = (bits ^ bits >> 13).wrapping_mul(0xc2b2_ae35);
    bits ^ bits >> 16
}
