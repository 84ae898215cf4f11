//! Networks of bare particles: listed one by one, or laid out as a scaffold.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, UVec2, Vec2, Vec3};

use crate::cook::binding::Binding;
use crate::cook::collision_mesh::{CollisionMesh, segment};
use crate::cook::draft::{Context, Draft, Traits};
use crate::cook::stiffness::Spring;
use crate::cook::structures::{Elastic, Explicit, Sheet, Structure};
use crate::def::{self, Layout, Scaffold};
use crate::geometry::Mesh;

/// A particle's usual radius: this share of the spacing, up to this many metres.
const USUAL_RADIUS: f32 = 0.15;
const MAX_RADIUS: f32 = 0.05;
/// The spacing of points that no spring joins, m.
const LONE_SPACING: f32 = 0.25;

fn draft(context: Context, mesh: Mesh, masses: Vec<f32>, springs: Vec<Spring>) -> Draft {
    let rest = mesh.positions.clone();
    let mut lengths: Vec<f32> = springs.iter().map(|spring| spring.rest).filter(|&length| length > 0.0).collect();
    lengths.sort_by(f32::total_cmp);
    let spacing = lengths.get(lengths.len() / 4).copied().unwrap_or(LONE_SPACING);
    let mut faces: Vec<[u32; 3]> = springs.iter().map(|spring| segment(spring.ends[0], spring.ends[1])).collect();
    let mut joined = vec![false; rest.len()];
    faces.iter().flatten().for_each(|&i| joined[i as usize] = true);
    faces.extend((0..).zip(joined).filter(|(_, joined)| !joined).map(|(i, _)| [i; 3]));
    let thickness = context.def.contact.thickness.or(context.def.radius.map(|radius| 2.0 * radius));
    let collision = CollisionMesh { rest: rest.clone(), faces, ..CollisionMesh::default() };
    let radius = (USUAL_RADIUS * spacing).min(MAX_RADIUS);
    Draft {
        bindings: (0..rest.len() as u32).map(Binding::at).collect(),
        collision: collision.on_particles().thickened(thickness, radius, radius),
        structure: Structure::Explicit(Explicit { springs, written: context.def.springs.clone() }),
        traits: Traits { uneven: true, ..Traits::default() },
        exposed: Vec::new(),
        volume: 0.0,
        rest,
        masses,
        spacing,
        mesh,
    }
}

pub fn listed(context: Context, points: &[DVec3]) -> Draft {
    let mesh = context.sized_points(points);
    let spring = |written: &def::Spring| {
        let [a, b] = written.ends.map(|end| mesh.positions[end as usize]);
        Spring {
            ends: written.ends,
            rest: written.length.map_or(a.distance(b), |l| l as f32),
            stiffness: 0.0,
            damping: 0.0,
        }
    };
    let springs = context.def.springs.iter().map(spring).collect();
    let masses = (0..points.len()).map(|i| context.def.point_mass(i) as f32).collect();
    draft(context, mesh, masses, springs)
}

/// Where a node lies in a square of side 1. Rows run from the top, or from the outside inward.
fn node(scaffold: &Scaffold, column: u32, row: u32) -> DVec2 {
    let along = |i: u32, count: u32| if count > 1 { f64::from(i) / f64::from(count - 1) } else { 0.5 };
    let (u, v) = (along(column, scaffold.columns), along(row, scaffold.rows));
    let clockwise = |turns: f64| DVec2::new((TAU * turns).sin(), (TAU * turns).cos());
    let around = f64::from(column) / f64::from(scaffold.columns);
    match scaffold.layout {
        Layout::Plain => DVec2::new(u - 0.5, 0.5 - v),
        Layout::Graded => DVec2::new(u * (1.0 + u) / 2.0 - 0.5, 0.5 - v * (1.0 + v) / 2.0),
        Layout::Radial => clockwise(around) * (0.5 - 0.35 * v),
        Layout::Spiral => clockwise(around) * (0.5 - 0.38 * (f64::from(row) + around) / f64::from(scaffold.rows)),
    }
}

pub fn scaffold(context: Context, scaffold: &Scaffold) -> Draft {
    let (columns, count) = (scaffold.columns, scaffold.columns * scaffold.rows);
    let place = |i: u32| (node(scaffold, i % columns, i / columns) * DVec2::from(scaffold.size)).extend(0.0);
    let mesh = context.sized_points(&(0..count).map(place).collect::<Vec<_>>());
    let round = matches!(scaffold.layout, Layout::Radial | Layout::Spiral);
    // A round layout has one more column, which is the first again, or the next turn's first.
    let wide = columns + u32::from(round);
    let wrapped = |i: u32| match scaffold.layout {
        Layout::Radial => i / wide * columns + i % wide % columns,
        _ => i / wide * columns + i % wide,
    };
    let mut ends: Vec<[u32; 2]> = Sheet { counts: UVec2::new(wide, scaffold.rows), spacing: Vec2::ONE }
        .edges(context.def.diagonals)
        .into_iter()
        .map(|ends| ends.map(wrapped))
        .map(|[a, b]| [a.min(b), a.max(b)])
        .filter(|&[a, b]| a != b && b < count)
        .collect();
    ends.sort_unstable();
    ends.dedup();
    let mut random = fastrand::Rng::with_seed(scaffold.seed.into());
    let spring = |ends: [u32; 2]| {
        let [a, b]: [Vec3; 2] = ends.map(|end| mesh.positions[end as usize]);
        let stiffness = scaffold.stiffness * (1.0 + scaffold.stiffness_variation * (2.0 * random.f64() - 1.0));
        Spring { ends, rest: a.distance(b), stiffness: stiffness as f32, damping: scaffold.damping as f32 }
    };
    let springs = ends.into_iter().map(spring).collect();
    draft(context, mesh, vec![scaffold.mass as f32; count as usize], springs)
}
