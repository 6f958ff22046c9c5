//! Draws egui's meshes into the window. bevy_egui's own pass can only draw into Bevy's texture, but
//! its pipeline and its bind groups serve here too.

use std::ops::Range;

use bevy::core_pipeline::core_3d::CORE_3D_DEPTH_FORMAT;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_phase::TrackedRenderPass;
use bevy::render::render_resource::{
    BufferUsages, CachedRenderPipelineId, CompareFunction, DepthStencilState, IndexFormat,
    MultisampleState, PipelineCache, RawBufferVec, RenderPipelineDescriptor,
    SpecializedRenderPipeline, TextureFormat,
};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::view::ExtractedView;
use bevy_egui::egui::TextureId;
use bevy_egui::egui::epaint::{Primitive, Vertex};
use bevy_egui::render::systems::{EguiTextureBindGroups, EguiTextureId, EguiTransforms};
use bevy_egui::render::{EguiPipeline, EguiPipelineKey, EguiViewTarget};
use bevy_egui::{EguiPixelsPerPoint, EguiRenderOutput};

use super::draws_directly;

#[derive(Resource)]
pub(super) struct InterfaceMeshes {
    vertices: RawBufferVec<Vertex>,
    indices: RawBufferVec<u32>,
    draws: Vec<Draw>,
    pipelines: HashMap<(TextureFormat, Msaa), CachedRenderPipelineId>,
    /// The pipeline that fits this frame's pass.
    pipeline: Option<CachedRenderPipelineId>,
}

struct Draw {
    indices: Range<u32>,
    scissor: URect,
    texture: EguiTextureId,
}

impl Default for InterfaceMeshes {
    fn default() -> Self {
        Self {
            vertices: RawBufferVec::new(BufferUsages::VERTEX),
            indices: RawBufferVec::new(BufferUsages::INDEX),
            draws: Vec::new(),
            pipelines: HashMap::new(),
            pipeline: None,
        }
    }
}

/// Takes the frame's meshes before bevy_egui does, so that they are uploaded only once.
pub(super) fn upload(
    mut outputs: Query<(&mut EguiRenderOutput, &EguiPixelsPerPoint, &EguiViewTarget)>,
    cameras: Query<(&ExtractedCamera, &ExtractedView, &Msaa)>,
    (pipeline, cache): (Res<EguiPipeline>, Res<PipelineCache>),
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    meshes: ResMut<InterfaceMeshes>,
) {
    let meshes = meshes.into_inner();
    meshes.vertices.clear();
    meshes.indices.clear();
    meshes.draws.clear();
    for (mut output, scale, &EguiViewTarget(camera)) in &mut outputs {
        let Some((_, view, &msaa)) = cameras.get(camera).ok().filter(|it| draws_directly(it.0))
        else {
            continue;
        };
        let (target_format, window) = (view.target_format, view.viewport.zw());
        let queued = || cache.queue_render_pipeline(over_the_scene(&pipeline, target_format, msaa));
        meshes.pipeline = Some(
            *meshes
                .pipelines
                .entry((target_format, msaa))
                .or_insert_with(queued),
        );
        for job in output.paint_jobs.drain(..) {
            let [min, max] = [job.clip_rect.min, job.clip_rect.max].map(|corner| {
                let pixel = Vec2::new(corner.x, corner.y) * scale.pixels_per_point;
                pixel.round().as_uvec2().min(window)
            });
            let (scissor, start) = (URect { min, max }, meshes.indices.len() as u32);
            if let Primitive::Mesh(mesh) = job.primitive
                && !scissor.is_empty()
            {
                let first_vertex = meshes.vertices.len() as u32;
                meshes.vertices.extend(mesh.vertices);
                meshes
                    .indices
                    .extend(mesh.indices.iter().map(|index| first_vertex + index));
                let texture = match mesh.texture_id {
                    TextureId::Managed(id) => {
                        EguiTextureId::Managed(view.retained_view_entity.main_entity, id)
                    }
                    TextureId::User(id) => EguiTextureId::User(id),
                };
                meshes.draws.push(Draw {
                    indices: start..meshes.indices.len() as u32,
                    scissor,
                    texture,
                });
            }
        }
    }
    meshes.vertices.write_buffer(&device, &queue);
    meshes.indices.write_buffer(&device, &queue);
}

impl InterfaceMeshes {
    pub fn draw<'w>(
        &'w self,
        pass: &mut TrackedRenderPass<'w>,
        world: &'w World,
        view: &ExtractedView,
    ) {
        let (transforms, pipelines) = (
            world.resource::<EguiTransforms>(),
            world.resource::<PipelineCache>(),
        );
        let (Some(vertices), Some(indices), Some((_, transform)), Some(&offset), Some(pipeline)) = (
            self.vertices.buffer(),
            self.indices.buffer(),
            &transforms.bind_group,
            transforms
                .offsets
                .get(&view.retained_view_entity.main_entity),
            self.pipeline
                .and_then(|id| pipelines.get_render_pipeline(id)),
        ) else {
            return;
        };
        pass.set_render_pipeline(pipeline);
        pass.set_bind_group(0, transform, &[offset]);
        pass.set_vertex_buffer(0, vertices.slice(..));
        pass.set_index_buffer(indices.slice(..), IndexFormat::Uint32);
        for draw in &self.draws {
            if let Some((texture, _)) = world.resource::<EguiTextureBindGroups>().get(&draw.texture)
            {
                let (corner, size) = (draw.scissor.min, draw.scissor.size());
                pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
                pass.set_bind_group(1, texture, &[]);
                pass.draw_indexed(draw.indices.clone(), 0, 0..1);
            }
        }
    }
}

/// Returns bevy_egui's pipeline, fitted to a pass that has the scene's depth buffer and samples.
fn over_the_scene(
    egui: &EguiPipeline,
    target_format: TextureFormat,
    msaa: Msaa,
) -> RenderPipelineDescriptor {
    RenderPipelineDescriptor {
        multisample: MultisampleState {
            count: msaa.samples(),
            ..default()
        },
        depth_stencil: Some(DepthStencilState {
            format: CORE_3D_DEPTH_FORMAT,
            depth_write_enabled: Some(false),
            depth_compare: Some(CompareFunction::Always),
            stencil: default(),
            bias: default(),
        }),
        ..egui.specialize(EguiPipelineKey { target_format })
    }
}
