//! Shows statuses that the style has a model for: the flames on a burning unit, and on a burning cell.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use rand::seq::IteratorRandom;

use super::UnitView;
use super::land::cell_ground;
use crate::client::battle::Playback;
use crate::client::render::{
    AnimatedModel, InScene, Materials, ModelInstance, Models, OnTheBody, ParticleEmitter,
    hash_noise,
};
use crate::content::{GameContent, Id, Model};
use crate::grid::Cell;
use crate::tactics::Battlefield;

#[derive(Component)]
#[require(NotShadowCaster, OnTheBody)]
pub(super) struct StatusModel(Id<Model>);

#[derive(Component, PartialEq)]
#[require(InScene, NotShadowCaster)]
pub(super) struct HazardModel(Cell, Id<Model>);

const STRETCH: Vec3 = Vec3::new(1.3, 1.0, 1.3);

fn mesh_of(model: &Id<Model>, models: &Models, materials: &Materials) -> impl Bundle + use<> {
    let (.., body) = &models[model].limbs[0];
    (Mesh3d(body.clone()), materials.solid.clone())
}

pub(super) fn show_on_units(
    mut commands: Commands,
    (content, models, materials): (Res<GameContent>, Res<Models>, Res<Materials>),
    mut units: Query<
        (
            Entity,
            &UnitView,
            &ModelInstance,
            &mut AnimatedModel,
            &Children,
        ),
        Changed<UnitView>,
    >,
    shown: Query<(Entity, &StatusModel)>,
) {
    for (unit, view, instance, mut body, children) in &mut units {
        let statuses = view.statuses.iter().filter(|_| view.health > 0);
        let mut due: Vec<_> = statuses
            .filter_map(|status| content.style().statuses.get(status))
            .collect();
        let has_flames = |model: &Id<Model>| content.models[model].parts.iter().any(|it| it.flame);
        body.is_alight = due.iter().copied().any(has_flames);
        for (entity, StatusModel(model)) in shown.iter_many(children) {
            match due.iter().position(|&it| it == model) {
                Some(index) => _ = due.remove(index),
                None => commands.entity(entity).try_despawn(),
            }
        }
        for model in due {
            // The model is widened, and flames rise from the waist, or a broad body would hide them.
            let lift = match has_flames(model) {
                true => 0.4 * content.models[&instance.model].head_height(),
                false => 0.2,
            };
            let place = Transform::from_xyz(0.0, lift, 0.0).with_scale(STRETCH);
            let mut shown = commands.spawn((
                StatusModel(model.clone()),
                mesh_of(model, &models, &materials),
                place,
                ChildOf(unit),
            ));
            if has_flames(model) {
                shown.with_child((
                    Mesh3d(models.fire_glow.clone()),
                    materials.overlay.clone(),
                    NotShadowCaster,
                    Transform::from_xyz(0.0, (0.07 - lift) / STRETCH.y, 0.0)
                        .with_scale(Vec3::splat(0.72)),
                ));
            }
        }
    }
}

/// Gives off the particles of the statuses on units and on cells. Of many, a few at a time take turns.
pub(super) fn emit(
    content: Res<GameContent>,
    on_units: Query<(&StatusModel, Ref<GlobalTransform>)>,
    on_cells: Query<(&HazardModel, Ref<GlobalTransform>)>,
    mut emitter: ParticleEmitter,
) {
    const AT_A_TIME: usize = 5;

    let on_units = on_units.iter().map(|(it, place)| (&it.0, place));
    let on_cells = on_cells.iter().map(|(it, place)| (&it.1, place));
    // A model that has just been spawned is still at the origin.
    let placed = on_units
        .chain(on_cells)
        .filter(|(_, place)| !place.is_added());
    for (model, place) in placed.sample(&mut rand::rng(), AT_A_TIME) {
        if let Some(particles) = &content.models[model].emits {
            emitter.give_off(&content.particles[particles], place.translation());
        }
    }
}

pub(super) fn show_on_cells(
    mut commands: Commands,
    (field, playback): (Res<Battlefield>, Res<Playback>),
    (content, models, materials): (Res<GameContent>, Res<Models>, Res<Materials>),
    shown: Query<(Entity, &HazardModel)>,
) {
    if !playback.is_caught_up() {
        return;
    }
    let styled = &content.style().statuses;
    let hazards = field.hazards.iter();
    let mut due: Vec<_> = hazards
        .filter_map(|it| Some(HazardModel(it.cell, styled.get(&it.status)?.clone())))
        .collect();
    for (entity, hazard) in &shown {
        match due.iter().position(|it| it == hazard) {
            Some(index) => _ = due.remove(index),
            None => commands.entity(entity).despawn(),
        }
    }
    for hazard in due {
        let HazardModel(cell, model) = &hazard;
        let place = Transform::from_translation(cell_ground(&field.grid, *cell))
            .with_rotation(Quat::from_rotation_y(6.0 * hash_noise(cell.x, cell.y, 0)));
        commands.spawn((mesh_of(model, &models, &materials), place, hazard));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::client::render::tests::{particle_places, world_with_models};

    #[test]
    fn a_new_fire_gives_off_no_flame_until_it_has_been_placed() {
        let mut world = world_with_models();
        let emit = world.register_system(emit);
        let fire = world
            .spawn((StatusModel("fire".into()), GlobalTransform::IDENTITY))
            .id();
        world.run_system(emit).unwrap();
        assert_eq!(particle_places(&mut world), []);

        world
            .entity_mut(fire)
            .insert(GlobalTransform::from_xyz(9.0, 0.0, 4.0));
        world.run_system(emit).unwrap();
        let flames = particle_places(&mut world);
        assert!(!flames.is_empty());
        assert!(
            flames
                .iter()
                .all(|at| at.distance(Vec2::new(9.0, 4.0)) < 1.0)
        );
    }
}
