//! Builds flat-shaded, vertex-coloured meshes, a face at a time.

use std::f32::consts::TAU;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;

use super::palette::linear;
use crate::content::Rgb;

/// How a face takes the light. The value is stored in the vertex colour's alpha.
pub(crate) struct Finish;

impl Finish {
    pub const SUNLIT: f32 = 1.0;
    pub const GLOW: f32 = 2.0;
    pub const WATER: f32 = 3.0;

    /// Returns the finish of a vertex of a flame, which sways by a share from 0 to 1.
    pub fn flame(sway: f32) -> f32 {
        4.0 + sway
    }
}

#[derive(Clone, Default)]
pub(crate) struct MeshBuilder {
    pub(super) positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    colors: Vec<Vec4>,
    /// The texture coordinates and layers, as far as the last vertex that has a texture.
    uvs: Vec<Vec3>,
    indices: Vec<u32>,
}

impl MeshBuilder {
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    /// Returns each triangle's corners, normal, and the colour of its first corner.
    pub fn triangles(&self) -> impl Iterator<Item = ([Vec3; 3], Vec3, Vec4)> {
        self.indices.as_chunks::<3>().0.iter().map(|corners| {
            let first = corners[0] as usize;
            (
                corners.map(|i| self.positions[i as usize]),
                self.normals[first],
                self.colors[first],
            )
        })
    }

    /// Adds a flat, convex face, whose corners run anticlockwise as seen from outside.
    pub fn face(&mut self, corners: &[Vec3], color: impl Fn(Vec3) -> Vec4) {
        self.face_by_corner(corners, |i| color(corners[i]));
    }

    /// Adds a face as [`Self::face`] does, but `color` is given the index of each corner.
    pub fn face_by_corner(&mut self, corners: &[Vec3], color: impl Fn(usize) -> Vec4) {
        let vertices = corners.iter().enumerate().map(|(i, &at)| (at, color(i)));
        self.fan(normal_of(corners), vertices);
    }

    /// Adds a face of an outline's hull, inside out. Each corner has the way that it moves as the outline thickens.
    pub(super) fn hull_face(&mut self, corners: impl DoubleEndedIterator<Item = (Vec3, Vec3)>) {
        let first = self.normals.len();
        let (positions, outwards): (Vec<_>, Vec<_>) = corners.rev().unzip();
        self.polygon(positions.into_iter().map(|at| (at, Vec4::ONE)));
        self.normals[first..].copy_from_slice(&outwards);
    }

    /// Adds a triangle that shows a layer of the texture array, multiplied by `tint`.
    pub(super) fn textured_face(
        &mut self,
        corners: [Vec3; 3],
        uvs: [Vec2; 3],
        layer: f32,
        tint: Vec4,
    ) {
        self.add_uvs(&uvs.map(|uv| uv.extend(layer)));
        self.face(&corners, |_| tint);
    }

    /// Gives texture coordinates to the vertices that are added next.
    fn add_uvs(&mut self, uvs: &[Vec3]) {
        if !uvs.is_empty() {
            self.uvs.resize(self.positions.len(), Vec3::ZERO);
            self.uvs.extend(uvs);
        }
    }

    /// Adds a level, convex face from the position and the colour of each corner.
    pub fn polygon(&mut self, corners: impl Iterator<Item = (Vec3, Vec4)>) {
        self.fan(Vec3::Y, corners);
    }

    /// Adds a translucent patch that has `color` at `middle`, and fades to `rim_opacity` at its rim.
    pub fn fading_fan(
        &mut self,
        middle: Vec3,
        rim: impl Iterator<Item = Vec3>,
        color: Vec4,
        rim_opacity: f32,
    ) {
        let mut rim = rim.map(|at| (at, color.with_w(rim_opacity))).peekable();
        let first = rim.peek().copied();
        self.polygon([(middle, color)].into_iter().chain(rim).chain(first));
    }

    fn fan(&mut self, normal: Vec3, corners: impl Iterator<Item = (Vec3, Vec4)>) {
        let first = self.positions.len() as u32;
        for (position, color) in corners {
            self.positions.push(position);
            self.normals.push(normal);
            self.colors.push(color);
        }
        let rest = first + 2..self.positions.len() as u32;
        self.indices.extend(rest.flat_map(|i| [first, i - 1, i]));
    }

