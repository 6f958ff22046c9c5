//! Picks the cell, the unit or the interactable that the pointer is on.

use std::collections::BTreeSet;

use bevy::ecs::system::SystemParam;
use bevy::math::bounding::{Aabb3d, RayCast3d};
use bevy::prelude::*;
use leafwing_input_manager::prelude::ActionState;

use super::selection::Selection;
use super::selection::carded_units;
use crate::client::battle::scene::land::{cell_ground, ground_at};
use crate::client::battle::scene::terrain::TerrainView;
use crate::client::battle::scene::{UnitView, lead_of};
use crate::client::battle::site::picking::interactable_under;
use crate::client::camera::{FreeCamera, ScreenProjection};
use crate::client::input::{Action, Device, Pointer};
use crate::client::render::STEP_HEIGHT;
use crate::client::render::{CarriedBanner, ModelInstance};
use crate::client::widgets::hud::HoveredCard;
use crate::content::Side;
use crate::content::{Content, GameContent, Id, Model, ModelRole};
use crate::grid::nearest_direction;
use crate::grid::{Cell, disc};
use crate::site::{CurrentLevel, Site};
use crate::tactics::{Battlefield, Phase, Unit};

/// Picks the cell under a pixel, by following its ray down to the ground. If the ray passes through
/// units on the way, this returns the cell of the unit whose middle is nearest to the pixel.
pub(crate) fn cell_under(
    viewer: &ScreenProjection,
    field: &Battlefield,
    pixel: Vec2,
) -> Option<Cell> {
    let (body, ground) = body_and_ground_under(viewer, field, pixel);
    body.or(ground)
}

fn body_and_ground_under(
    viewer: &ScreenProjection,
    field: &Battlefield,
    pixel: Vec2,
) -> (Option<Cell>, Option<Cell>) {
    const STEP: f32 = STEP_HEIGHT / 6.0;
    /// A body's radius and height, for each cell of the unit's size.
    const BODY: Vec2 = Vec2::new(0.26, 1.05);
    /// Within this distance of a free cell's centre, the cell wins over a hero in front of it. A
    /// hero's head covers the cell behind, where a friend often wants to stand.
    const CENTRE_RADIUS: f32 = 0.25;

    let top = ((9.0 * STEP_HEIGHT + 4.0 * BODY.y) / STEP) as u32;
    let mut bodies = Vec::new();
    let mut ray = (0..=top)
        .rev()
        .filter_map(|i| viewer.point_under(pixel, i as f32 * STEP));
    let ground = ray.find_map(|point| {
        let cell = Cell::containing(point.xz());
        let above = point.y - cell_ground(&field.grid, cell).y;
        let landed = field.grid.contains(cell) && above < STEP / 2.0;
        let in_body = |unit: &Unit| {
            let body = BODY * f32::from(unit.mover.size);
            above < body.y && unit.position().distance(point.xz()) < body.x
        };
        // On the live clock a body can stand partly over its neighbour's cell.
        let near = disc(cell, 1).filter_map(|near| field.unit_at(near));
        bodies.extend(
            near.filter(|unit| in_body(unit))
                .map(|unit| (unit.part_nearest(cell), unit.position())),
        );
        bodies.extend(
            field
                .unit_at(cell)
                .filter(|_| landed)
                .map(|unit| (cell, unit.position())),
        );
        if landed
            && field.unit_at(cell).is_none()
            && point.xz().distance(cell.centre()) < CENTRE_RADIUS
        {
            bodies.retain(|&(body, _)| field.side_at(body) != Some(Side::Party));
        }
        landed.then_some(cell)
    });
    let pixel_distance = |&(_, position): &(Cell, Vec2)| {
        let middle = viewer.pixel_of(ground_at(&field.grid, position) + Vec3::Y * 0.4);
        middle.map(|middle| middle.distance(pixel) as u32)
    };
    (
        bodies
            .into_iter()
            .min_by_key(pixel_distance)
            .map(|(cell, _)| cell),
        ground,
    )
}

