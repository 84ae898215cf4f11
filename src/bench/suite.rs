//! The built-in benchmarks, sized as they run so that they end within minutes on any adapter.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::Serialize;
use web_time::Instant;

use super::scenes::{LADDERS, LIVELY, Ladder, SHOWPIECES, torus};
use super::timing::{Tally, Timing, warm_up};
use crate::cook::Meshes;
use crate::geometry::Bundle;
use crate::gpu::Gpu;
use crate::render::{Camera, Offscreen, Views};
use crate::scene::Scene;
use crate::simulation::{Simulation, cook_for};
use crate::{Error, Result};

/// A size that would take too long is tried with this many substeps before it is left out.
const FEW_SUBSTEPS: u32 = 4;

/// Besides those that are timed, one frame warms up and one is profiled.
const OTHER_FRAMES: u64 = 2;

/// How much the suite does.
pub struct Effort {
    /// How many sizes of each ladder are tried.
    sizes: usize,
    /// The longest that one size may be expected to take, in seconds.
    patience: f64,
    /// Each measurement repeats for about this many seconds.
    window: f64,
    picture: [u32; 2],
    torus_rings: u32,
    copy_bytes: u64,
}

impl Effort {
    pub const FULL: Self = Self {
        sizes: usize::MAX,
        patience: 20.0,
        window: 1.5,
        picture: [1920, 1080],
        torus_rings: 500,
        // Larger than the caches of most GPUs.
        copy_bytes: 256 << 20,
    };
    pub const QUICK: Self =
        Self { sizes: 1, patience: 0.0, window: 0.05, picture: [160, 90], torus_rings: 50, copy_bytes: 4 << 20 };
}

#[derive(Serialize)]
pub struct Suite {
    /// Read and written together.
    pub copy_bytes_per_second: f64,
    pub scenes: Vec<Row>,
    pub skipped: Vec<Skipped>,
    pub drawing: Drawing,
    pub loading: Loading,
}

#[derive(Serialize)]
pub struct Row {
    pub name: String,
    #[serde(flatten)]
    pub timing: Timing,
    /// The solver's memory traffic over that of a plain copy.
    pub share_of_copy: f64,
}

/// The size at which a ladder stopped.
#[derive(Serialize)]
pub struct Skipped {
    pub name: String,
    pub reason: String,
}

/// Pictures of the staircase, each skinned, drawn and read back.
#[derive(Serialize)]
pub struct Drawing {
    pub size: [u32; 2],
    pub ms_per_frame: f64,
}

/// From the bytes of an OBJ file to a simulation on the device.
#[derive(Serialize)]
pub struct Loading {
    pub triangles: usize,
    pub ms: f64,
}

impl Suite {
    /// Runs everything, and tells `starting` the name of each part.
    pub async fn run(gpu: &Gpu, effort: &Effort, starting: &dyn Fn(&str)) -> Result<Self> {
        starting("buffer copy");
        let copy_bytes_per_second = copy_rate(gpu, effort).await?;
        starting("loading");
        let loading = load(gpu, effort).await?;
        starting("staircase");
        let mut staircase = start(Scene::example("staircase")?, gpu).await?;
        let timing = measure(&mut staircase, &LIVELY, effort).await?;
        starting("drawing");
        let mut suite = Self {
            copy_bytes_per_second,
            scenes: Vec::new(),
            skipped: Vec::new(),
            drawing: draw(&mut staircase, effort).await?,
            loading,
        };
        suite.add("staircase".into(), timing);
        for ladder in &LADDERS {
            suite.climb(ladder, gpu, effort, starting).await?;
        }
        for (name, frames) in SHOWPIECES.into_iter().filter(|_| effort.patience > 0.0) {
            starting(name);
            match async { play(&mut start(Scene::example(name)?, gpu).await?, frames, effort).await }.await {
                Ok(timing) => suite.add(name.into(), timing),
                Err(error) => suite.skip(name.into(), &error),
            }
        }
        Ok(suite)
    }

    fn skip(&mut self, name: String, error: &Error) {
        self.skipped.push(Skipped { name, reason: error.to_string().lines().next().unwrap_or("").into() });
    }

    fn add(&mut self, name: String, timing: Timing) {
        self.scenes.push(Row {
            name,
            share_of_copy: timing.traffic_bytes_per_second / self.copy_bytes_per_second,
            timing,
        });
    }

