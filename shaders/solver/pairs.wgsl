// Contact between surfaces, and attachments: constraints on velocity, one Jacobi step a substep.
//
// The forecasts already hold every pair's impulse of the last substep, so a pair only corrects its
// own by  (wanted speed - forecast speed) / W,  where W sums the inverse masses times their shares.
// Standing loads and static friction build up over a few substeps and then stay.

// Above its flags, a pair keeps the substep at which to look at it again.
const WAKE_SHIFT = 8u;
const LONGEST_NAP = 0.008;
// The speed that a resting pair allows for, in tolerances a second.
const SURPRISE = 1000.0;

// Those that were pushing when they were found fill the buffer from its start, and the others from
// its end, so that neighbouring lanes do the same.
fn pair_slot(index: u32, busy: bool, side: u32) -> u32 {
    return select(frame.pair_room - 1u - index, index, busy) * 2u + side;
}

fn pair_at(slot: u32) -> Pair {
    let first = slot * PAIR_QUADS;
    let state = from_quad(pairs[first + 1u]);
    let load = reals(pairs[first + 2u]);
    let frames = reals(pairs[first + 3u]);
    let rest = from_quad(pairs[first + 4u]);
    let limits = bitcast<vec2<f32>>(rest.zw);
    let normal = bitcast<vec3<f32>>(state.xyz);
    return Pair(from_quad(pairs[first]), normal, state.w, load.xyz, load.w, frames.xyz, frames.w, rest.x, rest.y, limits.x, limits.y);
}

fn set_pair_state(slot: u32, normal: vec3<f32>, flags: u32) {
    pairs[slot * PAIR_QUADS + 1u] = to_quad(vec4(bitcast<vec3<u32>>(normal), flags));
}

fn set_pair_impulse(slot: u32, impulse: vec3<f32>, thickness: f32) {
    pairs[slot * PAIR_QUADS + 2u] = quad_of(vec4(impulse, thickness));
}

fn set_pair(slot: u32, pair: Pair) {
    pairs[slot * PAIR_QUADS] = to_quad(pair.points);
    set_pair_state(slot, pair.normal, pair.flags);
    set_pair_impulse(slot, pair.impulse, pair.thickness);
    pairs[slot * PAIR_QUADS + 3u] = quad_of(vec4(pair.shift, pair.friction));
    pairs[slot * PAIR_QUADS + 4u] = to_quad(vec4(pair.surfaces, pair.next, bitcast<vec2<u32>>(vec2(pair.tolerance, pair.parting_limit))));
}

fn inverse_mass_of(point: u32) -> f32 {
    return particle_at(point).inverse_mass;
}

fn solve_pair(slot: u32) {
    let flags = pair_at(slot).flags;
    if substep() < (flags >> WAKE_SHIFT) {
        return;
    }
    let pair = pair_at(slot);
    let points = pair.points;
    let thickness = pair.thickness;
    let x = pair_points(points, flags, pair.shift);
    let near = closest(x, flags);
    let apart = separation(x, near, pair.normal, flags, thickness);
    var normal = apart.xyz;
    let gap = apart.w - thickness;
    let w = near.weights;
    let forecasts = mat4x4(
        scratch_at(at.forecasts + points.x),
        scratch_at(at.forecasts + points.y),
        scratch_at(at.forecasts + points.z),
        scratch_at(at.forecasts + points.w),
    );
    let relative = (forecasts * w).xyz;
    let parting = dot(relative, normal);
    let tolerance = pair.tolerance;
    // The back of a solid's face stops nothing: whatever is there has to get out.
    let behind = (flags & ONE_SIDED) != 0u && dot(normal, cross_of(x)) < 0.0;
    let engaged = (flags & SHARING) != 0u;
    var impulse = select(ZERO, pair.impulse, engaged);
    let loaded = any(impulse != ZERO);
    var next = (flags & ((1u << WAKE_SHIFT) - 1u) & ~(SHARING | CROSSED)) | select(0u, CROSSED, apart.w < 0.0);
    if !behind && (loaded || gap + 2.5 * frame.h * min(parting, 0.0) < tolerance) {
        let surfaces = vec2(pair.surfaces & 0xffffu, pair.surfaces >> 16u);
        let senses = (flags & SENSING) != 0u;
        if gap < select(tolerance, 0.0, senses) && surfaces.x != surfaces.y && (flags & NOTED) == 0u {
            note_touch(surfaces.x, surfaces.y);
            next |= NOTED;
        }
        if senses {
            // What has passed through a sensor is simply on its other side.
            normal *= select(1.0, -1.0, apart.w < 0.0);
            next &= ~CROSSED;
        } else {
            let inverse_mass = (forecasts * abs(w)).w;
            if engaged && inverse_mass > 0.0 {
                let standing = max(dot(impulse, normal), 0.0);
                let wanted = parting_speed(gap, standing * inverse_mass, pair.parting_limit);
                let push = max(dot(impulse, normal) + (wanted - parting) / inverse_mass, 0.0);
                let grip = impulse - relative / inverse_mass;
                impulse = normal * push + shorten(grip - normal * dot(grip, normal), pair.friction * push);
            } else {
                impulse = ZERO;
            }
            add_impulse(points.x, inverse_mass_of(points.x), impulse, w.x);
            add_impulse(points.y, inverse_mass_of(points.y), impulse, w.y);
            add_impulse(points.z, inverse_mass_of(points.z), impulse, w.z);
            add_impulse(points.w, inverse_mass_of(points.w), impulse, w.w);
            set_pair_impulse(slot, impulse, thickness);
            next |= SHARING;
            if apart.w < -tolerance * select(10.0, 3.0, (flags & RESCUE) != 0u) {
                atomicOr(&counters[tangles_of(surfaces.x, slot & 1u) + surfaces.y / 32u], 1u << (surfaces.y % 32u));
                atomicOr(&counters[tangles_of(surfaces.y, slot & 1u) + surfaces.x / 32u], 1u << (surfaces.x % 32u));
            }
        }
    } else {
        // An open pair sleeps for as long as it could not close, even if one side stopped dead.
        let speed = length(forecasts[0].xyz) + length(forecasts[3].xyz) + length(relative) + SURPRISE * tolerance;
        let naps = min(0.5 * (gap - tolerance) / speed, LONGEST_NAP) / frame.h;
        next |= (substep() + u32(max(naps, 0.0))) << WAKE_SHIFT;
    }
    set_pair_state(slot, normal, next);
}

