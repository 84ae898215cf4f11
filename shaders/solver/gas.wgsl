// The gas in a balloon, or the liquid in a blob: one pressure for the whole body.
//
// The force pass sums the volume, and the particle pass of the same substep turns it into a
// pressure. Three sums take turns: the last substep's, this one's, and one being cleared.

const VOLUME_STEPS = 8388608.0;
const DISCHARGE = 0.6;

fn gas_turn(ahead: u32) -> u32 {
    return (frame.gas_turn + tick.index + ahead) % 3u;
}

fn add_volume(body: u32, volume: f32) {
    let steps = round(clamp(volume / bodies[body].gas_volume, -200.0, 200.0) * VOLUME_STEPS);
    atomicAdd(&counters[at.volumes + body * 3u + gas_turn(0u)], bitcast<u32>(i32(steps)));
}

fn summed_volume(body: u32, ahead: u32) -> f32 {
    let steps = bitcast<i32>(counter(at.volumes + body * 3u + gas_turn(ahead)));
    return f32(steps) / VOLUME_STEPS * bodies[body].gas_volume;
}

// The volume that the gas would fill at the outside pressure.
fn gas_amount(body: u32) -> f32 {
    if (bodies[body].flags & BLOWN) != 0u {
        return scratch[body * BODY_STATE + AMOUNT + gas_turn(0u)].x;
    }
    return bodies[body].gas_amount + bodies[body].gas_rate * now();
}

fn gas_pressure(body: u32) -> f32 {
    let volume = summed_volume(body, 0u);
    let pressure = min(bodies[body].gas_stiffness * (gas_amount(body) - volume), bodies[body].most_pressure);
    let swelling = (volume - summed_volume(body, 2u)) / frame.h;
    return max(pressure - bodies[body].gas_damping * swelling, bodies[body].least_pressure);
}

// One thread of each body prepares the next substep's sum, and lets gas in and out.
fn advance_gas(body: u32) {
    atomicStore(&counters[at.volumes + body * 3u + gas_turn(1u)], 0u);
    let volume = summed_volume(body, 0u);
    let amount = max(gas_amount(body), volume);
    let pressure = bodies[body].gas_stiffness * (amount - volume);
    // A fan gives its full flow into still air, and none at its top pressure.
    let inflow = bodies[body].blower_flow * max(0.0, 1.0 - pressure / max(bodies[body].most_pressure, 1e-6));
    let vent = scratch[body * BODY_STATE + CENTER].w + bodies[body].leak_area;
    let outflow = DISCHARGE * vent * sqrt(2.0 * pressure / max(frame.air_density, 0.1));
    let next = max(amount + frame.h * (inflow - outflow), volume);
    scratch[body * BODY_STATE + AMOUNT + gas_turn(1u)] = vec4(next);
}
