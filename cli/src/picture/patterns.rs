//! How each colour looks. No two share a shape, a polarity and a tip, so hue is never needed to
//! tell them apart.

use std::f64::consts::PI;

use eii_format::{Colour, GREY};

pub type Rgb = [u8; 3];
pub type Point = (i32, i32);

/// Half the side of a cell, in the units of a scene.
pub const HALF: i32 = 50;

const SHAPES: usize = 11;
const RIM: Rgb = [0x8c, 0x8f, 0x94];

/// Eleven light grounds, then eleven dark ones. None is the red of a mismatch.
const GROUNDS: [u32; 2 * SHAPES] = [
    0xffb454, 0x8fd3ff, 0xffb3d1, 0xa6e38a, 0xfff3b0, 0xcdb4ff, 0x7fe5d2, 0xffe14d, 0xf4f4f4, 0xe3c29b, 0xd3ec5a,
    0x1f4fa8, 0x1c6b3c, 0x6a2c91, 0x7a4a1d, 0x0d6672, 0x8e2463, 0x24284f, 0x5b6114, 0x33363b, 0x4b45c4, 0x5e1f2b,
];

/// One side of a piece. Points run along the side from its middle, then inwards; two sides that
/// match make one whole figure.
pub struct Pattern {
    pub ground: Rgb,
    pub ink: Rgb,
    pub outlines: Vec<Vec<Point>>,
}

pub fn pattern(colour: Colour) -> Pattern {
    if colour == GREY {
        return Pattern { ground: RIM, ink: [0; 3], outlines: Vec::new() };
    }
    let nth = usize::from(colour - 1);
    let (lap, look) = (nth / GROUNDS.len(), nth % GROUNDS.len());
    let [_, ground @ ..] = GROUNDS[look].to_be_bytes();
    let ink = if look < SHAPES { ground.map(|part| part / 4) } else { ground.map(|part| 255 - (255 - part) / 6) };
    let mut outlines = figure(look % SHAPES);
    match lap {
        0 => {}
        1 => outlines.push(vec![(-12, 38), (12, 38), (0, HALF)]),
        _ => outlines.extend([-1, 1].map(|way| vec![(way * HALF, 0), (way * 36, 0), (way * 36, 14)])),
    }
    Pattern { ground, ink, outlines }
}

fn figure(shape: usize) -> Vec<Vec<Point>> {
    let mirrored = |half: &[Point]| -> Vec<Point> {
        half.iter().copied().chain(half.iter().rev().map(|&(u, v)| (-u, v))).collect()
    };
    let pair = |one: Vec<Point>| vec![one.iter().map(|&(u, v)| (-u, v)).collect(), one];
    match shape {
        0 => vec![arc((0, 0), 21, 8).collect()],
        1 => vec![mirrored(&[(8, 0), (8, 32)])],
        2 => vec![mirrored(&[(18, 0), (18, 18)])],
        3 => vec![arc((0, 0), 26, 8).chain(arc((0, 0), 16, 8).rev()).collect()],
        4 => vec![mirrored(&[(9, 0), (23, 14), (14, 23), (0, 9)])],
        5 => vec![mirrored(&[(26, 0), (0, 26)])],
        6 => vec![mirrored(&[(27, 0), (27, 6), (6, 6), (6, 27)])],
        7 => pair(arc((13, 13), 9, 15).collect()),
        8 => vec![mirrored(&[(0, 13), (13, 13), (13, 0), (22, 0), (22, 22), (0, 22)])],
        9 => vec![mirrored(&[(0, 21), (12, 9), (21, 0), (33, 0), (0, 33)])],
        _ => pair(vec![(7, 0), (16, 0), (16, 25), (7, 25)]),
    }
}

/// Points a sixteenth of a turn apart.
fn arc(centre: Point, radius: i32, steps: u8) -> impl DoubleEndedIterator<Item = Point> {
    (0..=steps).map(move |step| {
        let (sin, cos) = (f64::from(step) * PI / 8.0).sin_cos();
        let reach = |part: f64| (part * f64::from(radius)).round() as i32;
        (centre.0 + reach(cos), centre.1 + reach(sin))
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use eii_format::MAX_COLOUR;

    use super::*;

    #[test]
    fn colours_differ_without_their_hues() {
        let lightness = |[r, g, b]: Rgb| (2 * i32::from(r) + 7 * i32::from(g) + i32::from(b)) / 10;
        let mut looks = HashSet::new();
        for Pattern { ground, ink, outlines } in (1..=MAX_COLOUR).map(pattern) {
            let contrast = lightness(ground) - lightness(ink);
            assert!(contrast.abs() > 120, "{ink:?} on {ground:?}");
            assert!(outlines.iter().flatten().all(|&(u, v)| v >= 0 && u.abs() + v <= HALF), "{outlines:?}");
            assert!(looks.insert((contrast > 0, outlines)));
        }
    }
}
