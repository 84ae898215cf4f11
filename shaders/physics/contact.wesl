// What contact with colliders, contact between surfaces, and attachments have in common.

import package::common::clock::step_time;
import package::common::detection::is_rough;
import package::shared::{SOLID, Surface, TOLERANCE};

// The share of an overlap that is undone in one substep. More makes resting contacts jitter.
const RECOVERY = 0.1;
// The most that two things close in on each other in the substep in which they meet, in spacings. Further,
// and a cell is crushed before its barrier can answer.
const MAX_APPROACH = 0.25;
// How far a point may stray from its assumed path between two looks, in spacings. A solid pushes out
// whatever gets in, so it may stray further than a thin surface.
const SOLID_STRAY = 0.6;
const THIN_STRAY = 0.3;
// How deep a point may sink, in spacings, where it is plain which way is out.
const FORGIVEN_DEPTH = 0.2;
// The most acceleration with which a cut is pulled shorter, m/s^2.
const UNTANGLING_PULL = 300.0;
// Shares of a cushion: a contact asks for substeps once it has sunk between the first two, and gives up at
// the third, where it is no longer a matter of load.
const SUNK_FROM = 0.2;
const SUNK_BY = 0.8;
const LOST_DEPTH = 3.0;
// It counts on having at least this share left: where an overlap does no harm, and elsewhere.
const MIN_FORGIVEN_ROOM = 0.6;
const MIN_ROOM = 0.05;

struct Separation {
    normal: vec3<f32>,
    // Along the normal; negative where things overlap.
    distance: f32,
}

// The minimum normal velocity of a contact. An open one may close its gap within the substep and no
// more (a speculative contact), and an overlap is undone a share at a time (Baumgarte 1972).
//
// `carried` is the speed that its standing impulse accounts for: an overlap which that load explains
// is left alone, since pushing against it would feed energy in.
fn bias_velocity(gap: f32, carried: f32, limit: f32) -> f32 {
    return select(clamp(RECOVERY * (-gap / step_time() - carried), 0.0, limit), -gap / step_time(), gap > 0.0);
}

// From a surface's tolerance, or a pair's, to the distance between particles that it stands for.
fn spacing_for(tolerance: f32) -> f32 {
    return tolerance / TOLERANCE;
}

fn stray_limit(surface: Surface) -> f32 {
    let is_forgiving = (surface.flags & SOLID) != 0u && !is_rough();
    return select(THIN_STRAY, SOLID_STRAY, is_forgiving) * spacing_for(surface.tolerance);
}

// A contact that gets one step a substep may give like a spring of stiffness m / h^2, which a load F sinks
// by F h^2 / m. This is the rate of substeps at which that is within what is left of its `cushion`. As
// that runs out the spring then stiffens without bound, as a barrier does. A contact that has not sunk
// is evidently doing better, and asks for nothing.
fn rate_for_load(acceleration: f32, gap: f32, cushion: f32, is_forgiving: bool) -> f32 {
    let room = max(cushion + gap, select(MIN_ROOM, MIN_FORGIVEN_ROOM, is_forgiving) * cushion);
    let urgency = select(0.0, smoothstep(SUNK_FROM, SUNK_BY, -gap / cushion), gap > -LOST_DEPTH * cushion);
    return urgency * sqrt(max(acceleration, 0.0) / room);
}
