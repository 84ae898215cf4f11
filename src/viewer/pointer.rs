//! The mouse over the scene: picking, grabbing, cutting, dragging the gizmo, orbiting, panning and zooming.

use egui::{Painter, PointerButton};
use glam::{DVec2, DVec3};

use super::gizmo::{self, Handle};
use super::movable::Movable;
use super::player::Player;
use super::timeline::Action;
use super::{navigation, picking};
use crate::Result;
use crate::def::Blade;
use crate::scene::Edit;
use crate::simulation::Hit;

/// A press is a click if the pointer never gets further from it than this, in points.
const CLICK_SLOP: f64 = 3.0;
/// The same for a finger, which rolls.
const TAP_SLOP: f64 = 8.0;
/// A blade reaches this many times as far as what the camera looks at.
const BLADE_REACH: f64 = 100.0;

enum Drag {
    Orbit,
    Pan,
    /// Draws the stroke of a blade from this place, in points.
    Slash(DVec2),
    /// Holds a body at the depth where it was hit. The point that is held lies at `offset` from the hit's particle.
    Grab {
        hit: Hit,
        offset: DVec3,
    },
    /// Holds a handle of the gizmo, as that was at the press, and has reached `from` then.
    Move {
        movable: Box<Movable>,
        handle: Handle,
        from: DVec3,
        written: DVec3,
    },
}

#[derive(Default)]
pub struct Pointer {
    /// In pixels; `None` while it is outside the window.
    pub position: Option<DVec2>,
    /// Whether it is a finger.
    pub is_touch: bool,
    drag: Option<(PointerButton, Drag)>,
    /// Where the button went down, in points, for as long as that may be a click.
    click: Option<DVec2>,
    /// What a drag of the gizmo has come to, until it is taken.
    edit: Option<Edit>,
}

impl Pointer {
    pub fn is_grabbing(&self) -> bool {
        matches!(self.drag, Some((_, Drag::Grab { .. })))
    }

