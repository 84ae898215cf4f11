//! The side panel: the gallery, the views, figures, the scene's things and values, and saving.

use egui::{Button, CollapsingHeader, ComboBox, Frame, Id, Panel, RichText, ScrollArea, Ui, UiBuilder};

use super::Source;
use super::catalog::{self, Addition, Role};
use super::clock::Clock;
use super::commands::{Command, VIEWS};
use super::inspector::Inspector;
use super::player::Player;
use super::sliders::{self, Scale};
use super::theme::{self, IN_BROWSER, faint, short};
use super::{clips, cutting, plots};
use crate::render::Views;
use crate::scene::{Edit, Item, gallery};

/// In points.
const WIDTH: f32 = 310.0;
/// Of a button in the lower half of a window, which is most likely a phone's.
const FINGER_HEIGHT: f32 = 28.0;
/// More bodies and colliders than this are chosen from a list.
const MAX_BUTTONS: usize = 9;

/// The pixels that the panel leaves of a window. It is at the right, or in the lower half of a narrow and upright one.
pub fn room_beside([width, height]: [u32; 2], pixels_per_point: f32) -> [u32; 2] {
    let panel = (WIDTH * pixels_per_point) as u32;
    if 2 * width > 3 * panel {
        [width - panel, height]
    } else if width >= panel && height > width {
        [width, height / 2]
    } else {
        [width, height]
    }
}

/// Whatever is clicked or changed goes to `asked`.
pub fn show(ui: &mut Ui, player: &Player, (clock, views): (&mut Clock, Views), asked: &mut Vec<Command>) {
    let frame = Frame::new().fill(theme::PANEL).inner_margin(10);
    let below = ui.available_height() - player.view_size[1] as f32 / ui.pixels_per_point();
    let is_below = below > 1.0;
    let panel =
        if is_below { Panel::bottom("low panel").exact_size(below) } else { Panel::right("panel").exact_size(WIDTH) };
    let panel = panel.resizable(false).show_separator_line(false);
    let mut edits = Vec::new();
    panel.frame(frame).show(ui, |ui| {
        if is_below {
            let spacing = ui.spacing_mut();
            spacing.interact_size.y = FINGER_HEIGHT;
            spacing.item_spacing.y *= 2.0;
        }
        let foot = Frame::new().inner_margin(egui::Margin { top: 8, ..Default::default() });
        Panel::bottom("saving").frame(foot).show(ui, |ui| saving(ui, player, asked));
        if !is_below {
            head(ui, player, (clock, views), asked);
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().indent = 14.0;
            // The scroll bar floats over this edge.
            ui.set_max_width(ui.available_width() - 8.0);
            // Down there it would leave no room for the rest.
            if is_below {
                head(ui, player, (clock, views), asked);
            }
            section(ui, "objects", "Objects".into(), true, |ui| objects(ui, player, asked, &mut edits));
            section(ui, "world", "World".into(), false, |ui| {
                time_scale(ui, clock);
                Inspector::new(player, "world", &mut edits).world(ui);
            });
            section(ui, "stage", "Stage".into(), false, |ui| Inspector::new(player, "stage", &mut edits).stage(ui));
            // Below the sliders, which would otherwise move under the mouse as a drag brings a warning.
            if !player.warnings.is_empty() {
                let title = RichText::new(format!("Warnings ({})", player.warnings.len())).color(theme::WARNING);
                section(ui, "warnings", title, true, |ui| {
                    player.warnings.iter().for_each(|warning| drop(ui.small(warning)));
                });
            }
            let scene = player.scene();
            let has_sensor = scene.colliders.iter().any(|it| it.sensor) || scene.skins.iter().any(|it| it.sensor);
            section(ui, if has_sensor { "sensor events" } else { "events" }, "Events".into(), has_sensor, |ui| {
                events(ui, player)
            });
            section(ui, "plots", "Plots".into(), true, |ui| plots::show(ui, player));
        });
    });
    asked.extend(edits.into_iter().map(Command::Edit));
}

fn head(ui: &mut Ui, player: &Player, (clock, views): (&Clock, Views), asked: &mut Vec<Command>) {
    if !IN_BROWSER {
        choose_scene(ui, player, asked);
    }
    clips::offer(ui, player, asked);
    transport(ui, clock, asked);
    choose_views(ui, views, asked);
    if !player.scene().world.is_flat() && (views.springs || views.cut.is_some()) {
        cutting::show(ui, player, views.cut, asked);
    }
    figures(ui, player, clock);
    ui.separator();
}

fn section(ui: &mut Ui, id: &str, title: RichText, open: bool, add: impl FnOnce(&mut Ui)) {
    // The ids of its controls must not depend on what comes before it, or a drag would end as that changes.
    ui.scope_builder(UiBuilder::new().scope_id(Id::unique(id)), |ui| {
        CollapsingHeader::new(title.size(14.0)).id_salt(id).default_open(open).show_unindented(ui, add);
    });
    ui.add_space(2.0);
}

