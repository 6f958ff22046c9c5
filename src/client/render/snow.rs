//! Falling snow is one mesh. The shader moves its flakes and keeps them round the camera's focus.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::{Atmosphere, Materials, MeshBuilder, hash_noise};
use crate::client::camera::CameraRig;
use crate::client::state::{AddFrameSystems, FrameSystems};

const FLAKES_IN_A_BLIZZARD: f32 = 1800.0;

pub(crate) fn plugin(app: &mut App) {
    let paint = app.world().resource::<Materials>().snow.clone();
    app.add_frame_systems(FrameSystems::AfterCamera, fall)
        .world_mut()
        .spawn((Snow { flakes: 0 }, paint));
}

#[derive(Component)]
#[require(Mesh3d, Visibility::Hidden, NotShadowCaster, NoFrustumCulling)]
struct Snow {
    flakes: i32,
}

fn fall(
    atmosphere: Res<Atmosphere>,
    rig: Single<&CameraRig>,
    snow: Single<(&mut Snow, &mut Mesh3d, &mut Visibility, &mut Transform)>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let (mut snow, mut mesh, mut visibility, mut transform) = snow.into_inner();
    transform.set_if_neq(Transform::from_translation(rig.focus));
    let flakes = (atmosphere.snowfall * FLAKES_IN_A_BLIZZARD) as i32;
    visibility.set_if_neq(if flakes == 0 {
        Visibility::Hidden
    } else {
        Visibility::Inherited
    });
    if flakes != snow.flakes && flakes > 0 {
        let mut built = MeshBuilder::default();
        for flake in 0..flakes {
            let [x, y, z, size] = [0, 1, 2, 3].map(|salt| hash_noise(flake, 0, salt));
            // The shader takes a flake's place from the colour, and only its shape from the
            // corners.
            let corners = [(0.0, 1.0), (-0.87, -0.5), (0.87, -0.5)]
                .map(|(x, y)| Vec3::new(x, y, 0.0) * (0.7 + size));
            built.face(&corners, |_| Vec4::new(x, y, z, atmosphere.snowfall));
        }
        (snow.flakes, mesh.0) = (flakes, meshes.add(built.build()));
    }
}
