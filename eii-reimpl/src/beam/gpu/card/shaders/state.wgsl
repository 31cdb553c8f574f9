// A state is that of `state.rs`, in eight parts of 16 bytes. The hash of its moves stands in
// for chance.

// The tallies come first.
const PATH = 3u;
const UNUSED = 4u;
const FRONT = 6u;
// The end of the front, then the ancestor, then the value and the hash.
const LAST = 7u;

// One part of 32 states lies together, so that neighbouring threads read neighbouring bytes.
fn place_of(state: u32, part: u32) -> u32 {
    return (state / 32 * PARTS + part) * 32 + state % 32;
}

fn parent_count() -> u32 {
    return min(atomicLoad(&report.counts[step.turn]), step.parent_room);
}

fn sample_count() -> u32 {
    return min(atomicLoad(&control.sampled), SAMPLE_ROOM);
}

// Leaves room for what a step adds within 16 bits.
fn bounded(value: i32) -> i32 {
    return clamp(value, -16384, 16383);
}

fn slot_of(label: u32) -> u32 {
    return select(0u, label, label <= step.tracked);
}

fn scrambled(number: u32) -> u32 {
    var bits = number * 0x9e3779b1u;
    bits = (bits ^ (bits >> 15)) * 0x85ebca6bu;
    bits = (bits ^ (bits >> 13)) * 0xc2b2ae35u;
    return bits ^ (bits >> 16);
}

fn stirred(numbers: vec4<u32>) -> vec4<u32> {
    let bits = numbers * 0x9e3779b1u;
    return bits ^ (bits >> vec4(15u));
}

// The bits of a claim below its fingerprint.
const MERIT_BITS = 22u;

// The place in the table that a state shares with its equals, and its claim to it: a fingerprint,
// how few its slips are, and its hash to break ties.
fn claim_of(table: MergeTable, unused: array<vec4<u32>, 2>, front: vec4<u32>, last: vec4<u32>, slips: u32) -> vec2<u32> {
    var hash = stirred(stirred(unused[0] & vec4(table.unused)));
    hash = stirred(stirred(hash + (unused[1] & vec4(table.unused))));
    hash = stirred(stirred(hash + (front & table.open_low)));
    hash = stirred(hash + vec4(last.xy & table.open_high, 0, 0));
    let place = scrambled(dot(hash, vec4(0x2545f491u, 0x68e31da5u, 0x1b56c4e9u, 0x7feb352du))) & table.mask;
    let fingerprint = scrambled(dot(hash, vec4(0x846ca68bu, 0x21f0aaadu, 0x735a2d97u, 0x3243f6a9u))) >> MERIT_BITS;
    let merit = ((255 - min(slips, 255u)) << 14) | (scrambled(last.w >> 16) >> 18);
    return vec2(table.start + place, (fingerprint << MERIT_BITS) | merit);
}

// Whether an equal parent has a better claim.
fn is_merged(unused: array<vec4<u32>, 2>, front: vec4<u32>, last: vec4<u32>, slips: u32) -> bool {
    if step.parent_table.mask == 0 {
        return false;
    }
    let claim = claim_of(step.parent_table, unused, front, last, slips);
    let best = atomicLoad(&claims[claim.x]);
    return best != claim.y && (best ^ claim.y) >> MERIT_BITS == 0;
}
