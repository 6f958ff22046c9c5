//! Large pictures of heroes with their arms raised. Each is rendered when it is first shown, since few ever are.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use bevy::math::Vec3;
use bevy_egui::egui::{
    self, Align2, Color32, ColorImage, Context, Painter, Pos2, TextureHandle, TextureOptions, Vec2,
};

use super::portrait::{self, Crop};
use crate::client::render::posed_mesh;
use crate::content::{AnimationRole, Content, Id, Limb, Model};

/// A raised weapon reaches out of a figure's square, so the picture is this many times as large.
const ROOM: f32 = 1.7;
/// The side of a picture, in pixels.
const SIDE: usize = 600;

struct Pictures {
    content: Arc<Content>,
    of_posed_models: BTreeMap<Id<Model>, OnceLock<TextureHandle>>,
}

pub(super) fn prepare(ctx: &Context, content: Arc<Content>) {
    let models = content.models.iter().chain(content.models.added());
    let posed = models.filter(|model| !model.pose.is_empty());
    let pictures = Pictures {
        of_posed_models: posed.map(|it| (it.id.clone(), OnceLock::new())).collect(),
        content,
    };
    ctx.data_mut(|data| data.insert_temp(egui::Id::NULL, Arc::new(pictures)));
}

fn render(model: &Model, pose: &BTreeMap<Limb, Vec3>) -> ColorImage {
    portrait::enlarged(
        &posed_mesh(model, pose),
        &portrait::mesh_of(model),
        ROOM,
        SIDE,
    )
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
    let pictures = ctx.data(|data| data.get_temp::<Arc<Pictures>>(egui::Id::NULL));
    let found = pictures
        .as_ref()
        .and_then(|it| Some((&it.content, it.of_posed_models.get(model)?)));
    let Some((content, picture)) = found else {
        return portrait::paint(painter, square(height), model, Crop::WholeFigure, tint);
    };
    let picture = picture.get_or_init(|| {
        let model = &content.models[model];
        ctx.load_texture(
            "cheering",
            render(model, &cheering_pose(model, content)),
            TextureOptions::LINEAR,
        )
    });
    painter.image(picture.id(), square(ROOM * height), portrait::WHOLE, tint);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cheering_hero_reaches_higher_than_at_rest_and_stands_on_the_same_ground() {
        let content = crate::testing::content();
        let model = &content.models[&"warden".into()];
        // This returns the highest and the lowest pixel, counted up from the foot of the picture.
        let reach = |pose| {
            let picture = render(model, pose);
            let is_drawn = |&y: &usize| (0..SIDE).any(|x| picture[(x, y)].a() > 0);
            let rows = Vec::from_iter((0..SIDE).filter(is_drawn));
            [rows[0], rows[rows.len() - 1]].map(|y| SIDE - y)
        };
        let [[head, feet], [hand, same_feet]] =
            [&model.pose, &cheering_pose(model, &content)].map(reach);
        assert!(hand > head + 20 && hand < SIDE, "{head} {hand}");
        assert!(feet.abs_diff(same_feet) <= 1, "{feet} {same_feet}");
    }
}
