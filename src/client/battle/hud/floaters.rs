//! Damage numbers and words that rise from a unit and fade. However many there are, none covers
//! another, or a hero.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Color32, Pos2, vec2};

use crate::client::camera::{CameraRig, ScreenProjection};
use crate::client::widgets::hud::Hud;
use crate::client::widgets::token::Token;
use crate::client::widgets::{Plates, Tokens, paint, theme};
use crate::content::Rgb;
use crate::tactics::UnitId;

const FLOAT_SECONDS: f32 = 1.2;
/// The age at which a floater starts to fade.
const FADES_FROM: f32 = 0.9;
const CROWDED: usize = 3;

#[derive(Resource, Default)]
pub(crate) struct Floaters(Vec<Floater>);

struct Floater {
    total_for: Option<(UnitId, i64)>,
    text: String,
    at: Vec3,
    color: Rgb,
    /// The fraction of its life that has passed.
    age: f32,
}

impl Floaters {
    /// Adds a damage or healing number. Hits on one unit add up in one number, so that a volley
    /// stays readable. The number keeps its age, or it would never fade under a steady rain of
    /// hits.
    pub fn number(&mut self, unit: UnitId, at: Vec3, change: i64, color: Rgb) {
        let same = |floater: &mut Floater| {
            floater.color == color
                && floater.age < FADES_FROM
                && floater.total_for.is_some_and(|(other, _)| other == unit)
        };
        let earlier = self.0.extract_if(.., same).next();
        let (sum, age) = earlier
            .and_then(|floater| Some((floater.total_for?.1, floater.age)))
            .unwrap_or_default();
        let total = sum + change;
        self.0.push(Floater {
            total_for: Some((unit, total)),
            text: signed(total),
            at: at + Vec3::Y * 1.3,
            color,
            age,
        });
    }

    /// Removes the numbers of a unit.
    pub fn forget(&mut self, unit: UnitId) {
        self.0
            .retain(|it| it.total_for.is_none_or(|(other, _)| other != unit));
    }

    /// Whether more floaters would hide the blows that they are about.
    pub fn is_crowded(&self) -> bool {
        self.0.len() >= CROWDED
    }

    pub fn words(&mut self, at: Vec3, text: &str, color: Rgb) {
        self.0.push(Floater {
            total_for: None,
            text: text.into(),
            at: at + Vec3::Y * 2.4,
            color,
            age: 0.0,
        });
    }
}

/// Words a change of health. No change is a blow that a guard or a shield has stopped.
pub(super) fn signed(change: i64) -> String {
    match change.signum() {
        -1 => format!("−{}", -change),
        1 => format!("+{change}"),
        _ => "Blocked".into(),
    }
}

pub(crate) fn draw(
    mut egui: EguiContexts,
    (viewer, rig): (ScreenProjection, Single<&CameraRig>),
    (time, hud, tokens): (Res<Time<Real>>, Res<Hud>, Res<Tokens>),
    mut floaters: ResMut<Floaters>,
) -> Result {
    let painter = paint::under_panels(egui.ctx_mut()?);
    let font = |floater: &Floater| match floater.total_for {
        Some(_) => theme::bold(24.0 * rig.label_scale()),
        None => theme::bold(20.0 * rig.label_scale()),
    };
    // A floater would show as scraps round the panel that ends a battle.
    let is_covered = hud.summary.is_some() || hud.prompt.is_some();
    floaters
        .0
        .retain(|floater| floater.age < 1.0 && !is_covered);
    let labels = floaters.0.iter().filter_map(|floater| {
        let at = paint::pos(viewer.pixel_of(floater.at)?) - vec2(0.0, 8.0 + 26.0 * floater.age);
        painter.clip_rect().contains(at).then_some(PlacedFloater {
            floater,
            at,
            times: 1,
        })
    });
    let measure = |label: &PlacedFloater| {
        painter
            .layout_no_wrap(label.text(), font(label.floater), Color32::WHITE)
            .size()
            * vec2(1.0, 0.8)
            + vec2(4.0, 0.0)
    };
    let mut taken = Plates::last_painted(painter.ctx());
    taken.extend(tokens.iter().flat_map(Token::rects));
    for label in spread(labels, taken, measure) {
        let opacity = ((1.0 - label.floater.age) / (1.0 - FADES_FROM)).min(1.0);
        paint::outlined(
            &painter,
            label.at,
            &label.text(),
            font(label.floater),
            theme::color(label.floater.color),
            opacity,
        );
    }
    if painter.ctx().current_pass_index() == 0 {
        floaters
            .0
            .iter_mut()
            .for_each(|floater| floater.age += time.delta_secs().min(0.1) / FLOAT_SECONDS);
    }
    Ok(())
}

