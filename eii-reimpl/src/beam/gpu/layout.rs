//! The constants and structs that the shaders share with the processor. `layout.wgsl` describes the fields.

use bytemuck::{Pod, Zeroable};

/// The threads of a group, and the parents that it takes.
pub const TILE: u32 = 128;

/// About so many parents set a step's cut, to within a few in a hundred.
pub const SAMPLE: u32 = 8192;
pub const SAMPLE_ROOM: u32 = 2 * SAMPLE;

/// About so many of the sample tell what slips gain, and which pieces are unused.
pub const SCOUTS: u32 = 64;
pub const SHOWN_ROOM: u32 = 1024;

/// The ranks that a step can tell apart.
pub const BINS: u32 = 4096;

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
