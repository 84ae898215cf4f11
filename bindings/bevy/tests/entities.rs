//! The plugin in an app that draws nothing.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_wobble::prelude::*;
use bevy_wobble::wobble::Detail;

#[derive(Resource, Default)]
struct Heard(Vec<WobbleEvent>);

struct Game(App);

impl Game {
    fn new() -> Self {
        let (mut app, mut plugin) = (App::new(), WobblePlugin::default());
        plugin.setup.every_feature = false;
        app.add_plugins((MinimalPlugins, TransformPlugin, plugin))
            .init_resource::<Assets<Mesh>>()
            .init_resource::<Heard>()
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 60.0)))
            .add_systems(Update, |mut new: MessageReader<WobbleEvent>, mut heard: ResMut<Heard>| {
                heard.0.extend(new.read().cloned())
            });
        app.finish();
        Self(app)
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.0.world_mut().spawn(bundle).id()
    }

    /// With sides of 0.2 m, from a mesh of twice that.
    fn cube(&mut self, height: f32) -> Entity {
        let mesh = Mesh3d(self.0.world_mut().resource_mut::<Assets<Mesh>>().add(Cuboid::from_length(0.4)));
        let body = SoftBody::new(Preset::Gummy).with(|def| def.resolution = Some(3));
        self.spawn((mesh, body, Transform::from_xyz(0.0, height, 0.0).with_scale(Vec3::splat(0.5))))
    }

    fn run(&mut self, updates: u32) {
        (0..updates).for_each(|_| self.0.update());
    }

    fn place(&mut self, entity: Entity) -> Mut<'_, Vec3> {
        self.0.world_mut().get_mut::<Transform>(entity).unwrap().map_unchanged(|it| &mut it.translation)
    }

    fn wobble(&mut self) -> Mut<'_, Wobble> {
        self.0.world_mut().resource_mut()
    }

    fn has_heard(&self, kind: EventKind, entities: [Entity; 2]) -> bool {
        self.0.world().resource::<Heard>().0.iter().any(|it| it.kind == kind && it.entities == entities.map(Some))
    }
}

#[test]
fn a_mesh_lands_rides_a_collider_and_goes_with_its_entity() {
    let mut game = Game::new();
    let (floor, cube) = (game.spawn(Collider::new(Shape::Plane)), game.cube(0.2));
    game.run(60);
    assert!((game.place(cube).y - 0.1).abs() < 0.01, "{}", *game.place(cube));
    assert!(game.has_heard(EventKind::Begin, [cube, floor]));

    for _ in 0..40 {
        game.place(floor).y += 0.005;
        game.run(1);
    }
    game.run(30);
    assert!((game.place(cube).y - 0.3).abs() < 0.01, "{}", *game.place(cube));

    game.0.world_mut().resource_mut::<Heard>().0.clear();
    game.0.world_mut().despawn(cube);
    game.run(3);
    assert!(game.has_heard(EventKind::End, [cube, floor]));
    assert!(game.wobble().read(Detail::Summary).unwrap().bodies.is_empty());
}

#[test]
fn a_pin_carries_a_body_until_it_is_despawned() {
    let mut game = Game::new();
    let cube = game.cube(1.0);
    let pin = game.spawn((Pin::near(cube, Vec3::new(0.2, 0.01, 0.2)), Transform::from_xyz(0.0, 1.1, 0.0)));
    for _ in 0..50 {
        game.run(1);
        game.place(pin).x += 0.01;
    }
    game.run(40);
    assert!(game.place(cube).distance(Vec3::new(0.5, 1.0, 0.0)) < 0.03, "{}", *game.place(cube));
    game.0.world_mut().despawn(pin);
    game.run(30);
    assert!(game.place(cube).y < 0.2);
}

#[test]
fn a_new_transform_teleports_and_a_restore_leaves_no_ghost() {
    let mut game = Game::new();
    let (kept, gone) = (game.cube(1.0), game.cube(2.0));
    game.run(5);
    let saved = game.wobble().save().unwrap();
    *game.place(kept) = Vec3::new(3.0, 0.0, 0.0);
    game.0.world_mut().despawn(gone);
    let later = game.cube(5.0);
    game.run(3);
    assert!(game.place(kept).distance(Vec3::new(3.0, 0.0, 0.0)) < 0.02, "{}", *game.place(kept));

    game.wobble().restore(&saved).unwrap();
    game.run(3);
    assert!(game.place(kept).distance(Vec3::Y) < 0.1, "{}", *game.place(kept));
    let ids: Vec<_> = game.wobble().read(Detail::Summary).unwrap().bodies.iter().map(|body| Some(body.id)).collect();
    assert_eq!(ids, [kept, later].map(|entity| game.wobble().body(entity)));
}

#[test]
fn a_body_that_is_refused_stops_nothing_and_is_tried_again_when_it_changes() {
    let mut game = Game::new();
    let ball = game.spawn(SoftBody::shaped(Shape::Sphere(-1.0), Preset::Jelly).with(|def| def.resolution = Some(3)));
    game.run(2);
    assert_eq!(game.wobble().body(ball), None);
    game.0.world_mut().get_mut::<SoftBody>(ball).unwrap().def.placement.shape = Shape::Sphere(0.1);
    game.run(1);
    assert!(game.wobble().body(ball).is_some());
}
