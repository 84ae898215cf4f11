//! When a scene's things come and go.

use std::collections::BTreeMap;

use crate::scene::{CookedScene, Life, Planned};
use crate::solver::Features;
use crate::solver::resident::{as_elements, structure_of};
use crate::world::{NewAttachment, NewBody, NewCollider, NewSkin, Thing};

/// What happens between two frames.
#[derive(Default)]
pub struct Cue {
    pub removals: Vec<Thing>,
    pub colliders: Vec<NewCollider>,
    pub bodies: Vec<NewBody>,
    pub skins: Vec<NewSkin>,
    pub attachments: Vec<NewAttachment>,
    /// By their places in the scene.
    pub cuts: Vec<usize>,
}

impl Cue {
    /// Adds all that a scene has after this many frames.
    pub fn at(cooked: &CookedScene, frame: u64) -> Self {
        fn present<T: Clone>(cooked: &CookedScene, all: &[Planned<T>], frame: u64) -> Vec<T> {
            all.iter().filter(|it| cooked.frames_of(it.life).contains(&frame)).map(|it| it.new.clone()).collect()
        }
        Self {
            removals: Vec::new(),
            cuts: Vec::new(),
            colliders: present(cooked, &cooked.colliders, frame),
            bodies: present(cooked, &cooked.bodies, frame),
            skins: present(cooked, &cooked.skins, frame),
            attachments: present(cooked, &cooked.attachments, frame),
        }
    }

    pub fn adds_something(&self) -> bool {
        !(self.colliders.is_empty() && self.bodies.is_empty() && self.skins.is_empty() && self.attachments.is_empty())
    }
}

/// By the number of frames since time 0. The cue at 0 comes before the scene settles.
pub struct Timetable(BTreeMap<u64, Cue>);

impl Timetable {
    pub fn new(cooked: &CookedScene) -> Self {
        let mut table = Self(BTreeMap::from([(0, Cue::default())]));
        table.enter(cooked, &cooked.colliders, |cue| &mut cue.colliders, |it| Some(Thing::Collider(it.id)));
        table.enter(cooked, &cooked.bodies, |cue| &mut cue.bodies, |it| Some(Thing::Body(it.id)));
        // These go with whatever they ride on or hold.
        table.enter(cooked, &cooked.skins, |cue| &mut cue.skins, |_| None);
        table.enter(cooked, &cooked.attachments, |cue| &mut cue.attachments, |_| None);
        for (index, cut) in cooked.scene.cuts.iter().enumerate() {
            table.0.entry(cooked.frames_of(Life { from: cut.at, ..Life::ALWAYS }).start).or_default().cuts.push(index);
        }
        table
    }

    fn enter<T: Clone>(
        &mut self,
        cooked: &CookedScene,
        all: &[Planned<T>],
        list: fn(&mut Cue) -> &mut Vec<T>,
        thing: fn(&T) -> Option<Thing>,
    ) {
        for Planned { new, life, .. } in all {
            let frames = cooked.frames_of(*life);
            if !frames.is_empty() {
                list(self.0.entry(frames.start).or_default()).push(new.clone());
                self.0.entry(frames.end).or_default().removals.extend(thing(new));
            }
        }
    }

    pub fn at(&self, frame: u64) -> Option<&Cue> {
        self.0.get(&frame)
    }
}

/// All that a scene may ever need, so that what comes later changes no shader. Its trees are built too.
pub fn foresee(cooked: &CookedScene) -> Features {
    let flat = cooked.scene.world.is_flat();
    let (bodies, skins) = (cooked.bodies.iter().map(|it| &it.new.cooked), cooked.skins.iter().map(|it| &it.new.cooked));
    let colliders = cooked.colliders.iter().map(|it| &it.new.cooked);
    let mut features = Features {
        structures: Default::default(),
        links: !cooked.attachments.is_empty()
            || bodies.clone().any(|it| (it.def.is_rigid() && !it.pins.is_empty()) || !it.seams.is_empty()),
        forces: false,
        sensors: skins.clone().any(|it| it.def.sensor) || colliders.clone().any(|it| it.def.sensor),
        colliders: cooked.scene.world.bounds.is_some() || colliders.clone().any(|it| it.has_formula()),
        characters: colliders.clone().any(|it| it.character.is_some()),
        self_contact: bodies.clone().any(|it| it.def.self_contact) || skins.clone().any(|it| it.def.self_contact),
        curves: bodies.clone().any(|it| it.surface.is_curved),
        ..Features::ALL
    };
    bodies.clone().for_each(|body| features.structures[structure_of(body) as usize] = true);
    for index in 0..cooked.scene.cuts.len() {
        let meant = cooked.bodies_to_cut(index);
        let is_meant = |body: &&NewBody| meant.as_ref().is_none_or(|ids| ids.contains(&body.id.0));
        for body in cooked.bodies.iter().map(|it| &it.new).filter(is_meant).filter(|it| it.cooked.def.can_be_cut(flat))
        {
            features.structures[as_elements(&body.cooked.shape.structure) as usize] = true;
        }
    }
    for surface in bodies.map(|it| &it.surface).chain(skins.map(|it| &it.surface)) {
        surface.prepare(flat);
    }
    colliders.for_each(|collider| collider.prepare(flat));
    features
}
