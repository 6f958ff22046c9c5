//! Portraits, which are rendered from the models.
//!
//! They are drawn on the processor, once for each set of assets. A camera for each would cost a
//! software renderer a pass in every frame.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::math::{EulerRot, Quat, Vec2, Vec3, Vec3Swizzles};
use bevy::prelude::{Res, Result};
use bevy_egui::EguiContexts;
use bevy_egui::egui::emath::RectTransform;
use bevy_egui::egui::{
    self, Color32, ColorImage, Painter, Pos2, Rect, TextureHandle, TextureId, TextureOptions, pos2,
    vec2,
};

use super::{cheering, shields, tableau, theme};
use crate::client::render::{Finish, MeshBuilder, posed_mesh, untextured_mesh};
use crate::content::{Content, GameContent, Id, Model, Rgb};

/// The side of a portrait's square, in pixels.
const SIDE: usize = 192;
/// The atlas has at most this many portraits to a side, which any graphics card can hold.
const COLUMNS: usize = 10;
const PITCH: f32 = 0.14;
/// The height of a bust, as a share of the square.
const BUST: f32 = 0.5;
pub(super) const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Crop {
    Bust,
    WholeFigure,
}

/// All the portraits share one texture, since egui spends time on each texture in every frame.
struct Portraits {
    atlas: TextureHandle,
    parts: BTreeMap<(Id<Model>, Crop), Rect>,
}

pub(super) fn render_all(mut egui: EguiContexts, content: Res<GameContent>) -> Result {
    let ctx = egui.ctx_mut()?;
    let (atlas, parts) = atlas_of(&content);
    cheering::prepare(ctx, content.0.clone());
    tableau::prepare(ctx, content.0.clone());
    let atlas = ctx.load_texture("portraits", atlas, TextureOptions::LINEAR);
    ctx.data_mut(|data| data.insert_temp(egui::Id::NULL, Arc::new(Portraits { atlas, parts })));
    Ok(())
}

/// Returns one picture with all the portraits, and the part of it that shows each.
fn atlas_of(content: &Content) -> (ColorImage, BTreeMap<(Id<Model>, Crop), Rect>) {
    let is_a_figure = |model: &&Model| {
        !model.joints.is_empty()
            || model.figure().is_some()
            || content.units.iter().any(|kind| kind.model == model.id)
    };
    let models = content.models.iter().chain(content.models.added());
    let figures = Vec::from_iter(models.filter(is_a_figure).take(COLUMNS * COLUMNS));
    let rows = figures.len().div_ceil(COLUMNS);
    let mut atlas = ColorImage::filled([COLUMNS * SIDE, rows * SIDE], Color32::TRANSPARENT);
    let size = vec2(1.0 / COLUMNS as f32, 1.0 / rows as f32);
    let mut parts = BTreeMap::new();
    for (i, model) in figures.iter().enumerate() {
        let mesh = mesh_of(model);
        let (picture, bust) = render(&mesh, frame_of(&mesh, PITCH), 2 * SIDE, PITCH);
        let (column, row) = (i % COLUMNS, i / COLUMNS);
        for (i, color) in halved(&picture).pixels.into_iter().enumerate() {
            atlas[(column * SIDE + i % SIDE, row * SIDE + i / SIDE)] = color;
        }
        let min = (size * vec2(column as f32, row as f32)).to_pos2();
        let in_atlas = RectTransform::from_to(WHOLE, Rect::from_min_size(min, size));
        parts.insert((model.id.clone(), Crop::WholeFigure), *in_atlas.to());
        parts.insert(
            (model.id.clone(), Crop::Bust),
            in_atlas.transform_rect(bust),
        );
    }
    (atlas, parts)
}

/// Paints a model's portrait into a square. A model that is no figure has none.
pub(crate) fn paint(painter: &Painter, rect: Rect, model: &Id<Model>, crop: Crop, tint: Color32) {
    if let Some((atlas, part)) = find(painter.ctx(), model, crop) {
        painter.image(atlas, rect, part, tint);
    }
}

