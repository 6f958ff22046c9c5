//! The labels over the scene: health bars, statuses, forecasts and signposts.

use bevy::prelude::*;

use super::floaters::signed;
use super::objectives;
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

/// The most units of one name that are each labelled with it.
const NAMES_IN_A_GROUP: usize = 2;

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
        let is_singled_out = field[view.id].label.as_ref().is_some_and(|label| {
            field
                .objectives()
                .any(|(_, entry)| entry.is.label() == Some(label))
        });
        add_unit_labels(
            &mut labels,
            &content,
            (view, is_singled_out),
            coming,
            at,
            scale,
        );
        let unit = &field[view.id];
        // A name that a whole crowd shares is left to the unit's card.
        let is_alone = || {
            views
                .iter()
                .filter(|(other, _)| field[other.id].name == unit.name)
                .nth(NAMES_IN_A_GROUP)
                .is_none()
        };
        if view.side != Side::Party && (unit.thing.is_some() || (unit.name.is_some() && is_alone()))
        {
            let above = if view.statuses.is_empty() { 13.0 } else { 28.0 };
            labels.push((
                at - Vec2::Y * above,
                SceneLabel::Name(unit.name(&content).to_owned()),
            ));
        }
        let forecast =
            forecast.filter(|forecast| forecast.dies || forecast.change != 0 || forecast.resists);
        if let (Some(forecast), Some(at)) = (forecast, pixel(transform.translation + Vec3::Y * 0.8))
        {
            let fill = if forecast.change > 0 {
                theme::GOOD_FILL
            } else {
                theme::DANGER_FILL
            };
            let (text, font) = if forecast.dies {
                (theme::icon("skull").to_owned(), theme::icons(15.0))
            } else if forecast.change == 0 {
                ("Immune".to_owned(), theme::bold(13.0))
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
/// be nothing but bars, unless an objective singles them out. `coming` holds the statuses that the aimed skill would apply.
fn add_unit_labels(
    labels: &mut SceneLabels,
    content: &Content,
    (view, is_singled_out): (&UnitView, bool),
    coming: &[Id<Status>],
    at: Vec2,
    scale: f32,
) {
    let matters = view.side.is_with(Side::Party) || view.banner || is_singled_out;
    if matters || view.health < view.max_health {
        let size = Vec2::new(if matters { 32.0 } else { 20.0 }, 4.0) * f32::from(view.size) * scale;
        let fill = color(palette::of_side(view.side));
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
    let places = field.objectives().filter_map(|(_, entry)| {
        let (at, _) = entry.is.area()?;
        let words = match &entry.is {
            Objective::Escort { unit, .. } => {
                format!("Bring {} here", objectives::name_of(unit, field, content))
            }
            Objective::Hold { .. } => "Hold".to_owned(),
            _ => "Exit".to_owned(),
        };
        Some((at, (objectives::icon(&entry.is), theme::GOOD), words))
    });
    let waves = field
        .announced_waves()
        .flat_map(|wave| &wave.enemies)
        .map(|entry| {
            (
                entry.at,
                ("warning", theme::DANGER),
                format!(
                    "{} × {}",
                    entry
                        .name
                        .as_deref()
                        .unwrap_or(&content.units[&entry.kind].name),
                    entry.count
                ),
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
    for (cell, icon, words) in places.chain(checkpoints).chain(waves) {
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
