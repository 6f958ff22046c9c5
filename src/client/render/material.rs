//! The one material that the whole scene is drawn with.
//!
//! `StandardMaterial` is over ten times slower without a GPU.

use bevy::asset::embedded_asset;
use bevy::light::NotShadowCaster;
use bevy::mesh::{MeshTag, MeshVertexBufferLayoutRef};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, BlendState, CompareFunction, RenderPipelineDescriptor, ShaderType,
    SpecializedMeshPipelineError,
};
use bevy::shader::ShaderRef;

use super::cubemap::{BEARINGS, ELEVATIONS};
use super::lamps::SHADOW_VECTORS;
use super::palette::linear;
use crate::client::graphics::Quality;
use crate::client::state::{AddFrameSystems, FrameSystems};
use crate::content::{Rgb, limits};

/// With one sun and up to this many lamps the shader needs no loop, which would cost a software
/// renderer a sixth of its frames.
const FEW_LAMPS: u32 = 4;
/// The shader has room for this many lamps.
pub(super) const MAX_LAMPS: usize = 32;
const SHADER: &str = "embedded://barrowmarch/client/render/scene.wgsl";

pub(crate) fn plugin(app: &mut App) {
    embedded_asset!(app, "scene.wgsl");
    app.add_plugins(MaterialPlugin::<SceneMaterial>::default())
        .init_resource::<Materials>()
        .add_frame_systems(
            FrameSystems::Animate,
            follow_quality.run_if(resource_changed::<Quality>),
        );
}

#[derive(Resource)]
pub(crate) struct Materials {
    pub solid: MeshMaterial3d<SceneMaterial>,
    /// The solid material for meshes that are built in world space, and are never moved or tinted.
    pub scenery: MeshMaterial3d<SceneMaterial>,
    /// The unlit, translucent material for ranges, paths and blob shadows.
    pub overlay: MeshMaterial3d<SceneMaterial>,
    /// The same, drawn over everything else in the scene.
    pub(super) on_top: MeshMaterial3d<SceneMaterial>,
    /// The solid material, drawn after silhouettes. A model that has it never hides its own
    /// silhouette, which can so show through a body that stands right beside it. Heroes and allies have it, and
    /// it never falls into the dark.
    pub late: MeshMaterial3d<SceneMaterial>,
    pub(super) snow: MeshMaterial3d<SceneMaterial>,
    /// The flat material of outlines. It writes no depth, so a `late` model covers all of its own.
    pub(super) outline: MeshMaterial3d<SceneMaterial>,
    silhouette: MeshMaterial3d<SceneMaterial>,
}

impl FromWorld for Materials {
    fn from_world(world: &mut World) -> Self {
        let mut material = |pass| {
            MeshMaterial3d(world.add_asset(SceneMaterial {
                lighting: default(),
                pass,
                shadow_maps: false,
                textures: None,
            }))
        };
        Self {
            solid: material(Pass::Solid),
            scenery: material(Pass::Scenery),
            overlay: material(Pass::Overlay),
            on_top: material(Pass::OnTop),
            late: material(Pass::Late),
            snow: material(Pass::Snow),
            outline: material(Pass::Outline),
            silhouette: material(Pass::Silhouette),
        }
    }
}

impl Materials {
    pub(super) fn lit(&self) -> [&MeshMaterial3d<SceneMaterial>; 3] {
        [&self.solid, &self.scenery, &self.late]
    }
}

fn follow_quality(
    quality: Res<Quality>,
    materials: Res<Materials>,
    mut assets: ResMut<Assets<SceneMaterial>>,
) {
    for MeshMaterial3d(handle) in materials.lit() {
        if let Some(mut material) = assets.get_mut(handle) {
            material.shadow_maps = *quality == Quality::High;
        }
    }
}

/// Returns a mesh that is drawn only where something stands more than `gap` in front of it, up to 1.
pub(crate) fn silhouette(
    mesh: &Handle<Mesh>,
    color: Rgb,
    gap: f32,
    materials: &Materials,
) -> impl Bundle {
    (
        Mesh3d(mesh.clone()),
        materials.silhouette.clone(),
        tint(color, gap),
        NotShadowCaster,
    )
}

