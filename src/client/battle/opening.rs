//! Builds a battle's scene for play, and points the camera at its party and its fight.

use std::iter::repeat_n;
use std::sync::Arc;

use bevy::prelude::*;

use super::input::selection::carded_units;
use super::scene::lead_of;
use super::scene::stairs::has_stairs;
use super::{build_scene, cell_ground, ground_at};
use crate::client::camera::{CameraRig, FightInView, Framing, window_size};
use crate::client::widgets::hud;
use crate::content::{Combat, Level, Objective, Side, TipCondition};
use crate::grid::{Cell, SIDES};
use crate::tactics::{Battlefield, Unit};

/// An ally that is farther off than this must not take the camera from the party.
const NEAR: f32 = 8.0;

/// Builds the scene. The camera keeps the view that it had `before`, if that is given.
pub(super) fn open(
    world: &mut World,
    level: &Arc<Level>,
    field: &Battlefield,
    before: Option<CameraRig>,
) {
    let framing = match field.combat == Combat::Turns && field.is_anyone_alert() {
        true => Framing::of_window(world).for_a_fight_in_turns(),
        false => Framing::of_window(world),
    };
    build_scene(world, level, field, framing);
    if let Some(before) = before {
        return CameraRig::edit(world, |rig| rig.keep_view(&before));
    }

    let lead = lead_of(field);
    let chest = |unit: &Unit| ground_at(&field.grid, unit.position()) + Vec3::Y * 0.6;
    let is_near = |unit: &&Unit| unit.side == Side::Party || chest(unit).distance(lead) < NEAR;
    let party = Vec::from_iter(carded_units(field).filter(is_near).map(chest));
    let waves = field.announced_waves().flat_map(|wave| &wave.enemies);
    let arrivals =
        waves.flat_map(|it| repeat_n(cell_ground(&field.grid, it.at), it.count as usize));
    let alert = field.enemies().filter(|it| it.alert).map(chest);
    let enemies = alert.chain(arrivals).collect();
    let size = window_size(world);
    let has_a_tip = level.tips.iter().any(|tip| tip.on == TipCondition::Start);
    let in_picture = |pixel: Vec2| (2.0 * pixel / size - 1.0) * Vec2::new(1.0, -1.0);
    let panels = hud::usual_panels(size, carded_units(field).count(), has_a_tip)
        .map(|it| Rect::from_corners(in_picture(it.min), in_picture(it.max)));
    CameraRig::edit(world, |rig| match centre_of_the_fight(field) {
        Some(centre) => rig.open_on_fight(&FightInView {
            centre,
            is_live: field.combat == Combat::Live,
            party,
            enemies,
            landmarks: landmarks(field, Cell::containing(lead.xz())),
            panels: panels.collect(),
        }),
        None => {
            rig.close_in_on(lead);
            for at in party {
                rig.clear_the_cards(at.xz(), framing);
            }
        }
    });
}

/// Returns the heads of the stairs near the party, and points round the ground that it must hold.
fn landmarks(field: &Battlefield, lead: Cell) -> Vec<Vec3> {
    let grid = &field.grid;
    let is_a_head = |&cell: &Cell| {
        SIDES
            .iter()
            .any(|&side| has_stairs(grid, cell, side, |_| false))
    };
    let held = field
        .objectives()
        .filter(|(_, it)| matches!(it.is, Objective::Hold { .. }));
    // A rim may lie in the open air, so it takes the height of its middle.
    let rims = held
        .filter_map(|(_, it)| it.is.area())
        .flat_map(|(at, radius)| {
            SIDES.map(|side| {
                cell_ground(grid, at) + side.extend(0).xzy().as_vec3() * NEAR.min(radius as f32)
            })
        });
    let heads = grid.around(lead, NEAR as u32).filter(is_a_head);
    heads
        .map(|cell| cell_ground(grid, cell))
        .chain(rims)
        .collect()
}

/// Returns the point to look at in a fight: between the party and the nearest alert enemy.
pub(super) fn centre_of_the_fight(field: &Battlefield) -> Option<Vec3> {
    /// The most cells that the point lies from the middle of the party. The panels at the bottom and
    /// the top leave less room to look north or south.
    const LEAD: Vec2 = Vec2::new(7.0, 1.6);
    let party = field
        .heroes()
        .fold(Rect::EMPTY, |rect, hero| rect.union_point(hero.position()));
    let (first, middle) = (field.heroes().next()?, party.center());
    let foes = field
        .enemies()
        .filter(|foe| foe.alert)
        .map(|foe| foe.position() - middle);
    let nearest = foes.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
    let at = middle + (nearest * Vec2::new(0.5, 0.2)).clamp(-LEAD, LEAD);
    Some(Vec3::new(
        at.x,
        cell_ground(&field.grid, first.cell()).y,
        at.y,
    ))
}
