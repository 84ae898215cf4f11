// A lattice cell: springs along its 12 edges and 12 face diagonals, and a pressure that keeps its
// signed volume. The springs alone give Poisson's ratio 1/4; the pressure gives the others, and
// turns a flattened or mirrored cell the right way out.
//
// With mean edges e1, e2, e3 the volume is e1 . (e2 x e3), so its gradient for a corner is a
// quarter of the three face areas e2 x e3, e3 x e1, e1 x e2, each signed by the corner's side.

// Below this share of its volume a cell meets a barrier.
const CRUSHED = 0.5;

struct Corner {
    x: vec3<f32>,
    v: vec3<f32>,
    force: vec3<f32>,
}

fn corner_at(particle: u32, depth: f32) -> Corner {
    return Corner(particles[particle].position + vec3(0.0, 0.0, depth), particles[particle].velocity, ZERO);
}

// `spring` is the rest length, the stiffness, and the damping as a time.
fn pull(a: ptr<function, Corner>, b: ptr<function, Corner>, spring: vec3<f32>) {
    let d = (*b).x - (*a).x;
    let inverse = inverseSqrt(max(square(d), TINY));
    let stretch = (square(d) + spring.z * dot((*b).v - (*a).v, d)) * inverse - spring.x;
    let force = d * (spring.y * stretch * inverse);
    (*a).force += force;
    (*b).force -= force;
}

// The wind on the cell's open faces of one axis; `open` has a bit for the low and the high one.
fn air_on_faces(wind: vec3<f32>, area: vec3<f32>, open: u32) -> vec3<f32> {
    let across = dot(wind, direction(area));
    return area * select(0.0, across, (open & select(2u, 1u, across > 0.0)) != 0u);
}

fn cell_forces(body: u32, cell: u32) {
    // Corners come in rows along x, whose two particles are neighbours in the buffer.
    let word = bodies[body].elements + cell * CELL_WORDS;
    let rows = vec4(topology[word], topology[word + 1u], topology[word + 2u], topology[word + 3u]);
    let fill = real(word + 4u);
    let size = bodies[body].cell;
    // A flat world's cell uses the same four particles for its front and its back.
    let depth = size.z * (1.0 - frame.freedom.z);
    var c0 = corner_at(rows.x, 0.0);
    var c1 = corner_at(rows.x + 1u, 0.0);
    var c2 = corner_at(rows.y, 0.0);
    var c3 = corner_at(rows.y + 1u, 0.0);
    var c4 = corner_at(rows.z, depth);
    var c5 = corner_at(rows.z + 1u, depth);
    var c6 = corner_at(rows.w, depth);
    var c7 = corner_at(rows.w + 1u, depth);

    let damping = bodies[body].damping;
    let axis = bodies[body].axis * fill;
    let x = vec3(size.x, axis.x, damping);
    pull(&c0, &c1, x); pull(&c2, &c3, x); pull(&c4, &c5, x); pull(&c6, &c7, x);
    let y = vec3(size.y, axis.y, damping);
    pull(&c0, &c2, y); pull(&c1, &c3, y); pull(&c4, &c6, y); pull(&c5, &c7, y);
    let z = vec3(size.z, axis.z, damping);
    pull(&c0, &c4, z); pull(&c1, &c5, z); pull(&c2, &c6, z); pull(&c3, &c7, z);
    let diagonal = bodies[body].diagonal * fill;
    let yz = vec3(length(size.yz), diagonal.x, damping);
    pull(&c0, &c6, yz); pull(&c2, &c4, yz); pull(&c1, &c7, yz); pull(&c3, &c5, yz);
    let xz = vec3(length(size.xz), diagonal.y, damping);
    pull(&c0, &c5, xz); pull(&c1, &c4, xz); pull(&c2, &c7, xz); pull(&c3, &c6, xz);
    let xy = vec3(length(size.xy), diagonal.z, damping);
    pull(&c0, &c3, xy); pull(&c1, &c2, xy); pull(&c4, &c7, xy); pull(&c5, &c6, xy);

    let e1 = 0.25 * ((c1.x - c0.x) + (c3.x - c2.x) + (c5.x - c4.x) + (c7.x - c6.x));
    let e2 = 0.25 * ((c2.x - c0.x) + (c3.x - c1.x) + (c6.x - c4.x) + (c7.x - c5.x));
    let e3 = 0.25 * ((c4.x - c0.x) + (c5.x - c1.x) + (c6.x - c2.x) + (c7.x - c3.x));
    let a1 = cross(e2, e3);
    let a2 = cross(e3, e1);
    let a3 = cross(e1, e2);
    let swelling = 0.25 * (dot(a1, (c1.v - c0.v) + (c3.v - c2.v) + (c5.v - c4.v) + (c7.v - c6.v))
        + dot(a2, (c2.v - c0.v) + (c3.v - c1.v) + (c6.v - c4.v) + (c7.v - c5.v))
        + dot(a3, (c4.v - c0.v) + (c5.v - c1.v) + (c6.v - c2.v) + (c7.v - c3.v)));
    let volume = size.x * size.y * size.z;
    let ratio = dot(e1, a1) / volume;
    let bulk = bodies[body].bulk;
    // A negative modulus (Poisson's ratio under 1/4) is only safe near the rest volume.
    let squeeze = select(1.0 - ratio, clamp(1.0 - ratio, -0.2, 0.2), bulk < 0.0);
    let crush = max(CRUSHED - ratio, 0.0);
    let barrier = bodies[body].barrier;
    let modulus = max(bulk, 0.0) + barrier * min(1.0, 10.0 * crush);
    var pressure = bulk * squeeze + barrier * crush - modulus * damping * swelling / volume;
    // A stretched cell has larger faces and so is stiffer: ease off to what the substep can carry.
    let stiffness = modulus * (square(a1) + square(a2) + square(a3) * frame.freedom.z) / volume
        + abs(pressure) * sqrt(square(e1) + square(e2) + square(e3));
    pressure *= 0.25 * fill * min(1.0, bodies[body].room / max(stiffness, 1e-20));

    var air = ZERO;
    let open = topology[word + 5u];
    if frame.air_density > 0.0 && open != 0u {
        let wind = relative_wind(0.25 * (c0.v + c3.v + c5.v + c6.v));
        let push = air_on_faces(wind, a1, open) + air_on_faces(wind, a2, open >> 2u) + air_on_faces(wind, a3, open >> 4u);
        air = push * (0.125 * fill * min(0.5 * frame.air_density * length(wind), bodies[body].most_drag));
    }
    let p1 = a1 * pressure;
    let p2 = a2 * pressure;
    let p3 = a3 * pressure;
    write_slot(body, rows.x, 0u, c0.force + air - p1 - p2 - p3);
    write_slot(body, rows.x + 1u, 1u, c1.force + air + p1 - p2 - p3);
    write_slot(body, rows.y, 2u, c2.force + air - p1 + p2 - p3);
    write_slot(body, rows.y + 1u, 3u, c3.force + air + p1 + p2 - p3);
    write_slot(body, rows.z, 4u, c4.force + air - p1 - p2 + p3);
    write_slot(body, rows.z + 1u, 5u, c5.force + air + p1 - p2 + p3);
    write_slot(body, rows.w, 6u, c6.force + air - p1 + p2 + p3);
    write_slot(body, rows.w + 1u, 7u, c7.force + air + p1 + p2 + p3);
}
