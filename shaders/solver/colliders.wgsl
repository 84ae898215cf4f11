// Points against planes, boxes, spheres, capsules, cylinders and stairs.
//
// Every shape, and every step of a staircase, is convex, so the plane through its nearest point
// has all of it on one side. A point may close its distance to that plane within the substep and
// no more, so it cannot pass through however thin the shape is. Friction takes away at most the
// coefficient times what the plane took.

// The share of an overlap that is undone in one substep.
const RECOVERY = 0.1;

// The outward normal, and in w the signed distance.
fn box_distance(p: vec3<f32>, extent: vec3<f32>) -> vec4<f32> {
    let side = select(vec3(-1.0), vec3(1.0), p >= ZERO);
    let q = abs(p) - extent;
    let outside = max(q, ZERO);
    let deepest = max(q.x, max(q.y, q.z));
    if deepest > 1e-9 {
        return vec4(side * direction(outside), length(outside));
    }
    let face = select(select(vec3(0.0, 0.0, 1.0), vec3(1.0, 0.0, 0.0), q.x == deepest), vec3(0.0, 1.0, 0.0), q.y == deepest);
    return vec4(side * face, deepest);
}

fn shape_distance(shape: u32, size: vec3<f32>, p: vec3<f32>, steps: f32, tread: f32) -> vec4<f32> {
    if shape == PLANE {
        return vec4(0.0, 1.0, 0.0, p.y);
    }
    if shape == CAPSULE {
        let out = p - vec3(0.0, clamp(p.y, -size.y, size.y), 0.0) + vec3(1e-12, 0.0, 0.0);
        return vec4(direction(out), length(out) - size.x);
    }
    // The rest are boxes: a cylinder in the plane through its axis, a step reaching back to x = 0.
    var q = p;
    var extent = size;
    let radial = direction(vec3(p.x + 1e-12, 0.0, p.z));
    if shape == CYLINDER {
        q = vec3(length(p.xz), p.y, 0.0);
        extent.z = FAR;
    } else if shape == STAIRS {
        extent = vec3(0.5 * size.x * (tread + 1.0), 0.5 * size.y * (steps - tread), size.z);
        q -= vec3(extent.xy, 0.0);
    }
    let d = box_distance(q, extent);
    return select(d, vec4(radial * d.x + vec3(0.0, d.y, 0.0), d.w), shape == CYLINDER);
}

// Whether a collider has a formula and sharp edges.
fn is_angular(mover: u32) -> bool {
    let shape = movers[mover].shape;
    return shape == BOX || shape == CYLINDER || shape == STAIRS;
}

// Negative inside. `p` is relative to the mover's base.
fn distance_to_collider(mover: u32, p: vec3<f32>) -> f32 {
    let pose = pose_of(mover, now());
    let local = unrotate(pose.rotation, p - pose.position);
    let steps = f32(movers[mover].steps);
    let tread = clamp(floor(local.x / movers[mover].size.x), 0.0, max(steps - 1.0, 0.0));
    return shape_distance(movers[mover].shape, movers[mover].size, local, steps, tread).w;
}

// Once a frame, for a body: a bit for each collider within `reach` of its centre, shared by every
// 32nd, and then the distance to the nearest of the others. Most of its points need not look at those.
fn survey_colliders(origin: vec3<f32>, center: vec3<f32>, reach: f32) -> vec2<u32> {
    var near = 0u;
    var far = FAR;
    for (var m = 0u; m < at.collider_count; m++) {
        if movers[m].shape == MESH {
            continue;
        }
        let local = unrotate(movers[m].rotation, (origin - movers[m].base) + (center - movers[m].position));
        var nearest = shape_distance(movers[m].shape, movers[m].size, local, 0.0, 0.0).w;
        if movers[m].shape == STAIRS {
            let extent = vec3(0.5 * f32(movers[m].steps) * movers[m].size.xy, movers[m].size.z);
            nearest = box_distance(local - vec3(extent.xy, 0.0), extent).w;
        }
        nearest -= movers[m].standoff;
        near |= u32(nearest < reach) << (m % 32u);
        far = min(far, select(nearest, FAR, nearest < reach));
    }
    return vec2(near, bitcast<u32>(far));
}

