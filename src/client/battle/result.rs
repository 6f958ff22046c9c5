//! The panel that says how a battle ended, and what can be done next.

use bevy_egui::egui::{Align2, Context, RichText, vec2};

use crate::campaign::{Fight, Order};
use crate::client::input::Action;
use crate::client::ui::theme;
use crate::client::ui::widgets::{self, Button};
use crate::content::{Combat, Content, Objective, Side, Thing, ThingKind, counted};
use crate::step::Ticks;
use crate::tactics::{BattleOrder, Battlefield, Verdict};

/// What the main button does. With an altar or a crystal yet to be used, the party stays.
pub(super) fn order_after(verdict: Verdict, field: &Battlefield, has_a_prize: bool) -> Order {
    match verdict {
        Verdict::Defeat if field.may_respawn() => Order::Battle(BattleOrder::Respawn),
        Verdict::Defeat => Order::Retry,
        Verdict::Victory if has_a_prize => Order::Battle(BattleOrder::Linger),
        Verdict::Victory => Order::MoveOn,
    }
}

pub(super) fn draw(
    ctx: &Context,
    (verdict, fight): (Verdict, Fight),
    field: &Battlefield,
    (may_stay, prize): (bool, Option<&Thing>),
    content: &Content,
) -> Option<Order> {
    let mut order = None;
    widgets::panel(
        ctx,
        "result",
        Align2::CENTER_BOTTOM,
        vec2(0.0, -40.0),
        |ui| {
            ui.set_width(380.0);
            ui.vertical_centered(|ui| {
                let slain = field
                    .everyone()
                    .iter()
                    .filter(|unit| unit.side == Side::Enemy && !unit.is_standing())
                    .count();
                let rounds = match field.combat {
                    Combat::Turns => counted(field.round_of_battle(), "round"),
                    Combat::Live => counted(field.now.seconds_after(Ticks(0)) as u32, "second"),
                };
                let prize = prize.filter(|_| verdict == Verdict::Victory);
                let onward = prize.map_or(Button::new("footprints", "Continue"), |_| {
                    Button::new("binoculars", "Look around")
                });
                let (title, text, button) = match verdict {
                    Verdict::Victory if field.objective == Objective::Roam => (
                        "It is done",
                        "The party has done what it came for.".into(),
                        onward,
                    ),
                    Verdict::Victory => (
                        "The field is yours",
                        format!("{slain} laid to rest in {rounds}."),
                        onward,
                    ),
                    Verdict::Defeat if field.may_respawn() => (
                        "The party has fallen",
                        "The slain stay slain, but the wounded mend.".into(),
                        Button::new("flag_checkered", "Rise again"),
                    ),
                    Verdict::Defeat => (
                        "The party has fallen",
                        "Walls and friends close slots. Choose your ground.".into(),
                        Button::new("arrow_counter_clockwise", "Try again"),
                    ),
                };
                ui.add_space(6.0);
                ui.label(RichText::new(title).font(theme::heading(28.0)).color(
                    if verdict == Verdict::Victory {
                        theme::AMBER
                    } else {
                        theme::DANGER
                    },
                ));
                ui.label(text);
                if let Some(prize) = prize {
                    let words = match &prize.is {
                        ThingKind::Altar { skill } => {
                            format!("An altar here teaches {}.", content.skills[skill].name)
                        }
                        _ => "A crystal here holds a feat point.".into(),
                    };
                    ui.label(RichText::new(words).color(theme::AMBER));
                }
                ui.add_space(6.0);
                if ui
                    .add(button.primary(true).key(Action::Confirm).wide())
                    .clicked()
                {
                    order = Some(order_after(verdict, field, prize.is_some()));
                }
                let (other, other_order) = match prize {
                    Some(_) => (Button::new("footprints", "Leave it"), Order::MoveOn),
                    None => (
                        Button::new("binoculars", "Stay and look around"),
                        Order::Battle(BattleOrder::Linger),
                    ),
                };
                if verdict == Verdict::Victory && may_stay && ui.add(other.wide()).clicked() {
                    order = Some(other_order);
                }
                if verdict == Verdict::Defeat
                    && fight != Fight::Level
                    && ui.add(widgets::fall_back_button()).clicked()
                {
                    order = Some(Order::FallBack);
                }
                ui.add_space(6.0);
            });
        },
    );
    order
}
