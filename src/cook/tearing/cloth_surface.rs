//! Parts a mesh that rides on cloth. It need not follow the simulated edges: each of its triangles goes with one side,
//! and may stand out a little beyond that. So a blade leaves a straight edge, and a tear a frayed one.

use glam::Vec3;

use super::cloth::{Rip, is_in_front};
use super::parted::noise;
use crate::cook::binding::Binding;
use crate::cook::body::CookedBody;
use crate::cook::draping::{Simulated, fans};
use crate::geometry::{self, Mesh, Sets, corners, longest_edge};

/// How far a frayed edge strays from the crack, and the width of its tatters, in spacings.
const FRAYING: f32 = 0.4;
const TATTER: f32 = 0.7;
/// A vertex that is within this share of the spacing of a blade is on it.
const ON_BLADE: f32 = 0.02;

pub fn part(
    before: &CookedBody,
    after: &CookedBody,
    rip: &Rip,
    mesh: &Mesh,
    bindings: &[Binding],
) -> (Mesh, Vec<Binding>) {
    let [old_triangles, new_triangles] = [before, after].map(|body| body.shape.structure.triangles());
    let (old, new) = (Simulated::new(&before.rest, &old_triangles), Simulated::new(&after.rest, &new_triangles));
    let mut is_near = vec![false; old_triangles.len()];
    let at_crack = rip.split.iter().flat_map(|&particle| &old.fans[particle as usize]);
    at_crack.flat_map(|&triangle| old.around(triangle)).for_each(|triangle| is_near[triangle as usize] = true);

    let (mut mesh, mut bindings, spacing) =
        (geometry::with_welded_corners(mesh), bindings.to_vec(), before.shape.spacing);
    let mut homes: Vec<u32> = bindings.iter().map(|&binding| old.home_of(binding)).collect();
    let mut levels = Vec::new();
    if let Some(of_particles) = &rip.levels {
        levels = bindings.iter().map(|binding| binding.blend(of_particles)).collect();
        let for_splitting = |(level, home): (&f32, &u32)| match is_near[*home as usize] {
            true if level.abs() > ON_BLADE * spacing => *level,
            _ => 0.0,
        };
        let nearer;
        (mesh, nearer) =
            geometry::split(mesh, &mut levels.iter().zip(&homes).map(for_splitting).collect(), |_, [a, b]| a / (a - b));
        for (&point, end) in mesh.positions[homes.len()..].iter().zip(nearer) {
            homes.push(old.walk(homes[end as usize], point).0);
            bindings.push(old.bind(homes[homes.len() - 1], point));
            levels.push(0.0);
        }
    }

    // The simulated triangle whose side each visible one takes.
    let carrier = |triangle: [u32; 3]| {
        let points = corners(&mesh.positions, triangle);
        let middle = points.iter().sum::<Vec3>() / 3.0;
        let under = old.walk(homes[triangle[0] as usize], middle).0;
        let Some(of_particles) = &rip.levels else {
            let fineness = (1.0 - longest_edge(points) / spacing).max(0.0);
            return old.walk(under, middle + noise(middle / (TATTER * spacing)) * (FRAYING * spacing * fineness)).0;
        };
        let is_on_side =
            |it: &u32| is_in_front(of_particles, old_triangles[*it as usize]) == is_in_front(&levels, triangle);
        let candidates = old.around(under).filter(is_on_side);
        candidates.min_by(|&a, &b| old.distance(a, middle).total_cmp(&old.distance(b, middle))).unwrap_or(under)
    };
    let is_touched = |triangle: [u32; 3]| triangle.iter().any(|&vertex| is_near[homes[vertex as usize] as usize]);
    let touched: Vec<usize> = (0..mesh.triangles.len()).filter(|&index| is_touched(mesh.triangles[index])).collect();
    let mut carriers = vec![0; mesh.triangles.len()];
    touched.iter().for_each(|&index| carriers[index] = carrier(mesh.triangles[index]));

    for (vertex, fan) in (0..).zip(fans(mesh.positions.len(), &mesh.triangles)) {
        if !is_near[homes[vertex as usize] as usize] {
            continue;
        }
        let point = mesh.positions[vertex as usize];
        let own: Vec<u32> = fan.iter().map(|&triangle| new.walk(carriers[triangle as usize], point).0).collect();
        // Its triangles stay together where what carries them does.
        let mut sides = Sets::new(own.len());
        for (a, b) in (0..own.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            if new_triangles[own[a] as usize].iter().any(|it| new_triangles[own[b] as usize].contains(it)) {
                sides.join(a as u32, b as u32);
            }
        }
        let (sides, count) = sides.labels();
        for side in 0..count as u32 {
            let members = || (0..own.len()).filter(|&k| sides[k] == side);
            let home =
                members().map(|k| own[k]).min_by(|&a, &b| new.distance(a, point).total_cmp(&new.distance(b, point)));
            let binding = new.bind(home.unwrap_or(0), point);
            if side == 0 {
                bindings[vertex as usize] = binding;
                continue;
            }
            let copy = mesh.push_vertex(point, vertex);
            bindings.push(binding);
            for k in members() {
                mesh.triangles[fan[k] as usize].iter_mut().filter(|it| **it == vertex).for_each(|it| *it = copy);
            }
        }
    }
    drop_threads(&new, &touched, &mut mesh, &mut bindings);
    (mesh, bindings)
}

/// Where tears meet, a triangle may be left with corners on both sides, and would be drawn out into a thread. Such a
/// corner gets a copy that rides with the first.
fn drop_threads(cloth: &Simulated, triangles: &[usize], mesh: &mut Mesh, bindings: &mut Vec<Binding>) {
    for (&triangle, corner) in triangles.iter().flat_map(|it| [(it, 1), (it, 2)]) {
        let [first, own] = [0, corner].map(|k| mesh.triangles[triangle][k]);
        let (point, home) = (mesh.positions[own as usize], cloth.home_of(bindings[own as usize]));
        let reached = cloth.walk(cloth.home_of(bindings[first as usize]), point).0;
        if !cloth.around(reached).flat_map(|it| cloth.around(it)).any(|it| it == home) {
            mesh.triangles[triangle][corner] = mesh.push_vertex(point, own);
            bindings.push(cloth.bind(reached, point));
        }
    }
}
