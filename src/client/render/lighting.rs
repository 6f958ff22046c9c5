//! Lighting: a scene's suns, ambient light, lamps, sky and fog.

use std::f32::consts::FRAC_PI_2;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::light::{CascadeShadowConfigBuilder, NotShadowCaster};
use bevy::prelude::*;

use super::Lamp;
use super::blast_light::{self, BlastLight};
use super::cubemap::CubemapSampler;
use super::material::{LampUniform, LightingUniform, MAX_LAMPS, SceneMaterial};
use super::material::{Reflections, Shadows};
use super::mesh::circle;
use super::palette::linear;
use super::{Materials, MeshBuilder, halo, palette};
use crate::client::camera::CameraRig;
use crate::client::graphics::Quality;
use crate::client::state::{AddFrameSystems, FrameSystems};
use crate::content::Cubemap;
use crate::content::{Level, Light, Rgb, Sky};
use crate::grid::Grid;
use bevy::camera::Exposure;
use bevy::light::Skybox;
use std::sync::Arc;

/// The sky lies beyond everything that is drawn, and within the camera's far plane.
const SKY_RADIUS: f32 = 600.0;

pub(crate) fn plugin(app: &mut App) {
    let lights_have_moved = any_match_filter::<
        Or<(
            Changed<Lamp>,
            (Changed<Transform>, Or<(With<Lamp>, With<CameraRig>)>),
        )>,
    >;
    app.init_resource::<Atmosphere>()
        .init_resource::<BlastLight>()
        .add_systems(Startup, spawn_shadow_caster)
        .add_frame_systems(
            FrameSystems::AfterCamera,
            (
                rebuild_sky.run_if(resource_changed::<Atmosphere>),
                centre_sky_on_camera,
                show_skybox,
                cast_shadows.run_if(resource_changed::<Quality>),
                blast_light::fade,
                halo::update_halos,
                update_lighting.run_if(
                    lights_have_moved
                        .or_eager(resource_changed::<Atmosphere>)
                        .or_eager(resource_changed::<BlastLight>)
                        .or_eager(any_component_removed::<Lamp>),
                ),
            ),
        );
}

#[derive(Resource, Default)]
pub(crate) struct Atmosphere {
    /// The area that is clear of fog. Fog closes in round it, so that the scene has no visible end.
    pub clearing: Rect,
    pub fog_depth: f32,
    pub daylight: Daylight,
    /// How hard it snows, from 0 for not at all to 1 for a blizzard.
    pub snowfall: f32,
    /// The grids whose walls stop the light of lamps, each with the place of its (0, 0).
    pub walls: Vec<(Vec3, Arc<Grid>)>,
}

/// The suns, the ambient light and the sky. Colours are linear, and include their strength.
#[derive(Clone)]
pub(crate) struct Daylight {
    /// The direction to each sun, and its colour. There is at least one, and the first casts the
    /// shadows.
    suns: Vec<(Vec3, Vec3)>,
    above: Vec3,
    below: Vec3,
    sideways: [Vec4; 2],
    reflections: Reflections,
    sky: Sky,
    skybox: Option<Cubemap>,
}

/// By this light, level snow has the palette's snow colour in the sun and nearly its shadow colour
/// in the shade.
impl Default for Daylight {
    fn default() -> Self {
        let above = Vec3::new(0.38, 0.48, 0.67);
        Self {
            // The sun is low and to the camera's left, so that shadows are long and faces are lit.
            suns: vec![(Vec3::new(-0.72, 0.53, 0.448), Vec3::new(0.98, 0.82, 0.55))],
            above,
            below: above * Self::BOUNCE,
            sky: Sky {
                horizon: palette::SHADOW,
                zenith: None,
            },
            sideways: default(),
            reflections: default(),
            skybox: None,
        }
    }
}

impl Daylight {
    /// The share of the light from above that snow sends back up.
    const BOUNCE: f32 = 0.68;

