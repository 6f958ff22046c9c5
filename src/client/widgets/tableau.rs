//! The picture over an event: the party, and what it has come upon.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use bevy_egui::egui::{
    self, Align2, Color32, Context, Pos2, Sense, TextureHandle, TextureOptions, Ui, Vec2, vec2,
};

use super::{portrait, stage, theme};
use crate::content::{Content, Id, Model};

const HEIGHT: f32 = 128.0;
/// A model is shown this many pixels to a cell, within these limits.
const SCALE: f32 = 58.0;
const SIDES: (f32, f32) = (48.0, HEIGHT - 14.0);
/// The side of a model's picture, in pixels.
const RESOLUTION: usize = 224;
/// The party takes this share of the width.
const PARTY_SHARE: f32 = 0.42;

pub(crate) struct Tableau {
    /// The first stands nearest to the party.
    pub models: Vec<Id<Model>>,
    pub is_night: bool,
}

/// A model's picture, with its side in cells.
type Picture = (TextureHandle, f32);

/// Each picture is rendered when it is first shown, since few ever are.
struct Pictures {
    content: Arc<Content>,
    rendered: Mutex<BTreeMap<Id<Model>, Option<Picture>>>,
}

pub(super) fn prepare(ctx: &Context, content: Arc<Content>) {
    let pictures = Pictures {
        content,
        rendered: Mutex::default(),
    };
    ctx.data_mut(|data| data.insert_temp(egui::Id::NULL, Arc::new(pictures)));
}

fn picture_of(ctx: &Context, id: &Id<Model>) -> Option<Picture> {
    let pictures = ctx.data(|data| data.get_temp::<Arc<Pictures>>(egui::Id::NULL))?;
    let render = || {
        let mesh = portrait::mesh_of(pictures.content.models.get(id)?);
        let (image, side) = portrait::to_scale(&mesh, RESOLUTION)?;
        Some((
            ctx.load_texture("tableau", image, TextureOptions::LINEAR),
            side,
        ))
    };
    let mut rendered = pictures.rendered.lock().ok()?;
    rendered.entry(id.clone()).or_insert_with(render).clone()
}

/// Adds the picture across the page.
pub(super) fn add(ui: &mut Ui, party: &[Id<Model>], Tableau { models, is_night }: &Tableau) {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
    let painter = ui.painter_at(rect);
    let paint_backdrop = if *is_night {
        stage::paint_night
    } else {
        stage::paint_day
    };
    paint_backdrop(&painter, rect, rect.top() + 0.66 * HEIGHT);
    let feet = |share: f32| Pos2::new(rect.left() + share * rect.width(), rect.bottom() - 8.0);
    let width = (PARTY_SHARE * rect.width()).min(52.0 * party.len() as f32);
    let middle = feet(0.02 + PARTY_SHARE / 2.0);
    stage::paint_figures(
        &painter,
        middle,
        width,
        1.35 * SCALE,
        party,
        stage::Pose::AtRest,
    );
    // The farthest is painted first, so that a house stands behind its owner.
    for (i, id) in models.iter().enumerate().rev() {
        let Some((texture, cells)) = picture_of(ui.ctx(), id) else {
            continue;
        };
        let along = (i as f32 + 0.7) / (models.len() as f32 + 0.4);
        let (feet, side) = (
            feet(PARTY_SHARE + (1.0 - PARTY_SHARE) * along) - vec2(0.0, 3.0 * i as f32),
            (SCALE * cells).clamp(SIDES.0, SIDES.1),
        );
        stage::paint_shadow(&painter, feet, side);
        let square = Align2::CENTER_BOTTOM.anchor_size(feet, Vec2::splat(side));
        painter.image(texture.id(), square, portrait::WHOLE, Color32::WHITE);
    }
    painter.rect_stroke(rect, 0.0, (2.0, theme::BRONZE), egui::StrokeKind::Inside);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_is_rendered_once_and_a_house_is_larger_than_a_child() {
        let ctx = Context::default();
        prepare(&ctx, crate::testing::content());
        let [child, house, again] =
            ["child", "house", "house"].map(|id| picture_of(&ctx, &id.into()).unwrap());
        assert!(house.1 > 1.5 * child.1 && house.0 == again.0);
        assert!(picture_of(&ctx, &"nothing".into()).is_none());
    }
}
