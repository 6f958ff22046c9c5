//! Sculpted ground: glTF terrain that gives cells their heights, and that is drawn in their place.
//!
//! What a mesh is for is told by a word of its name.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::math::{Mat4, Quat, Rect, Vec2, Vec3, Vec3Swizzles};

use super::file::LevelFile;
use super::shaping::{GroundShape, MAX_COORDINATE, MapCanvas, ShapeRasteriser};
use super::{props, sculpture_markers};
use crate::content::gltf::Purpose;
use crate::content::gltf::{GltfMesh, ReferencedFiles, Triangle};
use crate::content::read::{Aliases, Report};
use crate::content::{Id, Model, limits};
use crate::grid::{Cell, Grid, LEVEL_HEIGHT, Relief, Terrain};

/// The surface is indexed this many cells past the largest map, where it is only drawn.
const MARGIN: f32 = 32.0;
/// A mesh that tints the ground, as a marsh does, may lie this far under it.
const OVERLAY_DEPTH: f32 = 0.1;
/// The keys of the sculpture's parts among a level's glTF meshes. No file's name can be one, since it
/// ends in `.glb` or `.gltf`.
const DRAWN: &str = "#drawn";
const WATER: &str = "#water";
const SURFACE: &str = "#surface";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MeshRole {
    Ground,
    Obstacle,
    Water,
    Difficult,
    /// It is drawn, and changes no cell.
    Decor,
    /// It is not drawn, and says where a walker may stand.
    Navmesh,
}

impl MeshRole {
    fn of(name: &str) -> Self {
        let role = |word: &str| match word.to_lowercase().as_str() {
            "obstacle" | "wall" => Some(Self::Obstacle),
            "water" => Some(Self::Water),
            "difficult" => Some(Self::Difficult),

            "decor" => Some(Self::Decor),
            "navmesh" => Some(Self::Navmesh),
            _ => None,
        };
        name.split(|c: char| !c.is_alphabetic())
            .find_map(role)
            .unwrap_or(Self::Ground)
    }
}

/// A level's sculpted ground as it is drawn and stood on, in the level's own cells.
#[derive(Debug)]
pub(crate) struct Sculpture {
    pub triangles: Vec<Triangle>,
    pub water: Vec<Triangle>,
    pub surface: Arc<Relief>,
    pub water_surface: Relief,
}

impl Sculpture {
    /// Builds the sculpture from the parts that [`import`] has put among a level's meshes.
    pub(super) fn of(meshes: &BTreeMap<Id<Model>, GltfMesh>) -> Option<Self> {
        let part = |key: &str| Some(meshes.get(&key.into())?.triangles.clone());
        let relief = |part: &[Triangle]| relief_of(part.iter().map(|it| it.corners).collect());
        let water = part(WATER)?;
        Some(Self {
            triangles: part(DRAWN)?,
            surface: Arc::new(relief(&part(SURFACE)?)?),
            water_surface: relief(&water)?,
            water,
        })
    }
}

fn relief_of(triangles: Vec<[Vec3; 3]>) -> Option<Relief> {
    let side = limits::MAP_SIDE as f32;
    Relief::new(triangles, Rect::new(0.0, 0.0, side, side).inflate(MARGIN))
}

/// The imported meshes by their roles, which are kept only until they are baked into cells.
#[derive(Default)]
pub(super) struct SculptedGround {
    /// The field path of the first mesh, which stands for all in a message.
    path: String,
    reliefs: BTreeMap<MeshRole, Relief>,
    obstacles: Vec<[Vec3; 3]>,
}

