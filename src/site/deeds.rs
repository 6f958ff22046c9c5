//! Triggers, and the deeds that they and dialogue do.

use std::collections::BTreeSet;

use super::uses::pupils;
use super::{Keeper, Stir};
use crate::content::{Deed, Gift, Trigger};
use crate::grid::Cell;
use crate::tactics::Verdict;

impl Keeper<'_> {
    /// At most one a step, and none during a talk, so that no talk cuts another short.
    pub(super) fn fire_triggers(&mut self) -> bool {
        let (site, level, field) = (&*self.site, self.level, &*self.rules.field);
        let is_due = |&(i, trigger): &(usize, &Trigger)| {
            let is_near = |at| {
                field
                    .heroes()
                    .any(|hero| field.grid.is_around(at, trigger.radius, hero.cell()))
            };
            !site.fired.contains(&i)
                && trigger.at.is_none_or(is_near)
                && site.holds(level, &trigger.when)
        };
        let due = level.triggers.iter().enumerate().find(is_due);
        let Some((i, trigger)) = due.filter(|_| site.talk.is_none()) else {
            return false;
        };
        self.site.fired.insert(i);
        self.rules.seal_moves();
        trigger.deeds.iter().for_each(|deed| self.carry_out(deed));
        true
    }

    pub(super) fn carry_out(&mut self, deed: &Deed) {
        let (level, flags) = (self.level, &mut self.site.story.flags);
        let placed_on = |cell: Cell| {
            level
                .things
                .iter()
                .position(|thing| thing.at == cell)
                .expect("validation finds what a deed names")
        };
        let is_over = self.rules.field.phase.is_over();
        match deed {
            Deed::Set(flag) => _ = flags.insert(flag.clone()),
            Deed::Clear(flag) => _ = flags.remove(flag),
            Deed::Unlock(flag) => self
                .stirs
                .extend(flags.insert(flag.clone()).then_some(Stir::RoadOpened)),
            Deed::Open(gate) => self.site.things[placed_on(*gate)].on = true,
            Deed::Walk { person, to } => self.site.things[placed_on(*person)].bound_for = Some(*to),
            Deed::Give(gift) => self.give(gift),
            Deed::Talk(line) => self.say(line, None),
            Deed::Fight(_) if is_over => {}
            Deed::Fight(enemies) if !enemies.is_empty() => self.rules.call_wave(enemies),
            Deed::Fight(_) => {
                let sleepers = self.rules.field.enemies().filter(|enemy| !enemy.alert);
                for leader in sleepers.map(|enemy| enemy.leader).collect::<BTreeSet<_>>() {
                    self.rules.wake_pack(leader, None);
                }
            }
            Deed::Win if self.rules.field.is_at_peace => {}
            Deed::Win => self.rules.end(Verdict::Victory),
        }
    }

    pub(super) fn give(&mut self, gift: &Gift) {
        match gift {
            &Gift::Points(points) => {
                self.site.story.points = self.site.story.points.saturating_add(points);
                self.stirs.push(Stir::Found { points });
            }
            Gift::Skill(skill) => {
                for unit in pupils(self.rules.field, skill, self.content) {
                    self.rules.field[unit].learn(skill, self.content);
                    self.stirs.push(Stir::Learnt {
                        unit,
                        skill: skill.clone(),
                    });
                }
            }
            Gift::Health => {
                let wounded = self
                    .rules
                    .field
                    .heroes()
                    .filter(|hero| hero.health < hero.max_health);
                for id in wounded.map(|hero| hero.id).collect::<Vec<_>>() {
                    self.rules.heal(id, u32::MAX);
                }
            }
        }
    }
}
