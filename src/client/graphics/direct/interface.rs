//! Draws egui's meshes into the window. bevy_egui's own pass can only draw into Bevy's texture, but
//! its pipeline and its bind groups serve here too.

use std::ops::Range;

use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_resource::{
    BufferUsages, CachedRenderPipelineId, IndexFormat, PipelineCache, RawBufferVec,
    RenderPassDescriptor, SpecializedRenderPipelines,
};
use bevy::render::renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery};
use bevy::render::view::{ExtractedView, ViewTarget};
use bevy_egui::egui::TextureId;
use bevy_egui::egui::epaint::{Primitive, Vertex};
use bevy_egui::render::systems::{EguiTextureBindGroups, EguiTextureId, EguiTransforms};
use bevy_egui::render::{EguiPipeline, EguiPipelineKey, EguiViewTarget};
use bevy_egui::{EguiPixelsPerPoint, EguiRenderOutput};

use super::{draws_directly, window_attachment};

#[derive(Resource)]
pub(super) struct InterfaceMeshes {
    vertices: RawBufferVec<Vertex>,
    indices: RawBufferVec<u32>,
    draws: Vec<Draw>,
    pipeline: CachedRenderPipelineId,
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
            pipeline: CachedRenderPipelineId::INVALID,
        }
    }
}

/// Takes the frame's meshes before bevy_egui does, so that they are uploaded only once.
pub(super) fn upload(
    mut outputs: Query<(&mut EguiRenderOutput, &EguiPixelsPerPoint, &EguiViewTarget)>,
    cameras: Query<(&ExtractedCamera, &ExtractedView)>,
    (pipeline, cache): (Res<EguiPipeline>, Res<PipelineCache>),
    mut pipelines: ResMut<SpecializedRenderPipelines<EguiPipeline>>,
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    meshes: ResMut<InterfaceMeshes>,
) {
    let meshes = meshes.into_inner();
    meshes.vertices.clear();
    meshes.indices.clear();
    meshes.draws.clear();
    for (mut output, scale, &EguiViewTarget(camera)) in &mut outputs {
        let Some((_, view)) = cameras.get(camera).ok().filter(|it| draws_directly(it.0)) else {
            continue;
        };
        let (target_format, window) = (view.target_format, view.viewport.zw());
        meshes.pipeline =
            pipelines.specialize(&cache, &pipeline, EguiPipelineKey { target_format });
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

pub(super) fn draw(
    view: ViewQuery<(&ExtractedView, &ViewTarget)>,
    (meshes, pipelines): (Res<InterfaceMeshes>, Res<PipelineCache>),
    (transforms, textures): (Res<EguiTransforms>, Res<EguiTextureBindGroups>),
    mut context: RenderContext,
) {
    let (view, target) = view.into_inner();
    let (Some(vertices), Some(indices), Some((_, transform)), Some(&offset)) = (
        meshes.vertices.buffer(),
        meshes.indices.buffer(),
        &transforms.bind_group,
        transforms
            .offsets
            .get(&view.retained_view_entity.main_entity),
    ) else {
        return;
    };
    let (Some(window), Some(pipeline)) = (
        window_attachment(view, target, None),
        pipelines.get_render_pipeline(meshes.pipeline),
    ) else {
        return;
    };
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("interface"),
        color_attachments: &[Some(window)],
        ..default()
    });
    pass.set_render_pipeline(pipeline);
    pass.set_bind_group(0, transform, &[offset]);
    pass.set_vertex_buffer(0, vertices.slice(..));
    pass.set_index_buffer(indices.slice(..), IndexFormat::Uint32);
    for draw in &meshes.draws {
        if let Some((texture, _)) = textures.get(&draw.texture) {
            let (corner, size) = (draw.scissor.min, draw.scissor.size());
            pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
            pass.set_bind_group(1, texture, &[]);
            pass.draw_indexed(draw.indices.clone(), 0, 0..1);
        }
    }
}
