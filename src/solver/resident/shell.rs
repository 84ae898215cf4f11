//! A shell as the force pass reads it: the fan of triangles around each particle, and the triangles as plates.

use glam::Vec3;

use crate::cook::{CookedBody, Plate, Shell};
use crate::geometry::corners;
use crate::solver::shared::{self, BLOWN, SIDE_WORDS};
use crate::solver::words::{Words, assign_slots, lists};

/// `slots` counts the force slots that have been given out.
pub fn pack_shell(words: &mut Words, body: &CookedBody, shell: &Shell, record: &mut shared::Body, slots: &mut usize) {
    let caps = body.cavity.as_ref().map_or(&[][..], |cavity| &cavity.caps);
    let holds_pressure = f32::from(body.cavity.as_ref().is_none_or(|cavity| !cavity.vented));
    let triangles = shell.triangles.iter().map(|t| (t, false)).chain(caps.iter().map(|t| (t, true)));
    let fans = triangles.flat_map(|(&[a, b, c], is_cap)| {
        [[a, b, c], [b, c, a], [c, a, b]].map(|turned| {
            let shape = if is_cap { Vec3::X * holds_pressure } else { Shell::flattened(corners(&body.rest, turned)) };
            // A fabric's triangles work out their own membranes.
            let shape = if body.shape.mixtures.is_empty() { shape } else { shape.with_z(0.0) };
            let [x, y, z] = shape.to_array().map(f32::to_bits);
            (turned[0], [turned[1], turned[2], x, y, z, 0])
        })
    });
    words.push(&lists(body.rest.len(), fans));
    let corners_and_wings = |(triangle, plate): (&[u32; 3], &Plate)| -> [u32; 6] {
        std::array::from_fn(|k| if k % 2 == 0 { triangle[k / 2] } else { plate.wings[k / 2] })
    };
    let bent: Vec<[u32; 6]> = shell.triangles.iter().zip(&shell.plates).map(corners_and_wings).collect();
    let (starts, own_slots) = assign_slots(body.rest.len(), &bent, slots);
    record.bend_starts = words.push(&starts);
    let sides = shell.plates.iter().zip(bent.iter().zip(&own_slots)).flat_map(|(plate, (particles, slots))| {
        [0, 1, 2].map(|k| -> [u32; SIDE_WORDS as usize] {
            let [own, coupling] = [k, (k + 1) % 3].map(|other| plate.stiffness.col(k)[other].to_bits());
            let [angle, reach, share] = [plate.rest_angles[k], plate.reaches[k], plate.shares[k]].map(f32::to_bits);
            let [corner, wing] = [2 * k, 2 * k + 1];
            [particles[corner], particles[wing], slots[corner], slots[wing], angle, reach, share, 0, own, coupling]
        })
    });
    record.plates = words.push(&sides.collect::<Vec<_>>());
    if let Some(cavity) = body.cavity.as_ref().filter(|cavity| cavity.vented) {
        let loops: Vec<&Vec<u32>> = cavity.openings.iter().chain(&shell.rings).collect();
        let members = (0..).zip(&loops).flat_map(|(k, ring)| ring.iter().map(move |&i| (k, [i])));
        record.loops = words.push(&lists(loops.len(), members));
        (record.loop_count, record.opening_count) = (loops.len() as u32, cavity.openings.len() as u32);
        record.flags |= BLOWN;
    }
}
