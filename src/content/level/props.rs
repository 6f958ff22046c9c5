//! Bakes props into walls. A prop blocks what it visibly would: whatever of it lies between a
//! walker's ankles and head, as it is scaled and lifted.

use std::collections::{BTreeMap, BTreeSet};

use bevy::math::{IVec2, Rect, Vec2, Vec3, Vec3Swizzles};
use bevy::platform::collections::HashSet;
use smallvec::SmallVec;

use super::file::{LevelFile, Prop};
use super::shaping::{MapCanvas, ShapeRasteriser};
use super::{ScriptAction, WaveTiming};
use crate::content::read::Report;
use crate::content::{Content, GltfMesh, Id, Model, TriggerEvent};
use crate::grid::height_over;
use crate::grid::{Cell, Terrain};

/// How far a scaled glTF prop may reach from its origin, in cells.
const MAX_GLTF_EXTENT: f32 = 32.0;
/// A walker steps over whatever is lower than this, in cells.
const ANKLE: f32 = 0.1;
/// A walker passes under whatever is higher than this, in cells.
const HEADROOM: f32 = 0.8;

/// Looks up a prop's model. The path of a glTF file is not an id, and gives `None` with no error.
pub(super) fn resolve_model<'a>(
    model: &Id<Model>,
    path: &str,
    content: &'a Content,
    report: &mut Report,
) -> Option<&'a Model> {
    (!GltfMesh::is_gltf_path(model)).then(|| content.models.resolve(model, path, report))?
}

/// `gltf_meshes` lacks the files that failed to import, which have been reported.
pub(super) fn bake(
    canvas: &mut MapCanvas,
    file: &LevelFile,
    gltf_meshes: &BTreeMap<Id<Model>, GltfMesh>,
    content: &Content,
    rasteriser: &mut ShapeRasteriser,
) {
    let extents: BTreeMap<_, _> = gltf_meshes
        .iter()
        .map(|(id, it)| (id, it.extent()))
        .collect();
    let mut crossings = Vec::new();
    for (i, prop) in file.props.iter().enumerate() {
        let (path, report) = (format!("props.{i}"), &mut *rasteriser.report);
        let is_valid = report.within(format!("{path}.lift"), prop.lift, -16.0..=16.0);
        let mesh = gltf_meshes.get(&prop.model);
        let (model, scales) = match mesh {
            // A glTF file may be in any unit.
            Some(_) => (
                None,
                0.0001..=(MAX_GLTF_EXTENT / extents[&prop.model]).min(1000.0),
            ),
            None if GltfMesh::is_gltf_path(&prop.model) => continue,
            None => (
                resolve_model(&prop.model, &format!("{path}.model"), content, report),
                0.05..=10.0,
            ),
        };
        let is_valid = is_valid & report.within(format!("{path}.scale"), prop.scale, scales);
        if !(is_valid & rasteriser.check_place(&path, prop.at, prop.turn) && prop.blocks) {
            continue;
        }
        let mut footprint = PropFootprint::new(prop, &path, rasteriser);
        model.inspect(|model| footprint.add_model(model));
        mesh.inspect(|mesh| footprint.add_mesh(mesh));
        // A prop blocks the cell that it stands on, however slender it is.
        if footprint.is_in_the_way && footprint.cells.is_empty() && footprint.crossings.is_empty() {
            footprint.cells.insert(Cell::containing(prop.at));
        }
        footprint
            .cells
            .into_iter()
            .for_each(|cell| block(canvas, cell));
        crossings.extend(footprint.crossings);
    }
    if !crossings.is_empty() {
        block_crossed_steps(canvas, crossings, &cells_in_use(file, content));
    }
}

/// Makes walls of the cells that a mesh is in the way of. It is already in its place on the map.
pub(super) fn bake_solid(
    canvas: &mut MapCanvas,
    mesh: &GltfMesh,
    path: &str,
    in_use: impl FnOnce() -> CellsInUse,
    rasteriser: &mut ShapeRasteriser,
) {
    let unmoved = Prop::new(Id::default(), Vec2::ZERO);
    let mut footprint = PropFootprint::new(&unmoved, path, rasteriser);
    footprint.add_mesh(mesh);
    footprint
        .cells
        .into_iter()
        .for_each(|cell| block(canvas, cell));
    if !footprint.crossings.is_empty() {
        block_crossed_steps(canvas, footprint.crossings.into_iter().collect(), &in_use());
    }
}

