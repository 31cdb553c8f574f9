//! Links to Jef Bucas's board viewer.

use crate::{Board, Verdict};

/// A link that shows the board, in the default palette and with its piece numbers.
pub fn link(name: &str, board: &Board, verdict: &Verdict) -> String {
    let name: String = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    let size = board.size();
    let edges: String = board.cells().iter().flat_map(|quad| quad.unwrap_or_default().letters()).collect();
    let pieces: String =
        verdict.placements.iter().map(|at| format!("{:03}", at.map_or(0, |at| at.piece + 1))).collect();
    format!(
        "https://e2.bucas.name/#puzzle={name}&board_w={}&board_h={}&board_edges={edges}&board_pieces={pieces}",
        size.width(),
        size.height()
    )
}
