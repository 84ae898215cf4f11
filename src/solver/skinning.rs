//! The buffers and passes that move the visible meshes.

use super::cut::Cut;
use super::program::{Access, Allocator, Program};
use super::shared::{self, LANES};
use super::source;
use super::words::{Words, lists, pack_binding, table_words};
use crate::Result;
use crate::gpu::Gpu;
use crate::model::Model;

const ACCESSES: [Access; 7] =
    [Access::Read, Access::Read, Access::Read, Access::Read, Access::Read, Access::Write, Access::Write];

pub struct Skinning {
    program: Program,
    group: wgpu::BindGroup,
    /// Every surface's vertices in file order, relative to their body's origin; 16 bytes each.
    pub skinned: wgpu::Buffer,
    pub vertices: wgpu::Buffer,
    pub bytes: u64,
}

/// The `fans` and `shape` buffers of the skinning shader.
fn pack(model: &Model, drawn: usize) -> (Vec<u32>, Words) {
    let mut shape = Words::default();
    for surface in &model.surfaces {
        shape.0.extend_from_slice(bytemuck::cast_slice(&surface.mesh.positions));
    }
    let (mut fans, mut first_source) = (vec![0; 3 * drawn], 0);
    for surface in &model.surfaces {
        let draw = &surface.draw;
        let sources = |triangle: &[u32; 3]| triangle.map(|vertex| first_source + draw.sources[vertex as usize]);
        let first = shape.push(&draw.triangles.iter().map(sources).collect::<Vec<_>>());
        let corners = (0_u32..).zip(&draw.triangles).flat_map(|(t, triangle)| {
            [0, 1, 2].map(|corner| (draw.fans[triangle[corner as usize] as usize], [(first + 3 * t) << 2 | corner]))
        });
        let count = draw.fans.iter().max().map_or(0, |&last| last as usize + 1);
        // The table of where each fan starts is folded into the vertices' own records.
        let table = lists((fans.len() as u32).wrapping_sub(table_words(count) as u32), count, corners);
        for (vertex, (&source, &fan)) in (surface.first_vertex as usize..).zip(draw.sources.iter().zip(&draw.fans)) {
            fans[3 * vertex..3 * vertex + 3].copy_from_slice(&[
                first_source + source,
                table[fan as usize],
                table[fan as usize + 1],
            ]);
        }
        fans.extend(&table[table_words(count)..]);
        first_source += surface.mesh.positions.len() as u32;
    }
    (fans, shape)
}

impl Skinning {
    pub fn check(gpu: &Gpu, model: &Model) -> Result<()> {
        let sum = |count: fn(&crate::model::Surface) -> usize| model.surfaces.iter().map(count).sum::<usize>() as u64;
        let (sources, drawn, triangles) =
            (sum(|s| s.bindings.len()), sum(|s| s.draw.sources.len()), sum(|s| s.draw.triangles.len()));
        let largest = (32 * sources.max(drawn)).max(12 * (sources.max(drawn) + triangles));
        Allocator { gpu }.check("the visible meshes", largest, "use meshes with fewer vertices, or lower `resolution`")
    }

    pub fn new(gpu: &Gpu, cut: Cut, model: &Model, particles: &wgpu::Buffer, scratch: &wgpu::Buffer) -> Self {
        let make = Allocator { gpu };
        let bindings: Vec<shared::Binding> = (model.surfaces.iter())
            .flat_map(|surface| {
                surface.bindings.iter().map(|&binding| pack_binding(binding, &model.bodies[surface.body], surface.body))
            })
            .collect();
        let drawn: usize = model.surfaces.iter().map(|surface| surface.draw.sources.len()).sum();
        let (mut fans, shape) = pack(model, drawn);
        // With nothing to draw, the one unused vertex still reads its record.
        fans.resize(fans.len().max(3), 0);
        let skinned = make.zeros("skinned", 16 * bindings.len() as u64, 16);
        let vertices =
            make.zeros("vertices", (drawn * size_of::<shared::Vertex>()) as u64, size_of::<shared::Vertex>());
        let buffers = [
            particles,
            scratch,
            &make.filled("bindings", &bindings),
            &make.filled("fans", &fans),
            &make.filled("shape", &shape.0),
            &skinned,
            &vertices,
        ];
        let program = Program::new(gpu, source::skin(cut), &[&ACCESSES]);
        let group = program.bind(0, buffers.map(wgpu::Buffer::as_entire_buffer_binding));
        Self { program, group, bytes: buffers[2..].iter().map(|buffer| buffer.size()).sum(), skinned, vertices }
    }

    /// Moves the vertices, and if `shaded`, fills the vertex buffer.
    pub fn record(&mut self, compute: &mut wgpu::ComputePass, shaded: bool) {
        compute.set_bind_group(0, &self.group, &[]);
        self.program.dispatch(compute, "skin", ((self.skinned.size() / 16) as u32).div_ceil(LANES));
        if shaded {
            self.program.dispatch(compute, "shade", ((self.vertices.size() / 32) as u32).div_ceil(LANES));
        }
    }
}
