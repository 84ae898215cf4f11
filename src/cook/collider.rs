//! Rigid shapes: a formula that stops points, and the edges and corners that could slip between them.

use std::sync::{Arc, OnceLock};

use glam::{DAffine3, DQuat, DVec3, Vec3};

use super::assets::Assets;
use super::character::CookedCharacter;
use super::collision_mesh::{CollisionMesh, owns, segment};
use super::shapes;
use super::smoothing::Budget;
use super::texturing::Texturing;
use super::tree::Tree;
use crate::def::{Checked, ColliderDef, Fault, Shape, Up, WorldDef};
use crate::geometry::{self, Mesh};

/// In a flat world a box reaches this far along z, m, so that no point is ever nearest to its front.
const ENDLESS_DEPTH: f32 = 1e6;
/// Edges along the longest side of a round shape.
const DETAIL: u32 = 32;
/// A ball's mesh is only for looking at. Among more colliders than this, the balls share the triangles that this
/// many would have, down to a detail at which they still look round.
const CROWD: usize = 100;
const MIN_DETAIL: u32 = 8;

/// A shape with a formula for its distance.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Formula {
    Plane,
    /// Half the sides.
    Box(Vec3),
    /// A sphere has no length.
    Capsule {
        radius: f32,
        half_length: f32,
    },
    Cylinder {
        radius: f32,
        half_length: f32,
    },
    Stairs {
        steps: u32,
        run: f32,
        rise: f32,
        half_width: f32,
    },
    /// No formula: its triangles are all there is.
    None,
}

#[derive(Clone)]
pub struct CookedCollider {
    pub def: ColliderDef,
    /// What is drawn, in its own frame; `None` for a plane.
    pub mesh: Option<Arc<Mesh>>,
    /// A plane's texture. Any other's is in its mesh.
    pub texturing: Option<Texturing>,
    pub formula: Formula,
    /// Where the formula and the collision mesh stand in that frame.
    pub offset: DAffine3,
    pub collision: CollisionMesh,
    /// How far it reaches from its origin, m; `None` for a plane.
    pub reach: Option<f64>,
    /// It is one of `world.bounds`, which stop every group and are not listed among the colliders.
    pub is_wall: bool,
    /// If it is one, `mesh` and `collision` show its default pose.
    pub character: Option<Arc<CookedCharacter>>,
    tree: OnceLock<Arc<Tree>>,
}

impl CookedCollider {
    fn plane(def: ColliderDef, collision: CollisionMesh) -> Self {
        let (formula, offset) = (Formula::Plane, DAffine3::IDENTITY);
        Self {
            def,
            mesh: None,
            texturing: None,
            formula,
            offset,
            collision,
            reach: None,
            is_wall: false,
            character: None,
            tree: OnceLock::new(),
        }
    }

    fn character(def: &ColliderDef, (character, collision): (CookedCharacter, CollisionMesh)) -> Self {
        let (low, high) = character.mesh.bounds();
        Self {
            mesh: Some(character.mesh.clone()),
            formula: Formula::None,
            reach: Some(low.abs().max(high.abs()).length()),
            character: Some(Arc::new(character)),
            ..Self::plane(def.clone(), collision)
        }
    }

    /// Whether points meet it, or its capsules, through a formula.
    pub fn has_formula(&self) -> bool {
        self.formula != Formula::None || self.character.as_ref().is_some_and(|it| !it.capsules.is_empty())
    }

    /// The node that a `bone` key names, for something that rides on this.
    pub fn bone(&self, name: Option<&str>) -> Checked<Option<usize>> {
        let message = format!("only a character has bones, and {:?} is a collider; remove this", self.def.name);
        name.map(|name| self.character.as_ref().ok_or_else(|| Fault::new("bone", message))?.bone(name)).transpose()
    }

    /// The planes of a world's `bounds`.
    pub fn walls(world: &WorldDef) -> Vec<Self> {
        let Some(bounds) = &world.bounds else { return Vec::new() };
        let sides = ["left", "right", "bottom", "top", "back", "front"];
        let wall = |(i, side): (usize, &&str)| {
            let (inward, corner) =
                if i % 2 == 0 { (DVec3::AXES[i / 2], bounds.min) } else { (-DVec3::AXES[i / 2], bounds.max) };
            let offset = DAffine3::from_rotation_translation(DQuat::from_rotation_arc(DVec3::Y, inward), corner);
            let def = ColliderDef { name: format!("bounds.{side}"), ..ColliderDef::new(Shape::Plane) };
            Self { offset, is_wall: true, ..Self::plane(def, CollisionMesh::default()) }
        };
        sides.iter().take(2 * world.dimensions as usize).enumerate().map(wall).collect()
    }

    pub fn tree(&self, flat: bool) -> &Arc<Tree> {
        self.tree.get_or_init(|| Arc::new(Tree::new(&self.collision, flat, self.character.is_none())))
    }

    /// Builds the tree now, so that no frame has to.
    pub fn prepare(&self, flat: bool) {
        if !self.collision.faces.is_empty() {
            self.tree(flat);
        }
    }
}

fn formula(shape: &Shape, size: Vec3, flat: bool) -> Formula {
    let half = size / 2.0;
    let equal = |a: f32, b: f32| (a - b).abs() <= 1e-6 * a;
    match shape {
        Shape::Box(_) => Formula::Box(if flat { half.with_z(ENDLESS_DEPTH) } else { half }),
        Shape::Stairs(s) => Formula::Stairs {
            steps: s.steps,
            run: size.x / s.steps as f32,
            rise: size.y / s.steps as f32,
            half_width: half.z,
        },
        Shape::Circle(_) if equal(half.x, half.y) => Formula::Capsule { radius: half.x, half_length: 0.0 },
        Shape::Cylinder(_) if equal(half.x, half.z) => Formula::Cylinder { radius: half.x, half_length: half.y },
        Shape::Sphere(_) | Shape::Capsule(_) if equal(half.x, half.z) => {
            Formula::Capsule { radius: half.x, half_length: (half.y - half.x).max(0.0) }
        }
        _ => Formula::None,
    }
}

