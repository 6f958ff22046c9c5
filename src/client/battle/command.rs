//! The player's selection, and the clicks and keys that turn it into orders.

use bevy::prelude::*;

use super::Playback;
use super::land::{LEVEL_HEIGHT, footing};
use super::plan::{Click, Plan};
use crate::campaign::Order;
use crate::client::camera::{FreeCamera, Rig, Viewer};
use crate::client::input::{Action, Pointer, Taps};
use crate::client::ui::{Haste, Notice};
use crate::content::{Content, Id, Rulebook};
use crate::grid::Cell;
use crate::step::Queue;
use crate::tactics::{BattleOrder, Battlefield, Phase, Unit, UnitId};

#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub(crate) struct Selection {
    pub hero: Option<UnitId>,
    /// The skill that is being aimed.
    pub skill: Option<Id>,
    pub cursor: Option<Cell>,
}

pub(crate) fn has_orders_left(hero: &Unit, content: &Content) -> bool {
    hero.may_move(content).is_ok() || hero.may_act(content).is_ok()
}

/// Follows the ray under the pointer down to the ground. If it passes through bodies on the way, the
/// cursor is on the one whose middle is nearest to the pointer.
pub(crate) fn point(
    pointer: Res<Pointer>,
    viewer: Viewer,
    field: Res<Battlefield>,
    free: Query<(), With<FreeCamera>>,
    mut selection: ResMut<Selection>,
) {
    const STEP: f32 = LEVEL_HEIGHT / 4.0;
    const BODY: Vec2 = Vec2::new(0.26, 1.05);

    let top = ((9.0 * LEVEL_HEIGHT + BODY.y) / STEP) as u32;
    let cursor = pointer
        .on_map()
        .filter(|_| free.is_empty())
        .and_then(|pixel| {
            let mut bodies = Vec::new();
            let ground = (0..=top)
                .rev()
                .filter_map(|i| viewer.point_under(pixel, i as f32 * STEP))
                .find_map(|point| {
                    let cell = Cell::containing(point.xz());
                    let above = point.y - footing(&field.grid, cell).y;
                    let landed = field.grid.contains(cell) && above < STEP / 2.0;
                    let in_body = |unit: &Unit| {
                        above < BODY.y
                            && unit.position().distance(point.xz())
                                < BODY.x * f32::from(unit.mover.size)
                    };
                    if field
                        .unit_at(cell)
                        .is_some_and(|unit| landed || in_body(unit))
                    {
                        bodies.push(cell);
                    }
                    landed.then_some(cell)
                });
            let miss = |&cell: &Cell| {
                viewer
                    .pixel_of(footing(&field.grid, cell) + Vec3::Y * 0.4)
                    .map(|middle| middle.distance(pixel) as u32)
            };
            bodies.into_iter().min_by_key(miss).or(ground)
        });
    if selection.cursor != cursor {
        selection.cursor = cursor;
    }
}

/// Moves on from a hero who has just run out of things to do, and starts each round on the first.
pub(crate) fn keep_a_hero_selected(
    field: Res<Battlefield>,
    content: Res<Rulebook>,
    mut selection: ResMut<Selection>,
) {
    if !field.is_changed() && selection.hero.is_some() {
        return;
    }
    let current = selection
        .hero
        .and_then(|id| field.get(id))
        .filter(|hero| hero.is_standing());
    if !current.is_some_and(|hero| has_orders_left(hero, &content)) {
        let fallback = current
            .filter(|_| field.phase == Phase::Party)
            .or(field.heroes().next())
            .map(|hero| hero.id);
        let hero = next_hero(
            &field,
            &content,
            selection.hero.filter(|_| field.phase == Phase::Party),
        )
        .or(fallback);
        selection.set_if_neq(Selection {
            hero,
            skill: None,
            cursor: selection.cursor,
        });
    }
}

/// The next hero after `after` with something left to do, going round.
fn next_hero(field: &Battlefield, content: &Content, after: Option<UnitId>) -> Option<UnitId> {
    let ready = field
        .heroes()
        .filter(|hero| has_orders_left(hero, content))
        .map(|hero| hero.id);
    ready.min_by_key(|&id| (Some(id) <= after, id))
}

pub(crate) fn obey(
    mut taps: ResMut<Taps>,
    (field, content): (Res<Battlefield>, Res<Rulebook>),
    (plan, playback): (Res<Plan>, Res<Playback>),
    mut selection: ResMut<Selection>,
    mut orders: ResMut<Queue<Order>>,
    (mut notice, mut haste): (ResMut<Notice>, ResMut<Haste>),
    mut rig: Single<&mut Rig>,
) {
    if let Some(verdict) = playback.verdict.filter(|_| playback.is_idle()) {
        if taps.take(Action::Confirm) && orders.is_empty() {
            orders.push_back(super::hud::order_after(verdict));
        }
        return;
    }
    // An order given while a hero is still moving is taken, and shown next. One given before the
    // horde has been seen to act would be blind, so it only hurries the horde along.
    let turn_is_ending = orders.contains(&Order::Battle(BattleOrder::EndTurn));
    if field.phase != Phase::Party || turn_is_ending || playback.horde_is_unseen() {
        if taps.take(Action::Click) || taps.take(Action::Confirm) || taps.take(Action::StopOrGo) {
            haste.0 = true;
        }
        return;
    }

    let mut send = |order| orders.push_back(Order::Battle(order));
    for action in taps.peek() {
        let mut chosen = None;
        match action {
            Action::Click => match &plan.click {
                Click::Nothing => {}
                Click::Select(hero) => chosen = Some(*hero),
                Click::Refused(refusal) => notice.warn(refusal),
                Click::Order(order) => {
                    send(order.clone());
                    selection.skill = None;
                }
            },
            Action::Hero(index) => chosen = Some(UnitId(index.into())),
            Action::NextHero => chosen = next_hero(&field, &content, selection.hero),
            Action::Skill(index) => {
                let Some(hero) = selection.hero.map(|id| &field[id]) else {
                    continue;
                };
                let Some(known) = hero.skills.get(usize::from(index)) else {
                    continue;
                };
                match field.may_use(&content, hero, &known.id) {
                    Ok(_) if selection.skill.as_ref() == Some(&known.id) => selection.skill = None,
                    Ok(_) if selection.skill.as_ref() == Some(&known.id) => selection.skill = None,
                    Ok(_) => selection.skill = Some(known.id.clone()),
                    Err(refusal) => notice.warn(refusal),
                }
            }
            Action::Cancel | Action::Escape if selection.skill.is_some() => selection.skill = None,
            Action::Undo => {
                chosen = field.may_undo().ok().map(|(hero, _)| hero);
                send(BattleOrder::Undo);
            }
            Action::Confirm => {
                selection.skill = None;
                send(BattleOrder::EndTurn);
            }
            _ => continue,
        }
        taps.take(action);
        if let Some(hero) = chosen
            .and_then(|id| field.get(id))
            .filter(|hero| hero.is_standing())
        {
            rig.keep_in_view(footing(&field.grid, hero.cell()));
            selection.hero = Some(hero.id);
            selection.skill = None;
        }
    }
}
