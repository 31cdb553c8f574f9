//! The constants and structs that the shaders share with the processor. `layout.wgsl` describes the fields.

use bytemuck::{Pod, Zeroable};

use crate::beam::kernel::LOOKAHEAD_STEP;
use crate::beam::state::{State, TALLIES};

/// The threads of a group, and the parents that it takes.
pub const TILE: u32 = 128;
pub const GRID_ROW: u32 = 1 << 15;

/// The 16-byte parts of a state.
pub const PARTS: u32 = size_of::<State>() as u32 / 16;

/// About so many parents set a step's cut, to within a few in a hundred.
const SAMPLE: u32 = 8192;
pub const SAMPLE_ROOM: u32 = 2 * SAMPLE;

/// A group takes few of the sample, as all of those look for slips.
pub const SAMPLE_TILE: u32 = 16;

/// About so many of the sample tell what slips gain, and which pieces are unused.
const SCOUTS: u32 = 64;
pub const SHOWN_ROOM: u32 = 1024;

/// The ranks that a step can tell apart.
const BINS: u32 = 4096;

/// One for each step and the root, and enough more to align the states that follow.
const COUNTS: usize = 259;

/// The shaders as one text.
pub fn source() -> String {
    let numbers = [
        ("TILE", TILE),
        ("GRID_ROW", GRID_ROW),
        ("PARTS", PARTS),
        ("TALLIES", TALLIES as u32),
        ("SAMPLE", SAMPLE),
        ("SAMPLE_ROOM", SAMPLE_ROOM),
        ("SAMPLE_TILE", SAMPLE_TILE),
        ("SCOUTS", SCOUTS),
        ("SHOWN_ROOM", SHOWN_ROOM),
        ("BINS", BINS),
        ("COUNTS", COUNTS as u32),
    ];
    let shaders = [
        include_str!("shaders/layout.wgsl"),
        include_str!("shaders/state.wgsl"),
        include_str!("shaders/tile.wgsl"),
        include_str!("shaders/grow.wgsl"),
        include_str!("shaders/step.wgsl"),
        include_str!("shaders/stage.wgsl"),
    ];
    let numbers = numbers.map(|(name, number)| format!("const {name} = {number}u;\n")).concat();
    format!("{numbers}const LOOKAHEAD_STEP = {LOOKAHEAD_STEP}i;\n{}", shaders.concat())
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Claims {
    pub open: [u8; 24],
    pub start: u32,
    pub mask: u32,
}

/// Of a size that every GPU can bind one after another.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(256))]
pub struct Step {
    pub turn: u32,
    pub width: u32,
    pub parent_room: u32,
    pub child_room: u32,
    pub parent_claims: Claims,
    pub child_claims: Claims,
    pub sources: [u32; 4],
    pub open_slots: [u32; 2],
    pub outlook_source: u32,
    pub outlook_side: u32,
    pub neighbours: u32,
    pub labels: u32,
    pub tracked: u32,
    pub covered: u32,
    pub most_slips: u32,
    pub slip: i32,
    pub hope_deviations: i32,
    pub supply_share: i32,
    pub gains: u32,
    pub open: u32,
    pub supply: u32,
    pub outlook: u32,
    pub keys: u32,
    pub moves: u32,
    pub changes: u32,
    pub masks: u32,
    pub expiring: [u32; 2],
    pub lookaheads: [u32; 2],
    pub revaluation: u32,
    pub dearer_slip: i32,
    pub origin: i32,
    pub stage: u32,
    pub padding: [u32; 12],
}

/// The start of `Control` before a pass: the root is the sample, and a scout.
pub const FIRST_CONTROL: [u32; 14] = [0, 0, 0, 0, 0, 0, 1 << 16, 0, 1, 0, 0, 0, 0, 0];
pub const CONTROL_BYTES: u64 = 4 * (FIRST_CONTROL.len() as u64 + SAMPLE_ROOM as u64 + BINS as u64);

/// Where the fields of `Report` start, after the counts.
pub const SHOWN_AT: usize = 4 * COUNTS;
pub const STATES_AT: usize = SHOWN_AT + 4;
pub const PATHS_AT: usize = STATES_AT + SHOWN_ROOM as usize * size_of::<State>();