// The least speed at which a contact must part. `carried` is the speed that its standing impulse
// accounts for: an overlap which that load explains is left alone, since pushing against it would
// feed energy in.
fn parting_speed(gap: f32, carried: f32, limit: f32) -> f32 {
    return select(clamp(RECOVERY * (-gap / frame.h - carried), 0.0, limit), -gap / frame.h, gap > 0.0);
}

struct Sweep {
    velocity: vec3<f32>,
    // The move that would take the point out of the colliders.
    escape: vec3<f32>,
    // The distance to the nearest collider.
    clearance: f32,
    // Whether it may touch one within two substeps.
    near: bool,
}

struct Probe {
    position: vec3<f32>,
    velocity: vec3<f32>,
    // Where the point last was outside the colliders, which tells which side it belongs on.
    outside: vec3<f32>,
    // The change of velocity that the colliders gave it in the last substep.
    carried: vec3<f32>,
    // Whether overlaps are undone through the velocity, for a point that cannot simply be moved.
    pushes: bool,
}

fn collide(index: u32, surface: Surface, probe: Probe) -> Sweep {
    let origin = origin_of(surface.owner);
    let survey = from_quad(scratch[surface.owner * BODY_STATE + SURVEY]);
    let out = distance(probe.outside, scratch_at(surface.owner * BODY_STATE + CENTER).xyz) + distance(probe.position, probe.outside);
    let far = bitcast<f32>(survey.y) - out - frame.collider_speed * now() - surface.standoff;
    let is_within = far > surface.tolerance + 4.0 * frame.h * (length(probe.velocity) + frame.collider_speed);
    let wanted = select(NONE, survey.x, is_within);
    var sweep = Sweep(probe.velocity, ZERO, select(FAR, far, is_within), false);
    for (var m = 0u; m < at.collider_count; m++) {
        if ((wanted >> (m % 32u)) & 1u) == 0u {
            continue;
        }
        let shape = movers[m].shape;
        if shape == MESH || (movers[m].member & surface.touches) == 0u || (movers[m].touches & surface.member) == 0u {
            continue;
        }
        let pose = pose_of(m, now());
        let offset = (origin - movers[m].base) + (probe.outside - pose.position);
        let local = unrotate(pose.rotation, offset);
        let moving = movers[m].velocity + cross(movers[m].spin, offset);
        let size = movers[m].size;
        let steps = f32(movers[m].steps);
        var treads = vec2(0.0);
        if shape == STAIRS {
            let reach = max(0.5 * size.x, 2.0 * frame.h * length(sweep.velocity - moving));
            let span = local.x + vec2(-1.0, 1.0) * (reach + surface.standoff);
            treads = clamp(floor(span / size.x), vec2(0.0), vec2(steps - 1.0));
            sweep.clearance = min(sweep.clearance, reach);
        }
        for (var tread = treads.x; tread <= treads.y; tread += 1.0) {
            let nearest = shape_distance(shape, size, local, steps, tread);
            let normal = rotate(pose.rotation, nearest.xyz);
            let gap = nearest.w - surface.standoff - movers[m].standoff + dot(normal, probe.position - probe.outside);
            sweep.clearance = min(sweep.clearance, gap);
            let relative = sweep.velocity - moving;
            let parting = dot(relative, normal);
            if gap + 2.0 * frame.h * min(parting, 0.0) > surface.tolerance {
                continue;
            }
            let senses = movers[m].senses != 0u || (surface.flags & SENSOR) != 0u;
            if gap + frame.h * min(parting, 0.0) < select(surface.tolerance, 0.0, senses) {
                note_touch(index, at.first_collider + m);
            }
            if senses {
                continue;
            }
            sweep.near = true;
            sweep.escape += normal * max(-gap - dot(normal, sweep.escape), 0.0);
            let limit = select(0.0, surface.parting_limit, probe.pushes);
            let stop = max(parting_speed(gap, max(dot(normal, probe.carried), 0.0), limit) - parting, 0.0);
            let grip = sqrt(surface.friction * movers[m].friction) * stop;
            sweep.velocity += normal * stop - shorten(relative - normal * parting, grip);
        }
    }
    return sweep;
}
