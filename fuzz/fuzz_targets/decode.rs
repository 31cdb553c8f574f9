//! No file makes either reader of results panic, or pass a board that is not proven.
#![no_main]

use eii_format::foreign::{self, LEAST_SCORE, FileProfile};
use eii_format::formats::eii;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    if let Ok(records) = eii::read(&String::from_utf8_lossy(file)) {
        return records.flatten().for_each(|record| assert!(record.board.verdict().valid()));
    }
    for decoded in foreign::decode(file).boards {
        assert!(decoded.board.verdict().valid() && decoded.board.score() >= LEAST_SCORE);
    }
    assert!((0.0..=8.0).contains(&FileProfile::of(file).entropy));
});