/// Tints one instance with a colour, without giving it a material of its own. For an overlay, `amount` is its opacity.
pub(super) fn tint(color: Rgb, amount: f32) -> MeshTag {
    MeshTag(u32::from_le_bytes(
        linear(color)
            .extend(amount)
            .to_array()
            .map(|share| (share * 255.0) as u8),
    ))
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(ShaderVariant)]
pub(crate) struct SceneMaterial {
    #[uniform(0)]
    pub(super) lighting: LightingUniform,
    #[texture(1, dimension = "2d_array")]
    #[sampler(2)]
    pub(super) textures: Option<Handle<Image>>,
    pass: Pass,
    shadow_maps: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Pass {
    Solid,
    Late,
    Scenery,
    Overlay,
    OnTop,
    Snow,
    Outline,
    Silhouette,
}

#[derive(ShaderType, Clone, Default, PartialEq)]
pub(super) struct LightingUniform {
    pub to_suns: [Vec4; limits::SUNS],
    pub suns: [Vec4; limits::SUNS],
    pub above: Vec3,
    pub below: Vec3,
    pub fog: Vec3,
    pub clearing: Vec4,
    pub fog_depth: f32,
    pub sun_count: u32,
    pub lamp_count: u32,
    pub lamps: [LampUniform; MAX_LAMPS],
    pub blast: BlastUniform,
    /// What the ambient light gains on a face towards +x, and on one towards +z.
    pub sideways: [Vec4; 2],
    pub reflections: Reflections,
    pub shadows: Shadows,
}

/// The colours that water reflects. The first is transparent if there are none.
#[derive(ShaderType, Clone, PartialEq)]
pub(super) struct Reflections {
    pub colors: [Vec4; BEARINGS * ELEVATIONS],
}

impl Default for Reflections {
    fn default() -> Self {
        Self {
            colors: [Vec4::ZERO; _],
        }
    }
}

#[derive(ShaderType, Clone, PartialEq)]
pub(super) struct Shadows {
    pub rays: [UVec4; MAX_LAMPS * SHADOW_VECTORS],
}

impl Default for Shadows {
    fn default() -> Self {
        Self {
            rays: [UVec4::ZERO; _],
        }
    }
}

#[derive(ShaderType, Clone, Default, PartialEq)]
pub(super) struct LampUniform {
    pub place: Vec4,
    pub color: Vec4,
    pub cone: Vec4,
    pub edges: Vec4,
}

#[derive(ShaderType, Clone, Default, PartialEq)]
pub(super) struct BlastUniform {
    pub place: Vec4,
    pub color: Vec3,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ShaderVariant {
    pass: Pass,
    shadow_maps: bool,
    many_lights: bool,
    /// Whether the shader can leave out all but one of the few lamps.
    one_lamp: bool,
    reflections: bool,
}

impl From<&SceneMaterial> for ShaderVariant {
    fn from(
        SceneMaterial {
            lighting,
            pass,
            shadow_maps,
            ..
        }: &SceneMaterial,
    ) -> Self {
        Self {
            pass: *pass,
            shadow_maps: *shadow_maps,
            many_lights: lighting.sun_count > 1 || lighting.lamp_count > FEW_LAMPS,
            one_lamp: lighting.lamp_count <= 1,
            reflections: lighting.reflections.colors[0].w > 0.0,
        }
    }
}

impl Material for SceneMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        match self.pass {
            Pass::Overlay | Pass::OnTop | Pass::Late => AlphaMode::Blend,
            // Masked meshes are drawn after solid ones, as blended ones are, but they are unsorted
            // and so can be instanced.
            Pass::Outline | Pass::Silhouette => AlphaMode::Mask(0.0),
            Pass::Solid | Pass::Scenery | Pass::Snow => AlphaMode::Opaque,
        }
    }

    /// Blended meshes are sorted by this and their distance, so heroes come after smoke and flames, and `OnTop` last.
    fn depth_bias(&self) -> f32 {
        match self.pass {
            Pass::Late => 5e3,
            Pass::OnTop => 1e4,
            _ => 0.0,
        }
    }

    fn enable_prepass() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let ShaderVariant {
            pass,
            shadow_maps,
            many_lights,
            one_lamp,
            reflections,
        } = key.bind_group_data;
        let is_an_overlay = matches!(pass, Pass::Overlay | Pass::OnTop);
        let is_lit = matches!(pass, Pass::Solid | Pass::Late | Pass::Scenery);
        let has_uvs = layout.0.contains(Mesh::ATTRIBUTE_UV_0);
        let switches = [
            ("MANY_LIGHTS", many_lights),
            ("ONE_LAMP", one_lamp),
            ("REFLECTIONS", reflections),
            ("MARKS", is_an_overlay),
            ("SCENERY", pass == Pass::Scenery),
            ("HERO", pass == Pass::Late),
            ("SNOW", pass == Pass::Snow),
            ("SILHOUETTE", pass == Pass::Silhouette),
            ("SHADOW_MAPS", shadow_maps),
            ("LIT", is_lit),
            ("OUTLINE", pass == Pass::Outline),
            ("TEXTURED", is_lit && has_uvs),
            ("STROKES", is_an_overlay && has_uvs),
        ];
        let defined = switches
            .into_iter()
            .filter(|&(_, on)| on)
            .map(|(name, _)| name.into());
        descriptor.vertex.shader_defs.extend(defined.clone());
        if let Some(fragment) = &mut descriptor.fragment {
            fragment.shader_defs.extend(defined);
        }
        if let (Pass::Outline, Some(fragment)) = (pass, &mut descriptor.fragment) {
            for target in fragment.targets.iter_mut().flatten() {
                target.blend = Some(BlendState::ALPHA_BLENDING);
            }
        }
        if is_an_overlay {
            descriptor.primitive.cull_mode = None;
        }
        if let Some(depth) = &mut descriptor.depth_stencil {
            let writes = is_lit || pass == Pass::Snow;
            depth.depth_write_enabled = Some(writes);
            // Depth is reversed, so `Less` means farther away.
            match pass {
                Pass::OnTop => depth.depth_compare = Some(CompareFunction::Always),
                Pass::Silhouette => depth.depth_compare = Some(CompareFunction::Less),
                _ => {}
            }
        }
        Ok(())
    }
}
