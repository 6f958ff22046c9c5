//! Picks units out of a crowd: outlines for heroes and for whatever is under the pointer, and a
//! tint for those who have to do with it.

use bevy::prelude::*;

use crate::client::battle::scene::UnitEntities;
use crate::client::battle::site::interactables::InteractableView;
use crate::client::battle::{Forecasts, Plan, Playback, Selection};
use crate::client::render::{AnimatedModel, Outlined, Rim, palette};
use crate::content::Side;
use crate::tactics::{Battlefield, Unit, UnitId};

/// The most heroes and allies that are outlined. Each costs as much as a second model.
const MAX_OUTLINED: usize = 32;
/// The shares of a tint that hint at a unit, and that tell its fate.
const FAINT: f32 = 0.045;
const STRONG: f32 = 0.3;

/// Returns the unit whose pack or attackers are to be shown. While a skill is aimed there is none,
/// since those marks would bury the skill's own.
pub(super) fn pointed_at<'a>(
    field: &'a Battlefield,
    selection: &Selection,
    playback: &Playback,
) -> Option<&'a Unit> {
    // A fight in real time moves too fast for the pointer to dwell on anyone.
    let is_still = playback.is_idle() && !(playback.is_live && field.is_anyone_alert());
    field.unit_at(
        selection
            .cursor
            .filter(|_| is_still && selection.skill.is_none())?,
    )
}

pub(crate) fn outline(
    (selection, field, playback, entities): (
        Res<Selection>,
        Res<Battlefield>,
        Res<Playback>,
        Res<UnitEntities>,
    ),
    things: Query<(Entity, &InteractableView)>,
    mut outlined: ResMut<Outlined>,
) {
    // A fight in real time leaves no pause in which to look for a hero.
    let rim = match playback.is_live && field.is_anyone_alert() {
        true => Rim::bold(palette::NIGHT),
        false => Rim::THIN,
    };
    let defenders = field
        .defenders()
        .filter(|unit| unit.speed > 0)
        .map(|unit| (unit.id, rim));
    // The selected hero can be lost against snow, even when there is no crowd.
    let is_due = |&(id, _): &(UnitId, _)| field.is_anyone_alert() || selection.actor() == Some(id);
    let defenders = defenders.filter(is_due).take(MAX_OUTLINED);

    let color_of = |unit: &Unit| match unit.side {
        Side::Enemy | Side::Object => Some(palette::HARM),
        Side::Ally | Side::Party => selection.thing.map(|_| palette::AIM),
    };
    let unit = selection
        .cursor
        .and_then(|cell| field.unit_at(cell))
        .filter(|_| playback.is_caught_up());
    let unit = unit.and_then(|unit| Some((unit.id, Rim::bold(color_of(unit)?))));
    let units = defenders
        .chain(unit)
        .filter_map(|(id, rim)| Some((*entities.0.get(id.0 as usize)?, rim)));
    let thing = things
        .iter()
        .find(|(_, view)| Some(view.index) == selection.thing);
    outlined.set_if_neq(Outlined(
        units
            .chain(thing.map(|(entity, _)| (entity, Rim::bold(palette::AIM))))
            .collect(),
    ));
}

/// Tints those that a long chain would fell, the pack of the enemy under the pointer, or the attackers of the hero or the ally there.
pub(crate) fn tint(
    (selection, field, playback, forecasts): (
        Res<Selection>,
        Res<Battlefield>,
        Res<Playback>,
        Res<Forecasts>,
    ),
    (entities, plan): (Res<UnitEntities>, Res<Plan>),
    mut models: Query<&mut AnimatedModel>,
    mut tinted: Local<Vec<Entity>>,
) {
    let changed = plan
        .preview
        .units
        .keys()
        .filter(|_| playback.is_caught_up());
    let is_a_victim =
        |it: &&Unit| it.side == Side::Enemy && plan.preview.part_in_a_long_chain(it).is_some();
    let victims = Vec::from_iter(
        changed
            .filter_map(|&id| field.get(id))
            .filter(is_a_victim)
            .map(|it| it.id),
    );
    let (units, color): (Vec<UnitId>, _) = match pointed_at(&field, &selection, &playback) {
        _ if !victims.is_empty() => (victims, (palette::DANGER, STRONG)),
        Some(enemy) if enemy.side == Side::Enemy => (
            field.pack(enemy.leader).map(|unit| unit.id).collect(),
            (palette::GLOW, FAINT),
        ),
        Some(friend) => {
            let blows = forecasts
                .shown
                .iter()
                .flat_map(|forecast| forecast.blows_on(friend.id));
            (
                blows.filter_map(|(attacker, _)| attacker).collect(),
                (palette::DANGER, FAINT),
            )
        }
        None => (Vec::new(), (palette::WHITE, 0.0)),
    };
    let now: Vec<_> = units
        .into_iter()
        .filter_map(|id| entities.0.get(id.0 as usize).copied())
        .collect();
    let before = std::mem::replace(&mut *tinted, now);
    for (list, highlight) in [(&before, None), (&*tinted, Some(color))] {
        let mut listed = models.iter_many_mut(list);
        while let Some(mut model) = listed.fetch_next() {
            model.highlight = highlight;
        }
    }
}
