//! What is written over the scene: health bars, statuses, forecasts and signposts.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Painter, Pos2, vec2};

use super::floaters::signed;
use super::site::things::Fixture;
use super::{Plan, Playback, Token, footing};
use crate::client::camera::{Rig, Viewer};
use crate::client::diorama::{Figure, palette};
use crate::client::ui::paint;
use crate::client::ui::theme::{self, color};
use crate::content::{Combat, Content, Id, Objective, Rulebook, Side, ThingKind};
use crate::grid::Cell;
use crate::site::{Setting, Site};
use crate::tactics::Battlefield;

pub(crate) fn draw(
    mut egui: EguiContexts,
    (viewer, rig): (Viewer, Single<&Rig>),

    (field, content): (Res<Battlefield>, Res<Rulebook>),
    (plan, playback): (Res<Plan>, Res<Playback>),
    tokens: Query<(&Token, &Transform)>,
    (level, people): (Res<Setting>, Query<(&Fixture, &Transform), With<Figure>>),
    site: Option<Res<Site>>,
) -> Result {
    let painter = paint::under_panels(egui.ctx_mut()?);
    let pixel = |point| {
        viewer
            .pixel_of(point)
            .map(paint::pos)
            .filter(|&at| painter.clip_rect().contains(at))
    };

    let scale = rig.label_scale();
    for (token, transform) in tokens.iter().filter(|(token, _)| token.health > 0) {
        let size = f32::from(token.size);
        let height = if token.banner {
            3.2 * size.powf(0.6)
        } else {
            1.5 * size
        };
        let Some(at) = pixel(transform.translation + Vec3::Y * height) else {
            continue;
        };
        let forecast = plan
            .forecast
            .get(&token.id)
            .filter(|_| playback.is_caught_up());
        let coming = forecast
            .filter(|forecast| !forecast.falls)
            .map_or(&[][..], |forecast| &forecast.statuses);
        over_head(&painter, &content, token, coming, at, scale);
        let forecast = forecast.filter(|forecast| forecast.falls || forecast.change != 0);
        if let (Some(forecast), Some(at)) = (forecast, pixel(transform.translation + Vec3::Y * 0.8))
        {
            let fill = if forecast.change > 0 {
                theme::GOOD_FILL
            } else {
                theme::DANGER_FILL
            };
            let (text, font) = if forecast.falls {
                (theme::icon("skull").to_owned(), theme::icons(15.0))
            } else {
                (signed(forecast.change), theme::bold(13.0))
            };
            paint::badge(&painter, at, text, font, fill);
        }
    }

    for (person, transform) in &people {
        if let Some(at) = pixel(transform.translation + Vec3::Y * 1.75) {
            paint::outlined(
                &painter,
                at,
                &level.things[person.index].name(),
                theme::bold(13.0),
                theme::TEXT,
                1.0,
            );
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
        if let (ThingKind::Altar { skill }, Some(at)) = (
            &thing.is,
            pixel(footing(&field.grid, thing.at) + Vec3::Y * 2.3),
        ) {
            let skill = &content.skills[skill];
            paint::name_plate(&painter, at, (&skill.icon, theme::AMBER), &skill.name);
        }
    }
    if playback.is_caught_up() {
        signposts(&painter, &field, &content, |cell| {
            pixel(footing(&field.grid, cell))
        });
    }
    Ok(())
}

/// A crowd at full health shows no bars, or there would be nothing to see but bars. `coming` are the
/// statuses that the skill being aimed would give.
fn over_head(
    painter: &Painter,
    content: &Content,
    token: &Token,
    coming: &[Id],
    at: Pos2,
    scale: f32,
) {
    let hero = token.side == Side::Party;
    if hero || token.banner || token.health < token.max_health {
        let rect = egui::Rect::from_center_size(
            at,
            vec2(if hero || token.banner { 32.0 } else { 20.0 }, 4.0)
                * f32::from(token.size)
                * scale,
        );
        paint::bar(
            painter,
            rect,
            token.health,
            token.max_health,
            color(if hero { palette::FIRE } else { palette::GLOW }),
        );
    }
    let statuses: Vec<_> = token
        .statuses
        .iter()
        .chain(coming.iter().filter(|id| !token.statuses.contains(id)))
        .collect();
    for (i, status) in statuses.iter().map(|id| &content.statuses[id]).enumerate() {
        let at = at + vec2(15.0 * (i as f32 - (statuses.len() - 1) as f32 / 2.0), -11.0);
        painter.circle_filled(at, 7.5, theme::SLATE);
        painter.text(
            at,
            egui::Align2::CENTER_CENTER,
            theme::icon(&status.icon),
            theme::icons(11.0),
            color(status.color),
        );
    }
}

/// Names what the overlay marks on the ground.
fn signposts(
    painter: &Painter,
    field: &Battlefield,
    content: &Content,
    pixel: impl Fn(Cell) -> Option<Pos2>,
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
    let mut signed: Vec<Pos2> = Vec::new();
    for (cell, icon, words) in exit.into_iter().chain(checkpoints).chain(waves) {
        let Some(mut at) = pixel(cell) else { continue };
        while signed
            .iter()
            .any(|other| (other.x - at.x).abs() < 110.0 && (other.y - at.y).abs() < 25.0)
        {
            at.y += 5.0;
        }
        paint::name_plate(painter, at, icon, &words);
        signed.push(at);
    }
    for hazard in &field.hazards {
        if let Some(at) = pixel(hazard.cell).filter(|_| field.unit_at(hazard.cell).is_none()) {
            painter.text(
                at,
                egui::Align2::CENTER_CENTER,
                theme::icon(&content.statuses[&hazard.status].icon),
                theme::icons(20.0),
                theme::DANGER_FILL,
            );
        }
    }
}
