// The gas in a balloon, or the liquid in a blob: one pressure for the whole body, except past a kink.
//
// `project_springs` sums the volume by the divergence theorem, and `integrate` in the same substep
// turns it into a pressure. Three sums take turns: the last substep's, this one's, and one being cleared.

import package::common::body_state::{body_entry, set_body_entry};
import package::common::buffers::{at, bodies, counter, counters, frame};
import package::common::clock::{now, step_time};
import package::common::math::ZERO;
import package::common::particles::position_of;
import package::common::topology::{list_of, word_at};
import package::shared::{AMOUNT, BLOWN, GAS_TURN, THROAT, VOLUME_STEPS};

// The discharge coefficient of a sharp-edged orifice.
const DISCHARGE = 0.6;
// The most that one particle adds, in rest volumes. At 256 its fixed-point steps would overflow.
const MAX_VOLUME_PART = 200.0;
// Keep the flows finite for a fan with no pressure, Pa, and in a vacuum, kg/m^3.
const MIN_FAN_PRESSURE = 1e-6;
const MIN_AIR_DENSITY = 0.1;

// The narrowest way out for blown air.
struct Throat {
    area: f32,
    // The share of the body's pressure that is left past it.
    pressure_share: f32,
    // The range of the body's particles that lie past it.
    past: vec2<f32>,
}

fn throat_of(body: u32) -> Throat {
    let entry = body_entry(body, THROAT);
    return Throat(entry.x, entry.y, entry.zw);
}

fn set_throat(body: u32, throat: Throat) {
    set_body_entry(body, THROAT, vec4(throat.area, throat.pressure_share, throat.past));
}

// Each of the two passes reads the turn from an entry of its own, and one of its threads sets the other's.
const SUMMING = GAS_TURN;
const PRESSING = GAS_TURN + 1u;

fn gas_turn(body: u32, ahead: u32) -> u32 {
    return (u32(body_entry(body, PRESSING).x) + ahead) % 3u;
}

// Sets the three sums of a body that has just been placed, and so starts with the first.
fn start_gas(body: u32) {
    atomicStore(&counters[at.volumes + body * 3u], 0u);
    atomicStore(&counters[at.volumes + body * 3u + 1u], 0u);
    atomicStore(&counters[at.volumes + body * 3u + 2u], bodies[body].starting_volume);
}

// The part of the particle `local`, counted from the body's first.
fn add_volume(body: u32, local: u32, volume: f32) {
    let turn = body_entry(body, SUMMING);
    let steps = round(clamp(volume / bodies[body].gas_volume, -MAX_VOLUME_PART, MAX_VOLUME_PART) * f32(VOLUME_STEPS));
    atomicAdd(&counters[at.volumes + body * 3u + u32(turn.x)], bitcast<u32>(i32(steps)));
    if local == 0u {
        set_body_entry(body, PRESSING, turn);
    }
}

fn summed_volume(body: u32, ahead: u32) -> f32 {
    let steps = bitcast<i32>(counter(at.volumes + body * 3u + gas_turn(body, ahead)));
    return f32(steps) / f32(VOLUME_STEPS) * bodies[body].gas_volume;
}

// The volume that the gas would fill at the outside pressure.
fn gas_amount(body: u32) -> f32 {
    if (bodies[body].flags & BLOWN) != 0u {
        return body_entry(body, AMOUNT + gas_turn(body, 0u)).x;
    }
    return bodies[body].gas_amount + bodies[body].gas_rate * now();
}

fn gas_pressure(body: u32) -> f32 {
    let volume = summed_volume(body, 0u);
    let pressure = min(bodies[body].gas_stiffness * (gas_amount(body) - volume), bodies[body].max_pressure);
    let swelling = (volume - summed_volume(body, 2u)) / step_time();
    return max(pressure - bodies[body].gas_damping * swelling, bodies[body].min_pressure);
}

fn loop_area(body: u32, index: u32) -> f32 {
    let first = bodies[body].first;
    let members = list_of(bodies[body].loops, index);
    let start = position_of(first + word_at(members.x));
    var area = ZERO;
    for (var k = members.x + 1u; k + 1u < members.y; k++) {
        area += cross(position_of(first + word_at(k)) - start, position_of(first + word_at(k + 1u)) - start);
    }
    return 0.5 * length(area);
}

// Gas leaves through the openings, or through a tube's narrowest ring if that is smaller. The flow
// is the same at both, and goes with area times the root of pressure, so past the ring the pressure
// is lower by the square of their ratio. That difference is what drives a kink along a tube.
fn find_throat(body: u32) -> Throat {
    let loops = bodies[body].loops;
    var outlet = 0.0;
    for (var k = 0u; k < bodies[body].opening_count; k++) {
        outlet += loop_area(body, k);
    }
    var throat = Throat(outlet, 1.0, vec2(0.0));
    for (var k = bodies[body].opening_count; k < bodies[body].loop_count; k++) {
        let section = loop_area(body, k);
        if section >= throat.area {
            continue;
        }
        throat.area = section;
        if bodies[body].opening_count == 1u {
            // A tube's particles are numbered ring by ring.
            var low = bodies[body].count;
            var high = 0u;
            for (var word = list_of(loops, k).x; word < list_of(loops, k).y; word++) {
                low = min(low, word_at(word));
                high = max(high, word_at(word) + 1u);
            }
            let opens_after = word_at(list_of(loops, 0u).x) >= high;
            let past = select(vec2(0u, low), vec2(high, bodies[body].count), opens_after);
            throat = Throat(section, section * section / (outlet * outlet), vec2<f32>(past));
        }
    }
    return throat;
}

fn pressure_at(body: u32, particle: u32) -> f32 {
    let throat = throat_of(body);
    let place = f32(particle - bodies[body].first);
    return gas_pressure(body) * select(1.0, throat.pressure_share, place >= throat.past.x && place < throat.past.y);
}

// One thread of each body prepares the next substep's sum, and lets gas in and out.
fn advance_gas(body: u32) {
    atomicStore(&counters[at.volumes + body * 3u + gas_turn(body, 1u)], 0u);
    let volume = summed_volume(body, 0u);
    let amount = max(gas_amount(body), volume);
    let pressure = bodies[body].gas_stiffness * (amount - volume);
    // A fan gives its full flow into still air, and none at its top pressure.
    let inflow = bodies[body].blower_flow * max(0.0, 1.0 - pressure / max(bodies[body].max_pressure, MIN_FAN_PRESSURE));
    let vent = throat_of(body).area + bodies[body].leak_area;
    let outflow = DISCHARGE * vent * sqrt(2.0 * pressure / max(frame.air_density, MIN_AIR_DENSITY));
    let next = max(amount + step_time() * (inflow - outflow), volume);
    set_body_entry(body, AMOUNT + gas_turn(body, 1u), vec4(next));
    set_body_entry(body, SUMMING, vec4(f32(gas_turn(body, 1u))));
}