/// Imports each `Mesh` of the level's `ground`. Their lights and prefabs join the file's lists, and what
/// is drawn and stood on joins `meshes`, so that a baked level holds it.
pub(super) fn import(
    file: &mut LevelFile,
    meshes: &mut BTreeMap<Id<Model>, GltfMesh>,
    referenced_files: &mut ReferencedFiles,
    aliases: &mut Aliases,
    report: &mut Report,
) -> Option<SculptedGround> {
    let (mut parts, mut markers, mut first) = (BTreeMap::<_, GltfMesh>::new(), Vec::new(), None);
    for (i, shape) in file.ground.iter().enumerate() {
        let path = format!("ground.{i}");
        let so_far = parts.values().map(|part| part.triangles.len()).sum();
        let Some((mesh, place)) = read(shape, &path, so_far, referenced_files, report) else {
            continue;
        };
        for node in &mesh.nodes {
            let placed = |corners: [Vec3; 3]| corners.map(|at| place.transform_point3(at));
            let part = parts.entry(MeshRole::of(&node.name)).or_default();
            part.fronts
                .extend(mesh.fronts[node.fronts.clone()].iter().copied().map(placed));
            part.triangles
                .extend(
                    mesh.triangles[node.triangles.clone()]
                        .iter()
                        .map(|&it| Triangle {
                            corners: placed(it.corners),
                            ..it
                        }),
                );
        }
        markers.extend(
            mesh.markers
                .into_iter()
                .map(|marker| (format!("{path}.model"), place * marker.transform, marker)),
        );
        first.get_or_insert(path);
    }

    let mut ground = SculptedGround {
        path: first?,
        ..SculptedGround::default()
    };
    for (&role, part) in &parts {
        match role {
            MeshRole::Obstacle => ground.obstacles.clone_from(&part.fronts),
            MeshRole::Decor => {}
            _ => match relief_of(part.fronts.clone()) {
                Some(relief) => _ = ground.reliefs.insert(role, relief),
                None => report.error(
                    &ground.path,
                    "too many of this ground's triangles lie over one another",
                ),
            },
        }
    }
    for (path, transform, marker) in markers {
        let height_at = |point| ground.ground_height(point).unwrap_or(0.0);
        if let Some(entry) = sculpture_markers::add(&marker, transform, height_at, file) {
            aliases.add(entry, path);
        }
    }

    use MeshRole::*;
    let triangles = |roles: &[MeshRole]| {
        roles
            .iter()
            .filter_map(|role| parts.get(role))
            .flat_map(|part| part.triangles.clone())
            .collect::<Vec<_>>()
    };
    let stood_on = if parts.contains_key(&Navmesh) {
        ground.under_no_navmesh(triangles(&[Ground, Difficult]))
    } else {
        triangles(&[Ground, Difficult])
    };
    for (key, triangles) in [
        (DRAWN, triangles(&[Ground, Obstacle, Difficult, Decor])),
        (WATER, triangles(&[Water])),
        (SURFACE, [stood_on, triangles(&[Navmesh, Water])].concat()),
    ] {
        meshes.insert(
            key.into(),
            GltfMesh {
                triangles,
                ..GltfMesh::default()
            },
        );
    }
    Some(ground)
}

/// Reads a shape's file if it is a valid `Mesh`, and returns it with the transform that places it.
fn read(
    shape: &GroundShape,
    path: &str,
    triangles_so_far: usize,
    referenced_files: &mut ReferencedFiles,
    report: &mut Report,
) -> Option<(GltfMesh, Mat4)> {
    let &GroundShape::Mesh {
        ref model,
        at,
        turn,
        scale,
        lift,
    } = shape
    else {
        return None;
    };
    let field = |name: &str| format!("{path}.{name}");
    let is_valid = report.require(
        GltfMesh::is_gltf_path(model),
        field("model"),
        "the `model` of a `Mesh` is a `.glb` or `.gltf` file",
    ) & report.require(
        triangles_so_far <= limits::PLACED_TRIANGLES,
        path,
        "the ground's meshes have too many triangles in all",
    ) & report.within(field("at.0"), at.x, -MAX_COORDINATE..=MAX_COORDINATE)
        & report.within(field("at.1"), at.y, -MAX_COORDINATE..=MAX_COORDINATE)
        & report.within(field("turn"), turn, -360.0..=360.0)
        & report.within(field("lift"), lift, -MAX_COORDINATE..=MAX_COORDINATE);
    let imported = (is_valid && !report.is_full())
        .then(|| GltfMesh::read(model, Purpose::Ground, referenced_files))?;
    let (mesh, warning) = imported
        .map_err(|fault| report.error(field("model"), fault))
        .ok()?;
    if let Some(warning) = warning {
        report.warning(field("model"), warning);
    }
    let place = Mat4::from_scale_rotation_translation(
        Vec3::splat(scale),
        Quat::from_rotation_y(turn.to_radians()),
        Vec3::new(at.x, lift, at.y),
    );
    report
        .within(
            field("scale"),
            scale,
            0.0001..=(MAX_COORDINATE / mesh.extent()).min(1000.0),
        )
        .then_some((mesh, place))
}