struct PlacedFloater<'a> {
    floater: &'a Floater,
    at: Pos2,
    times: u32,
}

impl PlacedFloater<'_> {
    fn text(&self) -> String {
        match self.times {
            1 => self.floater.text.clone(),
            times => format!("{} ×{times}", self.floater.text),
        }
    }
}

/// Lays labels out so that none overlaps another, or what is `taken`. Equal labels that would touch merge into one with a count,
/// and others move up until they are clear.
fn spread<'a>(
    labels: impl Iterator<Item = PlacedFloater<'a>>,
    mut taken: Vec<egui::Rect>,
    measure: impl Fn(&PlacedFloater) -> egui::Vec2,
) -> Vec<PlacedFloater<'a>> {
    let mut merged: Vec<PlacedFloater> = Vec::new();
    for label in labels {
        let own = egui::Rect::from_center_size(label.at, measure(&label));
        let is_like = |other: &&mut PlacedFloater| {
            (&other.floater.text, other.floater.color) == (&label.floater.text, label.floater.color)
                && egui::Rect::from_center_size(other.at, measure(other)).intersects(own)
        };
        match merged.iter_mut().find(is_like) {
            Some(like) => like.times += 1,
            None => merged.push(label),
        }
    }
    for label in &mut merged {
        let mut rect = egui::Rect::from_center_size(label.at, measure(label));
        while let Some(other) = taken.iter().find(|other| other.intersects(rect)) {
            rect = rect.translate(vec2(0.0, other.top() - rect.bottom() - 0.5));
        }
        label.at = rect.center();
        taken.push(rect);
    }
    merged
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forty_numbers_at_once_are_all_told_and_none_covers_another() {
        let mut floaters = Floaters::default();
        for unit in 0..40 {
            floaters.number(
                UnitId(unit),
                Vec3::ZERO,
                -4 - i64::from(unit % 7 / 5),
                Rgb([255; 3]),
            );
        }
        let in_a_crowd = floaters
            .0
            .iter()
            .zip(0_u8..)
            .map(|(floater, i)| PlacedFloater {
                floater,
                at: egui::pos2(f32::from(i % 7) * 16.0, f32::from(i / 7) * 12.0),
                times: 1,
            });
        let measure = |it: &PlacedFloater| vec2(11.0 * it.text().chars().count() as f32, 18.0);
        let plate = egui::Rect::from_center_size(egui::pos2(40.0, 30.0), vec2(90.0, 24.0));
        let labels = spread(in_a_crowd, vec![plate], measure);
        assert_eq!(labels.iter().map(|label| label.times).sum::<u32>(), 40);
        let rects: Vec<_> = labels
            .iter()
            .map(|label| egui::Rect::from_center_size(label.at, measure(label)))
            .collect();
        assert!(
            (0..rects.len()).all(|i| rects[..i].iter().all(|other| !other.intersects(rects[i])))
        );
        assert!(rects.iter().all(|rect| !rect.intersects(plate)));
        assert!(
            rects.iter().all(|rect| rect.top() > -120.0),
            "they stay near the crowd"
        );
    }
}
