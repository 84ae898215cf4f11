//! The solver on a device: it takes inputs, and records their passes.

use std::ops::Range;
use std::sync::Arc;

use glam::UVec3;

use super::buffers::Buffers;
use super::edits;
use super::groups::Resource;
use super::input::{Halt, Input, Report, Workload};
use super::memory::Limit;
use super::pass_row::{Group, Phase};
use super::plan::{self, Dispatch};
use super::program::Program;
use super::schedule::Schedule;
use super::sections::{Buffer, GRANULE, Section, Sizes};
use super::shared::{self, EXTRA_ROUND, FOLD, Frame, LANES, Layout, PAIR_BLOCK, STATUS_WORDS, Tick, WRENCH_WORDS};
use super::tables::Tables;
use crate::Result;
use crate::gpu::{Gpu, Upload};

/// At first there is space for a pair for each face of a body, and for at least this many.
const MIN_PAIRS: u32 = 1024;
/// And for this many candidates for each pair.
const CANDIDATES_EACH: u64 = 4;
/// The most candidates or pairs that a thread is meant to take, and the fewest workgroups for them.
const MAX_ITEMS_EACH: u32 = 4;
const MIN_GROUPS: u32 = 4;
/// However little the last detection found, no thread takes more of a full buffer than this.
const MAX_CANDIDATES_EACH: u32 = 64;
const MAX_PAIRS_EACH: u32 = 256;
/// The most words that a thread of `fit_clusters` clears.
const MAX_CLEARED: u32 = 64;
/// The most rounds that are added to a frame on the strength of its present substep, which seldom
/// stays short for long.
const MAX_GUESSED_ROUNDS: u32 = 32;
const TICKS_AT_ONCE: usize = 64;

/// Of a section of contacts.
fn words_for(section: Section, entries: u64) -> u64 {
    entries.next_multiple_of(PAIR_BLOCK.into()) * section.stride()
}

pub struct Solver {
    gpu: Gpu,
    program: Program,
    upload: Upload,
    buffers: Buffers,
    layout: wgpu::Buffer,
    frame: wgpu::Buffer,
    /// By [`Group`], made when first needed since the buffers last grew.
    groups: [Option<wgpu::BindGroup>; Group::ALL.len()],
    /// A group for each tick. Dynamic offsets into one would cost software drivers a copy of the
    /// group at every dispatch.
    ticks: Vec<wgpu::BindGroup>,
    /// Of the last input.
    tables: Arc<Tables>,
    sent_layout: Layout,
    /// What a recent detection found. It sizes dispatches, and changes no result.
    workload: Option<Workload>,
    /// The rounds to record beyond a frame's usual ones, going by recent frames. Too many do nothing,
    /// and too few halt the GPU until it is given more, so they change no result either.
    spare_rounds: u32,
    /// The numbers of the last frame that was sent stirred, and of the last that came back idle. Only a stir
    /// ends a world's sleep, so until the next one its frames need no passes at all.
    stirred_in: u32,
    idle_in: u32,
    /// The pairs to start with space for, in place of an estimate.
    pub first_pairs: Option<u32>,
    /// The passes that have been dispatched.
    #[cfg(test)]
    pub seen: rustc_hash::FxHashSet<super::passes::Pass>,
}

impl Solver {
    pub fn new(gpu: &Gpu, schedule: Schedule) -> Self {
        let uniform = |label, bytes: usize| {
            let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
            gpu.filled_buffer(label, usage, &vec![0; bytes.next_multiple_of(16)])
        };
        Self {
            gpu: gpu.clone(),
            program: Program::new(gpu, schedule),
            upload: Upload::new(gpu),
            buffers: Buffers::new(gpu, Sizes::NONE),
            layout: uniform("layout", size_of::<Layout>()),
            frame: uniform("frame", size_of::<Frame>()),
            groups: Default::default(),
            ticks: Vec::new(),
            tables: Arc::default(),
            sent_layout: Layout::default(),
            workload: None,
            spare_rounds: 0,
            stirred_in: 0,
            idle_in: 0,
            first_pairs: None,
            #[cfg(test)]
            seen: Default::default(),
        }
    }

    pub fn buffers(&self) -> &Buffers {
        &self.buffers
    }

    /// Of the last input.
    pub fn tables(&self) -> &Tables {
        &self.tables
    }

    #[cfg(test)]
    pub fn pipeline_count(&self) -> usize {
        self.program.pipeline_count()
    }

