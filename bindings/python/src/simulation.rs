//! `wobble.Simulation`: each method reads its arguments, makes one call of the library, and writes the answer.

use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::json;
use wobble::bridge::{self, Bits, Described, Studio, block_on};
use wobble::def::Blade;
use wobble::glam::Mat4;
use wobble::{Detail, Error, Result};

use crate::errors::{InputError, Raise, warn_of};
use crate::input::{Space, Tree};
use crate::records::{Object, Recorder};
use crate::running::{self, Running};
use crate::scene::Scene;
use crate::thing::{Kind, Thing};

type Any<'a, 'py> = &'a Bound<'py, PyAny>;
type Keywords<'a, 'py> = &'a Bound<'py, PyDict>;
type Engine = wobble::Simulation;

/// One moment of a simulation, for `restore`. It stays on the GPU.
#[pyclass(module = "wobble", frozen)]
pub struct Checkpoint(Mutex<wobble::Checkpoint>);

#[pymethods]
impl Checkpoint {
    /// Seconds since the start.
    #[getter]
    fn time(&self, py: Python) -> f64 {
        py.detach(|| self.0.lock().unwrap_or_else(PoisonError::into_inner).time())
    }
}

/// A body that has been cooked, for `add_copy`.
#[pyclass(module = "wobble", frozen)]
pub struct Prefab(wobble::Prefab);

/// A world that runs on the GPU.
#[pyclass(module = "wobble._native", frozen, subclass)]
pub struct Simulation {
    pub running: Running,
    /// Only locked by whoever has locked the simulation.
    studio: Mutex<Studio>,
}

impl Simulation {
    fn space(&self) -> Space {
        Space { is_flat: self.running.is_flat }
    }

    fn recorder<'py>(&self, py: Python<'py>) -> Recorder<'py> {
        Recorder { py, owner: self.running.number, is_flat: self.running.is_flat }
    }

    /// Does `work` if all the `things` are still in this simulation.
    fn among<T: Send>(
        &self,
        py: Python,
        things: &[Thing],
        work: impl FnOnce(&mut Engine) -> Result<T> + Send,
    ) -> PyResult<T> {
        self.running.with(py, |engine| {
            things.iter().try_for_each(|thing| thing.check(engine, self.running.number))?;
            work(engine)
        })
    }

    /// Does `work` with the name of a thing that is given by that, or by its handle.
    fn on<T: Send>(&self, thing: Any, work: impl FnOnce(&mut Engine, &str) -> Result<T> + Send) -> PyResult<T> {
        let (name, things) = Tree::of_thing(thing)?;
        self.among(thing.py(), &things, |engine| work(engine, &name))
    }

    /// For the calls that cannot fail.
    fn tell(&self, py: Python, order: impl FnOnce(&mut Engine) + Send) -> PyResult<()> {
        self.running.with(py, |engine| {
            order(engine);
            Ok(())
        })
    }

    fn cast<'py>(&self, origin: Any<'_, 'py>, direction: Any, takes_hold: bool) -> PyResult<Option<Object<'py>>> {
        let (from, along) = (self.space().vector("origin", origin)?, self.space().vector("direction", direction)?);
        let found = self.running.with(origin.py(), |engine| {
            let Some(hit) = engine.cast_ray(from, along)? else { return Ok(None) };
            if takes_hold {
                engine.grab(&hit)?;
            }
            Ok(Some((hit, self.thing(engine, Kind::Body, hit.id))))
        })?;
        found.map(|(hit, body)| self.recorder(origin.py()).hit(&hit, body)).transpose()
    }

    fn thing(&self, engine: &Engine, kind: Kind, id: impl Bits) -> Thing {
        let bits = id.to_bits();
        Thing { owner: self.running.number, kind, bits, name: bridge::name_of(engine, bits).unwrap_or_default().into() }
    }

    fn add<D: Described, Id: Bits>(
        &self,
        py: Python,
        keys: Option<Keywords>,
        kind: Kind,
        add: fn(&mut Engine, &D) -> Result<Id>,
    ) -> PyResult<Thing> {
        let Tree { value, things } = Tree::of_keywords(D::NOUN, keys)?;
        self.among(py, &things, |engine| {
            let given = value["name"].as_str().map(String::from).unwrap_or_default();
            let id = add(engine, &bridge::describe(value, self.running.is_flat)?)?;
            Ok(match kind {
                Kind::Attachment => Thing { owner: self.running.number, kind, bits: id.to_bits(), name: given },
                _ => self.thing(engine, kind, id),
            })
        })
    }

    fn remove<Id: Bits>(&self, thing: Any, kind: Kind, remove: fn(&mut Engine, Id) -> Result<()>) -> PyResult<()> {
        let (name, things) = Tree::of_thing(thing)?;
        self.among(thing.py(), &things, |engine| {
            let found = things.first().cloned().or_else(|| Thing::called(engine, self.running.number, kind, &name));
            let missing =
                || Error::Input(format!("there is no {} {name:?}; give one that is in the world", kind.word()));
            remove(engine, Id::from_bits(found.filter(|thing| thing.kind == kind).ok_or_else(missing)?.bits))
        })
    }
}

