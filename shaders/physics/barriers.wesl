// What keeps a cell from turning inside out, and turns it back if it has.
//
// A cell can fold over one of its corners and keep its volume, so each corner has a barrier on the
// volume that its own three edges span. A corner that is dented a little does no harm to a cell that is
// otherwise open, so the cell's volume is blended in. The barrier grows without bound as that blend goes
// to zero, far past what the usual substep can carry. It asks for shorter ones, and until it has them
// it is eased off.
//
// That barrier would blow a cell apart on its way back from being inside out. A body that is recovering
// has a soft one on each corner instead.

import package::common::body_state::is_recovering;
import package::common::buffers::bodies;
import package::common::clock::step_time;
import package::common::math::{NEAR_ZERO, square};
import package::common::particles::{Four, particle_at};
import package::common::refinement::ask_for_substeps;
import package::common::troubles::note_trouble;
import package::config::HAS_TILES;
import package::physics::volume::{
    BARRIER_ONSET, CellForces, CellShape, cell_pressure, diagonals_of, mean_edges, shape_of, stiffness_of, swelling_of,
    wall_at,
};
import package::shared::{FLATTENED, FULL_LOAD, INVERTED};

// A corner meets its barrier below this share of its volume, of which the whole cell's counts for BLEND.
const FOLDED = 0.4;
const BLEND = 0.35;
// The steep barrier's pressure is this many moduli times the square of the share that is missing.
const STEEPNESS = 2.5;
// From this share down it also grows with the inverse square of what is left, as if that were FLATTEST more.
const WALL_FROM = 0.1;
const WALL = 0.5;
const FLATTEST = 0.003;
// The soft barrier has this share of the modulus. With more, a corner that is still inside out jams the others.
const SOFTNESS = 0.25;
// A corner is inside out below this share, and not just flat. A body has recovered once none has less than
// the second.
const INSIDE_OUT = -0.05;
const RECOVERED = 0.1;
// A corner has an eighth of the cell's energy, but moves fewer particles, and so weighs more on the substep.
const CORNER_DEMAND = 0.16;
// The material's own pressure is eased off to this share at most. Beyond that the substeps have to shorten.
const MIN_EASE = 0.4;
// A barrier's damping, as a share of the root of its stiffness times the mass, and of the mass times its rate of
// strain. The second spreads a shock over a few cells (von Neumann and Richtmyer 1950, "A method for the
// numerical calculation of hydrodynamic shocks").
const BARRIER_DAMPING = 0.15;
const SHOCK_DAMPING = 0.7;
// The most of what is left of a corner's volume that goes in one substep, from this many before its barrier on.
const MAX_SHRINKING = 0.25;
const FORESIGHT = 2.0;
// A cell is looked into from this many times FOLDED on, so that its substeps shorten in time.
const WATCHED = 1.25;
// Scales the bound in `may_be_folded`. It is loose, since all of a warp seldom goes to one corner.
const WARP_BOUND = 0.7;

// The summed squared differences between edges that were parallel, m^2. It is found from how far the
// middles of the four diagonals lie apart, and from the one way to warp that leaves them together.
fn warp_of(low: mat4x3<f32>, high: mat4x3<f32>) -> f32 {
    let m = mat4x3(high[3], high[2], high[1], high[0]) + low;
    let apart = square(m[0] - m[3]) + square(m[1] - m[2]) + 0.25 * square((m[0] - m[1]) + (m[3] - m[2]));
    let d = diagonals_of(low, high);
    return apart + 0.25 * square((d[0] + d[3]) - (d[1] + d[2]));
}

// The warp bounds how far a corner's volume is from the cell's.
fn may_be_folded(warp: f32, shape: CellShape, inverse_volume: f32) -> bool {
    let spare = max(shape.ratio - WATCHED * FOLDED, 0.0) / (1.0 - BLEND);
    return WARP_BOUND * warp * (shape.area_squares + warp * warp) * inverse_volume * inverse_volume >= spare * spare;
}

// What a pressure asks of the substep: a stiffness in N/m, and a damping in N s/m.
struct Demand {
    stiffness: f32,
    damping: f32,
}

struct Cell {
    mass: f32,
    fill: f32,
    flat_depth: f32,
    inverse_volume: f32,
    // The moduli of the two barriers, of which one is zero, and the share of the whole cell in a corner's volume.
    soft: f32,
    steep: f32,
    blend: f32,
    // Its volume over that at rest, and how fast it swells, m^3/s.
    ratio: f32,
    swelling: f32,
}

// What has been found in a cell so far.
struct Tally {
    demand: Demand,
    // The fastest that a corner loses what is left of its volume, 1/s.
    shrinking: f32,
    least_ratio: f32,
    // On the whole cell.
    pressure: f32,
}

fn load_of(cell: Cell, demand: Demand) -> f32 {
    return step_time() * (step_time() * demand.stiffness + 2.0 * demand.damping) / cell.mass;
}