    /// Adds a level square with `subdivisions` parts to a side. The parts share their corners, so
    /// that shade can vary over the square. `vertex` gives the position and the colour at a point of the
    /// square, from (0, 0) to (1, 1).
    pub fn tile(&mut self, subdivisions: u32, vertex: impl Fn(Vec2) -> (Vec3, Vec4)) {
        let (first, side) = (self.positions.len() as u32, subdivisions + 1);
        for i in 0..side * side {
            let (x, z) = (i % side, i / side);
            let (position, color) = vertex(UVec2::new(x, z).as_vec2() / subdivisions as f32);
            self.positions.push(position);
            self.normals.push(Vec3::Y);
            self.colors.push(color);
            if x < subdivisions && z < subdivisions {
                self.indices
                    .extend([0, side, side + 1, 0, side + 1, 1].map(|offset| first + i + offset));
            }
        }
    }

    /// Adds a copy of `other`, with `sunlight` baked into the faces that take it.
    pub fn append_baked(&mut self, other: &Self, place: Transform, sunlight: impl Fn(Vec3) -> f32) {
        let first = self.positions.len() as u32;
        self.add_uvs(&other.uvs);
        for ((&position, &normal), &color) in other
            .positions
            .iter()
            .zip(&other.normals)
            .zip(&other.colors)
        {
            let position = place.transform_point(position);
            self.positions.push(position);
            self.normals.push(place.rotation * normal);
            self.colors.push(if color.w == Finish::SUNLIT {
                color.with_w(sunlight(position))
            } else {
                color
            });
        }
        self.indices
            .extend(other.indices.iter().map(|index| first + index));
    }

    /// Lays the vertices that are near sloping ground onto it. `ground` gives its height, if it is not level there.
    pub fn drape(&mut self, ground: impl Fn(Vec2) -> Option<f32>) {
        const GAP: f32 = 0.07;
        /// A vertex sinks no farther than this, or it would slide down the cliff beside its cell.
        const MAX_DROP: f32 = 0.2;

        for at in &mut self.positions {
            if let Some(height) = ground(at.xz()).filter(|height| (height - at.y).abs() < 0.6) {
                at.y = height.max(at.y - MAX_DROP) + GAP;
            }
        }
    }

    pub fn vertex_count(&self) -> usize {
        self.positions.len()
    }

    /// Puts the vertices from the `first` on in the mist. `thickness` gives the share of the fog's colour at a point.
    /// What glows shines through it.
    pub fn add_mist(&mut self, first: usize, thickness: impl Fn(Vec3) -> f32) {
        for (at, color) in self.positions[first..]
            .iter()
            .zip(&mut self.colors[first..])
        {
            let share = thickness(*at);
            if share > 0.0 && (color.w <= Finish::SUNLIT || color.w == Finish::WATER) {
                color.w = -share;
            }
        }
    }

    pub fn recolour(&mut self, from: Rgb, to: Rgb) {
        let (from, to) = (linear(from), linear(to));
        for color in self
            .colors
            .iter_mut()
            .filter(|color| color.truncate() == from)
        {
            *color = to.extend(color.w);
        }
    }

    /// Adds a level polygon in one colour.
    pub fn patch(&mut self, corners: &[Vec3], color: Rgb, opacity: f32) {
        let color = linear(color).extend(opacity);
        self.face(corners, |_| color);
    }

    /// Adds a level disc with `sides` corners. Four make a diamond.
    pub fn disc(&mut self, centre: Vec3, radius: f32, sides: u32, color: Rgb, opacity: f32) {
        self.patch(
            &circle(centre, radius, sides).collect::<Vec<_>>(),
            color,
            opacity,
        );
    }

    pub fn ring(&mut self, centre: Vec3, radius: f32, width: f32, color: Rgb) {
        let points: Vec<_> = circle(centre, radius, 24).cycle().take(26).collect();
        self.stroke(&points, width, linear(color).extend(1.0));
    }

    /// Adds a [ribbon](Self::ribbon) to an overlay, with edges that the shader smooths, since low quality has no
    /// multisampling. An overlay has no texture, so its coordinates are free to say where those edges are.
    pub fn stroke(&mut self, points: &[Vec3], width: f32, color: Vec4) {
        /// The smoothing takes about this much from a stroke's width, at the usual zoom.
        const FRINGE: f32 = 0.028;

        let sides = [-1.0, 1.0, 1.0, -1.0].map(|side| Vec3::X * side);
        self.add_uvs(&sides.repeat(points.len().saturating_sub(1)));
        self.ribbon(points, width + FRINGE, color);
    }

    /// Adds a level strip along `points`, mitred at its bends.
    pub fn ribbon(&mut self, points: &[Vec3], width: f32, color: Vec4) {
        let across =
            |from: Vec3, to: Vec3| (to - from).with_y(0.0).normalize_or_zero().cross(Vec3::Y);
        let edge = |i: usize| {
            let before = across(points[i.saturating_sub(1)], points[i]);
            let after = across(points[i], points[(i + 1).min(points.len() - 1)]);
            let side = (before + after).normalize_or_zero();
            side * width / 2.0 / side.dot(before).max(side.dot(after)).max(0.5)
        };
        for i in 1..points.len() {
            let (from, to) = (points[i - 1], points[i]);
            self.face(
                &[
                    from - edge(i - 1),
                    from + edge(i - 1),
                    to + edge(i),
                    to - edge(i),
                ],
                |_| color,
            );
        }
    }

