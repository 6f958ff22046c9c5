//! The translucent meshes that hold a scene's ground overlays: ranges, paths and routes.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::palette::FOR_THE_COLOUR_BLIND;
use super::{InScene, Materials, MeshBuilder};
use crate::client::settings::Settings;

#[derive(Component)]
#[require(InScene, NotShadowCaster, NoFrustumCulling)]
pub(crate) struct Overlay;

#[derive(SystemParam)]
pub(crate) struct OverlayPainter<'w, 's> {
    commands: Commands<'w, 's>,
    meshes: ResMut<'w, Assets<Mesh>>,
    paints: Res<'w, Materials>,
    settings: Res<'w, Settings>,
    old: Query<'w, 's, Entity, With<Overlay>>,
}

impl OverlayPainter<'_, '_> {
    pub fn has_overlay(&self) -> bool {
        !self.old.is_empty()
    }

    pub fn has_new_colours(&self) -> bool {
        self.settings.is_changed()
    }

    /// Replaces the overlay. Later faces are drawn over earlier ones.
    pub fn replace(&mut self, mesh: MeshBuilder) {
        self.replace_both(mesh, MeshBuilder::default());
    }

    /// Replaces the overlay, with a second part that shows through units and scenery.
    pub fn replace_both(&mut self, on_the_ground: MeshBuilder, on_top: MeshBuilder) {
        for old in &self.old {
            self.commands.entity(old).despawn();
        }
        for (mut mesh, material) in [
            (on_the_ground, &self.paints.overlay),
            (on_top, &self.paints.on_top),
        ] {
            for (usual, other) in FOR_THE_COLOUR_BLIND
                .into_iter()
                .filter(|_| self.settings.colour_blind)
            {
                mesh.recolour(usual, other);
            }
            if !mesh.is_empty() {
                self.commands.spawn((
                    Overlay,
                    Mesh3d(self.meshes.add(mesh.build())),
                    material.clone(),
                ));
            }
        }
    }
}
