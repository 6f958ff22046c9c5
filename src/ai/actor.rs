//! Turns the horde's intents into orders, which go through the same check as the player's.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use bevy::prelude::*;

use super::Mind;
use super::approach::Approach;
use super::slots::Slot;
use crate::content::{Content, Intent, Rulebook, Side};
use crate::grid::{Cell, Cost};
use crate::step::Queue;
use crate::tactics::{BattleOrder, Battlefield, Outcome, Phase, Unit, UnitId, aim, apply};

type Member<'a> = (UnitId, Intent, Option<&'a Slot>);

pub(super) fn act(
    mut field: ResMut<Battlefield>,
    content: Res<Rulebook>,
    approach: Res<Approach>,
    mut outcomes: ResMut<Queue<Outcome>>,
    minds: Query<(&UnitId, &Mind, Option<&Slot>)>,
) {
    let mut horde: Vec<Member> = minds
        .iter()
        .map(|(&id, mind, slot)| (id, mind.intent, slot))
        .collect();
    horde.sort_unstable_by_key(|&(id, ..)| id);
    let mut actor = Actor {
        field: &mut field,
        content: &content,
        outcomes: &mut outcomes,
    };
    if actor.field.phase == Phase::HordeStrikes {
        actor.strike(&horde);
        actor.shoot(&horde);
    } else {
        horde.retain(|&(id, ..)| actor.field[id].may_move(&content).is_ok());
        actor.take_slots(&horde);
        actor.close_in(&horde, &approach);
    }
}

/// The use of a skill other than melee that `unit` could make now, on the nearest hero that it can.
pub(super) fn shot(field: &Battlefield, content: &Content, unit: &Unit) -> Option<BattleOrder> {
    let mut heroes: Vec<_> = field.heroes().collect();
    heroes.sort_by_key(|hero| hero.cell().distance_squared(unit.cell()));
    let ready = unit
        .skills
        .iter()
        .filter(|known| field.may_use(content, unit, &known.id).is_ok());
    ready
        .map(|known| unit.skill(content, &known.id))
        .filter(|skill| skill.melee_reach().is_none())
        .find_map(|skill| {
            let tells = |hero: &&&Unit| {
                aim(field, unit, &skill, hero.cell()).is_ok_and(|aimed| !aimed.targets.is_empty())
            };
            let hero = heroes.iter().find(tells)?;
            Some(BattleOrder::UseSkill {
                unit: unit.id,
                skill: skill.id.clone(),
                aim: hero.cell(),
            })
        })
}

struct Actor<'a> {
    field: &'a mut Battlefield,
    content: &'a Content,
    outcomes: &'a mut Queue<Outcome>,
}

impl Actor<'_> {
    /// An earlier blow can spoil a later one, by felling or moving its hero. That one is let go.
    fn obey(&mut self, order: &BattleOrder) -> bool {
        apply(self.field, self.content, Side::Enemy, order)
            .map(|outcomes| self.outcomes.extend(outcomes))
            .is_ok()
    }

    fn strike(&mut self, horde: &[Member]) {
        for &(unit, intent, slot) in horde {
            let (Intent::Attack, Some(slot)) = (intent, slot) else {
                continue;
            };
            let (aim, content) = (self.field[slot.hero].cell(), self.content);
            let mut melee = self.field[unit]
                .skills
                .clone()
                .into_iter()
                .filter(|known| content.skills[&known.id].melee_reach().is_some());
            melee.any(|known| {
                self.obey(&BattleOrder::UseSkill {
                    unit,
                    skill: known.id,
                    aim,
                })
            });
        }
    }

    /// Those nearest to the party shoot first.
    fn shoot(&mut self, horde: &[Member]) {
        let mut shooters: Vec<_> = horde
            .iter()
            .filter_map(|&(id, intent, _)| match intent {
                Intent::Shoot { most_in_pack } => Some((id, most_in_pack)),
                _ => None,
            })
            .collect();
        let field = &*self.field;
        shooters.sort_by_cached_key(|&(id, _)| {
            field
                .heroes()
                .map(|hero| hero.cell().distance_squared(field[id].cell()))
                .min()
        });
        let mut shots: BTreeMap<_, u32> = BTreeMap::new();
        for (id, most_in_pack) in shooters {
            let unit = &self.field[id];
            let taken = shots.entry((unit.leader, unit.kind.clone())).or_default();
            if *taken < most_in_pack
                && let Some(order) = shot(self.field, self.content, unit)
            {
                *taken += u32::from(self.obey(&order));
            }
        }
    }

    fn take_slots(&mut self, horde: &[Member]) {
        let going = horde
            .iter()
            .filter(|(_, intent, _)| *intent == Intent::GoToSlot);
        let mut holders: Vec<_> = going
            .filter_map(|&(id, _, slot)| Some((id, slot?.way.as_ref()?)))
            .collect();
        holders.sort_by_key(|(_, way)| way.turn);
        for (id, way) in holders {
            self.walk(id, |_, cell| way.costs.get(cell));
        }
    }

    fn close_in(&mut self, horde: &[Member], approach: &Approach) {
        let (field, content) = (&*self.field, self.content);
        let mut crowd: Vec<(UnitId, Cost)> = horde
            .iter()
            .filter_map(|&(id, intent, _)| match intent {
                Intent::ComeCloser => Some((id, Cost::ZERO)),
                Intent::KeepBack { cells } => Some((id, Cost(field.grid.rules().straight) * cells)),
                _ => None,
            })
            .collect();
        // Those who keep back take their places first. The rest go from the front, and so leave no gaps.
        crowd.sort_by_cached_key(|&(id, kept)| {
            (
                Reverse(kept),
                approach
                    .costs(&field[id], content)
                    .and_then(|costs| costs.get(field[id].cell())),
            )
        });
        for (id, kept) in crowd {
            let Some(costs) = approach.costs(&self.field[id], content) else {
                continue;
            };
            // One with no way to the party stays put, unless it can get out of a packmate's way.
            let stranded = costs.get(self.field[id].cell()).is_none();
            if stranded && !approach.is_in_the_way(&self.field[id], content, self.field[id].cell())
            {
                continue;
            }
            self.walk(id, |unit, cell| {
                let cost = if stranded { kept } else { costs.get(cell)? };
                Some((
                    approach.is_in_the_way(unit, content, cell),
                    kept.0.saturating_sub(cost.0),
                    cost,
                ))
            });
        }
    }

    /// To the least bad cell in range. Staying wins a tie, so a crowd comes to rest.
    fn walk<Badness: Ord>(&mut self, id: UnitId, badness: impl Fn(&Unit, Cell) -> Option<Badness>) {
        let unit = &self.field[id];
        // Walking would break a mark that it has yet to land.
        if badness(unit, unit.cell()).is_none()
            || self.field.marks.iter().any(|mark| mark.user == id)
        {
            return;
        }
        let cells = self.field.destinations(self.content, unit).into_iter();
        let best = cells
            .filter_map(|(cell, cost)| Some((badness(unit, cell)?, cost, cell)))
            .min();
        if let Some((.., cell)) = best.filter(|&(.., cell)| cell != unit.cell()) {
            self.obey(&BattleOrder::Move {
                unit: id,
                via: vec![cell],
            });
        }
    }
}
