//! Plays an imported model's clips as a flipbook: each frame is posed once, as a mesh.
//!
//! Bevy's skinning needs an entity for each joint of each unit, and a software renderer would pose
//! every vertex in every frame. A flipbook costs memory instead, and a crowd stays instanced.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use strum::VariantArray;

use super::level_of_detail::LevelOfDetail;
use super::models::gltf_mesh;
use super::outline::OutlineHull;
use super::simplify::Simplified;
use super::{ModelInstance, TextureArray};
use crate::content::{ClipRole, Figure};

const FRAMES_A_SECOND: f32 = 24.0;
const MAX_FRAMES: usize = 24;
/// The limit on triangles over a clip's frames. A denser model gets fewer frames.
const MAX_CLIP_TRIANGLES: usize = 200_000;
/// The triangles of a crowd's near members at low quality, and of its far ones.
const NEAR_TRIANGLES: usize = 480;
const FAR_TRIANGLES: usize = 110;

#[derive(Clone)]
pub(super) struct Frame {
    pub full: Handle<Mesh>,
    near: Handle<Mesh>,
    pub far: Handle<Mesh>,
    pub hull: Handle<Mesh>,
}

pub(super) struct Flipbook {
    pub standing: Frame,
    /// The seconds and the frames of each clip.
    clips: BTreeMap<ClipRole, (f32, Vec<Frame>)>,
}

impl Flipbook {
    pub fn of(figure: &Figure, textures: &mut TextureArray, meshes: &mut Assets<Mesh>) -> Self {
        let triangles = &figure.mesh.triangles;
        let [near, far] = [NEAR_TRIANGLES, FAR_TRIANGLES]
            .map(|most| Simplified::of(triangles, figure.size, most));
        let mut frame = |pose: &[[Vec3; 3]]| {
            let full =
                meshes.add(gltf_mesh(&figure.mesh, pose.iter().copied(), Some(textures)).build());
            let mut at_most = |most, copy: &Simplified| match triangles.len() > most {
                true => meshes.add(copy.mesh(pose).build()),
                false => full.clone(),
            };
            Frame {
                near: at_most(NEAR_TRIANGLES, &near),
                far: at_most(FAR_TRIANGLES, &far),
                hull: meshes.add(near.hull(pose).build()),
                full,
            }
        };
        let standing = frame(&Vec::from_iter(triangles.iter().map(|it| it.corners)));
        let most = (MAX_CLIP_TRIANGLES / triangles.len()).clamp(2, MAX_FRAMES);
        let clips = ClipRole::VARIANTS.iter().filter_map(|&role| {
            let (_, seconds) = figure.clip(role)?;
            let count = ((seconds * FRAMES_A_SECOND) as usize).clamp(2, most);
            // A fall ends on its last pose, and any other clip on the one before it starts over.
            let steps = count - usize::from(role == ClipRole::Fall);
            let poses = (0..count).filter_map(|i| figure.pose(role, i as f32 / steps as f32));
            Some((
                role,
                (seconds.max(0.1), poses.map(|pose| frame(&pose)).collect()),
            ))
        });
        Self {
            standing,
            clips: clips.collect(),
        }
    }
}

/// The frame that an animated model with a flipbook is on.
#[derive(Component)]
pub(super) struct FlipbookPlayer {
    book: Arc<Flipbook>,
    shown: Option<(ClipRole, usize)>,
}

impl FlipbookPlayer {
    pub fn new(book: Arc<Flipbook>) -> Self {
        Self { book, shown: None }
    }

    /// Turns to a share of a clip that plays once, and returns whether the model has that clip.
    pub fn play_once(&mut self, role: ClipRole, share: f32) -> bool {
        let frames = self.book.clips.get(&role).map(|(_, frames)| frames.len());
        self.shown = frames.map(|count| (role, ((share * count as f32) as usize).min(count - 1)));
        self.shown.is_some()
    }

    /// Turns to a time in a clip that loops, and returns whether the model has that clip.
    pub fn play_looped(&mut self, role: ClipRole, clock: f32) -> bool {
        let seconds = self
            .book
            .clips
            .get(&role)
            .map_or(1.0, |&(seconds, _)| seconds);
        self.play_once(role, (clock / seconds).fract())
    }

    fn frame(&self) -> &Frame {
        self.shown.map_or(&self.book.standing, |(role, i)| {
            &self.book.clips[&role].1[i]
        })
    }
}

/// Gives each model its frame's mesh, and so too the silhouette and the outline that are its children.
pub(super) fn show_frames(
    players: Query<(&FlipbookPlayer, &ModelInstance, Option<&LevelOfDetail>)>,
    children: Query<&Children>,
    mut meshes: Query<(&mut Mesh3d, Has<OutlineHull>)>,
) {
    for (player, instance, detail) in &players {
        let (frame, body) = (player.frame(), instance.limbs[0]);
        let own = match detail {
            Some(detail) if detail.is_low() => &frame.far,
            Some(detail) if detail.is_one_of_many => &frame.near,
            _ => &frame.full,
        };
        let parts = children.get(body).into_iter().flatten();
        let mut parts = meshes.iter_many_mut(parts.chain([&body]));
        while let Some((mut mesh, is_a_hull)) = parts.fetch_next() {
            let due = if is_a_hull { &frame.hull } else { own };
            if mesh.0 != *due {
                mesh.0 = due.clone();
            }
        }
    }
}
