//! A device that is lost gives errors, and other panics are still panics.

use wgpu::util::{BufferInitDescriptor, DeviceExt};

use super::{Choice, Gpu};
use crate::Error;

/// wgpu panics in this if the device is lost, or if `usage` is empty.
fn fill_a_buffer(gpu: &Gpu, usage: wgpu::BufferUsages) {
    gpu.device.create_buffer_init(&BufferInitDescriptor { label: None, contents: &[0; 4], usage });
}

#[test]
fn a_panic_over_a_lost_device_becomes_an_error_that_lasts() {
    let gpu = Gpu::open(&Choice::default()).unwrap();
    gpu.device.destroy();
    for result in
        [gpu.guard(|| fill_a_buffer(&gpu, wgpu::BufferUsages::VERTEX)), gpu.check(), super::block_on(gpu.wait())]
    {
        assert!(matches!(&result, Err(Error::Device(message)) if message.contains("was lost")), "{result:?}");
    }
}

#[test]
#[should_panic(expected = "Failed to get mapped range")]
fn a_panic_on_a_sound_device_goes_on_with_its_message() {
    let owner = Gpu::open(&Choice::default()).unwrap();
    let gpu = Gpu::borrowed(&owner.device, &owner.queue);
    let _ = gpu.guard(|| fill_a_buffer(&gpu, wgpu::BufferUsages::empty()));
}

#[cfg(feature = "app")]
#[test]
fn only_dx12_without_what_dxc_brings_is_said_to_start_slowly() {
    use wgpu::{Backend, Features};
    let says = |backend, features| super::device::slow_start(backend, features).is_some();
    assert!(says(Backend::Dx12, Features::empty()));
    assert!(!says(Backend::Dx12, Features::SUBGROUP) && !says(Backend::Vulkan, Features::empty()));
}
