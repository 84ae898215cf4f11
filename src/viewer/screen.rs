//! The window, its surface, and painting egui on it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use wgpu::CurrentSurfaceTexture;
use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use crate::gpu::{self, Choice, Gpu};
use crate::{Error, Result};

pub struct Screen {
    pub gpu: Gpu,
    pub format: wgpu::TextureFormat,
    pub input: egui_winit::State,
    painter: egui_wgpu::Renderer,
    instance: wgpu::Instance,
    /// `None` between losing one and making the next.
    surface: Option<wgpu::Surface<'static>>,
    /// The size that the surface is set up for; `None` when it has to be set up again.
    configured: Option<[u32; 2]>,
    pub window: Arc<Window>,
}

impl Screen {
    pub fn open(events: &ActiveEventLoop, choice: &Choice) -> Result<Self> {
        let mut size = LogicalSize::new(1280.0, 760.0);
        if let Some(monitor) = events.primary_monitor().or_else(|| events.available_monitors().next()) {
            let room = monitor.size().to_logical::<f64>(monitor.scale_factor());
            size = LogicalSize::new(room.width.clamp(320.0, size.width), room.height.clamp(240.0, size.height));
        }
        let window = events.create_window(Window::default_attributes().with_title("wobble").with_inner_size(size));
        let window = Arc::new(window.map_err(cannot_open)?);
        let instance = gpu::instance_for_display(choice, Box::new(events.owned_display_handle()))?;
        let surface = instance.create_surface(window.clone()).map_err(cannot_open)?;
        let gpu = Gpu::open_on(&instance, choice, Some(&surface))?;
        let offered = gpu.adapter.as_ref().map(|adapter| surface.get_capabilities(adapter).formats);
        // egui blends as it means to on a plain format; the renderer takes either kind.
        use wgpu::TextureFormat::{Bgra8Unorm, Bgra8UnormSrgb, Rgba8Unorm, Rgba8UnormSrgb};
        let format = [Bgra8Unorm, Rgba8Unorm, Bgra8UnormSrgb, Rgba8UnormSrgb]
            .into_iter()
            .find(|format| offered.as_ref().is_some_and(|offered| offered.contains(format)))
            .ok_or_else(|| cannot_open("the adapter cannot draw on this display"))?;
        let context = egui::Context::default();
        super::theme::apply(&context);
        // A press and its release are a picture apart, however long that takes.
        context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
        let scale = Some(window.scale_factor() as f32);
        let longest = Some(gpu.device.limits().max_texture_dimension_2d as usize);
        Ok(Self {
            input: egui_winit::State::new(context, egui::ViewportId::ROOT, &window, scale, None, longest),
            painter: gpu.guard(|| egui_wgpu::Renderer::new(&gpu.device, format, Default::default()))?,
            gpu,
            format,
            instance,
            surface: Some(surface),
            configured: None,
            window,
        })
    }

    /// In pixels; `None` while there is nothing to draw on.
    pub fn size(&self) -> Option<[u32; 2]> {
        let size: [u32; 2] = self.window.inner_size().into();
        let longest = self.gpu.device.limits().max_texture_dimension_2d;
        (!size.contains(&0)).then(|| size.map(|side| side.min(longest)))
    }

    /// egui's input for one picture. It ends at the first press or release, and the rest waits for the next: on a
    /// slow machine a whole click or drag fits between two, and egui would miss it. A release also waits for the
    /// moves before it, which would otherwise not count as a drag.
    pub fn take_input(&mut self) -> egui::RawInput {
        let mut input = self.input.take_egui_input(&self.window);
        let button = input.events.iter().position(|event| matches!(event, egui::Event::PointerButton { .. }));
        if let Some(index) = button {
            let has_moved = input.events[..index].iter().any(|event| matches!(event, egui::Event::PointerMoved(_)));
            let ends_a_drag =
                has_moved && matches!(input.events[index], egui::Event::PointerButton { pressed: false, .. });
            self.input.egui_input_mut().events = input.events.split_off(if ends_a_drag { index } else { index + 1 });
            self.input.egui_ctx().request_repaint();
        }
        input
    }