#[pymethods]
impl Simulation {
    #[new]
    #[pyo3(signature = (scene=None, *, forces=false, every_feature=false))]
    fn new(py: Python, scene: Option<&Bound<Scene>>, forces: bool, every_feature: bool) -> PyResult<Self> {
        let scene = match scene {
            Some(scene) => scene.try_borrow()?.0.clone(),
            None => bridge::scene_of(json!({})).raise()?,
        };
        Ok(Self { running: Running::start(py, &scene, forces, every_feature)?, studio: Mutex::default() })
    }

    /// Advances, and waits for the last frame. Other threads run meanwhile, and Ctrl-C stops it between two frames.
    #[pyo3(signature = (frames=1))]
    fn step(&self, py: Python, frames: i64) -> PyResult<()> {
        running::step(py, vec![&self.running], frames)
    }

    /// Goes back to time 0, without the things that were added. Values that were set stay.
    fn reset(&self, py: Python) -> PyResult<()> {
        self.running.with(py, Engine::reset)
    }

    /// Keeps a copy of everything.
    fn save(&self, py: Python) -> PyResult<Checkpoint> {
        self.running.with(py, Engine::save).map(|checkpoint| Checkpoint(checkpoint.into()))
    }

    /// Goes to a checkpoint that this simulation saved. The same calls then give the same bits.
    fn restore(&self, py: Python, checkpoint: &Checkpoint) -> PyResult<()> {
        self.running.with(py, |engine| engine.restore(&checkpoint.0.lock().unwrap_or_else(PoisonError::into_inner)))
    }

    /// Seconds since the start.
    #[getter]
    fn time(&self, py: Python) -> PyResult<f64> {
        self.running.with(py, |engine| Ok(engine.time()))
    }

    /// The number of frames since the start.
    #[getter]
    fn frame(&self, py: Python) -> PyResult<u64> {
        self.running.with(py, |engine| Ok(engine.frame()))
    }

    /// The length of a frame, s.
    #[getter]
    fn frame_time(&self, py: Python) -> PyResult<f64> {
        self.running.with(py, |engine| Ok(engine.frame_time()))
    }

    /// The number of substeps in the last frame.
    #[getter]
    fn substeps(&self, py: Python) -> PyResult<u32> {
        self.running.with(py, |engine| Ok(engine.substeps()))
    }

    /// The names of the bodies that went non-finite and were stopped. `teleport` mends one.
    #[getter]
    fn frozen(&self, py: Python) -> PyResult<Vec<String>> {
        self.running.with(py, |engine| Ok(engine.frozen()))
    }

    /// Adds a body with the keys of a [[body]]. It takes part from the next frame on.
    #[pyo3(signature = (**keys))]
    fn add_body(&self, py: Python, keys: Option<Keywords>) -> PyResult<Thing> {
        self.add(py, keys, Kind::Body, Engine::add_body)
    }

    /// Adds a collider with the keys of a [[collider]].
    #[pyo3(signature = (**keys))]
    fn add_collider(&self, py: Python, keys: Option<Keywords>) -> PyResult<Thing> {
        self.add(py, keys, Kind::Collider, Engine::add_collider)
    }

    /// Adds a character with the keys of a [[character]]. It is a collider too.
    #[pyo3(signature = (**keys))]
    fn add_character(&self, py: Python, keys: Option<Keywords>) -> PyResult<Thing> {
        self.add(py, keys, Kind::Collider, Engine::add_character)
    }

