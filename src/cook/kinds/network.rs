//! A mesh whose own vertices are particles, with a grid of more inside and springs between all
//! that are near each other.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use super::points;
use crate::cook::binding::Binding;
use crate::cook::collision_mesh::{CollisionMesh, SOLID_MARGIN};
use crate::cook::draft::{Context, Draft, Traits, mean_edge};
use crate::cook::stiffness::Spring;
use crate::cook::structures::{Grid, Network, Structure, even_out, solid_volume};
use crate::def::{Checked, Fault, Shape, require};
use crate::geometry::{self, ABSENT, Bvh};

const USUAL_CELLS: u32 = 10;
/// The usual link distance, in grid spacings.
const USUAL_REACH: f32 = 1.8;
/// An inner particle lies at least this many spacings under the surface, or its springs would be
/// short and stiff.
const MIN_DEPTH: f32 = 0.3;
const MAX_SPRINGS: usize = 4_000_000;
/// At the usual reach, an inner particle is joined to the 26 around it.
const INNER_SPRINGS: f64 = 13.0;
/// Not even a cube of this many cells has too many of those.
const MAX_SURE_CELLS: u32 = 64;
/// Particles within this many spacings of the surface may be missing, or lack neighbours.
const SURFACE_LAYER: f64 = 2.0;

/// Points sorted into cubes, to find those near each other.
struct Bins {
    side: f32,
    bins: FxHashMap<IVec3, Vec<u32>>,
}

impl Bins {
    fn new(points: &[Vec3], side: f32) -> Self {
        let mut bins: FxHashMap<IVec3, Vec<u32>> = FxHashMap::default();
        (0..).zip(points).for_each(|(i, p)| bins.entry((*p / side).floor().as_ivec3()).or_default().push(i));
        Self { side, bins }
    }

    /// The points in the 27 cubes around `point`.
    fn around(&self, point: Vec3) -> impl Iterator<Item = u32> {
        let middle = (point / self.side).floor().as_ivec3();
        let bin = move |n: i32| self.bins.get(&(middle + IVec3::new(n % 3, n / 3 % 3, n / 9) - 1));
        (0..27).filter_map(bin).flatten().copied()
    }

    fn pairs<'a>(&'a self, points: &'a [Vec3]) -> impl Iterator<Item = [u32; 2]> + 'a {
        (0..).zip(points).flat_map(move |(i, &p)| {
            self.around(p).filter(move |&j| j > i && points[j as usize].distance(p) <= self.side).map(move |j| [i, j])
        })
    }
}

pub fn build(context: Context) -> Checked<Draft> {
    match &context.def.placement.shape {
        Shape::Points(list) => Ok(points::listed(context, list)),
        Shape::Scaffold(scaffold) => Ok(points::scaffold(context, scaffold)),
        _ => from_mesh(context),
    }
}

/// Refuses a grid that is sure to have too many springs, since placing its particles would take minutes.
fn check_inner_springs(context: Context, cells: u32) -> Checked {
    let mesh = context.mesh(MAX_SURE_CELLS)?;
    let (low, high) = mesh.bounds();
    let (spacing, volume) = ((high - low).max_element() / f64::from(cells), geometry::enclosed_volume(&mesh));
    let springs_in = |volume: f64| INNER_SPRINGS * volume / spacing.powi(3);
    let reaches = context.def.link_distance.is_none_or(|distance| distance >= f64::from(USUAL_REACH) * spacing);
    let fits = !reaches || springs_in(volume - SURFACE_LAYER * spacing * mesh.area()) <= MAX_SPRINGS as f64;
    // Half of them are left for the surface.
    let offered = (f64::from(cells) * (MAX_SPRINGS as f64 / 2.0 / springs_in(volume)).cbrt()).floor();
    let cause = format!("this makes about {:.1e} springs, and a network can have {MAX_SPRINGS}", springs_in(volume));
    require(fits, "resolution", format_args!("{cause}; try `resolution = {offered}`, or use `kind = \"solid\"`"))
}

