//! The labels over the scene: health bars, statuses, forecasts and signposts.

use bevy::prelude::*;

use super::floaters::signed;
use crate::client::battle::scene::UnitView;
use crate::client::battle::site::interactables::InteractableView;
use crate::client::battle::{Plan, Playback, cell_ground};
use crate::client::camera::{CameraRig, ScreenProjection};
use crate::client::render::{AnimatedModel, palette};
use crate::client::widgets::theme::color;
use crate::client::widgets::{SceneLabel, SceneLabels, theme};
use crate::content::{Combat, Content, GameContent, Id, InteractableKind, Objective, Side, Status};
use crate::grid::Cell;
use crate::site::{CurrentLevel, Site};
use crate::tactics::Battlefield;

pub(crate) fn describe(
    (viewer, rig): (ScreenProjection, Single<&CameraRig>),

    (field, content): (Res<Battlefield>, Res<GameContent>),
    (plan, playback): (Res<Plan>, Res<Playback>),
    views: Query<(&UnitView, &Transform)>,
    (level, people): (
        Res<CurrentLevel>,
        Query<(&InteractableView, &Transform), With<AnimatedModel>>,
    ),
    site: Option<Res<Site>>,
    mut labels: ResMut<SceneLabels>,
) {
    labels.clear();
    let pixel = |point| viewer.pixel_in_view(point);

    let scale = rig.label_scale();
    for (view, transform) in views.iter().filter(|(view, _)| view.health > 0) {
        let size = f32::from(view.size);
        let height = if view.banner {
            3.2 * size.powf(0.6)
        } else {
            1.5 * size
        };
        let Some(at) = pixel(transform.translation + Vec3::Y * height) else {
            continue;
        };
        let forecast = plan
            .forecast
            .get(&view.id)
            .filter(|_| playback.is_caught_up());
        let coming = forecast
            .filter(|forecast| !forecast.dies)
            .map_or(&[][..], |forecast| &forecast.statuses);
        add_unit_labels(&mut labels, &content, view, coming, at, scale);
        let forecast = forecast.filter(|forecast| forecast.dies || forecast.change != 0);
        if let (Some(forecast), Some(at)) = (forecast, pixel(transform.translation + Vec3::Y * 0.8))
        {
            let fill = if forecast.change > 0 {
                theme::GOOD_FILL
            } else {
                theme::DANGER_FILL
            };
            let (text, font) = if forecast.dies {
                (theme::icon("skull").to_owned(), theme::icons(15.0))
            } else {
                (signed(forecast.change), theme::bold(13.0))
            };
            labels.push((at, SceneLabel::Badge(text, font, fill)));
        }
    }

    for (person, transform) in &people {
        if let Some(at) = pixel(transform.translation + Vec3::Y * 1.75) {
            labels.push((at, SceneLabel::Name(level.things[person.index].name())));
        }
    }

    let states = site
        .iter()
        .flat_map(|site| &site.things)
        .filter(|_| playback.is_idle() && !field.is_anyone_alert());
    for (thing, _) in level
        .things
        .iter()
        .zip(states)
        .filter(|(_, state)| !state.on)
    {
        if let (InteractableKind::Altar { skill }, Some(at)) = (
            &thing.is,
            pixel(cell_ground(&field.grid, thing.at) + Vec3::Y * 2.3),
        ) {
            let skill = &content.skills[skill];
            labels.push((
                at,
                SceneLabel::plate((&skill.icon, theme::AMBER), &skill.name),
            ));
        }
    }
    if playback.is_caught_up() {
        signposts(&mut labels, &field, &content, |cell| {
            pixel(cell_ground(&field.grid, cell))
        });
    }
}

/// Adds a unit's health bar and status icons. Enemies at full health show no bar, or a crowd would
/// be nothing but bars. `coming` holds the statuses that the aimed skill would apply.
fn add_unit_labels(
    labels: &mut SceneLabels,
    content: &Content,
    view: &UnitView,
    coming: &[Id<Status>],
    at: Vec2,
    scale: f32,
) {
    let hero = view.side == Side::Party;
    if hero || view.banner || view.health < view.max_health {
        let size = Vec2::new(if hero || view.banner { 32.0 } else { 20.0 }, 4.0)
            * f32::from(view.size)
            * scale;
        let fill = color(if hero { palette::FIRE } else { palette::GLOW });
        labels.push((
            at,
            SceneLabel::Bar(size, (view.health, view.max_health), fill),
        ));
    }
    let statuses: Vec<_> = view
        .statuses
        .iter()
        .chain(coming.iter().filter(|id| !view.statuses.contains(id)))
        .collect();
    for (i, status) in statuses.iter().map(|id| &content.statuses[id]).enumerate() {
        let at = at + Vec2::new(15.0 * (i as f32 - (statuses.len() - 1) as f32 / 2.0), -11.0);
        labels.push((
            at,
            SceneLabel::Status(theme::icon(&status.icon), color(status.color)),
        ));
    }
}

/// Adds a label for each thing that the overlay marks on the ground.
fn signposts(
    labels: &mut SceneLabels,
    field: &Battlefield,
    content: &Content,
    pixel: impl Fn(Cell) -> Option<Vec2>,
) {
    let exit = match field.objective {
        Objective::ReachExit { at, .. } => {
            Some((at, ("door_open", theme::GOOD), "Exit".to_owned()))
        }
        _ => None,
    };
    let waves = field
        .announced_waves()
        .flat_map(|wave| &wave.enemies)
        .map(|entry| {
            (
                entry.at,
                ("warning", theme::DANGER),
                format!("{} × {}", content.units[&entry.kind].name, entry.count),
            )
        });
    let checkpoints = field
        .checkpoints
        .ahead
        .iter()
        .filter(|_| field.combat == Combat::Live);
    let checkpoints =
        checkpoints.map(|&at| (at, ("flag_checkered", theme::GOOD), "Checkpoint".to_owned()));
    let mut signed: Vec<Vec2> = Vec::new();
    for (cell, icon, words) in exit.into_iter().chain(checkpoints).chain(waves) {
        let Some(mut at) = pixel(cell) else { continue };
        while signed
            .iter()
            .any(|other| (other.x - at.x).abs() < 110.0 && (other.y - at.y).abs() < 25.0)
        {
            at.y += 5.0;
        }
        labels.push((at, SceneLabel::plate(icon, &words)));
        signed.push(at);
    }
    for hazard in &field.hazards {
        if let Some(at) = pixel(hazard.cell).filter(|_| field.unit_at(hazard.cell).is_none()) {
            let glyph = theme::icon(&content.statuses[&hazard.status].icon);
            labels.push((at, SceneLabel::Sign(glyph, theme::DANGER_FILL)));
        }
    }
}
