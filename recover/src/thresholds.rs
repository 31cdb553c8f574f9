//! Collects the small numbers on either side of the quota. They may be eii's thresholds, but only its code could
//! say, so they are kept without a meaning.

use crate::candidate::{Candidate, Holder, Spelling, Value};
use crate::image::Image;
use crate::sequence::Sequence;

pub const BEFORE: &str = "before_quota";
pub const AFTER: &str = "after_quota";

const REACH: usize = 24;

/// The runs of numbers from 0 to 256 that border on the quota and belong to none of `tables`.
pub fn around(image: &Image, quota: &Candidate, tables: &[&Candidate]) -> Vec<(&'static str, Candidate)> {
    let (Holder::Program, Spelling::Binary(width), Some(section)) =
        (quota.holder, quota.spelling, image.section_at(quota.offset))
    else {
        return Vec::new();
    };
    // Any byte is a small number, so next to a table of bytes only wider ones mean anything.
    let width = if width == 1 { 4 } else { width };
    let numbers = Sequence::Binary { image, span: section.span.clone(), width };
    let end = quota.spans.iter().map(|span| span.end).max().unwrap_or(quota.offset) - section.span.start;
    let is_mark = |&at: &usize| numbers.get(at).is_some_and(|value| value == 0 || value == numbers.minus_one());
    let is_small = |&at: &usize| {
        let is_taken = || tables.iter().any(|table| numbers.candidate(Value::Unsplit, [at], "").overlaps(table));
        numbers.get(at).is_some_and(|value| value <= 256) && !is_taken()
    };
    let before = (0..(quota.offset - section.span.start) / width).rev().take(REACH).take_while(is_small);
    let after = (end.div_ceil(width)..).take(REACH).skip_while(is_mark).take_while(is_small);
    let run = |name, indices: Vec<usize>| {
        let filled = indices.into_iter().filter(|&at| numbers.get(at) != Some(0));
        let indices = filled.clone().min()?..=filled.max()?;
        let layout =
            format!("the numbers just {}", if name == BEFORE { "before the quota" } else { "after the quota" });
        let candidate = numbers.candidate(Value::Numbers(numbers.values(indices.clone())), indices, &layout);
        Some((name, candidate.doubted_if(true, "only the program's code could say what they mean")))
    };
    [run(BEFORE, before.collect()), run(AFTER, after.collect())].into_iter().flatten().collect()
}