fn from_mesh(context: Context) -> Checked<Draft> {
    let (def, flat) = (context.def, context.flat);
    let cells = def.resolution.unwrap_or(USUAL_CELLS);
    context.check_count(f64::from(cells).powi(if flat { 2 } else { 3 }))?;
    if !flat && cells > MAX_SURE_CELLS {
        check_inner_springs(context, cells)?;
    }
    let mesh = context.mesh(cells)?;
    let welded = geometry::weld(&mesh);
    if welded.triangles.is_empty() {
        return Err(Fault::new("shape", "the shape has no faces with any area; use a mesh that has some"));
    }
    let (low, high) = geometry::bounds_of(welded.positions.iter().copied());
    let grid = Grid::around(&mesh, high - low, cells, flat);
    let spacing = grid.cell.max_element();

    let mut rest = welded.positions.clone();
    let surface = Bvh::new(&welded.positions, &welded.triangles);
    for place in grid.places().filter(|place| !flat && grid.fill_at(place.as_ivec3()) > 0.5) {
        let point = grid.corner + (place.as_vec3() + 0.5) * grid.cell;
        rest.extend((surface.closest(point).distance > MIN_DEPTH * spacing).then_some(point));
    }

    let reach = def.link_distance.map_or(USUAL_REACH * spacing, |distance| distance as f32);
    let bins = Bins::new(&rest, reach);
    if bins.pairs(&rest).nth(MAX_SPRINGS).is_some() {
        let cause = format!("{} particles joined within {reach:.3} m need over {MAX_SPRINGS} springs", rest.len());
        return Err(Fault::new("link_distance", format!("{cause}; lower `link_distance`, or use `kind = \"solid\"`")));
    }
    let mut pairs: Vec<[u32; 2]> = bins.pairs(&rest).chain(geometry::edges(&welded.triangles)).collect();
    pairs.sort_unstable();
    pairs.dedup();

    // A particle stands for less volume the more crowded it is.
    let near = Bins::new(&rest, spacing);
    let crowding =
        |&p: &Vec3| near.around(p).map(|j| (1.0 - rest[j as usize].distance(p) / spacing).max(0.0)).sum::<f32>();
    let shares: Vec<f32> = rest.iter().map(|p| crowding(p).recip()).collect();
    let volume = solid_volume(&mesh, flat);
    let unit_mass = volume * def.material().density / shares.iter().map(|&s| f64::from(s)).sum::<f64>();
    let mut masses: Vec<f32> = shares.iter().map(|share| share * unit_mass as f32).collect();

    let spring = |ends: [u32; 2]| {
        let [a, b] = ends.map(|end| end as usize);
        Spring { ends, rest: rest[a].distance(rest[b]), stiffness: shares[a] * shares[b], damping: 0.0 }
    };
    let mut springs: Vec<Spring> = pairs.into_iter().map(spring).collect();
    // Evenly spread springs with Young's modulus E have a sum of k l^2 of 6 E V, or 3 E V in a plane.
    let sum: f64 = springs.iter().map(|s| f64::from(s.stiffness * s.rest * s.rest)).sum();
    let scale = (if flat { 3.0 } else { 6.0 } * volume / sum) as f32;
    let mut stiffness = vec![0.0; rest.len()];
    for spring in &mut springs {
        spring.stiffness *= scale;
        spring.ends.iter().for_each(|&end| stiffness[end as usize] += 2.0 * f64::from(spring.stiffness));
    }
    let rate = even_out(&mut masses, &stiffness);

    let mut collision = if flat {
        CollisionMesh::outline(&welded.positions, &welded.triangles, 0.0)
    } else {
        CollisionMesh::of_triangles(welded.positions.clone(), welded.triangles.clone())
    };
    // No cell keeps an inner particle in its place, so contact keeps it inside the surface.
    let inner = &rest[welded.positions.len()..];
    collision.faces.extend((collision.rest.len() as u32..).take(inner.len()).map(|point| [point; 3]));
    collision.rest.extend(inner);
    let particle = |p: &Vec3| near.around(*p).find(|&i| rest[i as usize] == *p).unwrap_or(0);
    collision.bindings = collision.rest.iter().map(|p| Binding::at(particle(p))).collect();
    let bind = |(&i, p): (&u32, &Vec3)| if i == ABSENT { Binding::Particle(0, *p - rest[0]) } else { Binding::at(i) };
    let edge = mean_edge(&mesh, welded.triangles.len());
    Ok(Draft {
        bindings: welded.remap.iter().zip(&mesh.positions).map(bind).collect(),
        collision: collision.thickened(def.contact.thickness, SOLID_MARGIN * spacing, 0.0),
        structure: Structure::Network(Network { springs, rate }),
        traits: Traits { filled: true, uneven: true, ..Traits::default() },
        spacing: spacing.min(edge),
        exposed: Vec::new(),
        rest,
        masses,
        volume,
        mesh,
    })
}