    pub fn of(level: &Level) -> Self {
        let mut daylight = Self::default();
        let sun = |light: &Light| {
            let Light::Directional {
                bearing,
                elevation,
                color,
                strength,
            } = *light
            else {
                return None;
            };
            let turn = Quat::from_euler(
                EulerRot::YXZ,
                -bearing.to_radians(),
                elevation.to_radians(),
                0.0,
            );
            Some((turn * Vec3::NEG_Z, linear(color) * strength))
        };
        let suns: Vec<_> = level.lights.iter().filter_map(sun).collect();
        if !suns.is_empty() {
            daylight.suns = suns;
        }
        if let Some(environment) = level.environment {
            daylight.above = linear(environment.above) * environment.strength;
            let below = environment
                .below
                .map(|below| linear(below) * environment.strength);
            daylight.below = below.unwrap_or(daylight.above * Self::BOUNCE);
        }
        let of_the_skybox = level.skybox.as_ref().map(|it| Sky {
            horizon: CubemapSampler::new(it, daylight.sky).horizon(),
            zenith: None,
        });
        daylight.sky = level.sky.or(of_the_skybox).unwrap_or(daylight.sky);
        daylight.skybox.clone_from(&level.skybox);
        if let Some(map) = level.environment_map.as_ref().or(level.skybox.as_ref()) {
            let sampler = CubemapSampler::new(map, daylight.sky);
            daylight.reflections.colors = sampler.reflections();
            if level.environment_map.is_some() {
                let light = |normal| {
                    sampler.irradiance(normal) * level.environment.map_or(1.0, |it| it.strength)
                };
                (daylight.above, daylight.below) = (light(Vec3::Y), light(Vec3::NEG_Y));
                daylight.sideways =
                    [Vec3::X, Vec3::Z].map(|axis| ((light(axis) - light(-axis)) / 2.0).extend(0.0));
            }
        }
        daylight
    }

    /// Returns daylight at 1, dusk at a half, and moonlight at 0. The sun does not move, since
    /// shade is baked.
    pub fn dimmed_to(brightness: f32) -> Self {
        let day = Self::default();
        let night = [
            Vec3::new(0.1, 0.15, 0.28),
            Vec3::new(0.07, 0.1, 0.22),
            linear(Rgb::hex(0x1c2740)),
        ];
        let dusk = [
            Vec3::new(0.9, 0.42, 0.22),
            Vec3::new(0.24, 0.24, 0.42),
            linear(Rgb::hex(0x76657f)),
        ];
        let noon = [day.suns[0].1, day.above, linear(day.sky.horizon)];
        let (from, to, share) = if brightness < 0.5 {
            (night, dusk, 2.0 * brightness)
        } else {
            (dusk, noon, 2.0 * brightness - 1.0)
        };
        let [sun, above, horizon] = [0, 1, 2].map(|i| from[i].lerp(to[i], share));
        let horizon = Rgb::from_linear(horizon);
        Self {
            suns: vec![(day.to_sun(), sun)],
            above,
            below: above * Self::BOUNCE,
            sky: Sky {
                horizon,
                zenith: None,
            },
            ..day
        }
    }

    /// Returns this light as it is at dusk or by night, though bright enough to fight by.
    pub fn at_brightness(self, brightness: f32) -> Self {
        if brightness >= 1.0 {
            return self;
        }
        let (dim, boost) = (
            Self::dimmed_to(brightness),
            1.0 + 0.75 * (1.0 - brightness).powi(2),
        );
        // A light that is too blue would give every region one colour.
        let soften =
            |light: Vec3| light.lerp(Vec3::splat(light.y), 0.5 * (1.0 - brightness)) * boost;
        Self {
            suns: vec![(self.to_sun(), soften(dim.suns[0].1))],
            above: soften(dim.above),
            below: soften(dim.below),
            ..dim
        }
    }

    pub fn on_level_ground(&self) -> Vec3 {
        self.above + self.suns[0].1 * self.to_sun().y
    }