/// Paints a model's bust on a disc with a bronze rim.
pub(super) fn paint_framed(painter: &Painter, centre: Pos2, radius: f32, model: &Id<Model>) {
    shields::disc(
        painter,
        centre,
        radius + (0.07 * radius).max(2.5),
        theme::BRONZE,
    );
    paint_round(painter, centre, radius, model, Color32::WHITE);
}

/// Paints a model's bust on a disc.
pub(super) fn paint_round(
    painter: &Painter,
    centre: Pos2,
    radius: f32,
    model: &Id<Model>,
    tint: Color32,
) {
    shields::disc(painter, centre, radius, theme::BACKDROP);
    let Some((atlas, part)) = find(painter.ctx(), model, Crop::Bust) else {
        return;
    };
    let mut mesh = egui::Mesh::with_texture(atlas);
    for pos in shields::arc(centre, radius, 0.0..1.0) {
        let uv = part.center() + (pos - centre) / radius * part.size() / 2.0;
        mesh.vertices.push(egui::epaint::Vertex {
            pos,
            uv,
            color: tint,
        });
    }
    (2..mesh.vertices.len() as u32).for_each(|i| mesh.add_triangle(0, i - 1, i));
    painter.add(mesh);
}

pub(super) fn exists(ctx: &egui::Context, model: &Id<Model>) -> bool {
    find(ctx, model, Crop::Bust).is_some()
}

fn find(ctx: &egui::Context, model: &Id<Model>, crop: Crop) -> Option<(TextureId, Rect)> {
    let portraits = ctx.data(|data| data.get_temp::<Arc<Portraits>>(egui::Id::NULL))?;
    let &part = portraits.parts.get(&(model.clone(), crop))?;
    Some((portraits.atlas.id(), part))
}

/// Returns the mesh that a picture of a model is rendered from.
pub(crate) fn mesh_of(model: &Model) -> MeshBuilder {
    match model.figure() {
        Some(figure) => untextured_mesh(&figure.mesh),
        None => posed_mesh(model, &model.pose),
    }
}

/// Renders a small picture of a mesh from above, as the game's camera sees it.
pub(crate) fn thumbnail(mesh: &MeshBuilder) -> ColorImage {
    let pitch = 3.0 * PITCH;
    render(mesh, frame_of(mesh, pitch), SIDE / 2, pitch).0
}

/// Renders a picture of a mesh that is `side` pixels wide. Its square has the same foot as that of the figure `at_rest`, and is
/// `times` as large.
pub(super) fn enlarged(
    mesh: &MeshBuilder,
    at_rest: &MeshBuilder,
    times: f32,
    side: usize,
) -> ColorImage {
    let usual = frame_of(at_rest, PITCH);
    let frame = bevy::math::Rect::from_center_size(
        usual.center() + Vec2::Y * usual.height() * (times - 1.0) / 2.0,
        usual.size() * times,
    );
    halved(&render(mesh, frame, 2 * side, PITCH).0)
}

/// Renders a picture of a mesh that is `side` pixels wide, and returns its width in cells too. An empty mesh has none.
pub(super) fn to_scale(mesh: &MeshBuilder, side: usize) -> Option<(ColorImage, f32)> {
    (!mesh.is_empty()).then(|| {
        (
            enlarged(mesh, mesh, 1.0, side),
            frame_of(mesh, PITCH).width(),
        )
    })
}

/// Returns the turn that shows a model from the front and a little to one side.
fn view_from(pitch: f32) -> Quat {
    Quat::from_euler(EulerRot::XYZ, pitch, 0.42, 0.0)
}

/// Returns the square that holds all of a mesh, as it is seen.
fn frame_of(mesh: &MeshBuilder, pitch: f32) -> bevy::math::Rect {
    let turn = view_from(pitch);
    let corners = mesh.triangles().flat_map(|(corners, ..)| corners);
    let bounds = corners.fold(bevy::math::Rect::EMPTY, |all, at| {
        all.union_point((turn * at).xy())
    });
    let side = bounds.size().max_element() / 0.96;
    // A figure stands on the foot of its square, however wide it is. Anything that is seen from above is centred.
    let rise = if pitch > PITCH {
        0.0
    } else {
        (0.96 * side - bounds.height()) / 2.0
    };
    bevy::math::Rect::from_center_size(bounds.center() + Vec2::Y * rise, Vec2::splat(side))
}