// Adds a demand, and returns the share of it that this substep can still carry.
fn claim(cell: Cell, demand: Demand, tally: ptr<function, Tally>) -> f32 {
    let taken = (*tally).demand;
    (*tally).demand = Demand(taken.stiffness + demand.stiffness, taken.damping + demand.damping);
    return saturate((FULL_LOAD - load_of(cell, taken)) / max(load_of(cell, demand), NEAR_ZERO));
}

// The rate of substeps at which a demand is a full load.
fn rate_for(cell: Cell, demand: Demand) -> f32 {
    let damping = demand.damping / cell.mass;
    return (damping + sqrt(damping * damping + FULL_LOAD * demand.stiffness / cell.mass)) / FULL_LOAD;
}

// The barrier of a corner with these three edges, and their rates of change. It returns the push that
// parts the ends of each.
fn open_corner(cell: Cell, edges: mat3x3<f32>, rates: mat3x3<f32>, tally: ptr<function, Tally>) -> mat3x3<f32> {
    let shape = shape_of(edges, cell.inverse_volume);
    let ratio = mix(shape.ratio, cell.ratio, cell.blend);
    let swelling = mix(swelling_of(shape.area, rates), cell.swelling, cell.blend);
    let shrinking = max(-swelling * cell.inverse_volume, 0.0);

    let fold = max(FOLDED - ratio, 0.0);
    let onset = min(BARRIER_ONSET * fold, 1.0);
    let left = max(ratio, 0.0) + FLATTEST;
    let depth = max(WALL_FROM + FLATTEST - left, 0.0) / left;
    let elastic = cell.soft * fold + cell.steep * (STEEPNESS * fold * fold + WALL * depth * depth);
    let modulus = cell.soft * onset + 2.0 * cell.steep * (STEEPNESS * fold + WALL * depth * (1.0 + depth) / left);
    let stiffness = stiffness_of(modulus, elastic, shape, cell.inverse_volume);
    let shock = SHOCK_DAMPING * cell.mass * shrinking / max(left, WALL_FROM);
    let damping = onset * (BARRIER_DAMPING * sqrt(stiffness * cell.mass) + shock);
    let ease = claim(cell, Demand(CORNER_DEMAND * stiffness, CORNER_DEMAND * damping), tally);
    let pressure = 0.125 * ease * (elastic - damping * swelling / max(shape.area_squares, NEAR_ZERO));
    let is_closing = cell.steep > 0.0 && ratio - FORESIGHT * shrinking * step_time() < FOLDED;
    (*tally).shrinking = max((*tally).shrinking, select(0.0, shrinking / left, is_closing));
    (*tally).least_ratio = min((*tally).least_ratio, ratio);
    (*tally).pressure += pressure * cell.blend;
    return shape.area * (pressure * (1.0 - cell.blend) * cell.fill);
}

// A cell's particles. Bit 0 of a corner's number is its side in x, bit 1 in y and bit 2 in z.
struct Corners {
    rows: vec4<u32>,
    low: Four,
    high: Four,
}

// The position and the velocity of the corner `k`. A GPU loads them again, since to keep them would cost every
// cell registers for the sake of the few that come here.
fn corner_of(cell: Cell, corners: Corners, k: u32) -> mat2x3<f32> {
    let is_high = (k & 1u) != 0u;
    if !HAS_TILES {
        let x = select(corners.low.x[k >> 1u], corners.high.x[k >> 1u], is_high);
        return mat2x3(x, select(corners.low.v[k >> 1u], corners.high.v[k >> 1u], is_high));
    }
    let rows = select(corners.rows.xy, corners.rows.zw, k >= 4u);
    let particle = particle_at(select(rows.x, rows.y, (k & 2u) != 0u) + u32(is_high));
    return mat2x3(particle.position + vec3(0.0, 0.0, select(0.0, cell.flat_depth, k >= 4u)), particle.velocity);
}

// The low wall's share of a `force` on the corner `k`.
fn on_low_wall(k: u32, force: vec3<f32>) -> mat4x3<f32> {
    return mat4x3(force * f32(k == 0u), force * f32(k == 2u), force * f32(k == 4u), force * f32(k == 6u));
}

fn push_corner(k: u32, force: vec3<f32>, forces: ptr<function, CellForces>) {
    (*forces).low += on_low_wall(k, force);
    (*forces).high += on_low_wall(k ^ 1u, force);
}