fn block(canvas: &mut MapCanvas, cell: Cell) {
    if let Some(index) = canvas.index(cell) {
        canvas.terrain[index] = Terrain::Wall;
        canvas.under_props.insert(cell);
    }
}

/// A straight step, as its top or left cell and the axis that it runs along.
type Step = (Cell, usize);

/// Makes a wall of one end of each open step that a prop crosses. That is the nearer end, unless
/// the level puts something there.
fn block_crossed_steps(
    canvas: &mut MapCanvas,
    crossings: Vec<(Step, [f32; 2])>,
    in_use: &HashSet<Cell>,
) {
    for ((first, axis), [near, far]) in crossings {
        let mut ends = [first, first + IVec2::AXES[axis]];
        // The margin keeps rounding from making a wall that runs half way between two rows ragged.
        if (near + far) / 2.0 > 0.499 {
            ends.reverse();
        }
        let is_open = |&cell: &Cell| {
            canvas
                .index(cell)
                .is_some_and(|i| canvas.terrain[i] != Terrain::Wall)
        };
        if ends.iter().all(is_open)
            && let Some(&cell) = ends.iter().find(|cell| !in_use.contains(*cell))
        {
            block(canvas, cell);
        }
    }
}

pub(super) type CellsInUse = HashSet<Cell>;

/// Returns the cells that must stay open, because a unit, a thing or a goal is placed on them.
pub(super) fn cells_in_use(file: &LevelFile, content: &Content) -> CellsInUse {
    let mut cells: HashSet<Cell> = file.party.iter().map(|hero| hero.at).collect();
    for (_, group) in file.groups().chain(file.reinforcements()) {
        let size = content.units.get(group.kind).map_or(1, |kind| kind.size);
        cells.extend(group.at.footprint(size));
    }
    cells.extend(file.enemies.iter().flat_map(|enemy| &enemy.patrol));
    cells.extend(file.allies.iter().filter_map(|ally| ally.goes_to));
    for wave in &file.waves {
        if let WaveTiming::Entering { at, .. } = wave.when {
            cells.insert(at);
        }
    }
    for (_, action) in file.script_actions() {
        if let ScriptAction::Walk { to, .. } | ScriptAction::Send { to, .. } = action {
            cells.insert(*to);
        }
    }
    for trigger in &file.triggers {
        if let Some(TriggerEvent::Reaches { at, .. }) = trigger.on {
            cells.insert(at);
        }
    }
    let objectives = file.all_objectives().into_iter();
    cells.extend(objectives.filter_map(|(_, entry)| Some(entry.is.area()?.0)));
    cells.extend(file.things.iter().map(|thing| thing.at));
    cells.extend(file.triggers.iter().filter_map(|trigger| trigger.at));
    cells.extend(file.jumps.iter().flat_map(|jump| [jump.at, jump.to]));
    cells.extend(&file.checkpoints);
    cells
}

/// What one placed prop stands in the way of.
struct PropFootprint<'a, 'r> {
    prop: &'a Prop,
    path: &'a str,
    rasteriser: &'a mut ShapeRasteriser<'r>,
    /// Whether any of the prop lies at a walker's height.
    is_in_the_way: bool,
    /// The cells whose centres are inside the prop.
    cells: BTreeSet<Cell>,
    /// The steps that the prop cuts, each with the first and last fraction of it at which it does.
    crossings: BTreeMap<Step, [f32; 2]>,
}

impl<'a, 'r> PropFootprint<'a, 'r> {
    fn new(prop: &'a Prop, path: &'a str, rasteriser: &'a mut ShapeRasteriser<'r>) -> Self {
        Self {
            prop,
            path,
            rasteriser,
            is_in_the_way: false,
            cells: BTreeSet::new(),
            crossings: BTreeMap::new(),
        }
    }

    /// Returns where a point of the model is: on the map in x and z, and above the ground in y.
    fn placed(&self, point: Vec3) -> Vec3 {
        let Prop {
            at,
            turn,
            scale,
            lift,
            ..
        } = *self.prop;
        // A positive turn is anticlockwise as seen from above, where y runs down.
        let on_map = at + Vec2::from_angle(-turn.to_radians()).rotate(point.xz() * scale);
        Vec3::new(on_map.x, point.y * scale + lift, on_map.y)
    }

