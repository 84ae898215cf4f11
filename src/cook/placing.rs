//! Puts a cooked shape where its description says, and picks its regions, pins and seams there.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use glam::{Affine3A, DAffine3, Mat3, Vec3};

use super::assets::Assets;
use super::binding::Binding;
use super::body::{CookedBody, snapped, start_scale};
use super::cavity::Cavity;
use super::collision_mesh::CollisionMesh;
use super::makeup::{needs_elements, with_elements};
use super::particles::Selection;
use super::pieces::Pieces;
use super::seams::{Edge, Seam, Side};
use super::shape::CookedShape;
use super::stiffness::Live;
use super::structures::{Structure, has_room};
use super::surface::Surface;
use super::tethers::tethers;
use super::zone::{self, Zone};
use crate::def::{BodyDef, Checked, Fault, Model, Region, Selector, require};
use crate::geometry::{Mesh, bounds_of};

/// Every particle of a network with repulsion looks at every other, so more would take too long.
const MAX_REPELLING: usize = 4096;

impl CookedBody {
    pub fn new(def: &BodyDef, shape: Arc<CookedShape>, assets: &Assets, flat: bool) -> Checked<Self> {
        let count = shape.rest.len();
        let cause = format!("repulsion works for up to {MAX_REPELLING} particles, and this body has {count}");
        let is_feasible = def.repulsion.is_none() || count <= MAX_REPELLING;
        require(is_feasible, "repulsion", format_args!("{cause}; use fewer, or leave it out"))?;

        let pose = def.placement.pose();
        let middle = pose.transform_point3(shape.mesh.origin);
        let (origin, grain) = snapped(&shape, middle);
        let turn = DAffine3::from_mat3_translation(pose.matrix3, middle - origin);
        let moved = |p: &Vec3| turn.transform_point3(p.as_dvec3()).as_vec3();
        let all_moved = |points: &[Vec3]| points.iter().map(moved).collect::<Vec<_>>();
        let stretch = start_scale(def, flat);
        let squashed = |p: &Vec3| if stretch == Vec3::ONE { *p } else { shape.center + (*p - shape.center) * stretch };
        let surface = Arc::new(Surface {
            mesh: Arc::new(Mesh { origin, positions: all_moved(&shape.mesh.positions), ..shape.mesh.clone() }),
            draw: shape.draw.clone(),
            bindings: shape.bindings.clone(),
            closed: shape.collision.closed || shape.traits.has_inside,
            is_curved: false,
            collision: CollisionMesh { rest: all_moved(&shape.collision.rest), ..shape.collision.clone() },
            tree: OnceLock::new(),
        });
        let mut body = Self {
            def: def.clone(),
            flat,
            origin,
            grain,
            rest: all_moved(&shape.rest),
            start: shape.rest.iter().map(|p| moved(&squashed(p))).collect(),
            center: moved(&shape.center),
            to_shape: Affine3A::from_mat3_translation(turn.matrix3.as_mat3(), turn.translation.as_vec3()).inverse(),
            unrefined: surface.clone(),
            surface,
            cavity: None,
            pins: Vec::new(),
            regions: Vec::new(),
            zones: Vec::new(),
            seams: Vec::new(),
            pieces: Pieces { labels: Vec::new(), count: 1 },
            tethers: Vec::new(),
            garment: None,
            shape,
        };
        let has_own = |it: &Region| it.within.is_some() || it.made_of.is_some() || it.look.is_some();
        // A seam may name a region too.
        let has_zones = def.kind().is_surface() || def.regions.iter().any(has_own);
        for (i, region) in def.regions.iter().enumerate() {
            let blame = |fault: Fault| fault.under(format_args!("regions.{i}"));
            if has_zones {
                let within = region.within.as_ref().map(|it| zone::mesh_of(it, assets, flat)).transpose();
                let zone = within.and_then(|within| body.zone(&region.selector, within, DAffine3::IDENTITY));
                body.zones.push(Arc::new(zone.map_err(blame)?));
            }
            let part = if region.within.is_some() {
                body.select_zone(i)
            } else {
                body.select(&region.selector, DAffine3::IDENTITY)
            };
            body.regions.push(part.map_err(blame)?);
        }
        for (i, pin) in def.pins.iter().enumerate() {
            let part = body.select(&pin.selector, DAffine3::IDENTITY);
            body.pins.push(part.map_err(|fault| fault.under(format_args!("pin.{i}")))?);
        }
        if needs_elements(def) {
            body = body.with_elements()?;
        }
        let is_too_fine = matches!(body.shape.structure, Structure::Lattice(_)) && !has_room(count);
        let cause = format!("a solid of {count} particles is too fine to tear");
        require(
            !(is_too_fine && def.can_tear()),
            "resolution",
            format_args!("{cause}; lower `resolution` to about 32"),
        )?;
        body.sew()?;
        let (structure, traits) = (&body.shape.structure, body.shape.traits);
        if traits.encloses {
            body.cavity =
                Some(Cavity::new(structure, &body.seams, &body.particles(), &body.start, &Live::of(def), flat)?);
        }
        // Tethers would keep cloth from reaching the strains at which it does more than stretch in proportion.
        let gives_way = def
            .materials()
            .any(|it| it.law.model != Model::Linear || it.law.yield_strain.or(it.law.tear_strain).is_some());
        if traits.tethered && def.wear.worn_by.is_none() && !gives_way && def.seams.is_empty() {
            body.tethers = tethers(structure, &body.particles());
        }
        Ok(body)
    }