    /// Adds a skin with the keys of a [[skin]]. Place it round its body as that was added.
    #[pyo3(signature = (**keys))]
    fn add_skin(&self, py: Python, keys: Option<Keywords>) -> PyResult<Thing> {
        self.add(py, keys, Kind::Skin, Engine::add_skin)
    }

    /// Takes hold of a part of a body where that is now, with the keys of an [[attachment]].
    #[pyo3(signature = (**keys))]
    fn add_attachment(&self, py: Python, keys: Option<Keywords>) -> PyResult<Thing> {
        self.add(py, keys, Kind::Attachment, Engine::add_attachment)
    }

    /// Cooks a body once, for many copies. Its paths start from the working directory.
    #[pyo3(signature = (**keys))]
    fn prefab(&self, py: Python, keys: Option<Keywords>) -> PyResult<Prefab> {
        let keys = Tree::of_keywords("body", keys)?.value;
        let world = self.running.with(py, |engine| Ok(bridge::world_of(engine).clone()))?;
        let prefab =
            py.detach(|| wobble::Prefab::new(&bridge::describe(keys, self.running.is_flat)?, &world)).raise()?;
        warn_of(py, prefab.warnings().to_vec()).map(|()| Prefab(prefab))
    }

    /// Adds a copy of a prefab, with nothing to cook.
    #[pyo3(signature = (prefab, position, rotation=None))]
    fn add_copy(&self, py: Python, prefab: &Prefab, position: Any, rotation: Option<Any>) -> PyResult<Thing> {
        let (position, rotation) = (self.space().vector("position", position)?, self.space().rotation(rotation)?);
        self.running.with(py, |engine| {
            engine.add_copy(&prefab.0, position, rotation).map(|id| self.thing(engine, Kind::Body, id))
        })
    }

    /// Adds a copy of a character, and of all that it wears.
    #[pyo3(signature = (character, position, rotation=None))]
    fn copy_character(&self, character: Any, position: Any, rotation: Option<Any>) -> PyResult<Thing> {
        let (position, rotation) = (self.space().vector("position", position)?, self.space().rotation(rotation)?);
        self.on(character, |engine, name| {
            engine.copy_character(name, position, rotation).map(|id| self.thing(engine, Kind::Collider, id))
        })
    }

    /// The body, collider, character, skin or attachment with this name, if that is in the world.
    fn find(&self, py: Python, name: &str) -> PyResult<Option<Thing>> {
        let mut kinds = Kind::ALL.into_iter();
        self.running
            .with(py, |engine| Ok(kinds.find_map(|kind| Thing::called(engine, self.running.number, kind, name))))
    }

    /// Removes a body, with its skins and attachments.
    fn remove_body(&self, body: Any) -> PyResult<()> {
        self.on(body, |engine, name| engine.remove_body(name))
    }

    /// Removes a collider or a character, with all that rides on it or is attached to it.
    fn remove_collider(&self, collider: Any) -> PyResult<()> {
        self.on(collider, |engine, name| engine.remove_collider(name))
    }

    /// Removes a skin.
    fn remove_skin(&self, skin: Any) -> PyResult<()> {
        self.remove(skin, Kind::Skin, Engine::remove_skin)
    }

    /// Lets go.
    fn remove_attachment(&self, attachment: Any) -> PyResult<()> {
        self.remove(attachment, Kind::Attachment, Engine::remove_attachment)
    }

    /// Changes what a track could, such as "cube.material.young" or "world.wind".
    fn set(&self, path: &str, value: Any) -> PyResult<()> {
        let (py, tree) = (value.py(), Tree::of(path, value)?.value);
        if let Some(number) = tree.as_f64() {
            return self.running.with(py, |engine| engine.set(path, number));
        }
        if !tree.is_array() {
            return Err(InputError::new_err(format!("{path}: expected a finite number or a vector, not {value:?}")));
        }
        let vector = self.space().vector(path, value)?;
        self.running.with(py, |engine| engine.set_vector(path, vector))
    }

    /// Where a collider is, with its tracks and parents applied.
    fn pose<'py>(&self, collider: Any<'_, 'py>) -> PyResult<Object<'py>> {
        let (position, rotation) = self.on(collider, |engine, name| engine.pose(name))?;
        self.recorder(collider.py()).pose(position, rotation)
    }

