//! The triggers that wait for an event, and the script actions that change a battle.
//!
//! They run here, and not in the site, so that a preview shows what they do.

// No wildcard arms here, so that the compiler lists each place that a new variant needs.
#![warn(clippy::wildcard_enum_match_arm)]

use std::collections::BTreeSet;
use std::sync::Arc;

use super::events::BattleEvent;
use crate::content::Jumping;
use crate::content::{
    Content, Flags, Id, Level, ObjectiveEntry, Reward, ScriptAction, Side, StatusEffect, Trigger,
    TriggerEvent, UnitLabel,
};
use crate::grid::Cell;
use crate::tactics::{Battlefield, Decider, Resolver, Unit, UnitId, Verdict};

/// What a battle needs of its level's script. It never changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct LevelScript {
    pub objectives: Arc<[ObjectiveEntry]>,
    triggers: Arc<[Trigger]>,
    /// The ids of the units that the level starts with, some of which may have fallen on an earlier
    /// visit.
    placed: Arc<BTreeSet<Id<UnitLabel>>>,
    jumping: Jumping,
    pub deployment: Option<u32>,
    pub has_routing: bool,
}

impl LevelScript {
    pub fn of(level: &Level) -> Self {
        Self {
            objectives: level.objectives.clone(),
            jumping: level.origin.file.jumping,
            deployment: level.origin.file.rules.deployment,
            has_routing: level.origin.file.rules.routing,
            triggers: level.triggers.clone(),
            placed: Arc::new(
                level
                    .units
                    .iter()
                    .filter_map(|unit| unit.label.clone())
                    .collect(),
            ),
        }
    }
}

impl Battlefield {
    /// Whether a hero that walks by itself may drop and jump wherever it would land.
    pub fn jumps_anywhere(&self) -> bool {
        self.script.jumping == Jumping::Anywhere
    }

    /// Whether the last unit with this id has fallen, and no wave will bring another.
    pub fn has_fallen(&self, label: &Id<UnitLabel>) -> bool {
        let mut to_come = self.waves.iter().flat_map(|wave| &wave.enemies);
        !self.labelled(label).any(Unit::is_alive)
            && !to_come.any(|group| group.id.as_ref() == Some(label))
            && (self.labelled(label).next().is_some() || self.script.placed.contains(label))
    }

    /// Returns the triggers that wait for an event, each with its index and its event.
    pub fn waiting_triggers(&self) -> impl Iterator<Item = (usize, &TriggerEvent, &Trigger)> {
        self.armed_triggers.iter().filter_map(|&i| {
            let trigger = self.script.triggers.get(i)?;
            Some((i, trigger.on.as_ref()?, trigger))
        })
    }

    /// Whether a trigger waits for a later round.
    pub(super) fn awaits_a_round(&self) -> bool {
        self.waiting_triggers().any(|(_, on, _)| matches!(*on, TriggerEvent::Round(round) if round > self.round_of_battle()))
    }

    /// Returns the ids of the units whose fall would cure `unit` of its immunity.
    pub fn ward_keepers<'a>(
        &'a self,
        unit: &'a Unit,
        content: &'a Content,
    ) -> impl Iterator<Item = &'a Id<UnitLabel>> {
        let cures = move |action: &ScriptAction| {
            matches!(action, ScriptAction::Cure { unit: label, id } if unit.label.as_ref() == Some(label)
                && unit.has_status(id) && content.statuses[id].effects.contains(&StatusEffect::Immune))
        };
        self.waiting_triggers()
            .filter(move |(_, on, trigger)| {
                matches!(on, TriggerEvent::Falls(_)) && trigger.deeds.iter().any(cures)
            })
            .filter_map(|(_, on, _)| on.label())
    }

    pub fn flags_hold(&self, flags: &Flags) -> bool {
        flags
            .terms()
            .all(|(flag, wanted)| self.flags.contains(&flag.into()) == wanted)
    }

    /// Returns the indices of the triggers that an event sets off.
    pub(super) fn triggers_on(&self, event: BattleEvent) -> Vec<usize> {
        let is = |id: UnitId, label: &Id<UnitLabel>| self[id].label.as_ref() == Some(label);
        let answers = |on: &TriggerEvent| match on {
            TriggerEvent::Round(round) => {
                matches!(event, BattleEvent::PhaseBegan(Side::Party))
                    && *round == self.round_of_battle()
            }
            TriggerEvent::Falls(label) => {
                matches!(event, BattleEvent::Died { unit, .. } if is(unit, label))
                    && self.has_fallen(label)
            }
            TriggerEvent::Wounded { unit: label, below } => {
                matches!(event, BattleEvent::Damaged { unit, .. } | BattleEvent::Died { unit, .. } if is(unit, label) && self[unit].is_below(*below))
            }
            TriggerEvent::Reaches {
                unit: label,
                at,
                radius,
            } => {
                let is_there = |&cell: &Cell| self.grid.is_around(*at, *radius, cell);
                matches!(event, BattleEvent::Entered { unit, cells } if is(unit, label) && cells.iter().any(is_there))
            }
            TriggerEvent::Victory => matches!(event, BattleEvent::Won),
        };
        self.waiting_triggers()
            .filter(|(_, on, _)| answers(on))
            .map(|(i, ..)| i)
            .collect()
    }
}