// Adds the barrier of the corner `k`.
fn open_at(cell: Cell, corners: Corners, k: u32, forces: ptr<function, CellForces>, tally: ptr<function, Tally>) {
    // Its neighbour along each axis is on the high side, or else on the low.
    let sides = select(vec3(1.0), vec3(-1.0), (vec3(k) & vec3(1u, 2u, 4u)) != vec3(0u));
    let corner = corner_of(cell, corners, k);
    let x = (corner_of(cell, corners, k ^ 1u) - corner) * sides.x;
    let y = (corner_of(cell, corners, k ^ 2u) - corner) * sides.y;
    let z = (corner_of(cell, corners, k ^ 4u) - corner) * sides.z;
    let push = open_corner(cell, mat3x3(x[0], y[0], z[0]), mat3x3(x[1], y[1], z[1]), tally);
    push_corner(k ^ 1u, push[0] * sides.x, forces);
    push_corner(k ^ 2u, push[1] * sides.y, forces);
    push_corner(k ^ 4u, push[2] * sides.z, forces);
    push_corner(k, -(push * sides), forces);
}

fn open_corners(cell: Cell, corners: Corners, tally: ptr<function, Tally>) -> CellForces {
    var forces = CellForces();
    if HAS_TILES {
        for (var k = 0u; k < 8u; k++) {
            open_at(cell, corners, k, &forces, tally);
        }
        return forces;
    }
    // Written out, so that `corner_of` has no variable index.
    open_at(cell, corners, 0u, &forces, tally);
    open_at(cell, corners, 1u, &forces, tally);
    open_at(cell, corners, 2u, &forces, tally);
    open_at(cell, corners, 3u, &forces, tally);
    open_at(cell, corners, 4u, &forces, tally);
    open_at(cell, corners, 5u, &forces, tally);
    open_at(cell, corners, 6u, &forces, tally);
    open_at(cell, corners, 7u, &forces, tally);
    return forces;
}

fn cell_of(body: u32, mass: f32, fill: f32, barrier: f32, ratio: f32, swelling: f32) -> Cell {
    let recovers = is_recovering(body);
    return Cell(
        mass,
        fill,
        bodies[body].flat_depth,
        bodies[body].inverse_volume,
        select(0.0, SOFTNESS * barrier, recovers),
        select(barrier, 0.0, recovers),
        select(BLEND, 0.0, recovers),
        ratio,
        swelling,
    );
}

// Asks for the substeps that a cell needs, unless it is no stiffer than `usual`, and reports one that has given way.
fn conclude(body: u32, cell: Cell, tally: Tally, usual: f32) {
    let rate = select(0.0, rate_for(cell, tally.demand), tally.demand.stiffness > usual);
    ask_for_substeps(max(rate, tally.shrinking / MAX_SHRINKING));
    if tally.least_ratio < RECOVERED {
        note_trouble(body, select(FLATTENED, INVERTED, tally.least_ratio < INSIDE_OUT));
    }
}

// The barriers' forces on the cell whose low wall has these particles.
fn resist_crushing(body: u32, rows: vec4<u32>, fill: f32) -> CellForces {
    let size = bodies[body].cell;
    let low = wall_at(body, rows);
    let high = wall_at(body, rows + 1u);
    let inverse_volume = bodies[body].inverse_volume;
    let shape = shape_of(mean_edges(low.x, high.x), inverse_volume);
    let barrier = bodies[body].barrier;
    let recovers = is_recovering(body);
    let swelling = swelling_of(shape.area, mean_edges(low.v, high.v));
    let cell = cell_of(body, bodies[body].cell_mass, fill, barrier, shape.ratio, swelling);

    // `cells.wesl` has applied the springs, and as much of the cell's pressure as the usual substep carries.
    let wanted = cell_pressure(bodies[body].bulk, barrier, shape, inverse_volume);
    let applied = min(wanted.stiffness, bodies[body].max_stiffness);
    let taken = 0.25 * bodies[body].spring_rate * cell.mass + applied;
    var tally = Tally(Demand(taken, taken * bodies[body].damping), 0.0, FOLDED, 0.0);
    let more = max(MIN_EASE * wanted.own_stiffness - applied, 0.0);
    let ease = claim(cell, Demand(more, 0.0), &tally);
    tally.pressure = wanted.pressure * ease * more / max(wanted.stiffness, NEAR_ZERO);
    if recovers {
        // A cell that has folded and kept its volume would be held so by its pressure.
        let folded = saturate(warp_of(low.x, high.x) / (size.x * size.y) - 1.0) * saturate(2.0 - shape.ratio);
        let own = bodies[body].bulk * (1.0 - shape.ratio);
        tally.pressure -= folded * own * (applied + ease * more) / max(wanted.stiffness, NEAR_ZERO);
    }

    let corners = open_corners(cell, Corners(rows, low, high), &tally);
    conclude(body, cell, tally, taken);
    let p = shape.area * (0.25 * tally.pressure * fill);
    let outward = mat4x3(-p[1] - p[2], p[1] - p[2], p[2] - p[1], p[1] + p[2]);
    let apart = mat4x3(p[0], p[0], p[0], p[0]);
    return CellForces(corners.low + outward - apart, corners.high + outward + apart);
}
