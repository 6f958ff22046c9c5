//! Bakes what a level places freely (shapes of ground, volumes and props) into cells.
//!
//! A cell belongs to a shape if its centre does.

use std::collections::{BTreeMap, BTreeSet};
use std::f32::consts::PI;

use bevy::math::{IVec2, Rect, Vec2, ops};
use serde::{Deserialize, Serialize};

use super::file::LevelFile;
use crate::content::read::Report;
use crate::content::{Content, GltfMesh, Id, Model, limits};
use crate::grid::{Cell, Terrain};

const MAX_HEIGHT: f32 = 9.0;
/// How far a scaled glTF prop may reach from its origin, in cells.
const MAX_GLTF_EXTENT: f32 = 32.0;
/// How far from the origin anything may be placed, and how large it may be.
pub(super) const MAX_COORDINATE: f32 = 2.0 * limits::MAP_SIDE as f32;

/// A shape that adds its `height`, in levels, to the ground. A negative height digs.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum GroundShape {
    /// A round hill that slopes smoothly to nothing at its rim.
    Hill { at: Vec2, radius: f32, height: f32 },
    /// A flat rectangle with sheer sides.
    Plateau {
        at: Vec2,
        size: Vec2,
        #[serde(default)]
        turn: f32,
        height: f32,
    },
    /// A rectangle that rises from left to right, before it is turned.
    Ramp {
        at: Vec2,
        size: Vec2,
        #[serde(default)]
        turn: f32,
        height: f32,
    },
}

/// A shape that gives its `terrain` to the cells in it, or only to those whose height lies within
/// `levels`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Volume {
    Box {
        at: Vec2,
        size: Vec2,
        #[serde(default)]
        turn: f32,
        #[serde(default)]
        terrain: Option<Terrain>,
        #[serde(default)]
        levels: Option<(u8, u8)>,
    },
    Sphere {
        at: Vec2,
        radius: f32,
        #[serde(default)]
        terrain: Option<Terrain>,
        #[serde(default)]
        levels: Option<(u8, u8)>,
    },
}

/// A map's cells after its rows have been read, and before its grid is baked.
pub(crate) struct MapCanvas {
    pub size: IVec2,
    pub terrain: Vec<Terrain>,
    pub heights: Vec<u8>,
    /// The wall cells that props made, which get no wall model of their own.
    pub under_props: BTreeSet<Cell>,
}

/// Looks up a prop's model. The path of a glTF file is not an id, and gives `None` with no error.
pub(super) fn resolve_model<'a>(
    model: &Id<Model>,
    path: &str,
    content: &'a Content,
    report: &mut Report,
) -> Option<&'a Model> {
    (!GltfMesh::is_gltf_path(model)).then(|| content.models.resolve(model, path, report))?
}

/// Bakes the ground shapes, volumes and props into `canvas`. `gltf_meshes` lacks the files that
/// failed to import, which have been reported.
pub(super) fn shape(
    canvas: &mut MapCanvas,
    file: &LevelFile,
    gltf_meshes: &BTreeMap<Id<Model>, GltfMesh>,
    content: &Content,
    report: &mut Report,
) {
    let mut rasteriser = ShapeRasteriser {
        size: canvas.size,
        cells_left: limits::SHAPED_CELLS,
        report,
    };
    shape_ground(canvas, &file.ground, &mut rasteriser);
    fill_volumes(canvas, &file.volumes, &mut rasteriser);

    let extents: BTreeMap<_, _> = gltf_meshes
        .iter()
        .map(|(id, it)| (id, it.extent()))
        .collect();
    for (i, prop) in file.props.iter().enumerate() {
        let path = format!("props.{i}");
        rasteriser
            .report
            .within(format!("{path}.lift"), prop.lift, -16.0..=16.0);
        // A glTF file may be in any unit.
        let (footprint, scales) = match gltf_meshes.get(&prop.model) {
            Some(mesh) => (
                mesh.footprint.clone(),
                0.0001..=(MAX_GLTF_EXTENT / extents[&prop.model]).min(1000.0),
            ),
            None if GltfMesh::is_gltf_path(&prop.model) => continue,
            None => {
                let model = resolve_model(
                    &prop.model,
                    &format!("{path}.model"),
                    content,
                    rasteriser.report,
                );
                (model.map_or(Vec::new(), Model::footprint), 0.05..=10.0)
            }
        };
        let scaled = rasteriser
            .report
            .within(format!("{path}.scale"), prop.scale, scales);
        let footprint = if prop.blocks && scaled {
            footprint
        } else {
            Vec::new()
        };
        let reach = footprint
            .iter()
            .map(|part| part.min.abs().max(part.max.abs()) * prop.scale)
            .fold(Vec2::ONE, Vec2::max);
        for (cell, index, local) in rasteriser.cells(&path, prop.at, 2.0 * reach, prop.turn) {
            // A prop blocks the cell that it stands on, however slender it is.
            let under = |part: &Rect| {
                part.contains(local * reach / prop.scale) || cell == Cell::containing(prop.at)
            };
            if footprint.iter().any(under) {
                canvas.terrain[index] = Terrain::Wall;
                canvas.under_props.insert(cell);
            }
        }
    }
}

