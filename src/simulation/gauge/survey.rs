//! The measures and tasks of one world. They hold until something comes or goes.

use std::ops::Range;
use std::sync::Arc;

use glam::DVec3;

use super::catalog::Catalog;
use super::shared::*;
use crate::gpu::Gpu;
use crate::simulation::census::Census;
use crate::simulation::measure::{held_by, size_scale};
use crate::solver::shared::{LANES, LATTICE, SHELL};
use crate::world::{Body, Probe, Subject, Visible, World};

/// The most items that a thread takes. With more, its running sum rounds more, and a small body keeps few
/// threads busy. With fewer, a large body leaves the second pass many tasks for one workgroup.
const MAX_ITEMS_EACH: usize = 16;
/// About the most words of elements that a thread reads, which keeps it far from Mesa 22's limit on loops.
const MAX_WORDS_EACH: usize = 4096;

/// The places of a body's measures.
pub struct BodyMeasures {
    pub motion: usize,
    pub elastic: usize,
    pub bounds: usize,
    /// Of a rigid body.
    pub pose: Option<usize>,
    /// With the body's size over what its mesh encloses. `None` if the mesh is too open to tell a size by.
    pub enclosed: Option<(usize, f64)>,
    /// Each with the middle of its particles at rest.
    pub regions: Vec<(usize, DVec3)>,
}

pub struct ProbeMeasure {
    pub probe: Probe,
    /// Its body's slot.
    pub slot: u32,
    pub measure: usize,
}

pub struct Survey {
    pub census: Arc<Census>,
    /// In the order of the census.
    pub(super) bodies: Vec<BodyMeasures>,
    pub(super) probes: Vec<ProbeMeasure>,
    /// Those of a summary, then a ray's for each mesh, then the search for each body's nearest particle.
    pub(super) measures: Vec<Measure>,
    pub(super) rays: Range<usize>,
    /// With the fields that are the same in every run.
    pub(super) query: Query,
    pub(super) catalog: wgpu::Buffer,
    pub(super) table: wgpu::Buffer,
    pub(super) figures: wgpu::Buffer,
}

/// A table in the making.
struct Draft<'a> {
    catalog: &'a Catalog,
    lanes: u32,
    measures: Vec<Measure>,
    /// Each task's measure.
    owners: Vec<u32>,
    /// What the probes look at.
    subjects: Vec<u32>,
}

fn over_particles(kind: u32, rule: u32, body: &Body) -> Measure {
    let particles = body.resident.particles();
    Measure {
        kind,
        rule,
        body: body.resident.slot.start,
        first: particles.start,
        items: particles.len() as u32,
        ..Measure::default()
    }
}

impl Draft<'_> {
    /// Returns its place.
    fn add(&mut self, measure: Measure) -> usize {
        self.add_with(measure, MAX_ITEMS_EACH)
    }

    fn add_with(&mut self, measure: Measure, items_each: usize) -> usize {
        let task_size = items_each as u32 * self.lanes;
        let (place, first_task) = (self.measures.len(), self.owners.len() as u32);
        let end_task = first_task + measure.items.div_ceil(task_size);
        self.owners.resize(end_task as usize, place as u32);
        self.measures.push(Measure { task_size, first_task, end_task, ..measure });
        place
    }

    /// Over its triangles, and its vertices if it is `with_vertices`.
    fn over_mesh(&self, kind: u32, rule: u32, visible: &Visible, with_vertices: bool) -> Measure {
        let triangles = visible.surface.mesh.outer_triangles().len() as u32;
        let vertices = if with_vertices { visible.mesh.skinned.len() as u32 } else { 0 };
        Measure {
            first: visible.mesh.skinned.start,
            list: self.catalog.mesh(visible.surface).word,
            items: triangles.max(vertices),
            triangles,
            vertices,
            ..over_particles(kind, rule, visible.body)
        }
    }

    fn add_elements(&mut self, body: &Body) -> usize {
        let (elements, measure) = (&body.resident.elements, over_particles(ELASTIC, ADD, body));
        let items = match elements.record.structure {
            LATTICE if elements.is_tiled => elements.items * LANES,
            LATTICE | SHELL => elements.items,
            _ if elements.record.element_count > 0 => elements.record.element_count,
            _ => measure.items,
        };
        let words_each = (elements.words_read / items.max(1) as usize).max(1);
        self.add_with(Measure { items, ..measure }, (MAX_WORDS_EACH / words_each).clamp(1, MAX_ITEMS_EACH))
    }

    /// `own` is a body's own mesh.
    fn add_body(&mut self, own: &Visible) -> BodyMeasures {
        let (body, catalog) = (own.body, self.catalog);
        let bounds = if own.surface.mesh.triangles.is_empty() {
            over_particles(PARTICLE_BOUNDS, HIGHEST, body)
        } else {
            self.over_mesh(MESH_BOUNDS, HIGHEST, own, false)
        };
        let scale = size_scale(&body.cooked, catalog.mesh(own.surface).enclosed);
        let regions = body.cooked.regions.iter().zip(catalog.regions(&body.cooked)).map(|(selection, entry)| {
            let items = selection.particles.len() as u32;
            (Measure { items, list: entry.word, ..over_particles(REGION, ADD, body) }, entry.middle)
        });
        BodyMeasures {
            motion: self.add(over_particles(MOTION, ADD, body)),
            elastic: self.add_elements(body),
            bounds: self.add(bounds),
            pose: body.resident.is_rigid().then(|| self.add(over_particles(POSE, ADD, body))),
            enclosed: scale.map(|scale| (self.add(self.over_mesh(ENCLOSED, ADD, own, true)), scale)),
            regions: regions.map(|(measure, middle)| (self.add(measure), middle)).collect(),
        }
    }

    fn add_probe(&mut self, probe: &Probe, body: &Body) -> ProbeMeasure {
        let mut measure =
            Measure { items: 1, list: self.subjects.len() as u32, ..over_particles(PIN_PROBE, ADD, body) };
        match probe.subject {
            Subject::Particle(particle) => {
                measure.kind = PARTICLE_PROBE;
                measure.first += particle;
            }
            Subject::Spring(spring) => {
                // A particle's ends lie in the order of their springs.
                let springs = &body.material.stiffness.explicit;
                let particle = springs[spring].ends[0];
                let earlier = springs[..spring].iter().flat_map(|other| other.ends).filter(|&end| end == particle);
                self.subjects.extend([particle, earlier.count() as u32]);
                measure.kind = SPRING_PROBE;
            }
            // The reports have its figures, so this measure only keeps its place.
            Subject::Contact => measure.kind = PARTICLE_PROBE,
            Subject::Pin(pin) => {
                self.subjects.extend(held_by(body, pin).flat_map(<[u32; 2]>::from));
                measure.items = held_by(body, pin).count() as u32;
            }
        }
        ProbeMeasure { probe: probe.clone(), slot: measure.body, measure: self.add(measure) }
    }
}

