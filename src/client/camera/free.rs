//! The free camera (F1). It moves the transform and leaves the rig alone, so the game's view comes
//! back exactly.
//!
//! Bevy's own free camera reads raw input, and so would bypass leafwing.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use leafwing_input_manager::prelude::*;

use super::CameraRig;
use crate::client::input::{Action, Taps, drag_delta};
use crate::client::state::{AddFrameSystems, FrameSystems, Screen};

const RADIANS_PER_PIXEL: f32 = 0.004;
/// The pitch stops short of vertical, where the yaw would be lost.
const MAX_PITCH: f32 = FRAC_PI_2 - 0.01;
/// The starting speed, in cells a second.
const DEFAULT_SPEED: f32 = 12.0;

#[derive(Component)]
pub(crate) struct FreeCamera {
    speed: f32,
}

pub(crate) fn plugin(app: &mut App) {
    app.add_frame_systems(FrameSystems::Menus, toggle)
        .add_frame_systems(FrameSystems::Camera, fly);
}

fn toggle(
    mut commands: Commands,
    mut taps: ResMut<Taps>,
    screen: Res<State<Screen>>,
    camera: Single<(Entity, &CameraRig, &mut Transform, Has<FreeCamera>)>,
) {
    let (camera, rig, mut transform, free) = camera.into_inner();
    if taps.take(Action::FromAbove) {
        let height = rig.transform().translation.distance(rig.focus);
        *transform = Transform::from_translation(rig.focus + Vec3::Y * height)
            .with_rotation(Quat::from_rotation_x(-MAX_PITCH));
        commands.entity(camera).insert(FreeCamera {
            speed: DEFAULT_SPEED,
        });
    }
    let toggled = taps.take(Action::FreeCamera);
    // A new screen ends free flight, because the old position means nothing in its scene.
    if free && (toggled || taps.take(Action::Escape) || screen.is_changed()) {
        commands.entity(camera).remove::<FreeCamera>();
    } else if toggled {
        commands.entity(camera).insert(FreeCamera {
            speed: DEFAULT_SPEED,
        });
    }
}

fn fly(
    time: Res<Time<Real>>,
    actions: Single<&ActionState<Action>>,
    camera: Single<(&mut FreeCamera, &mut Transform)>,
) {
    let (mut free, mut transform) = camera.into_inner();
    let look = drag_delta(&actions, &[Action::Cancel, Action::Click]) * RADIANS_PER_PIXEL;
    if look != Vec2::ZERO {
        let (yaw, pitch, _) = transform.rotation.to_euler(EulerRot::YXZ);

        transform.rotation = Quat::from_euler(
            EulerRot::YXZ,
            yaw - look.x,
            (pitch - look.y).clamp(-MAX_PITCH, MAX_PITCH),
            0.0,
        );
    }
    free.speed = (free.speed * 1.2_f32.powf(actions.value(&Action::Zoom))).clamp(1.0, 200.0);
    let pan = actions.clamped_axis_pair(&Action::Pan);
    let direction = transform.right() * pan.x
        + transform.forward() * pan.y
        + Vec3::Y * actions.value(&Action::Turn);
    let sprint = if actions.pressed(&Action::Modify) {
        3.0
    } else {
        1.0
    };
    // A camera that is marked as moved has every label and silhouette worked out again.
    if direction != Vec3::ZERO {
        transform.translation += direction * free.speed * sprint * time.delta_secs().min(0.25);
    }
}
