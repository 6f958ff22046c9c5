//! The HUD: the panels round the edge of the map or of a battle.
//!
//! egui must be handed its widgets in every frame. So a screen describes them in [`Hud`] when
//! something changes, and a frame only draws that.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Color32, Context, RichText, Ui, vec2};
use bevy_egui::{EguiContexts, egui};

use super::Notice;
use super::prompt::{self, Prompt};
use super::{Button, HeroCard, frames, paint, panels, prize, taken_prize, theme, top_bar};
use crate::campaign::Order;
use crate::client::input::{Action, Taps};
use crate::client::render::palette;
use crate::client::widgets;
use crate::step::Queue;

#[derive(Resource, Default)]
pub(crate) struct Hud {
    pub place: String,
    /// The facts in the top bar, each with its icon.
    pub facts: Vec<(&'static str, String)>,
    pub objectives: Vec<ObjectiveLine>,
    /// The bosses in the fight, each with its name, its health and its full health.
    pub bosses: Vec<(String, u32, u32)>,
    pub briefing: Option<String>,
    /// The heroes' cards, each with the action that a click on it presses.
    pub party: Vec<(HeroCard, Option<Action>)>,
    /// The buttons under the cards.
    pub under_the_party: Vec<HudButton>,
    /// The line that says what can be done next.
    pub hint: Option<String>,
    pub hint_is_a_warning: bool,
    pub left: Vec<HudButton>,
    pub middle: Vec<HudButton>,
    pub right: Vec<HudButton>,
    pub summary: Option<BattleSummary>,
    pub prompt: Option<Prompt>,
}

/// An objective and its progress, in the top bar.
pub(crate) struct ObjectiveLine {
    pub icon: &'static str,
    pub color: Color32,
    pub text: String,
    pub is_optional: bool,
}

/// A button, and what a click on it does.
pub(crate) enum HudButton {
    Tap(Button, Action),
    Order(Button, Order),
}

impl Button {
    /// Makes the button another way to press `action`.
    pub fn taps(self, action: Action) -> HudButton {
        HudButton::Tap(self.shield().key(action), action)
    }

