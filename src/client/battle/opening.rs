//! Builds a battle's scene for play, and points the camera at its party and its fight.

use std::collections::BTreeMap;
use std::iter::repeat_n;
use std::sync::Arc;

use bevy::prelude::*;

use super::input::selection::carded_units;
use super::scene::bearing::Bearing;
use super::scene::lead_of;
use super::scene::stairs::STAIRS_REACH;
use super::scene::terrain::TerrainView;
use super::{build_scene, cell_ground, ground_at};
use crate::client::camera::{CameraRig, FightInView, Framing, window_size};
use crate::client::widgets::hud;
use crate::content::{Combat, Level, Objective, Side, TipCondition};
use crate::grid::{Cell, DIRECTIONS, Mover, SIDES};
use crate::tactics::{Battlefield, Unit};

/// An ally that is farther off than this must not take the camera from the party.
const NEAR: f32 = 8.0;
/// From farther than this, a hero is too small to tell from the next.
const FARTHEST: f32 = 40.0;
/// A horde of this many is worth seeing from farther off than that.
const LARGE_HORDE: usize = 400;
const FARTHEST_FROM_A_LARGE_HORDE: f32 = 66.0;
/// In real time there is no pause in which to look for a hero, so the view stays nearer.
const FARTHEST_IN_REAL_TIME: f32 = 30.0;
/// A fight at a gate is decided there, however far back the horde reaches.
const FARTHEST_AT_A_GATE: f32 = 33.0;
/// A banner in view, or an enemy that the level names, is worth this many others.
const WORTH_OF_A_TARGET: usize = 6;

/// Builds the scene. The camera keeps the view that it had `before`, if that is given.
pub(super) fn open(
    world: &mut World,
    level: &Arc<Level>,
    field: &Battlefield,
    before: Option<CameraRig>,
) {
    let is_in_turns = field.combat == Combat::Turns && field.is_anyone_alert();
    let usual = if is_in_turns {
        Bearing::SouthWest
    } else {
        Bearing::Roaming
    };
    let framing = Framing::of_window(world).turned(usual.yaw());
    build_scene(world, level, field, framing);
    if let Some(before) = before {
        return CameraRig::edit(world, |rig| rig.keep_view(&before));
    }

    let lead = lead_of(field);
    let mut terrain = world.query::<&TerrainView>();
    let land = terrain.single(world).expect("it was just built").land();
    let bearing = match is_in_turns {
        true => Bearing::of(land, Cell::containing(lead.xz())),
        false => usual,
    };
    let heads = land.staircases().map(|it| it.head);
    let heads = heads.filter(|it| it.distance(lead) < STAIRS_REACH);
    let landmarks = heads
        .chain(rims_to_hold(field))
        .chain(one_of_each_kind(field, lead))
        .collect();
    let chest = |unit: &Unit| ground_at(&field.grid, unit.position()) + Vec3::Y * 0.6;
    let is_near = |unit: &&Unit| unit.side == Side::Party || chest(unit).distance(lead) < NEAR;
    let party = Vec::from_iter(carded_units(field).filter(is_near).map(chest));
    let waves = field.announced_waves().flat_map(|wave| &wave.enemies);
    let arrivals =
        waves.flat_map(|it| repeat_n(cell_ground(&field.grid, it.at), it.count as usize));
    let alert = field.enemies().filter(|it| it.alert).map(chest);
    let targets = field
        .enemies()
        .filter(|it| (it.alert && it.banner) || it.label.is_some());
    let targets = targets.flat_map(|it| repeat_n(chest(it) + Vec3::Y * 2.0, WORTH_OF_A_TARGET));
    let enemies = Vec::from_iter(alert.chain(arrivals).chain(targets));
    let surroundings = surroundings(field).collect();
    let size = window_size(world);
    let has_a_tip = level.tips.iter().any(|tip| tip.on == TipCondition::Start);
    let in_picture = |pixel: Vec2| (2.0 * pixel / size - 1.0) * Vec2::new(1.0, -1.0);
    let panels = hud::usual_panels(size, carded_units(field).count(), has_a_tip)
        .map(|it| Rect::from_corners(in_picture(it.min), in_picture(it.max)));
    CameraRig::edit(world, |rig| match centre_of_the_fight(field) {
        Some(centre) => rig.open_on_fight(&FightInView {
            centre,
            yaw: bearing.yaw(),
            farthest: match bearing {
                Bearing::Roaming => FARTHEST_IN_REAL_TIME,
                Bearing::ThroughAGate => FARTHEST_AT_A_GATE,
                _ if enemies.len() >= LARGE_HORDE => FARTHEST_FROM_A_LARGE_HORDE,
                _ => FARTHEST,
            },
            party,
            enemies,
            landmarks,
            surroundings,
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

/// Returns where one of each kind of enemy near the party stands, since two archers matter more than two of a horde.
fn one_of_each_kind(field: &Battlefield, lead: Vec3) -> impl Iterator<Item = Vec3> {
    let alert = field.enemies().filter(|it| it.alert);
    let heads = alert.map(|it| (&it.kind, ground_at(&field.grid, it.position()) + Vec3::Y));
    BTreeMap::from_iter(heads.filter(|(_, at)| at.distance(lead) < NEAR)).into_values()
}

/// Returns points on the ground round the party, and along the first steps of its way to the nearest enemy.
fn surroundings(field: &Battlefield) -> impl Iterator<Item = Vec3> {
    // The party first stands and moves within this many cells of its leader. In real time it roams farther.
    let room = match field.combat {
        Combat::Turns => 4.0,
        Combat::Live => 10.0,
    };
    let (grid, lead) = (&field.grid, Cell::containing(lead_of(field).xz()));
    let alert = field.enemies().filter(|it| it.alert).map(Unit::cell);
    let way = alert
        .min_by_key(|it| it.distance_squared(lead))
        .and_then(|foe| grid.path(lead, foe, Mover::WALKER));
    let steps = way.into_iter().flat_map(|it| it.cells).take(NEAR as usize);
    let round =
        DIRECTIONS.map(|way| Cell::containing(lead.centre() + way.as_vec2().normalize() * room));
    let open = round
        .into_iter()
        .filter(|&it| grid.carries(it, Mover::WALKER));
    open.chain(steps).map(|it| cell_ground(grid, it))
}

/// Returns points round the ground that the party must hold.
fn rims_to_hold(field: &Battlefield) -> impl Iterator<Item = Vec3> {
    let held = field
        .objectives()
        .filter(|(_, it)| matches!(it.is, Objective::Hold { .. }));
    // A rim may lie in the open air, so it takes the height of its middle.
    held.filter_map(|(_, it)| it.is.area())
        .flat_map(|(at, radius)| {
            let (middle, reach) = (cell_ground(&field.grid, at), NEAR.min(radius as f32));
            SIDES.map(|side| middle + side.extend(0).xzy().as_vec3() * reach)
        })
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