impl Resolver<'_> {
    /// Fires a trigger that has been set off, unless it has fired since or its flags do not hold.
    pub(super) fn fire_trigger(&mut self, index: usize) {
        let triggers = self.field.script.triggers.clone();
        if self.field.flags_hold(&triggers[index].when) && self.field.armed_triggers.remove(&index)
        {
            self.lock_undo();
            self.run_actions(&triggers[index].deeds, Decider::Trigger(index));
        }
    }

    /// Runs script actions. `decider` is what ends the battle, should one of them do so.
    pub fn run_actions(&mut self, actions: &[ScriptAction], decider: Decider) {
        for action in actions {
            self.run_action(action, decider);
        }
    }

    fn run_action(&mut self, action: &ScriptAction, decider: Decider) {
        let is_over = self.field.phase.is_over();
        match action {
            ScriptAction::Set(flag) | ScriptAction::Unlock(flag) => {
                self.field.flags.insert(flag.clone());
                self.field.site_actions.push(action.clone());
            }
            ScriptAction::Clear(flag) => {
                self.field.flags.remove(flag);
                self.field.site_actions.push(action.clone());
            }
            ScriptAction::Open(_)
            | ScriptAction::Walk { .. }
            | ScriptAction::Talk(_)
            | ScriptAction::Give(Reward::Points(_) | Reward::Skill(_) | Reward::Relic(_)) => {
                self.field.site_actions.push(action.clone())
            }
            ScriptAction::Give(Reward::Health) => {
                let wounded = self
                    .field
                    .heroes()
                    .filter(|hero| hero.health < hero.max_health);
                for id in wounded.map(|hero| hero.id).collect::<Vec<_>>() {
                    self.heal(id, u32::MAX);
                }
            }
            ScriptAction::Fight(_) | ScriptAction::Damage { .. } if is_over => {}
            ScriptAction::Fight(enemies) if !enemies.is_empty() => self.call_wave(enemies),
            ScriptAction::Fight(_) => {
                let sleepers = self.field.enemies().filter(|enemy| !enemy.alert);
                for leader in sleepers.map(|enemy| enemy.leader).collect::<BTreeSet<_>>() {
                    self.wake_pack(leader, None);
                }
            }
            ScriptAction::Win if self.field.is_at_peace => {}
            ScriptAction::Win => self.end(Verdict::Victory, decider),
            ScriptAction::Lose => self.end(Verdict::Defeat, decider),
            ScriptAction::Damage { unit, amount } => {
                self.for_labelled(unit, |this, id| this.apply_damage(id, *amount))
            }
            ScriptAction::Status {
                unit,
                id: status,
                rounds,
            } => self.for_labelled(unit, |this, id| this.apply_status(id, status, *rounds)),
            ScriptAction::Cure { unit, id: status } => {
                self.for_labelled(unit, |this, id| this.cure(id, status))
            }
            ScriptAction::Send { unit, to } => self.for_labelled(unit, |this, id| {
                if this.field[id].side == Side::Ally {
                    this.field[id].send_to(*to);
                }
            }),
        }
    }

    fn for_labelled(&mut self, label: &Id<UnitLabel>, effect: impl Fn(&mut Self, UnitId)) {
        for id in self
            .field
            .labelled(label)
            .map(|unit| unit.id)
            .collect::<Vec<_>>()
        {
            if self.field[id].is_alive() {
                effect(self, id);
            }
        }
    }
}
