//! The ways in which text spells numbers or bytes.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

/// Text that spells bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
pub enum Armour {
    #[display("hex text")]
    Hex,
    #[display("base64 text")]
    Base64,
}

impl Armour {
    pub const ALL: [Armour; 2] = [Armour::Hex, Armour::Base64];

    /// The bytes, without the words around them that spell none.
    pub fn bytes(self, text: &[u8]) -> Vec<u8> {
        match self {
            Armour::Hex => hex_words(text)
                .filter(|word| word.len().is_multiple_of(2))
                .flat_map(|word| word.chunks(2).map(|pair| value(pair, 16) as u8))
                .collect(),
            Armour::Base64 => base64_blocks(text),
        }
    }
}

/// Text that spells numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
pub enum Notation {
    #[display("decimal text")]
    Decimal,
    /// A lone letter counts as a number, as rotations may be `N`, `E`, `S` and `W`.
    #[display("decimal text with letters")]
    DecimalAndLetters,
    /// The first number of a line is dropped if it leaves a whole row.
    #[display("decimal text with numbered rows")]
    LabelledRows,
    /// Digits with no separator, this many to a number.
    #[display("decimal text, {_0} digits a number")]
    Digits(usize),
    #[display("hex text")]
    Hex,
}

impl Notation {
    pub const ALL: [Notation; 6] = [
        Notation::Decimal,
        Notation::DecimalAndLetters,
        Notation::LabelledRows,
        Notation::Digits(3),
        Notation::Digits(4),
        Notation::Hex,
    ];

    pub fn numbers(self, text: &[u8]) -> Vec<u32> {
        match self {
            Notation::Decimal => decimals(text, false),
            Notation::DecimalAndLetters => decimals(text, true),
            Notation::LabelledRows => text
                .split(|&byte| byte == b'\n')
                .map(|line| decimals(line, false))
                .flat_map(|row| {
                    let labels = usize::from(row.len() % 16 == 1);
                    row.into_iter().skip(labels)
                })
                .collect(),
            Notation::Digits(width) => text
                .split(|byte| !byte.is_ascii_digit())
                .filter(|run| run.len() > width)
                .flat_map(|run| run.chunks_exact(width).map(|digits| value(digits, 10)))
                .collect(),
            Notation::Hex => hex_words(text).map(|word| value(word, 16)).collect(),
        }
    }
}

fn value(digits: &[u8], radix: u32) -> u32 {
    digits
        .iter()
        .filter_map(|&digit| char::from(digit).to_digit(radix))
        .fold(0, |sum, digit| sum.wrapping_mul(radix).wrapping_add(digit))
}

fn hex_words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| !byte.is_ascii_alphanumeric())
        .map(|word| word.strip_prefix(b"0x").or(word.strip_prefix(b"0X")).unwrap_or(word))
        .filter(|word| !word.is_empty() && word.iter().all(u8::is_ascii_hexdigit))
}

/// Negative numbers wrap, and the dashes of an empty cell (`---/-`) read as -1.
fn decimals(text: &[u8], letters: bool) -> Vec<u32> {
    let kind = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_alphabetic(), *byte == b'-');
    let mut runs = text.chunk_by(|a, b| kind(a) == kind(b)).peekable();
    let (mut numbers, mut after_word) = (Vec::new(), false);
    while let Some(mut run) = runs.next() {
        match run {
            [b'0'..=b'9', ..] => numbers.push(value(run, 10)),
            [letter] if letters && letter.is_ascii_alphabetic() => numbers.push(u32::from(*letter)),
            [b'-', ..] if run.len() <= 3 && !after_word => match runs.next_if(|next| next[0].is_ascii_digit()) {
                Some(digits) => {
                    numbers.push(value(digits, 10).wrapping_neg());
                    run = digits;
                }
                None => numbers.push(u32::MAX),
            },
            _ => {}
        }
        after_word = run[0].is_ascii_alphanumeric();
    }
    numbers
}

/// Wrapped base64 has lines of one length and a shorter last one. Each such block is decoded on
/// its own, so that a heading between two records cannot shift the second.
fn base64_blocks(text: &[u8]) -> Vec<u8> {
    const SHORTEST_LINE: usize = 16;
    const WHOLE_RECORD: usize = 340;
    let lenient = GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let engine = GeneralPurpose::new(&base64::alphabet::STANDARD, lenient);
    let mut bytes = Vec::new();
    let mut close = |block: &mut Vec<u8>| {
        block.truncate(block.len() - usize::from(block.len() % 4 == 1));
        bytes.extend(engine.decode(&block).unwrap_or_default());
        block.clear();
    };
    let (mut block, mut line) = (Vec::new(), 0);
    for padded in text.split(|byte| !byte.is_ascii_alphanumeric() && !b"+/-_=".contains(byte)) {
        for part in padded.split_inclusive(|&byte| byte == b'=') {
            let word = part.strip_suffix(b"=").unwrap_or(part);
            if block.is_empty() || word.len() > line {
                close(&mut block);
                line = word.len();
            }
            if line >= SHORTEST_LINE {
                block.extend(word.iter().map(|&byte| match byte {
                    b'-' => b'+',
                    b'_' => b'/',
                    _ => byte,
                }));
            }
            if word.len() < line.max(part.len()) || (line >= WHOLE_RECORD && !line.is_multiple_of(4)) {
                close(&mut block);
            }
        }
    }
    close(&mut block);
    bytes
}