    pub fn orders(self, order: Order) -> HudButton {
        HudButton::Order(self.shield(), order)
    }
}

/// How a battle ended, and what can be done now.
pub(crate) struct BattleSummary {
    pub title: &'static str,
    /// A defeat darkens the scene.
    pub is_a_defeat: bool,
    pub text: String,
    pub rewards: Vec<String>,
    pub actions: Vec<HudButton>,
}

/// Returns about where a fight's panels will lie in a window of this `size`, before any has been laid out.
pub(crate) fn usual_panels(
    size: Vec2,
    cards: usize,
    has_a_tip: bool,
) -> impl Iterator<Item = Rect> {
    let middle = size.x / 2.0;
    let party = Rect::new(0.0, 0.0, 205.0, 10.0 + 55.0 * cards as f32);
    let top_bar = Rect::new(middle - 380.0, 0.0, middle + 380.0, 100.0);
    let menu = Rect::new(size.x - 125.0, 0.0, size.x, 70.0);
    let skills_and_hint = Rect::new(middle - 300.0, size.y - 95.0, middle + 300.0, size.y);
    let tip = Rect::new(0.0, size.y - panels::TIP_ROOM.y, panels::TIP_ROOM.x, size.y);
    [party, top_bar, menu, skills_and_hint]
        .into_iter()
        .chain(has_a_tip.then_some(tip))
}

/// The action of the card that the pointer is on.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct HoveredCard(pub Option<Action>);

/// The pass of egui in which a warning was last on the screen.
#[derive(Clone, PartialEq)]
struct WarningPass(u64);

/// Whether a warning is on the screen. Buttons then show no tooltip, which might cover it.
pub(super) fn warning_is_up(ctx: &Context) -> bool {
    let now = WarningPass(ctx.cumulative_pass_nr());
    ctx.data(|data| data.get_temp(egui::Id::NULL)) == Some(now)
}

pub(crate) fn draw(
    mut egui: EguiContexts,
    (hud, notice, mut hovered_card): (Res<Hud>, Res<Notice>, ResMut<HoveredCard>),
    (mut taps, mut orders): (ResMut<Taps>, ResMut<Queue<Order>>),
) -> Result {
    let ctx = egui.ctx_mut()?;
    if hud.hint_is_a_warning || notice.is_a_warning() {
        let now = WarningPass(ctx.cumulative_pass_nr());
        ctx.data_mut(|data| data.insert_temp(egui::Id::NULL, now));
    }
    let (mut chosen, mut hovered) = (None, None);
    let mut buttons = |ui: &mut Ui, actions: &[HudButton]| {
        for action in actions {
            match action {
                HudButton::Tap(button, action) if ui.add(button).clicked() => taps.press(*action),
                HudButton::Order(button, order) if ui.add(button).clicked() => {
                    orders.push_back(order.clone())
                }
                _ => {}
            }
        }
    };

    let is_a_prize = hud.prompt.as_ref().is_some_and(Prompt::is_a_prize);
    let answer = hud.prompt.as_ref().and_then(|it| match is_a_prize {
        true => prize::draw(ctx, it),
        false => prompt::draw(ctx, it),
    });
    if !is_a_prize {
        top_bar::draw(ctx, &hud);
        panels::party_panel(ctx, |ui| {
            for (card, action) in &hud.party {
                let response = ui.add(card);
                chosen = chosen.or(action.filter(|_| response.clicked()));
                hovered = hovered.or(action.filter(|_| response.hovered()));
            }
            ui.spacing_mut().item_spacing.x = 3.0;
            if !hud.under_the_party.is_empty() {
                panels::rack(ui, |ui| buttons(ui, &hud.under_the_party));
            }
        });
    }
    if let Some(hint) = &hud.hint {
        widgets::hint(ctx, hint, hud.hint_is_a_warning);
    }
    for (anchor, row) in [
        (Align2::LEFT_BOTTOM, &hud.left),
        (Align2::RIGHT_BOTTOM, &hud.right),
        (Align2::CENTER_BOTTOM, &hud.middle),
    ] {
        if !row.is_empty() {
            widgets::button_row(ctx, anchor, |ui| match anchor {
                Align2::CENTER_BOTTOM => buttons(ui, row),
                _ => panels::rack(ui, |ui| buttons(ui, row)),
            });
        }
    }
    if let Some(summary) = &hud.summary {
        draw_summary(ctx, summary, buttons);
    }
    // An order that is still queued has answered this prompt, and the player has not seen the next.
    if orders.is_empty() {
        orders.extend(answer.cloned());
    }
    let offers = hud.prompt.iter().filter(|_| is_a_prize);
    let mut prizes = offers.flat_map(|it| it.cards.iter().map(|card| (card, &it.party)));
    match prizes.find(|(card, _)| orders.iter().any(|it| card.order.as_ref() == Some(it))) {
        Some((card, party)) => taken_prize::begin(ctx, card, party),
        None => taken_prize::draw(ctx),
    }
    hovered_card.set_if_neq(HoveredCard(hovered));
    if let Some(action) = chosen {
        taps.press(action);
    }
    Ok(())
}

fn draw_summary(
    ctx: &Context,
    summary: &BattleSummary,
    mut buttons: impl FnMut(&mut Ui, &[HudButton]),
) {
    let BattleSummary {
        title,
        is_a_defeat,
        text,
        rewards,
        actions,
    } = summary;
    let color = if *is_a_defeat {
        let veil = theme::color(palette::NIGHT).gamma_multiply(0.55);
        paint::under_panels(ctx).rect_filled(ctx.content_rect(), 0.0, veil);
        theme::DANGER
    } else {
        theme::AMBER
    };
    let area = egui::Area::new("result".into()).anchor(Align2::CENTER_BOTTOM, vec2(0.0, -40.0));
    panels::page_in(area, ctx, (title, color), 380.0, |ui| {
        ui.vertical_centered(|ui| {
            ui.label(text);
            for reward in rewards {
                ui.label(RichText::new(reward).color(theme::AMBER));
            }
            ui.add_space(6.0);
            buttons(ui, actions);
        });
        if !is_a_defeat && ui.is_visible() {
            let painter = ctx.layer_painter(ui.layer_id());
            let crest = ui.min_rect().center_top() - vec2(0.0, 60.0);
            frames::glow(&paint::under_panels(ctx), crest, 110.0, theme::AMBER);
            frames::medallion(&painter, crest, 28.0, ("banner", theme::AMBER));
        }
    });
}
