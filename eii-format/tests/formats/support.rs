//! Seeded samples, and short ways to read and write them.

use eii_format::formats::eii::Notes;
use eii_format::formats::{self, Choices, Document, Format, FormatError, PuzzleFile, SetReport, text};
use eii_format::generate::{Planted, planted};
use eii_format::official::{self, Clues};
use eii_format::{Board, Puzzle, Side, Size};
use proptest::test_runner::{Config, RngSeed};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2007), failure_persistence: None, ..Config::default() }
}

pub fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

pub fn generated(width: usize, height: usize, seed: u64) -> Planted {
    planted(Size::new(width, height).unwrap(), 3, 7, seed).unwrap()
}

/// A valid full board of the official set that keeps the five clues, laid greedily.
pub fn official_board(seed: u64) -> Board {
    let puzzle = official::puzzle(Clues::Five);
    let (size, mut board) = (puzzle.size(), puzzle.pinned_board());
    let mut free: Vec<_> = (0..256).filter(|&piece| puzzle.pins().iter().all(|pin| pin.piece != piece)).collect();
    free.shuffle(&mut rng(seed));
    for cell in (0..256).filter(|&cell| puzzle.pins().iter().all(|pin| pin.cell != cell)) {
        let options =
            free.iter().flat_map(|&piece| (0..4).map(move |turns| (piece, official::pieces()[piece].turned(turns))));
        let beside = Side::ALL.map(|side| size.neighbour(cell, side).and_then(|next| board.cells()[next]));
        let fitting = options.filter(|&(_, quad)| puzzle.fits_rim(cell, quad));
        let best = fitting.max_by_key(|&(_, quad)| {
            Side::ALL
                .iter()
                .filter(|&&side| beside[side as usize].is_some_and(|next| next[side.opposite()] == quad[side]))
                .count()
        });
        let (piece, quad) = best.unwrap();
        free.retain(|&other| other != piece);
        board.set(cell, Some(quad));
    }
    board
}

pub fn write(format: Format, puzzle: &Puzzle, board: Option<&Board>) -> String {
    formats::write(format, puzzle, board, &Notes::default()).unwrap().text
}

pub fn document(bytes: impl AsRef<[u8]>, choices: &Choices) -> Result<Document, FormatError> {
    Document::read(&text::decode(bytes.as_ref()).unwrap(), choices, &mut Vec::new())
}

pub fn read_puzzle(bytes: impl AsRef<[u8]>) -> Result<PuzzleFile, FormatError> {
    document(bytes, &Choices::default())?.puzzle(&mut Vec::new())
}

pub fn read_board(bytes: impl AsRef<[u8]>, of: Option<&PuzzleFile>) -> Result<Board, FormatError> {
    Ok(document(bytes, &Choices::default())?.board(of, &mut Vec::new())?.1)
}

pub fn check(text: &str) -> SetReport {
    document(text, &Choices::default()).unwrap().check(&mut Vec::new()).unwrap()
}

pub fn list_text<T: ToString>(rows: impl IntoIterator<Item = [T; 4]>) -> String {
    rows.into_iter().map(|row| row.map(|colour| colour.to_string()).join(" ") + "\n").collect()
}
