//! Chooses which skill to use, and where to aim it. Trees ask whether there is a choice, and the
//! actor carries it out.

// No wildcard arms here, so that the compiler lists each place that a new variant needs.
#![warn(clippy::wildcard_enum_match_arm)]

use bevy::math::IVec2;

use crate::content::Movement;
use crate::content::{ActionEvent, Affects, Content, Id, Side, Skill};
use crate::grid::{Cell, disc, in_disc};
use crate::tactics::{BattleOrder, Battlefield, Unit, UnitId, targets_of};

/// How many of the nearest units a follower considers aiming at.
const AIMS_TRIED: usize = 12;
/// An enemy turns a skill other than melee on a barricade only from this near, so that archers come
/// up to it first and shoot over it.
const BARRICADE_RANGE: u32 = 2;
/// The damage that a follower gives up rather than hit an object that would react.
const KEG_PENALTY: i64 = 100;

/// Finds a skill other than melee that `unit` could use now, and aims it at the nearest foe in
/// range. `barricade` is the object that bars an enemy's way.
pub(super) fn ranged_attack(
    field: &Battlefield,
    content: &Content,
    unit: &Unit,
    barricade: Option<UnitId>,
) -> Option<BattleOrder> {
    let from_afar = |id: &&Id<Skill>| content.skills[id].melee_reach().is_none();
    let mut skills = unit.known_skills(content).iter().filter(from_afar);
    skills.find_map(|skill| use_on_nearest(field, content, unit, skill, barricade))
}

/// Finds a melee skill that an ally could use now, and aims it at the nearest foe in reach.
pub(super) fn melee_attack(
    field: &Battlefield,
    content: &Content,
    ally: &Unit,
) -> Option<BattleOrder> {
    let is_melee = |id: &&Id<Skill>| content.skills[id].melee_reach().is_some();
    let mut skills = ally.known_skills(content).iter().filter(is_melee);
    skills.find_map(|skill| use_on_nearest(field, content, ally, skill, None))
}

/// Aims the skill that a tree names: at the friend who needs it most if it is for friends, and
/// otherwise at the nearest foe.
pub(super) fn aim_skill(
    field: &Battlefield,
    content: &Content,
    unit: &Unit,
    id: &Id<Skill>,
    barricade: Option<UnitId>,
) -> Option<BattleOrder> {
    field.may_use(content, unit, id).ok()?;
    let skill = unit.skill(content, id);
    if skill.affects != Affects::Friends || !skill.targeting.needs_aim() {
        return use_on_nearest(field, content, unit, id, barricade);
    }
    let is_in_need = |friend: &&Unit| unit.befriends(friend) && gains_by(&skill, unit, friend);
    let mut friends: Vec<_> = units_near(field, unit, &skill).filter(is_in_need).collect();
    friends.sort_by_key(|friend| {
        (
            u64::from(friend.health) * 100 / u64::from(friend.max_health),
            friend.cell().distance_squared(unit.cell()),
            friend.id,
        )
    });
    friends.into_iter().find_map(|friend| {
        let aim = friend.part_facing(&field.grid, unit.cell());
        let targets = targets_of(field, unit, &skill, aim).ok()?;
        targets.contains(&friend.id).then(|| BattleOrder::UseSkill {
            unit: unit.id,
            skill: id.clone(),
            aim,
        })
    })
}

/// Whether a friend has wounds for the skill to heal, or lacks a status that it gives. A skill that
/// does neither suits any friend but its user.
fn gains_by(skill: &Skill, user: &Unit, friend: &Unit) -> bool {
    let helps = |event: &ActionEvent| {
        if let ActionEvent::Status { id, .. } = event {
            return Some(!friend.has_status(id));
        }
        matches!(event, ActionEvent::Heal { .. }).then_some(friend.health < friend.max_health)
    };
    skill
        .events()
        .filter_map(helps)
        .max()
        .unwrap_or(friend.id != user.id)
}