fn choose_scene(ui: &mut Ui, player: &Player, asked: &mut Vec<Command>) {
    ui.horizontal(|ui| {
        ui.menu_button("File", |ui| file_menu(ui, player, asked));
        ui.label(faint("Gallery"));
        let list = ComboBox::from_id_salt("gallery").width(ui.available_width()).height(600.0).truncate();
        list.selected_text(player.source.name()).show_ui(ui, |ui| {
            for example in gallery::examples() {
                let entry = ui.selectable_label(example.name == player.source.name(), example.name);
                if entry.on_hover_text(example.description()).clicked() {
                    asked.push(Command::Open(Source::Gallery(example.name)));
                }
            }
        });
    });
}

fn file_menu(ui: &mut Ui, player: &Player, asked: &mut Vec<Command>) {
    let empty = |is_flat| Command::Open(Source::Empty { is_flat, overrides: Vec::new() });
    let entries = [
        ("New scene", "", true, empty(false)),
        ("New flat scene", "", true, empty(true)),
        ("Open…", "Ctrl+O", true, Command::AskForFile(Role::Body)),
        ("Save", "Ctrl+S", true, Command::Save),
        ("Save as…", "Ctrl+Shift+S", true, Command::AskWhereToSave),
        ("Revert", "", player.take.document.is_unsaved(), Command::Revert),
        ("Screenshot", "S", true, Command::Screenshot),
    ];
    for (name, key, is_enabled, command) in entries {
        if ui.add_enabled(is_enabled, Button::new(name).shortcut_text(key)).clicked() {
            asked.push(command);
        }
    }
}

fn transport(ui: &mut Ui, clock: &Clock, asked: &mut Vec<Command>) {
    let buttons = [
        (if clock.paused { "Play" } else { "Pause" }, "Space", Command::TogglePause),
        ("Step", "Right arrow", Command::Step),
        ("Reset", "R", Command::Reset),
        ("Frame", "F", Command::FrameBodies),
    ];
    let width = (ui.available_width() - 3.0 * ui.spacing().item_spacing.x) / 4.0;
    ui.horizontal(|ui| {
        for (name, key, command) in buttons {
            if ui.add_sized([width, 22.0], Button::new(name)).on_hover_text(key).clicked() {
                asked.push(command);
            }
        }
    });
}

fn choose_views(ui: &mut Ui, mut views: Views, asked: &mut Vec<Command>) {
    ui.horizontal_wrapped(|ui| {
        for (index, (name, switch)) in VIEWS.iter().enumerate() {
            let checkbox = ui.checkbox(switch(&mut views), *name);
            if checkbox.on_hover_text(format!("Key {}", index + 1)).changed() {
                asked.push(Command::ToggleView(index));
            }
        }
    });
}

fn objects(ui: &mut Ui, player: &Player, asked: &mut Vec<Command>, edits: &mut Vec<Edit>) {
    let (scene, selection) = (player.scene(), player.selection());
    ui.horizontal(|ui| {
        add_menu(ui, "Add body", Role::Body, player, asked);
        add_menu(ui, "Add collider", Role::Collider, player, asked);
        let delete = ui.add_enabled(selection.is_some(), Button::new("Delete"));
        if let Some((_, item)) = selection.filter(|_| delete.clicked()) {
            edits.push(Edit::Delete(scene.name_of(item).into()));
        }
    });
    choose_object(ui, player, asked);
    let Some((name, item)) = selection else {
        ui.label(faint("The scene has no bodies yet."));
        return;
    };
    ui.add(egui::Label::new(faint(describe(player, name, item))).truncate());
    let owner = scene.name_of(item);
    let mut inspector = Inspector::new(player, owner, edits);
    // A number that is being typed must not go to the next thing that is selected.
    ui.scope_builder(UiBuilder::new().scope_id(Id::unique(("inspector", owner))), |ui| inspector.physics(ui, item));
    // A collider has little else to show.
    let is_collider = matches!(item, Item::Collider(_));
    let mut part = |title: &str, add: fn(&mut Inspector, &mut Ui, Item)| {
        let header = CollapsingHeader::new(title).id_salt((title, is_collider)).default_open(is_collider);
        header.show_unindented(ui, |ui| {
            ui.scope_builder(UiBuilder::new().scope_id(Id::unique((title, owner))), |ui| add(&mut inspector, ui, item));
        });
    };
    part("Place and size", |inspector, ui, item| inspector.placement(ui, item));
    part("Look", |inspector, ui, item| inspector.look(ui, item));
}

fn add_menu(ui: &mut Ui, title: &str, role: Role, player: &Player, asked: &mut Vec<Command>) {
    let is_flat = player.scene().world.is_flat();
    ui.menu_button(title, |ui| {
        for template in catalog::templates(is_flat).iter().filter(|template| template.role == role) {
            if ui.button(template.title).clicked() {
                asked.push(Command::Add(Addition::Template(template)));
            }
        }
        if !is_flat && ui.button("Mesh file…").clicked() {
            asked.push(Command::AskForFile(role));
        }
    });
}

