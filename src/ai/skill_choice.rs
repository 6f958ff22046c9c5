//! Chooses which skill to use, and where to aim it. Trees ask whether there is a choice, and the
//! actor carries it out.

// No wildcard arms here, so that the compiler lists each place that a new variant needs.
#![warn(clippy::wildcard_enum_match_arm)]

use crate::content::{ActionEvent, Affects, Content, Id, Side, Skill};
use crate::grid::{Cell, disc, in_disc};
use crate::tactics::{BattleOrder, Battlefield, Unit, targets_of};

/// How many of the nearest units a follower considers aiming at.
const AIMS_TRIED: usize = 12;

/// Finds a skill other than melee that `unit` could use now, and aims it at the nearest foe in
/// range.
pub(super) fn ranged_attack(
    field: &Battlefield,
    content: &Content,
    unit: &Unit,
) -> Option<BattleOrder> {
    let from_afar = |id: &&Id<Skill>| content.skills[id].melee_reach().is_none();
    let mut skills = unit.skills.iter().map(|known| &known.id).filter(from_afar);
    skills.find_map(|skill| use_on_nearest(field, content, unit, skill))
}

pub(super) fn use_on_nearest(
    field: &Battlefield,
    content: &Content,
    unit: &Unit,
    skill: &Id<Skill>,
) -> Option<BattleOrder> {
    field.may_use(content, unit, skill).ok()?;
    let skill = unit.skill(content, skill);
    let mut foes: Vec<&Unit> = match unit.side {
        // An enemy may use melee only through a slot that it holds.
        Side::Enemy if skill.melee_reach().is_some() => return None,
        Side::Enemy => field.heroes().collect(),
        Side::Party => units_near(field, unit, &skill)
            .filter(|other| other.side == Side::Enemy)
            .collect(),
    };
    foes.sort_by_key(|foe| foe.cell().distance_squared(unit.cell()));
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
    let ready = hero.skills.iter().filter(|known| {
        hero.side == Side::Party && field.may_use(content, hero, &known.id).is_ok()
    });
    let is_drastic = |event: &ActionEvent| {
        event.movement().is_some()
            || event.terrain_change().is_some()
            || event.summoned_kind().is_some()
    };
    let mut uses = Vec::new();
    for skill in ready.map(|known| hero.skill(content, &known.id)) {
        // Limited uses last until the next camp, so outside a fight they are the player's to spend.
        let is_saved = skill.uses.is_some() && !field.is_anyone_alert();
        if is_saved || skill.sequence.iter().any(is_drastic) {
            continue;
        }
        let mut near: Vec<_> = units_near(field, hero, &skill)
            .filter(|other| {
                other.alert && (other.side == hero.side) == (skill.affects == Affects::Friends)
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
                .map(|&id| score(field, &skill, &field[id]))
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

fn units_near<'a>(
    field: &'a Battlefield,
    user: &Unit,
    skill: &Skill,
) -> impl Iterator<Item = &'a Unit> + use<'a> {
    disc(user.cell(), skill.targeting.extent()).filter_map(|cell| field.unit_at(cell))
}

/// Scores what `skill` does to `target`, as its value to the party in points of damage.
fn score(field: &Battlefield, skill: &Skill, target: &Unit) -> i64 {
    let is_pressed = || {
        field
            .enemies()
            .any(|foe| foe.alert && in_disc(foe.cell() - target.cell(), 2))
    };
    let is_foe = target.side == Side::Enemy;
    let of_event = |event: &ActionEvent| match *event {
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
        | ActionEvent::Wait(_) => 0,
    };
    skill.sequence.iter().map(of_event).sum()
}
