//! The calls that wait for the GPU, as a program makes them. Each blocks on its twin that ends in `_async`, which the
//! viewer and the JavaScript package await instead. The twins are hidden, and no promise.

use glam::DVec3;

use super::checkpoint::Checkpoint;
use super::engine::Simulation;
use super::snapshot::{Detail, Hit, Snapshot};
use crate::Result;
use crate::def::{Blade, BodyId, Reference};
use crate::gpu::block_on;

// This also makes it a lint error for the code that runs in a browser to call one.
#[cfg_attr(target_family = "wasm", deprecated = "a browser cannot wait for the GPU; use the JavaScript package")]
impl Simulation {
    /// Advances by one frame. It returns once the work is submitted, unless several frames are
    /// already waiting. In a world with something that can tear it waits for the frame, since the next depends on it.
    pub fn step(&mut self) -> Result<()> {
        block_on(self.step_async())
    }

    /// Waits until every frame so far has run.
    pub fn finish(&mut self) -> Result<()> {
        block_on(self.finish_async())
    }

    /// Goes back to time 0, with what the scene had then. Values that were [`set`](Self::set) for the
    /// scene's own things stay as they are.
    pub fn reset(&mut self) -> Result<()> {
        block_on(self.reset_async())
    }

    /// Waits for the frames so far, and keeps a copy of everything.
    pub fn save(&mut self) -> Result<Checkpoint> {
        block_on(self.save_async())
    }

    /// Goes back, or forward, to a checkpoint that this simulation saved. The same calls then give the same
    /// bits as they did. The ids of what was in the world then are good again, and those of things
    /// that were added since are stale. Events that were not taken are dropped.
    pub fn restore(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        block_on(self.restore_async(checkpoint))
    }

    /// Waits for the GPU, and measures the scene. At either detail it reads every particle back, and sums
    /// in 64-bit floats.
    pub fn read(&mut self, detail: Detail) -> Result<Snapshot> {
        block_on(self.read_async(detail))
    }

    /// The first body along a ray. It waits for the GPU, and the first call compiles a shader.
    pub fn cast_ray(&mut self, origin: DVec3, direction: DVec3) -> Result<Option<Hit>> {
        block_on(self.cast_ray_async(origin, direction))
    }

    /// Takes hold of a body where a ray hit it. It waits for the GPU.
    pub fn grab(&mut self, hit: &Hit) -> Result<()> {
        block_on(self.grab_async(hit))
    }

    /// Cuts every solid, cloth, balloon and rope that crosses the blade's area as it is now, and returns those that it
    /// has cut. It waits for the GPU, and may compile a shader unless [`every_feature`](crate::Setup::every_feature)
    /// is on. Worn bodies are not cut.
    ///
    /// ```
    /// use wobble::def::Blade;
    /// use wobble::glam::DVec3;
    /// use wobble::{Detail, Scene, Simulation};
    ///
    /// let scene = Scene::parse("[[body]]\nshape = { rope = { length = 1 } }\nself_contact = false")?;
    /// let mut simulation = Simulation::new(&scene)?;
    /// simulation.cut(&Blade::swept(DVec3::new(0.0, 1.0, -1.0), DVec3::new(0.0, 1.0, 1.0), DVec3::Y * -2.0))?;
    /// assert_eq!(simulation.read(Detail::Summary)?.bodies[0].pieces, 2);
    /// # Ok::<(), wobble::Error>(())
    /// ```
    pub fn cut(&mut self, blade: &Blade) -> Result<Vec<BodyId>> {
        block_on(self.cut_async(blade))
    }

    /// The same for one body. Returns whether the blade went through any of it.
    pub fn cut_body(&mut self, body: impl Into<Reference<BodyId>>, blade: &Blade) -> Result<bool> {
        block_on(self.cut_body_async(&body.into(), blade))
    }
}