    /// Returns 0 by day, and up to 1 at night or under a roof.
    pub(super) fn darkness(&self) -> f32 {
        ((0.7 - self.on_level_ground().y) / 0.45).clamp(0.0, 1.0)
    }

    /// Returns the colour and the opacity of a veil that takes the sunlight off level ground of this colour.
    pub fn shadow_over(&self, ground: Vec3) -> Vec4 {
        let lit = self.on_level_ground();
        let opacity = 0.78 * (1.0 - self.above / lit.max(Vec3::splat(1e-3))).max_element();
        let left = (self.above - lit * (1.0 - opacity)).max(Vec3::ZERO);
        // The veil is greyed, or it would be pure blue where it falls on rock or on another shadow.
        let left = left.lerp(Vec3::splat(0.5 * left.max_element()), 0.6);
        (0.4 * ground * left / opacity.max(1e-3)).extend(opacity)
    }

    pub fn to_sun(&self) -> Vec3 {
        self.suns[0].0
    }
}

#[derive(Component)]
#[require(Transform, NotShadowCaster, NoFrustumCulling)]
struct SkyDome;

/// Spawns a Bevy light for its shadow map alone. The material does the lighting itself.
fn spawn_shadow_caster(mut commands: Commands) {
    commands.spawn((
        DirectionalLight::default(),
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

fn cast_shadows(quality: Res<Quality>, mut sun: Single<&mut DirectionalLight>) {
    sun.shadow_maps_enabled = *quality == Quality::High;
}

fn rebuild_sky(
    mut commands: Commands,
    (atmosphere, materials): (Res<Atmosphere>, Res<Materials>),
    mut meshes: ResMut<Assets<Mesh>>,
    mut shadow_caster: Query<&mut Transform, With<DirectionalLight>>,
    old: Query<Entity, With<SkyDome>>,
) {
    let Sky { horizon, zenith } = atmosphere.daylight.sky;
    commands.insert_resource(ClearColor(Color::srgb_u8(
        horizon.0[0],
        horizon.0[1],
        horizon.0[2],
    )));
    for mut transform in &mut shadow_caster {
        transform.look_to(-atmosphere.daylight.to_sun(), Vec3::Y);
    }
    old.iter().for_each(|dome| commands.entity(dome).despawn());
    if let Some(zenith) = zenith.filter(|_| atmosphere.daylight.skybox.is_none()) {
        commands.spawn((
            SkyDome,
            Mesh3d(meshes.add(dome(horizon, zenith).build())),
            materials.overlay.clone(),
        ));
    }
}

/// Builds the sky dome. It has only an upper half, so that it costs nothing when the camera looks
/// down.
fn dome(horizon: Rgb, zenith: Rgb) -> MeshBuilder {
    const BANDS: u32 = 8;
    let ring = |band: u32| -> Vec<Vec3> {
        let (sin, cos) = (FRAC_PI_2 * band as f32 / BANDS as f32).sin_cos();
        circle(Vec3::Y * sin * SKY_RADIUS, cos * SKY_RADIUS, 16)
            .cycle()
            .take(17)
            .collect()
    };
    let color = |at: Vec3| {
        linear(zenith)
            .lerp(linear(horizon), (1.0 - at.y / SKY_RADIUS).powi(6))
            .extend(1.0)
    };
    let mut mesh = MeshBuilder::default();
    for (low, high) in (0..BANDS).map(|band| (ring(band), ring(band + 1))) {
        for (low, high) in low.windows(2).zip(high.windows(2)) {
            mesh.face(&[low[0], low[1], high[1], high[0]], color);
        }
    }
    mesh
}

fn centre_sky_on_camera(
    camera: Single<&Transform, (With<CameraRig>, Without<SkyDome>)>,
    mut dome: Single<&mut Transform, With<SkyDome>>,
) {
    dome.set_if_neq(Transform::from_translation(camera.translation));
}

/// Puts the skybox on the camera while that looks high enough to see it. So a level that is only played
/// from above never pays for its texture.
fn show_skybox(
    mut commands: Commands,
    atmosphere: Res<Atmosphere>,
    camera: Single<(Entity, &Transform, Option<&Skybox>), With<CameraRig>>,
    mut images: ResMut<Assets<Image>>,
    mut made: Local<Option<(Cubemap, Sky, Handle<Image>)>>,
) {
    let ((entity, transform, shown), Daylight { skybox, sky, .. }) =
        (*camera, &atmosphere.daylight);
    if atmosphere.is_changed() {
        made.take_if(|(cubemap, its_sky, _)| Some(&*cubemap) != skybox.as_ref() || its_sky != sky);
    }
    let wanted = skybox
        .as_ref()
        .filter(|_| transform.forward().y > -0.6)
        .map(|cubemap| {
            let make = || {
                (
                    cubemap.clone(),
                    *sky,
                    images.add(CubemapSampler::new(cubemap, *sky).texture()),
                )
            };
            made.get_or_insert_with(make).2.clone()
        });
    match wanted {
        _ if wanted.as_ref() == shown.and_then(|it| it.image.as_ref()) => {}
        // The scene's material ignores the exposure, so the skybox undoes it.
        Some(image) => {
            _ = commands.entity(entity).insert(Skybox {
                image: Some(image),
                brightness: Exposure::default().exposure().recip(),
                ..default()
            })
        }
        None => _ = commands.entity(entity).remove::<Skybox>(),
    }
}

fn update_lighting(
    (atmosphere, blast): (Res<Atmosphere>, Res<BlastLight>),
    rig: Single<&CameraRig>,
    lamps: Query<(&Lamp, &Transform)>,
    materials: Res<Materials>,
    mut assets: ResMut<Assets<SceneMaterial>>,
) {
    let mut lamps: Vec<_> = lamps
        .iter()
        .map(|(&lamp, place)| {
            (
                lamp.in_darkness(atmosphere.daylight.darkness()),
                place.translation,
            )
        })
        .collect();
    if lamps.len() > MAX_LAMPS {
        let gap = |&(lamp, at): &(Lamp, Vec3)| at.distance(rig.focus) - lamp.range;
        lamps.select_nth_unstable_by(MAX_LAMPS, |a, b| gap(a).total_cmp(&gap(b)));
        lamps.truncate(MAX_LAMPS);
    }
    let (Rect { min, max }, daylight) = (atmosphere.clearing, &atmosphere.daylight);
    let sun = |i: usize| daylight.suns.get(i).copied().unwrap_or_default();
    let mut shadows = Shadows::default();
    let mut uniforms: [LampUniform; MAX_LAMPS] = default();
    for (i, &(lamp, at)) in lamps.iter().enumerate() {
        let shadow = atmosphere
            .walls
            .iter()
            .find_map(|(origin, grid)| lamp.shadow(at - origin, grid));
        uniforms[i] = lamp.uniform(at, shadow.is_some());
        shadows.rays.as_chunks_mut().0[i] = shadow.unwrap_or_default();
    }
    let lighting = LightingUniform {
        sideways: daylight.sideways,
        reflections: daylight.reflections.clone(),
        shadows,
        to_suns: std::array::from_fn(|i| sun(i).0.extend(0.0)),
        suns: std::array::from_fn(|i| sun(i).1.extend(0.0)),
        above: daylight.above,
        below: daylight.below,
        fog: linear(daylight.sky.horizon),
        clearing: Vec4::new(min.x, min.y, max.x, max.y),
        fog_depth: atmosphere.fog_depth,
        sun_count: daylight.suns.len() as u32,
        lamp_count: lamps.len() as u32,
        lamps: uniforms,
        blast: blast.uniform(daylight.darkness()),
    };
    for MeshMaterial3d(handle) in [
        &materials.solid,
        &materials.late,
        &materials.scenery,
        &materials.snow,
    ] {
        if assets
            .get(handle)
            .is_some_and(|material| material.lighting != lighting)
            && let Some(mut material) = assets.get_mut(handle)
        {
            material.lighting = lighting.clone();
        }
    }
}
