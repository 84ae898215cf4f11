// Bodies that the cutting plane opens. Where the inside of a solid's skin would show, the plane's face is drawn.

import package::render::frame::{frame, height_over};
import package::render::vertices::Surface;

// A solid's underside is moved this share of the way to the eye, or the floor that it lies on would show through it.
const LIFT = 0.004;

struct Section {
    is_gone: bool,
    is_face: bool,
    // For the depth buffer. It is the skin's, since only the nearest of all that is left says if the eye looks in.
    depth: f32,
}

struct Cap {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

fn cut_open(surface: Surface, front: bool) -> Section {
    let is_face = !front && surface.style.z > 0.5 && height_over(frame.cut, frame.eye) < 0.0;
    let is_underside = is_face && surface.normal.y < -0.7 * length(surface.normal);
    return Section(height_over(frame.cut, surface.world) < 0.0, is_face, surface.clip.z * (1.0 + LIFT * f32(is_underside)));
}