    /// The next image to draw on, or `None` to try again later.
    pub fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let Some(size) = self.size() else { return Ok(None) };
        let surface = match &mut self.surface {
            Some(surface) => surface,
            none => none.insert(self.instance.create_surface(self.window.clone()).map_err(cannot_open)?),
        };
        // A window that changes under these calls makes them fail, which is no fault of the device.
        let scope = self.gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
        if self.configured.replace(size) != Some(size) {
            surface.configure(&self.gpu.device, &configuration(self.format, size));
        }
        let image = match pollster::block_on(scope.pop()) {
            None => surface.get_current_texture(),
            Some(_) => CurrentSurfaceTexture::Outdated,
        };
        Ok(match image {
            CurrentSurfaceTexture::Success(image) => Some(image),
            CurrentSurfaceTexture::Suboptimal(image) => {
                self.configured = None;
                Some(image)
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => None,
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation => {
                self.configured = None;
                None
            }
            CurrentSurfaceTexture::Lost => {
                (self.surface, self.configured) = (None, None);
                None
            }
        })
    }

    /// Paints egui's output over what `encoder` draws, or over `clear`, and shows the image.
    pub fn present(
        &mut self,
        mut encoder: wgpu::CommandEncoder,
        image: wgpu::SurfaceTexture,
        clear: Option<wgpu::Color>,
        mut output: egui::FullOutput,
    ) {
        let Gpu { device, queue, .. } = &self.gpu;
        self.input.handle_platform_output(&self.window, output.platform_output);
        let shapes = self.input.egui_ctx().tessellate(output.shapes, output.pixels_per_point);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: [image.texture.width(), image.texture.height()],
            pixels_per_point: output.pixels_per_point,
        };
        for (id, changes) in output.textures_delta.set.drain() {
            changes.iter().for_each(|change| self.painter.update_texture(device, queue, id, change));
        }
        let uploads = self.painter.update_buffers(device, queue, &mut encoder, &shapes, &screen);
        let view = image.texture.create_view(&Default::default());
        let load = clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear);
        let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("panel"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &view,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            })],
            ..Default::default()
        });
        self.painter.render(&mut pass.forget_lifetime(), &shapes, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        self.window.pre_present_notify();
        queue.present(image);
        output.textures_delta.free.drain().for_each(|id| self.painter.free_texture(&id));
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // A lost device takes no image back, and wgpu panics at the end of a surface that is owed one.
        if self.gpu.check().is_err() {
            std::mem::forget(self.surface.take());
        }
    }
}

/// Work that the GPU has been given: some steps, or with none a picture.
pub struct Work {
    pub steps: u32,
    pub started: Instant,
    done: Arc<AtomicBool>,
}

impl Work {
    /// Stands for everything submitted so far.
    pub fn submitted(gpu: &Gpu, steps: u32, started: Instant) -> Self {
        let done = Arc::new(AtomicBool::new(false));
        let flag = done.clone();
        gpu.queue.on_submitted_work_done(move || flag.store(true, Ordering::Release));
        Self { steps, started, done }
    }

    /// Waits for it, but never so long that input would notice.
    pub fn finishes_soon(&self, gpu: &Gpu) -> Result<bool> {
        let timeout = Some(Duration::from_millis(10));
        gpu.poll(wgpu::PollType::Wait { submission_index: None, timeout })?;
        Ok(self.done.load(Ordering::Acquire))
    }
}

fn configuration(format: wgpu::TextureFormat, [width, height]: [u32; 2]) -> wgpu::SurfaceConfiguration {
    wgpu::SurfaceConfiguration {
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        format,
        color_space: Default::default(),
        width,
        height,
        present_mode: wgpu::PresentMode::AutoVsync,
        desired_maximum_frame_latency: 2,
        alpha_mode: wgpu::CompositeAlphaMode::Auto,
        view_formats: Vec::new(),
    }
}

fn cannot_open(cause: impl std::fmt::Display) -> Error {
    Error::Device(format!(
        "cannot open a window: {cause}; try another `--backend` or `--adapter` (`wobble info` lists them), \
         or draw without a window with `wobble render`"
    ))
}