impl SculptedGround {
    fn height_at(&self, role: MeshRole, point: Vec2) -> Option<f32> {
        self.reliefs.get(&role)?.height_at(point)
    }

    fn ground_height(&self, point: Vec2) -> Option<f32> {
        [MeshRole::Ground, MeshRole::Difficult]
            .into_iter()
            .filter_map(|role| self.height_at(role, point))
            .reduce(f32::max)
    }

    /// Leaves out the ground that the navmesh lies over or under, since feet stand on the navmesh there.
    fn under_no_navmesh(&self, mut ground: Vec<Triangle>) -> Vec<Triangle> {
        ground.retain(|it| {
            self.height_at(
                MeshRole::Navmesh,
                it.corners.iter().sum::<Vec3>().xz() / 3.0,
            )
            .is_none()
        });
        ground
    }

    /// Gives each cell under the meshes its height and its terrain.
    pub fn bake(&self, canvas: &mut MapCanvas, report: &mut Report) {
        let (top, mut out_of_range) = (f32::from(Grid::MAX_HEIGHT), None);
        let mut is_any_covered = false;
        for (i, cell) in (0..canvas.size.y)
            .flat_map(|y| (0..canvas.size.x).map(move |x| Cell::new(x, y)))
            .enumerate()
        {
            let at = |role| self.height_at(role, cell.centre());
            let (navmesh, ground) = (
                at(MeshRole::Navmesh),
                at(MeshRole::Navmesh).or(self.ground_height(cell.centre())),
            );
            let lies_on_top = |role, depth: f32| {
                at(role).filter(|&height| ground.is_none_or(|ground| height > ground - depth))
            };
            let water = lies_on_top(MeshRole::Water, 0.0).filter(|_| navmesh.is_none());
            let terrain = match () {
                _ if water.is_some() => Some(Terrain::Water),

                _ if navmesh.is_none() && self.reliefs.contains_key(&MeshRole::Navmesh) => {
                    Some(Terrain::Wall)
                }
                _ => lies_on_top(MeshRole::Difficult, OVERLAY_DEPTH).map(|_| Terrain::Difficult),
            };
            if let Some(terrain) = terrain.filter(|_| canvas.terrain[i] == Terrain::Floor) {
                canvas.terrain[i] = terrain;
                canvas
                    .under_props
                    .extend((terrain == Terrain::Wall).then_some(cell));
            }
            let Some(levels) = water
                .or(ground)
                .map(|height| (height / LEVEL_HEIGHT).round())
            else {
                continue;
            };
            (canvas.heights[i], is_any_covered) = (levels.clamp(0.0, top) as u8, true);
            if !(0.0..=top).contains(&levels) && canvas.terrain[i].is_passable(false) {
                out_of_range.get_or_insert((cell, levels * LEVEL_HEIGHT));
            }
        }
        if !is_any_covered {
            report.warning(
                &self.path,
                "this mesh lies over no cell of the map; see its `at` and `scale`",
            );
        }
        if let Some((cell, height)) = out_of_range {
            let most = top * LEVEL_HEIGHT;
            let fault = format!(
                "the ground on {cell} is {height:.1} high, and cliffs are found only between 0 and {most:.1}; see its `lift` and `scale`"
            );
            report.warning(&self.path, fault);
        }
    }

    /// Makes walls of the cells that obstacles are in the way of, as a prop would be on this ground.
    pub fn bake_obstacles(
        &self,
        canvas: &mut MapCanvas,
        in_use: impl FnOnce() -> props::CellsInUse,
        rasteriser: &mut ShapeRasteriser,
    ) {
        let above_ground = |at: Vec3| at.with_y(at.y - self.ground_height(at.xz()).unwrap_or(0.0));
        let fronts = self
            .obstacles
            .iter()
            .map(|corners| corners.map(above_ground))
            .collect();
        props::bake_solid(
            canvas,
            &GltfMesh {
                fronts,
                ..GltfMesh::default()
            },
            &self.path,
            in_use,
            rasteriser,
        );
    }
}
