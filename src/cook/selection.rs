//! Turns a selector into the particles that hold the part which it picks, or the points that span it.

use glam::{DAffine3, DVec3, Vec3};

use super::binding::Binding;
use super::particles::Selection;
use super::rigid_parts::{overlap, spanned_by};
use super::structures::Rigid;
use super::surface::Surface;
use crate::def::{BodyDef, Checked, Fault, Selector, Shape, require, suggest};
use crate::geometry::{Mesh, srgb_from_linear};

/// A particle with less weight than this in a vertex need not be held for it.
const MIN_WEIGHT: f32 = 0.02;
/// A box reaches this share of the spacing further, so that rounding drops nothing on its border.
const BOX_MARGIN: f64 = 2e-4;

type Marks = Vec<bool>;

/// A body, as far as picking from it goes.
pub struct Parts<'a> {
    pub def: &'a BodyDef,
    pub surface: &'a Surface,
    pub rest: &'a [Vec3],
    pub start: &'a [Vec3],
    pub exposed: &'a [bool],
    pub spacing: f32,
    pub rigid: Option<&'a Rigid>,
    /// Those that have been picked so far.
    pub regions: &'a [Selection],
    /// From the body's own coordinates to the world in which a selector's box is given.
    pub to_world: DAffine3,
}

impl Parts<'_> {
    /// In the world.
    fn bounds(&self) -> (DVec3, DVec3) {
        let mut placed = Mesh { origin: DVec3::ZERO, ..Mesh::clone(&self.surface.mesh) };
        placed.transform(self.to_world);
        placed.bounds()
    }

    pub fn nothing_picked(&self) -> Fault {
        let (low, high) = self.bounds();
        let span = format!("it spans {:.3?} to {:.3?}", low.to_array(), high.to_array());
        Fault::new("", format!("this picks no part of \"{}\"; {span}", self.def.name))
    }
}

/// Marks the vertices of the triangles that belong to a group or a material called `name`.
fn named(what: &str, name: &str, mesh: &Mesh) -> Checked<Vec<bool>> {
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
            Some(near) if near == name => "none of the `parts` that are used has it".into(),
            Some(near) => format!("did you mean \"{near}\"?"),
            None if names.is_empty() => "it has none, so pick by `min` and `max`".into(),
            None => format!("it has {}", names[..names.len().min(12)].join(", ")),
        };
        return Err(Fault::new(what, format!("the mesh has no {what} \"{name}\"; {advice}")));
    }
    let mut marks = vec![false; mesh.positions.len()];
    triangles.iter().flat_map(|&t| mesh.triangles[t as usize]).for_each(|i| marks[i as usize] = true);
    Ok(marks)
}

fn listed(indices: &[u32], count: usize, what: &str) -> Checked<Vec<bool>> {
    let mut marks = vec![false; count];
    for &index in indices {
        let cause = || format!("there is no index {index}: the body has {count} {what}, counted from 0");
        *marks.get_mut(index as usize).ok_or_else(|| Fault::new("indices", cause()))? = true;
    }
    Ok(marks)
}

/// Which vertices pass each of a selector's keys that pick from a mesh file, and which particles it lists, if it does.
pub fn marks(selector: &Selector, body: &Parts) -> Checked<(Vec<Marks>, Option<Marks>)> {
    let mesh = &body.surface.mesh;
    let from_file = matches!(body.def.visible_placement().shape, Shape::Mesh(_));
    let mut vertex_tests = Vec::new();
    let mut of_particles = None;
    match &selector.indices {
        Some(indices) if from_file => vertex_tests.push(listed(indices, mesh.positions.len(), "vertices")?),
        Some(indices) => of_particles = Some(listed(indices, body.rest.len(), "particles")?),
        None => {}
    }
    for (what, name) in [("group", &selector.group), ("material", &selector.material)] {
        vertex_tests.extend(name.as_ref().map(|name| named(what, name, mesh)).transpose()?);
    }
    if let Some(color) = selector.color {
        require(
            !mesh.colors.is_empty(),
            "color",
            "the mesh has no vertex colours; paint some, or pick by `min` and `max`",
        )?;
        let matches = |c: &Vec3| {
            f64::from((srgb_from_linear(*c) - srgb_from_linear(color.linear())).abs().max_element())
                <= selector.tolerance
        };
        vertex_tests.push(mesh.colors.iter().map(matches).collect());
    }
    Ok((vertex_tests, of_particles))
}