/// The shapes of large and tall units and of banners, which reach far out of their cells.
#[derive(SystemParam)]
pub(crate) struct UnitShapes<'w, 's> {
    content: Res<'w, GameContent>,
    units: Query<
        'w,
        's,
        (
            &'static UnitView,
            &'static ModelInstance,
            &'static GlobalTransform,
        ),
    >,
    banners: Query<'w, 's, (&'static ChildOf, &'static GlobalTransform), With<CarriedBanner>>,
}

impl UnitShapes<'_, '_> {
    /// Returns the cell of the unit whose large body or banner is under a pixel, or else `usual`. A
    /// hero or an ally shows through those, and so is picked through them.
    fn pick(
        &self,
        viewer: &ScreenProjection,
        field: &Battlefield,
        pixel: Vec2,
        usual: Option<Cell>,
    ) -> Option<Cell> {
        let is_a_friend = usual
            .and_then(|cell| field.side_at(cell))
            .is_some_and(|side| side.is_with(Side::Party));
        let Some(ray) = viewer.ray_under(pixel).filter(|_| !is_a_friend) else {
            return usual;
        };
        let banner = self.content.model_for(ModelRole::Banner);
        let tall = tall_models(&self.content);
        let bodies = self.units.iter().filter(|(view, instance, _)| {
            view.size > 1 || (view.side == Side::Enemy && tall.contains(&instance.model))
        });
        let bodies = bodies.map(|(view, instance, place)| (view, &instance.model, place));
        let flags = self.banners.iter().filter_map(|(bearer, place)| {
            Some((self.units.get(bearer.parent()).ok()?.0, banner, place))
        });
        let hits = bodies.chain(flags).filter_map(|(view, model, place)| {
            let unit = field.get(view.id).filter(|unit| unit.is_alive())?;
            Some((distance_to(&self.content.models[model], place, ray)?, unit))
        });
        let nearest = hits
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, unit)| unit);
        nearest.map_or(usual, |unit| {
            Some(unit.part_nearest(usual.unwrap_or(unit.cell())))
        })
    }
}

/// Returns the models of units that stand well above an ordinary body.
fn tall_models(content: &Content) -> BTreeSet<&Id<Model>> {
    const TALL: f32 = 1.45;
    let is_tall = |model: &&Id<Model>| {
        let mut parts = content.models[*model].part_bounds();
        parts.any(|(centre, half)| centre.y + half.y > TALL)
    };
    content
        .units
        .iter()
        .map(|kind| &kind.model)
        .filter(is_tall)
        .collect()
}

/// Returns how far along a ray the nearest part of a model is.
fn distance_to(model: &Model, place: &GlobalTransform, ray: Ray3d) -> Option<f32> {
    let to_model = place.affine().inverse();
    let direction = Dir3::new(to_model.transform_vector3(*ray.direction)).ok()?;
    let local = RayCast3d::new(to_model.transform_point3(ray.origin), direction, f32::MAX);
    let parts = model
        .part_bounds()
        .map(|(centre, half)| Aabb3d::new(centre, half));
    let nearest = parts
        .filter_map(|part| local.aabb_intersection_at(&part))
        .reduce(f32::min)?;
    Some(nearest * place.scale().x)
}

/// Returns the side of a unit that a pixel on it leans to, as a direction on the map.
fn lean_on(viewer: &ScreenProjection, field: &Battlefield, unit: &Unit, pixel: Vec2) -> IVec2 {
    /// Within this distance of its middle, for each cell of its size, the pointer leans nowhere.
    const DEAD_ZONE: f32 = 0.14;
    let size = f32::from(unit.mover.size);
    let middle = ground_at(&field.grid, unit.position()).y + 0.45 * size;
    let offset = viewer
        .point_under(pixel, middle)
        .map(|point| point.xz() - unit.position());
    let offset = offset.filter(|offset| offset.length() > DEAD_ZONE * size);
    offset.map_or(IVec2::ZERO, |offset| {
        nearest_direction((offset * 100.0).as_ivec2())
    })
}

