//! Input in turns: clicks and keys become moves, skills, undos and the end of the turn.

use bevy::prelude::*;
use leafwing_input_manager::prelude::ActionState;

use super::plan::{ClickResult, Planner};
use super::selection::{Ending, carded_units, next_hero};
use super::skill_keys::skill_on_key;
use crate::campaign::{ActiveScenario, Order};
use crate::client::battle::hud::hints::end_turn_warning;
use crate::client::battle::hud::result::order_after;
use crate::client::battle::{Forecasts, Plan, Playback, Selection, cell_ground};
use crate::client::camera::CameraRig;
use crate::client::input::{Action, Taps};
use crate::client::state::FastForward;
use crate::client::widgets::Notice;
use crate::content::{Content, GameContent, Side};
use crate::site::{CurrentLevel, Site};
use crate::step::Queue;
use crate::tactics::{BattleOrder, Battlefield, Phase, Refusal};

const END_TURN: Order = Order::Battle(BattleOrder::EndTurn);

pub(crate) fn handle_turn_input(
    mut taps: ResMut<Taps>,
    (field, content): (Res<Battlefield>, Res<GameContent>),
    (plan, playback): (Res<Plan>, Res<Playback>),
    (site, level, active): (Option<Res<Site>>, Res<CurrentLevel>, Res<ActiveScenario>),
    mut selection: ResMut<Selection>,
    mut orders: ResMut<Queue<Order>>,
    (mut notice, mut fast_forward): (ResMut<Notice>, ResMut<FastForward>),
    actions: Single<&ActionState<Action>>,
    mut rig: Single<&mut CameraRig>,
) {
    if let Some(verdict) = playback.verdict.filter(|_| playback.is_idle()) {
        if taps.take(Action::Confirm) && orders.is_empty() {
            let reward = site.and_then(|site| site.unclaimed_reward(&level, &field, &content));
            orders.push_back(order_after(
                verdict,
                &field,
                &active.scenario,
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
    if field.phase != Phase::Party || orders.contains(&END_TURN) || playback.horde_is_unseen() {
        if taps.take(Action::Click) || taps.take(Action::Confirm) || taps.take(Action::StopOrGo) {
            fast_forward.0 = true;
        }
        return;
    }

    let modified = actions.pressed(&Action::Modify);
    for action in taps.peek() {
        let (mut chosen, mut given) = (None, Vec::new());
        match (action, &plan.click) {
            (Action::Click, ClickResult::Select(hero)) => chosen = Some(*hero),
            (Action::Click, &ClickResult::Use(order)) => orders.push_back(Order::Site(order)),
            (Action::Click, ClickResult::Refused(refusal)) => notice.warn(refusal),
            (Action::Click, ClickResult::Orders(planned)) => match &planned[..] {
                [BattleOrder::Move { via, .. }] if modified => selection.waypoints = via.clone(),
                [BattleOrder::Deploy { unit, .. }] => {
                    (given, chosen) = (planned.clone(), field.hero_after(*unit))
                }
                _ => given = planned.clone(),
            },
            (Action::Hero(card), _) => match use_on_card(card, &selection, &field, &content) {
                None => chosen = carded_units(&field).nth(card.into()).map(|unit| unit.id),
                Some(Ok(planned)) => given = planned,
                Some(Err(refusal)) => notice.warn(refusal),
            },
            (Action::NextHero, _) => chosen = next_hero(&field, &content, selection.hero),
            (Action::NextSkill | Action::Skill(_), _) if field.is_deploying() => {
                notice.tell("Deploy first. {Confirm}: begin the fight")
            }
            (Action::NextSkill, _) => selection.pick_next_skill(&field, &content, |hero, skill| {
                field.may_use(&content, hero, skill).is_ok()
            }),
            (Action::Skill(key), _) => {
                if let Err(refusal) = pick_skill(&mut selection, &field, &content, key) {
                    notice.warn(refusal);
                }
            }
            (Action::ShowThreat, _) => selection.threat_pinned ^= true,
            (Action::Cancel | Action::Escape, _) if !selection.waypoints.is_empty() => {
                selection.waypoints.pop();
            }
            (Action::Cancel | Action::Escape, _)
                if selection.skill.is_some() || selection.ending != Ending::No =>
            {
                selection.cancel()
            }
            (Action::Undo | Action::UndoAll, _) => {
                chosen = field.may_undo().ok().map(|(hero, _)| hero);
                given.push(if modified || action == Action::UndoAll {
                    BattleOrder::UndoAll
                } else {
                    BattleOrder::Undo
                });
            }
            (Action::Rewind, _) => orders.push_back(Order::RewindTurn),
            (Action::Confirm, _) if field.is_deploying() => {
                chosen = field.heroes().next().map(|hero| hero.id);
                given.push(BattleOrder::EndDeployment);
            }

            (Action::Confirm, _) if selection.ending == Ending::No => {
                selection.cancel();
                selection.ending = Ending::Asked;
            }
            (Action::Confirm, _) => given.push(BattleOrder::EndTurn),
            _ => continue,
        }
        taps.take(action);
        if !given.is_empty() {
            orders.extend(given.into_iter().map(Order::Battle));
            selection.cancel();
        }
        if let Some(unit) = chosen
            .and_then(|id| field.get(id))
            .filter(|unit| unit.is_alive())
        {
            rig.keep_in_view(cell_ground(&field.grid, unit.cell()));
            if unit.side == Side::Party {
                selection.hero = Some(unit.id);
                selection.cancel();
            }
        }
    }
}

/// Ends the turn that the player has asked to end, or else says why that may be a mistake.
pub(crate) fn end_turn_or_warn(
    (field, content, forecasts): (Res<Battlefield>, Res<GameContent>, Res<Forecasts>),
    (mut selection, mut orders): (ResMut<Selection>, ResMut<Queue<Order>>),
) {
    if let (Ending::Asked, Some(forecast)) = (&selection.ending, &forecasts.as_it_stands) {
        let warning = end_turn_warning(&field, &content, forecast);
        orders.extend(warning.is_none().then_some(END_TURN));
        selection.ending = warning.map_or(Ending::No, Ending::Warned);
    }
}

/// Returns the orders that use the picked skill on the unit of a card, if it is a skill for friends.
fn use_on_card(
    card: u8,
    selection: &Selection,
    field: &Battlefield,
    content: &Content,
) -> Option<Result<Vec<BattleOrder>, Refusal>> {
    let (hero, target) = (
        &field[selection.hero?],
        carded_units(field).nth(card.into())?,
    );
    let skill = hero.skill(content, selection.skill.as_ref()?);
    let planner = Planner {
        field,
        content,
        hero,
        selection,
    };
    (skill.may_be_aimed_at_friends() && target.is_alive())
        .then(|| planner.use_on(&skill, target.cell()))
}

/// Picking the skill that is already picked puts it away.
fn pick_skill(
    selection: &mut Selection,
    field: &Battlefield,
    content: &Content,
    key: u8,
) -> Result<(), Refusal> {
    let hero = &field[selection.hero.ok_or(Refusal::NotYours)?];
    let skill = skill_on_key(hero, key, content).ok_or(Refusal::UnknownSkill)?;
    field.may_use(content, hero, skill)?;
    let was_picked = selection.skill.as_ref() == Some(skill);
    selection.cancel();
    selection.skill = (!was_picked).then(|| skill.clone());
    Ok(())
}
