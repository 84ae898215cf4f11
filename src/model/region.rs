//! Turns a selector into the particles that hold the part which it picks.

use glam::{DVec3, Vec3};

use super::Surface;
use super::body::Body;
use crate::Result;
use crate::geometry::srgb_from_linear;
use crate::scene::{Scene, Selector, Shape, suggest};

/// A particle with less weight than this in a vertex need not be held for it.
const LEAST_WEIGHT: f32 = 0.02;

#[derive(Debug, Clone)]
pub struct Selection {
    /// Sorted, and counted from the body's first.
    pub particles: Vec<u32>,
    /// The middle of what was picked, relative to the body's origin.
    pub center: Vec3,
}

/// Marks the vertices of the triangles that belong to a group or a material called `name`.
fn named(scene: &Scene, key: &str, what: &str, name: &str, surface: &Surface) -> Result<Vec<bool>> {
    let mesh = &surface.mesh;
    let (names, triangles): (Vec<&str>, Vec<u32>) = if what == "group" {
        let runs = mesh.groups.iter().filter(|group| group.name == name).flat_map(|group| group.triangles.clone());
        (mesh.groups.iter().map(|group| group.name.as_str()).collect(), runs.flatten().collect())
    } else {
        let has = |material: u32| mesh.materials.get(material as usize).is_some_and(|m| m.name == name);
        let triangles = (0..).zip(&mesh.triangle_materials).filter(|(_, m)| has(**m)).map(|(t, _)| t);
        (mesh.materials.iter().map(|material| material.name.as_str()).collect(), triangles.collect())
    };
    if triangles.is_empty() {
        let advice = match suggest::nearest(name, names.iter().copied()) {
            Some(near) => format!("did you mean \"{near}\"?"),
            None if names.is_empty() => "it has none, so pick by `min` and `max`".into(),
            None => format!("it has {}", names[..names.len().min(12)].join(", ")),
        };
        return Err(scene.error(&format!("{key}.{what}"), format!("the mesh has no {what} \"{name}\"; {advice}")));
    }
    let mut marks = vec![false; mesh.positions.len()];
    triangles.iter().flat_map(|&t| mesh.triangles[t as usize]).for_each(|i| marks[i as usize] = true);
    Ok(marks)
}

fn listed(scene: &Scene, key: &str, indices: &[u32], count: usize, what: &str) -> Result<Vec<bool>> {
    let mut marks = vec![false; count];
    for &index in indices {
        let cause = || format!("there is no index {index}: the body has {count} {what}, counted from 0");
        *marks.get_mut(index as usize).ok_or_else(|| scene.error(&format!("{key}.indices"), cause()))? = true;
    }
    Ok(marks)
}

pub fn select(scene: &Scene, key: &str, selector: &Selector, body: &Body, surface: &Surface) -> Result<Selection> {
    let spec = &scene.bodies[surface.body];
    let mesh = &surface.mesh;
    let from_file = matches!(spec.skin.as_ref().unwrap_or(&spec.placement).shape, Shape::Mesh(_));
    let mut vertex_tests = Vec::new();
    let mut particle_tests = Vec::new();
    match &selector.indices {
        Some(indices) if from_file => vertex_tests.push(listed(scene, key, indices, mesh.positions.len(), "vertices")?),
        Some(indices) => particle_tests.push(listed(scene, key, indices, body.rest.len(), "particles")?),
        None => {}
    }
    for (what, name) in [("group", &selector.group), ("material", &selector.material)] {
        vertex_tests.extend(name.as_ref().map(|name| named(scene, key, what, name, surface)).transpose()?);
    }
    if let Some(color) = selector.color {
        if mesh.colors.is_empty() {
            return Err(scene.error(
                &format!("{key}.color"),
                "the mesh has no vertex colours; paint some, or pick by `min` and `max`",
            ));
        }
        let matches = |c: &Vec3| {
            f64::from((srgb_from_linear(*c) - srgb_from_linear(color.linear())).abs().max_element())
                <= selector.tolerance
        };
        vertex_tests.push(mesh.colors.iter().map(matches).collect());
    }
    if let Some(name) = &selector.region {
        let region = spec.region_index(name).and_then(|index| body.regions.get(index));
        let region = region.ok_or_else(|| {
            scene.error(&format!("{key}.region"), format!("list the region \"{name}\" before this one"))
        })?;
        if selector.min.is_none() && vertex_tests.is_empty() && particle_tests.is_empty() {
            return Ok(region.clone());
        }
        particle_tests.push(listed(scene, key, &region.particles, body.rest.len(), "particles")?);
    }

    let slack = f64::from(body.spacing) * 2e-4;
    let (low, high) = (selector.min.unwrap_or(DVec3::MIN) - slack, selector.max.unwrap_or(DVec3::MAX) + slack);
    let within = |point: Vec3| {
        (body.origin + point.as_dvec3()).cmpge(low).all() && (body.origin + point.as_dvec3()).cmple(high).all()
    };
    let allowed = |particle: u32| particle_tests.iter().all(|test| test[particle as usize]);
    let (mut particles, mut picked) = (Vec::new(), Vec::new());
    let mut pick = |binding: super::Binding, at_rest: Vec3| {
        let moved: Vec3 = binding.carriers().map(|(i, w)| (body.start[i as usize] - body.rest[i as usize]) * w).sum();
        let before = particles.len();
        if within(at_rest + moved) {
            particles.extend(binding.carriers().filter(|&(i, w)| w.abs() > LEAST_WEIGHT && allowed(i)).map(|(i, _)| i));
        }
        picked.extend((particles.len() > before).then_some((at_rest + moved).as_dvec3()));
    };
    let by_particle = selector.indices.is_some() && !from_file;
    for (i, (&binding, &point)) in surface.bindings.iter().zip(&mesh.positions).enumerate() {
        if !by_particle
            && vertex_tests.iter().all(|test| test[i])
            && (binding.particle().is_none() || !vertex_tests.is_empty())
        {
            pick(binding, point);
        }
    }
    if vertex_tests.is_empty() {
        for (i, &point) in (0..).zip(&body.rest) {
            if body.exposed[i as usize] || by_particle || selector.is_everything() {
                pick(super::Binding::at(i), point);
            }
        }
        // A coarse mesh may have no vertex in the box, though its surface is there.
        let hull = surface.hull.bindings.iter().zip(&surface.hull.rest);
        hull.filter(|(binding, _)| !by_particle && binding.particle().is_none())
            .for_each(|(&binding, &point)| pick(binding, point));
    }
    if particles.is_empty() {
        let (low, high) = mesh.bounds();
        let span = format!("it spans {:.3?} to {:.3?}", low.to_array(), high.to_array());
        return Err(scene.error(key, format!("this picks no part of \"{}\"; {span}", body.name)));
    }
    particles.sort_unstable();
    particles.dedup();
    let (low, high) = picked.iter().fold((DVec3::MAX, DVec3::MIN), |(low, high), p| (low.min(*p), high.max(*p)));
    Ok(Selection { particles, center: ((low + high) / 2.0).as_vec3() })
}