    /// Moves a collider there steadily during the next frame. With no rotation, it keeps the one that it has.
    #[pyo3(signature = (collider, position, rotation=None))]
    fn move_collider(&self, collider: Any, position: Any, rotation: Option<Any>) -> PyResult<()> {
        let position = self.space().vector("position", position)?;
        let rotation = rotation.map(|given| self.space().rotation(Some(given))).transpose()?;
        self.on(collider, |engine, name| match rotation {
            Some(rotation) => engine.move_collider(name, position, rotation),
            None => engine.pose(name).and_then(|_| engine.set_vector(&bridge::path_of(&[name, "position"]), position)),
        })
    }

    /// Puts a collider there at once, hitting nothing on the way.
    fn teleport_collider(&self, collider: Any, position: Any, rotation: Any) -> PyResult<()> {
        let (position, rotation) = (self.space().vector("position", position)?, self.space().rotation(Some(rotation))?);
        self.on(collider, |engine, name| engine.teleport_collider(name, position, rotation))
    }

    /// Moves one of a body's pins, counted from 0, to this far from where it started.
    #[pyo3(signature = (body, pin, position, rotation=None))]
    fn move_pin(&self, body: Any, pin: usize, position: Any, rotation: Option<Any>) -> PyResult<()> {
        let (position, rotation) = (self.space().vector("position", position)?, self.space().rotation(rotation)?);
        self.on(body, |engine, name| engine.move_pin(name, pin, position, rotation))
    }

    /// Puts a body there at once, still and in its rest shape.
    #[pyo3(signature = (body, position, rotation=None))]
    fn teleport(&self, body: Any, position: Any, rotation: Option<Any>) -> PyResult<()> {
        let (position, rotation) = (self.space().vector("position", position)?, self.space().rotation(rotation)?);
        self.on(body, |engine, name| engine.teleport(name, position, rotation))
    }

    /// Replaces all of a body's motion with a velocity, m/s, and a spin, degrees a second.
    #[pyo3(signature = (body, velocity, spin=None))]
    fn set_velocity(&self, body: Any, velocity: Any, spin: Option<Any>) -> PyResult<()> {
        let (velocity, spin) = (self.space().vector("velocity", velocity)?, self.space().spin(spin)?);
        self.on(body, |engine, name| engine.set_velocity(name, velocity, spin))
    }

    /// Gives a body an impulse, N·s, at a point in the world, or else at its centre of mass.
    #[pyo3(signature = (body, impulse, at=None))]
    fn push(&self, body: Any, impulse: Any, at: Option<Any>) -> PyResult<()> {
        let (impulse, at) = (self.space().vector("impulse", impulse)?, self.space().maybe_vector("at", at)?);
        self.on(body, |engine, name| engine.push_at(name, impulse, at))
    }

    /// The first body along a ray.
    fn cast_ray<'py>(&self, origin: Any<'_, 'py>, direction: Any) -> PyResult<Option<Object<'py>>> {
        self.cast(origin, direction, false)
    }

    /// Takes hold of the first body along a ray, for `drag_to`. Returns where, if there is one.
    fn grab<'py>(&self, origin: Any<'_, 'py>, direction: Any) -> PyResult<Option<Object<'py>>> {
        self.cast(origin, direction, true)
    }

    /// Pulls what was grabbed towards a point.
    fn drag_to(&self, point: Any) -> PyResult<()> {
        let target = self.space().vector("point", point)?;
        self.tell(point.py(), |engine| engine.drag_to(target))
    }

    /// Lets go of what was grabbed.
    fn release(&self, py: Python) -> PyResult<()> {
        self.tell(py, Engine::release)
    }

    /// Tells the blobs that have `follow_cursor` where to go.
    fn set_cursor(&self, py: Python, point: Option<Any>) -> PyResult<()> {
        let point = self.space().maybe_vector("point", point)?;
        self.tell(py, |engine| engine.set_cursor(point))
    }

    /// Cuts through a flat convex area: all bodies, or only one. Returns those that the blade went through.
    #[pyo3(signature = (*, body=None, **keys))]
    fn cut(&self, py: Python, body: Option<Any>, keys: Option<Keywords>) -> PyResult<Vec<Thing>> {
        let blade: Blade = bridge::describe(Tree::of_keywords("blade", keys)?.value, self.running.is_flat).raise()?;
        let things =
            |engine: &Engine, ids: Vec<_>| ids.into_iter().map(|id| self.thing(engine, Kind::Body, id)).collect();
        match body {
            None => self.running.with(py, |engine| engine.cut(&blade).map(|ids| things(engine, ids))),
            Some(body) => self.on(body, |engine, name| {
                let is_cut = engine.cut_body(name, &blade)?;
                Ok(things(engine, Vec::from_iter(engine.body_id(name).filter(|_| is_cut))))
            }),
        }
    }

