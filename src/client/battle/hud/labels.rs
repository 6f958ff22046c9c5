//! The labels over the scene: those of units and things, and the figures on cells.

use bevy::prelude::*;
use bevy_egui::egui::Color32;

use super::highlights::pointed_at;
use super::landings::Landings;
use super::signposts::add_signposts;
use super::unit_labels::UnitLabeller;
use crate::client::battle::scene::UnitView;
use crate::client::battle::scene::stairs::STAIRS_REACH;
use crate::client::battle::scene::terrain::TerrainView;
use crate::client::battle::site::interactables::InteractableView;
use crate::client::battle::{Forecasts, Plan, Playback, Selection, cell_ground};
use crate::client::camera::{CameraRig, ScreenProjection};
use crate::client::render::AnimatedModel;
use crate::client::widgets::{HealthForecast, SceneLabel, SceneLabels, Tokens, theme};
use crate::content::{GameContent, InteractableKind};
use crate::site::{CurrentLevel, Site};
use crate::tactics::Battlefield;

pub(crate) fn describe(
    (viewer, rig): (ScreenProjection, Single<&CameraRig>),
    (field, content): (Res<Battlefield>, Res<GameContent>),
    (plan, selection, playback, forecasts): (
        Res<Plan>,
        Res<Selection>,
        Res<Playback>,
        Res<Forecasts>,
    ),
    views: Query<(&UnitView, &Transform, &AnimatedModel)>,
    (level, people): (
        Res<CurrentLevel>,
        Query<(&InteractableView, &Transform), With<AnimatedModel>>,
    ),
    site: Option<Res<Site>>,
    (mut labels, mut tokens): (ResMut<SceneLabels>, ResMut<Tokens>),
    (landings, terrain): (Res<Landings>, Single<&TerrainView>),
) {
    labels.clear();
    let pixel = |point| viewer.pixel_in_view(point);

    let is_caught_up = playback.is_caught_up();
    for (&cell, forecast) in forecasts.by_cell.iter().filter(|_| is_caught_up) {
        let Some(at) = pixel(cell_ground(&field.grid, cell)) else {
            continue;
        };
        labels.push((
            at,
            match forecast {
                HealthForecast::Falls { .. } => SceneLabel::Sign("skull".into(), Color32::WHITE),
                HealthForecast::Hurt { damage, .. } => {
                    SceneLabel::Figure(damage.to_string(), Color32::WHITE)
                }
                _ => SceneLabel::Figure("0".into(), theme::GOOD),
            },
        ));
    }
    let labeller = UnitLabeller {
        viewer: &viewer,
        scale: rig.label_scale(),
        field: &field,
        content: &content,
        preview: is_caught_up.then_some(&plan.preview),
        forecasts: &forecasts,
        selected: selection.actor(),
        pointed_at: pointed_at(&field, &selection, &playback),
    };
    let (unit_labels, unit_tokens) =
        labeller.label_all(views.iter().filter(|(view, ..)| view.health > 0).collect());
    labels.extend(unit_labels);
    **tokens = unit_tokens;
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
                SceneLabel::plate(
                    (&skill.icon, theme::AMBER),
                    &format!("Learn {}", skill.name),
                ),
            ));
        }
    }
    if playback.is_caught_up() && !field.phase.is_over() {
        let is_aiming = selection.skill.is_some() && !plan.aims.is_empty();
        add_signposts(&mut labels, &field, &landings, &content, &viewer, is_aiming);
        let is_near = |at: &Vec3| {
            let mut heroes = field.heroes();
            heroes.any(|hero| hero.position().distance(at.xz()) < STAIRS_REACH)
        };
        let hidden = terrain.land().hidden_stairs(viewer.eye()).filter(is_near);
        let sign = |at| {
            (
                at,
                SceneLabel::plate(("stairs", theme::AMBER), "Stairs behind the cliff"),
            )
        };
        labels.extend(hidden.filter_map(pixel).map(sign));
    }
}
