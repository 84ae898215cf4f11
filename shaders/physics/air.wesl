// Air presses on a surface along its normal with  C rho |u| (u . n) / 2  for a relative wind u,
// which is drag when the surface faces the wind and lift when it is tilted.

import package::common::buffers::{bodies, frame};
import package::common::clock::{hold_time, now};
import package::common::math::{ZERO, direction};
import package::common::particles::{particle_at, velocity_of};
import package::shared::ENCLOSES;

// C for a flat plate.
const SHEET_DRAG = 1.3;
// A closed body has only a windward side. This gives a sphere its 0.47.
const CLOSED_DRAG = 0.7;
// C along the surface, so that cloth edge-on to the wind still feels it.
const SKIN_FRICTION = 0.01;
// The most of the relative wind that a held force takes away. At 1 it could reverse it.
const MAX_AIR_SHARE = 0.5;

fn relative_wind(velocity: vec3<f32>) -> vec3<f32> {
    return frame.wind + frame.wind_rate * now() - velocity;
}

// Newtons for each m/s.
fn air_resistance(body: u32, particle: u32, area: f32, speed: f32) -> f32 {
    let mass = 1.0 / (particle_at(particle).inverse_mass * bodies[body].inverse_mass_scale);
    return min(0.5 * frame.air_density * area * speed, MAX_AIR_SHARE * mass / hold_time(body));
}

fn air_on_cloth(body: u32, particle: u32, area: vec3<f32>) -> vec3<f32> {
    if frame.air_density == 0.0 {
        return ZERO;
    }
    let wind = relative_wind(velocity_of(particle));
    let normal = direction(area);
    var across = dot(wind, normal) * SHEET_DRAG;
    if (bodies[body].flags & ENCLOSES) != 0u {
        across = min(dot(wind, normal), 0.0) * CLOSED_DRAG;
    }
    return air_resistance(body, particle, length(area), length(wind)) * (across * normal + SKIN_FRICTION * wind);
}
