//! Builds the game's own scene from the draft, and converts between that scene and the file's
//! coordinates.

use std::sync::Arc;

use bevy::prelude::*;

use super::{Editor, panels, particles};
use crate::campaign::initial_battle;
use crate::client::battle;
use crate::client::camera::{CameraRig, Framing, ScreenProjection};
use crate::client::overworld::{self, MapProjection};
use crate::client::render::STEP_HEIGHT;
use crate::client::render::clear_scene;
use crate::content::{Level, UnsavedFile};
use crate::edit::DocumentKind;
use crate::overworld::Atlas;
use crate::tactics::Battlefield;

const ROOM_TO_BUILD: Rect = Rect {
    min: Vec2::new(-24.0, -14.0),
    max: Vec2::new(24.0, 14.0),
};

/// The scene of the last draft that could be drawn.
#[derive(Default)]
pub(super) enum EditorScene {
    #[default]
    Empty,
    Level(Arc<Level>, Box<Battlefield>),
    World(Atlas, MapProjection),
}

impl EditorScene {
    pub fn point(&self, at: Vec2) -> Vec3 {
        match self {
            Self::Empty => at.extend(0.0).xzy(),
            Self::Level(level, _) => battle::ground_at(&level.grid, at),
            Self::World(_, projection) => projection.point(at),
        }
    }

    /// Converts a length in the scene to the file's units.
    pub fn units_in(&self, length: f32) -> f32 {
        match self {
            Self::World(_, projection) => length / projection.scale,
            _ => length,
        }
    }

    /// Returns the position under a pixel, on a level plane at that height.
    pub fn place_at_height(
        &self,
        viewer: &ScreenProjection,
        pixel: Vec2,
        height: f32,
    ) -> Option<Vec2> {
        // The point is clamped, because near the horizon one pixel spans a very long way.
        let point = viewer.point_under(pixel, height)?.clamp_length_max(2000.0);
        Some(match self {
            Self::World(_, projection) => projection.place_of(point),
            _ => point.xz(),
        })
    }

    /// Returns the position on the ground under a pixel, and its height.
    pub fn place_under(&self, viewer: &ScreenProjection, pixel: Vec2) -> Option<(Vec2, f32)> {
        let heights = (0..=54)
            .rev()
            .map(|sixths| sixths as f32 * STEP_HEIGHT / 6.0);
        let mut ray = heights
            .filter_map(|height| Some((self.place_at_height(viewer, pixel, height)?, height)));
        let (at, _) = ray.find(|&(at, height)| self.point(at).y >= height - 0.01)?;
        let height = self.point(at).y;
        Some((
            if matches!(self, Self::World(..)) {
                self.place_at_height(viewer, pixel, height)?
            } else {
                at
            },
            height,
        ))
    }
}

pub(crate) fn enter(world: &mut World) {
    let mut now = None;
    CameraRig::edit(world, |rig| now = Some(rig.clone()));
    if let Some(mut editor) = world.get_resource_mut::<Editor>()
        && editor.shown.take().is_some()
    {
        editor.view = now;
    }
}

pub(super) fn rebuild(world: &mut World) {
    let editor = world.resource::<Editor>();
    let revision = Some(editor.revision());
    if editor.shown == revision {
        return;
    }
    world.resource_scope(|world, mut editor: Mut<Editor>| {
        editor.find_handles();
        // A world's land is slow to build, so it waits for a pause. Meanwhile the lines that are
        // drawn over it follow the draft.
        let must_wait = editor.background.checked != revision || editor.pointer.is_dragging();
        if editor.document.kind == DocumentKind::World && editor.shown.is_some() && must_wait {
            return;
        }
        let mut view = editor.view.take();
        if editor.shown.is_some() {
            CameraRig::edit(world, |rig| view = Some(rig.clone()));
        } else {
            clear_scene(world);
        }
        let framing = Framing::between(world, panels::TOP_LEFT, panels::BOTTOM_RIGHT);
        match editor.document.kind {
            DocumentKind::Level => show_level(world, &mut editor, framing),
            DocumentKind::World => show_world(world, &mut editor, framing, &mut view),
            DocumentKind::Particles => show_particles(world, &mut editor, framing),
        }
        view.inspect(|view| CameraRig::edit(world, |rig| rig.keep_view(view)));
        editor.shown = revision;
    });
}

fn show_level(world: &mut World, editor: &mut Editor, framing: Framing) {
    if let Some(level) = editor.document.as_unsaved().preview_level().map(Arc::new) {
        editor.scene = EditorScene::Level(
            level.clone(),
            Box::new(initial_battle(&level, editor.content())),
        );
    }
    match &editor.scene {
        EditorScene::Level(level, field) => battle::build_scene(world, level, field, framing),
        _ => frame_nothing(world, framing),
    }
}

fn show_world(
    world: &mut World,
    editor: &mut Editor,
    framing: Framing,
    view: &mut Option<CameraRig>,
) {
    if let Some(atlas) = editor
        .document
        .as_unsaved()
        .preview_world()
        .map(|map| Atlas::new(Arc::new(map)))
    {
        let before = match &editor.scene {
            EditorScene::World(_, projection) => Some(projection),
            _ => None,
        };
        let projection = MapProjection::keeping_scale(&atlas, before).unwrap_or_else(|| {
            view.take_if(|_| before.is_some());
            MapProjection::new(&atlas)
        });
        editor.scene = EditorScene::World(atlas, projection);
    }
    let EditorScene::World(atlas, projection) = &editor.scene else {
        return frame_nothing(world, framing);
    };
    overworld::build_land(world, atlas, projection);
    CameraRig::edit(world, |rig| {
        *rig = CameraRig::framing(
            projection.bounds.inflate(2.0).union(ROOM_TO_BUILD),
            projection.point(atlas.world[atlas.world.start].at),
            framing,
        )
    });
}

fn show_particles(world: &mut World, editor: &mut Editor, framing: Framing) {
    let draft = editor.document.as_unsaved();
    editor.preview.show(draft.particles(&mut default()));
    let stage = UnsavedFile {
        text: DocumentKind::Level.blank(),
        ..draft
    }
    .preview_level();
    if let Some(level) = stage.filter(|_| editor.shown.is_none()).map(Arc::new) {
        battle::build_scene(
            world,
            &level,
            &initial_battle(&level, editor.content()),
            framing,
        );
        let middle = particles::THROWER.midpoint(particles::TARGET).with_y(0.0);
        CameraRig::edit(world, |rig| {
            *rig = CameraRig::framing(
                Rect::from_center_size(middle.xz(), Vec2::new(6.0, 3.0)),
                middle,
                framing,
            )
        });
    }
}

fn frame_nothing(world: &mut World, framing: Framing) {
    CameraRig::edit(world, |rig| {
        *rig = CameraRig::framing(Rect::new(-0.5, -0.5, 20.0, 14.0), Vec3::ZERO, framing)
    });
}
