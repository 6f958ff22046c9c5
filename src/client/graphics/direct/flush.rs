//! Has Mesa's software renderer fill pixels while it is still shading vertices.
//!
//! That driver shades all of a pass's vertices on one thread, and its other threads are idle until it flushes.
//! A timestamp makes it flush without waiting, so the game writes timestamps that it never reads.

use std::sync::atomic::{AtomicU32, Ordering};

use bevy::core_pipeline::core_3d::Opaque3d;
use bevy::ecs::system::lifetimeless::SRes;
use bevy::pbr::DrawMaterial;
use bevy::prelude::*;
use bevy::render::render_phase::{
    DrawFunctions, RenderCommand, RenderCommandResult, RenderCommandState, TrackedRenderPass,
};
use bevy::render::renderer::RenderDevice;
use bevy::render::{Render, RenderApp, RenderStartup};
use wgpu::{Features, QuerySet, QuerySetDescriptor, QueryType};

const DRAWS_PER_FLUSH: u32 = 6;
/// A pass may write each timestamp only once, so this limits the flushes of a frame.
const TIMESTAMPS: u32 = 64;

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .add_systems(RenderStartup, set_up)
        .add_systems(Render, start_frame);
}

#[derive(Resource)]
pub(super) struct Flushes {
    timestamps: QuerySet,
    /// How many flushes and how many opaque draws this frame has had.
    flushes: AtomicU32,
    draws: AtomicU32,
}

impl Flushes {
    pub fn flush(&self, pass: &mut TrackedRenderPass) {
        let index = self.flushes.fetch_add(1, Ordering::Relaxed);
        if index < TIMESTAMPS {
            pass.wgpu_pass().write_timestamp(&self.timestamps, index);
        }
    }
}

fn set_up(world: &mut World) {
    let device = world.resource::<RenderDevice>();
    if !device
        .features()
        .contains(Features::TIMESTAMP_QUERY_INSIDE_PASSES)
    {
        return;
    }
    let timestamps = device.wgpu_device().create_query_set(&QuerySetDescriptor {
        label: Some("flushes"),
        ty: QueryType::Timestamp,
        count: TIMESTAMPS,
    });
    world.insert_resource(Flushes {
        timestamps,
        flushes: default(),
        draws: default(),
    });
    let draw = RenderCommandState::<Opaque3d, (DrawMaterial, FlushIfDue)>::new(world);
    let functions = world.resource::<DrawFunctions<Opaque3d>>();
    functions.write().add_with::<DrawMaterial, _>(draw);
}

fn start_frame(mut flushes: If<ResMut<Flushes>>) {
    (flushes.flushes, flushes.draws) = default();
}

struct FlushIfDue;

impl RenderCommand<Opaque3d> for FlushIfDue {
    type Param = SRes<Flushes>;
    type ViewQuery = ();
    type ItemQuery = ();

    fn render<'w>(
        _: &Opaque3d,
        _: (),
        _: Option<()>,
        flushes: Res<'w, Flushes>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let draws = flushes.draws.fetch_add(1, Ordering::Relaxed) + 1;
        if draws.is_multiple_of(DRAWS_PER_FLUSH) {
            flushes.flush(pass);
        }
        RenderCommandResult::Success
    }
}