    /// The same as finite elements.
    pub fn with_elements(mut self) -> Checked<Self> {
        if self.shape.mixtures.is_empty() {
            self.shape = Arc::new(with_elements(&self.shape, &self.def, &self.zones, self.to_shape.inverse())?);
            self.center = self.to_shape.inverse().transform_point3(self.shape.center);
        }
        Ok(self)
    }

    /// In a copy that starts moved by `transform`.
    fn zone(&self, selector: &Selector, within: Option<Mesh>, transform: DAffine3) -> Checked<Zone> {
        let to_center = Affine3A::from_translation(-self.shape.center) * self.to_shape;
        let to_start = to_center.inverse() * Affine3A::from_scale(start_scale(&self.def, self.flat)) * to_center;
        Zone::new(selector, within, &self.parts(transform), to_start, &self.zones, self.flat)
    }

    /// The particles in a region's zone. One that is smaller than a cell has those around it.
    fn select_zone(&self, region: usize) -> Checked<Selection> {
        let zone = &self.zones[region];
        let mut inside: Vec<(Binding, Vec3)> = (0..).map(Binding::at).zip(self.rest.iter().copied()).collect();
        inside.retain(|(_, point)| zone.level(*point) < 0.0);
        if let Some(border) = zone.border.as_ref().filter(|_| inside.is_empty()) {
            let bound = self.bind(None, &border.positions, Mat3::IDENTITY).into_iter().zip(border.positions.clone());
            inside.extend(
                bound.filter(|(it, point)| self.rest[it.main_node() as usize].distance(*point) < self.shape.spacing),
            );
        }
        let particles: BTreeSet<u32> = inside.iter().map(|(binding, _)| binding.main_node()).collect();
        if particles.is_empty() {
            return Err(self.parts(DAffine3::IDENTITY).nothing_picked());
        }
        let (low, high) = bounds_of(inside.iter().map(|(it, point)| *point + it.displacement(&self.rest, &self.start)));
        Ok(Selection { particles: particles.into_iter().collect(), center: low.midpoint(high), points: Vec::new() })
    }

    /// Matches the edges of its seams, and counts its pieces.
    fn sew(&mut self) -> Checked {
        for (i, seam) in self.def.seams.clone().iter().enumerate() {
            let seam = self.seam_to(&seam.selector, DAffine3::IDENTITY, self, &seam.sew_to, DAffine3::IDENTITY);
            self.seams.push(seam.map_err(|fault| fault.under(format_args!("seam.{i}")))?);
        }
        self.count_pieces();
        if !self.seams.is_empty() {
            let mut surface = self.surface.redrawn(Mesh::clone(&self.surface.mesh), self.surface.bindings.clone());
            self.seams.iter().for_each(|seam| seam.close(&self.rest, &mut surface.collision.rest));
            self.surface = Arc::new(surface);
        }
        Ok(())
    }

    /// From an edge of a copy that starts moved by `transform` to one of the `other`, likewise.
    pub fn seam_to(
        &self,
        edge: &Selector,
        transform: DAffine3,
        other: &Self,
        its_edge: &Selector,
        its_transform: DAffine3,
    ) -> Checked<Seam> {
        let pick = |body: &Self, edge, transform| {
            let zone = body.zone(edge, None, transform)?;
            Edge::picked(&body.shape.structure.triangles(), |&i| zone.level(body.rest[i as usize]) < 0.0)
        };
        let place = |body: &Self, transform: DAffine3, i: u32| {
            transform.transform_point3(body.origin + body.start[i as usize].as_dvec3())
        };
        let first =
            Side { edge: pick(self, edge, transform)?, rest: &self.rest, start: &|i| place(self, transform, i) };
        let edge = pick(other, its_edge, its_transform).map_err(|fault| fault.under("sew_to"))?;
        Ok(Seam::new(&first, &Side { edge, rest: &other.rest, start: &|i| place(other, its_transform, i) }))
    }
}