    /// Compiles what the last input's world needs, so that no frame has to wait for it. If it
    /// `may_change`, that is also what a world of any other size would need.
    pub fn compile(&mut self, schedule: Schedule, may_change: bool) {
        let frame = Frame::default();
        let counts = self.tables.counts(&frame);
        let passes = if may_change { plan::possible(&counts, schedule) } else { plan::needed(&counts) };
        self.program.compile(counts.features, passes);
    }

    /// The words that each pair takes of its buffer.
    fn pair_words(&self) -> u64 {
        Section::Pairs.stride() + u64::from(self.tables.features.has_rigid()) * Section::Constraints.stride()
    }

    fn max_pairs(&self) -> u64 {
        let for_links = words_for(Section::Constraints, self.tables.at.hard_link_count.into());
        let block = u64::from(PAIR_BLOCK);
        (self.gpu.largest_binding() / 4).saturating_sub(for_links) / self.pair_words() / block * block
    }

    fn make_room(&mut self, encoder: &mut wgpu::CommandEncoder, mut sizes: Sizes, pairs: u64, candidates: u64) {
        let max = self.gpu.largest_binding() / 4 / GRANULE * GRANULE;
        sizes.set(Section::Candidates, words_for(Section::Candidates, candidates).min(max));
        // The pairs share their buffer with the constraints, so the two have to grow together.
        let had = u64::from(self.buffers.sizes().capacity(Section::Pairs));
        let pairs = pairs.max(had).min(self.max_pairs());
        sizes.set(Section::Pairs, words_for(Section::Pairs, pairs));
        if self.tables.features.has_rigid() {
            let links = u64::from(self.tables.at.hard_link_count).next_multiple_of(PAIR_BLOCK.into());
            sizes.set(Section::Constraints, words_for(Section::Constraints, pairs + links));
        }
        if self.buffers.grow(&self.gpu, encoder, &sizes) {
            self.groups = Default::default();
        }
    }

