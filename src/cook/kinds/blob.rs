//! A blob: a drop of liquid in a flat world, held by a ring.

use std::f64::consts::TAU;

use glam::{DVec2, Vec3};

use crate::cook::binding::Binding;
use crate::cook::collision_mesh::{CollisionMesh, segment};
use crate::cook::draft::{Context, Draft, Traits};
use crate::cook::stiffness::Spring;
use crate::cook::structures::{Ring, Structure};
use crate::def::{Checked, Shape};

/// Its thickness against other bodies, as a share of the spacing.
const CONTACT_MARGIN: f32 = 0.05;

pub fn build(context: Context) -> Checked<Draft> {
    let Shape::Blob(blob) = &context.def.placement.shape else { unreachable!("only a blob's shape passes the checks") };
    let count = blob.points;
    let ring: Vec<_> = (0..count)
        .map(|i| (DVec2::from_angle(TAU * f64::from(i) / f64::from(count)) * blob.radius).extend(0.0))
        .collect();
    let mut mesh = context.sized_points(&ring);
    if mesh.positions[0].cross(mesh.positions[1]).z < 0.0 {
        mesh.positions.reverse();
    }
    let rest = mesh.positions.clone();
    let spring = |a: u32, step: u32, share: f32| {
        let ends = [a, (a + step) % count];
        Spring { ends, rest: share * rest[a as usize].distance(rest[ends[1] as usize]), stiffness: 0.0, damping: 0.0 }
    };
    let mut springs: Vec<Spring> = (0..count).map(|i| spring(i, 1, Ring::REST)).collect();
    for step in [count / 8, count / 4, 3 * count / 8, (count - 1) / 2].into_iter().filter(|&step| step > 1) {
        springs.extend((0..count).map(|i| spring(i, step, 1.0)));
    }

    // The fill is a fan about a middle that three particles carry.
    let middle = rest.iter().sum::<Vec3>() / count as f32;
    let mut bindings: Vec<Binding> = (0..count).map(Binding::at).collect();
    bindings.push(Binding::on_triangle(&rest, Ring::tripod(0, count), middle));
    mesh.positions.push(middle);
    mesh.triangles = (0..count).map(|i| [count, i, (i + 1) % count]).collect();
    let (volume, spacing) = (mesh.area(), rest[0].distance(rest[1]));
    let faces = (0..count).map(|i| segment(i, (i + 1) % count)).collect();
    let collision = CollisionMesh { rest: rest.clone(), faces, closed: true, ..CollisionMesh::default() };
    Ok(Draft {
        masses: vec![(volume * context.def.material().density / f64::from(count)) as f32; count as usize],
        collision: collision.on_particles().thickened(context.def.contact.thickness, CONTACT_MARGIN * spacing, 0.0),
        structure: Structure::Ring(Ring(springs)),
        traits: Traits { encloses: true, ..Traits::default() },
        exposed: Vec::new(),
        rest,
        spacing,
        volume,
        mesh,
        bindings,
    })
}
