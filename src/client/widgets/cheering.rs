//! Large pictures of heroes with their arms raised. Each is rendered when it is first shown, since few ever are.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use bevy::math::Vec3;
use bevy_egui::egui::{
    self, Align2, Color32, Context, Painter, Pos2, Rect, TextureHandle, TextureOptions, Vec2, pos2,
};

use super::portrait::{self, Crop};
use crate::client::render::{MeshBuilder, posed_mesh};
use crate::content::{AnimationRole, Content, Id, Limb, Model};

/// A raised weapon reaches out of a figure's square, so the picture is this many times as large.
const ROOM: f32 = 1.7;
/// The side of a picture, in pixels.
const SIDE: usize = 600;

struct Figure {
    at_rest: MeshBuilder,
    cheering: MeshBuilder,
    picture: OnceLock<TextureHandle>,
}

type Figures = Arc<BTreeMap<Id<Model>, Figure>>;

impl Figure {
    fn of(model: &Model, content: &Content) -> Self {
        Self {
            at_rest: portrait::mesh_of(model),
            cheering: posed_mesh(model, &cheering_pose(model, content)),
            picture: OnceLock::new(),
        }
    }
}

pub(super) fn prepare(ctx: &Context, content: &Content) {
    let models = content.models.iter().chain(content.models.added());
    let posed = models.filter(|model| !model.pose.is_empty());
    let figures = posed.map(|model| (model.id.clone(), Figure::of(model, content)));
    ctx.data_mut(|data| data.insert_temp(egui::Id::NULL, Figures::new(figures.collect())));
}

/// Returns a model's pose, with its arms as the last keys of its cheer leave them.
fn cheering_pose(model: &Model, content: &Content) -> BTreeMap<Limb, Vec3> {
    let cheer = model.animation(&content.style().animations[&AnimationRole::Cheer]);
    let keys = &content.animations[cheer].limbs;
    let arms = [Limb::RightArm, Limb::LeftArm].into_iter();
    let mut pose = model.pose.clone();
    pose.extend(arms.filter_map(|arm| Some((arm, keys.get(&arm)?.last()?.turn))));
    pose
}

/// Paints a figure that is `height` tall at rest. A model with no pose does not cheer.
pub(super) fn paint(painter: &Painter, feet: Pos2, height: f32, model: &Id<Model>, tint: Color32) {
    let square = |side| Align2::CENTER_BOTTOM.anchor_size(feet, Vec2::splat(side));
    let ctx = painter.ctx();
    let figures = ctx.data(|data| data.get_temp::<Figures>(egui::Id::NULL));
    let Some(figure) = figures.as_ref().and_then(|it| it.get(model)) else {
        return portrait::paint(painter, square(height), model, Crop::WholeFigure, tint);
    };
    let picture = figure.picture.get_or_init(|| {
        let image = portrait::enlarged(&figure.cheering, &figure.at_rest, ROOM, SIDE);
        ctx.load_texture("cheering", image, TextureOptions::LINEAR)
    });
    let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
    painter.image(picture.id(), square(ROOM * height), whole, tint);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cheering_hero_reaches_higher_than_at_rest_and_stands_on_the_same_ground() {
        let content = crate::testing::content();
        let figure = Figure::of(&content.models[&"warden".into()], &content);
        // This returns the highest and the lowest pixel, counted up from the foot of the picture.
        let reach = |mesh| {
            let picture = portrait::enlarged(mesh, &figure.at_rest, ROOM, SIDE);
            let is_drawn = |&y: &usize| (0..SIDE).any(|x| picture[(x, y)].a() > 0);
            let rows = Vec::from_iter((0..SIDE).filter(is_drawn));
            [rows[0], rows[rows.len() - 1]].map(|y| SIDE - y)
        };
        let [[head, feet], [hand, same_feet]] = [&figure.at_rest, &figure.cheering].map(reach);
        assert!(hand > head + 20 && hand < SIDE, "{head} {hand}");
        assert!(feet.abs_diff(same_feet) <= 1, "{feet} {same_feet}");
    }
}