    /// Sends an input through the encoder, so that frames recorded together each see their own.
    /// `resumed` is where the frame had stopped, after its edits.
    pub fn send(&mut self, encoder: &mut wgpu::CommandEncoder, input: &mut Input, resumed: Option<Halt>) {
        self.tables = input.tables.clone();
        let pairs = self.first_pairs.unwrap_or(self.tables.soft_faces.max(MIN_PAIRS));
        let pairs = if self.tables.features.pairs { pairs.into() } else { 1 };
        self.make_room(encoder, input.sizes, pairs, CANDIDATES_EACH * pairs);
        input.frame.resumed = resumed.filter(|halt| halt.has_overflowed).map_or(shared::NONE, |halt| halt.round);
        self.stirred_in = self.stirred_in.max(input.frame.is_stirred * input.frame.number);
        input.frame.rounds = self.rounds_for(&input.frame, resumed);
        self.share_out(&mut input.frame);

        let layout = self.buffers.locate(&self.tables.at);
        let mut write = |buffer: &wgpu::Buffer, bytes: &[u8]| self.upload.write(encoder, buffer, 0, bytes);
        if std::mem::replace(&mut self.sent_layout, layout) != layout {
            write(&self.layout, bytemuck::bytes_of(&layout));
        }
        write(&self.frame, bytemuck::bytes_of(&input.frame));
        write(self.buffers.get(Buffer::Bodies), bytemuck::cast_slice(&input.bodies));
        write(self.buffers.get(Buffer::Kinematics), bytemuck::cast_slice(&input.kinematics));
        let (scratch, bytes) = self.buffers.part(Section::Poses, 0);
        self.upload.write(encoder, scratch, bytes.start, bytemuck::cast_slice(&input.poses));
        self.upload.finish(encoder);
        if resumed.is_none() && !input.edits.is_empty() {
            self.edit(&mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default()), input);
        }
    }

    fn rounds_for(&self, frame: &Frame, resumed: Option<Halt>) -> u32 {
        let usual = plan::usual_rounds(frame);
        match resumed {
            _ if frame.substeps == 0 => 0,
            None if self.idle_in > self.stirred_in => 0,
            None => usual + self.spare_rounds,
            Some(halt) if halt.has_overflowed => frame.rounds,
            // At least twice the extra rounds that were too few, so that a frame halts only a few times.
            Some(halt) => {
                let guess = halt.substeps_left.div_ceil(EXTRA_ROUND).min(MAX_GUESSED_ROUNDS);
                halt.round + guess.max(halt.round - usual)
            }
        }
    }

    /// Sizes later frames by what this one needed.
    pub fn learn(&mut self, frame: &Frame, report: &Report) {
        self.workload = Some(report.workload());
        self.idle_in = if report.was_idle() { frame.number } else { 0 };
        let extra = report.rounds().saturating_sub(plan::usual_rounds(frame));
        self.spare_rounds = (extra + extra.div_ceil(4)).max(self.spare_rounds * 2 / 3);
    }

    /// Fills in the capacities, and the numbers of threads that follow from them.
    fn share_out(&self, frame: &mut Frame) {
        let (tables, at) = (&self.tables, &self.tables.at);
        let guess = Workload { lists: UVec3::splat(tables.soft_faces), pairs: tables.soft_faces };
        let workload = self.workload.unwrap_or(guess);
        let each = at.strip_rows.min(MAX_ITEMS_EACH);
        let threads = |items: u32| items.div_ceil(LANES * each).clamp(MIN_GROUPS, FOLD) * LANES;
        frame.candidate_capacity = self.buffers.sizes().capacity(Section::Candidates);
        frame.pair_capacity = self.buffers.sizes().capacity(Section::Pairs);
        if tables.features.has_rigid() {
            let for_pairs = self.buffers.sizes().capacity(Section::Constraints) - at.hard_link_count;
            frame.pair_capacity = frame.pair_capacity.min(for_pairs / PAIR_BLOCK * PAIR_BLOCK);
        }
        frame.list_threads =
            workload.lists.map(|items| threads(items.max(frame.candidate_capacity / MAX_CANDIDATES_EACH)));
        frame.pair_threads = threads((workload.pairs + at.link_count).max(frame.pair_capacity / MAX_PAIRS_EACH));
        let constraints = (workload.pairs + at.hard_link_count).max(frame.pair_capacity / MAX_PAIRS_EACH);
        frame.constraint_threads = if at.rigid_count > 0 { threads(constraints) } else { 0 };
        let cleared = at.buckets + at.point_count / 32 + 32 * at.row_words * at.row_words;
        frame.fit_threads = tables.counts(frame).branches[0].max(cleared.div_ceil(MAX_CLEARED));
    }

    fn edit(&mut self, compute: &mut wgpu::ComputePass, input: &Input) {
        let sizes = *self.buffers.sizes();
        edits::lists(&input.edits, &sizes, |list| {
            let words = self.gpu.filled_buffer("edits", wgpu::BufferUsages::STORAGE, bytemuck::cast_slice(&list.words));
            let group = self.program.bind(list.pass.group(), |resource| match resource {
                Resource::EditList => &words,
                Resource::Edited => self.buffers.get(list.buffer),
                other => self.resource(other),
            });
            compute.set_bind_group(0, &group, &[]);
            self.run(compute, Dispatch { pass: list.pass, tick: 0, groups: list.words[0], first_group: 0 });
        });
    }

    fn resource(&self, resource: Resource) -> &wgpu::Buffer {
        match resource {
            Resource::Layout => &self.layout,
            Resource::Frame => &self.frame,
            Resource::Read(buffer) | Resource::Write(buffer) => self.buffers.get(buffer),
            Resource::EditList | Resource::Edited => unreachable!("an edit binds its own"),
        }
    }

    /// Records dispatches of the last input.
    pub fn dispatch(&mut self, compute: &mut wgpu::ComputePass, dispatches: &[Dispatch]) {
        for &dispatch in dispatches {
            let group = dispatch.pass.group();
            if self.groups[group as usize].is_none() {
                self.groups[group as usize] = Some(self.program.bind(group, |resource| self.resource(resource)));
            }
            compute.set_bind_group(0, &self.groups[group as usize], &[]);
            self.run(compute, dispatch);
        }
    }

    fn run(&mut self, compute: &mut wgpu::ComputePass, Dispatch { pass, tick, groups, first_group }: Dispatch) {
        #[cfg(test)]
        self.seen.insert(pass);
        while self.ticks.len() <= tick as usize {
            let entries = (self.ticks.len() as u32..).take(TICKS_AT_ONCE);
            self.ticks.extend(self.bind_ticks(&entries.map(plan::tick_at).collect::<Vec<_>>()));
        }
        let of_part = (first_group > 0).then(|| self.bind_ticks(&[Tick { first_group, ..plan::tick_at(tick) }]));
        compute.set_bind_group(1, of_part.as_ref().map_or(&self.ticks[tick as usize], |groups| &groups[0]), &[]);
        compute.set_pipeline(self.program.pipeline(self.tables.features, pass));
        compute.dispatch_workgroups(groups.min(FOLD), groups.div_ceil(FOLD), 1);
    }

    fn bind_ticks(&self, ticks: &[Tick]) -> Vec<wgpu::BindGroup> {
        /// The bytes between two bindings of a uniform buffer that every adapter allows.
        const STRIDE: usize = 256;
        let mut bytes = vec![0; ticks.len() * STRIDE];
        for (tick, bytes) in ticks.iter().zip(bytes.chunks_mut(STRIDE)) {
            bytes[..size_of::<Tick>()].copy_from_slice(bytemuck::bytes_of(tick));
        }
        let buffer = self.gpu.filled_buffer("ticks", wgpu::BufferUsages::UNIFORM, &bytes);
        let bind = |offset| {
            let binding = wgpu::BufferBinding { buffer: &buffer, offset, size: wgpu::BufferSize::new(16) };
            self.gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &self.program.tick_layout,
                entries: &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::Buffer(binding) }],
            })
        };
        (0..bytes.len() as u64).step_by(STRIDE).map(bind).collect()
    }

    /// Records the passes of phases that run between frames.
    pub fn record(&mut self, encoder: &mut wgpu::CommandEncoder, phases: &[Phase]) {
        let frame = Frame::default();
        let plan: Vec<_> = phases.iter().flat_map(|&phase| plan::phase(&self.tables.counts(&frame), phase)).collect();
        self.dispatch(&mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default()), &plan);
    }

    /// What a [`Report`] of the last input is read from.
    pub fn report_parts(&self) -> [(&wgpu::Buffer, Range<u64>); 4] {
        let at = &self.tables.at;
        [
            (Section::Status, STATUS_WORDS),
            (Section::Troubles, at.body_count),
            (Section::Touching, at.soft_rows * at.row_words),
            (Section::Wrenches, at.wrench_count * WRENCH_WORDS),
        ]
        .map(|(section, entries)| self.buffers.part(section, entries))
    }

    /// Lets the passes run again after a halt, with room for what the last collision detection found.
    pub fn recover(&mut self, encoder: &mut wgpu::CommandEncoder, wanted: Workload) -> Result<()> {
        let wanted_in = [(Section::Pairs, wanted.pairs), (Section::Candidates, wanted.lists.max_element())];
        let mut entries = [0; 2];
        for ((section, wanted), entries) in wanted_in.into_iter().zip(&mut entries) {
            let remedy = "lower `resolution` or `thickness`, raise `world.frame_rate`, or turn off `self_contact`";
            let each = if section == Section::Pairs { self.pair_words() } else { section.stride() };
            let bytes = 4 * each * u64::from(wanted).next_multiple_of(PAIR_BLOCK.into());
            Limit::of(&self.gpu).check(&format!("{wanted} contacts"), bytes, remedy)?;
            *entries = if wanted > self.buffers.sizes().capacity(section) { u64::from(wanted) * 3 / 2 } else { 0 };
        }
        self.make_room(encoder, Sizes::NONE, entries[0], entries[1]);
        encoder.clear_buffer(self.buffers.get(Buffer::Counters), 4 * u64::from(shared::HALTED), Some(4));
        Ok(())
    }

    /// A copy of everything that the GPU holds.
    pub fn save(&self, encoder: &mut wgpu::CommandEncoder) -> Buffers {
        let mut sizes = *self.buffers.sizes();
        // Nothing in these outlasts a frame or a picture.
        let of_pictures = [Section::ParticleMarks, Section::ContactMarks, Section::Skinned, Section::Vertices];
        for section in of_pictures.into_iter().chain([Section::Candidates, Section::Constraints]) {
            sizes.set(section, 0);
        }
        let copy = Buffers::new(&self.gpu, sizes);
        copy.copy_from(encoder, &self.buffers);
        copy
    }

    /// Puts back what was saved, or else empties the buffers.
    pub fn restore(&mut self, encoder: &mut wgpu::CommandEncoder, saved: Option<&Buffers>) {
        if saved.is_some_and(|saved| self.buffers.grow(&self.gpu, encoder, saved.sizes())) {
            self.groups = Default::default();
        }
        (self.stirred_in, self.idle_in) = (0, 0);
        self.buffers.clear(encoder);
        saved.into_iter().for_each(|saved| self.buffers.copy_from(encoder, saved));
    }
}
