//! A simulation's parts, and how it starts.

use std::sync::Arc;

use super::capacity::{Capacity, cook_for};
use super::director::Director;
use super::events::{Event, Log};
use super::latest::{Latest, Watching};
use super::observer::Observer;
use super::runner::Runner;
use super::settings::Settings;
use super::setup::Setup;
use super::timetable::foresee;
use crate::cook::{Cooker, Meshes};
use crate::def::WorldDef;
use crate::gpu::{Gpu, block_on};
use crate::scene::{CookedScene, Scene};
use crate::solver::{Buffers, Features, Limit, Memory, Schedule, Solver};
use crate::world::World;
use crate::{Error, Result};

/// A world running on a GPU.
///
/// ```
/// use wobble::{Detail, Scene, Simulation};
///
/// let scene = Scene::parse("[[body]]\nshape = { box = [0.2, 0.2, 0.2] }")?;
/// let mut simulation = Simulation::new(&scene)?;
/// for _ in 0..30 {
///     simulation.step()?;
/// }
/// assert!(simulation.read(Detail::Summary)?.bodies[0].center.y < -1.0);
/// # Ok::<(), wobble::Error>(())
/// ```
pub struct Simulation {
    /// Tells the states that it saved from another's.
    pub(super) identity: Arc<()>,
    pub(super) director: Director,
    pub(super) runner: Runner,
    pub(super) log: Log,
    /// With nothing in it, for a reset.
    pub(super) blank: Memory,
    pub(super) cooker: Cooker,
    /// Neither is taken back by a restore: the next id, and what keeps the version from going down.
    pub(super) next_id: u64,
    pub(super) earlier_versions: u64,
    pub(super) wants_forces: bool,
    pub(super) watching: Option<Watching>,
    pub(super) latest: Option<Latest>,
    pub(super) events: Vec<Event>,
    pub(crate) warnings: Vec<String>,
    /// From a call that has no way to return it.
    pub(super) deferred: Option<Error>,
}

/// What only tests choose.
#[derive(Default)]
pub(super) struct Trial {
    pub schedule: Option<Schedule>,
    /// The contact pairs to start with space for.
    pub pairs: Option<u32>,
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Simulation").field("scene", self.scene()).field("time", &self.time()).finish_non_exhaustive()
    }
}

impl Simulation {
    /// Starts a scene on the best adapter.
    pub fn new(scene: &Scene) -> Result<Self> {
        Self::start(scene, &Setup::default())
    }