    /// Adds a level arrowhead that points along `direction`.
    pub fn arrowhead(&mut self, centre: Vec3, direction: Vec3, size: f32, color: Rgb) {
        let ahead = direction.with_y(0.0).normalize_or_zero() * size;
        let side = ahead.cross(Vec3::Y) * 0.8;
        self.patch(
            &[
                centre + ahead,
                centre - ahead * 0.6 - side,
                centre - ahead * 0.25,
                centre - ahead * 0.6 + side,
            ],
            color,
            1.0,
        );
    }

    pub fn build(mut self) -> Mesh {
        // Bevy's renderer logs an error for each empty mesh, so it is given none.
        let usage = match self.is_empty() {
            true => RenderAssetUsages::MAIN_WORLD,
            false => RenderAssetUsages::default(),
        };
        let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, usage);
        // Only a mesh with coordinates gets the shader that samples a texture.
        if !self.uvs.is_empty() {
            self.uvs.resize(self.positions.len(), Vec3::ZERO);
            let (uvs, layers): (Vec<_>, Vec<_>) =
                self.uvs.iter().map(|it| (it.xy(), it.zz())).unzip();
            mesh.insert_attribute(Mesh::ATTRIBUTE_UV_0, uvs);
            mesh.insert_attribute(Mesh::ATTRIBUTE_UV_1, layers);
        }
        mesh.with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, self.normals)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.colors)
            .with_inserted_indices(Indices::U32(self.indices))
    }
}

/// Returns the part of a convex polygon where `depth` is positive.
pub(crate) fn clip(corners: &[Vec3], depth: impl Fn(Vec3) -> f32) -> Vec<Vec3> {
    let mut kept = Vec::new();
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (here, there) = (depth(from), depth(to));
        kept.extend((here > 0.0).then_some(from));
        kept.extend(((here > 0.0) != (there > 0.0)).then(|| from.lerp(to, here / (here - there))));
    }
    kept
}

/// Returns the part of a convex polygon that lies between two heights.
pub(crate) fn between_heights(corners: &[Vec3], low: f32, high: f32) -> Vec<Vec3> {
    clip(&clip(corners, |at| at.y - low), |at| high - at.y)
}

/// Returns a face's normal. It sums over every edge, so that a corner given twice does no harm.
pub(crate) fn normal_of(corners: &[Vec3]) -> Vec3 {
    let fan = corners
        .windows(2)
        .map(|edge| (edge[0] - corners[0]).cross(edge[1] - corners[0]));
    fan.sum::<Vec3>().normalize_or(Vec3::Y)
}

/// Returns the corners of a circle, starting at +z and running anticlockwise as seen from above.
pub(super) fn circle(centre: Vec3, radius: f32, sides: u32) -> impl Iterator<Item = Vec3> + Clone {
    (0..sides).map(move |i| {
        let (sin, cos) = (TAU * i as f32 / sides as f32).sin_cos();
        centre + Vec3::new(sin, 0.0, cos) * radius
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_vertices_of_a_stroke_say_which_of_its_edges_they_are_on() {
        let mut mesh = MeshBuilder::default();
        mesh.disc(Vec3::ZERO, 1.0, 3, Rgb::hex(0), 1.0);
        assert!(
            !mesh
                .clone()
                .build()
                .contains_attribute(Mesh::ATTRIBUTE_UV_0)
        );
        mesh.stroke(&[Vec3::ZERO, Vec3::X, 2.0 * Vec3::X], 0.1, Vec4::ONE);
        let sides = mesh.positions[3..].iter().map(|at| at.z.signum());
        let expected = Vec::from_iter([0.0; 3].into_iter().chain(sides));
        assert_eq!(Vec::from_iter(mesh.uvs.iter().map(|it| it.x)), expected);
    }

    #[test]
    fn only_a_mesh_with_a_face_goes_to_the_renderer() {
        let is_drawn = |mesh: MeshBuilder| {
            mesh.build()
                .asset_usage
                .contains(RenderAssetUsages::RENDER_WORLD)
        };
        let mut triangle = MeshBuilder::default();
        triangle.face(&[Vec3::ZERO, Vec3::X, Vec3::Z], |_| Vec4::ONE);
        assert!(is_drawn(triangle) && !is_drawn(MeshBuilder::default()));
    }
}
