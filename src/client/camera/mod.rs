//! The one camera. Its transform follows from its [`CameraRig`], except while it flies free.

mod fight_view;
mod free;
mod rig;

use bevy::core_pipeline::Core3d;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::ecs::system::SystemParam;
use bevy::light::ShadowFilteringMethod;
use bevy::light::cluster::{ClusterConfig, GlobalClusterSettings};
use bevy::prelude::*;
use bevy::render::camera::CameraRenderGraph;
use bevy::render::view::NoIndirectDrawing;
pub(crate) use fight_view::FightInView;
pub(crate) use free::FreeCamera;
use leafwing_input_manager::prelude::*;
pub(crate) use rig::{CameraRig, Framing, window_size};

use super::graphics::{DrawDirectly, Quality, Rasteriser, SmoothsEdges};
use super::input::{Action, Pointer, Steering, Sticks, drag_delta};
use super::settings::Settings;
use super::state::{AddFrameSystems, FrameSystems, Menu, Screen};

/// The panning speed, in screen heights a second.
const PAN_SPEED: f32 = 0.8;
/// The turning speed, in radians a second.
const TURN_SPEED: f32 = 1.8;
const ZOOM_PER_NOTCH: f32 = 0.88;
/// How fast a stick zooms, in wheel notches a second.
const NOTCHES_A_SECOND: f32 = 7.0;

pub(crate) fn plugin(app: &mut App) {
    let rasteriser = *app.world().resource::<Rasteriser>();
    let mut camera = app.world_mut().spawn((
        Camera3d::default(),
        Projection::from(PerspectiveProjection {
            fov: rig::FIELD_OF_VIEW,
            near: 0.3,
            ..default()
        }),
        CameraRig::default(),
        // The scene's material does its own lighting in the palette's colours, which tonemapping
        // would change.
        Tonemapping::None,
        DebandDither::Disabled,
        ClusterConfig::Single,
        ShadowFilteringMethod::Gaussian,
    ));
    if rasteriser == Rasteriser::Software {
        camera.insert(NoIndirectDrawing);
    }
    app.init_resource::<SmoothsEdges>()
        .add_systems(Startup, |mut clusters: ResMut<GlobalClusterSettings>| {
            clusters.gpu_clustering = None
        })
        .add_frame_systems(
            FrameSystems::Camera,
            (
                follow_rig,
                follow_quality
                    .run_if(resource_changed::<Quality>.or_eager(resource_changed::<SmoothsEdges>)),
            ),
        );
}

fn follow_quality(
    (quality, rasteriser, smooths): (Res<Quality>, Res<Rasteriser>, Res<SmoothsEdges>),
    camera: Single<(&mut Msaa, &mut CameraRenderGraph), With<CameraRig>>,
) {
    let (mut msaa, mut schedule) = camera.into_inner();
    *msaa = match *quality {
        Quality::Low if !smooths.0 => Msaa::Off,
        Quality::Low | Quality::High => Msaa::Sample4,
    };
    match (*quality, *rasteriser) {
        (Quality::Low, Rasteriser::Software) => schedule.set(DrawDirectly),
        _ => schedule.set(Core3d),
    }
}

pub(crate) fn controls_plugin(app: &mut App) {
    app.add_plugins(free::plugin).add_frame_systems(
        FrameSystems::Animate,
        steer.run_if(resource_equals(Menu::Closed)),
    );
}

/// Returns the point at ground level in the middle of a camera's view, if it looks at one.
pub(crate) fn ground_in_view(camera: &Transform) -> Option<Vec3> {
    Ray3d::new(camera.translation, camera.forward())
        .plane_intersection_point(Vec3::ZERO, InfinitePlane3d::new(Vec3::Y))
}

/// Converts between points in the scene and the window's logical pixels.
#[derive(SystemParam)]
pub(crate) struct ScreenProjection<'w, 's> {
    camera: Single<'w, 's, (&'static Camera, Ref<'static, Transform>)>,
}

impl ScreenProjection<'_, '_> {
    /// Returns whether the camera has moved since this system last ran.
    pub fn has_moved(&self) -> bool {
        self.camera.1.is_changed()
    }

    pub fn eye(&self) -> Vec3 {
        self.camera.1.translation
    }

    pub fn pixel_of(&self, point: Vec3) -> Option<Vec2> {
        let (camera, transform) = (self.camera.0, *self.camera.1);
        camera.world_to_viewport(&transform.into(), point).ok()
    }

    /// Returns a point's pixel if that is inside the window.
    pub fn pixel_in_view(&self, point: Vec3) -> Option<Vec2> {
        let window = self.camera.0.logical_viewport_rect()?;
        self.pixel_of(point).filter(|&pixel| window.contains(pixel))
    }

    pub fn ray_under(&self, pixel: Vec2) -> Option<Ray3d> {
        let (camera, transform) = (self.camera.0, *self.camera.1);
        camera.viewport_to_world(&transform.into(), pixel).ok()
    }

    /// Returns the point at a given height on the ray under a pixel.
    pub fn point_under(&self, pixel: Vec2, height: f32) -> Option<Vec3> {
        self.ray_under(pixel)?
            .plane_intersection_point(Vec3::Y * height, InfinitePlane3d::new(Vec3::Y))
    }
}

/// Returns whether any point of the scene may have moved to another pixel.
pub(crate) fn view_has_changed(
    camera: Query<(), (With<CameraRig>, Or<(Changed<Transform>, Changed<Camera>)>)>,
) -> bool {
    !camera.is_empty()
}

fn follow_rig(
    (time, settings): (Res<Time<Real>>, Res<Settings>),
    camera: Single<(&mut CameraRig, &mut Transform), Without<FreeCamera>>,
) {
    let (mut rig, mut transform) = camera.into_inner();
    if !settings.shake {
        rig.stop_shaking();
    }
    rig.advance(time.delta_secs().min(0.1));
    transform.set_if_neq(rig.transform());
}

fn steer(
    time: Res<Time<Real>>,
    actions: Single<&ActionState<Action>>,
    (pointer, steering, screen): (Res<Pointer>, Res<Steering>, Res<State<Screen>>),
    (window, pad): (Single<&Window>, Res<Sticks>),
    mut rig: Single<&mut CameraRig, Without<FreeCamera>>,
) {
    let seconds = time.delta_secs().min(0.1);
    let speed = if actions.pressed(&Action::Command)
        || (steering.has_the_keys && *screen.get() == Screen::Battle)
    {
        0.0
    } else {
        PAN_SPEED
    };
    let pan = (actions.clamped_axis_pair(&Action::Pan) * speed + pad.pan * PAN_SPEED) * seconds
        + drag_delta(&actions, &[Action::Drag]) * Vec2::new(-1.0, 1.0) / window.height();
    let notches = if pointer.over_interface {
        0.0
    } else {
        actions.value(&Action::Zoom)
    };
    let from_middle = pointer.on_map().map_or(Vec2::ZERO, |at| {
        (at - window.size() / 2.0) / window.height()
    });
    rig.steer(
        pan,
        (actions.value(&Action::Turn) + pad.turn_and_zoom.x) * TURN_SPEED * seconds,
    );
    rig.zoom(
        ZOOM_PER_NOTCH.powf(notches + pad.turn_and_zoom.y * NOTCHES_A_SECOND * seconds),
        from_middle * Vec2::new(1.0, -1.0),
    );
}
