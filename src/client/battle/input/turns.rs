//! Input in turns: clicks and keys become moves, skills, undos and the end of the turn.

use bevy::prelude::*;
use leafwing_input_manager::prelude::ActionState;

use super::plan::{ClickResult, Plan};
use super::selection::{Selection, next_hero};
use crate::campaign::Order;
use crate::client::battle::Playback;
use crate::client::battle::scene::land::cell_ground;
use crate::client::camera::CameraRig;
use crate::client::input::{Action, Taps};
use crate::client::state::FastForward;
use crate::client::widgets::Notice;
use crate::content::{Content, GameContent};
use crate::site::{CurrentLevel, Site};
use crate::step::Queue;
use crate::tactics::{BattleOrder, Battlefield, Phase, Refusal, UnitId};

pub(crate) fn handle_turn_input(
    mut taps: ResMut<Taps>,
    (field, content): (Res<Battlefield>, Res<GameContent>),
    (plan, playback): (Res<Plan>, Res<Playback>),
    (site, level): (Option<Res<Site>>, Res<CurrentLevel>),
    mut selection: ResMut<Selection>,
    mut orders: ResMut<Queue<Order>>,
    (mut notice, mut fast_forward): (ResMut<Notice>, ResMut<FastForward>),
    actions: Single<&ActionState<Action>>,
    mut rig: Single<&mut CameraRig>,
) {
    if let Some(verdict) = playback.verdict.filter(|_| playback.is_idle()) {
        if taps.take(Action::Confirm) && orders.is_empty() {
            let reward = site.and_then(|site| site.unclaimed_reward(&level, &field, &content));
            orders.push_back(crate::client::battle::hud::result::order_after(
                verdict,
                &field,
                reward.is_some(),
            ));
        }
        return;
    }
    if playback.is_live {
        return;
    }
    // An order given while a hero is still moving is taken, and shown next. One given before the
    // horde has been seen to act would be blind, so it only hurries the horde along.
    let turn_is_ending = orders.contains(&Order::Battle(BattleOrder::EndTurn));
    if field.phase != Phase::Party || turn_is_ending || playback.horde_is_unseen() {
        if taps.take(Action::Click) || taps.take(Action::Confirm) || taps.take(Action::StopOrGo) {
            fast_forward.0 = true;
        }
        return;
    }

    let modified = actions.pressed(&Action::Modify);
    for action in taps.peek() {
        let (mut chosen, mut order) = (None, None);
        match (action, &plan.click) {
            (Action::Click, ClickResult::Select(hero)) => chosen = Some(*hero),
            (Action::Click, &ClickResult::Use(order)) => orders.push_back(Order::Site(order)),
            (Action::Click, ClickResult::Refused(refusal)) => notice.warn(refusal),
            (Action::Click, ClickResult::Order(BattleOrder::Move { via, .. })) if modified => {
                selection.waypoints = via.clone()
            }
            (Action::Click, ClickResult::Order(planned)) => order = Some(planned.clone()),
            (Action::Hero(index), _) => chosen = Some(UnitId(index.into())),
            (Action::NextHero, _) => chosen = next_hero(&field, &content, selection.hero),
            (Action::NextSkill, _) => selection.pick_next_skill(&field, |hero, skill| {
                field.may_use(&content, hero, skill).is_ok()
            }),
            (Action::Skill(index), _) => {
                if let Err(refusal) = pick_skill(&mut selection, &field, &content, index) {
                    notice.warn(refusal);
                }
            }
            (Action::ShowThreat, _) => selection.threat_pinned ^= true,
            (Action::Cancel | Action::Escape, _) if !selection.waypoints.is_empty() => {
                selection.waypoints.pop();
            }
            (Action::Cancel | Action::Escape, _)
                if selection.skill.is_some() || selection.confirming_end =>
            {
                selection.cancel()
            }
            (Action::Undo | Action::UndoAll, _) => {
                chosen = field.may_undo().ok().map(|(hero, _)| hero);
                order = Some(if modified || action == Action::UndoAll {
                    BattleOrder::UndoAll
                } else {
                    BattleOrder::Undo
                });
            }
            (Action::Confirm, _)
                if !selection.confirming_end
                    && field.heroes().any(|hero| hero.may_act(&content).is_ok()) =>
            {
                selection.cancel();
                selection.confirming_end = true;
            }
            (Action::Confirm, _) => order = Some(BattleOrder::EndTurn),
            _ => continue,
        }
        taps.take(action);
        if let Some(order) = order {
            orders.push_back(Order::Battle(order));
            selection.cancel();
        }
        if let Some(hero) = chosen
            .and_then(|id| field.get(id))
            .filter(|hero| hero.is_alive())
        {
            rig.keep_in_view(cell_ground(&field.grid, hero.cell()));
            selection.hero = Some(hero.id);
            selection.cancel();
        }
    }
}

/// Picking the skill that is already picked puts it away.
fn pick_skill(
    selection: &mut Selection,
    field: &Battlefield,
    content: &Content,
    index: u8,
) -> Result<(), Refusal> {
    let hero = &field[selection.hero.ok_or(Refusal::NotYours)?];
    let skill = &hero
        .skills
        .get(usize::from(index))
        .ok_or(Refusal::UnknownSkill)?
        .id;
    field.may_use(content, hero, skill)?;
    let was_picked = selection.skill.as_ref() == Some(skill);
    selection.cancel();
    selection.skill = (!was_picked).then(|| skill.clone());
    Ok(())
}
