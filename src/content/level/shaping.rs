//! Bakes what a level places freely (shapes of ground, volumes and props) into cells.
//!
//! A cell belongs to a shape if its centre does.

use std::collections::{BTreeMap, BTreeSet};
use std::f32::consts::PI;

use bevy::math::{IVec2, Rect, Vec2, ops};
use serde::{Deserialize, Serialize};

use super::file::LevelFile;
use crate::content::read::Report;
use crate::content::{Content, Id, Model, Sculpture, limits};
use crate::grid::{Cell, Terrain};

const HIGHEST: f32 = 9.0;
/// Cells from its origin.
const LARGEST_SCULPTURE: f32 = 32.0;
/// How far from the origin anything may be placed, and how large it may be.
pub(super) const SPAN: f32 = 2.0 * limits::MAP_SIDE as f32;

/// Each adds its `height`, in levels, to the ground. A negative one digs.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum GroundShape {
    /// Round, and sloping smoothly to nothing at its rim.
    Hill { at: Vec2, radius: f32, height: f32 },
    /// Flat, with sheer sides.
    Plateau {
        at: Vec2,
        size: Vec2,
        #[serde(default)]
        turn: f32,
        height: f32,
    },
    /// Rising from left to right, before it is turned.
    Ramp {
        at: Vec2,
        size: Vec2,
        #[serde(default)]
        turn: f32,
        height: f32,
    },
}

/// Gives its `terrain` to the cells in it, or to those of them whose height lies within `levels`.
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

/// A map between its rows being read and its grid being baked.
pub(crate) struct Canvas {
    pub size: IVec2,
    pub terrain: Vec<Terrain>,
    pub heights: Vec<u8>,
    /// The wall cells that a prop makes, and so stands for.
    pub under_props: BTreeSet<Cell>,
}

/// A glTF file is no id, and gives none.
pub(super) fn resolve_model<'a>(
    model: &Id,
    path: &str,
    content: &'a Content,
    report: &mut Report,
) -> Option<&'a Model> {
    (!Sculpture::is_named_by(model)).then(|| content.models.resolve(model, path, report))?
}

/// `sculptures` lacks those that could not be read, which has been reported.
pub(super) fn shape(
    canvas: &mut Canvas,
    file: &LevelFile,
    sculptures: &BTreeMap<Id, Sculpture>,
    content: &Content,
    report: &mut Report,
) {
    let mut scan = Scan {
        size: canvas.size,
        cells_left: limits::SHAPED_CELLS,
        report,
    };
    shape_ground(canvas, &file.ground, &mut scan);
    fill_volumes(canvas, &file.volumes, &mut scan);

    let extents: BTreeMap<_, _> = sculptures
        .iter()
        .map(|(id, it)| (id, it.extent()))
        .collect();
    for (i, prop) in file.props.iter().enumerate() {
        let path = format!("props.{i}");
        scan.report
            .within(format!("{path}.lift"), prop.lift, -16.0..=16.0);
        // A glTF file may be in any unit.
        let (footprint, scales) = match sculptures.get(&prop.model) {
            Some(sculpture) => (
                sculpture.footprint.clone(),
                0.0001..=(LARGEST_SCULPTURE / extents[&prop.model]).min(1000.0),
            ),
            None if Sculpture::is_named_by(&prop.model) => continue,
            None => {
                let model =
                    resolve_model(&prop.model, &format!("{path}.model"), content, scan.report);
                (model.map_or(Vec::new(), Model::footprint), 0.05..=10.0)
            }
        };
        let scaled = scan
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
        for (cell, index, local) in scan.cells(&path, prop.at, 2.0 * reach, prop.turn) {
            // However slender it is, it blocks the cell that it stands on.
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

fn shape_ground(canvas: &mut Canvas, shapes: &[GroundShape], scan: &mut Scan) {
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
        if scan
            .report
            .within(format!("ground.{i}.height"), height, -HIGHEST..=HIGHEST)
        {
            for (_, index, local) in scan.cells(&format!("ground.{i}"), at, size, turn) {
                heights[index] += height * profile(local);
            }
        }
    }
    canvas.heights = heights
        .into_iter()
        .map(|height| height.round().clamp(0.0, HIGHEST) as u8)
        .collect();
}

fn fill_volumes(canvas: &mut Canvas, volumes: &[Volume], scan: &mut Scan) {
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
        for (_, index, local) in scan.cells(&format!("volumes.{i}"), at, size, turn) {
            if (low..=high).contains(&canvas.heights[index])
                && !(round && local.length_squared() > Scan::RIM)
            {
                canvas.terrain[index] = terrain.unwrap_or(Terrain::Wall);
            }
        }
    }
}

struct Scan<'a> {
    size: IVec2,
    cells_left: usize,
    report: &'a mut Report,
}

impl Scan<'_> {
    /// A hair over 1, so that a centre exactly on a shape's rim is in it however the shape is turned.
    const RIM: f32 = 1.0001;

    /// The cells in a turned rectangle, each with its index and its place in it from -1 to 1.
    /// There are none if the rectangle is no good, which is reported.
    fn cells(&mut self, path: &str, at: Vec2, size: Vec2, turn: f32) -> Vec<(Cell, usize, Vec2)> {
        let mut fine = self
            .report
            .within(format!("{path}.turn"), turn, -360.0..=360.0);
        for axis in 0..2 {
            fine &= self
                .report
                .within(format!("{path}.at.{axis}"), at[axis], -SPAN..=SPAN);
        }
        if !size
            .to_array()
            .iter()
            .all(|side| (0.01..=SPAN).contains(side))
        {
            self.report.error(
                path,
                format!(
                    "its `size` or `radius` must be a number above 0, and at most {SPAN} across"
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
