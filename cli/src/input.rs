//! The flags by which commands are given a puzzle or a board, and the reading of what they name.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use eii_format::formats::{eii, text};
use eii_format::official::{self, Clues};
use eii_format::{Board, Pin, Puzzle, Quad, Size};

/// The most bytes that a text file may have.
pub const MAX_TEXT_BYTES: u64 = 4 << 20;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum CluesFlag {
    Five,
    One,
    None,
}

/// The puzzle to search, with its pins.
#[derive(Args, Clone, Debug, Default)]
pub struct PuzzleArgs {
    /// A puzzle in any format [default: the official one]
    pub puzzle: Option<PathBuf>,
    /// The official clues to keep [default: five]
    #[arg(long)]
    pub clues: Option<CluesFlag>,
    /// Pin a piece, as in 139@I8/0
    #[arg(long, value_name = "PIECE@CELL/TURN")]
    pub pin: Vec<String>,
}

impl PuzzleArgs {
    /// The puzzle in the user's own numbering.
    pub fn load(&self) -> Result<Puzzle> {
        let puzzle = self.puzzle.as_deref().map_or_else(|| Ok(official::puzzle(Clues::Five)), load_puzzle)?;
        let mut pins = match self.clues {
            None => puzzle.pins().to_vec(),
            Some(CluesFlag::Five) => official::clues_for(&puzzle, Clues::Five),
            Some(CluesFlag::One) => official::clues_for(&puzzle, Clues::One),
            Some(CluesFlag::None) => Vec::new(),
        };
        for pin in &self.pin {
            pins.push(Pin::parse(pin, puzzle.size()).map_err(anyhow::Error::msg)?);
        }
        Ok(puzzle.with_pins(pins)?)
    }
}

/// A board, and the puzzle that it is a board of.
#[derive(Args, Clone, Debug, Default)]
pub struct BoardArgs {
    /// A file in any format, a link, a run folder, or - for standard input
    pub board: PathBuf,
    /// The puzzle that the board belongs to [default: the board's own, or the official one]
    #[arg(long, value_name = "FILE")]
    pub puzzle: Option<PathBuf>,
}

impl BoardArgs {
    pub fn load(&self) -> Result<(Puzzle, Board)> {
        let name = self.board.to_string_lossy();
        let text = if name.contains("board_edges=") { name.into_owned() } else { read_text(&self.board)? };
        if let Ok(records) = eii::read(&text) {
            let best = records.flatten().max_by_key(|record| record.board.score()).context("no board")?;
            return Ok(((*best.puzzle).clone(), best.board.board().clone()));
        }
        let puzzle = self.puzzle.as_deref().map_or_else(|| Ok(official::puzzle(Clues::None)), load_puzzle)?;
        let Some((_, edges)) = text.split_once("board_edges=") else { bail!("not a link or an .eii file") };
        let quad = |cell: usize| Quad::from_letters(edges.as_bytes().get(4 * cell..4 * cell + 4)?);
        let board = Board::from_fn(puzzle.size(), |cell| quad(cell).filter(|&quad| quad != Quad::default()));
        Ok((puzzle, board))
    }
}

fn load_puzzle(path: &Path) -> Result<Puzzle> {
    let json: serde_json::Value = serde_json::from_str(&read_text(path)?)?;
    let number = |value: &serde_json::Value| value.as_u64().unwrap_or(0) as usize;
    let pieces: Vec<[u8; 4]> = serde_json::from_value(json["pieces"].clone())?;
    let size = Size::new(number(&json["width"]), number(&json["height"]))?;
    let hints = json["hints"].as_array().into_iter().flatten();
    let pins =
        hints.map(|h| Pin { cell: number(&h["pos"]), piece: number(&h["piece"]), turns: number(&h["rot"]) as u8 });
    Ok(Puzzle::new(json["name"].as_str().unwrap_or(""), size, pieces.into_iter().map(Quad).collect())?
        .with_pins(pins)?)
}

/// Reads a file, or standard input for `-`, and refuses one of more than `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let name = path.display();
    ensure!(!path.is_dir(), "{name} is a folder, not a file");
    let source: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(io::stdin()),
        _ => Box::new(File::open(path).with_context(|| format!("cannot open {name}"))?),
    };
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))?;
    ensure!(bytes.len() as u64 <= limit, "{name} is larger than the limit of {} MiB", limit.div_ceil(1 << 20));
    Ok(bytes)
}

/// Reads a text file of up to [`MAX_TEXT_BYTES`], however it was saved.
pub fn read_text(path: &Path) -> Result<String> {
    text::decode(&read_bytes(path, MAX_TEXT_BYTES)?).with_context(|| path.display().to_string())
}