pub(super) fn use_on_nearest(
    field: &Battlefield,
    content: &Content,
    unit: &Unit,
    skill: &Id<Skill>,
    barricade: Option<UnitId>,
) -> Option<BattleOrder> {
    field.may_use(content, unit, skill).ok()?;
    let skill = unit.skill(content, skill);
    let mut foes: Vec<&Unit> = match unit.side {
        // An enemy may use melee only through a slot that it holds.
        Side::Enemy if skill.melee_reach().is_some() => return None,
        Side::Enemy => field.defenders().collect(),
        // An ally leaves it to the party to wake a sleeper.
        Side::Party | Side::Ally | Side::Object => units_near(field, unit, &skill)
            .filter(|other| other.side == Side::Enemy && (other.alert || unit.side == Side::Party))
            .collect(),
    };
    foes.sort_by_key(|foe| {
        (
            foe.is_immune(content),
            foe.cell().distance_squared(unit.cell()),
        )
    });
    let is_near = |object: &&Unit| {
        object.is_alive() && unit.sees(&field.grid, object.cell(), BARRICADE_RANGE)
    };
    foes.extend(barricade.map(|id| &field[id]).filter(is_near));
    let mut cells = foes
        .into_iter()
        .map(|foe| foe.part_facing(&field.grid, unit.cell()));
    let hits_someone =
        |&at: &Cell| targets_of(field, unit, &skill, at).is_ok_and(|targets| !targets.is_empty());
    Some(BattleOrder::UseSkill {
        unit: unit.id,
        skill: skill.id.clone(),
        aim: cells.find(hits_someone)?,
    })
}

/// Finds the skill and aim that do the most from where `hero` stands. It never wakes sleepers, and
/// leaves to the player every skill that moves a hero or changes the ground.
pub(crate) fn best_skill_use(
    field: &Battlefield,
    content: &Content,
    hero: &Unit,
) -> Option<BattleOrder> {
    let ready = hero
        .known_skills(content)
        .iter()
        .filter(|id| hero.side.is_with(Side::Party) && field.may_use(content, hero, id).is_ok());
    let is_drastic = |event: &ActionEvent| {
        event.movement().is_some()
            || event.terrain_change().is_some()
            || event.summoned_kind().is_some()
            || matches!(event, ActionEvent::ChangeHeight { .. })
    };
    let mut uses = Vec::new();
    for skill in ready.map(|id| hero.skill(content, id)) {
        // Limited uses last until the next camp, so outside a fight they are the player's to spend.
        let is_saved = skill.uses.is_some() && !field.is_anyone_alert();
        if is_saved || skill.events().any(is_drastic) {
            continue;
        }
        let mut near: Vec<_> = units_near(field, hero, &skill)
            .filter(|other| {
                other.alert
                    && other.side != Side::Object
                    && hero.befriends(other) == (skill.affects == Affects::Friends)
            })
            .collect();
        near.sort_by_key(|other| (!other.banner, other.cell().distance_squared(hero.cell())));
        for at in near
            .into_iter()
            .take(AIMS_TRIED)
            .map(|other| other.part_facing(&field.grid, hero.cell()))
        {
            let targets = targets_of(field, hero, &skill, at).unwrap_or_default();
            let score: i64 = targets
                .iter()
                .map(|&id| score(field, content, &skill, &skill.sequence, &field[id]))
                .sum();
            // Between two uses of equal value, the skill with the shorter cooldown wins.
            uses.push(((-score, skill.cooldown), skill.id.clone(), at));
        }
    }
    let ((loss, _), skill, aim) = uses.into_iter().min_by_key(|&(rank, ..)| rank)?;
    (loss < 0).then_some(BattleOrder::UseSkill {
        unit: hero.id,
        skill,
        aim,
    })
}

