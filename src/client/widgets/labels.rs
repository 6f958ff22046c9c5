//! The labels and tooltips over the scene. As with the [`Hud`](super::Hud), a screen describes them
//! when something changes, and a frame only draws that.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, vec2};

use super::icons;
use super::paint::TooltipLine;
use super::plates::Plates;
use super::token::{self, Token};
use super::{paint, portrait, shields, theme};
use crate::client::input::Pointer;
use crate::content::{Id, Model};

/// About how much of the screen a banner and its bearer take up.
const POINTED_AT: egui::Vec2 = vec2(60.0, 104.0);

/// One pointer stands for all those within this many pixels of it.
const POINTERS_APART: f32 = 110.0;

/// How much of the screen stays clear round the place that a signpost names.
const SIGNPOSTED: egui::Vec2 = vec2(84.0, 56.0);

/// About how much of the screen the unit under a badge takes up.
const BODY: egui::Vec2 = vec2(36.0, 50.0);

/// The labels, each with the pixel of its centre.
#[derive(Resource, Default, Deref, DerefMut)]
pub(crate) struct SceneLabels(Vec<(Vec2, SceneLabel)>);

pub(crate) enum SceneLabel {
    /// A bar's size, its value and maximum, and its colour.
    Bar(Vec2, (u32, u32), Color32),
    /// A small icon on a dark disc.
    Status(String, Color32),
    /// A large icon alone.
    Sign(String, Color32),
    /// A number or a word on a plate of this colour.
    Badge(String, Color32),
    /// A skull on a disc of this colour.
    Skull(Color32),
    /// The place in a chain reaction of a unit that would burst.
    ChainLink(usize),
    Name(String),
    /// A number that lies on a cell.
    Figure(String, Color32),
    /// An icon with its tint, and a name.
    Plate((String, Color32), String),
    /// The name of a place that is locked, which has only a faint strip so that the open ones stand out.
    Locked(String),
    /// An icon with its tint, which shows only while its place is hidden, and points to it. While its
    /// place shows, plates keep off that.
    Pointer(&'static str, Color32),
    /// A part of the screen of this size, which later plates keep off if they easily can.
    KeptClear(Vec2),
    /// A plate that stands aside from the pixel that it names, and points to that.
    Signpost(Vec2, (&'static str, Color32), String),
}

impl SceneLabel {
    pub fn plate((icon, tint): (&str, Color32), name: &str) -> Self {
        Self::Plate((icon.into(), tint), name.into())
    }
}

/// The tokens of a fight.
#[derive(Resource, Default, Deref, DerefMut)]
pub(crate) struct Tokens(Vec<Token>);

/// The tooltips about whatever the pointer is on.
#[derive(Resource, Default)]
pub(crate) struct Tooltips {
    pub in_a_corner: Vec<TooltipLine>,
    /// The model whose portrait the card in the corner has.
    pub portrait: Option<Id<Model>>,
    pub by_the_pointer: Vec<TooltipLine>,
}

pub(crate) fn draw(
    mut egui: EguiContexts,
    labels: Res<SceneLabels>,
    tokens: Res<Tokens>,
) -> Result {
    const LINK_ROOM: f32 = 46.0;

    let painter = paint::under_panels(egui.ctx_mut()?);
    let (mut plates, mut pointers) = (Plates::new(&painter), Vec::new());
    let mut numbered: Vec<egui::Pos2> = Vec::new();
    for (at, label) in labels.iter() {
        let cloth = paint::pos(*at);
        if matches!(label, SceneLabel::Pointer(..)) && !plates.is_hidden(cloth) {
            plates.keep_off(egui::Rect::from_center_size(
                cloth + vec2(0.0, 22.0),
                POINTED_AT,
            ));
        }
    }
    for rect in tokens.iter().flat_map(Token::rects) {
        plates.keep_off(rect);
    }
    for (at, label) in labels.iter() {
        let at = paint::pos(*at);
        match label {
            &SceneLabel::Bar(size, (value, max), color) => {
                paint::bar(
                    &painter,
                    egui::Rect::from_center_size(at, vec2(size.x, size.y)),
                    value,
                    max,
                    color,
                );
            }
            SceneLabel::Status(icon, color) => {
                painter.circle_filled(at, 7.5, theme::SLATE);
                icons::paint(&painter, at, icon, 11.0, *color);
            }
            SceneLabel::Sign(icon, color) => {
                icons::paint(&painter, at, icon, 20.0, *color);
            }
            SceneLabel::Badge(text, fill) => paint::badge(&painter, at, text.clone(), *fill),
            &SceneLabel::Skull(fill) => {
                painter.circle(at, 9.5, fill, (1.0, Color32::WHITE));
                icons::paint(&painter, at, "skull", 12.0, Color32::WHITE);
            }
            // Numbers that touch would hide the chain, so a link beside an earlier one is only a bead on it.
            SceneLabel::ChainLink(_) if numbered.iter().any(|it| it.distance(at) < LINK_ROOM) => {
                shields::disc(&painter, at, 5.5, theme::SLATE);
                shields::disc(&painter, at, 4.0, theme::AMBER);
            }
            SceneLabel::ChainLink(_) => {
                numbered.push(at);
                shields::disc(&painter, at, 9.5, theme::SLATE);
                shields::disc(&painter, at, 8.0, theme::AMBER);
                painter.text(
                    at,
                    Align2::CENTER_CENTER,
                    numbered.len(),
                    theme::figures(11.0),
                    theme::SLATE,
                );
            }
            SceneLabel::Figure(text, color) => {
                paint::outlined(&painter, at, text, theme::figures(14.0), *color, 1.0)
            }
            SceneLabel::Name(name) => {
                paint::outlined(&painter, at, name, theme::bold(13.0), theme::TEXT, 1.0)
            }
            SceneLabel::Plate((icon, tint), name) => {
                plates.paint(&painter, at, (icon, *tint), name)
            }
            SceneLabel::Signpost(place, icon, name) => {
                let place = paint::pos(*place);
                plates.keep_off(egui::Rect::from_center_size(place, SIGNPOSTED));
                plates.paint_aside(&painter, (at, place), *icon, name)
            }
            SceneLabel::KeptClear(size) => {
                plates.avoid(egui::Rect::from_center_size(at, vec2(size.x, size.y)))
            }
            SceneLabel::Locked(name) => plates.paint_faint(&painter, at, "lock", name),
            &SceneLabel::Pointer(icon, tint) => {
                let on_the_edge = painter.clip_rect().clamp(at);
                if plates.is_hidden(at)
                    && pointers
                        .iter()
                        .all(|it| on_the_edge.distance(*it) > POINTERS_APART)
                {
                    pointers.push(on_the_edge);
                    plates.paint(&painter, at, (icon, tint), "");
                }
            }
        }
    }
    plates.finish(&painter);
    Ok(())
}

pub(crate) fn draw_tooltips(
    mut egui: EguiContexts,
    (tooltips, tokens, labels): (Res<Tooltips>, Res<Tokens>, Res<SceneLabels>),
    pointer: Res<Pointer>,
) -> Result {
    let Some(pixel) = pointer.on_map() else {
        return Ok(());
    };
    let painter = paint::under_panels(egui.ctx_mut()?);
    let previews = labels
        .iter()
        .filter(|(_, it)| {
            matches!(
                it,
                SceneLabel::Badge(..) | SceneLabel::Skull(_) | SceneLabel::ChainLink(_)
            )
        })
        .map(|&(at, _)| egui::Rect::from_center_size(paint::pos(at), BODY));
    let keep_clear: Vec<_> = tokens
        .iter()
        .flat_map(Token::rects)
        .chain(previews)
        .chain(Plates::last_painted(painter.ctx()))
        .collect();
    let card = paint::corner_card(
        &painter,
        paint::pos(pixel),
        &tooltips.in_a_corner,
        &keep_clear,
    );
    if let Some(model) = &tooltips.portrait {
        portrait::paint_framed(&painter, card.right_top() + vec2(-42.0, 17.0), 26.0, model);
    }
    paint::tooltip(
        &painter,
        paint::pos(pixel),
        &tooltips.by_the_pointer,
        &keep_clear,
        card,
    );
    Ok(())
}

pub(crate) fn draw_tokens(mut egui: EguiContexts, tokens: Res<Tokens>) -> Result {
    token::draw_all(&paint::under_panels(egui.ctx_mut()?), &tokens);
    Ok(())
}