/// The sharp edges of a collision mesh, or in a flat world its corners, without its faces.
fn skeleton(collision: CollisionMesh, flat: bool) -> CollisionMesh {
    let mut faces = Vec::new();
    for (points, bits) in collision.faces.iter().zip(collision.ownership(flat, true)) {
        let sharp = (0..3).filter(|side| bits & (owns::SHARP_EDGE << side) != 0);
        faces.extend(sharp.map(|side| segment(points[side], points[(side + 1) % 3])));
        faces.extend(flat.then_some([points[0]; 3]));
    }
    CollisionMesh { faces, closed: false, ..collision }
}

/// `def` has been checked, and its files loaded. The world has about `crowd` colliders.
pub fn cook(
    def: &ColliderDef,
    assets: &Assets,
    flat: bool,
    crowd: usize,
    budget: Option<Budget>,
) -> Checked<CookedCollider> {
    if let Some(character) = def.as_character() {
        return Ok(CookedCollider::character(def, CookedCharacter::new(&character, assets)?));
    }
    let shape = &def.placement.shape;
    let rest_offset = def.contact.thickness.map_or(0.0, |thickness| thickness as f32 / 2.0);
    let texturing = Texturing::of(&def.look, shape, assets);
    if matches!(shape, Shape::Plane) {
        let collision = CollisionMesh { rest_offset, ..CollisionMesh::default() };
        return Ok(CookedCollider { texturing, ..CookedCollider::plane(def.clone(), collision) });
    }
    let scale = def.placement.scale;
    let undistorted = scale.x > 0.0 && scale.x == scale.y && (flat || scale.x == scale.z) && def.placement.up == Up::Y;
    let cells = match shape {
        Shape::Box(_) | Shape::Sheet(_) | Shape::Cylinder(_) | Shape::Capsule(_) => 1,
        Shape::Sphere(_) | Shape::Circle(_) if undistorted && crowd > CROWD => {
            ((f64::from(DETAIL) * (CROWD as f64 / crowd as f64).sqrt()) as u32).max(MIN_DETAIL)
        }
        _ => DETAIL,
    };
    let mesh = shapes::mesh(assets, &def.placement, cells, flat)?;
    let (mut low, mut high) = mesh.bounds();
    // A round shape's mesh falls a little short of it.
    let round = match *shape {
        Shape::Sphere(radius) => Some(DVec3::splat(radius)),
        Shape::Circle(radius) => Some(DVec3::new(radius, radius, 0.0)),
        Shape::Capsule(ref c) => Some(DVec3::new(c.radius, (c.height / 2.0).max(c.radius), c.radius)),
        Shape::Cylinder(ref c) => Some(DVec3::new(c.radius, c.height / 2.0, c.radius)),
        _ => None,
    };
    if let Some(half) = round {
        high = shapes::sizing(&def.placement, (-half, half), flat).transform_vector3(half).abs();
        low = -high;
    }
    let formula = if undistorted || matches!(shape, Shape::Box(_)) {
        formula(shape, (high - low).as_vec3(), flat)
    } else {
        Formula::None
    };
    let middle = (low + high) / 2.0;
    let origin = if let Formula::Stairs { .. } = formula { low.with_z(middle.z) } else { middle };

    let shift = (mesh.origin - origin).as_vec3();
    let whole = || {
        if let Shape::Polyline(_) = shape {
            let middles = mesh.positions.chunks(2).map(|pair| (pair[0] + pair[1]) / 2.0 + shift);
            return CollisionMesh::line(middles.collect());
        }
        let mut welded = geometry::weld(&mesh);
        welded.positions.iter_mut().for_each(|p| *p += shift);
        match flat {
            true => CollisionMesh::outline(&welded.positions, &welded.triangles, 0.0),
            false => CollisionMesh::of_triangles(welded.positions, welded.triangles),
        }
    };
    let collision = match formula {
        Formula::Capsule { radius, half_length } => {
            let faces = vec![if half_length > 1e-4 * radius { segment(0, 1) } else { [0; 3] }];
            CollisionMesh {
                rest: vec![Vec3::Y * -half_length, Vec3::Y * half_length],
                faces,
                radius,
                ..CollisionMesh::default()
            }
        }
        // Only a sensor has an inside: a room holds things in as well as out.
        Formula::None => {
            let collision = whole();
            CollisionMesh { closed: collision.closed && def.sensor, ..collision }
        }
        _ => skeleton(whole(), flat),
    };
    let mut mesh = budget.and_then(|budget| budget.collider(&def.placement, &mesh)).unwrap_or(mesh);
    if let Some(texturing) = texturing {
        mesh = texturing.on_shape(&mesh, shape, DAffine3::IDENTITY);
    }
    Ok(CookedCollider {
        def: def.clone(),
        mesh: Some(Arc::new(mesh)),
        texturing: None,
        formula,
        offset: DAffine3::from_translation(origin),
        collision: CollisionMesh { radius: collision.radius + rest_offset, rest_offset, ..collision },
        reach: Some(low.distance(high)),
        is_wall: false,
        character: None,
        tree: OnceLock::new(),
    })
}
