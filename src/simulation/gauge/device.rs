//! The gauge on a device: it keeps a world's survey up to date, and records the passes over it.

use std::ops::Range;
use std::sync::Arc;

use glam::DVec3;

use super::catalog::Catalog;
use super::program::{Program, Stage};
use super::shared::{Figure, Query};
use super::survey::Survey;
use crate::Result;
use crate::gpu::{Download, Gpu, Upload};
use crate::simulation::census::Census;
use crate::simulation::measure::held_by;
use crate::simulation::snapshot::Hit;
use crate::solver::shared::FOLD;
use crate::solver::{Buffer, Buffers, Schedule, Section};
use crate::world::{Probe, Subject, World};

const SUMMING: &[Stage] = &[Stage::SumTasks, Stage::FoldTasks];
const SEARCHING: &[Stage] = &[Stage::SearchTasks, Stage::FoldTasks];
const CASTING: &[Stage] = &[Stage::SearchTasks, Stage::FoldTasks, Stage::PickHit];

/// A survey, with what it was made for.
struct Surveyed {
    census: Arc<Census>,
    /// How many anchors each probed pin has. Tethers go without anything else changing.
    anchors: Vec<usize>,
    survey: Option<Arc<Survey>>,
}

/// Some stages over some of a survey's measures.
struct Run<'a> {
    survey: &'a Survey,
    buffers: &'a Buffers,
    stages: &'static [Stage],
    measures: Range<usize>,
    query: Query,
}

pub struct Gauge {
    gpu: Gpu,
    schedule: Schedule,
    /// Linked when it is first wanted, since many programs neither watch nor cast rays.
    program: Option<Program>,
    upload: Upload,
    query: wgpu::Buffer,
    catalog: Option<Catalog>,
    surveyed: Option<Surveyed>,
    spare_downloads: Vec<Download>,
    /// The most that one of its buffers may hold.
    pub max_bytes: u64,
}

fn query_at(survey: &Survey, point: DVec3) -> Query {
    let rounded = point.as_vec3();
    Query { point: rounded, point_rest: (point - rounded.as_dvec3()).as_vec3(), ..survey.query }
}

impl Gauge {
    pub fn new(gpu: &Gpu, schedule: Schedule) -> Self {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        Self {
            gpu: gpu.clone(),
            schedule,
            program: None,
            upload: Upload::new(gpu),
            query: gpu.filled_buffer("query", usage, bytemuck::bytes_of(&Query::default())),
            catalog: None,
            surveyed: None,
            spare_downloads: Vec::new(),
            max_bytes: gpu.largest_binding(),
        }
    }

    fn compile(&mut self, stages: &[Stage]) -> &mut Program {
        let program = self.program.get_or_insert_with(|| Program::new(&self.gpu, self.schedule));
        program.compile(stages);
        program
    }

    /// So that no frame has to.
    pub fn compile_summaries(&mut self) {
        self.compile(SUMMING);
    }

    #[cfg(test)]
    pub fn pipeline_count(&self) -> usize {
        self.program.as_ref().map_or(0, Program::pipeline_count)
    }

    /// For the world of `census`. It is `None` if it would not fit the adapter's buffers.
    pub fn survey(&mut self, world: &World, census: &Arc<Census>, probes: &[Probe]) -> Option<Arc<Survey>> {
        let anchors = probes.iter().filter_map(|probe| match probe.subject {
            Subject::Pin(pin) => Some(held_by(world.body(probe.body)?, pin).count()),
            _ => None,
        });
        let anchors: Vec<usize> = anchors.collect();
        self.surveyed.take_if(|last| !Arc::ptr_eq(&last.census, census) || last.anchors != anchors);
        let surveyed = self.surveyed.get_or_insert_with(|| {
            let (gpu, lanes, max_bytes) = (&self.gpu, self.schedule.task_lanes(), self.max_bytes);
            let covering = self.catalog.take().filter(|catalog| catalog.covers(world));
            self.catalog = covering.or_else(|| Catalog::new(gpu, world, max_bytes));
            let survey = |catalog| Survey::new(gpu, world, probes, census.clone(), catalog, lanes, max_bytes);
            Surveyed { census: census.clone(), anchors, survey: self.catalog.as_ref().and_then(survey).map(Arc::new) }
        });
        surveyed.survey.clone()
    }

