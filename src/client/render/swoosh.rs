//! The arc that a weapon leaves in the air. From the game's distance, the blade itself is too thin to follow.

use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::prelude::*;

use super::material::tint;
use super::palette::{self, linear};
use super::{AnimatedModel, Materials, MeshBuilder, Models};
use crate::content::{Animation, Swoosh};

const FADE_SECONDS: f32 = 0.2;
const SHOULDER: Vec3 = Vec3::new(0.0, 0.65, 0.0);

/// A child of the model that swings.
#[derive(Component)]
#[require(Transform, Visibility::Hidden, MeshTag, NotShadowCaster)]
pub(crate) struct SwooshTrail {
    swoosh: Swoosh,
    /// The length of the whole animation.
    seconds: f32,
    elapsed: f32,
}

impl SwooshTrail {
    /// Gives the trail to a model that begins its animation now.
    pub fn attach_to(self, mut model: EntityWorldMut) {
        let mesh = Mesh3d(model.resource::<Models>().swoosh.clone());
        let material = model.resource::<Materials>().on_top.clone();
        model.with_child((self, mesh, material));
    }

    pub fn of(animation: &Animation) -> Option<Self> {
        Some(Self {
            swoosh: animation.swoosh?,
            seconds: animation.seconds,
            elapsed: 0.0,
        })
    }

    /// Returns the bearing of the arc's head in degrees, and its opacity. There is none during the wind-up.
    fn head(&self) -> Option<(f32, f32)> {
        let [start, end] = [self.swoosh.from, self.swoosh.to].map(|share| share * self.seconds);
        let swept = ((self.elapsed - start) / (end - start).max(0.001)).min(1.0);
        let faded = ((self.elapsed - end) / FADE_SECONDS).clamp(0.0, 1.0);
        (swept >= 0.0).then_some((self.swoosh.angle * (swept - 0.5), 1.0 - faded * faded))
    }
}

/// Returns a crescent with its head at +z and its tail towards -x. Its dark rim lets it show on snow.
pub(super) fn swoosh_mesh() -> MeshBuilder {
    const SEGMENTS: u8 = 12;
    const LENGTH: f32 = 2.3;

    let mut mesh = MeshBuilder::default();
    let bands = [
        (1.07, 0.25, [palette::NIGHT; 2]),
        (1.0, 0.6, [palette::WHITE, palette::FIRE]),
    ];
    for (radius, width, [outer, inner]) in bands {
        let edge = |segment: u8| {
            let back = f32::from(segment) / f32::from(SEGMENTS);
            let way = Quat::from_rotation_y(-LENGTH * back) * Vec3::Z;
            let depth = width * (6.0 * back).min(1.0) * (1.0 - back);
            let opacity = 1.0 - back.powi(3);
            [
                (way * radius, linear(outer).extend(opacity)),
                (way * (radius - depth), linear(inner).extend(0.8 * opacity)),
            ]
        };
        for segment in 0..SEGMENTS {
            let ([a, b], [d, c]) = (edge(segment), edge(segment + 1));
            mesh.polygon([a, b, c, d].into_iter());
        }
    }
    mesh
}

pub(super) fn update_swooshes(
    mut commands: Commands,
    time: Res<Time>,
    models: Query<&AnimatedModel>,
    mut trails: Query<(
        Entity,
        &ChildOf,
        &mut SwooshTrail,
        (&mut Transform, &mut Visibility, &mut MeshTag),
    )>,
) {
    for (entity, child_of, mut trail, (mut transform, mut visibility, mut tag)) in &mut trails {
        let frozen = models.get(child_of.parent()).map_or(0.0, |it| it.frozen);
        trail.elapsed += (time.delta_secs() - frozen).max(0.0);
        let Some((bearing, opacity)) = trail.head() else {
            continue;
        };
        if opacity <= 0.0 {
            commands.entity(entity).try_despawn();
        }
        let Swoosh {
            tilt,
            radius,
            angle,
            ..
        } = trail.swoosh;
        *transform = Transform {
            translation: SHOULDER,
            rotation: Quat::from_rotation_z(-tilt.to_radians())
                * Quat::from_rotation_y(bearing.to_radians()),
            scale: radius * Vec3::new(angle.signum(), 1.0, 1.0),
        };
        (*visibility, *tag) = (Visibility::Inherited, tint(palette::WHITE, opacity));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::content;

    #[test]
    fn each_swoosh_waits_out_a_wind_up_is_bright_as_its_blow_lands_and_is_gone_soon_after() {
        let content = content();
        let swinging = Vec::from_iter(content.animations.iter().filter(|it| it.swoosh.is_some()));
        assert!(swinging.iter().any(|it| it.id.as_str() == "strike"));
        for animation in swinging {
            let opacity_after = |elapsed| {
                let trail = SwooshTrail::of(animation).unwrap();
                SwooshTrail { elapsed, ..trail }.head().map(|(_, it)| it)
            };
            let id = &animation.id;
            assert_eq!(opacity_after(0.12), None, "{id}");
            let impact = animation.impact * animation.seconds;
            assert_eq!(opacity_after(impact), Some(1.0), "{id}");
            assert_eq!(opacity_after(animation.seconds + 0.25), Some(0.0), "{id}");
        }
    }
}