    /// A character's bones.
    fn bones<'py>(&self, character: Any<'_, 'py>) -> PyResult<Object<'py>> {
        self.recorder(character.py()).each(&self.on(character, |engine, name| engine.bones(name))?, Recorder::bone)
    }

    /// Poses a character in place of its clip, with a 4x4 matrix for each of its `bones`, as their `rest` is.
    fn set_bones(&self, character: Any, matrices: Any) -> PyResult<()> {
        let rows: Vec<[[f32; 4]; 4]> = serde_json::from_value(Tree::of("matrices", matrices)?.value)
            .map_err(|_| InputError::new_err("matrices: expected finite numbers in the shape (bones, 4, 4)"))?;
        let matrices: Vec<Mat4> = rows.iter().map(|rows| Mat4::from_cols_array_2d(rows).transpose()).collect();
        self.on(character, |engine, name| engine.set_bones(name, &matrices))
    }

    /// Gives a weight to a character's morph target.
    fn set_morph(&self, character: Any, name: &str, weight: f32) -> PyResult<()> {
        self.on(character, |engine, character| engine.set_morph(character, name, weight))
    }

    /// Puts all that a character wears back at its skinned place, as after a respawn.
    fn reset_character(&self, character: Any) -> PyResult<()> {
        self.on(character, |engine, name| engine.reset_character(name))
    }

    /// Measures the world. Without `full`, the arrays of particles and vertices are empty.
    #[pyo3(signature = (*, full=true))]
    fn read<'py>(&self, py: Python<'py>, full: bool) -> PyResult<Object<'py>> {
        let detail = if full { Detail::Full } else { Detail::Summary };
        self.recorder(py).snapshot(&self.running.with(py, |engine| engine.read(detail))?)
    }

    /// The bodies', skins' and characters' meshes as they are now, ready to draw.
    fn meshes<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.recorder(py)
            .each(&self.running.with(py, |engine| block_on(bridge::Surface::read_all(engine)))?, Recorder::mesh)
    }

    /// A body's masses and springs.
    fn structure<'py>(&self, body: Any<'_, 'py>) -> PyResult<Object<'py>> {
        self.recorder(body.py()).structure(self.on(body, |engine, name| bridge::structure(engine, &name.into()))?)
    }

    /// The events since the last call, oldest first.
    fn take_events<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.recorder(py).each(&self.running.with(py, |engine| Ok(engine.take_events()))?, Recorder::event)
    }

    /// Measures the forces between things from the next frame on, or stops doing so.
    fn measure_forces(&self, py: Python, wanted: bool) -> PyResult<()> {
        self.tell(py, |engine| engine.measure_forces(wanted))
    }

    /// The mean force of the last frame's contacts on a thing, N, and their torque about a point, N·m.
    #[pyo3(signature = (thing, about=None))]
    fn force_on<'py>(&self, thing: Any<'_, 'py>, about: Option<Any>) -> PyResult<(Object<'py>, Object<'py>)> {
        let about = self.space().maybe_vector("about", about)?.unwrap_or_default();
        let (force, torque) = self.on(thing, |engine, name| {
            if engine.contact_forces().is_none() {
                return Err(Error::Input(
                    "forces are not being measured; start with Simulation(scene, forces=True)".into(),
                ));
            }
            engine.force_on(name, about)
        })?;
        let recorder = self.recorder(thing.py());
        Ok((recorder.vector(force), recorder.axial(torque)))
    }

    /// A picture of the present moment, as sRGB bytes in the shape (height, width, 3), or 4 if it is transparent.
    #[pyo3(signature = (**options))]
    fn render<'py>(&self, py: Python<'py>, options: Option<Keywords>) -> PyResult<Object<'py>> {
        let options = Tree::of_keywords("render", options)?.value;
        let draw = |engine: &mut Engine| {
            block_on(self.studio.lock().unwrap_or_else(PoisonError::into_inner).picture(engine, options))
        };
        self.recorder(py).picture(self.running.with(py, draw)?)
    }
}
