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
import package::common::buffers::{bodies, frame};
import package::common::clock::step_time;
import package::common::math::{NEAR_ZERO, ZERO, square};
import package::common::particles::{Four, four_at};
import package::common::refinement::ask_for_substeps;
import package::common::slots::{read_short, write_short};
import package::common::troubles::note_trouble;
import package::physics::volume::{
    BARRIER_ONSET, CellShape, cell_pressure, mean_edges, shape_of, stiffness_of, swelling_of, usual_max_stiffness,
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

// The summed squared differences between edges that were parallel, m^2.
fn warp_of(low: mat4x3<f32>, high: mat4x3<f32>) -> f32 {
    let along = high - low;
    return square(along[0] - along[3]) + square(along[1] - along[2])
        + 0.5 * (square((low[0] - low[1]) - (low[2] - low[3])) + square((high[0] - high[1]) - (high[2] - high[3])));
}

// The warp bounds how far a corner's volume is from the cell's.
fn may_be_folded(low: mat4x3<f32>, high: mat4x3<f32>, shape: CellShape, inverse_volume: f32) -> bool {
    let warp = warp_of(low, high);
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

// The barrier of the corner `i` of a wall. It pushes the two edges in the wall apart, and returns the
// push for the one `along` x.
fn open_corner(
    cell: Cell,
    wall: Four,
    i: u32,
    along: Four,
    on_wall: ptr<function, mat4x3<f32>>,
    tally: ptr<function, Tally>,
) -> vec3<f32> {
    let edges = mat3x3(along.x[i], wall.x[i | 1u] - wall.x[i & 2u], wall.x[i | 2u] - wall.x[i & 1u]);
    let rates = mat3x3(along.v[i], wall.v[i | 1u] - wall.v[i & 2u], wall.v[i | 2u] - wall.v[i & 1u]);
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

    let p = shape.area * (pressure * (1.0 - cell.blend));
    (*on_wall)[i | 1u] += p[1];
    (*on_wall)[i & 2u] -= p[1];
    (*on_wall)[i | 2u] += p[2];
    (*on_wall)[i & 1u] -= p[2];
    return p[0];
}

fn open_corners(
    cell: Cell,
    wall: Four,
    along: Four,
    on_wall: ptr<function, mat4x3<f32>>,
    tally: ptr<function, Tally>,
) -> mat4x3<f32> {
    return mat4x3(
        open_corner(cell, wall, 0u, along, on_wall, tally),
        open_corner(cell, wall, 1u, along, on_wall, tally),
        open_corner(cell, wall, 2u, along, on_wall, tally),
        open_corner(cell, wall, 3u, along, on_wall, tally),
    );
}

fn add_to_slots(slots: vec4<u32>, forces: mat4x3<f32>) {
    write_short(slots[0], read_short(slots[0]) + forces[0]);
    write_short(slots[1], read_short(slots[1]) + forces[1]);
    write_short(slots[2], read_short(slots[2]) + forces[2]);
    write_short(slots[3], read_short(slots[3]) + forces[3]);
}

// Adds the barriers' forces to the slots of the two walls of the cell that starts at these particles.
fn resist_crushing(body: u32, rows: vec4<u32>, fill: f32, low_slots: vec4<u32>, high_slots: vec4<u32>) {
    let size = bodies[body].cell;
    let depth = vec3(0.0, 0.0, size.z * (1.0 - frame.freedom.z));
    var low = four_at(rows);
    var high = four_at(rows + 1u);
    low.x += mat4x3(ZERO, ZERO, depth, depth);
    high.x += mat4x3(ZERO, ZERO, depth, depth);
    let inverse_volume = 1.0 / (size.x * size.y * size.z);
    let shape = shape_of(mean_edges(low.x, high.x), inverse_volume);
    let barrier = bodies[body].barrier;
    let recovers = is_recovering(body);
    let cell = Cell(
        bodies[body].cell_mass,
        inverse_volume,
        select(0.0, SOFTNESS * barrier, recovers),
        select(barrier, 0.0, recovers),
        select(BLEND, 0.0, recovers),
        shape.ratio,
        swelling_of(shape.area, mean_edges(low.v, high.v)),
    );

    // `cells.wesl` has applied the springs, and as much of the cell's pressure as the usual substep carries.
    let wanted = cell_pressure(bodies[body].bulk, barrier, shape, inverse_volume);
    let applied = min(wanted.stiffness, usual_max_stiffness(body));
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

    var on_low = mat4x3<f32>();
    var on_high = mat4x3<f32>();
    let along = Four(high.x - low.x, high.v - low.v);
    var apart = open_corners(cell, low, along, &on_low, &tally);
    apart += open_corners(cell, high, along, &on_high, &tally);
    let p = shape.area * (0.25 * tally.pressure);
    let outward = mat4x3(-p[1] - p[2], p[1] - p[2], p[2] - p[1], p[1] + p[2]);
    apart += mat4x3(p[0], p[0], p[0], p[0]);
    add_to_slots(low_slots, (on_low + outward - apart) * fill);
    add_to_slots(high_slots, (on_high + outward + apart) * fill);
    let rate = select(0.0, rate_for(cell, tally.demand), tally.demand.stiffness > taken);
    ask_for_substeps(max(rate, tally.shrinking / MAX_SHRINKING));
    if tally.least_ratio < RECOVERED {
        note_trouble(body, select(FLATTENED, INVERTED, tally.least_ratio < INSIDE_OUT));
    }
}
