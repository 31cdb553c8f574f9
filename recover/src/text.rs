//! Finds lists of decimal numbers in a readme, a batch file or a program's strings.
//!
//! The bytes are not decoded as text, because one program mixes strings of both widths with binary data, and
//! because each number's place in the file must be known.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::candidate::Holder;

const LONGEST_LIST: usize = 20_000;

static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"-1\b|[0-9]+"));
/// `^` continues a line of a batch file.
static WRAPPED_LIST: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b[0-9]+(?:[\s,;:=/^()\[\]{}]+(?:-1|[0-9]+)\b){3,}"));
/// A last paragraph that goes on in words, such as a numbered heading, only starts with a number.
static LAST_PARAGRAPH: LazyLock<Regex> = LazyLock::new(|| pattern(r"\n[ \t\r]*\n\s*[0-9]+\z"));
static WORDS: LazyLock<Regex> = LazyLock::new(|| pattern(r"\A[^\n\x00]*[A-Za-z]"));
static ONE_LINE_LIST: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b[0-9]+(?:[ \t,]+[0-9]+\b){3,}"));

fn pattern(pattern: &str) -> Regex {
    Regex::new(&format!("(?-u){pattern}")).expect("the pattern is sound")
}

pub struct TextList {
    pub holder: Holder,
    /// Bytes a character.
    pub unit: usize,
    /// Each with its bytes in the file.
    pub numbers: Vec<(u32, Range<usize>)>,
    /// The words before the list on its line, or else on the line above, in lower case.
    pub label: String,
}

/// A file with one byte for each character.
pub struct Narrowed<'a> {
    holder: Holder,
    text: Cow<'a, [u8]>,
    first: usize,
    unit: usize,
}

impl<'a> Narrowed<'a> {
    /// The file as it is, and as UTF-16 in either byte order.
    pub fn all(holder: Holder, bytes: &'a [u8]) -> impl Iterator<Item = Narrowed<'a>> {
        let wide = move |first: usize| {
            let units = bytes.get(first..).unwrap_or_default().chunks(2);
            let text = units.map(|unit| if matches!(unit, [_] | [_, 0]) { unit[0] } else { 0 }).collect();
            Narrowed { holder, text, first, unit: 2 }
        };
        [Narrowed { holder, text: bytes.into(), first: 0, unit: 1 }].into_iter().chain((0..2).map(wide))
    }

    /// Lists that may run over several lines.
    pub fn lists(&self) -> impl Iterator<Item = TextList> {
        WRAPPED_LIST.find_iter(&self.text).map(|found| {
            let prose = LAST_PARAGRAPH.find(found.as_bytes()).filter(|_| WORDS.is_match(&self.text[found.end()..]));
            self.list(found.start()..prose.map_or(found.end(), |prose| found.start() + prose.start()))
        })
    }

    /// Lists that end with their line.
    pub fn lines(&self) -> impl Iterator<Item = TextList> {
        ONE_LINE_LIST.find_iter(&self.text).map(|found| self.list(found.range()))
    }

    fn list(&self, range: Range<usize>) -> TextList {
        let offset = |at: usize| self.first + (range.start + at) * self.unit;
        let numbers = NUMBER.find_iter(&self.text[range.clone()]).take(LONGEST_LIST).map(|found| {
            let value = str::from_utf8(found.as_bytes()).ok().and_then(|digits| digits.parse().ok());
            (value.unwrap_or(u32::MAX), offset(found.start())..offset(found.end() - 1) + 1)
        });
        let before = &self.text[range.start.saturating_sub(120)..range.start];
        let string = before.rsplit(|&byte| byte == 0).next().unwrap_or_default();
        let line = string.rsplit(|&byte| byte == b'\n').find(|line| line.iter().any(u8::is_ascii_alphabetic));
        let label = String::from_utf8_lossy(line.unwrap_or_default()).to_lowercase();
        TextList { holder: self.holder, unit: self.unit, numbers: numbers.collect(), label }
    }
}
