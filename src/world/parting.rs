//! Tearing and cutting running bodies. One that comes apart is cooked again, and takes its own place in the buffers.

use std::sync::Arc;

use glam::{DVec3, Vec3, Vec4};

use super::attachment::Hold;
use super::body::{Scar, sew};
use super::new::{End, Thing};
use super::state::World;
use crate::Result;
use crate::cook::tearing::{self, Knife, Parting};
use crate::cook::{CookedBody, Start, Structure, has_room};
use crate::def::{Blade, BodyId};
use crate::solver::resident::{Motion, ResidentMesh};
use crate::solver::shared::Particle;

/// A crack has relieved a body once a wave has crossed it this many times, and not before this many frames.
const RELIEF_CROSSINGS: f64 = 2.0;
const RELIEF_FRAMES: f64 = 1.5;
/// Until then an element's strain has to grow by this factor for it to tear.
const FURTHER_STRAIN: f32 = 1.1;
/// A solid that recoils from a crack may be strained by this many times as much as it was before.
const RECOIL: f32 = 1.5;

fn positions(motion: &Motion) -> Vec<Vec3> {
    motion.particles.iter().map(|particle| particle.position).collect()
}

/// Those of a [`Scar`], for the elements of a body as it was before it parted.
struct Strains<'a> {
    borne: &'a [f32],
    kept: &'a [f32],
}

impl World {
    /// Whether any body has a `tear_strain`.
    pub fn may_tear(&self) -> bool {
        self.bodies().any(|body| body.resident.record.element_count > 0 && body.cooked.def.can_tear())
    }

    /// Whether this is a solid with too many particles to come apart any further.
    pub fn is_too_fine_to_part(&self, id: BodyId) -> bool {
        let cooked = &self.bodies[&id].cooked;
        matches!(cooked.shape.structure, Structure::Lattice(_)) && !has_room(cooked.rest.len())
    }

    /// Opens a crack in a body that the GPU has found overstrained, and which moves as `motion` says. Returns whether
    /// it did.
    pub fn tear(&mut self, id: BodyId, mut motion: Motion) -> Result<bool> {
        let body = &self.bodies[&id];
        let firsts = motion.states.iter_mut().step_by(body.resident.record.state_size as usize);
        let take = |entry: &mut Vec4| std::mem::replace(entry, Vec4::W * entry.w).truncate();
        let strains: Vec<Vec3> = firsts.map(take).collect();
        let (mut fresh, mut kept) = (strains.clone(), body.kept_strains().to_vec());
        kept.resize(strains.len(), 0.0);
        for ((strain, kept), mixture) in fresh.iter_mut().zip(&mut kept).zip(&body.cooked.shape.mixtures) {
            let now = strain.length();
            *strain *= f32::from(now > FURTHER_STRAIN * *kept);
            *kept = if mixture.yield_strain.is_some() { kept.max(now) } else { 0.0 };
        }
        let mut borne: Vec<f32> = strains.iter().map(|strain| strain.length()).collect();
        if let Some(scar) = body.scar.as_ref().filter(|scar| self.time < scar.until) {
            for ((strain, now), before) in fresh.iter_mut().zip(&mut borne).zip(scar.borne.iter()) {
                *strain *= f32::from(*now > FURTHER_STRAIN * before);
                *now = now.max(*before);
            }
        }
        let cooked = body.cooked.clone();
        if let Structure::Lattice(_) = cooked.shape.structure {
            // A crack in cloth has a tip to run on from. One in a solid goes right through, and the rest recoils.
            let worst = borne.iter().copied().fold(0.0, f32::max);
            borne.fill(RECOIL * worst);
        }
        let Some(parting) = tearing::tear(&cooked, &positions(&motion), &fresh) else {
            body.resident.write_states(&mut self.memory, &motion.states);
            return Ok(false);
        };
        self.change(|world| world.part(id, &cooked, parting, &motion, Strains { borne: &borne, kept: &kept }))
            .map(|()| true)
    }

