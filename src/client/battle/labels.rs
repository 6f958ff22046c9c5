//! What is written over the scene: health bars, statuses, forecasts, damage numbers, and the card
//! beside the pointer.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Painter, Pos2, vec2};

use super::plan::Click;
use super::{Plan, Playback, Selection, Token};
use crate::client::camera::Viewer;
use crate::client::diorama::palette;
use crate::client::input::Pointer;
use crate::client::ui::paint::{self, Line};
use crate::client::ui::theme::{self, color};
use crate::content::{Content, Rgb, Rulebook, Side};
use crate::grid::{Terrain, budget};
use crate::tactics::{BattleOrder, Battlefield, Unit, UnitId};

const FLOAT_SECONDS: f32 = 1.1;

/// Numbers and words that rise from a unit and fade.
#[derive(Resource, Default)]
pub(crate) struct Floaters(Vec<Floater>);

struct Floater {
    tally: Option<(UnitId, i64)>,
    text: String,
    at: Vec3,
    color: Rgb,
    /// `None` until it is first drawn.
    since: Option<f32>,
}

impl Floaters {
    /// Blows on one unit add up in one number, so that a volley stays readable.
    pub fn number(&mut self, unit: UnitId, at: Vec3, change: i64, color: Rgb) {
        let same = |floater: &mut Floater| {
            floater.color == color && floater.tally.is_some_and(|(other, _)| other == unit)
        };
        let earlier: i64 = self
            .0
            .extract_if(.., same)
            .filter_map(|floater| floater.tally)
            .map(|(_, sum)| sum)
            .sum();
        let total = earlier + change;
        self.0.push(Floater {
            tally: Some((unit, total)),
            text: signed(total),
            at: at + Vec3::Y * 1.3,
            color,
            since: None,
        });
    }

    pub fn words(&mut self, at: Vec3, text: &str, color: Rgb) {
        self.0.push(Floater {
            tally: None,
            text: text.into(),
            at: at + Vec3::Y * 2.4,
            color,
            since: None,
        });
    }
}

fn signed(change: i64) -> String {
    match change.signum() {
        -1 => format!("−{}", -change),
        1 => format!("+{change}"),
        _ => "0".into(),
    }
}

pub(crate) fn draw(
    mut egui: EguiContexts,
    viewer: Viewer,
    (time, pointer): (Res<Time>, Res<Pointer>),
    (field, content): (Res<Battlefield>, Res<Rulebook>),
    (plan, selection, playback): (Res<Plan>, Res<Selection>, Res<Playback>),
    tokens: Query<(&Token, &Transform)>,
    mut floaters: ResMut<Floaters>,
) -> Result {
    let painter = paint::under_panels(egui.ctx_mut()?);
    let pixel = |point| {
        viewer
            .pixel_of(point)
            .map(paint::pos)
            .filter(|&at| painter.clip_rect().contains(at))
    };

    for (token, transform) in tokens.iter().filter(|(token, _)| token.health > 0) {
        let height = if token.banner { 3.2 } else { 1.5 } * f32::from(token.size);
        let Some(at) = pixel(transform.translation + Vec3::Y * height) else {
            continue;
        };
        over_head(&painter, &content, token, at);
        let forecast = plan
            .forecast
            .get(&token.id)
            .filter(|forecast| playback.is_idle() && (forecast.falls || forecast.change != 0));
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

    let now = time.elapsed_secs();
    floaters.0.retain(|floater| {
        floater
            .since
            .is_none_or(|since| now - since < FLOAT_SECONDS)
    });
    for floater in &mut floaters.0 {
        let age = (now - *floater.since.get_or_insert(now)) / FLOAT_SECONDS;
        if let Some(at) = pixel(floater.at) {
            let opacity = (3.0 - 3.0 * age).min(1.0);
            paint::outlined(
                &painter,
                at - vec2(0.0, 8.0 + 26.0 * age),
                &floater.text,
                theme::bold(20.0),
                color(floater.color),
                opacity,
            );
        }
    }

    if let Some(at) = pointer
        .on_map()
        .filter(|_| playback.is_idle() && playback.verdict.is_none())
    {
        paint::card(
            &painter,
            paint::pos(at),
            &pointer_card(&field, &content, &plan, &selection),
        );
    }
    Ok(())
}

/// A crowd at full health shows no bars, or there would be nothing to see but bars.
fn over_head(painter: &Painter, content: &Content, token: &Token, at: Pos2) {
    let hero = token.side == Side::Party;
    if hero || token.banner || token.health < token.max_health {
        let rect = egui::Rect::from_center_size(
            at,
            vec2(if hero || token.banner { 32.0 } else { 20.0 }, 4.0),
        );
        paint::bar(
            painter,
            rect,
            token.health,
            token.max_health,
            color(if hero { palette::FIRE } else { palette::GLOW }),
        );
    }
    for (i, status) in token
        .statuses
        .iter()
        .map(|id| &content.statuses[id])
        .enumerate()
    {
        let at = at
            + vec2(
                15.0 * (i as f32 - (token.statuses.len() - 1) as f32 / 2.0),
                -11.0,
            );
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

fn pointer_card(
    field: &Battlefield,
    content: &Content,
    plan: &Plan,
    selection: &Selection,
) -> Vec<Line> {
    let Some(cursor) = selection.cursor else {
        return Vec::new();
    };
    let mut lines = Vec::new();
    if let Some(unit) = field.unit_at(cursor).filter(|_| selection.skill.is_none()) {
        describe_unit(unit, field, content, &mut lines);
    }
    if let (Some(path), Some(hero)) = (&plan.path, plan.hero) {
        lines.push(Line::title(format!(
            "Move: {} of {}",
            path.cost,
            budget(&field.grid, field[hero].speed)
        )));
        lines.push(Line::plain(match plan.slots.len() {
            0 => "No enemy can reach you here".into(),
            slots => format!("{slots} can reach you here"),
        }));
    }
    let terrain = field.grid.terrain(cursor);
    if selection.skill.is_none() && !matches!(terrain, Terrain::Floor | Terrain::Wall) {
        lines.push(Line::plain(match terrain {
            Terrain::Difficult => "Difficult ground: twice the cost",
            Terrain::Water => "Deep water: only flyers cross",
            _ => "Chasm: only flyers cross",
        }));
    }
    match &plan.click {
        Click::Refused(refusal) if selection.skill.is_some() || field.unit_at(cursor).is_some() => {
            lines.push(Line::warning(refusal.to_string()))
        }
        Click::Order(BattleOrder::UseSkill { skill, .. }) if selection.skill.is_none() => lines
            .push(Line::accent(format!(
                "Click: {}",
                content.skills[skill].name
            ))),
        _ => {}
    }
    lines
}

fn describe_unit(unit: &Unit, field: &Battlefield, content: &Content, lines: &mut Vec<Line>) {
    let kind = &content.units[&unit.kind];
    lines.push(Line::title(format!(
        "{}   {} / {}",
        kind.name, unit.health, unit.max_health
    )));
    lines.push(Line::plain(if unit.banner {
        "Bears the banner. If it falls, the dead near it crumble."
    } else {
        &kind.about
    }));
    if !unit.alert {
        lines.push(Line::plain(
            "Asleep, until its leader sees you or you touch it.",
        ));
    }
    for status in &unit.statuses {
        let rounds = crate::client::ui::counted(status.until.rounds_after(field.now), "round");
        lines.push(Line::accent(format!(
            "{} for {rounds}",
            content.statuses[&status.id].name
        )));
    }
}