/// A choice among the scene's tables, since the copies of one share their values.
fn choose_object(ui: &mut Ui, player: &Player, asked: &mut Vec<Command>) {
    let (scene, selected) = (player.scene(), player.selection().map(|(_, item)| item));
    let items = (0..scene.bodies.len()).map(Item::Body).chain((0..scene.colliders.len()).map(Item::Collider));
    let choices = |ui: &mut Ui| {
        for item in items {
            if ui.selectable_label(selected == Some(item), scene.name_of(item)).clicked() {
                asked.push(Command::Pick(scene.name_of(item).into()));
            }
        }
    };
    if scene.bodies.len() + scene.colliders.len() <= MAX_BUTTONS {
        ui.horizontal_wrapped(choices);
    } else {
        let list = ComboBox::from_id_salt("objects").width(ui.available_width()).truncate();
        list.selected_text(selected.map_or("", |item| scene.name_of(item))).show_ui(ui, choices);
    }
}

/// `name` is that of the copy that is selected.
fn describe(player: &Player, name: &str, item: Item) -> String {
    let (scene, cooked) = (player.scene(), player.take.simulation.cooked());
    let (what, copies) = match (item, cooked.body_called(name)) {
        (Item::Body(entry), Some(body)) => {
            let (table, shape) = (&scene.bodies[entry], &body.new.cooked.shape);
            let mass = player.take.simulation.world().body(body.new.id).map_or(shape.mass, |body| body.mass());
            let counts = counts(shape.rest.len(), shape.spring_count);
            (format!("{}, {} kg, {counts}", table.kind().name(), short(mass)), table.count())
        }
        (Item::Body(_), None) => ("added after this moment".into(), 1),
        (Item::Collider(entry), _) => {
            let table = &scene.colliders[entry];
            let role = if table.sensor { "sensor" } else { "collider" };
            let what = table.character.as_ref().map(|character| format!("character, {}", character.mesh));
            (what.unwrap_or_else(|| format!("{role}, {}", table.placement.shape.name())), table.count())
        }
    };
    if copies > 1 { format!("{name} of {copies}: {what}") } else { what }
}

fn time_scale(ui: &mut Ui, clock: &mut Clock) {
    let slider = |ui: &mut Ui| sliders::slider(ui, &Scale::wide("×", 0.02..=4.0), clock.time_scale);
    if let Some(scale) = sliders::row(ui, "Time scale", false, slider) {
        clock.time_scale = scale.clamp(0.001, 100.0);
    }
}

fn counts(particles: usize, springs: usize) -> String {
    let ending = |count| if count == 1 { "" } else { "s" };
    format!("{particles} particle{}, {springs} spring{}", ending(particles), ending(springs))
}

fn events(ui: &mut Ui, player: &Player) {
    let events = player.take.history.events_until(player.take.simulation.time());
    if events.is_empty() {
        ui.label(faint("Nothing has touched yet."));
        return;
    }
    let row = ui.text_style_height(&egui::TextStyle::Body);
    let list = ScrollArea::vertical().id_salt("events").max_height(110.0).auto_shrink([false, true]);
    list.show_rows(ui, row, events.len(), |ui, rows| {
        for event in &events[rows] {
            ui.add(egui::Label::new(format!("{:.2} s   {}", event.time, event.told())).truncate());
        }
    });
}

fn figures(ui: &mut Ui, player: &Player, clock: &Clock) {
    let simulation = &player.take.simulation;
    let (particles, springs, substeps) =
        (simulation.world().particle_count(), simulation.world().spring_count(), simulation.substeps());
    let step = clock.step_cost.map_or(String::new(), |cost| format!("step {:.1} ms, ", 1e3 * cost));
    let (picture, adapter) = (1e3 * clock.picture_cost, &simulation.gpu().info.name);
    let lines = [
        format!("{}, {substeps} substeps", counts(particles, springs)),
        format!("{step}picture {picture:.1} ms, {adapter}"),
    ];
    for line in lines {
        ui.add(egui::Label::new(faint(line)).truncate());
    }
}

fn saving(ui: &mut Ui, player: &Player, asked: &mut Vec<Command>) {
    let document = &player.take.document;
    let keeping = match IN_BROWSER {
        true => ("Keep view", "Writes the camera into the scene's text", true, Command::KeepView),
        false => ("Save", "Writes the scene and the camera into the scene file (Ctrl+S)", true, Command::Save),
    };
    let buttons = [
        keeping,
        ("Undo", "Ctrl+Z", document.can_undo(), Command::Undo),
        ("Redo", "Ctrl+Y", document.can_redo(), Command::Redo),
    ];
    ui.horizontal(|ui| {
        for (name, hint, is_enabled, command) in buttons {
            if ui.add_enabled(is_enabled, Button::new(name)).on_hover_text(hint).clicked() {
                asked.push(command);
            }
        }
        if document.is_unsaved() && !IN_BROWSER {
            ui.colored_label(theme::WARNING, "unsaved edits");
        }
    });
}
