//! `--probe FILE` writes what is on the screen, and where, as JSON. A test outside the process
//! reads it to click on things and to wait for the result.

use std::fs;
use std::path::PathBuf;

use bevy::diagnostic::FrameCount;
use bevy::ecs::resource::IsResource;
use bevy::input::gamepad::{
    GamepadConnection, GamepadConnectionEvent, RawGamepadAxisChangedEvent,
    RawGamepadButtonChangedEvent, RawGamepadEvent,
};
use bevy::prelude::*;
use bevy_egui::EguiContexts;
use serde_json::{Map, Value, json};

use super::ambiguities::own_ambiguities;
use super::debug::Inspector;
use crate::campaign::{Campaign, ReplayPlayer, RunConfig};
use crate::client::camera::{FreeCamera, ScreenProjection};
use crate::client::graphics::Quality;
use crate::client::input::{Device, Focus, Pointer, Prompts};
use crate::client::render::SceneMaterial;
use crate::client::session::FrameRate;
use crate::client::state::{Alert, Alerts, Menu, Screen};
use crate::client::widgets::{Tooltips, theme};
use crate::client::{battle, editor, overworld, widgets};
use crate::overworld::{Atlas, Journey};
use crate::site::{CurrentLevel, Site};
use crate::tactics::Battlefield;

/// The report lists no more units than this, because a whole horde would slow the frames that are
/// being timed.
const MAX_UNITS: usize = 120;
const MAX_CELLS: i32 = 800;

#[derive(Resource, Clone)]
pub(crate) struct ProbePlugin(pub PathBuf);

#[derive(Resource, Default, Deref, DerefMut)]
struct ProbeReport(Map<String, Value>);

impl Plugin for ProbePlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(self.clone())
            .init_resource::<ProbeReport>()
            .add_systems(
                Last,
                (
                    report_run,
                    report_window,
                    report_journey
                        .run_if(in_state(Screen::Overworld).and_then(resource_exists::<Journey>)),
                    report_battle
                        .run_if(in_state(Screen::Battle).and_then(resource_exists::<Battlefield>)),
                    editor::describe.pipe(report_editor).run_if(
                        in_state(Screen::Editor).and_then(resource_exists::<editor::Editor>),
                    ),
                    write,
                )
                    .chain()
                    .after(widgets::collect_buttons),
            )
            .add_systems(First, mock_gamepad);
    }
}

/// Feeds a mock gamepad from the `.pad` file beside the probe's, which holds a line such as
/// `South 1` or `LeftStickX -0.5`.
fn mock_gamepad(world: &mut World, mut pad: Local<Option<Entity>>) {
    let path = world.resource::<ProbePlugin>().0.with_extension("pad");
    let Ok(line) = fs::read_to_string(&path) else {
        return;
    };
    let Some(pad) = *pad else {
        let connection = GamepadConnection::Connected {
            name: "Mock".into(),
            vendor_id: None,
            product_id: None,
        };
        let connected =
            GamepadConnectionEvent::new(*pad.insert(world.spawn_empty().id()), connection);
        world.write_message(connected);
        return;
    };
    let Some((name, Ok(value))) = line
        .trim()
        .split_once(' ')
        .map(|(name, value)| (name, value.parse()))
    else {
        return;
    };
    let button = ron::from_str(name).map(|button| {
        RawGamepadEvent::Button(RawGamepadButtonChangedEvent::new(pad, button, value))
    });
    let axis = ron::from_str(name)
        .map(|axis| RawGamepadEvent::Axis(RawGamepadAxisChangedEvent::new(pad, axis, value)));
    world.write_message_batch(button.or(axis));
    // Removing the file tells the test that the line was read.
    let _ = fs::remove_file(path);
}

