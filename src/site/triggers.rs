//! Triggers, and the script actions that they and dialogue run.

use std::collections::BTreeSet;

use bevy::platform::collections::HashMap;

use super::interact::heroes_who_can_learn;
use super::{SiteOutcome, SiteResolver};
use crate::content::{Level, Reward, ScriptAction, Side};
use crate::grid::Cell;
use crate::tactics::{UnitId, Verdict};

impl Level {
    /// Returns the index of the thing that a deed names by its cell.
    pub(super) fn thing_on(&self, cell: Cell) -> usize {
        let index = self.things.iter().position(|thing| thing.at == cell);
        index.expect("validation finds what a deed names")
    }
}

impl SiteResolver<'_> {
    /// Handles the cells that units have crossed without stopping, in order. Each presses its plate
    /// for an instant, and a hero fires the triggers there. Returns whether any fired.
    pub(super) fn pass_over_cells(&mut self) -> bool {
        let field = &*self.rules.field;
        if self.level.triggers.is_empty() || field.entered.is_empty() {
            return false;
        }
        let plates: HashMap<Cell, usize> = self
            .level
            .plates()
            .map(|(i, plate)| (plate.at, i))
            .collect();
        let visit = |&(id, cell): &(UnitId, Cell)| {
            let unit = &field[id];
            let under = cell
                .footprint(unit.mover.size)
                .filter(|_| !unit.mover.flies);
            let pressed: Vec<usize> = under
                .filter_map(|part| plates.get(&part).copied())
                .collect();
            let hero = (unit.side == Side::Party).then_some(cell);
            (unit.cell() != cell && (hero.is_some() || !pressed.is_empty()))
                .then_some((hero, pressed))
        };
        let visits: Vec<_> = field.entered.iter().filter_map(visit).collect();

        let mut has_fired = false;
        for (hero, mut pressed) in visits {
            pressed.retain(|&plate| !std::mem::replace(&mut self.site.things[plate].on, true));
            while self.fire_trigger(hero.as_slice()) {
                has_fired = true;
            }
            for plate in pressed {
                self.site.things[plate].on = false;
            }
        }
        has_fired
    }

    /// Fires the first trigger that is due with heroes on `cells`, and returns whether there was
    /// one. None fires during dialogue, so that no dialogue cuts another short, but it stays due.
    pub(super) fn fire_trigger(&mut self, cells: &[Cell]) -> bool {
        let (site, level, field) = (&*self.site, self.level, &*self.rules.field);
        if field.phase.is_over() {
            return false;
        }
        let is_due = |i: &usize| {
            let trigger = &level.triggers[*i];
            let is_near = |at| {
                cells
                    .iter()
                    .any(|&cell| field.grid.is_around(at, trigger.radius, cell))
            };
            !site.fired.contains(i)
                && (site.due.contains(i) || trigger.at.is_none_or(is_near))
                && site.holds(level, &trigger.when)
        };
        self.site.due = (0..level.triggers.len()).filter(is_due).collect();
        if self.site.talk.is_some() {
            if !self.site.due.is_empty() {
                self.rules.lock_undo();
            }
            return false;
        }
        let Some(i) = self.site.due.pop_first() else {
            return false;
        };
        self.site.fired.insert(i);
        self.rules.lock_undo();
        level.triggers[i]
            .deeds
            .iter()
            .for_each(|action| self.run_action(action));
        true
    }

    pub(super) fn run_action(&mut self, action: &ScriptAction) {
        let (level, flags) = (self.level, &mut self.site.story.flags);

        let is_over = self.rules.field.phase.is_over();
        match action {
            ScriptAction::Set(flag) => _ = flags.insert(flag.clone()),
            ScriptAction::Clear(flag) => _ = flags.remove(flag),
            ScriptAction::Unlock(flag) => self.site_outcomes.extend(
                flags
                    .insert(flag.clone())
                    .then_some(SiteOutcome::RoadOpened),
            ),
            ScriptAction::Open(gate) => self.site.things[level.thing_on(*gate)].on = true,
            ScriptAction::Walk { person, to } => {
                self.site.things[level.thing_on(*person)].destination = Some(*to)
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
