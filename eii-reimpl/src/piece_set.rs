//! Sets of pieces as bits, and walking over the bits that are set.

use bytemuck::{Pod, Zeroable};

/// One bit for each of the 256 pieces. It is as large as one AVX2 vector, and aligned like one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct PieceSet(pub [u64; 4]);

impl PieceSet {
    #[inline(always)]
    pub fn contains(&self, piece: usize) -> bool {
        self.0[piece / 64 % 4] >> (piece % 64) & 1 == 1
    }

    /// Adds the piece if it is absent, and removes it if it is present.
    #[inline(always)]
    pub fn toggle(&mut self, piece: usize) {
        self.0[piece / 64 % 4] ^= 1 << (piece % 64);
    }

    pub fn insert(&mut self, piece: usize) {
        self.0[piece / 64] |= 1 << (piece % 64);
    }

    /// The pieces that are in just one of the two sets.
    #[inline(always)]
    pub fn toggled(&self, other: &PieceSet) -> PieceSet {
        PieceSet(std::array::from_fn(|word| self.0[word] ^ other.0[word]))
    }

    /// The pieces that are in either set.
    #[inline(always)]
    pub fn or(&self, other: &PieceSet) -> PieceSet {
        PieceSet(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    /// The pieces that are in both sets.
    #[inline(always)]
    pub fn and(&self, other: &PieceSet) -> PieceSet {
        PieceSet(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    #[inline(always)]
    pub fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> + use<> {
        members(self.0)
    }
}

impl FromIterator<usize> for PieceSet {
    fn from_iter<I: IntoIterator<Item = usize>>(pieces: I) -> PieceSet {
        let mut set = PieceSet::default();
        pieces.into_iter().for_each(|piece| set.insert(piece));
        set
    }
}

/// The positions of the set bits of one word, from the lowest.
#[inline]
pub fn bits(word: u64) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

/// The positions of the set bits in a series of words.
pub fn members(words: impl IntoIterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.into_iter().enumerate().flat_map(|(nth, word)| bits(word).map(move |bit| nth * 64 + bit))
}