    /// Adds the bounding box of each of a model's parts.
    fn add_model(&mut self, model: &Model) {
        for (centre, half) in model.part_bounds() {
            let (middle, size) = (self.placed(centre), 2.0 * half * self.prop.scale);
            if middle.y - size.y / 2.0 >= HEADROOM || middle.y + size.y / 2.0 <= ANKLE {
                continue;
            }
            self.is_in_the_way = true;
            let under = self
                .rasteriser
                .covered(self.path, middle.xz(), size.xz(), self.prop.turn);
            self.cells.extend(under.into_iter().map(|(cell, ..)| cell));
            if Rect::from_center_half_size(centre.xz(), half.xz()).contains(Vec2::ZERO) {
                self.cells.insert(Cell::containing(self.prop.at));
            }
            // The box of a round part overstates its corners, so only a long, thin one cuts a step.
            let along = if half.x > half.z {
                half * Vec3::X
            } else {
                half * Vec3::Z
            };
            if size.xz().max_element() >= (2.0 * size.xz().min_element()).max(1.0) {
                self.add_edge(
                    self.placed(centre - along).xz(),
                    self.placed(centre + along).xz(),
                );
            }
        }
    }

    /// Adds a mesh by its triangles, so that the opening of an arch stays open.
    fn add_mesh(&mut self, mesh: &GltfMesh) {
        let triangles: Vec<_> = mesh
            .fronts
            .iter()
            .map(|corners| corners.map(|at| self.placed(at)))
            .collect();
        let mut bounds = Rect::EMPTY;
        for triangle in &triangles {
            let outline = clipped(&clipped(triangle, |at| HEADROOM - at.y), |at| at.y - ANKLE);
            for (i, from) in outline.iter().enumerate() {
                self.is_in_the_way = true;
                bounds = bounds.union_point(from.xz());
                self.add_edge(from.xz(), outline[(i + 1) % outline.len()].xz());
            }
        }

        // A point is inside a solid if more of the faces over it look up than down.
        let mut windings = BTreeMap::<Cell, i32>::new();
        for triangle in triangles {
            let flat = triangle.map(|at| at.xz());
            let over = flat
                .iter()
                .fold(Rect::EMPTY, |rect, &at| rect.union_point(at))
                .intersect(bounds);
            for cell in self.rasteriser.cells_within(self.path, over) {
                match height_over(triangle, cell.centre()) {
                    Some((height, _)) if height <= ANKLE => {}
                    Some((height, _)) if height < HEADROOM => _ = self.cells.insert(cell),
                    Some((_, looks_up)) => {
                        *windings.entry(cell).or_default() += if looks_up { 1 } else { -1 }
                    }
                    None => {}
                }
            }
        }
        self.cells.extend(
            windings
                .into_iter()
                .filter(|&(_, winding)| winding > 0)
                .map(|(cell, _)| cell),
        );
    }

    /// Records each step that the line from `from` to `to` cuts.
    fn add_edge(&mut self, from: Vec2, to: Vec2) {
        for (axis, across) in [(0, 1), (1, 0)] {
            let (low, high) = (from[across].min(to[across]), from[across].max(to[across]));
            // The margin joins two props that meet exactly on a line of cells.
            let lines = (low - 0.01).ceil() as i32..=(high + 0.01).floor() as i32;
            for line in lines.filter(|_| high - low > 0.001) {
                let share =
                    ((line as f32 - from[across]) / (to[across] - from[across])).clamp(0.0, 1.0);
                let at = from[axis] + (to[axis] - from[axis]) * share;
                let first = Cell::default()
                    + (IVec2::AXES[axis] * at.floor() as i32 + IVec2::AXES[across] * line);
                let fraction = at - at.floor();
                let [near, far] = self.crossings.entry((first, axis)).or_insert([fraction; 2]);
                (*near, *far) = (near.min(fraction), far.max(fraction));
            }
        }
    }
}

/// Returns the part of a convex polygon in which `depth` is not negative.
fn clipped(polygon: &[Vec3], depth: impl Fn(Vec3) -> f32) -> SmallVec<[Vec3; 5]> {
    let mut kept = SmallVec::new();
    for (i, &from) in polygon.iter().enumerate() {
        let to = polygon[(i + 1) % polygon.len()];
        kept.extend((depth(from) >= 0.0).then_some(from));
        if (depth(from) < 0.0) != (depth(to) < 0.0) {
            kept.push(from.lerp(to, depth(from) / (depth(from) - depth(to))));
        }
    }
    kept
}
