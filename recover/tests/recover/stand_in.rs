//! Stand-ins for `eii.exe`: made-up tables in the ways that C and its compilers lay tables out.

use eii_constants::Group;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::program::{Program, Section};

pub type Random = Xoshiro256PlusPlus;

pub const MINUS_ONE: usize = usize::MAX;

pub fn random(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

/// Groups of the published form. They differ in few pieces, as annealed ones do, or in many.
pub fn groups(rng: &mut Random, count: usize, id_base: usize) -> Vec<Group> {
    let mut pieces: Vec<usize> = (4..256).filter(|&piece| piece != 138).collect();
    pieces.shuffle(rng);
    let (size, spread, swaps) = (rng.random_range(135..185), rng.random_range(0..3), *[6, 300].choose(rng).unwrap());
    let group = |_| {
        let mut pieces = pieces.clone();
        (0..swaps).for_each(|_| pieces.swap(rng.random_range(0..251), rng.random_range(0..251)));
        let (good, bad) = pieces.split_at(size + rng.random_range(0..=spread));
        let corners: Vec<_> = [0, 1, 2, 3].choose_multiple(rng, 2).copied().collect();
        let counted = |ids: &[usize]| ids.iter().map(|id| id + id_base).collect();
        Group { good: counted(&[&corners, good].concat()), bad: counted(bad) }
    };
    (0..count).map(group).collect()
}

pub fn quota(rng: &mut Random) -> Vec<(usize, usize)> {
    let (mut depth, mut count) = (0, 0);
    let mut point = |rng: &mut Random| {
        (depth, count) = (depth + rng.random_range(6..16), count + rng.random_range(1..4));
        (depth, count)
    };
    (0..rng.random_range(6..12)).map(|_| point(rng)).collect()
}

pub fn quota_words(points: &[(usize, usize)]) -> Vec<usize> {
    points.iter().flat_map(|&(depth, count)| [depth, count]).chain([0, MINUS_ONE]).collect()
}

pub fn slips(rng: &mut Random) -> Vec<usize> {
    let mut depth = rng.random_range(170..185);
    let mut next = |nth: usize, rng: &mut Random| {
        depth += 7 - nth / 2 + rng.random_range(0..2);
        depth
    };
    (0..rng.random_range(10..13)).map(|nth| next(nth, rng)).collect()
}

pub fn comb(teeth: usize, cell_base: usize) -> Vec<usize> {
    let rows = 16 - teeth;
    let columns = (0..16).flat_map(|column| (rows..16).map(move |row| row * 16 + column));
    (0..rows * 16).chain(columns).map(|cell| cell + cell_base).collect()
}

/// Tables that real programs have, and that look a little like eii's.
pub fn add_decoys(section: &mut Section, rng: &mut Random) {
    let mut s_box: Vec<usize> = (0..256).collect();
    s_box.shuffle(rng);
    let crc = |byte: usize| (0..8).fold(byte, |crc, _| (crc >> 1) ^ (0xedb8_8320 * (crc & 1)));
    let bytewise = |map: &dyn Fn(usize) -> usize| (0..256).map(map).collect::<Vec<_>>();
    let mut tables = vec![
        (1, s_box.clone()),
        (4, s_box),
        (4, bytewise(&crc)),
        (1, bytewise(&|byte| byte)),
        (2, bytewise(&|byte| byte)),
        (1, bytewise(&|byte| usize::from((byte as u8).reverse_bits()))),
        (1, bytewise(&|byte| usize::from((byte as u8).to_ascii_lowercase()))),
        (
            2,
            vec![
                3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 15, 17, 19, 23, 27, 31, 35, 43, 51, 59, 67, 83, 99, 115, 131, 163,
                195, 227, 258,
            ],
        ),
        (4, vec![0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334]),
        (4, (2..256).filter(|n| (2..*n).all(|factor| n % factor != 0)).collect()),
        (4, (1..=16).map(|n| n * n).collect()),
        (2, (0..12).map(|n| 190 + 5 * n).collect()),
        (1, (0..128).map(|n| (255.0 * (f64::from(n) / 80.0).sin()) as usize).collect()),
    ];
    tables.shuffle(rng);
    for (width, table) in tables {
        section.put_table(width, &table);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Pointer(usize),
    Count(usize),
    End(usize),
    Extra,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// `struct { const T *good; int goods; ... } table[]`, with these fields.
    Structs(Vec<Field>),
    /// `const T *good[]; int goods[]; ...`
    ParallelArrays(Vec<Field>),
    /// `T good0[] = { 150, ... }`, and a table of pointers.
    CountedLists,
    /// `T good0[] = { ..., -1 }`, and a table of pointers.
    EndMarks,
    /// `struct { int goods; T good[200]; int bads; T bad[128]; }`, in an array or with pointers to each.
    InlineStructs { pointers: bool },
    /// `T good[][200], bad[][128]; int goods[], bads[];`
    Matrices,
    /// One stream: count, list, count, list.
    Stream,
    /// `struct { const T *ids; int goods; } table[]`
    OneList,
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub shape: Shape,
    pub id_width: usize,
    pub count_width: usize,
    pub align: usize,
    pub bad_first: bool,
    pub reversed: bool,
}

impl Layout {
    /// What version 1.0 may well look like.
    pub fn likely() -> Layout {
        let shape = Shape::Structs(vec![Field::Pointer(0), Field::Count(0), Field::Pointer(1), Field::Count(1)]);
        Layout { shape, id_width: 1, count_width: 4, align: 8, bad_first: false, reversed: false }
    }

    pub fn random(rng: &mut Random, id_base: usize) -> Layout {
        use Field::*;
        let lengths: [&[Field]; 4] = [&[Count(0), Count(1)], &[Count(0), Count(1)], &[Count(0)], &[End(0), End(1)]];
        let mut fields =
            [&[Pointer(0), Pointer(1)], *lengths.choose(rng).unwrap(), &[Extra, Extra][..rng.random_range(0..3)]]
                .concat();
        fields.shuffle(rng);
        let shape = match rng.random_range(0..12) {
            0 => Shape::ParallelArrays(
                fields.into_iter().filter(|field| !matches!(field, End(_))).chain([Count(1)]).collect(),
            ),
            1 => Shape::CountedLists,
            2 => Shape::EndMarks,
            3 | 4 => Shape::InlineStructs { pointers: rng.random() },
            5 => Shape::Matrices,
            6 => Shape::Stream,
            7 => Shape::OneList,
            _ => Shape::Structs(fields),
        };
        let id_width = *[1, 1, 2, 4][2 * id_base..].choose(rng).unwrap();
        Layout {
            shape,
            id_width,
            count_width: *[1, 2, 4].choose(rng).unwrap(),
            align: id_width.max(*[1, 4, 8, 32].choose(rng).unwrap()),
            bad_first: rng.random(),
            reversed: rng.random(),
        }
    }

    fn sides<'a>(&self, group: &'a Group) -> [&'a [usize]; 2] {
        if self.bad_first { [&group.bad, &group.good] } else { [&group.good, &group.bad] }
    }

    /// Writes the groups, and gives the address of their table if that is one array of structs.
    pub fn put(&self, section: &mut Section, groups: &[Group], rng: &mut Random) -> Option<u32> {
        let (width, count_width) = (self.id_width, self.count_width);
        let padded = |list: &[usize]| [list, &vec![0; if list.len() > 126 { 200 } else { 128 } - list.len()]].concat();
        section.align(32);
        if self.shape == Shape::Matrices {
            for side in 0..2 {
                section.put_table(
                    width,
                    &groups.iter().flat_map(|group| padded(self.sides(group)[side])).collect::<Vec<_>>(),
                );
                section.put_table(
                    count_width,
                    &groups.iter().map(|group| self.sides(group)[side].len()).collect::<Vec<_>>(),
                );
            }
            return None;
        }
        let mut order: Vec<_> = (0..groups.len()).collect();
        if self.reversed && !matches!(self.shape, Shape::Stream | Shape::InlineStructs { pointers: false }) {
            order.reverse();
        }
        let mut starts = vec![[0; 2]; groups.len()];
        for nth in order {
            for (side, list) in self.sides(&groups[nth]).into_iter().enumerate() {
                if self.shape != Shape::Stream && (self.shape != Shape::OneList || side == 0) {
                    section.align(self.align);
                }
                starts[nth][side] = match self.shape {
                    Shape::CountedLists | Shape::Stream => section.put(width, &[&[list.len()], list].concat()),
                    Shape::EndMarks => {
                        section.put(width, &[list, &[if width == 1 { 138 } else { MINUS_ONE }]].concat())
                    }
                    Shape::InlineStructs { .. } => {
                        [section.put(4, &[list.len()]), section.put(width, &padded(list))][0]
                    }
                    _ => section.put(width, list),
                } as usize;
            }
        }
        let mut put_field = |section: &mut Section, field: Field, nth: usize| {
            let length = |side: usize| self.sides(&groups[nth])[side].len();
            match field {
                Field::Pointer(side) => section.put(4, &[starts[nth][side]]),
                Field::End(side) => section.put(4, &[starts[nth][side] + length(side) * width]),
                Field::Count(side) => section.put(count_width, &[length(side)]),
                Field::Extra => section.put(4, &[rng.random_range(0..100_000)]),
            };
        };
        let fields = match &self.shape {
            Shape::Structs(fields) | Shape::ParallelArrays(fields) => fields.clone(),
            Shape::CountedLists | Shape::EndMarks => vec![Field::Pointer(0), Field::Pointer(1)],
            Shape::InlineStructs { pointers: true } => vec![Field::Pointer(0)],
            Shape::OneList => vec![Field::Pointer(0), Field::Count(0)],
            _ => Vec::new(),
        };
        section.align(8);
        let table = section.here();
        if matches!(self.shape, Shape::ParallelArrays(_)) {
            fields.iter().for_each(|&field| (0..groups.len()).for_each(|nth| put_field(section, field, nth)));
        } else {
            (0..groups.len()).for_each(|nth| fields.iter().for_each(|&field| put_field(section, field, nth)));
        }
        matches!(self.shape, Shape::Structs(_)).then_some(table)
    }
}

/// A program with its groups and its quota at the addresses that are known of version 1.0.
pub fn like_version_one(groups: &[Group], quota: &[(usize, usize)]) -> Program {
    let mut program = Program::new(0x40_0000, 0x2_7000, 0x2_f000);
    let lists: usize =
        groups.iter().map(|group| group.good.len().next_multiple_of(8) + group.bad.len().next_multiple_of(8)).sum();
    let mut tables = Section { name: "", address: 0x42_b330 - lists as u32, bytes: Vec::new() };
    Layout::likely().put(&mut tables, groups, &mut random(0));
    program.rdata.bytes = [vec![0; (tables.address - program.rdata.address) as usize], tables.bytes].concat();
    program.data.put(4, &quota_words(quota));
    program
}
