//! An animated model glides along paths, turns, plays animations and flashes when it is hit.

use std::f32::consts::PI;

use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::prelude::*;

use super::detail::Detail;
use super::material::tint;
use super::{InScene, Models, Paints, Wearing, palette};
use crate::client::FrameSystems;
use crate::content::{Animation, GameContent, Id, Keyframe, Limb, Model, UnitKind, rotation};

/// Units are drawn a little large, because that reads better from the game's distance.
const SCALE: f32 = 1.08;
const FLASH_SECONDS: f32 = 0.22;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Walkers>().add_systems(
        Update,
        (glide, pose, show_standards)
            .chain()
            .in_set(FrameSystems::Animate),
    );
}

pub(crate) fn figures_have_moved(moved: Query<(), (With<Figure>, Changed<Transform>)>) -> bool {
    !moved.is_empty()
}

/// How many units are walking, for the sound of footsteps.
#[derive(Resource, Default)]
pub(crate) struct Walkers(pub usize);

#[derive(Component)]
#[require(InScene, Visibility)]
pub(crate) struct Figure {
    /// The angle about y that the model turns towards, in radians.
    pub facing: f32,
    pub asleep: bool,
    /// Whether the model plays its walk without a [`Glide`], because another system moves it.
    pub marching: bool,

    flies: bool,
    limbs: Vec<(Limb, Vec3, Entity)>,
    /// The animation that is playing once through, and for how long it has played.
    playing: Option<(Id<Animation>, f32)>,
    /// Whether the last pose of that animation is held.
    hold: bool,
    /// The clock of looping animations. It is offset from its neighbours', so that a crowd does not
    /// move as one.
    clock: f32,
    flash: f32,
}

#[derive(Component)]
pub(crate) struct Glide {
    pub points: Vec<Vec3>,
    pub seconds: f32,
    /// The height of the jump that spans the whole path.
    pub arc: f32,
    /// Whether the model faces the way that it goes and plays its walk.
    pub on_foot: bool,
    pub elapsed: f32,
}

impl Glide {
    pub fn thrown(from: Vec3, to: Vec3, seconds: f32, arc: f32) -> Self {
        Self {
            points: vec![from, to],
            seconds,
            arc,
            on_foot: false,
            elapsed: 0.0,
        }
    }

    pub fn walk(points: Vec<Vec3>, seconds: f32) -> Self {
        Self {
            points,
            seconds,
            arc: 0.0,
            on_foot: true,
            elapsed: 0.0,
        }
    }
}

impl Figure {
    pub fn play(&mut self, animation: Id<Animation>) {
        if !self.hold {
            self.playing = Some((animation, 0.0));
        }
    }

    pub fn flinch(&mut self) {
        self.flash = FLASH_SECONDS;
        self.play("hit".into());
    }

    pub fn collapse(&mut self) {
        self.play("fall".into());
        self.hold = true;
    }

    pub fn rise(&mut self) {
        self.hold = false;
        self.play("rise".into());
    }

    /// Returns whether the model is in the middle of an animation that plays once.
    pub fn is_acting(&self) -> bool {
        self.playing.is_some()
    }

    pub fn face(&mut self, direction: Vec2) {
        if direction.length_squared() > 1e-6 {
            self.facing = direction.x.atan2(direction.y);
        }
    }
}

/// A carried banner. It would vanish when seen edge on, so it turns to the camera whichever way its
/// bearer faces.
#[derive(Component)]
struct Standard;

pub(crate) struct Look {
    pub model: Id<Model>,
    pub size: u8,
    pub flies: bool,
    /// Whether this is one of a crowd, which may be drawn in low detail.
    pub is_common: bool,
}

impl From<&UnitKind> for Look {
    fn from(kind: &UnitKind) -> Self {
        Self {
            model: kind.model.clone(),
            size: kind.size,
            flies: kind.flies,
            is_common: kind.brain.is_some() && kind.size == 1,
        }
    }
}

