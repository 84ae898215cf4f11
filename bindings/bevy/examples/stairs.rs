//! Soft things tumble down a staircase, past a paddle and a flag that is waved. Space throws in another.
//!
//! With the name of a PNG as its argument, it saves a picture after a while and ends.

use std::time::Duration;

use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use bevy::time::TimeUpdateStrategy;
use bevy_wobble::prelude::*;

const BEAR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/meshes/gummy-bear.obj");
const PICTURE_AT: f64 = 0.62;

#[derive(Component)]
struct Paddle;

#[derive(Component)]
struct Pole;

#[derive(Resource, Deref)]
struct Ring(Handle<Mesh>);

fn main() {
    let (mut app, picture) = (App::new(), std::env::args().nth(1));
    // A picture must not be taken before Bevy's shaders are ready.
    let renderer = RenderPlugin { synchronous_pipeline_compilation: picture.is_some(), ..default() };
    app.add_plugins((DefaultPlugins.set(renderer), WobblePlugin::default()))
        .insert_resource(ClearColor(Color::srgb(0.75, 0.82, 0.9)))
        .add_systems(Startup, (set_stage, drop_things, raise_flag))
        .add_systems(Update, (animate, throw, log_contacts));
    if let Some(path) = picture {
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 60.0)));
        app.add_systems(Update, move |commands: Commands, wobble: Res<Wobble>, is_taken: Local<bool>| {
            take_picture(commands, &wobble, is_taken, path.clone());
        });
    }
    app.run();
}

fn set_stage(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let eye = Transform::from_xyz(4.4, 2.3, 2.9).looking_at(Vec3::new(1.1, 1.05, -0.2), Vec3::Y);
    commands.spawn((Camera3d::default(), eye, AmbientLight { brightness: 500.0, ..default() }));
    let sun = DirectionalLight { illuminance: 4000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(2.5, 4.0, -0.5).looking_at(Vec3::ZERO, Vec3::Y)));

    let stone = MeshMaterial3d(materials.add(Color::srgb(0.72, 0.7, 0.66)));
    let floor = Mesh3d(meshes.add(Plane3d::default().mesh().size(60.0, 60.0)));
    let slate = MeshMaterial3d(materials.add(Color::srgb(0.42, 0.5, 0.6)));
    commands.spawn((Name::new("floor"), floor, slate, Collider::new(Shape::Plane)));
    let block = Mesh3d(meshes.add(Cuboid::from_length(1.0)));
    for step in 0..5 {
        let height = 1.25 - 0.25 * step as f32;
        let place =
            Transform::from_xyz(0.2 + 0.4 * step as f32, height / 2.0, 0.0).with_scale(Vec3::new(0.4, height, 2.4));
        let collider = Collider::new(Shape::Box([1.0; 3].into())).with(|def| def.contact.friction = 0.15);
        commands.spawn((Name::new("step"), block.clone(), stone.clone(), collider, place));
    }
    let paddle =
        (Mesh3d(meshes.add(Cuboid::new(1.2, 0.25, 0.08))), MeshMaterial3d(materials.add(Color::srgb(0.5, 0.3, 0.15))));
    commands.spawn((Name::new("paddle"), Paddle, paddle, Collider::mesh(), Transform::from_xyz(2.9, 0.15, 0.0)));
}

fn ring(mesh: &Handle<Mesh>, material: Handle<StandardMaterial>) -> impl Bundle {
    let body = SoftBody::new(Preset::Gummy).with(|def| def.velocity = [1.3, 0.0, 0.0].into());
    let place = Transform::from_xyz(0.3, 1.9, 0.6).with_rotation(Quat::from_rotation_x(1.3));
    (Name::new("ring"), Mesh3d(mesh.clone()), MeshMaterial3d(material), body, place)
}

fn drop_things(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let torus = meshes.add(Torus::new(0.12, 0.34));
    commands.spawn(ring(&torus, materials.add(Color::srgb(0.1, 0.65, 0.25))));
    commands.insert_resource(Ring(torus));

    let bear = SoftBody::shaped(Shape::Mesh(BEAR.into()), Preset::Gummy).with(|def| {
        def.placement.size = Some(0.8);
        def.velocity = [1.2, 0.0, 0.0].into();
    });
    let red = MeshMaterial3d(materials.add(Color::srgb(0.9, 0.1, 0.12)));
    commands.spawn((Name::new("bear"), bear, red, Transform::from_xyz(0.35, 1.9, -0.4)));
}

fn raise_flag(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let cloth =
        StandardMaterial { base_color: Color::srgb(1.0, 0.75, 0.1), double_sided: true, cull_mode: None, ..default() };
    let upright = Transform::from_xyz(2.2, 2.0, -1.6).with_rotation(Quat::from_rotation_x(90_f32.to_radians()));
    let sheet = SoftBody::shaped(Shape::Sheet([1.0, 0.6]), Preset::Cotton).with(|def| def.resolution = Some(20));
    let flag = commands.spawn((Name::new("flag"), sheet, MeshMaterial3d(materials.add(cloth)), upright)).id();

    let pole = (Mesh3d(meshes.add(Capsule3d::new(0.02, 1.1))), MeshMaterial3d(materials.add(Color::BLACK)));
    commands.spawn((Pole, pole, Pin::near(flag, Vec3::new(0.03, 0.4, 0.1)), Transform::from_xyz(1.7, 2.0, -1.6)));
}

fn animate(
    time: Res<Time>,
    mut paddle: Single<&mut Transform, With<Paddle>>,
    mut pole: Single<&mut Transform, (With<Pole>, Without<Paddle>)>,
) {
    paddle.rotate_y(1.5 * time.delta_secs());
    pole.translation.x = 1.7 - 0.6 * (1.0 - (2.0 * time.elapsed_secs()).cos());
}

fn throw(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    mesh: Res<Ring>,
    time: Res<Time>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    if keys.just_pressed(KeyCode::Space) {
        commands.spawn(ring(&mesh, materials.add(Color::hsl(100.0 * time.elapsed_secs() % 360.0, 0.8, 0.5))));
    }
}

fn log_contacts(mut contacts: MessageReader<WobbleEvent>, names: Query<&Name>) {
    for contact in contacts.read().filter(|contact| contact.kind == EventKind::Begin) {
        if let [Some(first), Some(second)] = contact.entities.map(|entity| names.get(entity?).ok()) {
            info!("{:.2} s: the {first} meets the {second}", contact.time);
        }
    }
}

fn take_picture(mut commands: Commands, wobble: &Wobble, mut is_taken: Local<bool>, path: String) {
    if wobble.time() >= PICTURE_AT && !std::mem::replace(&mut *is_taken, true) {
        let end = |_: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| _ = exit.write(AppExit::Success);
        commands.spawn(Screenshot::primary_window()).observe(save_to_disk(path)).observe(end);
    }
}
