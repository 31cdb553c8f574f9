//! Text as people really save it.

/// Why bytes are not text.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum TextError {
    #[error("this is a zip archive or a spreadsheet, not text; unpack it, or save it as CSV")]
    Archive,
    #[error("this is a binary file, not text")]
    Binary,
}

/// Reads UTF-8 or UTF-16, with or without a byte-order mark, and takes stray bytes as Latin-1.
/// Every kind of line end becomes `\n`; no-break spaces become spaces and zero-width marks go.
pub fn decode(bytes: &[u8]) -> Result<String, TextError> {
    let text = match bytes {
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => return Err(TextError::Archive),
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=255, 0, 1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=255, 0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes),
        _ => utf8_or_latin1(bytes),
    };
    // DOS editors end a file with Ctrl-Z, and a crash can leave it padded with zeros.
    let text = text.trim_end_matches(['\0', '\u{1a}']);
    if text.contains('\0') {
        return Err(TextError::Binary);
    }
    let plain = |c| match c {
        '\r' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '\u{a0}' | '\u{202f}' => Some(' '),
        '\u{feff}' | '\u{200b}' | '\u{ad}' => None,
        _ => Some(c),
    };
    Ok(text.replace("\r\r\n", "\n").replace("\r\n", "\n").chars().filter_map(plain).collect())
}

/// A line without the marks by which mail quotes it.
pub fn unquoted(line: &str) -> &str {
    line.trim_start_matches(|c: char| c == '>' || c.is_whitespace()).trim_end()
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
    char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

fn utf8_or_latin1(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let units = || "né\r\n1 2\r".encode_utf16();
        let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
        let marked = [[&[0xff, 0xfe], &little[..]].concat(), [&[0xfe, 0xff], &big[..]].concat()];
        let narrow = ["\u{feff}né\n1\u{a0}2\n".into(), b"n\xe9\r\n1 2\r\n\x1a".to_vec()];
        for bytes in [little, big].into_iter().chain(marked).chain(narrow) {
            assert_eq!(decode(&bytes).as_deref(), Ok("né\n1 2\n"), "{bytes:?}");
        }
    }

    #[test]
    fn what_is_not_text_is_refused() {
        assert_eq!(decode(b"PK\x03\x04rest"), Err(TextError::Archive));
        assert_eq!(decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"), Err(TextError::Binary));
    }
}
