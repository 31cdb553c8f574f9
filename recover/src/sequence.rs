//! One view of numbers in a row, so that each finder can search both a program's data and a list in a text.

use std::ops::Range;

use crate::candidate::{Candidate, Holder, Spelling, Value};
use crate::image::{Image, number};
use crate::text::List;

pub const WIDTHS: [usize; 3] = [4, 2, 1];

pub enum Sequence<'a> {
    Binary { image: &'a Image<'a>, span: Range<usize>, width: usize },
    Text(List),
}

impl<'a> Sequence<'a> {
    /// Each data section at each width.
    pub fn all_binary(image: &'a Image<'a>) -> impl Iterator<Item = Sequence<'a>> {
        let data = image.sections.iter().filter(|section| !section.is_code);
        data.flat_map(move |section| WIDTHS.map(|width| Sequence::Binary { image, span: section.span.clone(), width }))
    }

    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Sequence::Binary { span, width, .. } => (span.end - span.start) >> width.trailing_zeros(),
            Sequence::Text(list) => list.numbers.len(),
        }
    }

    /// `None` past either end, so an index may wrap below zero.
    #[inline]
    pub fn get(&self, index: usize) -> Option<usize> {
        match self {
            _ if index >= self.len() => None,
            Sequence::Binary { image, span, width } => {
                number(image.bytes, span.start + index * width, *width).map(|n| n as usize)
            }
            Sequence::Text(list) => Some(list.numbers[index].0 as usize),
        }
    }

    pub fn values(&self, indices: impl IntoIterator<Item = usize>) -> Vec<usize> {
        indices.into_iter().filter_map(|index| self.get(index)).collect()
    }

    pub fn minus_one(&self) -> usize {
        match self {
            Sequence::Binary { width, .. } => (u32::MAX >> (32 - 8 * width)) as usize,
            Sequence::Text(_) => u32::MAX as usize,
        }
    }

    pub fn span(&self, index: usize) -> Range<usize> {
        match self {
            Sequence::Binary { span, width, .. } => span.start + index * width..span.start + (index + 1) * width,
            Sequence::Text(list) => list.numbers[index].1.clone(),
        }
    }

    pub fn spelling(&self) -> Spelling {
        match self {
            Sequence::Binary { width, .. } => Spelling::Binary(*width),
            Sequence::Text(list) => Spelling::Decimal(list.unit),
        }
    }

    /// Whether this is a list in a text that has that word just before it.
    pub fn is_labelled(&self, word: &str) -> bool {
        matches!(self, Sequence::Text(list) if list.label.contains(word))
    }

    pub fn address(&self, index: usize) -> Option<u64> {
        let Sequence::Binary { image, .. } = self else { return None };
        image.address_of(self.span(index).start)
    }

    /// Whether something other than the numbers says that a table starts here: a pointer to it,
    /// or the start of a list in a text.
    pub fn is_anchored(&self, index: usize) -> bool {
        match self {
            Sequence::Binary { image, .. } => image.is_pointed_at(self.span(index).start),
            Sequence::Text(_) => index == 0,
        }
    }

    /// A candidate whose [`Value::numbers`] are those at `indices`.
    pub fn candidate(&self, value: Value, indices: impl IntoIterator<Item = usize>, layout: &str) -> Candidate {
        let spans: Vec<_> = indices.into_iter().map(|index| self.span(index)).collect();
        Candidate {
            value,
            holder: if let Sequence::Text(list) = self { list.holder } else { Holder::Program },
            offset: spans.iter().map(|span| span.start).min().unwrap_or(0),
            spans,
            spelling: self.spelling(),
            layout: layout.to_owned(),
            doubt: None,
        }
    }
}
