//! Triggers, and the script actions that they and dialogue run.

use std::collections::BTreeSet;

use super::interact::heroes_who_can_learn;
use super::{SiteOutcome, SiteResolver};
use crate::content::{Reward, ScriptAction, Trigger};
use crate::grid::Cell;
use crate::tactics::Verdict;

impl SiteResolver<'_> {
    /// Fires the first trigger that is due. At most one fires in a step, and none during dialogue,
    /// so that no dialogue cuts another short.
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
        self.rules.lock_undo();
        trigger
            .deeds
            .iter()
            .for_each(|action| self.run_action(action));
        true
    }

    pub(super) fn run_action(&mut self, action: &ScriptAction) {
        let (level, flags) = (self.level, &mut self.site.story.flags);
        let placed_on = |cell: Cell| {
            level
                .things
                .iter()
                .position(|thing| thing.at == cell)
                .expect("validation finds what a deed names")
        };
        let is_over = self.rules.field.phase.is_over();
        match action {
            ScriptAction::Set(flag) => _ = flags.insert(flag.clone()),
            ScriptAction::Clear(flag) => _ = flags.remove(flag),
            ScriptAction::Unlock(flag) => self.site_outcomes.extend(
                flags
                    .insert(flag.clone())
                    .then_some(SiteOutcome::RoadOpened),
            ),
            ScriptAction::Open(gate) => self.site.things[placed_on(*gate)].on = true,
            ScriptAction::Walk { person, to } => {
                self.site.things[placed_on(*person)].destination = Some(*to)
            }
            ScriptAction::Give(reward) => self.give_reward(reward),
            ScriptAction::Talk(line) => self.start_line(line, None),
            ScriptAction::Fight(_) if is_over => {}
            ScriptAction::Fight(enemies) if !enemies.is_empty() => self.rules.call_wave(enemies),
            ScriptAction::Fight(_) => {
                let sleepers = self.rules.field.enemies().filter(|enemy| !enemy.alert);
                for leader in sleepers.map(|enemy| enemy.leader).collect::<BTreeSet<_>>() {
                    self.rules.wake_pack(leader, None);
                }
            }
            ScriptAction::Win if self.rules.field.is_at_peace => {}
            ScriptAction::Win => self.rules.end(Verdict::Victory),
        }
    }

    pub(super) fn give_reward(&mut self, reward: &Reward) {
        match reward {
            &Reward::Points(points) => {
                self.site.story.points = self.site.story.points.saturating_add(points);
                self.site_outcomes.push(SiteOutcome::Found { points });
            }
            Reward::Skill(skill) => {
                for unit in heroes_who_can_learn(self.rules.field, skill, self.content) {
                    self.rules.field[unit].learn(skill, self.content);
                    self.site_outcomes.push(SiteOutcome::Learnt {
                        unit,
                        skill: skill.clone(),
                    });
                }
            }
            Reward::Health => {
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
