//! Changing, moving, pushing and grabbing what is in the world.

use glam::{DQuat, DVec3};

use super::engine::Simulation;
use super::paths::{Address, check, check_pose, transform_to};
use super::snapshot::Hit;
use crate::def::{BodyId, BodySetting, ColliderId, FASTEST, Form, PoseSetting, Reference, angles_of};
use crate::scene::join_path;
use crate::world::{Body, Nudge, Setting, Thing, When};
use crate::{Error, Result};

/// The hand goes no further than this along any axis, m, however the cursor's ray grazes its plane.
const MAX_REACH: f64 = 1e7;

fn refuse_worn(body: &Body, remedy: &str) -> Result<()> {
    body.wearer().map_or(Ok(()), |_| Err(Error::Input(format!("\"{}\" is worn by a character; {remedy}", body.name))))
}

impl Simulation {
    /// Changes a number that a track could animate, such as `"cube.material.young"`. It takes the
    /// place of any track.
    pub fn set(&mut self, path: &str, value: f64) -> Result<()> {
        let address = self.director.address(path)?;
        let value = match address.form() {
            Form::Number(..) => DVec3::X * value,
            Form::Angles if self.world().def.is_flat() => DVec3::Z * value,
            _ => return Err(Error::Input(format!("{path} is a vector; give one, in Rust with `set_vector`"))),
        };
        self.director.set_all(&[(path, address, value)])
    }

    /// Changes a vector that a track could animate, such as `"world.wind"`, or the `position` or
    /// `rotation` of a collider or pin. Those move there steadily during the next frame.
    pub fn set_vector(&mut self, path: &str, value: DVec3) -> Result<()> {
        let address = self.director.address(path)?;
        if let Form::Number(..) = address.form() {
            return Err(Error::Input(format!("{path} is one number; give that, in Rust with `set`")));
        }
        self.director.set_all(&[(path, address, value)])
    }

    /// A collider's position and rotation in the world, with its tracks and parents applied.
    pub fn pose(&self, collider: &str) -> Result<(DVec3, DQuat)> {
        let pose = self.world().collider_pose(self.find_collider(&collider.into())?, When::Next);
        let (_, rotation, position) = pose.to_scale_rotation_translation();
        Ok((position, rotation))
    }

    /// Sets both the `position` and the `rotation` of the collider or pin with this name, which
    /// moves there steadily during the next frame. As in a scene file, a collider's pose is
    /// relative to its parent, and a pin's to where it started.
    pub fn set_pose(&mut self, name: &str, position: DVec3, rotation: DQuat) -> Result<()> {
        let address = |setting: PoseSetting| self.director.address(&join_path(&[name, setting.key()]));
        let addresses = [address(PoseSetting::Position)?, address(PoseSetting::Rotation)?];
        self.set_both(addresses, position, rotation)
    }

    fn set_both(&mut self, [at, turned]: [Address; 2], position: DVec3, rotation: DQuat) -> Result<()> {
        let angles = angles_of(rotation, self.world().def.is_flat());
        self.director.set_all(&[("the position", at, position), ("the rotation", turned, angles)])
    }

    /// As [`set_pose`](Self::set_pose), for a collider by its id or name.
    pub fn move_collider(
        &mut self,
        collider: impl Into<Reference<ColliderId>>,
        position: DVec3,
        rotation: DQuat,
    ) -> Result<()> {
        let id = self.find_collider(&collider.into())?;
        self.set_both(PoseSetting::ALL.map(|part| Address::Own(Setting::Collider(id, part))), position, rotation)
    }

    /// As [`set_pose`](Self::set_pose), for one of a body's `pins`, counted from 0.
    pub fn move_pin(
        &mut self,
        body: impl Into<Reference<BodyId>>,
        pin: usize,
        position: DVec3,
        rotation: DQuat,
    ) -> Result<()> {
        let body = self.find_body(&body.into())?;
        refuse_worn(body, "its pins follow the skeleton, so move that")?;
        if pin >= body.pins.len() {
            return Err(Error::Input(format!(
                "there is no pin {pin}: \"{}\" has {}, counted from 0",
                body.name,
                body.pins.len()
            )));
        }
        let addresses = PoseSetting::ALL.map(|part| Address::Own(Setting::Body(body.id, BodySetting::Pin(pin, part))));
        self.set_both(addresses, position, rotation)
    }

    /// As [`move_collider`](Self::move_collider), but it is there at once and has hit nothing on the way. What a
    /// character wears joins it as the next frame starts, with its folds and their motion as they were.
    pub fn teleport_collider(
        &mut self,
        collider: impl Into<Reference<ColliderId>>,
        position: DVec3,
        rotation: DQuat,
    ) -> Result<()> {
        let id = self.find_collider(&collider.into())?;
        self.move_collider(id, position, rotation)?;
        self.director.world.arrive(&[Thing::Collider(id)].into());
        Ok(())
    }

