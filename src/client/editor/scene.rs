//! Builds the game's own scene from the draft, and converts between that scene and the file's
//! coordinates.

use std::sync::Arc;

use bevy::prelude::*;

use super::{Editor, asset_preview, panels, particles};
use crate::campaign::initial_battle;
use crate::client::battle;
use crate::client::camera::{CameraRig, Framing, ScreenProjection};
use crate::client::overworld::{self, MapProjection};
use crate::client::render::STEP_HEIGHT;
use crate::client::render::clear_scene;
use crate::content::{Level, UnsavedFile};
use crate::edit::{DocumentKind, EntryTransform, RonNode};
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

/// Positions are those of the file, or of the prefab that is being edited in place.
impl Editor {
    /// Returns where the prefab that is being edited lies, and its scale.
    fn prefab_frame(&self) -> Option<(EntryTransform, f32)> {
        let placing = self.document.tree().get(self.placing.as_ref()?)?;
        let scale = placing
            .get("scale")
            .and_then(RonNode::number)
            .filter(|&it| it > 0.0);
        Some((EntryTransform::of(placing)?, scale.unwrap_or(1.0)))
    }

    pub(super) fn on_map(&self, at: Vec2) -> Vec2 {
        self.prefab_frame()
            .map_or(at, |(frame, scale)| frame.on_map(at * scale))
    }

    fn in_frame(&self, on_map: Vec2) -> Vec2 {
        self.prefab_frame()
            .map_or(on_map, |(frame, scale)| frame.local(on_map) / scale)
    }

    pub(super) fn point(&self, at: Vec2) -> Vec3 {
        self.scene.point(self.on_map(at))
    }

    /// Returns the position under a pixel, on a level plane at that height.
    pub(super) fn place_at_height(
        &self,
        viewer: &ScreenProjection,
        pixel: Vec2,
        height: f32,
    ) -> Option<Vec2> {
        Some(self.in_frame(self.scene.place_at_height(viewer, pixel, height)?))
    }

    /// Returns the position on the ground under a pixel, and its height.
    pub(super) fn place_under(
        &self,
        viewer: &ScreenProjection,
        pixel: Vec2,
    ) -> Option<(Vec2, f32)> {
        let (at, height) = self.scene.place_under(viewer, pixel)?;
        Some((self.in_frame(at), height))
    }
}

impl EditorScene {
    fn point(&self, at: Vec2) -> Vec3 {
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

    fn place_at_height(&self, viewer: &ScreenProjection, pixel: Vec2, height: f32) -> Option<Vec2> {
        // The point is clamped, because near the horizon one pixel spans a very long way.
        let point = viewer.point_under(pixel, height)?.clamp_length_max(2000.0);
        Some(match self {
            Self::World(_, projection) => projection.place_of(point),
            _ => point.xz(),
        })
    }

    fn place_under(&self, viewer: &ScreenProjection, pixel: Vec2) -> Option<(Vec2, f32)> {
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
        editor.view = now.filter(|_| !editor.edits_rules() || editor.stage.is_shown());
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
        // An asset's preview is played once the draft has been checked, and only if it has no errors.
        let has_a_slow_scene = editor.document.kind == DocumentKind::World || editor.edits_rules();
        if has_a_slow_scene && editor.shown.is_some() && must_wait {
            return;
        }
        if editor.edits_rules()
            && editor.shown.is_some()
            && editor.background.diagnostics.has_errors()
        {
            editor.shown = revision;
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
            _ => asset_preview::show(world, &mut editor, framing),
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
    let mut last = None;
    if let Some(map) = editor.document.as_unsaved().preview_world() {
        let atlas = Atlas::new(Arc::new(map));
        let projection = MapProjection::new(&atlas);
        last = Some(std::mem::replace(
            &mut editor.scene,
            EditorScene::World(atlas, projection),
        ));
    }
    let EditorScene::World(atlas, projection) = &editor.scene else {
        return frame_nothing(world, framing);
    };
    overworld::build_land(world, atlas, projection);
    let fitted = CameraRig::framing(
        projection.bounds.inflate(4.0).union(ROOM_TO_BUILD),
        projection.point(atlas.world[atlas.world.start].at),
        framing.of_a_map().with_far_limit(),
    );
    // The game fits a world to its screen, so an edit can change the land's scale. The camera makes up
    // for that, so that nothing jumps.
    if let Some(EditorScene::World(_, old)) = last {
        let shift = projection.point(old.place_of(Vec3::ZERO)).with_y(0.0);
        let scaled = view
            .take()
            .and_then(|view| view.scaled(projection.scale / old.scale, &fitted));
        *view = scaled.map(|view| view.moved(shift));
    }
    CameraRig::edit(world, |rig| *rig = fitted);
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

pub(super) fn frame_nothing(world: &mut World, framing: Framing) {
    CameraRig::edit(world, |rig| {
        *rig = CameraRig::framing(Rect::new(-0.5, -0.5, 20.0, 14.0), Vec3::ZERO, framing)
    });
}
