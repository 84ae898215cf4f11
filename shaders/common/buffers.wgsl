// What every solver pass binds. WebGPU allows eight storage buffers, so arrays with the same
// access share one, at the offsets in `at`.

@group(0) @binding(0) var<uniform> at: Layout;
@group(0) @binding(1) var<uniform> frame: Frame;
// Particles, then the contact points that ride on bodies and on colliders; see `home`.
@group(0) @binding(2) var<storage, read_write> particles: array<Quad>;
// Springs, cells, triangles and trees: whatever does not change as things move.
@group(0) @binding(3) var<storage, read> topology: array<Duo>;
@group(0) @binding(4) var<storage, read> bodies: array<Body>;
@group(0) @binding(5) var<storage, read> movers: array<Mover>;
@group(0) @binding(6) var<storage, read_write> scratch: array<Quad>;
// Flags and fixed-point sums, which come out the same in any order.
@group(0) @binding(7) var<storage, read_write> counters: array<atomic<u32>>;
// The contact pairs of this search and of the one before, interleaved.
@group(0) @binding(8) var<storage, read_write> pairs: array<Quad>;
@group(1) @binding(0) var<uniform> tick: Tick;
// Binding 9 is the pass's own: forces, impulses, candidates or marks.

// These two start on an even word.
fn duo_at(word: u32) -> vec2<u32> {
    return from_duo(topology[word / 2u]);
}

fn quad_at(word: u32) -> vec4<u32> {
    return vec4(duo_at(word), duo_at(word + 2u));
}

fn reals_at(word: u32) -> vec4<f32> {
    return bitcast<vec4<f32>>(quad_at(word));
}

fn word_at(word: u32) -> u32 {
    let duo = duo_at(word);
    return select(duo.x, duo.y, (word & 1u) != 0u);
}

fn real(word: u32) -> f32 {
    return bitcast<f32>(word_at(word));
}

fn quad_of(values: vec4<f32>) -> Quad {
    return to_quad(bitcast<vec4<u32>>(values));
}

fn set_scratch(entry: u32, values: vec4<f32>) {
    scratch[entry] = quad_of(values);
}

// Since the dispatch began: the substeps that it has gone on by, and the times that it has integrated.
var<private> steps_taken: u32;
var<private> moves_made: u32;

fn substep() -> u32 {
    return tick.index + steps_taken;
}

// A sheet's particles read their neighbours in the pass that moves them. So a scene with sheets
// has two copies of its particles, and `integrate` writes the one that it does not read.
fn current_copy() -> u32 {
    return select(tick.copy, at.second_copy - tick.copy, moves_made % 2u == 1u);
}

fn home(point: u32) -> u32 {
    if HAS_SHEET {
        return point + select(0u, current_copy(), point < at.particle_count);
    }
    return point;
}

fn other_home(particle: u32) -> u32 {
    return particle + select(0u, at.second_copy - current_copy(), HAS_SHEET);
}

fn store_particle(place: u32, particle: Particle) {
    let words = bitcast<vec4<u32>>(vec4(particle.velocity.yz, particle.inverse_mass, particle.clearance));
    particles[2u * place] = quad_of(vec4(particle.position, particle.velocity.x));
    particles[2u * place + 1u] = to_quad(vec4(words.xyz, (words.w & ~15u) | (particle.flags >> 28u)));
}

fn counter(word: u32) -> u32 {
    return atomicLoad(&counters[word]);
}

// A full contact buffer stops every pass until the CPU has grown it.
fn halted() -> bool {
    return counter(HALTED) != 0u;
}

// Seconds from the start of the frame to the start of this substep.
fn now() -> f32 {
    return f32(substep()) * frame.h;
}

// Bending and air change slowly: they are worked out on these substeps and held in between.
fn is_slow_step() -> bool {
    return substep() % frame.slow_every == 0u;
}

fn gravity() -> vec3<f32> {
    return frame.gravity + frame.gravity_rate * now();
}

fn is_frozen(body: u32) -> bool {
    return scratch_at(body * BODY_STATE + ORIGIN).w != 0.0;
}

// One workgroup's share of one body, so that all its lanes read the same material. They take the
// items in turn.
struct Task {
    body: u32,
    first: u32,
    count: u32,
}

fn task_at(table: u32, index: u32) -> Task {
    let words = quad_at(table + index * 4u);
    return Task(words.x, words.y, words.z);
}

struct Pose {
    // Relative to the mover's `base`.
    position: vec3<f32>,
    rotation: vec4<f32>,
}

fn pose_of(mover: u32, time: f32) -> Pose {
    let q = movers[mover].rotation;
    var pose = Pose(movers[mover].position + movers[mover].velocity * time, q);
    let turn = movers[mover].spin * (0.5 * time);
    let angle = length(turn);
    if angle > 0.0 {
        // Built-in sines may be off by 2^-11, so small angles take the series.
        let a2 = angle * angle;
        let small = angle < 0.3;
        let s = turn * select(sin(angle) / angle, 1.0 - a2 / 6.0 * (1.0 - a2 / 20.0), small);
        let c = select(cos(angle), 1.0 - a2 / 2.0 * (1.0 - a2 / 12.0), small);
        pose.rotation = normalize(vec4(c * q.xyz + q.w * s + cross(s, q.xyz), c * q.w - dot(s, q.xyz)));
    }
    return pose;
}

// Notes that two surfaces touched during this frame.
fn note_touch(a: u32, b: u32) {
    let later = max(a, b);
    let word = at.touching + min(a, b) * at.row_words + later / 32u;
    let bit = 1u << (later % 32u);
    if (counter(word) & bit) == 0u {
        atomicOr(&counters[word], bit);
    }
}

fn surface_at(index: u32) -> Surface {
    return load_surface(at.surfaces + index * SURFACE_WORDS);
}

fn surface_origin(surface: Surface) -> vec3<f32> {
    if (surface.flags & RIGID) != 0u {
        return movers[surface.owner].base;
    }
    return origin_of(surface.owner);
}
