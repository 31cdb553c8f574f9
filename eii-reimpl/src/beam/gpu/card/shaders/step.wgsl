// One step in four shaders. `scout` sees what slips gain, `rank_sample` ranks the children of a sample,
// `choose` sets the cut from them, and `expand` makes the next layer.

const SCOUTING = 0u;
const RANKING = 1u;
const EXPANDING = 2u;

// Values are measured from the last step's best, so nearly all ranks are negative.
const LOWEST_RANK = -3 * i32(BINS) / 4;
const NO_FUTILITY = 0x100000;

// The scouts' gains are summed in steps of this and up to this many, so that the squares fit.
const GAIN_STEP = 4;
const LARGEST_GAIN = 180;

var<workgroup> slippers: array<u32, TILE>;
var<workgroup> slipper_count: atomic<u32>;

// The children to make, as value, move and parent. One parent's always fit.
const QUEUE_ROOM = 1024u;
var<workgroup> queue: array<u32, QUEUE_ROOM>;
var<workgroup> queued: atomic<u32>;
var<workgroup> told: u32;

fn bin_of(rank: i32) -> u32 {
    return u32(clamp(rank - LOWEST_RANK, 0, i32(BINS) - 1));
}

// A move that slips counts for no more than the futility margin allows, so that `rank_sample` is right to count
// only what a parent would look for.
fn best_bin(threshold: Threshold, parent: u32, slips: u32) -> u32 {
    return bin_of(keyed[parent].slipped + threshold.margin - select(0, step.slip, slips > 1));
}

fn offer(purpose: u32, threshold: Threshold, parent: u32, record: vec4<u32>) {
    let judged = judge(parent, record);
    let bin = min(bin_of(judged.rank), select(BINS, best_bin(threshold, parent, judged.slips), judged.slips > 0));
    let id = record.w >> 16;
    if purpose == SCOUTING {
        if atomicLoad(&queued) == 0 {
            atomicStore(&queued, 1u);
        }
        if judged.slips > 0 {
            let gain = clamp((judged.rank - keyed[parent].slipped) / GAIN_STEP, -LARGEST_GAIN, LARGEST_GAIN);
            atomicAdd(&control.gains[0], 1);
            atomicAdd(&control.gains[1], gain);
            atomicAdd(&control.gains[2], gain * gain);
        }
    } else if purpose == RANKING {
        atomicAdd(&control.histogram[bin], 1u);
    } else if bin > threshold.cut || (bin == threshold.cut && child_hash(parent, id) >> 16 < threshold.tie_chance) {
        let nth = atomicAdd(&queued, 1u);
        if nth < QUEUE_ROOM {
            queue[nth] = (bitcast<u32>(bounded(judged.value - threshold.origin)) << 17) | (id << 7) | parent;
        }
    }
}

// Offers the moves of the parents that take part. A thread offers the matching moves of its own.
// Few parents look for slips or lie beside a hole, and those have many moves, so eight threads share each of them.
fn offer_moves(purpose: u32, threshold: Threshold, thread: u32, takes_part: bool, matching: vec2<u32>) {
    if thread == 0 {
        atomicStore(&slipper_count, 0u);
        atomicStore(&queued, 0u);
    }
    workgroupBarrier();
    if takes_part && keyed[thread].slipped != ABSENT {
        for (var at = matching.x; at < matching.y; at++) {
            let record = records[at];
            let piece = record.w >> 18;
            if ((tile_word(thread, 4 * UNUSED + piece / 32) >> (piece % 32)) & 1) == 1 {
                offer(purpose, threshold, thread, record);
            }
        }
        let is_asked = purpose != SCOUTING || hash_of(thread) < threshold.scout_chance;
        var has_more = threshold.most_slips > 0 && is_asked && best_bin(threshold, thread, 1u) >= threshold.cut;
        if may_leave_hole() {
            has_more = is_wild(byte(keyed[thread].wanted, 0u)) || is_wild(byte(keyed[thread].wanted, 1u));
            if threshold.most_slips > 0 {
                offer(purpose, threshold, thread, records[step.moves + step.hole]);
            }
        }
        if has_more {
            slippers[atomicAdd(&slipper_count, 1u)] = thread;
        }
    }
    let count = workgroupUniformLoad(&slipper_count);
    for (var task = thread; task < 8 * count; task += TILE) {
        let parent = slippers[task / 8];
        let several = threshold.most_slips > 1 && best_bin(threshold, parent, 2u) >= threshold.cut;
        var moves = slipping_moves(parent, task % 8, several);
        while any(moves != vec4(0u)) {
            let turns = select(select(select(3u, 2u, moves.z != 0), 1u, moves.y != 0), 0u, moves.x != 0);
            let bit = firstTrailingBit(word_in(moves, turns));
            moves ^= select(vec4(0u), vec4(1u << bit), LANES == vec4(turns));
            offer(purpose, threshold, parent, records[step.moves + (task % 8 * 32 + bit) * 4 + turns]);
        }
    }
}

fn offer_sample(purpose: u32, threshold: Threshold, group: u32, thread: u32) {
    let nth = group * SAMPLE_TILE + thread;
    var matching = vec2(0u);
    keyed[thread].slipped = ABSENT;
    if thread < SAMPLE_TILE && nth < sample_count() {
        matching = open(thread, control.sample[nth]);
    }
    offer_moves(purpose, threshold, thread, true, matching);
}

