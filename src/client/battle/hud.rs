//! The battle's panels: the goal, the party, the skills, and a line that says what to do next.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Align2, Context, Ui};

use super::command::has_orders_left;
use super::hints::{in_real_time, next_step, unused_actions};
use super::{Playback, Selection, Token, companions, result};
use crate::campaign::{Campaign, Fight, Order, Playing, Projector, Stage};
use crate::client::input::{Action, Device, Steering, Taps};
use crate::client::ui::skill_text;
use crate::client::ui::widgets::{self, Button, HeroCard};
use crate::content::{Combat, Content, Level, Objective, Rulebook, Side, counted};
use crate::site::{Setting, Site};
use crate::step::Queue;
use crate::tactics::{Battlefield, Phase, Refusal, Unit, Verdict};

pub(crate) fn draw(
    mut egui: EguiContexts,
    (field, content): (Res<Battlefield>, Res<Rulebook>),
    (campaign, playing): (Res<Campaign>, Res<Playing>),
    (selection, playback): (Res<Selection>, Res<Playback>),
    (tokens, replay): (Query<&Token>, Option<Res<Projector>>),
    (level, site, steering): (Res<Setting>, Option<Res<Site>>, Res<Steering>),
    device: Res<Device>,
    mut taps: ResMut<Taps>,
    mut orders: ResMut<Queue<Order>>,
) -> Result {
    let Stage::Battle(fight) = campaign.stage else {
        return Ok(());
    };
    let ctx = egui.ctx_mut()?;
    let mut tokens: Vec<&Token> = tokens.iter().collect();
    tokens.sort_unstable_by_key(|token| token.id);
    let is_live = field.phase == Phase::Live && playback.is_live;
    let partys_turn = field.phase == Phase::Party && !playback.horde_is_unseen();

    let is_talking = site
        .as_ref()
        .is_some_and(|site| site.speech(&level).is_some())
        && field.phase != Phase::Over(Verdict::Defeat);

    goal(ctx, &level, &field, &playback, &tokens);
    widgets::party_panel(ctx, |ui| {
        for token in tokens.iter().filter(|token| token.side == Side::Party) {
            let hero = &field[token.id];
            let moves = if hero.may_move(&content).is_ok() {
                hero.moves_left
            } else {
                0
            };
            let card = HeroCard {
                kind: &content.units[&hero.kind],
                health: (token.health, token.max_health),
                selected: (partys_turn || is_live) && selection.actor() == Some(hero.id),
                statuses: hero
                    .statuses
                    .iter()
                    .map(|status| skill_text::active_status(status, &field, &content))
                    .collect(),
                left: (partys_turn && hero.is_standing())
                    .then_some((moves, hero.may_act(&content).is_ok())),
            };
            if ui.add(card).clicked() {
                taps.press(Action::Hero(token.id.0 as u8));
            }
        }
        if is_live && replay.is_none() && !is_talking {
            companions::buttons(ui, &field, &selection, steering.is_chosen, &mut taps);
        }
    });

    if replay.is_some() || is_talking {
        return Ok(());
    }
    if let Some(verdict) = playback.verdict.filter(|_| playback.is_idle()) {
        let prize = site
            .as_ref()
            .and_then(|site| site.prize_left(&level, &field, &content));
        let may_stay = level.is_inhabited() && !campaign.has_more_to_win(fight, &playing);
        orders.extend(result::draw(
            ctx,
            (verdict, fight),
            &field,
            (may_stay, prize),
            &content,
        ));
        return Ok(());
    }
    let hero = selection.actor().map(|id| &field[id]);
    if let Some(hero) = hero.filter(|_| is_live) {
        widgets::hint(
            ctx,
            &in_real_time(
                hero,
                &field,
                &selection,
                &playback,
                &content,
                (steering.has_the_keys, *device),
            ),
            false,
        );
        if campaign.may_leave(&field, &playing) {
            let is_done = field.is_at_peace
                && site
                    .as_ref()
                    .is_some_and(|site| site.prize_left(&level, &field, &content).is_none());
            widgets::button_row(ctx, Align2::RIGHT_BOTTOM, |ui| {
                let tip = if matches!(fight, Fight::Site(_)) {
                    "Go back to the map. What is done stays done, and the rest will be here when you return."
                } else {
                    "Move on from this place."
                };
                orders.extend(
                    ui.add(
                        Button::new("signpost", "Leave")
                            .primary(is_done)
                            .offered(is_done)
                            .tip(tip),
                    )
                    .clicked()
                    .then_some(Order::Leave),
                );
            });
        }
        widgets::button_row(ctx, Align2::CENTER_BOTTOM, |ui| {
            skills(ui, hero, &field, &content, &selection, &mut taps)
        });
        return Ok(());
    }
    let all_done = !field.heroes().any(|hero| has_orders_left(hero, &content));
    let hint = match hero {
        _ if partys_turn && selection.confirming_end => unused_actions(&field, &content),
        Some(hero) if partys_turn && !all_done => next_step(hero, &selection, &content),
        _ if partys_turn => "Everyone has acted. {Confirm}: end the turn.".into(),
        _ if playback.horde_is_unseen() => "The dead are moving. {Click}: hurry them.".into(),
        _ if field.phase == Phase::Live => "No enemy is alert any more.".into(),
        _ => "The battle is over.".into(),
    };
    widgets::hint(ctx, &hint, partys_turn && selection.confirming_end);
    let Some(hero) = hero.filter(|_| partys_turn) else {
        return Ok(());
    };
    widgets::button_row(ctx, Align2::CENTER_BOTTOM, |ui| {
        skills(ui, hero, &field, &content, &selection, &mut taps)
    });
    widgets::button_row(ctx, Align2::LEFT_BOTTOM, |ui| {
        for (label, does, action) in [
            ("Undo", "Take back the last move.", Action::Undo),
            ("All", "Take back every move that can be.", Action::UndoAll),
        ] {
            let undo = field.may_undo().map(|_| does.to_owned());
            let icon = if action == Action::Undo {
                "arrow_u_up_left"
            } else {
                "rewind"
            };
            Button::new(icon, label)
                .dimmed(undo.is_err())
                .tip(undo.unwrap_or_else(|why| why.to_string()))
                .tap(ui, action, &mut taps);
        }
    });
    widgets::button_row(ctx, Align2::RIGHT_BOTTOM, |ui| {
        let threat = "Hold the key to peek. Stripes: where enemies can strike next round. Plain violet: where sleepers would see you.";
        Button::new("eye", "Threat")
            .primary(selection.threat_held || selection.threat_pinned)
            .tip(threat)
            .tap(ui, Action::ShowThreat, &mut taps);
        Button::new("hourglass", "End turn")
            .primary(all_done || selection.confirming_end)
            .tip("The whole horde acts.")
            .tap(ui, Action::Confirm, &mut taps);
    });
    Ok(())
}

