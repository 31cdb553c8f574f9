//! The features of a state that a lesson weighs, as places in one vector.

use eii_constants::Lesson;

use super::tally::Counts;

/// Whether each piece is placed comes first. Then the open sides of each tracked slot, from 1.
pub const OPEN: usize = 256;
pub const SLIP_COST: usize = OPEN + Lesson::OPEN;
pub const LOOKAHEAD: usize = SLIP_COST + 1;
const INNER: usize = LOOKAHEAD + 1;
const FRAME: usize = INNER + Lesson::INNER;
pub const FEATURES: usize = FRAME + Lesson::FRAME;

pub type Vector = [f64; FEATURES];

/// The features that one colour's counts add to: the theory's term itself, some smooth shapes, and
/// a place of their own for the small counts, where the theory is least sure.
pub fn shape(counts: Counts) -> impl Iterator<Item = (usize, f64)> {
    let Counts { frame, unused, open, value } = counts;
    let (x, y) = (unused as f64, open as f64);
    let smooth = [value, x * x / 50.0, x * y / 20.0, y * y / 8.0, libm::log(x + 1.0), ((unused + open) % 2) as f64];
    let spare = (unused + 3).saturating_sub(open);
    let small = match frame {
        true => [(unused < 8 && open < 3).then_some(6 + 3 * unused + open), None, None, None],
        false => [
            (unused < 10).then_some(6 + unused),
            (spare < 13).then_some(16 + spare),
            (open < 5).then_some(29 + open),
            (unused < 6 && open < 5).then_some(34 + 5 * unused + open),
        ],
    };
    let all = smooth.into_iter().enumerate().chain(small.into_iter().flatten().map(|place| (place, 1.0)));
    all.map(move |(place, amount)| (place + if frame { FRAME } else { INNER }, amount))
}

/// The last lesson that starts no later than that depth.
pub fn vector_at(lessons: &[Lesson], depth: usize) -> Vector {
    let mut vector = [0.0; FEATURES];
    let Some(lesson) = lessons.iter().rfind(|lesson| lesson.depth <= depth) else { return vector };
    for (start, list) in [(0, &lesson.pieces), (OPEN, &lesson.open), (INNER, &lesson.inner), (FRAME, &lesson.frame)] {
        vector[start..][..list.len()].copy_from_slice(list);
    }
    (vector[SLIP_COST], vector[LOOKAHEAD]) = (lesson.slip_cost, lesson.lookahead);
    vector
}

/// The lesson as a file holds it, in hundredths.
pub fn lesson_of(vector: &Vector, depth: usize, pieces: usize) -> Lesson {
    // Adding 0 turns -0 into 0.
    let rounded = vector.map(|value| libm::round(value.clamp(-Lesson::LIMIT, Lesson::LIMIT) * 100.0) / 100.0 + 0.0);
    Lesson {
        depth,
        slip_cost: rounded[SLIP_COST],
        lookahead: rounded[LOOKAHEAD],
        pieces: rounded[..pieces].to_vec(),
        open: rounded[OPEN..SLIP_COST].to_vec(),
        inner: rounded[INNER..FRAME].to_vec(),
        frame: rounded[FRAME..].to_vec(),
    }
}
