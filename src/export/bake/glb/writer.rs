//! A glTF file in the making, and the tracks that move its nodes.

use std::io::{self, Write};

use glam::{Quat, Vec3};
use serde_json::json;

use super::container::{Container, Usage};
use crate::export::bake::budget::{Budget, Fitted};
use crate::export::bake::recording::Recording;
use crate::export::bake::spool::Spool;
use crate::geometry::{Texture, Trs};

/// A node comes or goes this share of a frame early. Times are rounded to f32, and a player that
/// asks for the frame's exact time could otherwise see the change a whole frame late.
const STEP_LEAD: f64 = 0.01;

pub struct Writer<'a> {
    pub recording: &'a Recording,
    pub progress: &'a dyn Fn(),
    pub budget: Budget,
    pub container: Container,
    /// The nodes of the scene.
    pub roots: Vec<usize>,
    pub textures: Vec<Texture>,
    /// By the actor's index.
    pub fits: Vec<(usize, Fitted)>,
    /// The accessor of the frames' times.
    times: usize,
    tracks: Vec<Track>,
}

/// One animated property of a node.
struct Track {
    node: usize,
    path: &'static str,
    /// The accessor of the values.
    values: usize,
    /// For a track that jumps, the accessor of its own times. Others blend from frame to frame.
    steps: Option<usize>,
}

impl<'a> Writer<'a> {
    pub fn new(recording: &'a Recording, budget: Budget, spool: Spool, progress: &'a dyn Fn()) -> io::Result<Self> {
        let mut container = Container::new(spool);
        let seconds = (0..recording.frames()).map(|f| (f as f64 / recording.timing.fps) as f32);
        Ok(Self {
            times: container.times(&seconds.collect::<Vec<_>>())?,
            container,
            recording,
            progress,
            budget,
            roots: Vec::new(),
            tracks: Vec::new(),
            textures: Vec::new(),
            fits: Vec::new(),
        })
    }

    /// `values` is an accessor with a value for each frame.
    pub fn track(&mut self, node: usize, path: &'static str, values: usize) {
        self.tracks.push(Track { node, path, values, steps: None });
    }

    /// Adds a node that stands at `rest`, with tracks for whatever differs from that in its `course`, which has a
    /// place for each frame.
    pub fn moving_node(&mut self, name: &str, rest: Trs, course: &[Trs]) -> io::Result<usize> {
        let rounded = |it: &Trs| (it.translation.as_vec3(), it.rotation.as_quat().normalize(), it.scale.as_vec3());
        let (translation, rotation, scale) = rounded(&rest);
        let mut node = json!({ "name": name, "translation": translation.to_array(), "rotation": rotation.to_array() });
        if scale != Vec3::ONE {
            node["scale"] = json!(scale.to_array());
        }
        let node = self.container.add("nodes", node);
        let (mut places, mut rotations, mut scales) = (Vec::new(), Vec::<Quat>::new(), Vec::new());
        for (place, turn, size) in course.iter().map(rounded) {
            // Not every player takes the short way between keys of opposite sign.
            let is_flipped = rotations.last().unwrap_or(&rotation).dot(turn) < 0.0;
            rotations.push(if is_flipped { -turn } else { turn });
            places.push(place);
            scales.push(size);
        }
        self.track_if_changed(node, "translation", translation, &places)?;
        self.track_if_changed(node, "rotation", rotation, &rotations)?;
        self.track_if_changed(node, "scale", scale, &scales)?;
        Ok(node)
    }

    fn track_if_changed<T>(&mut self, node: usize, path: &'static str, rest: T, values: &[T]) -> io::Result<()>
    where
        T: bytemuck::Pod + PartialEq,
    {
        if values.iter().any(|value| *value != rest) {
            let values = self.container.floats(values, Usage::Other)?;
            self.track(node, path, values);
        }
        Ok(())
    }

    /// Adds a track that scales an actor's node to nothing while it is absent, if it ever is.
    pub fn presence(&mut self, node: usize) -> io::Result<()> {
        let (shown, timing) = (&self.recording.actors[node].shown, self.recording.timing);
        if !shown.contains(0) {
            self.container.item("nodes", node)["scale"] = json!(Vec3::ZERO.to_array());
        }
        let changes = shown.changes(timing.frames());
        if changes.is_empty() {
            return Ok(());
        }
        let early = changes.into_iter().map(|(frame, is_shown)| ((frame as f64 - STEP_LEAD).max(0.0), is_shown));
        // Players take a clip's length from its last key, and nothing else may be moving.
        let keys = early.chain([(timing.last_frame as f64, shown.contains(timing.last_frame))]);
        let key = |(frame, is_shown)| ((frame / timing.fps) as f32, if is_shown { Vec3::ONE } else { Vec3::ZERO });
        let (seconds, scales): (Vec<f32>, Vec<Vec3>) = keys.map(key).unzip();
        let steps = Some(self.container.times(&seconds)?);
        let values = self.container.floats(&scales, Usage::Other)?;
        self.tracks.push(Track { node, path: "scale", values, steps });
        Ok(())
    }

    /// `name` is that of the scene and the animation. Returns the `fits`.
    pub fn finish(mut self, name: &str, file: &mut impl Write) -> io::Result<Vec<(usize, Fitted)>> {
        self.container.add("scenes", json!({ "name": name, "nodes": self.roots }));
        let (mut samplers, mut channels) = (Vec::new(), Vec::new());
        for (sampler, Track { node, path, values, steps }) in self.tracks.iter().enumerate() {
            samplers.push(match steps {
                Some(times) => json!({ "input": times, "output": values, "interpolation": "STEP" }),
                None => json!({ "input": self.times, "output": values }),
            });
            channels.push(json!({ "sampler": sampler, "target": { "node": node, "path": path } }));
        }
        if !channels.is_empty() {
            let animation = json!({ "name": name, "samplers": samplers, "channels": channels });
            self.container.add("animations", animation);
        }
        self.container.finish(file).map(|()| self.fits)
    }
}
