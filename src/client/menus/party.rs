//! The party screen, where points are spent on feats.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Response, RichText, Sense, Stroke, StrokeKind, Ui, vec2};

use crate::campaign::{Campaign, Hero, Order};
use crate::client::input::{Action, Taps};
use crate::client::widgets;
use crate::client::widgets::{Button, skill_text, theme};
use crate::content::{Content, Feat, GameContent, counted};
use crate::step::Queue;

const COLUMN: f32 = 218.0;
const GAP: f32 = 12.0;

pub(crate) fn draw(
    mut egui: EguiContexts,
    campaign: Res<Campaign>,
    content: Res<GameContent>,
    mut orders: ResMut<Queue<Order>>,
    mut taps: ResMut<Taps>,
) -> Result {
    let columns = campaign.party.len().clamp(2, 4) as f32;
    widgets::modal(
        egui.ctx_mut()?,
        "The party",
        columns * (COLUMN + GAP) - GAP,
        |ui| {
            let points = counted(campaign.feat_points(&content) as u32, "point");
            ui.label(format!("{points} to spend. Crystals and cleared sites give more. Choose a feat to take it, or to give it back."));
            ui.add_space(8.0);
            egui::ScrollArea::horizontal().show(ui, |ui| {
                ui.horizontal_top(|ui| {
                    ui.spacing_mut().item_spacing.x = GAP;
                    for (index, hero) in campaign.party.iter().enumerate() {
                        ui.vertical(|ui| {
                            ui.set_width(COLUMN);
                            describe(ui, hero, &content);
                            for feat in &content.units[&hero.kind].feats {
                                let (taken, open) = (
                                    hero.feats.contains(feat),
                                    campaign.may_take_feat(index, feat, &content),
                                );
                                let is_known = hero
                                    .known_skills(&content)
                                    .contains(&content.feats[feat].skill);
                                if feat_card(
                                    ui,
                                    &content.feats[feat],
                                    &content,
                                    (taken, open, is_known),
                                )
                                .clicked()
                                {
                                    orders.push_back(Order::SetFeat {
                                        hero: index,
                                        feat: feat.clone(),
                                        taken: !taken,
                                    });
                                }
                            }
                        });
                    }
                });
            });
            ui.add_space(12.0);
            Button::new("check", "Done")
                .primary(true)
                .wide()
                .tap(ui, Action::Escape, &mut taps);
        },
    );
    Ok(())
}

fn describe(ui: &mut Ui, hero: &Hero, content: &Content) {
    let kind = &content.units[&hero.kind];
    ui.horizontal(|ui| {
        ui.label(
            RichText::new(theme::icon(&kind.icon))
                .font(theme::icons(26.0))
                .color(theme::AMBER),
        );
        ui.label(RichText::new(&kind.name).font(theme::heading(20.0)));
    });
    ui.label(
        RichText::new(format!(
            "Health {} of {}, speed {}",
            hero.health,
            hero.full_health(content),
            kind.speed
        ))
        .size(13.0)
        .color(theme::MUTED),
    );
    ui.horizontal_wrapped(|ui| {
        for skill in hero
            .known_skills(content)
            .iter()
            .map(|skill| content.skill_with(skill, &hero.feats))
        {
            ui.label(RichText::new(theme::icon(&skill.icon)).font(theme::icons(24.0)))
                .on_hover_text(skill_text::describe(&skill, content, false));
        }
    });
}

fn feat_card(
    ui: &mut Ui,
    feat: &Feat,
    content: &Content,
    (taken, open, is_known): (bool, bool, bool),
) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(COLUMN, 70.0), Sense::CLICK);
    widgets::record_button(ui, &feat.name, rect);
    let lit = taken || (open && response.hovered());
    let painter = ui.painter().with_clip_rect(rect);
    let fill = if taken || open {
        theme::RAISED
    } else {
        theme::SLATE
    };
    painter.rect(
        rect,
        6.0,
        fill,
        if lit {
            Stroke::new(2.0, theme::AMBER)
        } else {
            Stroke::new(1.0, theme::BORDER)
        },
        StrokeKind::Inside,
    );
    let (icon, tint) = if taken {
        ("check_circle", theme::AMBER)
    } else {
        (if is_known { "circle" } else { "lock" }, theme::BORDER)
    };
    painter.text(
        rect.min + vec2(19.0, 18.0),
        Align2::CENTER_CENTER,
        theme::icon(icon),
        theme::icons(20.0),
        tint,
    );
    painter.text(
        rect.min + vec2(35.0, 18.0),
        Align2::LEFT_CENTER,
        &feat.name,
        theme::bold(14.0),
        if taken || open {
            theme::TEXT
        } else {
            theme::MUTED
        },
    );
    let words = painter.layout(
        if is_known {
            skill_text::feat(feat, content)
        } else {
            format!(
                "Learn {} at an altar first.",
                content.skills[&feat.skill].name
            )
        },
        theme::body(13.0),
        theme::MUTED,
        COLUMN - 20.0,
    );
    painter.galley(rect.min + vec2(10.0, 32.0), words, theme::MUTED);
    let changed = content.skill_with(&feat.skill, std::slice::from_ref(&feat.id));
    response.on_hover_text(skill_text::describe(&changed, content, false))
}
