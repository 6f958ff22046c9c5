//! The one material, and the light that it is given: sun, sky, a few fires, and fog.
//!
//! `StandardMaterial` is over ten times slower without a GPU.

use bevy::asset::embedded_asset;
use bevy::light::CascadeShadowConfigBuilder;
use bevy::mesh::{MeshTag, MeshVertexBufferLayoutRef};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, RenderPipelineDescriptor, ShaderType, SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;

use super::palette::{self, linear};
use crate::client::camera::Rig;
use crate::client::{FrameSystems, Quality};
use crate::content::Rgb;

/// Low, and from the camera's left, so that shadows are long and faces are lit.
pub(super) const TO_SUN: Vec3 = Vec3::new(-0.72, 0.53, 0.448);
const SHADER: &str = "embedded://barrowmarch/client/diorama/diorama.wgsl";

pub(crate) fn plugin(app: &mut App) {
    embedded_asset!(app, "diorama.wgsl");
    let Rgb([red, green, blue]) = palette::SHADOW;
    app.add_plugins(MaterialPlugin::<DioramaMaterial>::default())
        .insert_resource(ClearColor(Color::srgb_u8(red, green, blue)))
        .init_resource::<Atmosphere>()
        .init_resource::<Paints>()
        .add_systems(
            Startup,
            spawn_shadow_caster.run_if(resource_equals(Quality::High)),
        )
        .add_systems(Update, relight.in_set(FrameSystems::Camera));
}

/// Fog closes in round the scene, so that it has no visible end.
#[derive(Resource, Default)]
pub(crate) struct Atmosphere {
    pub clearing: Rect,
    pub fog_depth: f32,
}

/// Casts firelight. The four nearest to the camera's focus are lit.
#[derive(Component)]
pub(crate) struct Lamp;

#[derive(Resource)]
pub(crate) struct Paints {
    pub solid: MeshMaterial3d<DioramaMaterial>,
    /// The same, for meshes that are built where they stand, and are never moved or tinted.
    pub scenery: MeshMaterial3d<DioramaMaterial>,
    /// Unlit and translucent: ranges, paths and blob shadows.
    pub marks: MeshMaterial3d<DioramaMaterial>,
}

impl FromWorld for Paints {
    fn from_world(world: &mut World) -> Self {
        let shadow_maps = *world.resource::<Quality>() == Quality::High;
        let passes = [
            Pass::Solid { shadow_maps },
            Pass::Scenery { shadow_maps },
            Pass::Marks,
        ];
        let [solid, scenery, marks] = passes.map(|pass| {
            MeshMaterial3d(world.add_asset(DioramaMaterial {
                lighting: default(),
                pass,
            }))
        });
        Self {
            solid,
            scenery,
            marks,
        }
    }
}

/// Washes one instance with a colour, without a material of its own.
pub(super) fn tint(color: Rgb, amount: f32) -> MeshTag {
    MeshTag(u32::from_le_bytes(
        linear(color)
            .extend(amount)
            .to_array()
            .map(|share| (share * 255.0) as u8),
    ))
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(Pass)]
pub(crate) struct DioramaMaterial {
    #[uniform(0)]
    lighting: Lighting,
    pass: Pass,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Pass {
    Solid { shadow_maps: bool },
    Scenery { shadow_maps: bool },
    Marks,
}

#[derive(ShaderType, Clone, Default, PartialEq)]
struct Lighting {
    to_sun: Vec3,
    sun: Vec3,
    sky: Vec3,
    fire: Vec3,
    fog: Vec3,
    clearing: Vec4,
    fog_depth: f32,
    lamps: [Vec4; 4],
}

impl From<&DioramaMaterial> for Pass {
    fn from(material: &DioramaMaterial) -> Self {
        material.pass
    }
}

impl Material for DioramaMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        if self.pass == Pass::Marks {
            AlphaMode::Blend
        } else {
            AlphaMode::Opaque
        }
    }

    fn enable_prepass() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let pass = key.bind_group_data;
        let switches = [
            ("MARKS", pass == Pass::Marks),
            ("SCENERY", matches!(pass, Pass::Scenery { .. })),
            (
                "SHADOW_MAPS",
                matches!(
                    pass,
                    Pass::Solid { shadow_maps: true } | Pass::Scenery { shadow_maps: true }
                ),
            ),
        ];
        let defined = switches
            .into_iter()
            .filter(|&(_, on)| on)
            .map(|(name, _)| name.into());
        descriptor.vertex.shader_defs.extend(defined.clone());
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader_defs.extend(defined);
        }
        if pass == Pass::Marks {
            descriptor.primitive.cull_mode = None;
        }
        Ok(())
    }
}

/// Only its shadow map is used. The light itself is the material's.
fn spawn_shadow_caster(mut commands: Commands) {
    commands.spawn((
        DirectionalLight {
            shadow_maps_enabled: true,
            ..default()
        },
        Transform::default().looking_to(-TO_SUN, Vec3::Y),
        CascadeShadowConfigBuilder {
            num_cascades: 2,
            minimum_distance: 1.0,
            first_cascade_far_bound: 52.0,
            maximum_distance: 130.0,
            ..default()
        }
        .build(),
    ));
}

fn relight(
    atmosphere: Res<Atmosphere>,
    rig: Single<&Rig>,
    lamps: Query<&Transform, With<Lamp>>,
    paints: Res<Paints>,
    mut materials: ResMut<Assets<DioramaMaterial>>,
) {
    let mut places: Vec<Vec3> = lamps.iter().map(|lamp| lamp.translation).collect();
    places.sort_by(|a, b| {
        a.distance_squared(rig.focus)
            .total_cmp(&b.distance_squared(rig.focus))
    });
    let Rect { min, max } = atmosphere.clearing;
    let lighting = Lighting {
        to_sun: TO_SUN,
        // Level snow in the sun comes out as the palette's snow, and in the shade near its shadow.
        sun: Vec3::new(0.98, 0.82, 0.55),
        sky: Vec3::new(0.38, 0.48, 0.67),
        fire: linear(palette::FIRE) * Vec3::new(0.36, 0.16, 0.0) - Vec3::Z * 0.2,
        fog: linear(palette::SHADOW),
        clearing: Vec4::new(min.x, min.y, max.x, max.y),
        fog_depth: atmosphere.fog_depth,
        lamps: std::array::from_fn(|i| places.get(i).map_or(Vec4::ZERO, |place| place.extend(1.0))),
    };
    for MeshMaterial3d(handle) in [&paints.solid, &paints.scenery] {
        if materials
            .get(handle)
            .is_some_and(|material| material.lighting != lighting)
            && let Some(mut material) = materials.get_mut(handle)
        {
            material.lighting = lighting.clone();
        }
    }
}