    /// Starts a scene on your own device, which needs no more than WebGPU's default limits.
    pub fn with_device(scene: &Scene, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self> {
        Self::start(scene, &Setup { device: Some((device.clone(), queue.clone())), ..Setup::default() })
    }

    /// Starts a scene as `setup` says. It returns once the shaders are compiled and the scene has settled.
    pub fn start(scene: &Scene, setup: &Setup) -> Result<Self> {
        block_on(Self::start_async(scene, setup))
    }

    pub(crate) async fn start_async(scene: &Scene, setup: &Setup) -> Result<Self> {
        // A mistake in the scene is the more useful news, so a missing adapter waits its turn.
        let gpu = setup.open();
        let cooked = Arc::new(cook_for(scene.clone(), Meshes::AsGiven, gpu.as_ref().ok())?);
        let mut simulation = Self::launch(cooked.clone(), gpu?, setup, Trial::default()).await?;
        simulation.warnings.splice(..0, cooked.warnings.iter().cloned());
        Ok(simulation)
    }

    /// Starts a world with nothing in it, ready for [`every_feature`](Setup::every_feature). The paths of
    /// mesh files count from the working directory.
    pub fn empty(world: &WorldDef, setup: &Setup) -> Result<Self> {
        Self::start(&Scene::empty(world)?, &Setup { every_feature: true, ..setup.clone() })
    }

    /// A setup that [starts](Self::start) more simulations on this one's device and schedule. None of them compiles a
    /// shader that another has compiled. It keeps the device open, and if that fails, it fails for them all.
    pub fn shared_setup(&self) -> Setup {
        Setup { shared: Some(self.gpu().clone()), schedule: self.gpu().schedule, ..Setup::default() }
    }

    /// The scene's own warnings are left to the caller.
    pub(crate) async fn from_cooked(cooked: Arc<CookedScene>, gpu: Gpu) -> Result<Self> {
        Self::from_cooked_with(cooked, gpu, &Setup::default()).await
    }

    /// The same with the features of `setup`.
    pub(crate) async fn from_cooked_with(cooked: Arc<CookedScene>, gpu: Gpu, setup: &Setup) -> Result<Self> {
        Self::launch(cooked, gpu, setup, Trial::default()).await
    }

    pub(super) async fn launch(cooked: Arc<CookedScene>, gpu: Gpu, setup: &Setup, trial: Trial) -> Result<Self> {
        let every_feature = setup.every_feature;
        let schedule = trial.schedule.map_or_else(|| Schedule::of(&gpu), Ok)?;
        let foreseen = if cooked.changes() { foresee(&cooked) } else { Features::default() };
        let mut blank =
            Memory::new(Limit::of(&gpu), schedule, if every_feature { Features::OF_LIBRARY } else { foreseen });
        blank.is_changing = every_feature || cooked.changes();
        let director = Director::new(cooked.clone(), Settings::new(cooked.clone()), blank.clone());
        let director = director.map_err(|error| match Capacity::new(&gpu, schedule).advice(&cooked) {
            Some(advice) => Error::Input(format!("{error}. {advice}")),
            None => error,
        })?;
        let mut solver = gpu.guard(|| Solver::new(&gpu, schedule))?;
        solver.first_pairs = trial.pairs;
        let mut simulation = Self {
            identity: Arc::new(()),
            director,
            runner: Runner::new(gpu.clone(), solver, gpu.guard(|| Observer::new(&gpu, schedule))?),
            log: Log::default(),
            blank,
            cooker: cooked.cooker.clone(),
            next_id: cooked.next_id(),
            earlier_versions: 0,
            wants_forces: setup.forces,
            watching: None,
            latest: None,
            events: Vec::new(),
            warnings: Vec::new(),
            deferred: None,
        };
        simulation.keep_measuring();
        simulation.compile_ahead().await?;
        simulation.settle().await.map(|()| simulation)
    }

    /// Compiles the shaders for what is in the world, so that no frame has to.
    pub(crate) async fn compile_ahead(&mut self) -> Result<()> {
        let gpu = self.gpu().clone();
        self.catch_up(gpu.encoder())?;
        gpu.guard(|| self.runner.solver.compile(self.blank.schedule, self.blank.is_changing))?;
        // A browser compiles them after they have been asked for.
        if cfg!(target_family = "wasm") { gpu.wait().await } else { Ok(()) }
    }

    async fn settle(&mut self) -> Result<()> {
        while self.director.frame < 0 {
            self.step_async().await?;
        }
        self.finish_async().await
    }

    #[doc(hidden)]
    pub async fn reset_async(&mut self) -> Result<()> {
        let director = Director::new(self.cooked().clone(), self.director.settings.clone(), self.blank.clone())?;
        self.go_back(director, Log::default(), None).await?;
        self.settle().await
    }

    /// `buffers` are those that go with `director`, unless it has sent nothing yet.
    pub(super) async fn go_back(&mut self, director: Director, log: Log, buffers: Option<&Buffers>) -> Result<()> {
        self.finish_async().await?;
        let layout = |world: &World| {
            let carried = world.visibles().map(|it| (it.thing, it.mesh.vertices.start, it.body.resident.points.start));
            let characters = world.characters().map(|(_, character)| character.resident.mesh.vertices.start);
            (carried.collect::<Vec<_>>(), characters.collect::<Vec<_>>())
        };
        // An edit can change a thing's look or shape, and leave it its id and its place in the buffers.
        let sources = |world: &World| {
            let bodies = world.bodies().map(|it| Arc::as_ptr(&it.cooked).addr());
            bodies.chain(world.colliders().map(|it| Arc::as_ptr(&it.cooked).addr())).collect::<Vec<_>>()
        };
        let (now, then) = (self.world(), &director.world);
        let is_alike = layout(now) == layout(then) && sources(now) == sources(then) && now.names().eq(then.names());
        let version = self.earlier_versions.wrapping_add(self.world().version()) + u64::from(!is_alike);
        self.earlier_versions = version.wrapping_sub(director.world.version());
        (self.director, self.log, self.events, self.latest) = (director, log, Vec::new(), None);
        self.keep_measuring();
        let (gpu, mut encoder) = (self.gpu().clone(), self.gpu().encoder());
        gpu.guard(|| self.runner.solver.restore(&mut encoder, buffers))?;
        self.catch_up(encoder)
    }

    /// Seconds since the start, at the end of the last frame that was stepped or recorded.
    pub fn time(&self) -> f64 {
        self.director.time()
    }

    /// The number of frames since the start.
    pub fn frame(&self) -> u64 {
        self.director.frame.max(0) as u64
    }

    /// The length of a frame, s.
    pub fn frame_time(&self) -> f64 {
        self.world().def.frame_rate.recip()
    }

    /// The number of substeps in the last frame.
    pub fn substeps(&self) -> u32 {
        self.world().substeps()
    }

    /// The events that have come back since the last call, oldest first.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// The warnings since the last call, each with its remedy.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    /// The names of the bodies that went non-finite and were stopped.
    pub fn frozen(&self) -> Vec<String> {
        self.log.mishaps.frozen.iter().map(|(_, name)| name.clone()).collect()
    }

    /// The last word of a run that was to be kept: a body that had to be frozen is a failure.
    pub(crate) fn fail_if_frozen(&self) -> Result<()> {
        let frozen = self.frozen();
        if frozen.is_empty() {
            return Ok(());
        }
        Err(Error::Device(format!(
            "the result is incomplete, because these bodies went non-finite and were frozen: {}",
            frozen.join(", ")
        )))
    }

    /// What is in it now.
    pub(crate) fn world(&self) -> &World {
        &self.director.world
    }

    /// All that its scene will ever put in it.
    pub(crate) fn cooked(&self) -> &Arc<CookedScene> {
        &self.director.cooked
    }

    pub(crate) fn scene(&self) -> &Scene {
        &self.cooked().scene
    }

    pub(crate) fn gpu(&self) -> &Gpu {
        &self.runner.gpu
    }
}