fn cross_of(x: mat4x3<f32>) -> vec3<f32> {
    return face_normal(x[2] - x[1], x[3] - x[1]);
}

// Joins two points, at a distance if the link has a length. A spring is integrated implicitly:
//   impulse = -h (k (error + h v) + c v)  for the relative velocity v at the end of the substep.
fn solve_link(index: u32) {
    let link = load_link(at.links + index * LINK_WORDS);
    let memory = at.link_memory + index;
    if frame.time + now() >= link.release {
        return;
    }
    var there = movers[link.mover].base;
    if link.other_body != NONE {
        there = origin_of(link.other_body);
    }
    var error = (origin_of(link.body) - there) + position_of(link.point) - position_of(link.other_point);
    let a = scratch_at(at.forecasts + link.point);
    let b = scratch_at(at.forecasts + link.other_point);
    let inverse_mass = a.w + b.w;
    let before = scratch_at(memory);
    var impulse = ZERO;
    if before.w != 0.0 && inverse_mass > 0.0 {
        let along = direction(error);
        error -= along * link.rest_length;
        let free = a.xyz - b.xyz - before.xyz * inverse_mass;
        if link.stiffness > 0.0 {
            let drag = frame.h * (link.stiffness * frame.h + link.damping);
            impulse = -(error * (frame.h * link.stiffness) + free * drag) / (1.0 + drag * inverse_mass);
        } else {
            let mending = parting_speed(-length(error), length(before.xyz) * inverse_mass, FAR);
            impulse = -(free + direction(error) * mending) / inverse_mass;
        }
        if link.rest_length > 0.0 {
            impulse = along * dot(impulse, along);
        }
    }
    set_scratch(memory, vec4(impulse, 1.0));
    add_impulse(link.point, inverse_mass_of(link.point), impulse, 1.0);
    add_impulse(link.other_point, inverse_mass_of(link.other_point), impulse, -1.0);
}

// Only the GPU knows how many pairs there are, so however many threads run share them out.
fn solve_share(thread: u32, threads: u32) {
    let side = counter(SEARCHES) & 1u;
    let count = counter(PAIRS);
    let busy = counter(BUSY_PAIRS);
    for (var index = thread; index < count; index += threads) {
        solve_pair(pair_slot(select(index - busy, index, index < busy), index < busy, side));
    }
    if HAS_LINKS {
        for (var index = thread; index < at.link_count; index += threads) {
            solve_link(index);
        }
    }
}

@compute @workgroup_size(LANES)
fn solve_pairs(@builtin(global_invocation_id) thread: vec3<u32>) {
    if !halted() {
        solve_share(thread.x, frame.pair_threads);
    }
}