/// Renders what a `frame` holds of a mesh, and finds its bust.
fn render(
    mesh: &MeshBuilder,
    frame: bevy::math::Rect,
    side: usize,
    pitch: f32,
) -> (ColorImage, Rect) {
    let (turn, to_light) = (view_from(pitch), Vec3::new(0.45, 0.6, 0.66));
    let scale = side as f32 / frame.width();
    let project = |at: Vec3| {
        ((at.xy() - frame.center()) * Vec2::new(scale, -scale) + side as f32 / 2.0).extend(at.z)
    };

    let mut image = ColorImage::filled([side; 2], Color32::TRANSPARENT);
    let mut depths = vec![f32::MIN; side * side];
    for (corners, normal, color) in mesh.triangles() {
        let light = match color.w > Finish::SUNLIT {
            true => 1.0,
            false => 0.5 + 0.95 * (turn * normal).dot(to_light).max(0.0),
        };
        let Rgb([red, green, blue]) = Rgb::from_linear(color.truncate() * light);
        for (pixel, depth) in covered_pixels(corners.map(|at| project(turn * at)), side) {
            if depth > depths[pixel] {
                (depths[pixel], image.pixels[pixel]) = (depth, Color32::from_rgb(red, green, blue));
            }
        }
    }
    // The head is the top of what stands on the model's own axis, since a weapon may rise higher.
    let axis = project(Vec3::ZERO).x.clamp(0.0, side as f32 - 1.0) as usize;
    let head = (0..side).find(|y| depths[y * side + axis] > f32::MIN);
    let top = pos2(axis as f32, head.unwrap_or(0) as f32) / side as f32 - vec2(BUST / 2.0, 0.01);
    (
        image,
        Rect::from_min_size(
            top.clamp(pos2(0.0, 0.0), pos2(1.0 - BUST, 1.0 - BUST)),
            vec2(BUST, BUST),
        ),
    )
}

/// Returns a square picture at half its size, which smooths its edges.
fn halved(picture: &ColorImage) -> ColorImage {
    let side = picture.width() as u32;
    let large = image::RgbaImage::from_raw(side, side, picture.as_raw().to_vec())
        .expect("the picture is square");
    let small = image::imageops::thumbnail(&large, side / 2, side / 2);
    ColorImage::from_rgba_premultiplied([side as usize / 2; 2], &small)
}

/// Returns the index and the depth of each pixel whose centre a triangle covers.
fn covered_pixels([a, b, c]: [Vec3; 3], side: usize) -> impl Iterator<Item = (usize, f32)> {
    let area = (b - a).xy().perp_dot((c - a).xy());
    let [low, high] = [a.min(b).min(c), a.max(b).max(c)].map(|at| at.xy().as_usizevec2());
    let pixels = (low.y..=high.y.min(side - 1))
        .flat_map(move |y| (low.x..=high.x.min(side - 1)).map(move |x| (x, y)));
    pixels.filter_map(move |(x, y)| {
        let centre = Vec2::new(x as f32, y as f32) + 0.5;
        let weight = |from: Vec3, to: Vec3| (to - from).xy().perp_dot(centre - from.xy()) / area;
        let weights = Vec3::new(weight(b, c), weight(c, a), weight(a, b));
        (weights.is_finite() && weights.min_element() >= 0.0)
            .then(|| (y * side + x, weights.dot(Vec3::new(a.z, b.z, c.z))))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearer_face_hides_the_farther_whichever_comes_first() {
        let faces = [(0.2, Vec3::X), (0.0, Vec3::Y)];
        for order in [faces, [faces[1], faces[0]]] {
            let mut mesh = MeshBuilder::default();
            for (z, color) in order {
                let corners =
                    [(-1.0, 0.0), (1.0, 0.0), (0.0, 2.0)].map(|(x, y)| Vec3::new(x, y, z));
                mesh.face(&corners, |_| color.extend(Finish::GLOW));
            }
            let (image, _) = render(&mesh, frame_of(&mesh, PITCH), SIDE, PITCH);
            assert_eq!(
                [image[(SIDE / 2, SIDE / 2)], image[(0, 0)]],
                [Color32::RED, Color32::TRANSPARENT]
            );
        }
    }
}
