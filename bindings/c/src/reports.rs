//! The clock, events, warnings and forces. None of them waits for the GPU.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use wobble::{Error, Event, EventKind};

use crate::arguments::{output, text};
use crate::handles::WobbleSimulation;
use crate::math::WobbleVec3;
use crate::status::{WobbleStatus, boundary};
use crate::store::Store;

#[repr(C)]
pub struct WobbleTexts {
    pub count: usize,
    pub items: *const *const c_char,
}

/// Where a simulation stands.
#[repr(C)]
pub struct WobbleInfo {
    /// Seconds since the start.
    pub time: f64,
    pub frame: u64,
    /// The length of a frame, s.
    pub frame_time: f64,
    /// In the last frame.
    pub substeps: u32,
    /// Goes up when meshes come, go or tear. Until then their indices and UVs hold.
    pub mesh_version: u64,
    /// The names of the bodies that went non-finite and were stopped. `wobble_teleport` mends one.
    pub frozen: *const WobbleTexts,
}

/// Later versions may add kinds.
#[repr(C)]
pub enum WobbleEventKind {
    /// They touch, and did not in the frame before.
    WobbleEventBegin = 0,
    /// They have parted, or one has been removed.
    WobbleEventEnd = 1,
    /// A crack has opened or grown, under a strain.
    WobbleEventTear = 2,
    /// The same by a blade.
    WobbleEventCut = 3,
}

#[repr(C)]
pub struct WobbleEvent {
    pub time: f64,
    pub kind: WobbleEventKind,
    /// Their names. A body that comes apart is named twice.
    pub between: [*const c_char; 2],
}

#[repr(C)]
pub struct WobbleEvents {
    pub count: usize,
    pub items: *const *const WobbleEvent,
}

fn texts(all: &[String], store: &Store) -> *const WobbleTexts {
    let items: Vec<_> = all.iter().map(|text| store.text(text)).collect();
    store.one(WobbleTexts { count: all.len(), items: store.array(&items) })
}

fn event(event: &Event, store: &Store) -> WobbleEvent {
    let kind = match event.kind {
        EventKind::Begin => WobbleEventKind::WobbleEventBegin,
        EventKind::End => WobbleEventKind::WobbleEventEnd,
        EventKind::Tear => WobbleEventKind::WobbleEventTear,
        EventKind::Cut => WobbleEventKind::WobbleEventCut,
        other => unreachable!("wobble.h has no event like {other:?}"),
    };
    WobbleEvent { time: event.time, kind, between: event.between.each_ref().map(|name| store.text(name)) }
}

/// The clock, and what else is known with no wait.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_info(
    simulation: WobbleSimulation,
    info: Option<&mut MaybeUninit<*const WobbleInfo>>,
) -> WobbleStatus {
    boundary(|| {
        let info = output("info", info)?;
        info.write(simulation.ask(|it, answers| {
            let store = answers.info.renew();
            Ok(store.one(WobbleInfo {
                time: it.time(),
                frame: it.frame(),
                frame_time: it.frame_time(),
                substeps: it.substeps(),
                mesh_version: it.mesh_version(),
                frozen: texts(&it.frozen(), store),
            }))
        })?);
        Ok(())
    })
}

/// The events since the last call, oldest first.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_take_events(
    simulation: WobbleSimulation,
    events: Option<&mut MaybeUninit<*const WobbleEvents>>,
) -> WobbleStatus {
    boundary(|| {
        let events = output("events", events)?;
        events.write(simulation.ask(|it, answers| {
            let (all, store) = (it.take_events(), answers.events.renew());
            Ok(store.one(WobbleEvents { count: all.len(), items: store.list(&all, event) }))
        })?);
        Ok(())
    })
}

/// The warnings since the last call, each with its remedy. Log them.
#[unsafe(no_mangle)]
pub extern "C" fn wobble_take_warnings(
    simulation: WobbleSimulation,
    warnings: Option<&mut MaybeUninit<*const WobbleTexts>>,
) -> WobbleStatus {
    boundary(|| {
        let warnings = output("warnings", warnings)?;
        warnings.write(simulation.ask(|it, answers| Ok(texts(&it.take_warnings(), answers.warnings.renew())))?);
        Ok(())
    })
}

/// The mean force of a frame's contacts on the body, skin or collider with this name, N, and their torque about a
/// point, N m.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wobble_force_on(
    simulation: WobbleSimulation,
    name: *const c_char,
    about: WobbleVec3,
    force: Option<&mut MaybeUninit<WobbleVec3>>,
    torque: Option<&mut MaybeUninit<WobbleVec3>>,
) -> WobbleStatus {
    boundary(|| {
        let force = output("force", force)?;
        let torque = output("torque", torque)?;
        let (name, about) = (unsafe { text("name", name) }?, about.checked("about")?);
        let unmeasured = || Error::Input("forces are not being measured; start with WOBBLE_MEASURE_FORCES".into());
        let sums =
            simulation.with(|it| it.contact_forces().ok_or_else(unmeasured).and_then(|_| it.force_on(name, about)))?;
        force.write(sums.0.into());
        torque.write(sums.1.into());
        Ok(())
    })
}