    /// The same with a blade. The body's positions count from `origin`.
    pub fn cut(&mut self, id: BodyId, blade: &Blade, origin: DVec3, motion: &Motion) -> Result<bool> {
        let (body, knife, x) = (&self.bodies[&id], Knife::new(blade, origin), positions(motion));
        if !knife.is_near(&x, body.cooked.shape.spacing) {
            return Ok(false);
        }
        let cooked = CookedBody::clone(&body.cooked).with_elements().map_err(|fault| fault.into_error(&body.name))?;
        let Some(parting) = tearing::cut(&cooked, &x, &knife) else { return Ok(false) };
        let kept = body.kept_strains().to_vec();
        self.change(|world| world.part(id, &cooked, parting, motion, Strains { borne: &[], kept: &kept }))
            .map(|()| true)
    }

    fn part(&mut self, id: BodyId, before: &CookedBody, parting: Parting, motion: &Motion, strains: Strains) {
        let Self { bodies, skins, attachments, surfaces, memory, shared, .. } = self;
        let Some(body) = bodies.get_mut(&id) else { return };
        let (parted, cooked) = (&parting.parted, Arc::new(parting.parted.body.clone()));
        let particle = |(&source, mass): (&u32, &f32)| Particle {
            inverse_mass: mass.recip(),
            notes: 0,
            ..motion.particles[source as usize]
        };
        let size = body.resident.record.state_size as usize;
        let motion = Motion {
            particles: parted.particles.iter().zip(&cooked.shape.masses).map(particle).collect(),
            states: parted
                .elements
                .iter()
                .flat_map(|&it| &motion.states[it as usize * size..][..size])
                .copied()
                .collect(),
        };
        body.drop_tethers(memory);
        body.resident.remake(memory, &mut shared.elements, &cooked, &motion);
        let mesh = ResidentMesh::new(memory, &mut shared.meshes, &body.resident, &cooked.surface);
        std::mem::replace(&mut body.mesh, mesh).free(memory, &mut shared.meshes);
        std::mem::replace(&mut body.seams, sew(memory, &body.resident)).iter().for_each(|links| links.free(memory));
        body.material.refit(&cooked);
        body.start = body.start.take().map(|start| {
            let copies = |all: &[Vec3]| parted.particles.iter().map(|&source| all[source as usize]).collect();
            Arc::new(Start { positions: copies(&start.positions), velocities: copies(&start.velocities), ..*start })
        });
        let crossing = f64::from(cooked.shape.extent.max_element()) / body.material.wave_speed();
        let copies = |all: &[f32]| parted.elements.iter().map(|&it| *all.get(it as usize).unwrap_or(&0.0)).collect();
        body.scar = Some(Scar {
            borne: copies(strains.borne),
            kept: copies(strains.kept),
            until: self.time + (RELIEF_CROSSINGS * crossing).max(RELIEF_FRAMES / self.def.frame_rate),
        });
        (body.cooked, body.is_as_cooked) = (cooked, false);

        let (body, mut things) = (&bodies[&id], vec![Thing::Body(id)]);
        for skin in skins.values_mut().filter(|skin| skin.body == id) {
            // The old one is kept until its mesh is gone, since that is known by its address.
            let cooked = Arc::new(parting.skin(before, &skin.cooked));
            skin.mesh.clone().free(memory, &mut shared.meshes);
            skin.mesh = ResidentMesh::new(memory, &mut shared.meshes, &body.resident, &cooked.surface);
            skin.cooked = cooked;
            things.push(Thing::Skin(skin.id));
        }
        things.iter().filter_map(|thing| surfaces.remove(thing)).for_each(|surface| surface.free(memory));
        for attachment in attachments.values_mut() {
            match &attachment.hold {
                Hold::Linked(links) if attachment.body == id => links.follow(memory, &body.resident),
                _ if attachment.to == End::Body(id) => {
                    attachment.embed_again(memory, &bodies[&attachment.body], body, |it| parting.binding(before, it));
                }
                _ => continue,
            }
            // A rigid body lists the surfaces that it is not to collide with.
            self.unwired.insert(attachment.body);
            self.unwired.extend(if let End::Body(other) = attachment.to { Some(other) } else { None });
        }
        self.unwired.insert(id);
        self.note_change();
    }
}