    pub fn is_moving(&self) -> bool {
        matches!(self.drag, Some((_, Drag::Move { .. })))
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn take_edit(&mut self) -> Option<Edit> {
        self.edit.take()
    }

    /// Starts the stroke of a blade, which cuts when the button is let go.
    pub fn start_slash(&mut self, player: &Player) {
        if let Some(place) = self.place(player).filter(|_| self.drag.is_none()) {
            (self.drag, self.click) = (Some((PointerButton::Primary, Drag::Slash(place))), Some(place));
        }
    }

    /// A paused body cannot follow the hand, so with `can_grab` off a drag on it turns the view.
    pub async fn press(&mut self, player: &mut Player, button: PointerButton, can_grab: bool) -> Result<()> {
        let Some(place) = self.place(player).filter(|_| self.drag.is_none()) else {
            return Ok(());
        };
        let drag = match button {
            PointerButton::Primary => match take_handle(player, place) {
                Some(drag) => Some(drag),
                None if can_grab => grab(player, place).await?,
                None => None,
            },
            PointerButton::Secondary | PointerButton::Middle => Some(Drag::Pan),
            _ => return Ok(()),
        };
        self.click = Some(place).filter(|_| button == PointerButton::Primary);
        self.drag =
            Some((button, drag.unwrap_or(if player.camera.height.is_none() { Drag::Orbit } else { Drag::Pan })));
        Ok(())
    }

    /// Ends the drag that `button` began. If it was only a click, that picks what is under it, or unpicks it if it
    /// was picked already: a floor may leave no empty place to click on.
    pub async fn release(&mut self, player: &mut Player, button: PointerButton, shows_sensors: bool) -> Result<()> {
        let Some((_, drag)) = self.drag.as_ref().filter(|(held, _)| *held == button) else { return Ok(()) };
        match (drag, self.click) {
            (Drag::Orbit | Drag::Pan, Some(place)) => {
                let ray = player.viewport().ray(place);
                let name = picking::pick(&mut player.take.simulation, ray, shows_sensors).await?;
                player.pick(name.filter(|name| player.picked().is_none_or(|(picked, _)| picked != name)));
            }
            (Drag::Grab { hit, .. }, Some(_)) => {
                player.pick(player.take.simulation.body_name(hit.id).map(String::from))
            }
            (&Drag::Slash(from), None) => {
                self.drag = None;
                let blade =
                    self.place(player).filter(|to| to.distance(from) > CLICK_SLOP).map(|to| blade(player, [from, to]));
                if let Some(blade) = blade {
                    player.take.act(Action::Cut(blade)).await?;
                }
            }
            _ => {}
        }
        self.let_go(player).await
    }

    /// Ends any drag.
    pub async fn let_go(&mut self, player: &mut Player) -> Result<()> {
        match self.drag.take() {
            Some((_, Drag::Grab { .. })) => player.take.act(Action::Release).await,
            _ => Ok(()),
        }
    }

    pub fn move_to(&mut self, player: &mut Player, pixel: DVec2) {
        let before = self.place(player);
        self.position = Some(pixel);
        let Some((before, now)) = before.zip(self.place(player)) else { return };
        let slop = if self.is_touch { TAP_SLOP } else { CLICK_SLOP };
        self.click.take_if(|click| click.distance(now) > slop);
        let (view, aspect) = (player.viewport(), player.aspect());
        let moved = view.on_screen(now) - view.on_screen(before);
        match &self.drag {
            Some((_, Drag::Orbit)) => navigation::orbit(&mut player.camera, moved, aspect),
            Some((_, Drag::Pan)) => navigation::pan(&mut player.camera, moved, aspect),
            Some((_, Drag::Move { movable, handle, from, written })) if self.click.is_none() => {
                let Some(to) = movable.gizmo.reach(&view, *handle, now) else { return };
                let motion = movable.gizmo.motion(&view, *handle, *from, to);
                self.edit = Some(movable.edit(motion, *written, view.point_size(movable.gizmo.center)));
            }
            _ => {}
        }
    }

    /// `notches` is positive towards the scene.
    pub fn zoom(&self, player: &mut Player, notches: f64) {
        let cursor = self.place(player).map(|place| player.viewport().on_screen(place)).unwrap_or_default();
        let aspect = player.aspect();
        navigation::zoom(&mut player.camera, 0.88f64.powf(notches), cursor, aspect);
    }

    /// Tells the simulation where the hand is, before it steps.
    pub async fn steer(&self, player: &mut Player) -> Result<()> {
        if let Some(hand) = self.hand(player) {
            player.take.act(Action::DragTo(hand)).await?;
        }
        if player.scene().bodies.iter().any(|body| body.follow_cursor) {
            let screen = self.place(player).map(|place| player.viewport().on_screen(place));
            let in_view = screen.filter(|screen| screen.abs().max_element() <= 1.0);
            let cursor = in_view.map(|screen| navigation::point_at(&player.camera, screen, player.aspect()));
            player.take.act(Action::Cursor(cursor)).await?;
        }
        Ok(())
    }

    /// Where the point of a body that is held is now. It waits for the GPU.
    pub async fn held_point(&self, player: &mut Player) -> Result<Option<DVec3>> {
        let Some((_, Drag::Grab { hit, offset })) = &self.drag else { return Ok(None) };
        Ok(player.take.simulation.read_particle(hit.id, hit.particle).await?.map(|particle| particle + offset))
    }

    /// Paints the gizmo, and the pull on the point that is `held`.
    pub fn paint(&self, painter: &Painter, player: &Player, held: Option<DVec3>) {
        let (view, place) = (player.viewport(), self.place(player));
        if let Some(Movable { gizmo, .. }) = &player.movable {
            let hot = match &self.drag {
                Some((_, Drag::Move { handle, .. })) => Some(*handle),
                Some(_) => None,
                None => place.and_then(|place| gizmo.handle_at(&view, place)),
            };
            gizmo.paint(painter, &view, hot);
        }
        if let (Some((_, Drag::Slash(from))), Some(to)) = (&self.drag, place) {
            gizmo::paint_pull(painter, *from, to);
        }
        if let Some((held, hand)) = held.and_then(|held| view.project(held)).zip(place) {
            gizmo::paint_pull(painter, held, hand);
        }
    }

    fn hand(&self, player: &Player) -> Option<DVec3> {
        let Some((_, Drag::Grab { hit, .. })) = &self.drag else { return None };
        player.viewport().on_plane(self.place(player)?, hit.point, player.camera.axes()[2])
    }

    /// In points.
    fn place(&self, player: &Player) -> Option<DVec2> {
        Some(self.position? / player.pixels_per_point)
    }
}

/// All that lies under a line in the picture.
fn blade(player: &Player, line: [DVec2; 2]) -> Blade {
    let [(eye, from), (_, to)] = line.map(|place| player.viewport().ray(place));
    let reach = BLADE_REACH * player.camera.distance();
    Blade::new([eye, eye + from * reach, eye + to * reach])
}

fn take_handle(player: &Player, place: DVec2) -> Option<Drag> {
    let (movable, view) = (player.movable.as_ref()?, player.viewport());
    let handle = movable.gizmo.handle_at(&view, place)?;
    let from = movable.gizmo.reach(&view, handle, place)?;
    let written = player.scene().placement(player.picked()?.1).position;
    Some(Drag::Move { movable: Box::new(movable.clone()), handle, from, written })
}

async fn grab(player: &mut Player, place: DVec2) -> Result<Option<Drag>> {
    // A hit holds only for the scene that it was found in.
    player.carry_on().await?;
    let (origin, direction) = player.viewport().ray(place);
    let simulation = &mut player.take.simulation;
    let Some(hit) = simulation.cast_ray_async(origin, direction).await? else { return Ok(None) };
    let offset =
        simulation.read_particle(hit.id, hit.particle).await?.map_or(DVec3::ZERO, |particle| hit.point - particle);
    if let Some(name) = simulation.body_name(hit.id).map(String::from) {
        player.select(name);
    }
    player.take.act(Action::Grab(hit)).await?;
    Ok(Some(Drag::Grab { hit, offset }))
}
