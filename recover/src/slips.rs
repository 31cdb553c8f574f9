//! Finds slip arrays, stored either as the depth at which each slip opens or as the slips allowed at each depth.

use std::ops::{Range, RangeInclusive};

use crate::candidate::{Candidates, Spelling, Value};
use crate::sequence::Sequence;

const CELLS: usize = 256;

/// Without slips a search stalls near depth 160 to 200, so that is where they start.
const LATE: RangeInclusive<usize> = 150..=CELLS;

pub fn find(numbers: &Sequence, found: &mut Candidates) {
    let labelled = numbers.is_labelled("slip");
    let lowest = if labelled { 100 } else { *LATE.start() };
    let late = |at: usize| numbers.get(at).filter(|depth| (lowest..=CELLS).contains(depth));
    let mut start = 0;
    while start < numbers.len() {
        let mut end = start + 1;
        // Two slips may open at one depth.
        while late(end - 1).is_some_and(|last| late(end).is_some_and(|next| last <= next)) {
            end += 1;
        }
        if (4..=40).contains(&(end - start)) {
            judge_depths(numbers, start..end, labelled, found);
        }
        start = end;
    }
    for first in (1..numbers.len()).filter(|&at| numbers.get(at) == Some(1) && numbers.get(at - 1) == Some(0)) {
        judge_by_depth(numbers, first, found);
    }
}

fn judge_depths(numbers: &Sequence, mut run: Range<usize>, labelled: bool, found: &mut Candidates) {
    let is_bytes = numbers.spelling() == Spelling::Binary(1);
    // Two or more bytes of -1 are filler or an end mark.
    if is_bytes && numbers.get(run.end - 2) == Some(255) {
        run.end = run.clone().find(|&at| numbers.get(at) == Some(255)).unwrap_or(run.end);
    }
    let depths = numbers.values(run.clone());
    let gaps: Vec<_> = depths.windows(2).map(|two| two[1] - two[0]).collect();
    let before = |back: usize| numbers.get(run.start.wrapping_sub(back));
    if gaps.len() < 3 {
        return;
    }
    if !labelled {
        // Character tables step by one, scales step evenly, and codecs' tables rise from far lower down.
        let is_dense = gaps.iter().filter(|&&gap| gap <= 1).count() * 2 > gaps.len();
        let is_even =
            gaps.iter().max() <= gaps.iter().min().map(|least| least + 1).as_ref() && gaps.first() <= gaps.last();
        let is_tail = matches!((before(2), before(1)), (Some(a), Some(b)) if a <= b && a >= 64 && b < depths[0]);
        if depths.len() < 6 + 2 * usize::from(is_bytes)
            || depths[0] > 230
            || depths[gaps.len()] < 215
            || is_dense
            || is_even
            || is_tail
        {
            return;
        }
    }
    // Slips come closer together as the pieces run out; squares and powers do the opposite.
    let (early, late) = (&gaps[..gaps.len() / 2], &gaps[gaps.len().div_ceil(2)..]);
    let widens = gaps.is_sorted() || late.iter().sum::<usize>() > 2 * early.iter().sum::<usize>();
    let is_edge = |number: Option<usize>| number.is_none_or(|number| [0, 255, depths.len()].contains(&number));
    let is_delimited = (is_edge(before(1)) || numbers.is_anchored(run.start)) && is_edge(numbers.get(run.end));
    let may_be_end_mark = matches!((is_bytes, depths[gaps.len()]), (true, 255) | (_, CELLS));
    let candidate = numbers
        .candidate(Value::SlipDepths(depths), run, "the depth at which each slip opens")
        .doubted_if(!labelled && widens, "its steps widen, where a slip array's narrow")
        .doubted_if(!labelled && gaps.len() < 7, "it is short enough to be another rising table")
        .doubted_if(is_bytes && !is_delimited, "the bytes around it could belong to it")
        .doubted_if(!labelled && may_be_end_mark, "its last number may be an end mark");
    found.add(candidate);
}

/// `first` is the first depth with a slip. The zeros before it run into any padding, so only a
/// pointer to the table can say which depth that is.
fn judge_by_depth(numbers: &Sequence, first: usize, found: &mut Candidates) {
    let steps = |at: usize| {
        numbers.get(at - 1).zip(numbers.get(at)).is_some_and(|(last, next)| next == last || next == last + 1)
    };
    let zeros = (1..=CELLS).take_while(|&back| numbers.get(first.wrapping_sub(back)) == Some(0)).count();
    if zeros < *LATE.start() {
        return;
    }
    let end = (first..first + CELLS).find(|&at| !steps(at)).unwrap_or(first + CELLS);
    let slips = numbers.get(end - 1).unwrap_or(0);
    if !(4..=40).contains(&slips) || end - first < slips * 3 / 2 {
        return;
    }
    let starts = [CELLS, CELLS + 1].map(|length| end.checked_sub(length));
    let starts = starts.into_iter().flatten().filter(|&start| (first - zeros..=first - LATE.start()).contains(&start));
    let anchored = starts.clone().filter(|&start| numbers.is_anchored(start)).count();
    for start in starts.filter(|&start| anchored == 0 || numbers.is_anchored(start)) {
        let value = Value::SlipsByDepth(numbers.values(start..end));
        let candidate = numbers.candidate(value, start..end, "the slips allowed at each depth");
        found.add(candidate.doubted_if(anchored == 0, "nothing points at its start, so its depths may be off by one"));
    }
}