impl Survey {
    /// `lanes` share a task. It is `None` if one of its buffers would take more than `max_bytes`.
    pub(super) fn new(
        gpu: &Gpu,
        world: &World,
        probes: &[Probe],
        census: Arc<Census>,
        catalog: &Catalog,
        lanes: u32,
        max_bytes: u64,
    ) -> Option<Self> {
        let mut draft = Draft { catalog, lanes, measures: Vec::new(), owners: Vec::new(), subjects: Vec::new() };
        let bodies = world.visibles().filter(|visible| !visible.is_skin()).map(|own| draft.add_body(&own)).collect();
        let probes: Vec<ProbeMeasure> =
            probes.iter().filter_map(|probe| Some(draft.add_probe(probe, world.body(probe.body)?))).collect();
        let first_ray = draft.measures.len();
        for (visible, target) in world.visibles().zip(&census.targets) {
            draft.add(Measure { reach: target.reach, ..draft.over_mesh(RAY, FIRST, &visible, target.reach > 0.0) });
        }
        let rays = first_ray..draft.measures.len();
        for body in world.bodies() {
            draft.add(over_particles(NEAREST, FIRST, body));
        }

        let Draft { mut measures, owners, subjects, .. } = draft;
        let first_owner = size_of_val(measures.as_slice()) / 4;
        probes.iter().for_each(|probe| measures[probe.measure].list += (first_owner + owners.len()) as u32);
        // An empty buffer cannot be bound.
        let table = [bytemuck::cast_slice(&measures), &owners[..], &subjects, &[0]].concat();
        let size = ((measures.len() + 1 + owners.len()) * size_of::<Figure>()) as u64;
        if size.max(size_of_val(table.as_slice()) as u64) > max_bytes {
            return None;
        }
        let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
        let figures = wgpu::BufferDescriptor { label: Some("figures"), size, usage, mapped_at_creation: false };
        Some(Self {
            query: Query {
                owners: first_owner as u32,
                hit: measures.len() as u32,
                is_flat: world.def.is_flat().into(),
                duration: world.def.frame_rate.recip() as f32,
                ..Query::default()
            },
            catalog: catalog.buffer.clone(),
            table: gpu.filled_buffer("measures", wgpu::BufferUsages::STORAGE, bytemuck::cast_slice(&table)),
            figures: gpu.device.create_buffer(&figures),
            census,
            bodies,
            probes,
            measures,
            rays,
        })
    }

    /// The buffer and the bytes of some figures.
    pub(super) fn part(&self, figures: Range<usize>) -> (&wgpu::Buffer, Range<u64>) {
        let bytes = |figure: usize| (figure * size_of::<Figure>()) as u64;
        (&self.figures, bytes(figures.start)..bytes(figures.end))
    }
}