fn report_run(world: &mut World, mut last_changed: Local<Map<String, Value>>) {
    let Alerts { broken, message } = world.resource();
    let words = |it: &Alert| {
        [&it.title]
            .into_iter()
            .chain(&it.excerpt)
            .chain(&it.lines)
            .cloned()
            .collect::<Vec<_>>()
            .join("\n")
    };
    let replay = world.get_resource::<ReplayPlayer>().map(
        |it| json!({ "step": it.step, "over": it.is_over(), "differs": it.divergence.is_some() }),
    );
    let run = json!({
        "broken": broken.as_ref().map(words),
        "message": message.as_ref().map(words),
        "name": world.get_resource::<RunConfig>().map(|config| config.loaded.scenario.name()),
        "replay": replay,
    });
    world
        .resource_mut::<ProbeReport>()
        .insert("run".into(), run);
    let changed = changed_resources(world);
    // A reader misses frames, so the report also gives the last frame in which each one changed.
    let frame = world.resource::<FrameCount>().0;
    last_changed.extend(changed.iter().map(|name| (name.clone(), frame.into())));
    // Resources are entities too, and some stay once they have been made, so the count leaves them
    // out.
    let entities = world
        .query_filtered::<(), Without<IsResource>>()
        .iter(world)
        .count();
    let assets = json!([
        world.resource::<Assets<Mesh>>().len(),
        world.resource::<Assets<Image>>().len(),
        world.resource::<Assets<SceneMaterial>>().len(),
    ]);
    let mut report = world.resource_mut::<ProbeReport>();
    report.insert("entities".into(), entities.into());
    report.insert("assets".into(), assets);
    report.insert("changed".into(), changed.into());
    report.insert("last_changed".into(), last_changed.clone().into());
}

/// Lists the game's own resources that were written to since the last frame, since those trigger
/// work.
fn changed_resources(world: &World) -> Vec<String> {
    let own = world.iter_resources().filter_map(|(resource, _)| {
        let name = resource.name();
        (name.starts_with("barrowmarch::") && world.is_resource_changed_by_id(resource.id()))
            .then(|| name.shortname().to_string())
    });
    own.collect()
}

fn report_window(
    mut report: ResMut<ProbeReport>,
    (window, focus, rate): (Single<&Window>, Res<Focus>, Res<FrameRate>),
    (mut egui, screen): (EguiContexts, Res<State<Screen>>),
    (schedules, mut ambiguities): (Res<Schedules>, Local<Option<Value>>),
) -> Result {
    let ctx = egui.ctx_mut()?;
    // The fonts arrive after the first screen.
    let has_cjk = *screen.get() != Screen::Starting
        && ctx.fonts_mut(|fonts| fonts.has_glyphs(&theme::body(15.0), "漢かな한"));
    let seen = json!({
        "pixels": window.physical_size(),
        "scale": window.scale_factor(),
        "interface_scale": ctx.pixels_per_point(),
        "focus": format!("{:?}", *focus),
        "frame_rate": format!("{:?}", *rate),
        "keys": Prompts::of(ctx).fill("{Pan} {Undo}"),
        "has_cjk": has_cjk,
        "ambiguities": ambiguities.get_or_insert_with(|| json!(schedules.get(Update).map(own_ambiguities))),
    });
    report.insert("window".into(), seen);
    Ok(())
}

fn report_editor(In(seen): In<Value>, mut report: ResMut<ProbeReport>) {
    report.insert("editor".into(), seen);
}

fn report_journey(
    mut report: ResMut<ProbeReport>,
    viewer: ScreenProjection,
    journey: Res<Journey>,
    atlas: Res<Atlas>,
    projection: Res<overworld::MapProjection>,
    hover: Res<overworld::Hover>,
    campaign: Res<Campaign>,
) {
    let world = &atlas.world;
    let locations: Map<_, _> = world
        .locations
        .iter()
        .map(|place| {
            (
                place.id.to_string(),
                json!(viewer.pixel_of(projection.point(place.at))),
            )
        })
        .collect();
    let arrows: Map<_, _> = overworld::arrows(&journey, &atlas, &projection)
        .map(|arrow| {
            (
                world[atlas.end_of(arrow.leg)].id.to_string(),
                json!(viewer.pixel_of(arrow.at)),
            )
        })
        .collect();
    let journey = json!({
        "navigation": journey.navigation,
        "place": journey.place, "provisions": journey.provisions, "hours": journey.hours,
        "goal": journey.goal(&atlas).map(|goal| &world[goal].id),
        "feats": campaign.party.iter().map(|hero| &hero.feats).collect::<Vec<_>>(),
        "hovered_hours": hover.route.as_ref().map(|route| route.hours),
        "locations": locations,
        "arrows": arrows,
    });
    report.insert("journey".into(), journey);
}

