// The signed volume of a lattice cell, and the pressure that keeps it.
//
// With mean edges e1, e2, e3 the volume is e1 . (e2 x e3), so its gradient for a corner is a
// quarter of the three face areas e2 x e3, e3 x e1, e1 x e2, each signed by the corner's side.

import package::common::buffers::{bodies, frame};
import package::common::math::{NEAR_ZERO, square};
import package::common::particles::{Four, four_at};

// Below this share of its volume a cell meets a first, soft barrier.
const CRUSHED = 0.5;
// A barrier's damping fades in over the inverse of this share of the volume, so that it does not jolt.
const BARRIER_ONSET = 10.0;
// A negative modulus (Poisson's ratio under 1/4) would run away further than this from the rest volume.
const MAX_NEGATIVE_SQUEEZE = 0.2;

// On the corners of a cell's two walls across x.
struct CellForces {
    low: mat4x3<f32>,
    high: mat4x3<f32>,
}

// The particles of a wall. A flat world's cell uses the same ones for its front and its back.
fn wall_at(body: u32, rows: vec4<u32>) -> Four {
    var wall = four_at(rows);
    wall.x[2].z += bodies[body].flat_depth;
    wall.x[3].z += bodies[body].flat_depth;
    return wall;
}

// Three edges, and what they span.
struct CellShape {
    area: mat3x3<f32>,
    // The volume over that at rest.
    ratio: f32,
    // The summed squares of the faces that can move, and the root of those of the edges.
    area_squares: f32,
    size: f32,
}

// The four diagonals through a cell, from each corner of its low wall. The corners of a wall are at
// (y, z) = (0, 0), (1, 0), (0, 1), (1, 1).
fn diagonals_of(low: mat4x3<f32>, high: mat4x3<f32>) -> mat4x3<f32> {
    return mat4x3(high[3], high[2], high[1], high[0]) - low;
}

// The three mean edges of a cell, or their rates of change. If they were summed from the twelve edges, a
// compiler would keep all of those in registers for the springs.
fn mean_edges(low: mat4x3<f32>, high: mat4x3<f32>) -> mat3x3<f32> {
    let d = diagonals_of(low, high);
    return mat3x3((d[0] + d[3]) + (d[1] + d[2]), (d[0] - d[3]) - (d[1] - d[2]), (d[0] - d[3]) + (d[1] - d[2])) * 0.25;
}

fn shape_of(e: mat3x3<f32>, inverse_volume: f32) -> CellShape {
    let area = mat3x3(cross(e[1], e[2]), cross(e[2], e[0]), cross(e[0], e[1]));
    return CellShape(
        area,
        dot(e[0], area[0]) * inverse_volume,
        square(area[0]) + square(area[1]) + square(area[2]) * frame.freedom.z,
        sqrt(square(e[0]) + square(e[1]) + square(e[2])),
    );
}

// m^3/s.
fn swelling_of(area: mat3x3<f32>, rate: mat3x3<f32>) -> f32 {
    return dot(area[0], rate[0]) + dot(area[1], rate[1]) + dot(area[2], rate[2]);
}

// A bound on the stiffness of a pressure with this modulus, N/m. It adds h^2 / cell_mass times that to
// the load that `src/cook/stiffness.rs` defines.
fn stiffness_of(modulus: f32, pressure: f32, shape: CellShape, inverse_volume: f32) -> f32 {
    return modulus * shape.area_squares * inverse_volume + abs(pressure) * shape.size;
}

struct CellPressure {
    // Pa: what its volume calls for, and how fast that grows as it shrinks.
    pressure: f32,
    modulus: f32,
    // As `stiffness_of`: all of it, and the part that is the material's own.
    stiffness: f32,
    own_stiffness: f32,
}

fn cell_pressure(bulk: f32, barrier: f32, shape: CellShape, inverse_volume: f32) -> CellPressure {
    let strain = 1.0 - shape.ratio;
    let own = bulk * select(strain, clamp(strain, -MAX_NEGATIVE_SQUEEZE, MAX_NEGATIVE_SQUEEZE), bulk < 0.0);
    let crush = max(CRUSHED - shape.ratio, 0.0);
    let pressure = own + barrier * crush;
    let modulus = max(bulk, 0.0) + barrier * min(1.0, BARRIER_ONSET * crush);
    return CellPressure(
        pressure,
        modulus,
        stiffness_of(modulus, pressure, shape, inverse_volume),
        stiffness_of(max(bulk, 0.0), own, shape, inverse_volume),
    );
}

// In a unit volume, for the pressure of `cell_pressure`.
fn volume_energy(bulk: f32, barrier: f32, ratio: f32) -> f32 {
    let lost = 1.0 - ratio;
    let squeeze = select(lost, clamp(lost, -MAX_NEGATIVE_SQUEEZE, MAX_NEGATIVE_SQUEEZE), bulk < 0.0);
    let crush = max(CRUSHED - ratio, 0.0);
    return 0.5 * (bulk * squeeze * (2.0 * lost - squeeze) + barrier * crush * crush);
}

// A stretched cell has larger faces and so is stiffer. This is the share of its pressure that fits.
fn ease_within(stiffness: f32, max_stiffness: f32) -> f32 {
    return min(1.0, max_stiffness / max(stiffness, NEAR_ZERO));
}
