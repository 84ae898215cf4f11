//! Deformation as morph targets: one for each frame, or fewer that are fitted to them all.

use std::io;

use glam::Vec3;
use serde_json::{Value, json};

use super::meshes::{Morphs, Shape, drawn};
use super::writer::Writer;
use crate::export::bake::budget::Fitted;
use crate::export::bake::clip::Actor;
use crate::export::bake::fit::{self, Fit};

/// The mesh's vertices in one of the frames that show it.
type Points<'a> = &'a dyn Fn(usize) -> io::Result<Vec<Vec3>>;

/// The first target holds the mean shape.
const MIN_TARGETS: usize = 2;

impl Writer<'_> {
    /// For a `mesh` of the actor at `index`. The `base` is the first frame that shows it, unless it is in a skin's
    /// own coordinates, of which a unit is `metres` long. Only the frames that show it count.
    pub fn morphs(
        &mut self,
        index: usize,
        mesh: &Actor,
        base: &Shape,
        points: Points,
        metres: Option<f32>,
    ) -> io::Result<Morphs> {
        let (shown, skipped) = (mesh.shown.clone(), usize::from(metres.is_none()));
        let (mut targets, exact) = (Vec::new(), shown.count() - skipped);
        let positions = |place| Ok(offsets(&drawn(mesh, &points(place)?), &base.positions));
        let normals = |place| Ok(offsets(&Shape::of(mesh, points(place)?).normals, &base.normals));
        let weight: Box<dyn Fn(usize, usize) -> f32> = match self.fit(&positions, shown.count(), exact, metres)? {
            Some((fit, error)) => {
                for (positions, normals) in fit.targets(&positions)?.iter().zip(fit.targets(&normals)?) {
                    targets.push(self.target(positions, &normals)?);
                }
                self.fits.push((index, Fitted { count: targets.len(), unit: "morph target", error }));
                (0..shown.count()).for_each(|_| (self.progress)());
                let curves = fit.weights();
                Box::new(move |target, frame| curves[target][shown.place_at(frame)])
            }
            None => {
                for place in skipped..shown.count() {
                    let shape = Shape::of(mesh, points(place)?);
                    targets.push(self.target_from(base, &shape)?);
                    (self.progress)();
                }
                Box::new(move |target, frame| (shown.place_at(frame) == target + skipped).into())
            }
        };
        let names = (1..=targets.len()).map(|number| format!("shape{number}")).collect();
        Ok(Morphs { targets, names, rest: Vec::new(), weight: Some(weight) })
    }

    /// With its error in metres, if the budget asks for fewer targets than the `exact` count.
    fn fit(
        &self,
        positions: fit::Frames,
        frames: usize,
        exact: usize,
        metres: Option<f32>,
    ) -> io::Result<Option<(Fit, f32)>> {
        let limit = self.budget.targets.filter(|&limit| limit < exact);
        let Some(max) = limit.or(self.budget.tolerance.map(|_| exact - 1)).filter(|&max| max >= MIN_TARGETS) else {
            return Ok(None);
        };
        let (fit, error) = self.budget.fewest(MIN_TARGETS..=max, |count| {
            let fit = Fit::new(positions, frames, count)?;
            let error = fit::worst_error(positions, &fit.targets(positions)?, &fit.weights())?;
            Ok((fit, error * metres.unwrap_or(1.0)))
        })?;
        let is_close = self.budget.tolerance.is_none_or(|tolerance| error <= tolerance);
        Ok((is_close || limit.is_some()).then_some((fit, error)))
    }

    /// The target that leads from one shape to another.
    pub fn target_from(&mut self, base: &Shape, shape: &Shape) -> io::Result<Value> {
        self.target(&offsets(&shape.positions, &base.positions), &offsets(&shape.normals, &base.normals))
    }

    fn target(&mut self, positions: &[f32], normals: &[f32]) -> io::Result<Value> {
        let mut target = json!({ "POSITION": self.container.offsets(bytemuck::cast_slice(positions))? });
        if !normals.is_empty() {
            target["NORMAL"] = json!(self.container.offsets(bytemuck::cast_slice(normals))?);
        }
        Ok(target)
    }
}

fn offsets(values: &[Vec3], base: &[Vec3]) -> Vec<f32> {
    let differences = values.iter().zip(base).map(|(value, base)| value - base);
    differences.flat_map(|d| d.to_array()).collect()
}
