//! Handles, and what they stand for. They are numbers and not pointers, and none is given out twice, so one that
//! has been destroyed is always found out.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use wobble::bridge::{self, Bits};
use wobble::def::{BodyId, ColliderId};
use wobble::{Checkpoint, Prefab, Scene, Simulation};

use crate::status::{Failure, Outcome, WobbleStatus};
use crate::store::Store;

/// The description of a world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WobbleScene {
    pub opaque: u64,
}

/// A world that runs on the GPU.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WobbleSimulation {
    pub opaque: u64,
}

/// A saved moment of a simulation.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WobbleCheckpoint {
    pub opaque: u64,
}

/// A body that has been cooked ahead of time.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WobblePrefab {
    pub opaque: u64,
}

/// A body of a simulation. Like a collider, a skin and an attachment, it needs no destroying.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WobbleBody {
    pub simulation: WobbleSimulation,
    pub opaque: u64,
}

/// A collider or a character.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WobbleCollider {
    pub simulation: WobbleSimulation,
    pub opaque: u64,
}

/// A mesh that rides on a body: a decoration, a deformable collider or a sensor.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WobbleSkin {
    pub simulation: WobbleSimulation,
    pub opaque: u64,
}

/// A joint from a body to something else.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WobbleAttachment {
    pub simulation: WobbleSimulation,
    pub opaque: u64,
}

/// A simulation, and its last answer to each question.
pub struct Session {
    pub simulation: Simulation,
    pub answers: Answers,
}

#[derive(Default)]
pub struct Answers {
    pub read: Store,
    pub latest: Store,
    pub meshes: Store,
    pub structure: Store,
    pub events: Store,
    pub warnings: Store,
    pub bones: Store,
    pub name: Store,
    pub info: Store,
    pub hit: Store,
}

/// All the living things of one kind. Each has its own lock, so that threads can work on different ones.
pub struct Registry<T> {
    noun: &'static str,
    items: Mutex<BTreeMap<u64, Arc<Mutex<T>>>>,
}

pub static SCENES: Registry<Scene> = Registry::new("scene");
pub static SESSIONS: Registry<Session> = Registry::new("simulation");
pub static CHECKPOINTS: Registry<Checkpoint> = Registry::new("checkpoint");
pub static PREFABS: Registry<Prefab> = Registry::new("prefab");

/// One count serves all kinds, so that a handle of one is never taken for another's.
static NEXT_HANDLE: AtomicU64 = AtomicU64::new(1);

impl<T> Registry<T> {
    const fn new(noun: &'static str) -> Self {
        Self { noun, items: Mutex::new(BTreeMap::new()) }
    }

    fn items(&self) -> MutexGuard<'_, BTreeMap<u64, Arc<Mutex<T>>>> {
        self.items.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stale(&self) -> Failure {
        let message = format!("this {} has been destroyed, or was never created; create another", self.noun);
        Failure(WobbleStatus::WobbleErrorHandle, message)
    }

    pub fn insert(&self, item: T) -> u64 {
        let handle = NEXT_HANDLE.fetch_add(1, Ordering::Relaxed);
        self.items().insert(handle, Arc::new(Mutex::new(item)));
        handle
    }

    /// A call that is under way on another thread keeps the item until it returns.
    pub fn remove(&self, handle: u64) -> Outcome {
        let item = self.items().remove(&handle);
        item.map(drop).ok_or_else(|| self.stale())
    }

    pub fn with<R>(&self, handle: u64, work: impl FnOnce(&mut T) -> Outcome<R>) -> Outcome<R> {
        let item = self.items().get(&handle).cloned().ok_or_else(|| self.stale())?;
        let mut item = item.lock().map_err(|_| {
            let message =
                format!("an earlier call failed inside wobble; destroy this {} and create another", self.noun);
            Failure(WobbleStatus::WobbleErrorInternal, message)
        })?;
        work(&mut item)
    }
}

impl WobbleSimulation {
    pub fn with<R>(self, work: impl FnOnce(&mut Simulation) -> wobble::Result<R>) -> Outcome<R> {
        self.ask(|simulation, _| work(simulation))
    }

    /// For an answer that is read through a pointer.
    pub fn ask<R>(self, work: impl FnOnce(&mut Simulation, &mut Answers) -> wobble::Result<R>) -> Outcome<R> {
        bridge::refuse_fork()?;
        SESSIONS.with(self.opaque, |session| Ok(work(&mut session.simulation, &mut session.answers)?))
    }

    pub fn body(self, id: BodyId) -> WobbleBody {
        WobbleBody { simulation: self, opaque: id.to_bits() }
    }

    pub fn collider(self, id: ColliderId) -> WobbleCollider {
        WobbleCollider { simulation: self, opaque: id.to_bits() }
    }
}

impl WobbleBody {
    pub fn id(self) -> BodyId {
        Bits::from_bits(self.opaque)
    }
}

impl WobbleCollider {
    pub fn id(self) -> ColliderId {
        Bits::from_bits(self.opaque)
    }
}
