// Moves and turns each rigid body with the velocity that its constraints have left it.

import package::common::buffers::{bodies, frame};
import package::common::clock::step_time;
import package::common::math::{ZERO, is_sound, shorten};
import package::common::pace::take_turn;
import package::common::particles::{particle_at, rotation_of};
import package::common::points::store_rigid;
import package::common::rigid::{EXPECTED, HARD_SHARES, motion_of, plus, rigid_body, take_pushes, take_shares};
import package::common::troubles::note_trouble;
import package::physics::tumbling::{Turning, inertia_of, tumbled};
import package::shared::NON_FINITE;

fn run(index: u32) {
    let body = rigid_body(index);
    if !take_turn(body) {
        return;
    }
    let h = step_time();
    let first = bodies[body].first;
    let motion = plus(motion_of(body, EXPECTED), take_pushes(body), 1.0);
    _ = take_shares(body, HARD_SHARES);
    var center = particle_at(first);
    center.velocity = motion.velocity * frame.freedom;
    if bodies[body].max_speed > 0.0 {
        center.velocity = shorten(center.velocity, bodies[body].max_speed);
    }
    // A flat world's bodies turn only about z.
    let spin = motion.spin * vec3(frame.freedom.zz, 1.0);
    if !is_sound(abs(motion.velocity) + abs(spin) + abs(center.position)) {
        note_trouble(body, NON_FINITE);
        center.velocity = ZERO;
        store_rigid(first, center, rotation_of(first), ZERO);
        return;
    }
    center.position += center.velocity * h;
    let end = tumbled(inertia_of(body).moments, Turning(rotation_of(first), spin), h);
    store_rigid(first, center, end.rotation, end.spin);
}
