//! The sharp shadows of trees, rocks and houses at low quality, which has no shadow maps.
//!
//! Baked shade is no finer than the ground's vertices, so it would make a blur of each.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;

use super::land::Land;
use super::stones::side_after;
use crate::client::graphics::Quality;
use crate::client::render::{Daylight, MeshBuilder, Shade, clip};
use crate::grid::{Cell, Terrain};

/// A shadow's outline is found at this many places along it.
const CUTS: u8 = 8;
/// A shadow fades to this share of its strength, as a figure's does.
const AT_THE_TIP: f32 = 0.2;
/// Shadows lie over decals, and under overlays.
const LIFT: f32 = 0.02;

/// Marks the mesh of one chunk's shadows.
#[derive(Component)]
#[require(NotShadowCaster, Visibility)]
pub(super) struct CastShadows;

pub(super) fn follow_quality(
    quality: Res<Quality>,
    mut meshes: Query<(Ref<CastShadows>, &mut Visibility)>,
) {
    for (shadows, mut visibility) in &mut meshes {
        if quality.is_changed() || shadows.is_added() {
            *visibility = match *quality {
                Quality::Low => Visibility::Inherited,
                Quality::High => Visibility::Hidden,
            };
        }
    }
}

impl Land {
    /// Whether what stands on a cell casts a sharp shadow. The wilderness is too rough for a flat
    /// shadow, and the shade of a long wall is sharp enough.
    pub(super) fn casts_sharp_shadows(&self, cell: Cell) -> bool {
        self.is_on_map(cell)
            && self.column(cell).0 != Terrain::Difficult
            && self.joined_stonework(cell).is_none()
    }
}

pub(super) fn add_shadow(
    mesh: &mut MeshBuilder,
    (land, shade, daylight): (&Land, &Shade, &Daylight),
    model: &MeshBuilder,
    place: Transform,
) {
    let (color, foot) = (
        daylight.shadow_over(land.ground_color()),
        place.translation.y,
    );
    let edges = outline(model, place, daylight.to_sun());
    let reach = |at: Vec2| at.distance(place.translation.xz());
    let length = edges.last().map_or(1.0, |tip| reach(tip[0]).max(1.0));
    for pair in edges.windows(2) {
        let quad = [pair[0][0], pair[0][1], pair[1][1], pair[1][0]].map(|at| at.extend(0.0).xzy());
        let bounds = quad
            .iter()
            .fold(Rect::EMPTY, |all, at| all.union_point(at.xz()));
        let [low, high] = [bounds.min, bounds.max].map(Cell::containing);
        for cell in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| Cell::new(x, y))) {
            let (terrain, height) = land.column(cell);
            if !land.is_on_map(cell)
                || matches!(terrain, Terrain::Water | Terrain::Chasm)
                || height > foot + 0.4
            {
                continue;
            }
            let on_the_cell = (0..4).fold(quad.to_vec(), |corners, i| {
                clip(&corners, |at| {
                    0.5 - (at.xz() - cell.centre()).dot(side_after(i))
                })
            });
            mesh.polygon(on_the_cell.into_iter().map(|at| {
                let at = at.with_y(land.sculpted_height(at.xz()).unwrap_or(height) + LIFT);
                // Ground that is in shade already gets no darker.
                let strength = shade.sunlight(at, 0.0)
                    * 1.15.lerp(AT_THE_TIP, (reach(at.xz()) / length).min(1.0));
                (at, color.with_w(color.w * strength))
            }));
        }
    }
}

/// Returns the left and the right edge of a model's shadow on level ground, from its foot to its tip.
fn outline(model: &MeshBuilder, place: Transform, to_sun: Vec3) -> Vec<[Vec2; 2]> {
    /// Anything lower than this lies flat, and casts no shadow.
    const FLAT: f32 = 0.25;

    let away = (-to_sun.xz()).normalize_or(Vec2::X);
    let slant = to_sun.xz().length() / to_sun.y;
    let mut top = 0.0f32;
    // Each corner is measured along the shadow in x, and across it in y.
    let mut projected = |corner: Vec3| {
        let at = place.transform_point(corner) - place.translation;
        top = top.max(at.y);
        Vec2::new(
            at.xz().dot(away) + (at.y.max(0.0) * slant).min(Shade::MARGIN),
            at.xz().dot(away.perp()),
        )
    };
    let edges = Vec::from_iter(model.triangles().flat_map(|(corners, ..)| {
        let [a, b, c] = corners.map(&mut projected);
        [(a, b), (b, c), (c, a)]
    }));
    let length = edges.iter().map(|(at, _)| at.x).fold(0.0, f32::max);
    let cut = |i: u8| {
        let along = 0.999 * length * f32::from(i) / f32::from(CUTS - 1);
        let crossing = edges
            .iter()
            .filter(|(a, b)| (a.x <= along) != (b.x <= along));
        let across = crossing.map(|(a, b)| along.remap(a.x, b.x, a.y, b.y));
        let (left, right) = across
            .map(|it| (it, it))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Some([left, right].map(|side| place.translation.xz() + away.rotate(Vec2::new(along, side))))
    };
    (0..CUTS).filter(|_| top > FLAT).filter_map(cut).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spire_casts_a_pointed_shadow_away_from_the_sun_and_a_flat_thing_casts_none() {
        let shadow = |height: f32| {
            let mut spire = MeshBuilder::default();
            spire.face(&[Vec3::NEG_Z, Vec3::Z, Vec3::Y * height], |_| Vec4::ONE);
            outline(
                &spire,
                Transform::from_xyz(5.0, 3.0, 0.0),
                Vec3::new(-2.0, 1.0, 0.0),
            )
        };
        let edges = shadow(2.0);
        assert_eq!(edges[0], [Vec2::new(5.0, -1.0), Vec2::new(5.0, 1.0)]);
        let tip = edges[edges.len() - 1];
        assert!(tip.iter().all(|at| at.distance(Vec2::new(9.0, 0.0)) < 0.01));
        assert!(shadow(0.1).is_empty());
    }
}
