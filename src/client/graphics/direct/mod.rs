//! A camera schedule that draws straight into the window, for low quality on a software renderer.
//!
//! Bevy draws into a texture and then copies that to the window with a shader. Without a graphics
//! card the copy takes a quarter of the rasteriser's time. This schedule has no shadow maps or
//! indirect draws.

mod flush;
mod interface;

use bevy::core_pipeline::Core3d;
use bevy::core_pipeline::core_3d::{AlphaMask3d, Opaque3d, Transparent3d};
use bevy::core_pipeline::skybox::{SkyboxBindGroup, SkyboxPipelineId};
use bevy::ecs::schedule::ScheduleLabel;
use bevy::pbr::{early_gpu_preprocess, unpack_bins};
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_phase::{ViewBinnedRenderPhases, ViewSortedRenderPhases};
use bevy::render::render_resource::{
    PipelineCache, RenderPassColorAttachment, RenderPassDescriptor, StoreOp, TextureFormat,
};
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::view::{
    ExtractedView, ExtractedWindows, ViewDepthTexture, ViewTarget, ViewUniformOffset,
};
use bevy::render::{Render, RenderApp, RenderSystems};
use flush::Flushes;
use interface::InterfaceMeshes;

use super::Rasteriser;

/// A window's format is unknown until its first frame, and is nearly always this.
const USUAL_FORMAT: TextureFormat = TextureFormat::Bgra8UnormSrgb;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DrawDirectly;

pub(super) fn plugin(app: &mut App) {
    if *app.world().resource::<Rasteriser>() == Rasteriser::Software {
        app.add_plugins(flush::plugin);
    }
    app.sub_app_mut(RenderApp)
        .init_resource::<InterfaceMeshes>()
        .add_systems(
            Render,
            (
                fit_to_window
                    .after(RenderSystems::ExtractCommands)
                    .before(RenderSystems::PrepareAssets),
                interface::upload.in_set(RenderSystems::Queue),
            ),
        )
        .add_systems(
            DrawDirectly,
            (unpack_bins, early_gpu_preprocess, draw).chain_ignore_deferred(),
        );
}

fn draws_directly(camera: &ExtractedCamera) -> bool {
    camera.schedule == DrawDirectly.intern()
}

/// Has the pipelines built for the window's format, in place of that of Bevy's own texture. While the
/// camera's size is not the window's, it has the frame drawn by Bevy's own passes instead.
fn fit_to_window(
    windows: Res<ExtractedWindows>,
    mut views: Query<(&mut ExtractedCamera, &mut ExtractedView)>,
) {
    let Some(window) = windows.values().next() else {
        return;
    };
    let size = UVec2::new(window.physical_width, window.physical_height);
    for (mut camera, mut view) in views.iter_mut().filter(|(it, _)| draws_directly(it)) {
        if camera.physical_target_size == Some(size) {
            view.target_format = window
                .swap_chain_texture_view_format
                .unwrap_or(USUAL_FORMAT);
        } else {
            // The camera can lag behind a window that is resized. Only Bevy's copy can stretch its picture.
            camera.schedule = Core3d.intern();
        }
    }
}

/// Draws the scene and the interface in one pass, since the driver waits for its threads between two.
fn draw(
    world: &World,
    view: ViewQuery<(
        &ExtractedView,
        &ViewTarget,
        &ViewDepthTexture,
        &ViewUniformOffset,
        Option<(&SkyboxPipelineId, &SkyboxBindGroup)>,
    )>,
    opaque: Res<ViewBinnedRenderPhases<Opaque3d>>,
    masked: Res<ViewBinnedRenderPhases<AlphaMask3d>>,
    transparent: Res<ViewSortedRenderPhases<Transparent3d>>,
    (pipelines, clear_color): (Res<PipelineCache>, Res<ClearColor>),
    (interface, flushes): (Res<InterfaceMeshes>, Option<Res<Flushes>>),
    mut context: RenderContext,
) -> Result {
    let entity = view.entity();
    let (view, target, depth, view_uniform, skybox) = view.into_inner();
    let id = &view.retained_view_entity;
    // The view's pipelines may have been built for another format than the window's.
    let window = (target.out_texture_view_format() == Some(view.target_format))
        .then(|| target.out_texture_color_attachment(Some(clear_color.0.into())));
    let (Some(Some(window)), Some(opaque), Some(masked), Some(transparent)) =
        (window, opaque.get(id), masked.get(id), transparent.get(id))
    else {
        return Ok(());
    };
    let color = match target.sampled_main_texture_view() {
        Some(samples) => RenderPassColorAttachment {
            view: samples,
            resolve_target: Some(window.view),
            ..window
        },
        None => window,
    };
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("scene"),
        color_attachments: &[Some(color)],
        depth_stencil_attachment: Some(depth.get_attachment(StoreOp::Store)),
        ..default()
    });
    opaque.render(&mut pass, world, entity)?;
    masked.render(&mut pass, world, entity)?;
    if let Some((pipeline, SkyboxBindGroup((bind_group, offset)))) = skybox
        && let Some(pipeline) = pipelines.get_render_pipeline(pipeline.0)
    {
        pass.set_render_pipeline(pipeline);
        pass.set_bind_group(0, bind_group, &[view_uniform.offset, *offset]);
        pass.draw(0..3, 0..1);
    }
    let flush = |pass: &mut _| flushes.iter().for_each(|it| it.flush(pass));
    flush(&mut pass);
    transparent.render(&mut pass, world, entity)?;
    flush(&mut pass);
    interface.into_inner().draw(&mut pass, world, view);
    Ok(())
}
