//! The window, and egui's view of it.

use std::sync::Arc;

use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;

use crate::Result;
use crate::gpu::{self, Choice, Gpu};
use crate::viewer::drawing;
use crate::viewer::screen::{Screen, cannot_open};

pub struct Window {
    pub input: egui_winit::State,
    pub window: Arc<winit::window::Window>,
    title: String,
}

impl Window {
    pub fn open(events: &ActiveEventLoop, choice: &Choice) -> Result<(Self, Screen)> {
        let mut size = LogicalSize::new(1280.0, 760.0);
        if let Some(monitor) = events.primary_monitor().or_else(|| events.available_monitors().next()) {
            let room = monitor.size().to_logical::<f64>(monitor.scale_factor());
            size = LogicalSize::new(room.width.clamp(320.0, size.width), room.height.clamp(240.0, size.height));
        }
        let attributes = winit::window::Window::default_attributes().with_title("wobble").with_inner_size(size);
        let window = Arc::new(events.create_window(attributes).map_err(cannot_open)?);
        let instance = gpu::instance_for_display(choice, Box::new(events.owned_display_handle()))?;
        let surface = instance.create_surface(window.clone()).map_err(cannot_open)?;
        let gpu = Gpu::open_on(&instance, choice, Some(&surface))?;
        let longest = Some(gpu.device.limits().max_texture_dimension_2d as usize);
        let target = window.clone();
        let screen = Screen::new(gpu, surface, Box::new(move || instance.create_surface(target.clone())))?;
        let scale = Some(window.scale_factor() as f32);
        let input =
            egui_winit::State::new(screen.context.clone(), egui::ViewportId::ROOT, &window, scale, None, longest);
        Ok((Self { input, window, title: String::new() }, screen))
    }

    /// Tells the screen its size.
    pub fn measure(&self, screen: &mut Screen) {
        screen.resize(self.window.inner_size().into(), self.window.scale_factor() as f32);
    }

    pub fn set_title(&mut self, title: String) {
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }
}

impl drawing::Window for Window {
    fn take_input(&mut self) -> egui::RawInput {
        self.input.take_egui_input(&self.window)
    }

    fn waiting(&mut self) -> &mut Vec<egui::Event> {
        &mut self.input.egui_input_mut().events
    }

    fn will_present(&mut self, output: egui::PlatformOutput) {
        self.input.handle_platform_output(&self.window, output);
        self.window.pre_present_notify();
    }
}
