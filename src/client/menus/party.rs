//! The party screen, where points are spent on feats and relics change hands.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, RichText, Sense, Stroke, Ui, vec2};

use crate::campaign::{Campaign, Order};
use crate::client::input::{Action, Taps};
use crate::client::widgets;
use crate::client::widgets::icons;
use crate::client::widgets::{Button, frames, skill_text, stage, theme};
use crate::content::{Character, Content, Feat, GameContent, Id, RelicHolder, Skill, counted};
use crate::overworld::Atlas;
use crate::step::Queue;

/// A column and the stage have these sizes, unless the window is too small.
const MAX_COLUMN: f32 = 270.0;
const MAX_STAGE_HEIGHT: f32 = 212.0;
/// The room that the page's frame takes across the window, and that a hero's words and feats take down it.
const FRAME: f32 = 64.0;
const COLUMN_HEIGHT: f32 = 186.0;
/// The height of the words about the feat under the pointer.
const READING_HEIGHT: f32 = 62.0;
const GAP: f32 = 18.0;
const SCROLL_BAR: f32 = 16.0;

pub(crate) fn draw(
    mut egui: EguiContexts,
    (campaign, atlas): (Res<Campaign>, If<Res<Atlas>>),
    content: Res<GameContent>,
    mut orders: ResMut<Queue<Order>>,
    mut taps: ResMut<Taps>,
) -> Result {
    let (ctx, columns) = (egui.ctx_mut()?, campaign.party.len().clamp(2, 4) as f32);
    let across = ctx.content_rect().width() - FRAME - SCROLL_BAR + GAP;
    let column = (across / columns - GAP).min(MAX_COLUMN).floor();
    widgets::modal(
        ctx,
        "The party",
        columns * (column + GAP) - GAP + SCROLL_BAR,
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
            let room = ui.ctx().content_rect().height() - 236.0 - READING_HEIGHT;
            let mut pointed_at = None;
            egui::ScrollArea::both()
                .max_height(room)
                .min_scrolled_height(room)
                .show(ui, |ui| {
                    let height = (room - COLUMN_HEIGHT).clamp(100.0, MAX_STAGE_HEIGHT);
                    ui.vertical(|ui| stage(ui, vec2(column, height), &campaign.party, &content));
                    ui.horizontal_top(|ui| {
                        ui.spacing_mut().item_spacing.x = GAP;
                        for (index, hero) in campaign.party.iter().enumerate() {
                            // A line parts one hero's feats from the next one's.
                            let x = ui.cursor().left() - GAP / 2.0;
                            let rows = ui.cursor().top()..=ui.clip_rect().bottom();
                            if index > 0 {
                                ui.painter().vline(x, rows, (1.0, theme::BORDER));
                            }
                            ui.vertical(|ui| {
                                ui.set_width(column);
                                describe(ui, hero, &content);
                                orders.extend(feats(
                                    ui,
                                    &campaign,
                                    index,
                                    &content,
                                    &mut pointed_at,
                                ));
                                orders.extend(relics(ui, &campaign, index, &content));
                            });
                        }
                    });
                });
            read_out(ui, pointed_at, &content);
            Button::new("check", "Done")
                .primary(true)
                .wide()
                .tap(ui, Action::Escape, &mut taps);
        },
    );
    Ok(())
}

/// Shows the heroes under the northern lights, each in a space of this `size` over its own column.
fn stage(ui: &mut Ui, size: egui::Vec2, party: &[Character], content: &Content) {
    let width = party.len() as f32 * (size.x + GAP);
    let (rect, _) = ui.allocate_exact_size(vec2(width - GAP, size.y), Sense::hover());
    let painter = ui.painter_at(rect);
    stage::paint_night(&painter, rect, rect.top() + 0.68 * size.y);
    let (feet, figures) = (
        rect.center_bottom() - vec2(0.0, 12.0),
        stage::figures_of(party, content),
    );
    stage::paint_figures(
        &painter,
        feet,
        width,
        0.82 * size.y,
        &figures,
        stage::Pose::AtRest,
    );
    painter.rect_stroke(rect, 0.0, (2.0, theme::BRONZE), egui::StrokeKind::Inside);
}

fn describe(ui: &mut Ui, hero: &Character, content: &Content) {
    let kind = &content.units[&hero.kind];
    ui.spacing_mut().item_spacing.y = 4.0;
    widgets::fact(
        ui,
        &kind.icon,
        RichText::new(&kind.name).font(theme::carved(20.0)),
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

/// Shows a hero's feats as a row of shields. A click takes one, or gives it back.
fn feats<'a>(
    ui: &mut Ui,
    campaign: &'a Campaign,
    index: usize,
    content: &'a Content,
    pointed_at: &mut Option<(&'a Feat, &'a Character)>,
) -> Option<Order> {
    let (hero, mut order) = (&campaign.party[index], None);
    let width = (ui.available_width() / 3.0).floor();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for id in &content.units[&hero.kind].feats {
            let (feat, is_taken) = (&content.feats[id], hero.feats.contains(id));
            let icon = match skill_to_learn(feat, hero, content) {
                Some(_) if !is_taken => "lock",
                _ => icons::of_feat(feat, content),
            };
            let button = Button::new(icon, &feat.name)
                .shield()
                .in_a_column(width)
                .lit(is_taken)
                .dimmed(!campaign.may_take_feat(index, id, content));
            let response = ui.add(match &feat.skill {
                Some(skill) => {
                    let changed = content.skill_with(skill, [feat.modifiers()]);
                    button.tooltip(skill_text::describe(&changed, content, false))
                }
                None => button,
            });
            if response.hovered() {
                *pointed_at = Some((feat, hero));
            }
            if response.clicked() {
                order = Some(Order::SetFeat {
                    hero: index,
                    feat: id.clone(),
                    taken: !is_taken,
                });
            }
        }
    });
    order
}

/// Returns the skill that a feat changes, if the hero has yet to learn it.
fn skill_to_learn<'a>(
    feat: &'a Feat,
    hero: &Character,
    content: &Content,
) -> Option<&'a Id<Skill>> {
    let skill = feat.skill.as_ref();
    skill.filter(|skill| !hero.known_skills(content).contains(skill))
}

/// Says what the feat under the pointer does. The plate keeps its size, so that the page does not jump.
fn read_out(ui: &mut Ui, pointed_at: Option<(&Feat, &Character)>, content: &Content) {
    let size = vec2(ui.available_width(), READING_HEIGHT);
    let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
    let rect = rect.with_max_x(rect.right() - SCROLL_BAR);
    let painter = ui.painter_at(rect);
    frames::plate(
        &painter,
        rect,
        theme::SLATE,
        Stroke::new(1.0, theme::BORDER),
    );
    let Some((feat, hero)) = pointed_at else {
        let hint = "Point at a feat to read what it does.";
        painter.text(
            rect.center(),
            Align2::CENTER_CENTER,
            hint,
            theme::body(15.0),
            theme::MUTED,
        );
        return;
    };
    let heading = match skill_to_learn(feat, hero, content) {
        Some(skill) => format!("{} (learn {} first)", feat.name, content.skills[skill].name),
        None => feat.name.clone(),
    };
    let top = rect.center_top() + vec2(0.0, 5.0);
    painter.text(
        top,
        Align2::CENTER_TOP,
        heading,
        theme::bold(17.0),
        theme::AMBER,
    );
    let effect = skill_text::modifiers(feat.modifiers(), content);
    let words = painter.layout(effect, theme::body(14.0), theme::TEXT, rect.width() - 24.0);
    painter.galley(top + vec2(-words.size().x / 2.0, 21.0), words, theme::TEXT);
}