/// Whether a hero's action could do some good in this turn, from where it stands or after a move.
pub(crate) fn has_a_useful_action(field: &Battlefield, content: &Content, hero: &Unit) -> bool {
    let ready: Vec<_> = hero
        .usable_skills(content)
        .filter(|skill| field.may_use(content, hero, &skill.id).is_ok())
        .collect();
    // A follower would leave a charge, a leap, a keg or a sleeper alone, but the player may not.
    let has_a_target = |skill: &Skill| {
        let moves = hero
            .may_move(content)
            .map_or(0, |()| u32::from(hero.moves_left));
        let reach = skill.targeting.extent() + moves * hero.current_speed(content);
        let is_worth_it = |unit: &&Unit| {
            in_disc(unit.part_nearest(hero.cell()) - hero.cell(), reach + 1)
                && !unit.is_immune(content)
                && (unit.side == Side::Enemy || unit.reactions(content).next().is_some())
        };
        let mut near: Vec<_> = field
            .enemies()
            .chain(field.objects())
            .filter(is_worth_it)
            .collect();
        near.sort_by_key(|unit| unit.cell().distance_squared(hero.cell()));
        near.into_iter()
            .take(AIMS_TRIED)
            .any(|unit| match skill.moves_by(Movement::Leap) {
                true => unit.sees(&field.grid, hero.cell(), reach),
                false => field
                    .approach(content, hero, skill, unit, IVec2::ZERO)
                    .is_some(),
            })
    };
    ready
        .iter()
        .filter(|skill| skill.does_harm(content))
        .any(|skill| has_a_target(skill))
        || best_skill_use(field, content, hero).is_some()
}

fn units_near<'a>(
    field: &'a Battlefield,
    user: &Unit,
    skill: &Skill,
) -> impl Iterator<Item = &'a Unit> + use<'a> {
    disc(user.cell(), skill.targeting.extent()).filter_map(|cell| field.unit_at(cell))
}

/// Scores what a skill's `events` do to `target`, as their value to the party in points of damage.
fn score(
    field: &Battlefield,
    content: &Content,
    skill: &Skill,
    events: &[ActionEvent],
    target: &Unit,
) -> i64 {
    let is_pressed = || {
        field
            .enemies()
            .any(|foe| foe.alert && in_disc(foe.cell() - target.cell(), 2))
    };
    let is_foe = target.side == Side::Enemy;
    let of_event = |event: &ActionEvent| match *event {
        ActionEvent::Only(whom, ref events)
            if (whom == Affects::Friends) == target.side.is_with(Side::Party) =>
        {
            score(field, content, skill, events, target)
        }
        ActionEvent::Damage { .. } if target.is_immune(content) => 0,
        // What a keg would set off is for the player to weigh.
        ActionEvent::Damage { .. } if target.side == Side::Object => {
            if target.reactions(content).next().is_some() {
                -KEG_PENALTY
            } else {
                -1
            }
        }
        ActionEvent::Damage { amount } if is_foe => {
            i64::from(target.health.min(amount)) * if target.banner { 3 } else { 1 }
        }
        ActionEvent::Damage { amount } => -2 * i64::from(amount),
        ActionEvent::Heal { amount } if !is_foe && target.health * 2 < target.max_health => {
            i64::from(amount)
        }
        ActionEvent::Status { .. } | ActionEvent::Knock { .. } if is_foe => 1,
        ActionEvent::Status { .. } if skill.affects == Affects::Friends && is_pressed() => 3,
        ActionEvent::Heal { .. }
        | ActionEvent::Status { .. }
        | ActionEvent::Knock { .. }
        | ActionEvent::Dash
        | ActionEvent::Leap
        | ActionEvent::Lift
        | ActionEvent::Summon { .. }
        | ActionEvent::ChangeTerrain { .. }
        | ActionEvent::Trail { .. }
        | ActionEvent::Kindle
        | ActionEvent::Projectile(_)
        | ActionEvent::Animate(_)
        | ActionEvent::Sound(_)
        | ActionEvent::Particles(_)
        | ActionEvent::Shake(_)
        | ActionEvent::Swap
        | ActionEvent::Place { .. }
        | ActionEvent::ChangeHeight { .. }
        | ActionEvent::Only(..)
        | ActionEvent::Wait(_) => 0,
    };
    events.iter().map(of_event).sum()
}