fn shape_ground(canvas: &mut MapCanvas, shapes: &[GroundShape], rasteriser: &mut ShapeRasteriser) {
    if shapes.is_empty() {
        return;
    }
    let mut heights: Vec<f32> = canvas.heights.iter().map(|&height| height.into()).collect();
    for (i, &shape) in shapes.iter().enumerate() {
        let (at, size, turn, height, profile): (_, _, _, _, fn(Vec2) -> f32) = match shape {
            GroundShape::Hill { at, radius, height } => {
                (at, Vec2::splat(2.0 * radius), 0.0, height, |local| {
                    0.5 + 0.5 * ops::cos(PI * local.length().min(1.0))
                })
            }
            GroundShape::Plateau {
                at,
                size,
                turn,
                height,
            } => (at, size, turn, height, |_| 1.0),
            GroundShape::Ramp {
                at,
                size,
                turn,
                height,
            } => (at, size, turn, height, |local| 0.5 + 0.5 * local.x),
        };
        if rasteriser.report.within(
            format!("ground.{i}.height"),
            height,
            -MAX_HEIGHT..=MAX_HEIGHT,
        ) {
            for (_, index, local) in rasteriser.cells(&format!("ground.{i}"), at, size, turn) {
                heights[index] += height * profile(local);
            }
        }
    }
    canvas.heights = heights
        .into_iter()
        .map(|height| height.round().clamp(0.0, MAX_HEIGHT) as u8)
        .collect();
}

fn fill_volumes(canvas: &mut MapCanvas, volumes: &[Volume], rasteriser: &mut ShapeRasteriser) {
    for (i, &volume) in volumes.iter().enumerate() {
        let (at, size, turn, round, terrain, levels) = match volume {
            Volume::Box {
                at,
                size,
                turn,
                terrain,
                levels,
            } => (at, size, turn, false, terrain, levels),
            Volume::Sphere {
                at,
                radius,
                terrain,
                levels,
            } => (at, Vec2::splat(2.0 * radius), 0.0, true, terrain, levels),
        };
        let (low, high) = levels.unwrap_or((0, u8::MAX));
        for (_, index, local) in rasteriser.cells(&format!("volumes.{i}"), at, size, turn) {
            if (low..=high).contains(&canvas.heights[index])
                && !(round && local.length_squared() > ShapeRasteriser::RIM)
            {
                canvas.terrain[index] = terrain.unwrap_or(Terrain::Wall);
            }
        }
    }
}

struct ShapeRasteriser<'a> {
    size: IVec2,
    cells_left: usize,
    report: &'a mut Report,
}

impl ShapeRasteriser<'_> {
    /// This is just over 1, so that a cell centre exactly on a shape's rim is inside however the
    /// shape is turned.
    const RIM: f32 = 1.0001;

    /// Returns the cells in a turned rectangle, each with its index and its position in the
    /// rectangle from -1 to 1. An invalid rectangle is reported, and has no cells.
    fn cells(&mut self, path: &str, at: Vec2, size: Vec2, turn: f32) -> Vec<(Cell, usize, Vec2)> {
        let mut fine = self
            .report
            .within(format!("{path}.turn"), turn, -360.0..=360.0);
        for axis in 0..2 {
            fine &= self.report.within(
                format!("{path}.at.{axis}"),
                at[axis],
                -MAX_COORDINATE..=MAX_COORDINATE,
            );
        }
        if !size
            .to_array()
            .iter()
            .all(|side| (0.01..=MAX_COORDINATE).contains(side))
        {
            self.report.error(
                path,
                format!(
                    "its `size` or `radius` must be a number above 0, and at most {MAX_COORDINATE} across"
                ),
            );
            fine = false;
        }
        if !fine || self.cells_left == 0 {
            return Vec::new();
        }

        let low = (at - size.length() / 2.0)
            .floor()
            .as_ivec2()
            .max(IVec2::ZERO);
        let high = (at + size.length() / 2.0)
            .ceil()
            .as_ivec2()
            .min(self.size - 1);
        self.cells_left = self
            .cells_left
            .saturating_sub((high - low + 1).max(IVec2::ZERO).element_product() as usize);
        if self.cells_left == 0 {
            self.report.error(
                path,
                format!(
                    "props, volumes and ground cover more than the limit of {} cells in all",
                    limits::SHAPED_CELLS
                ),
            );
        }
        // A positive turn is anticlockwise as seen from above, where y runs down.
        let unturn = Vec2::from_angle(turn.to_radians());
        (low.y..=high.y)
            .flat_map(|y| (low.x..=high.x).map(move |x| Cell::new(x, y)))
            .map(|cell| {
                (
                    cell,
                    (cell.y * self.size.x + cell.x) as usize,
                    unturn.rotate(cell.centre() - at) / (size / 2.0),
                )
            })
            .filter(|(.., local)| local.abs().max_element() <= Self::RIM)
            .collect()
    }
}