/// Spawns an animated model. `carried` is the model of the banner that it bears, if any.
pub(crate) fn spawn_figure<'w>(
    world: &'w mut World,
    kind: impl Into<Look>,
    carried: Option<&Id<Model>>,
    at: Vec3,
    towards: Vec2,
) -> EntityWorldMut<'w> {
    let kind: Look = kind.into();
    let (models, paints) = (world.resource::<Models>(), world.resource::<Paints>());
    let (solid, parts) = (paints.solid.clone(), models[&kind.model].limbs.clone());
    let (rough, is_common) = (
        models[&kind.model].rough.clone(),
        kind.is_common && carried.is_none(),
    );
    let carried = carried.map(|model| Mesh3d(models[model].limbs[0].2.clone()));
    let shadow = (
        Mesh3d(models.blob_shadow.clone()),
        paints.marks.clone(),
        NotShadowCaster,
        Transform::from_xyz(0.06, 0.02, -0.04),
    );

    let root = world.spawn(Visibility::default()).id();
    let shadow = world.spawn((shadow, ChildOf(root))).id();
    let mut limbs: Vec<(Limb, Vec3, Entity)> = Vec::new();
    for (limb, joint, mesh) in parts {
        let (parent, origin) = limbs
            .first()
            .map_or((root, Vec3::ZERO), |&(_, joint, body)| (body, joint));
        let entity = world
            .spawn((Mesh3d(mesh), solid.clone(), MeshTag(0), ChildOf(parent)))
            .id();
        limbs.push((limb, joint - origin, entity));
    }
    if let Some(mesh) = carried {
        // The banner is scaled down, because at a giant's scale it would tower over the whole
        // scene.
        let scale = Transform::from_scale(Vec3::splat(f32::from(kind.size).powf(-0.4)));
        world.spawn((Standard, mesh, solid, scale, ChildOf(root)));
    }

    if is_common {
        let trimmings = limbs[1..]
            .iter()
            .map(|&(.., limb)| limb)
            .chain([shadow])
            .collect();
        world.entity_mut(root).insert(Detail {
            is_rough: false,
            body: limbs[0].2,
            other_mesh: rough,
            trimmings,
        });
    }

    let wearing = Wearing {
        model: kind.model,
        limbs: limbs.iter().map(|&(.., limb)| limb).collect(),
    };
    let clock = 10.0 * super::scatter((at.x * 8.0) as i32, (at.z * 8.0) as i32, 0);
    let mut figure = Figure {
        facing: 0.0,
        asleep: false,
        marching: false,

        flies: kind.flies,
        limbs,
        playing: None,
        hold: false,
        clock,
        flash: 0.0,
    };
    figure.face(towards);
    let scale = Vec3::splat(SCALE * f32::from(kind.size));
    let mut root = world.entity_mut(root);
    root.insert((
        Transform {
            translation: at,
            rotation: Quat::from_rotation_y(figure.facing),
            scale,
        },
        figure,
        wearing,
    ));
    root
}

fn glide(
    mut commands: Commands,
    time: Res<Time>,
    mut gliders: Query<(Entity, &mut Glide, &mut Transform, Option<&mut Figure>)>,
) {
    for (entity, mut glide, mut transform, figure) in &mut gliders {
        glide.elapsed += time.delta_secs();
        let done = (glide.elapsed / glide.seconds.max(0.001)).min(1.0);
        let last = glide.points.len() - 1;
        let along = done * last as f32;
        let (from, to) = (
            glide.points[along as usize],
            glide.points[(along as usize + 1).min(last)],
        );
        transform.translation =
            from.lerp(to, along.fract()) + Vec3::Y * glide.arc * (done * PI).sin();
        if let Some(mut figure) = figure.filter(|_| glide.on_foot) {
            figure.face((to - from).xz());
        }
        if done == 1.0 {
            commands.entity(entity).try_remove::<Glide>();
        }
    }
}