fn goal(ctx: &Context, level: &Level, field: &Battlefield, playback: &Playback, tokens: &[&Token]) {
    let enemies = || {
        tokens
            .iter()
            .filter(|token| token.side == Side::Enemy && token.health > 0)
    };
    let aim = match field.objective {
        Objective::DefeatAll => ("skull", format!("Defeat all: {} left", enemies().count())),
        Objective::Banners => (
            "flag",
            format!(
                "Cut down the banners: {} left",
                enemies().filter(|token| token.banner).count()
            ),
        ),
        Objective::Survive { rounds } => {
            ("shield", format!("Survive {}", counted(rounds, "round")))
        }
        Objective::Roam if field.is_at_peace || level.goal.is_empty() => {
            ("binoculars", "Look around".into())
        }
        Objective::Roam => ("scroll", level.goal.chars().take(48).collect()),
        Objective::ReachExit { .. } => ("door_open", "Bring everyone to the exit".into()),
    };
    let waves = field.waves_to_come() as u32;
    let coming = (waves > 0).then(|| ("warning", format!("{} to come", counted(waves, "wave"))));
    let clock = match (playback.is_live, field.combat, field.objective) {
        (false, ..) | (_, _, Objective::Survive { .. }) => {
            ("hourglass", format!("Round {}", playback.round))
        }
        (true, Combat::Turns, _) => ("footprints", "Exploring".into()),
        (true, Combat::Live, _) => ("lightning", "Real time".into()),
    };
    let facts: Vec<_> = [clock, aim].into_iter().chain(coming).collect();
    let briefing = Some(level.briefing.as_str())
        .filter(|briefing| !briefing.is_empty() && !playback.under_way);
    widgets::top_bar(ctx, &level.name, &facts, briefing);
}

fn skills(
    ui: &mut Ui,
    hero: &Unit,
    field: &Battlefield,
    content: &Content,
    selection: &Selection,
    taps: &mut Taps,
) {
    // Names are dropped where a hero knows more skills than the bar has room to spell out.
    let roomy = hero.skills.len() <= 4;
    for (known, index) in hero.skills.iter().zip(0..=u8::MAX) {
        let skill = hero.skill(content, &known.id);
        // In real time an order waits for its hero to recover.
        let usable = match field.phase {
            Phase::Live => field.has_ready(hero, &known.id),
            _ => field.may_use(content, hero, &known.id),
        };
        let note = match (usable, known.uses_left) {
            (Err(Refusal::CoolingDown(_) | Refusal::Recharging(_)), _) => {
                let wait = skill_text::time_until(known.ready_at, field);
                // Any longer, and the buttons would change their width as it counts down.
                Some(if field.phase == Phase::Live {
                    wait
                } else {
                    format!("in {wait}")
                })
            }
            (_, Some(uses)) => Some(format!("{uses} left")),
            _ => None,
        };
        Button::new(&skill.icon, if roomy { &skill.name } else { "" })
            .primary(selection.skill.as_ref() == Some(&known.id))
            .dimmed(usable.is_err())
            .note(note.filter(|_| roomy))
            .tip(skill_text::describe(
                &skill,
                content,
                field.phase == Phase::Live,
            ))
            .tap(ui, Action::Skill(index), taps);
    }
}