    /// Goes up the sizes until one is too large for the adapter, or would take too long.
    async fn climb(&mut self, ladder: &Ladder, gpu: &Gpu, effort: &Effort, starting: &dyn Fn(&str)) -> Result<()> {
        let mut last: Option<Cost> = None;
        for &size in ladder.sizes.iter().take(effort.sizes) {
            let name = ladder.label(size);
            let work = f64::from(size).powi(ladder.exponent);
            let frames = ladder.frames.start() + OTHER_FRAMES;
            let fits = |&n: &u32| last.is_none_or(|cost| cost.predict(work, n, frames) < effort.patience);
            let Some(substeps) = [ladder.substeps, FEW_SUBSTEPS].into_iter().find(fits) else {
                let reason = format!("would take over {} s on this adapter", effort.patience);
                self.skipped.push(Skipped { name, reason });
                break;
            };
            starting(&name);
            let clock = Instant::now();
            let built = async { start(Scene::parse(&ladder.scene(size, substeps))?, gpu).await }.await;
            let set_up = clock.elapsed().as_secs_f64();
            match async { measure(&mut built?, &ladder.frames, effort).await }.await {
                Ok(timing) => {
                    last = Some(Cost {
                        set_up: set_up / work,
                        substep: timing.ms_per_frame / 1e3 / f64::from(substeps) / work,
                    });
                    self.add(name, timing);
                }
                Err(error) if last.is_none() => return Err(error),
                Err(error) => {
                    self.skip(name, &error);
                    break;
                }
            }
        }
        Ok(())
    }
}

/// Seconds for each unit of a ladder's work.
#[derive(Clone, Copy)]
struct Cost {
    set_up: f64,
    substep: f64,
}

impl Cost {
    fn predict(self, work: f64, substeps: u32, frames: u64) -> f64 {
        work * (self.set_up + self.substep * f64::from(substeps) * frames as f64)
    }
}

async fn start(scene: Scene, gpu: &Gpu) -> Result<Simulation> {
    Simulation::from_cooked(Arc::new(cook_for(scene, Meshes::AsGiven, Some(gpu))?), gpu.clone()).await
}

/// Times ever larger batches of frames, and starts again at the end of `span` if there is time left.
async fn measure(simulation: &mut Simulation, span: &RangeInclusive<u64>, effort: &Effort) -> Result<Timing> {
    warm_up(simulation).await?;
    let mut tally = Tally::default();
    while tally.frames == 0 || tally.seconds < effort.window {
        if simulation.frame() >= *span.end() {
            simulation.reset_async().await?;
            simulation.finish_async().await?;
        }
        let batch = simulation.frame().max(*span.start());
        tally.time_frames(simulation, batch, &|| ()).await?;
    }
    Timing::of(simulation, &tally).await
}

/// Times a scene's first `frames`, or as many as there is patience for.
async fn play(simulation: &mut Simulation, frames: u64, effort: &Effort) -> Result<Timing> {
    /// Each batch ends with a wait, which a GPU should seldom have to make.
    const BATCH: u64 = 10;
    warm_up(simulation).await?;
    let mut tally = Tally::default();
    while tally.frames < frames && tally.seconds < effort.patience {
        tally.time_frames(simulation, BATCH, &|| ()).await?;
    }
    Timing::of(simulation, &tally).await
}

/// The mean time of `task` in seconds, after one run to warm up.
async fn repeat(effort: &Effort, mut task: impl AsyncFnMut() -> Result<()>) -> Result<f64> {
    task().await?;
    let (clock, mut runs) = (Instant::now(), 0.0);
    while runs == 0.0 || clock.elapsed().as_secs_f64() < effort.window {
        task().await?;
        runs += 1.0;
    }
    Ok(clock.elapsed().as_secs_f64() / runs)
}

async fn copy_rate(gpu: &Gpu, effort: &Effort) -> Result<f64> {
    const COPIES: usize = 8;
    let size = effort.copy_bytes.min(gpu.device.limits().max_buffer_size);
    let buffers = [(); 2].map(|()| {
        gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("copy benchmark"),
            size,
            usage: wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    });
    let seconds = repeat(effort, async || {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        for copy in 0..COPIES {
            encoder.copy_buffer_to_buffer(&buffers[copy % 2], 0, &buffers[1 - copy % 2], 0, size);
        }
        gpu.queue.submit([encoder.finish()]);
        gpu.wait().await
    })
    .await?;
    Ok(2.0 * size as f64 * COPIES as f64 / seconds)
}

async fn draw(simulation: &mut Simulation, effort: &Effort) -> Result<Drawing> {
    let size = effort.picture;
    simulation.reset_async().await?;
    let camera = Camera::for_scene(simulation, f64::from(size[0]) / f64::from(size[1]));
    let mut offscreen = Offscreen::new(simulation, size).await?;
    let views = Views::default();
    let seconds = repeat(effort, async || offscreen.picture(simulation, &camera, views).await.map(drop)).await?;
    Ok(Drawing { size, ms_per_frame: seconds * 1e3 })
}

async fn load(gpu: &Gpu, effort: &Effort) -> Result<Loading> {
    let bundle = Bundle::default();
    bundle.insert("torus.obj", torus(effort.torus_rings).into_bytes());
    let clock = Instant::now();
    let mut simulation = start(Scene::around_bundled_mesh("torus.obj", &bundle)?, gpu).await?;
    simulation.finish_async().await?;
    let ms = clock.elapsed().as_secs_f64() * 1e3;
    let surfaces = simulation.world().visibles().map(|visible| visible.surface);
    Ok(Loading { triangles: surfaces.map(|s| s.mesh.triangles.len()).sum(), ms })
}
