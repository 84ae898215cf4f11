// The gas in a balloon, or the liquid in a blob: one pressure for the whole body, except past a kink.
//
// The force pass sums the volume, and the particle pass of the same substep turns it into a
// pressure. Three sums take turns: the last substep's, this one's, and one being cleared.

const DISCHARGE = 0.6;

fn gas_turn(ahead: u32) -> u32 {
    return (frame.gas_turn + substep() + ahead) % 3u;
}

fn add_volume(body: u32, volume: f32) {
    let steps = round(clamp(volume / bodies[body].gas_volume, -200.0, 200.0) * f32(VOLUME_STEPS));
    atomicAdd(&counters[at.volumes + body * 3u + gas_turn(0u)], bitcast<u32>(i32(steps)));
}

fn summed_volume(body: u32, ahead: u32) -> f32 {
    let steps = bitcast<i32>(counter(at.volumes + body * 3u + gas_turn(ahead)));
    return f32(steps) / f32(VOLUME_STEPS) * bodies[body].gas_volume;
}

// The volume that the gas would fill at the outside pressure.
fn gas_amount(body: u32) -> f32 {
    if (bodies[body].flags & BLOWN) != 0u {
        return scratch_at(body * BODY_STATE + AMOUNT + gas_turn(0u)).x;
    }
    return bodies[body].gas_amount + bodies[body].gas_rate * now();
}

fn gas_pressure(body: u32) -> f32 {
    let volume = summed_volume(body, 0u);
    let pressure = min(bodies[body].gas_stiffness * (gas_amount(body) - volume), bodies[body].most_pressure);
    let swelling = (volume - summed_volume(body, 2u)) / frame.h;
    return max(pressure - bodies[body].gas_damping * swelling, bodies[body].least_pressure);
}

fn loop_area(word: u32) -> f32 {
    let first = word_at(word);
    let start = position_of(word_at(first));
    var area = ZERO;
    for (var k = first + 1u; k + 1u < word_at(word + 1u); k++) {
        area += cross(position_of(word_at(k)) - start, position_of(word_at(k + 1u)) - start);
    }
    return 0.5 * length(area);
}

// Gas leaves through the openings, or through a tube's narrowest ring if that is smaller. The flow
// is the same at both, and goes with area times the root of pressure, so past the ring the pressure
// is lower by the square of their ratio. That difference is what drives a kink along a tube.
//
// Returns the area, that share of the pressure, and the range of particles that lie past the ring.
fn find_throat(body: u32) -> vec4<f32> {
    let loops = bodies[body].loops;
    var outlet = 0.0;
    for (var k = 0u; k < bodies[body].opening_count; k++) {
        outlet += loop_area(loops + k);
    }
    var throat = vec4(outlet, 1.0, 0.0, 0.0);
    for (var k = bodies[body].opening_count; k < bodies[body].loop_count; k++) {
        let section = loop_area(loops + k);
        if section >= throat.x {
            continue;
        }
        throat.x = section;
        if bodies[body].opening_count == 1u {
            // A tube's particles are numbered ring by ring.
            var low = bodies[body].count;
            var high = 0u;
            for (var word = word_at(loops + k); word < word_at(loops + k + 1u); word++) {
                low = min(low, word_at(word) - bodies[body].first);
                high = max(high, word_at(word) - bodies[body].first + 1u);
            }
            let opens_after = word_at(word_at(loops)) - bodies[body].first >= high;
            let past = select(vec2(0u, low), vec2(high, bodies[body].count), opens_after);
            throat = vec4(section, section * section / (outlet * outlet), vec2<f32>(past));
        }
    }
    return throat;
}

fn pressure_at(body: u32, particle: u32) -> f32 {
    let throat = scratch_at(body * BODY_STATE + THROAT);
    let place = f32(particle - bodies[body].first);
    return gas_pressure(body) * select(1.0, throat.y, place >= throat.z && place < throat.w);
}

// One thread of each body prepares the next substep's sum, and lets gas in and out.
fn advance_gas(body: u32) {
    atomicStore(&counters[at.volumes + body * 3u + gas_turn(1u)], 0u);
    let volume = summed_volume(body, 0u);
    let amount = max(gas_amount(body), volume);
    let pressure = bodies[body].gas_stiffness * (amount - volume);
    // A fan gives its full flow into still air, and none at its top pressure.
    let inflow = bodies[body].blower_flow * max(0.0, 1.0 - pressure / max(bodies[body].most_pressure, 1e-6));
    let vent = scratch_at(body * BODY_STATE + THROAT).x + bodies[body].leak_area;
    let outflow = DISCHARGE * vent * sqrt(2.0 * pressure / max(frame.air_density, 0.1));
    let next = max(amount + frame.h * (inflow - outflow), volume);
    set_scratch(body * BODY_STATE + AMOUNT + gas_turn(1u), vec4(next));
}
