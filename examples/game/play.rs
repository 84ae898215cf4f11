//! The game: a paddle shoves a jelly along the floor.

use std::error::Error;

use wobble::glam::{DQuat, DVec3};
use wobble::{Detail, Scene, Simulation, wgpu};

use super::renderer::{EYE, Renderer};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
/// A row of 256 bytes or a multiple of that can be copied out without padding.
const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: 320, height: 240, depth_or_array_layers: 1 };
const FRAMES: u32 = 45;

/// Plays off screen, and returns the last frame. In a window, `target` would be the surface's
/// current texture.
pub fn play(mut say: impl FnMut(String)) -> Result<image::RgbaImage, Box<dyn Error>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let target = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: SIZE,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });

    let scene = Scene::parse(include_str!("scene.toml"))?;
    let mut simulation = Simulation::with_device(&scene, &device, &queue)?;
    simulation.watch(Some(Detail::Summary));
    let renderer = Renderer::new(&device, FORMAT, &simulation);

    for frame in 0..FRAMES {
        let paddle = DVec3::new(0.5 * simulation.time() - 0.3, 0.1, 0.0);
        simulation.set_pose("paddle", paddle, DQuat::IDENTITY)?;
        if frame == FRAMES - 10 {
            simulation.set("jelly.material.young", 8e3)?;
            simulation.push("jelly", DVec3::Y * 10.0)?;
        }

        let mut encoder = device.create_command_encoder(&Default::default());
        simulation.record(&mut encoder);
        simulation.record_surfaces(&mut encoder);
        renderer.draw(&device, &queue, &mut encoder, &target);
        queue.submit([encoder.finish()]);
        // This stands in for presenting, which keeps a game from running ahead of its GPU.
        device.poll(wgpu::PollType::wait_indefinitely())?;

        simulation.poll()?;
        for event in simulation.take_events() {
            say(format!("{:.2} s: {:?} {}", event.time, event.kind, event.between.join(" on ")));
        }
        simulation.take_warnings().into_iter().for_each(&mut say);
    }

    if let Some(state) = simulation.latest() {
        let eye = EYE.as_dvec3();
        if let Some(hit) = simulation.cast_ray_latest(eye, state.bodies[0].center - eye) {
            say(format!("{} is {:.2} m from the camera", state.bodies[hit.body].name, hit.distance));
        }
    }
    photograph(&device, &queue, &target)
}

fn photograph(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    target: &wgpu::Texture,
) -> Result<image::RgbaImage, Box<dyn Error>> {
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(4 * SIZE.width * SIZE.height),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE.width), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(target.as_image_copy(), wgpu::TexelCopyBufferInfo { buffer: &buffer, layout }, SIZE);
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let pixels = buffer.get_mapped_range(..)?.to_vec();
    Ok(image::RgbaImage::from_raw(SIZE.width, SIZE.height, pixels).ok_or("the picture came back short")?)
}
