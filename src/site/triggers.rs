//! The triggers that wait for a flag or a hero, and the script actions that change the story or the
//! site.

use std::collections::BTreeSet;

use bevy::platform::collections::HashMap;

use super::interact::heroes_who_can_learn;
use super::{SiteOutcome, SiteResolver};
use crate::content::{Level, Relic, RelicHolder, Reward, ScriptAction, Side};
use crate::grid::Cell;
use crate::tactics::{Decider, UnitId};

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
            trigger.on.is_none()
                && !site.fired.contains(i)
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
        self.run_actions(&level.triggers[i].deeds, Decider::Trigger(i));
        true
    }

    pub(super) fn run_actions(&mut self, actions: &[ScriptAction], decider: Decider) {
        self.rules.run_actions(actions, decider);
        for action in std::mem::take(&mut self.rules.field.site_actions) {
            self.run_site_action(&action);
        }
    }

    /// Runs the actions that the battle's own triggers and objectives have left to the site, and
    /// returns whether there were any. Their lines wait until no dialogue is open.
    pub(super) fn take_up_script(&mut self) -> bool {
        let actions = std::mem::take(&mut self.rules.field.site_actions);
        for action in &actions {
            match action.first_line() {
                Some(line) => self.site.waiting_lines.push_back(line.clone()),
                None => self.run_site_action(action),
            }
        }
        let waiting = self.site.waiting_lines.len();
        while self.site.talk.is_none()
            && let Some(line) = self.site.waiting_lines.pop_front()
        {
            self.start_line(&line, None);
        }
        !actions.is_empty() || self.site.waiting_lines.len() < waiting
    }

    /// Tells the battle which flags hold, and returns whether that has changed.
    pub(super) fn share_flags(&mut self) -> bool {
        let flags: BTreeSet<_> = self.site.flags_held(self.level).cloned().collect();
        let has_changed = self.rules.field.flags != flags;
        self.rules.field.flags = flags;
        has_changed
    }

    fn run_site_action(&mut self, action: &ScriptAction) {
        let (level, flags) = (self.level, &mut self.site.story.flags);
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
                if let Some(id) = self
                    .rules
                    .field
                    .body_of(level.thing_on(*person))
                    .map(|body| body.id)
                {
                    self.rules.field[id].send_to(*to);
                }
            }
            ScriptAction::Talk(line) => self.start_line(line, None),
            &ScriptAction::Give(Reward::Points(points)) => {
                self.site.story.points = self.site.story.points.saturating_add(points);
                self.site_outcomes.push(SiteOutcome::Found { points });
            }
            ScriptAction::Give(Reward::Skill(skill)) => {
                for unit in heroes_who_can_learn(self.rules.field, skill, self.content) {
                    self.rules.field[unit].learn(skill, self.content);
                    self.site_outcomes.push(SiteOutcome::Learnt {
                        unit,
                        skill: skill.clone(),
                    });
                }
            }
            ScriptAction::Give(Reward::Relic(relic)) => {
                self.give_relic(&self.content.relics[relic])
            }
            // The battle has done these itself.
            ScriptAction::Give(Reward::Health)
            | ScriptAction::Fight(_)
            | ScriptAction::Win
            | ScriptAction::Lose
            | ScriptAction::Damage { .. }
            | ScriptAction::Status { .. }
            | ScriptAction::Cure { .. }
            | ScriptAction::Send { .. } => {}
        }
    }

    /// Gives a relic. A guest gets none of its own, since it would keep it from the party.
    fn give_relic(&mut self, relic: &Relic) {
        let is_shared = relic.held_by == RelicHolder::Party;
        let heroes = self
            .rules
            .field
            .party()
            .filter(|hero| is_shared || !hero.is_guest);
        let (ids, party): (Vec<_>, Vec<_>) =
            heroes.map(|hero| (hero.id, hero.character.clone())).unzip();
        let finders = relic.finders(&party, self.content);
        for &finder in &finders {
            self.rules.field[ids[finder]].take_relic(&relic.id, self.content);
        }
        self.site_outcomes
            .extend(finders.first().map(|&finder| SiteOutcome::FoundRelic {
                relic: relic.id.clone(),
                holder: (!is_shared).then_some(ids[finder]),
            }));
    }
}
