//! Eight moves at a time, compressed through a table.

use std::arch::x86_64::*;
use std::mem::{MaybeUninit, offset_of};

use super::{Child, Children, Context, Copier, Lanes, Rule, at};
use crate::beam::moves::{Entry, Row};
use crate::beam::plan::Step;
use crate::beam::state::{PieceSet, State};

pub fn is_available() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("popcnt")
}

/// For each mask of eight lanes, the lanes that are set, a byte each.
static SET_LANES: [u64; 256] = {
    let mut table = [0; 256];
    let mut mask = 1usize;
    while mask < 256 {
        table[mask] = table[mask & (mask - 1)] << 8 | mask.trailing_zeros() as u64;
        mask += 1;
    }
    table
};

// The quarters that `make_states` takes a state in.
const _: () =
    assert!(offset_of!(State, path) == 48 && offset_of!(State, unused) == 64 && offset_of!(State, front) == 96);

struct Avx2;

impl Lanes for Avx2 {
    #[inline(always)]
    unsafe fn usable(row: &Row, unused: &PieceSet, tag: u32, out: *mut Entry) -> usize {
        // SAFETY: a row and a piece set are 32 bytes each; the caller promises AVX2 and the room.
        unsafe {
            let entries = _mm256_loadu_si256(row.0.as_ptr().cast());
            let words = _mm256_permutevar8x32_epi32(_mm256_loadu_si256(unused.as_ptr().cast()), entries);
            let signs = _mm256_sllv_epi32(words, _mm256_srli_epi32::<{ Entry::SIGN_SHIFT as i32 }>(entries));
            let mask = _mm256_movemask_ps(_mm256_castsi256_ps(signs)) as u8;
            let lanes = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(SET_LANES[usize::from(mask)] as i64));
            let packed = _mm256_permutevar8x32_epi32(entries, lanes);
            _mm256_storeu_si256(out.cast(), _mm256_or_si256(packed, _mm256_set1_epi32(tag as i32)));
            mask.count_ones() as usize
        }
    }
}

impl Copier for Avx2 {
    #[inline(always)]
    unsafe fn make_states(step: &Step, parents: &[State], children: &[Child], out: &mut [MaybeUninit<State>]) {
        // For each byte of a state's last quarter: which of two labels and a value replaces it, if any.
        let mut replaced = [-1i8; 32];
        for (slot, nth) in step.open_slots.into_iter().zip(0..).filter(|&(slot, _)| slot != 0) {
            replaced[usize::from(slot)] = nth;
        }
        replaced[offset_of!(State, value) - offset_of!(State, front)..][..2].copy_from_slice(&[2, 3]);
        let (changes, labels) = (&*step.moves.changes, &*step.moves.labels);
        // SAFETY: a state is four aligned vectors and a change two; the rest is the caller's promise.
        unsafe {
            let replaced = _mm256_loadu_si256(replaced.as_ptr().cast());
            let kept = _mm256_cmpgt_epi8(_mm256_setzero_si256(), replaced);
            let path_up =
                _mm256_setr_epi64x(0x0706050403020100, 0x0f0e0d0c0b0a0908, 0x050403020100ffff, 0x0d0c0b0a09080706);
            let (one, first_pieces) = (_mm256_set1_epi32(1), _mm256_setr_epi32(0, 32, 64, 96, 128, 160, 192, 224));
            for (child, room) in children.iter().zip(out) {
                let id = child.entry.id();
                let from = std::ptr::from_ref(at(parents, child.parent())).cast::<__m256i>();
                let (change, to) =
                    (std::ptr::from_ref(&changes[id]).cast::<__m256i>(), room.as_mut_ptr().cast::<__m256i>());
                let piece = _mm256_sllv_epi32(one, _mm256_sub_epi32(_mm256_set1_epi32(id as i32 / 4), first_pieces));
                let news = i32::from(u16::from_le_bytes([labels[id][2], labels[id][3]])) | i32::from(child.value) << 16;
                let news = _mm256_shuffle_epi8(_mm256_set1_epi32(news), replaced);
                *to = _mm256_add_epi16(*from, *change);
                *to.add(1) = _mm256_add_epi16(_mm256_shuffle_epi8(*from.add(1), path_up), *change.add(1));
                *to.add(2) = _mm256_xor_si256(*from.add(2), piece);
                *to.add(3) = _mm256_or_si256(_mm256_and_si256(*from.add(3), kept), news);
            }
        }
    }
}

#[target_feature(enable = "avx2,bmi2,popcnt")]
pub fn expand(context: Context, rule: Rule, parents: &[State], children: &mut Children) {
    // SAFETY: this function runs only with AVX2.
    unsafe { super::expand::expand::<Avx2>(context, rule, parents, children) }
}

#[target_feature(enable = "avx2,bmi2,popcnt")]
pub fn grow(context: Context, parents: &[State], children: &[Child], out: &mut Vec<State>) {
    // SAFETY: this function runs only with AVX2.
    unsafe { super::grow::grow::<Avx2>(context, parents, children, out) }
}