fn report_battle(
    mut report: ResMut<ProbeReport>,
    viewer: ScreenProjection,
    (field, content): (Res<Battlefield>, Res<crate::content::GameContent>),
    playback: Res<battle::Playback>,
    selection: Res<battle::Selection>,
    (plan, tips, tooltips): (Res<battle::Plan>, Res<battle::Tips>, Res<Tooltips>),
    (site, level): (Option<Res<Site>>, Res<CurrentLevel>),
    forecasts: Res<battle::Forecasts>,
) {
    let pixel = |cell| viewer.pixel_of(battle::cell_ground(&field.grid, cell));
    let units = field.all_units().iter().take(MAX_UNITS).map(|unit| {
        json!({ "kind": unit.kind, "cell": unit.cell(), "health": unit.health, "acted": unit.has_acted, "moves": unit.moves_left, "banner": unit.banner, "alert": unit.alert, "post": unit.motion.post, "altitude": unit.altitude(), "moving": unit.is_moving() || unit.motion.standing_order.is_some(), "skills": unit.known_skills(&content).len(), "pixel": viewer.pixel_of(battle::ground_at(&field.grid, unit.position())) })
    });
    let placed = |cells: &[_]| {
        cells
            .iter()
            .map(|&cell| json!({ "cell": cell, "pixel": pixel(cell) }))
            .collect::<Value>()
    };
    let battle = json!({
        "round": field.round(),
        "phase": field.phase,
        "tick": field.now,
        "led": field.led_hero,
        "checkpoints": placed(&field.checkpoints.ahead),
        "playing": !playback.is_idle(),
        "hero": selection.hero,
        "skill": selection.skill,
        "cursor": selection.cursor,
        "units": units.collect::<Value>(),
        "range": placed(&plan.range),
        "aims": placed(&plan.aims),
        "path": Some(&plan.preview.walk).filter(|walk| walk.len() > 1),
        "area": plan.preview.area,
        "waypoints": selection.waypoints,
        "threatened": forecasts.by_cell.values().filter(|it| it.figure().is_some()).count(),
        "forecast": forecasts.shown.as_ref().map(|it| it.wounds().collect::<Vec<_>>()),
        "confirming_end": matches!(selection.ending, battle::Ending::Warned(_)),
        "marks": field.telegraphs,
        "tip": tips.shown(&level).map(|tip| &tip.title),
        "note": tooltips.by_the_pointer.first().map(|line| line.text()),
    });
    report.insert("battle".into(), battle);
    if let Some(site) = site {
        let things = level.things.iter().zip(&site.things).map(|(thing, state)| json!({ "name": thing.name(), "cell": state.cell, "on": state.on, "pixel": pixel(state.cell) }));
        let size = field.grid.size();
        let near = field
            .grid
            .cells()
            .filter(|_| size.element_product() <= MAX_CELLS);
        let site = json!({
        "level": level.name,
        "things": things.collect::<Value>(),
        "hovered": selection.thing,
        "asked": selection.asked,
        "line": site.current_line(&level).map(|speech| &speech.line.id),
        "story": site.story,
        "decks": field.platforms,
        "pixels": near.map(|cell| pixel(cell).map(|at| at.as_ivec2())).collect::<Vec<_>>().chunks(size.x as usize).collect::<Vec<_>>(),
        });
        report.insert("site".into(), site);
    }
}

fn write(
    probe: Res<ProbePlugin>,
    mut report: ResMut<ProbeReport>,
    (drawn, pointer, device): (Res<widgets::DrawnButtons>, Res<Pointer>, Res<Device>),
    (frame, time): (Res<FrameCount>, Res<Time<Real>>),
    (screen, menu, quality): (Res<State<Screen>>, Res<Menu>, Res<Quality>),
    inspector: Res<Inspector>,
    camera: Single<(&Transform, Has<FreeCamera>), With<Camera3d>>,
) -> Result {
    let (transform, free) = *camera;
    let buttons: Map<_, _> = drawn
        .buttons
        .iter()
        .map(|(label, rect)| (label.clone(), json!([rect.center().x, rect.center().y])))
        .collect();
    let mut whole = json!({
        "frame": frame.0,
        "seconds": time.elapsed_secs_f64(),
        "screen": format!("{:?}", screen.get()),
        "menu": format!("{:?}", *menu),
        "quality": format!("{:?}", *quality),
        "free_camera": free,
        "camera": [json!(transform.translation), json!(transform.rotation)],
        "buttons": buttons,
        "pointer": pointer.at,
        "device": format!("{:?}", *device),
        "debug_shapes": inspector.shapes,
    });
    for (key, value) in std::mem::take(&mut report.0) {
        whole[key] = value;
    }
    // The report is renamed into place, so that a reader never sees half of one.
    let draft = probe.0.with_extension("draft");
    fs::write(&draft, whole.to_string())
        .and_then(|()| fs::rename(&draft, &probe.0))
        .with_severity(Severity::Warning)?;
    Ok(())
}
