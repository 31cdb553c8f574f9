// The shaders between stages, which keep the ancestry and show states to the processor.

// A state's path, and its ancestor.
const LINK = 5u;

// The table has the weights of each byte of the unused pieces, of each slot's open sides, and then
// by tally its gain and its open sides.
fn revaluation(state: u32) -> i32 {
    let open = step.revaluation + 32 * 128;
    var sum = -step.dearer_slip * i32(children[place_of(state, 2u)].w >> 16);
    for (var word = 0u; word < 8; word++) {
        let unused = children[place_of(state, UNUSED + word / 4)][word % 4];
        for (var nth = 0u; nth < 4; nth++) {
            sum += short(step.revaluation, (4 * word + nth) * 256 + byte(unused, nth));
        }
    }
    for (var slot = 1u; slot < TALLIES - 1; slot++) {
        let at = open + TALLIES + 2 * half(children[place_of(state, slot / 8)][slot / 2 % 4], slot);
        sum += bitcast<i32>(words[at]) + bitcast<i32>(words[at + 1]) * bitcast<i32>(words[open + slot]);
    }
    return sum;
}

// Works in place, so the layer is bound as `children`.
@compute @workgroup_size(TILE)
fn begin_stage(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let state = group_number(group) * TILE + thread;
    if state >= parent_count() {
        return;
    }
    let path = children[place_of(state, PATH)];
    let last = children[place_of(state, LAST)];
    let link = state / 32 * 32 * LINK + state % 32;
    for (var word = 0u; word < 4; word++) {
        ancestry[link + 32 * word] = path[word];
    }
    ancestry[link + 32 * 4] = last.z;
    var value = low(last.w);
    if step.revaluation != 0 {
        value = bounded(value + revaluation(state) - step.origin);
    }
    children[place_of(state, LAST)] = vec4(last.xy, state, (last.w & 0xffff0000u) | (bitcast<u32>(value) & 0xffff));
}

fn show(state: u32) {
    let nth = atomicAdd(&report.shown, 1u);
    for (var part = 0u; part < PARTS && nth < SHOWN_ROOM; part++) {
        report.states[nth * PARTS + part] = parents[place_of(state, part)];
    }
}

@compute @workgroup_size(TILE)
fn show_scouts(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x < sample_count() {
        let state = control.sample[id.x];
        if parents[place_of(state, LAST)].w >> 16 < control.threshold.scout_chance {
            show(state);
        }
    }
}

// The states of the last layer are all equal, so those that are not merged are the best.
@compute @workgroup_size(TILE)
fn show_best(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let state = group_number(group) * TILE + thread;
    if state >= parent_count() {
        return;
    }
    let unused = array(parents[place_of(state, UNUSED)], parents[place_of(state, UNUSED + 1)]);
    let slips = parents[place_of(state, 2u)].w >> 16;
    atomicAdd(&report.by_slips[slips], 1u);
    if !is_merged(unused, parents[place_of(state, FRONT)], parents[place_of(state, LAST)], slips) {
        show(state);
    }
}

// Takes the shown states' ancestors one stage back, and notes their paths.
@compute @workgroup_size(TILE)
fn trace(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= min(atomicLoad(&report.shown), SHOWN_ROOM) {
        return;
    }
    let state = report.states[id.x * PARTS + LAST].z;
    let link = state / 32 * 32 * LINK + state % 32;
    report.paths[step.stage * SHOWN_ROOM + id.x] = vec4(ancestry[link], ancestry[link + 32], ancestry[link + 64], ancestry[link + 96]);
    report.states[id.x * PARTS + LAST].z = ancestry[link + 128];
}