    fn record(&mut self, encoder: &mut wgpu::CommandEncoder, run: Run) {
        let Run { survey, buffers, stages, measures, query } = run;
        let chosen = &survey.measures[measures.clone()];
        let (Some(first), Some(last)) = (chosen.first(), chosen.last()) else { return };
        let query = Query {
            first_measure: measures.start as u32,
            end_measure: measures.end as u32,
            first_task: first.first_task,
            end_task: last.end_task,
            reactions: (buffers.sizes().start(Section::Reactions) / Section::Reactions.stride()) as u32,
            element_states: (buffers.sizes().start(Section::ElementStates) / Section::ElementStates.stride()) as u32,
            ..query
        };
        self.upload.write(encoder, &self.query, 0, bytemuck::bytes_of(&query));
        self.upload.finish(encoder);

        let uniform = self.query.clone();
        let program = self.compile(stages);
        let group = program.bind([
            &uniform,
            buffers.get(Buffer::Particles),
            buffers.get(Buffer::Topology),
            buffers.get(Buffer::Bodies),
            buffers.get(Buffer::Scratch),
            buffers.get(Buffer::Skinned),
            &survey.catalog,
            &survey.table,
            &survey.figures,
        ]);
        let mut compute = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        compute.set_bind_group(0, &group, &[]);
        for &stage in stages {
            let groups = match stage {
                Stage::SumTasks | Stage::SearchTasks => query.end_task - query.first_task,
                Stage::FoldTasks => chosen.len() as u32,
                Stage::PickHit => 1,
            };
            compute.set_pipeline(program.pipeline(stage));
            compute.dispatch_workgroups(groups.min(FOLD), groups.div_ceil(FOLD), 1);
        }
    }

    /// Records a summary, right after a frame and its skinning. Returns what has to be read back.
    pub fn summarize<'a>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        survey: &'a Survey,
        buffers: &Buffers,
    ) -> (&'a wgpu::Buffer, Range<u64>) {
        let measures = 0..survey.rays.start;
        self.record(encoder, Run { survey, buffers, stages: SUMMING, measures: measures.clone(), query: survey.query });
        survey.part(measures)
    }

    /// Submits a run, and waits for one figure.
    async fn ask(&mut self, mut encoder: wgpu::CommandEncoder, run: Run<'_>, figure: usize) -> Result<Figure> {
        let parts = [run.survey.part(figure..figure + 1)];
        self.record(&mut encoder, run);
        let download = Download::fitting(&self.gpu, &mut self.spare_downloads, &parts);
        download.request(&mut encoder, &parts);
        self.gpu.queue.submit([encoder.finish()]);
        let words = download.wait(&self.gpu).await?;
        self.spare_downloads.push(download);
        Ok(bytemuck::cast_slice(&words)[0])
    }

    /// Waits for the centre of mass of the body at this place in the census.
    pub async fn center(&mut self, survey: &Survey, buffers: &Buffers, body: usize) -> Result<DVec3> {
        let motion = survey.bodies[body].motion;
        let run = Run { survey, buffers, stages: SUMMING, measures: motion..motion + 1, query: survey.query };
        Ok(self.ask(self.gpu.encoder(), run, motion).await?.center())
    }

    /// Waits for the first hit along a ray of unit direction. `encoder` has skinned the meshes.
    pub async fn cast_ray(
        &mut self,
        encoder: wgpu::CommandEncoder,
        survey: &Survey,
        buffers: &Buffers,
        origin: DVec3,
        direction: DVec3,
    ) -> Result<Option<Hit>> {
        if survey.rays.is_empty() || !origin.as_vec3().is_finite() {
            return Ok(None);
        }
        let (across, up) = direction.any_orthonormal_pair();
        let query = Query {
            along: direction.as_vec3(),
            across: across.as_vec3(),
            up: up.as_vec3(),
            ..query_at(survey, origin)
        };
        let run = Run { survey, buffers, stages: CASTING, measures: survey.rays.clone(), query };
        let Some((target, distance)) = self.ask(encoder, run, query.hit as usize).await?.hit(origin, direction) else {
            return Ok(None);
        };

        let (body, point) = (survey.census.targets[target].body, origin + direction * distance);
        let nearest = survey.rays.end + body;
        let run =
            Run { survey, buffers, stages: SEARCHING, measures: nearest..nearest + 1, query: query_at(survey, point) };
        let particle = self.ask(self.gpu.encoder(), run, nearest).await?.particle();
        Ok(Some(Hit { body, id: survey.census.bodies[body].id, point, distance, particle }))
    }
}
