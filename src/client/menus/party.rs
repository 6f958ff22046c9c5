//! The party screen, where points are spent on feats and relics change hands.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Response, RichText, Sense, Stroke, Ui, vec2};

use crate::campaign::{Campaign, Order};
use crate::client::input::{Action, Taps};
use crate::client::widgets;
use crate::client::widgets::icons;
use crate::client::widgets::{Button, frames, skill_text, stage, theme};
use crate::content::{Character, Content, Feat, GameContent, RelicHolder, counted};
use crate::overworld::Atlas;
use crate::step::Queue;

const COLUMN: f32 = 218.0;
const STAGE_HEIGHT: f32 = 150.0;
const GAP: f32 = 12.0;
const SCROLL_BAR: f32 = 16.0;

pub(crate) fn draw(
    mut egui: EguiContexts,
    (campaign, atlas): (Res<Campaign>, If<Res<Atlas>>),
    content: Res<GameContent>,
    mut orders: ResMut<Queue<Order>>,
    mut taps: ResMut<Taps>,
) -> Result {
    let columns = campaign.party.len().clamp(2, 4) as f32;
    widgets::modal(
        egui.ctx_mut()?,
        "The party",
        columns * (COLUMN + GAP) - GAP + SCROLL_BAR,
        |ui| {
            let points = counted(campaign.feat_points(&content) as u32, "point");
            let how = if atlas.world.are_feats_for_keeps() {
                "A feat that you take is for keeps."
            } else {
                "Choose a feat to take it, or to give it back."
            };
            ui.label(format!(
                "{points} to spend. Crystals and cleared sites give more. {how}"
            ));
            let room = ui.ctx().content_rect().height() - 232.0;
            egui::ScrollArea::both()
                .max_height(room)
                .min_scrolled_height(room)
                .show(ui, |ui| {
                    ui.vertical(|ui| stage(ui, &campaign.party, &content));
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
                                    let skill = content.feats[feat].skill.as_ref();
                                    let is_known = skill.is_none_or(|skill| {
                                        hero.known_skills(&content).contains(skill)
                                    });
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
                                orders.extend(relics(ui, &campaign, index, &content));
                            });
                        }
                    });
                });
            ui.add_space(4.0);
            Button::new("check", "Done")
                .primary(true)
                .wide()
                .tap(ui, Action::Escape, &mut taps);
        },
    );
    Ok(())
}

/// Shows the heroes under the northern lights, each over its own column.
fn stage(ui: &mut Ui, party: &[Character], content: &Content) {
    let width = party.len() as f32 * (COLUMN + GAP);
    let (rect, _) = ui.allocate_exact_size(vec2(width - GAP, STAGE_HEIGHT), Sense::hover());
    let painter = ui.painter_at(rect);
    stage::paint_night(&painter, rect, rect.top() + 0.68 * STAGE_HEIGHT);
    let (feet, figures) = (
        rect.center_bottom() - vec2(0.0, 6.0),
        stage::figures_of(party, content),
    );
    stage::paint_figures(&painter, feet, width, STAGE_HEIGHT - 18.0, &figures);
    painter.rect_stroke(rect, 0.0, (2.0, theme::BRONZE), egui::StrokeKind::Inside);
}

fn describe(ui: &mut Ui, hero: &Character, content: &Content) {
    let kind = &content.units[&hero.kind];
    ui.spacing_mut().item_spacing.y = 4.0;
    widgets::fact(
        ui,
        &kind.icon,
        RichText::new(&kind.name).font(theme::bold(18.0)),
    );
    ui.label(
        RichText::new(format!(
            "Health {} of {}, speed {}",
            hero.health,
            hero.full_health(content),
            hero.stats(content).speed(kind.speed)
        ))
        .size(13.0)
        .color(theme::MUTED),
    );
    ui.horizontal_wrapped(|ui| {
        for skill in hero
            .known_skills(content)
            .iter()
            .map(|skill| content.skill_with(skill, hero.modifiers(content)))
        {
            icons::add(ui, &skill.icon, 24.0, theme::TEXT)
                .on_hover_text(skill_text::describe(&skill, content, false));
        }
    });
}

/// Lists a hero's relics. A click on one of its own hands it to the next hero who lacks it.
fn relics(ui: &mut Ui, campaign: &Campaign, hero: usize, content: &Content) -> Option<Order> {
    let (mut order, heroes) = (None, campaign.party.len());
    for id in &campaign.party[hero].relics {
        let relic = &content.relics[id];
        let next = (1..heroes)
            .map(|i| (hero + i) % heroes)
            .find(|&to| campaign.may_pass_relic(id, hero, to, content));
        let note = match next {
            Some(to) => format!(
                "Choose it to hand it to {}.",
                content.units[&campaign.party[to].kind].name
            ),
            None if relic.held_by == RelicHolder::Party => "The whole party holds it.".into(),
            None => String::new(),
        };
        let button = Button::new(&relic.icon, &relic.name)
            .dimmed(next.is_none())
            .tooltip(format!("{}\n{}\n{note}", relic.name, relic.about));
        if ui.add(&button).clicked() {
            order = next.map(|to| Order::PassRelic {
                relic: id.clone(),
                from: hero,
                to,
            });
        }
        ui.label(
            RichText::new(skill_text::modifiers(relic.modifiers(), content))
                .size(13.0)
                .color(theme::MUTED),
        );
    }
    order
}

fn feat_card(
    ui: &mut Ui,
    feat: &Feat,
    content: &Content,
    (taken, open, is_known): (bool, bool, bool),
) -> Response {
    let words = ui.painter().layout(
        match feat.skill.as_ref().filter(|_| !is_known) {
            Some(skill) => format!("Learn {} first.", content.skills[skill].name),
            None => skill_text::modifiers(feat.modifiers(), content),
        },
        theme::body(13.0),
        theme::MUTED,
        COLUMN - 20.0,
    );
    let size = vec2(COLUMN, words.size().y + 38.0);
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
    widgets::record_button(ui, &feat.name, rect);
    let lit = taken || (open && response.hovered());
    let painter = ui.painter().with_clip_rect(rect);
    let fill = if taken || open {
        theme::RAISED
    } else {
        theme::SLATE
    };
    frames::plate(
        &painter,
        rect,
        fill,
        if lit {
            Stroke::new(2.0, theme::AMBER)
        } else {
            Stroke::new(1.0, theme::BORDER)
        },
    );
    let (icon, tint) = match (taken, is_known, open) {
        (true, ..) => ("check_circle", theme::AMBER),
        (_, false, _) => ("lock", theme::BORDER),
        (.., true) => (icons::of_feat(feat, content), theme::AMBER),
        (.., false) => (icons::of_feat(feat, content), theme::BORDER),
    };
    icons::paint(&painter, rect.min + vec2(19.0, 18.0), icon, 20.0, tint);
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
    painter.galley(rect.min + vec2(10.0, 32.0), words, theme::MUTED);
    response.on_hover_text(match &feat.skill {
        Some(skill) => skill_text::describe(
            &content.skill_with(skill, [feat.modifiers()]),
            content,
            false,
        ),
        None => skill_text::modifiers(feat.modifiers(), content),
    })
}
