//! Bakes what a level places freely (shapes of ground, volumes and props) into cells.
//!
//! A cell belongs to a shape if its centre does.

use std::collections::{BTreeMap, BTreeSet};
use std::f32::consts::PI;

use bevy::math::{IVec2, Rect, Vec2, ops};
use serde::{Deserialize, Serialize};

use super::file::LevelFile;
use super::file::one;
use super::props;
use super::sculpture::SculptedGround;
use crate::content::read::Report;
use crate::content::{Content, GltfMesh, Id, Model, limits};
use crate::grid::{Cell, Grid, Terrain};

const MAX_HEIGHT: f32 = Grid::MAX_HEIGHT as f32;
/// How far from the origin anything may be placed, and how large it may be.
pub(super) const MAX_COORDINATE: f32 = 2.0 * limits::MAP_SIDE as f32;

/// A shape that adds its `height`, in levels, to the ground, or a mesh that takes its place. A negative
/// height digs.
#[derive(Clone, Debug, Serialize, Deserialize)]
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
    /// Terrain from a glTF file, which is placed as a prop is.
    Mesh {
        model: Id<Model>,
        #[serde(default)]
        at: Vec2,
        #[serde(default)]
        turn: f32,
        #[serde(default = "one")]
        scale: f32,
        #[serde(default)]
        lift: f32,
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

impl MapCanvas {
    pub(super) fn index(&self, cell: Cell) -> Option<usize> {
        let is_inside = (0..self.size.x).contains(&cell.x) && (0..self.size.y).contains(&cell.y);
        is_inside.then(|| (cell.y * self.size.x + cell.x) as usize)
    }
}

/// Bakes the ground shapes, volumes and props into `canvas`. `gltf_meshes` lacks the files that
/// failed to import, which have been reported.
pub(super) fn shape(
    canvas: &mut MapCanvas,
    file: &LevelFile,
    gltf_meshes: &BTreeMap<Id<Model>, GltfMesh>,
    sculpted: Option<&SculptedGround>,
    content: &Content,
    report: &mut Report,
) {
    let mut rasteriser = ShapeRasteriser {
        size: canvas.size,
        cells_left: limits::SHAPED_CELLS,
        report,
    };
    shape_ground(canvas, &file.ground, &mut rasteriser);
    sculpted.inspect(|it| it.bake(canvas, rasteriser.report));
    fill_volumes(canvas, &file.volumes, &mut rasteriser);
    sculpted.inspect(|it| {
        it.bake_obstacles(
            canvas,
            || props::cells_in_use(file, content),
            &mut rasteriser,
        )
    });

    props::bake(canvas, file, gltf_meshes, content, &mut rasteriser);
}

fn shape_ground(canvas: &mut MapCanvas, shapes: &[GroundShape], rasteriser: &mut ShapeRasteriser) {
    if shapes.is_empty() {
        return;
    }
    let mut heights: Vec<f32> = canvas.heights.iter().map(|&height| height.into()).collect();
    for (i, shape) in shapes.iter().enumerate() {
        let (at, size, turn, height, profile): (_, _, _, _, fn(Vec2) -> f32) = match *shape {
            GroundShape::Mesh { .. } => continue,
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

pub(super) struct ShapeRasteriser<'a> {
    size: IVec2,
    cells_left: usize,
    pub report: &'a mut Report,
}

impl ShapeRasteriser<'_> {
    /// This is just over 1, so that a cell centre exactly on a shape's rim is inside however the
    /// shape is turned.
    const RIM: f32 = 1.0001;

    /// Checks a shape, and returns the cells that it [covers](Self::covered). An invalid one has
    /// none.
    fn cells(&mut self, path: &str, at: Vec2, size: Vec2, turn: f32) -> Vec<(Cell, usize, Vec2)> {
        let has_a_size = size
            .to_array()
            .iter()
            .all(|side| (0.01..=MAX_COORDINATE).contains(side));
        let fault = format!(
            "its `size` or `radius` must be a number above 0, and at most {MAX_COORDINATE} across"
        );
        if self.check_place(path, at, turn) & self.report.require(has_a_size, path, &fault) {
            self.covered(path, at, size, turn)
        } else {
            Vec::new()
        }
    }

    pub fn check_place(&mut self, path: &str, at: Vec2, turn: f32) -> bool {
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
        fine
    }

    /// Returns the cells in a turned rectangle, each with its index and its position in the
    /// rectangle from -1 to 1.
    pub fn covered(
        &mut self,
        path: &str,
        at: Vec2,
        size: Vec2,
        turn: f32,
    ) -> Vec<(Cell, usize, Vec2)> {
        // A positive turn is anticlockwise as seen from above, where y runs down.
        let (unturn, width) = (Vec2::from_angle(turn.to_radians()), self.size.x);
        let place = |cell: Cell| {
            (
                cell,
                (cell.y * width + cell.x) as usize,
                unturn.rotate(cell.centre() - at) / (size / 2.0),
            )
        };
        self.cells_within(path, Rect::from_center_size(at, Vec2::splat(size.length())))
            .map(place)
            .filter(|(.., local)| local.abs().max_element() <= Self::RIM)
            .collect()
    }

    /// Returns the map's cells whose centres are in `bounds`, or none once the limit is used up.
    pub fn cells_within(&mut self, path: &str, bounds: Rect) -> impl Iterator<Item = Cell> + use<> {
        let low = (bounds.min - 0.01)
            .ceil()
            .max(Vec2::ZERO)
            .min(self.size.as_vec2())
            .as_ivec2();
        let high = (bounds.max + 0.01)
            .floor()
            .max(Vec2::NEG_ONE)
            .as_ivec2()
            .min(self.size - 1);
        let cells = (high - low + 1).max(IVec2::ZERO).element_product() as usize;
        if self.cells_left > 0 && cells >= self.cells_left {
            let limit = limits::SHAPED_CELLS;
            self.report.error(
                path,
                format!(
                    "props, volumes and ground cover more than the limit of {limit} cells in all"
                ),
            );
        }
        self.cells_left = self.cells_left.saturating_sub(cells);
        let rows = low.y..=if self.cells_left > 0 { high.y } else { -1 };
        rows.flat_map(move |y| (low.x..=high.x).map(move |x| Cell::new(x, y)))
    }
}