    /// Puts a body where its description would with this `position` and `rotation`: at once, in its rest
    /// shape, and still. Its pins go with it, and its attachments keep hold. That also mends a
    /// [`frozen`](Self::frozen) body.
    pub fn teleport(&mut self, body: impl Into<Reference<BodyId>>, position: DVec3, rotation: DQuat) -> Result<()> {
        let (body, flat) = (self.find_body(&body.into())?, self.world().def.is_flat());
        refuse_worn(body, "teleport its character, or use `reset_character`")?;
        check_pose(&body.name, position, rotation, flat)?;
        let (id, transform) = (body.id, transform_to(&body.cooked.def, position, rotation, flat));
        self.director.world.teleport(id, transform);
        Ok(())
    }

    /// Replaces all of a body's motion with a velocity, m/s, and a spin about its centre of mass, degrees
    /// a second. Earlier pushes are dropped.
    pub fn set_velocity(&mut self, body: impl Into<Reference<BodyId>>, velocity: DVec3, spin: DVec3) -> Result<()> {
        let (body, flat) = (self.find_body(&body.into())?, self.world().def.is_flat());
        check(&format!("the velocity of \"{}\"", body.name), Form::Vector(FASTEST), velocity, flat)?;
        check(&format!("the spin of \"{}\"", body.name), Form::Angles, spin, flat)?;
        let (id, motion) = (body.id, Nudge::to_motion(velocity, spin.map(f64::to_radians)));
        self.director.world.nudge(id, |nudge| *nudge = motion);
        Ok(())
    }

    /// Gives a whole body an impulse, N·s, at the start of the next frame.
    pub fn push(&mut self, body: &str, impulse: DVec3) -> Result<()> {
        self.give_impulse(&body.into(), impulse, None)
    }

    /// Gives a body an impulse, N·s, at a point in the world, at the start of the next frame. It sets off
    /// and turns as a rigid body would, and is not dented. With no point, it is pushed at its centre of mass.
    pub fn push_at(
        &mut self,
        body: impl Into<Reference<BodyId>>,
        impulse: DVec3,
        point: impl Into<Option<DVec3>>,
    ) -> Result<()> {
        let (point, flat) = (point.into(), self.world().def.is_flat());
        check("the impulse", Form::Vector(f64::MAX), impulse, flat)?;
        check("the point of a push", PoseSetting::Position.form(), point.unwrap_or_default(), flat)?;
        self.give_impulse(&body.into(), impulse, point)
    }

    fn give_impulse(&mut self, body: &Reference<BodyId>, impulse: DVec3, point: Option<DVec3>) -> Result<()> {
        let body = self.find_body(body)?;
        let (id, change) = (body.id, impulse * body.material.stiffness.inverse_mass_scale / body.cooked.shape.mass);
        if !change.as_vec3().is_finite() {
            return Err(Error::Input(format!("the impulse on \"{}\" is {impulse}; give a finite one", body.name)));
        }
        self.director.world.nudge(id, |nudge| nudge.push(change, point));
        Ok(())
    }

    #[doc(hidden)]
    pub async fn grab_async(&mut self, hit: &Hit) -> Result<()> {
        let state = self
            .with_reading(|this, reading| {
                let resident = &this.world().body(hit.id)?.resident;
                let turning = resident.is_rigid().then(|| reading.turning(resident.particles().start));
                Some((reading.positions(resident.slot.start, &resident.particles()), turning))
            })
            .await?;
        let absent = || Error::Input("the hit is on a body that this scene does not have; cast the ray again".into());
        match state.ok_or_else(absent)? {
            (center, Some((axes, _))) => {
                self.director.world.grab_rigid(hit.id, (axes.inverse() * (hit.point - center[0])).as_vec3(), hit.point);
            }
            (positions, None) => self.director.world.grab(hit.id, &positions, hit.point),
        }
        Ok(())
    }

    /// Pulls what was grabbed towards a point, with no more force than the body can take.
    pub fn drag_to(&mut self, point: DVec3) {
        if point.is_finite() {
            self.director.world.drag_to(point.clamp(DVec3::splat(-MAX_REACH), DVec3::splat(MAX_REACH)));
        }
    }

    /// Lets go of what was grabbed.
    pub fn release(&mut self) {
        self.director.world.let_go();
    }

    /// Makes the grabbed point stay where it is let go, or undoes that.
    pub(crate) fn toggle_pin(&mut self) {
        self.director.world.toggle_pin();
    }

    /// Tells the blobs that have `follow_cursor` where to go.
    pub fn set_cursor(&mut self, point: Option<DVec3>) {
        self.director.world.set_cursor(point.filter(|point| point.is_finite()));
    }
}