pub fn select(selector: &Selector, body: &Parts) -> Checked<Selection> {
    let (surface, mesh) = (body.surface, &body.surface.mesh);
    let (vertex_tests, of_particles) = marks(selector, body)?;
    let by_particle = of_particles.is_some();
    let mut particle_tests = Vec::from_iter(of_particles);
    let mut of_region = None;
    if let Some(name) = &selector.region {
        let region = body.def.region_index(name).and_then(|index| body.regions.get(index));
        let region =
            region.ok_or_else(|| Fault::new("region", format!("list the region \"{name}\" before this one")))?;
        if selector.min.is_none() && vertex_tests.is_empty() && particle_tests.is_empty() {
            return Ok(region.clone());
        }
        particle_tests.push(listed(&region.particles, body.rest.len(), "particles")?);
        of_region = Some(region);
    }

    let margin = f64::from(body.spacing) * BOX_MARGIN;
    let (low, high) = (selector.min.unwrap_or(DVec3::MIN) - margin, selector.max.unwrap_or(DVec3::MAX) + margin);
    let within = |point: Vec3| {
        let place = body.to_world.transform_point3(point.as_dvec3());
        place.cmpge(low).all() && place.cmple(high).all()
    };
    if let Some(rigid) = body.rigid {
        let mut points: Vec<Vec3> = if by_particle {
            body.rest.to_vec()
        } else if !vertex_tests.is_empty() {
            let is_picked = |i: &usize| vertex_tests.iter().all(|test| test[*i]);
            (0..mesh.positions.len()).filter(is_picked).map(|i| mesh.positions[i]).collect()
        } else if let Some(region) = of_region {
            region.points.clone()
        } else {
            // It may have no vertex near the box, as a plank has none in its middle.
            let corners = overlap((low + margin, high - margin), body.bounds(), margin);
            corners.iter().map(|corner| body.to_world.inverse().transform_point3(*corner).as_vec3()).collect()
        };
        points.retain(|point| within(*point));
        return if points.is_empty() { Err(body.nothing_picked()) } else { Ok(spanned_by(&points, rigid)) };
    }
    let allowed = |particle: u32| particle_tests.iter().all(|test| test[particle as usize]);
    let (mut particles, mut picked) = (Vec::new(), Vec::new());
    let mut pick = |binding: Binding, at_rest: Vec3| {
        let moved = binding.displacement(body.rest, body.start);
        let before = particles.len();
        if within(at_rest + moved) {
            particles.extend(binding.nodes().filter(|&(i, w)| w.abs() > MIN_WEIGHT && allowed(i)).map(|(i, _)| i));
        }
        picked.extend((particles.len() > before).then_some((at_rest + moved).as_dvec3()));
    };
    for (i, (&binding, &point)) in surface.bindings.iter().zip(&mesh.positions).enumerate() {
        if !by_particle
            && vertex_tests.iter().all(|test| test[i])
            && (binding.particle().is_none() || !vertex_tests.is_empty())
        {
            pick(binding, point);
        }
    }
    if vertex_tests.is_empty() {
        for (i, &point) in (0..).zip(body.rest) {
            if body.exposed.get(i as usize).is_none_or(|&exposed| exposed) || by_particle || selector.is_everything() {
                pick(Binding::at(i), point);
            }
        }
        // A coarse mesh may have no vertex in the box, though its surface is there.
        let embedded = surface.collision.bindings.iter().zip(&surface.collision.rest);
        embedded
            .filter(|(binding, _)| !by_particle && binding.particle().is_none())
            .for_each(|(&binding, &point)| pick(binding, point));
    }
    if particles.is_empty() {
        return Err(body.nothing_picked());
    }
    particles.sort_unstable();
    particles.dedup();
    let (low, high) = picked.iter().fold((DVec3::MAX, DVec3::MIN), |(low, high), p| (low.min(*p), high.max(*p)));
    Ok(Selection { particles, center: ((low + high) / 2.0).as_vec3(), points: Vec::new() })
}
