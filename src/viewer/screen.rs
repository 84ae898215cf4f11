//! The surface of a window or a canvas, and painting egui on it.

use web_time::Instant;
use wgpu::CurrentSurfaceTexture;

use super::theme::{self, IN_BROWSER};
use crate::gpu::{Fence, Gpu};
use crate::{Error, Result};

type SurfaceMaker = Box<dyn Fn() -> Result<wgpu::Surface<'static>, wgpu::CreateSurfaceError>>;

pub struct Screen {
    pub gpu: Gpu,
    pub format: wgpu::TextureFormat,
    pub context: egui::Context,
    painter: egui_wgpu::Renderer,
    /// `None` between losing one and making the next.
    surface: Option<wgpu::Surface<'static>>,
    make_surface: SurfaceMaker,
    /// The size that the surface is set up for; `None` when it has to be set up again.
    configured: Option<[u32; 2]>,
    /// The window's pixels, and how many of them the system takes for a point.
    size: [u32; 2],
    scale: f32,
}

impl Screen {
    /// `make_surface` replaces a `surface` that is lost.
    pub fn new(gpu: Gpu, surface: wgpu::Surface<'static>, make_surface: SurfaceMaker) -> Result<Self> {
        let offered = gpu.adapter.as_ref().map(|adapter| surface.get_capabilities(adapter).formats);
        // egui blends as it means to on a plain format; the renderer takes either kind.
        use wgpu::TextureFormat::{Bgra8Unorm, Bgra8UnormSrgb, Rgba8Unorm, Rgba8UnormSrgb};
        let format = [Bgra8Unorm, Rgba8Unorm, Bgra8UnormSrgb, Rgba8UnormSrgb]
            .into_iter()
            .find(|format| offered.as_ref().is_some_and(|offered| offered.contains(format)))
            .ok_or_else(|| cannot_open("the adapter cannot draw on this display"))?;
        let context = egui::Context::default();
        theme::apply(&context);
        // A press and its release are a picture apart, however long that takes.
        context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
        let painter = gpu.guard(|| egui_wgpu::Renderer::new(&gpu.device, format, Default::default()))?;
        let surface = Some(surface);
        Ok(Self { gpu, format, context, painter, surface, make_surface, configured: None, size: [0, 0], scale: 1.0 })
    }

    pub fn resize(&mut self, size: [u32; 2], scale: f32) {
        self.size = size;
        self.scale = scale;
    }

    /// In pixels; `None` while there is nothing to draw on.
    pub fn size(&self) -> Option<[u32; 2]> {
        let longest = self.gpu.device.limits().max_texture_dimension_2d;
        (!self.size.contains(&0)).then(|| self.size.map(|side| side.min(longest)))
    }

    pub fn pixels_per_point(&self) -> f32 {
        self.scale * self.context.zoom_factor()
    }

    /// The next image to draw on, or `None` to try again later.
    pub fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let Some(size) = self.size() else { return Ok(None) };
        let surface = match &mut self.surface {
            Some(surface) => surface,
            none => none.insert((self.make_surface)().map_err(cannot_open)?),
        };
        // A window that changes under these calls makes them fail, which is no fault of the device.
        let scope = self.gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
        if self.configured.replace(size) != Some(size) {
            surface.configure(&self.gpu.device, &configuration(self.format, size));
        }
        // A canvas never changes by itself, and a browser could not be waited for here.
        let verdict = scope.pop();
        let has_failed = !IN_BROWSER && pollster::block_on(verdict).is_some();
        let image = if has_failed { CurrentSurfaceTexture::Outdated } else { surface.get_current_texture() };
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
        will_present: impl FnOnce(),
    ) {
        let Gpu { device, queue, .. } = &self.gpu;
        let shapes = self.context.tessellate(output.shapes, output.pixels_per_point);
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
        will_present();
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
    pub fence: Fence,
}

impl Work {
    /// Stands for everything submitted so far.
    pub fn submitted(gpu: &Gpu, steps: u32, started: Instant) -> Self {
        Self { steps, started, fence: Fence::new(gpu) }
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

pub fn cannot_open(cause: impl std::fmt::Display) -> Error {
    if IN_BROWSER {
        return Error::Device(format!("cannot draw on the page: {cause}; update the browser, or try another"));
    }
    Error::Device(format!(
        "cannot open a window: {cause}; try another `--backend` or `--adapter` (`wobble info` lists them), \
         or draw without a window with `wobble render`"
    ))
}
