//! Going through the bits that are set.

/// Their places in one word.
#[inline]
pub fn bits(word: u64) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

/// Their places in a series of words.
pub fn members(words: impl IntoIterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.into_iter().enumerate().flat_map(|(nth, word)| bits(word).map(move |bit| nth * 64 + bit))
}