@compute @workgroup_size(TILE)
fn scout(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    var threshold = Threshold();
    threshold.most_slips = min(step.most_slips, 1u);
    threshold.scout_chance = control.threshold.scout_chance;
    offer_sample(SCOUTING, threshold, group.x, thread);
    if workgroupUniformLoad(&queued) > 0 && thread == 0 {
        atomicStore(&control.has_children, 1u);
    }
}

fn square_root(square: i32) -> i32 {
    var root = 0;
    for (var bit = 128; bit > 0; bit /= 2) {
        root += select(0, bit, (root + bit) * (root + bit) <= square);
    }
    return root;
}

// The threshold that keeps every child. Where the sample would die, it slips, however early that is.
fn scouted_threshold() -> Threshold {
    var threshold = Threshold();
    if atomicLoad(&control.has_children) == 0 {
        threshold.most_slips = 4u;
        threshold.margin = NO_FUTILITY;
        return threshold;
    }
    let count = max(atomicLoad(&control.gains[0]), 1);
    let mean = atomicLoad(&control.gains[1]) / count;
    let deviation = square_root(atomicLoad(&control.gains[2]) / count - mean * mean);
    threshold.most_slips = step.most_slips;
    threshold.margin = GAIN_STEP * (256 * mean + step.margin_deviations * deviation) / 256;
    if may_leave_hole() {
        threshold.margin = NO_FUTILITY;
    }
    return threshold;
}

@compute @workgroup_size(TILE)
fn rank_sample(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    offer_sample(RANKING, scouted_threshold(), group.x, thread);
}

const BINS_A_THREAD = BINS / TILE;
var<workgroup> bins: array<u32, BINS>;
var<workgroup> sums: array<u32, TILE>;

// The highest bin with which the sample has more than `wanted` children, and those in the bins above.
fn bin_reaching(wanted: u32) -> vec2<u32> {
    var above = 0u;
    var thread = TILE - 1;
    for (; thread > 0 && above + sums[thread] <= wanted; thread--) {
        above += sums[thread];
    }
    var bin = (thread + 1) * BINS_A_THREAD - 1;
    for (; bin > 0 && above + bins[bin] <= wanted; bin--) {
        above += bins[bin];
    }
    return vec2(bin, above);
}

@compute @workgroup_size(TILE)
fn choose(@builtin(local_invocation_index) thread: u32) {
    var sum = 0u;
    for (var bin = thread * BINS_A_THREAD; bin < (thread + 1) * BINS_A_THREAD; bin++) {
        bins[bin] = atomicExchange(&control.histogram[bin], 0u);
        sum += bins[bin];
    }
    sums[thread] = sum;
    workgroupBarrier();
    if thread > 0 {
        return;
    }
    var threshold = scouted_threshold();
    threshold.parents = parent_count();
    // The parents that one of the sample stands for, in 64ths.
    let weight = max(64 * threshold.parents / max(sample_count(), 1u), 64u);
    let wanted = max(64 * step.width / weight, 1u);
    let cut = bin_reaching(wanted);
    let ties = bins[cut.x];
    let kept_ties = min(wanted - cut.y, ties);
    let shift = 17 - min(countLeadingZeros(ties), 17u);
    threshold.cut = cut.x;
    threshold.tie_chance = select(((kept_ties >> shift) << 16) / max(ties >> shift, 1u), 0x10000u, kept_ties == ties);
    threshold.origin = i32(bin_reaching(0u).x) + LOWEST_RANK;
    let expected = max((cut.y + kept_ties) * weight / 64, 1u);
    threshold.sample_chance = (SAMPLE << 16) / expected + 1;
    threshold.scout_chance = (SCOUTS << 16) / expected + 1;
    control.threshold = threshold;
    atomicStore(&control.sampled, 0u);
    atomicStore(&control.has_children, 0u);
    for (var nth = 0; nth < 3; nth++) {
        atomicStore(&control.gains[nth], 0);
    }
}

@compute @workgroup_size(TILE)
fn expand(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let threshold = control.threshold;
    let start = group_number(group) * TILE;
    if start >= threshold.parents {
        return;
    }
    var matching = vec2(0u);
    keyed[thread].slipped = ABSENT;
    if start + thread < threshold.parents {
        matching = open(thread, start + thread);
    }
    // Where the children overflow the queue, fewer parents go at a time.
    var span = TILE;
    var first = 0u;
    while first < TILE {
        offer_moves(EXPANDING, threshold, thread, thread - first < span, matching);
        let count = workgroupUniformLoad(&queued);
        if count > QUEUE_ROOM {
            span /= 2;
            continue;
        }
        if thread == 0 {
            told = atomicAdd(&report.counts[step.turn + 1], count);
        }
        let first_child = workgroupUniformLoad(&told);
        for (var nth = thread; nth < count && first_child + nth < step.child_room; nth += TILE) {
            let entry = queue[nth];
            grow(entry % TILE, (entry >> 7) & 0x3ff, bitcast<i32>(entry) >> 17, first_child + nth);
        }
        first += span;
    }
}