/// Returns the map's nearest cell to the ground under a pixel, if that ground is a joined level's. A walk there
/// crosses the join.
fn towards_a_neighbour(
    viewer: &ScreenProjection,
    field: &Battlefield,
    terrain: &TerrainView,
    pixel: Vec2,
) -> Option<Cell> {
    let point = viewer.point_under(pixel, lead_of(field).y)?.xz();
    let last = field.grid.size().as_vec2() - 1.0;
    let is_beyond = field.phase == Phase::Live && terrain.land().is_on_map(Cell::containing(point));
    is_beyond.then(|| Cell::containing(point.clamp(Vec2::ZERO, last)))
}

pub(crate) fn update_cursor(
    (pointer, device): (Res<Pointer>, Res<Device>),
    viewer: ScreenProjection,
    (field, site, level): (Res<Battlefield>, Option<Res<Site>>, Res<CurrentLevel>),
    free: Query<(), With<FreeCamera>>,
    actions: Single<&ActionState<Action>>,
    (shapes, card, terrain): (UnitShapes, Res<HoveredCard>, Single<&TerrainView>),
    mut selection: ResMut<Selection>,
    mut last_input: Local<(Option<Vec2>, bool)>,
) {
    let is_talking = site
        .as_ref()
        .is_some_and(|site| site.current_line(&level).is_some());
    let pixel = pointer.on_map().filter(|_| free.is_empty() && !is_talking);
    let threat_held = actions.pressed(&Action::ShowThreat) && free.is_empty();
    let has_input =
        std::mem::replace(&mut *last_input, (pixel, threat_held)) != (pixel, threat_held);
    if !(has_input
        || viewer.has_moved()
        || field.is_changed()
        || selection.is_changed()
        || device.is_changed()
        || card.is_changed())
    {
        return;
    }
    let cursor = pixel.and_then(|pixel| match *device {
        // A gamepad steps from cell to cell, and must be able to reach the cell behind a unit.
        Device::Gamepad if field.phase != Phase::Live => {
            body_and_ground_under(&viewer, &field, pixel).1
        }
        _ => shapes
            .pick(&viewer, &field, pixel, cell_under(&viewer, &field, pixel))
            .or_else(|| {
                towards_a_neighbour(&viewer, &field, &terrain, pixel).filter(|_| level.is_joined())
            }),
    });
    let leant_on = cursor.and_then(|cell| field.unit_at(cell)).zip(pixel);
    let lean = leant_on.map_or(IVec2::ZERO, |(unit, pixel)| {
        lean_on(&viewer, &field, unit, pixel)
    });
    let carded = match card.0 {
        Some(Action::Hero(card)) if pixel.is_none() => carded_units(&field).nth(card.into()),
        _ => None,
    };
    let cursor = cursor.or(carded.filter(|unit| unit.is_alive()).map(Unit::cell));

    let is_taken =
        selection.skill.is_some() || cursor.is_some_and(|cell| field.unit_at(cell).is_some());
    let thing = site
        .zip(pixel)
        .filter(|_| !is_taken)
        .and_then(|(site, pixel)| {
            interactable_under(&viewer, &site, &level, &field, pixel, cursor)
        });
    let talker = cursor.and_then(|cell| field.unit_at(cell)?.thing);
    let thing = thing.or(talker.filter(|_| selection.skill.is_none() && field.is_calm()));
    let now = (cursor, lean, thing, threat_held);
    if (
        selection.cursor,
        selection.lean,
        selection.thing,
        selection.threat_held,
    ) != now
    {
        (
            selection.cursor,
            selection.lean,
            selection.thing,
            selection.threat_held,
        ) = now;
    }
}