fn pose(
    time: Res<Time>,
    content: Res<GameContent>,
    mut figures: Query<(
        &mut Figure,
        &Wearing,
        &mut Transform,
        Option<&Glide>,
        Option<&Detail>,
    )>,
    mut limbs: Query<(&mut Transform, &mut MeshTag), Without<Figure>>,
    mut walkers: ResMut<Walkers>,
) {
    walkers.0 = 0;
    let seconds = time.delta_secs();
    let [idle, hover, sleep, walk, fly] = ["idle", "hover", "sleep", "walk", "fly"].map(Id::from);
    for (figure, wearing, mut transform, glide, detail) in &mut figures {
        let model = &content.models[&wearing.model];
        let own = |usual: &Id<Animation>| &content.animations[model.animation(usual)];
        let figure = figure.into_inner();
        let facing = Quat::from_rotation_y(figure.facing);
        // A model that has finished turning must not be marked as changed.
        if transform.rotation.dot(facing).abs() < 0.9999 {
            transform.rotation.smooth_nudge(&facing, 16.0, seconds);
        }
        figure.clock += seconds;
        figure.flash = (figure.flash - seconds).max(0.0);

        let once = figure.playing.as_mut().map(|(id, elapsed)| {
            *elapsed += seconds;
            (own(id), *elapsed / own(id).seconds)
        });
        let striding = figure.marching || glide.is_some_and(|glide| glide.on_foot);
        walkers.0 += usize::from(striding && !figure.flies);
        let (animation, at) = once
            .filter(|&(_, at)| at < 1.0 || figure.hold)
            .unwrap_or_else(|| {
                figure.playing = None;
                let looped = own(match (figure.flies, striding) {
                    _ if figure.asleep => &sleep,
                    (true, true) => &fly,
                    (true, false) => &hover,
                    (false, true) => &walk,
                    (false, false) => &idle,
                });
                (looped, (figure.clock / looped.seconds).fract())
            });

        let wash = if figure.asleep {
            tint(palette::ROCK, 0.25)
        } else {
            tint(palette::WHITE, 0.85 * figure.flash / FLASH_SECONDS)
        };
        let posed = if detail.is_some_and(|detail| detail.is_rough) {
            1
        } else {
            figure.limbs.len()
        };
        for &(limb, joint, entity) in &figure.limbs[..posed] {
            let Ok((mut transform, mut tag)) = limbs.get_mut(entity) else {
                continue;
            };
            let key = sample(animation, limb, at.min(1.0));
            transform.translation = joint + key.shift;
            transform.rotation = rotation(key.turn);
            tag.set_if_neq(wash.clone());
        }
    }
}

fn show_standards(
    camera: Single<&Transform, (With<Camera>, Without<Standard>)>,
    bearers: Query<(&Figure, &Transform), Without<Standard>>,
    mut standards: Query<(&ChildOf, &mut Transform), With<Standard>>,
) {
    let (yaw, ..) = camera.rotation.to_euler(EulerRot::YXZ);
    for (child_of, mut transform) in &mut standards {
        let Ok((figure, bearer)) = bearers.get(child_of.parent()) else {
            continue;
        };
        let toppled = figure
            .playing
            .as_ref()
            .filter(|_| figure.hold)
            .map_or(0.0, |(_, elapsed)| (4.0 * elapsed * elapsed).min(1.5));
        transform.rotation = bearer.rotation.inverse()
            * Quat::from_euler(
                EulerRot::YXZ,
                yaw,
                -0.3,
                0.04 * figure.clock.sin() - toppled,
            );
    }
}

fn sample(animation: &Animation, limb: Limb, at: f32) -> Keyframe {
    let keys = animation.limbs.get(&limb).map_or(&[][..], Vec::as_slice);
    let before = keys
        .iter()
        .rfind(|key| key.at <= at)
        .copied()
        .unwrap_or_default();
    let after = keys
        .iter()
        .find(|key| key.at > at)
        .copied()
        .unwrap_or(Keyframe {
            at: 1.0,
            ..default()
        });
    let share = EaseFunction::SmoothStep
        .sample_clamped((at - before.at) / (after.at - before.at).max(0.001));
    Keyframe {
        at,
        turn: before.turn.lerp(after.turn, share),
        shift: before.shift.lerp(after.shift, share),
    }
}
