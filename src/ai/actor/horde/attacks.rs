//! The horde's skills: melee from the slots, and then all that is thrown, shot or cast.

use std::collections::BTreeMap;

use crate::ai::actor::{ActingUnit, Actor};
use crate::ai::skill_choice::{aim_skill, ranged_attack};
use crate::ai::slots::Slot;
use crate::content::Intent;
use crate::tactics::{BattleOrder, UnitId};

impl Actor<'_> {
    pub(in crate::ai::actor) fn horde_attacks(&mut self, horde: &[ActingUnit]) {
        for member in horde {
            match (member.intent, member.slot) {
                (Intent::Attack, Some(slot)) => self.melee_attack(member.id, slot),
                (Intent::Use(skill), _) => {
                    let unit = &self.field[member.id];
                    let order = aim_skill(
                        self.field,
                        self.content,
                        unit,
                        skill,
                        self.flow_field.barricade_of(unit),
                    );
                    if let Some(order) = order {
                        self.apply_order(member.id, &order);
                    }
                }
                _ => {}
            }
        }
        self.shoot(horde);
    }

    fn melee_attack(&mut self, id: UnitId, slot: &Slot) {
        let (unit, aim) = (&self.field[id], self.field[slot.target].cell());
        if unit.has_acted || !unit.is_on_its_cell() || unit.cell() != slot.cell {
            return;
        }
        for skill in unit.known_skills(self.content).to_vec() {
            if self.content.skills[&skill].melee_reach().is_some()
                && self.apply_order(
                    id,
                    &BattleOrder::UseSkill {
                        unit: id,
                        skill,
                        aim,
                    },
                )
            {
                return;
            }
        }
    }

    /// Fires the horde's ranged skills. The enemies nearest to the party shoot first.
    fn shoot(&mut self, horde: &[ActingUnit]) {
        let field = &*self.field;
        let mut shooters: Vec<_> = horde
            .iter()
            .filter_map(|member| match *member.intent {
                Intent::Shoot { most_in_pack } => Some((member.id, most_in_pack)),
                _ => None,
            })
            .collect();
        if shooters.is_empty() {
            return;
        }
        shooters.sort_by_cached_key(|&(id, _)| {
            let heroes = field.defenders();
            heroes
                .map(|hero| hero.cell().distance_squared(field[id].cell()))
                .min()
        });
        // On the live clock a round's shots are spread over its ticks, and the earlier ones count.
        let mut shots: BTreeMap<_, u32> = BTreeMap::new();
        let earlier = horde.iter().filter(|member| member.slot.is_none());
        for unit in earlier
            .map(|member| &field[member.id])
            .filter(|unit| unit.has_acted)
        {
            *shots.entry((unit.leader, unit.kind.clone())).or_default() += 1;
        }
        for (id, most_in_pack) in shooters {
            let unit = &self.field[id];
            let taken = shots.entry((unit.leader, unit.kind.clone())).or_default();
            if *taken < most_in_pack
                && let Some(order) = ranged_attack(
                    self.field,
                    self.content,
                    unit,
                    self.flow_field.barricade_of(unit),
                )
            {
                *taken += u32::from(self.apply_order(id, &order));
            }
        }
    }
}
