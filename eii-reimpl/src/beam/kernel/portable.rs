//! Plain integer code without branches, for any processor.

use super::Lanes;
use crate::beam::moves::{Entry, Row};
use crate::beam::state::PieceSet;

pub struct Portable;

impl Lanes for Portable {
    #[inline(always)]
    unsafe fn usable(row: &Row, unused: &PieceSet, tag: u32, out: *mut Entry) -> usize {
        let words: &[u32; 8] = bytemuck::cast_ref(unused);
        let mut count = 0;
        for Entry(entry) in row.0 {
            let word = (entry % 8) as usize ^ usize::from(cfg!(target_endian = "big"));
            // SAFETY: `count` is less than a row, and the caller has room for one.
            unsafe { out.add(count).write(Entry(entry | tag)) };
            count += ((u64::from(words[word]) << (entry >> Entry::SIGN_SHIFT)) as u32 >> 31) as usize;
        }
        count
    }
}
