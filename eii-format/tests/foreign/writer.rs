//! Writes boards as some other program might. It shares nothing with the reader.

use base64::Engine;
use eii_format::official::{self, Clues};
use eii_format::{Board, verify};
use rand::Rng;
use rand::seq::IndexedRandom;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    TopDown,
    BottomUp,
    Columns,
    Comb(usize),
    ByPiece,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    IdAlone,
    IdThenTurn,
    TurnThenId,
    IdTimesFour,
    TurnAboveId,
    TwoArrays,
    TurnsFourToAByte,
    Coordinates,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Bits { width: usize, big_endian: bool },
    Decimal(&'static str),
    HexWords,
    FourDigits,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wrap {
    Raw,
    Hex,
    Base64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hide {
    Nothing,
    XorBytes(u8),
    AddToBytes(u8),
    XorNumbers(u32),
    AddToNumbers(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub order: Order,
    pub cell: Cell,
    pub number: Number,
    pub wrap: Wrap,
    pub hide: Hide,
    pub from: u32,
    pub anticlockwise: bool,
    pub first_turn: u32,
    pub header: usize,
}

impl Style {
    pub const PLAIN: Style = Style {
        order: Order::TopDown,
        cell: Cell::IdThenTurn,
        number: Number::Bits { width: 8, big_endian: false },
        wrap: Wrap::Raw,
        hide: Hide::Nothing,
        from: 0,
        anticlockwise: false,
        first_turn: 0,
        header: 0,
    };

    pub fn random(rng: &mut impl Rng) -> Style {
        use Cell::*;
        let orders =
            [Order::TopDown, Order::BottomUp, Order::Columns, Order::Comb(rng.random_range(2..9)), Order::ByPiece];
        let order = *orders.choose(rng).unwrap();
        let separator = *[" ", ",", "/", "\t", "\r\n"].choose(rng).unwrap();
        let bits = |width, rng: &mut _| Number::Bits { width, big_endian: Rng::random(rng) };
        let (number, cells): (_, &[Cell]) = match rng.random_range(0..9) {
            0 | 1 => (bits(8, rng), &[IdAlone, IdThenTurn, TurnThenId, TwoArrays, TurnsFourToAByte, Coordinates]),
            2 => (bits(16, rng), &[IdAlone, IdThenTurn, IdTimesFour, TurnAboveId, TwoArrays]),
            3 => (bits(32, rng), &[IdAlone, TurnThenId, IdTimesFour, TwoArrays, Coordinates]),
            4 => (bits(rng.random_range(10..=12), rng), &[IdTimesFour, TurnAboveId]),
            5 => (bits(9, rng), &[IdAlone]),
            6 => (Number::HexWords, &[IdAlone, IdThenTurn, IdTimesFour]),
            7 => (Number::FourDigits, &[IdAlone, IdTimesFour, TurnAboveId]),
            _ => (Number::Decimal(separator), &[IdAlone, IdThenTurn, TurnThenId, IdTimesFour, TwoArrays, Coordinates]),
        };
        let cell = *cells.choose(rng).unwrap();
        let key = rng.random_range(1..=255);
        let hidden =
            [Hide::XorBytes(key), Hide::AddToBytes(key), Hide::XorNumbers(key.into()), Hide::AddToNumbers(key.into())];
        let binary = matches!(number, Number::Bits { .. });
        Style {
            order: if cell == Coordinates { Order::ByPiece } else { order },
            cell,
            number,
            wrap: if binary {
                *[Wrap::Raw, Wrap::Raw, Wrap::Hex, Wrap::Base64].choose(rng).unwrap()
            } else {
                Wrap::Raw
            },
            hide: if rng.random() { Hide::Nothing } else { *hidden.choose(rng).unwrap() },
            from: rng.random_range(0..2),
            anticlockwise: rng.random(),
            first_turn: 2 * rng.random_range(0..2),
            header: rng.random_range(0..20),
        }
    }

    fn numbers(&self, board: &Board) -> Vec<u32> {
        let placements = verify(&official::puzzle(Clues::None), board).placements;
        let mut cells: Vec<usize> = (0..256).collect();
        cells.sort_by_key(|&cell| match self.order {
            Order::TopDown => cell,
            Order::Columns => cell % 16 * 16 + cell / 16,
            Order::Comb(teeth) if cell / 16 < teeth => 256 + cell % 16 * 16 + 15 - cell / 16,
            Order::BottomUp | Order::Comb(_) => cell ^ 0xf0,
            Order::ByPiece => placements[cell].unwrap().piece,
        });
        let pair = |cell: usize| {
            let placed = placements[cell].unwrap();
            let turns = if self.anticlockwise { 4 - placed.turns } else { placed.turns };
            let id = if self.order == Order::ByPiece { cell } else { placed.piece };
            (id as u32 + self.from, (u32::from(turns) + self.first_turn) % 4)
        };
        let (ids, turns): (Vec<_>, Vec<_>) = cells.into_iter().map(pair).unzip();
        let each = |spell: &dyn Fn(u32, u32) -> Vec<u32>| {
            ids.iter().zip(&turns).flat_map(|(&id, &turn)| spell(id, turn)).collect()
        };
        let from = self.from;
        match self.cell {
            Cell::IdAlone => ids,
            Cell::IdThenTurn => each(&|id, turn| vec![id, turn]),
            Cell::TurnThenId => each(&|id, turn| vec![turn, id]),
            Cell::IdTimesFour => each(&|id, turn| vec![id * 4 + turn]),
            Cell::TurnAboveId => each(&|id, turn| vec![turn * 256 + id % 256]),
            Cell::Coordinates => each(&|id, turn| vec![(id - from) % 16 + from, (id - from) / 16 + from, turn]),
            Cell::TwoArrays => [ids, turns].concat(),
            Cell::TurnsFourToAByte => {
                let packed = turns.chunks(4).map(|four| four.iter().fold(0, |byte, turn| byte * 4 + turn));
                ids.into_iter().chain(packed).collect()
            }
        }
    }

    fn record(&self, board: &Board, rng: &mut impl Rng) -> Vec<u8> {
        let numbers = self.numbers(board).into_iter().map(|number| match self.hide {
            Hide::XorNumbers(key) => number ^ key,
            Hide::AddToNumbers(key) => number + key,
            _ => number,
        });
        let text = |spell: &dyn Fn(u32) -> String| {
            format!("Result no. {}:\r\n{}\r\n", self.header, numbers.clone().map(spell).collect::<String>())
                .into_bytes()
        };
        let bytes = match self.number {
            Number::Decimal(separator) => text(&|number| format!("{number}{separator}")),
            Number::HexWords => text(&|number| format!("0x{number:03X}, ")),
            Number::FourDigits => text(&|number| format!("{number:04}")),
            Number::Bits { width, big_endian } => {
                let place = |bit: usize, of: usize| if big_endian { of - 1 - bit } else { bit };
                let bits: Vec<_> = numbers
                    .flat_map(|number| (0..width).map(move |bit| (number >> place(bit, width)) as u8 & 1))
                    .collect();
                let body = bits.chunks(8).map(|byte| (0..8).map(|bit| byte[bit] << place(bit, 8)).sum());
                (0..self.header).map(|_| rng.random()).chain(body).collect()
            }
        };
        let hide = |byte: u8| match self.hide {
            Hide::XorBytes(key) => byte ^ key,
            Hide::AddToBytes(key) => byte.wrapping_add(key),
            _ => byte,
        };
        let bytes: Vec<u8> = bytes.into_iter().map(hide).collect();
        let text = match self.wrap {
            Wrap::Raw => return bytes,
            Wrap::Hex => bytes.iter().map(|byte| format!("{byte:02x}")).collect(),
            Wrap::Base64 => base64::engine::general_purpose::STANDARD.encode(bytes),
        };
        let lines = text.as_bytes().chunks(76).flat_map(|line| [line, b"\r\n"].concat());
        b"Score 451\r\n".iter().copied().chain(lines).collect()
    }

    pub fn file(&self, boards: &[Board], rng: &mut impl Rng) -> Vec<u8> {
        boards.iter().flat_map(|board| self.record(board, rng)).collect()
    }
}
