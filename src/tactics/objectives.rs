//! Objectives, and how a battle ends.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bevy::platform::collections::HashSet;
use serde::{Deserialize, Serialize};

use super::events::{BattleEvent, Response};
use super::turns::movement::MoveHistory;
use crate::content::{Content, Objective, ObjectiveEntry, Side, Wave};
use crate::grid::{Cell, Cost, Grid, Mover, Search, Terrain};
use crate::tactics::{
    Abilities, Battlefield, DeathCause, Motion, Outcome, Phase, Reachability, Resolver, Unit,
    UnitId, Verdict,
};

/// How far the party has got with the level's objectives, which are known by their indices.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Progress", default, deny_unknown_fields)]
pub(crate) struct ObjectiveProgress {
    /// The objectives that are met, in the order that they came to be.
    pub met: Vec<usize>,
    /// The objectives that can no longer be met.
    pub failed: BTreeSet<usize>,
    /// The rounds for which each `Hold` has been held.
    pub rounds_held: BTreeMap<usize, u32>,
    pub decided_by: Option<Decider>,
}

/// What ended a battle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Decider {
    Objective(usize),
    Trigger(usize),
    Dialogue,
    PartyFell,
    /// Neither side could get at the other.
    Stalemate,
    /// An ally who was to be escorted has lost its way to the goal.
    Stranded,
}

impl Battlefield {
    /// Returns the objectives, each with its index. There are none once the level is won.
    pub fn objectives(&self) -> impl Iterator<Item = (usize, &ObjectiveEntry)> {
        self.script
            .objectives
            .iter()
            .enumerate()
            .filter(|_| !self.is_at_peace)
    }

    /// Whether an objective is met. `Protect` is met until it fails.
    pub fn is_met(&self, objective: usize) -> bool {
        match self.script.objectives[objective].is {
            Objective::Protect(_) => !self.progress.failed.contains(&objective),
            _ => self.progress.met.contains(&objective),
        }
    }

    /// Returns the objectives that are still to play for. That takes in each `Protect` that holds.
    pub fn open_objectives(&self) -> impl Iterator<Item = &ObjectiveEntry> {
        let ObjectiveProgress { met, failed, .. } = &self.progress;
        self.objectives()
            .filter(|(i, _)| !met.contains(i) && !failed.contains(i))
            .map(|(_, entry)| entry)
    }

    /// Returns the objectives that stand between the party and its victory.
    pub fn objectives_left(&self) -> impl Iterator<Item = &Objective> {
        self.objectives()
            .filter(|&(i, entry)| !entry.optional && !self.is_met(i))
            .map(|(_, entry)| &entry.is)
    }

    /// Whether nothing but a `Win` action, or the party's leaving, ends the level.
    pub fn is_for_roaming(&self) -> bool {
        self.is_at_peace
            || self
                .objectives_left()
                .any(|objective| *objective == Objective::Roam)
    }

    /// Returns the exit that the party must get to, as a centre and a radius.
    pub fn exit(&self) -> Option<(Cell, u32)> {
        self.objectives()
            .filter(|(_, entry)| !entry.optional)
            .find_map(|(_, entry)| entry.is.exit())
    }

    /// Whether the level can be won only by beating enemies that are on the field.
    pub fn must_beat_enemies(&self) -> bool {
        self.objectives_left()
            .any(|objective| self.is_to_beat_enemies(objective))
    }

    /// Returns the enemies that the party must beat. Where it need beat none, they all count.
    pub fn required_enemies(&self) -> impl Iterator<Item = &Unit> {
        let goals: Vec<_> = self
            .objectives_left()
            .filter(|objective| self.is_to_beat_enemies(objective))
            .collect();
        self.enemies().filter(move |enemy| {
            goals.is_empty() || goals.iter().any(|goal| enemy.must_fall_for(goal))
        })
    }

    fn is_to_beat_enemies(&self, objective: &Objective) -> bool {
        match objective {
            Objective::DefeatAll | Objective::Banners => true,
            Objective::Slay(label) => self
                .labelled(label)
                .any(|unit| unit.is_alive() && unit.side == Side::Enemy),
            Objective::Survive { .. }
            | Objective::ReachExit { .. }
            | Objective::Roam
            | Objective::Protect(_)
            | Objective::Escort { .. }
            | Objective::Hold { .. } => false,
        }
    }

    pub fn is_held(&self, at: Cell, radius: u32) -> bool {
        self.heroes()
            .any(|hero| self.grid.is_around(at, radius, hero.cell()))
    }

    /// Whether the passing of rounds is what meets an objective now.
    pub(super) fn is_timed(&self) -> bool {
        self.open_objectives().any(|entry| match entry.is {
            Objective::Hold { at, radius, .. } => self.is_held(at, radius),
            ref objective => objective.rounds().is_some(),
        })
    }

    fn are_all_within<'a>(
        &self,
        mut units: impl Iterator<Item = &'a Unit>,
        (at, radius): (Cell, u32),
    ) -> bool {
        units.all(|unit| self.grid.is_around(at, radius, unit.cell()))
    }

    pub(super) fn is_party_in_an_exit(&self) -> bool {
        self.objectives()
            .filter_map(|(_, entry)| entry.is.exit())
            .any(|exit| self.are_all_within(self.heroes(), exit))
    }

    /// Whether a wave is yet to come that must be beaten to clear the field for `objective`.
    pub fn awaits_a_wave(&self, objective: &Objective) -> bool {
        // A stream carries no banner, and so holds up only those who must beat everyone.
        let is_awaited = |wave: &Wave| *objective != Objective::Banners || !wave.is_of_a_stream;
        self.scheduled_waves().any(is_awaited)
    }

    /// Whether an objective is met as things stand.
    fn meets(&self, index: usize, objective: &Objective) -> bool {
        let rounds_held = self.progress.rounds_held.get(&index).copied().unwrap_or(0);
        let is_cleared = || {
            !self.awaits_a_wave(objective)
                && !self.enemies().any(|enemy| enemy.must_fall_for(objective))
        };
        match *objective {
            Objective::DefeatAll | Objective::Banners => is_cleared(),
            Objective::Survive { rounds } => rounds_held >= rounds || is_cleared(),
            Objective::Hold { rounds, .. } => rounds_held >= rounds,
            Objective::ReachExit { at, radius } => self.are_all_within(self.heroes(), (at, radius)),
            Objective::Slay(ref label) => {
                self.progress.met.contains(&index) || self.has_fallen(label)
            }
            Objective::Escort {
                ref unit,
                at,
                radius,
            } => {
                let living = || self.labelled(unit).filter(|unit| unit.is_alive());
                self.progress.met.contains(&index)
                    || (living().next().is_some() && self.are_all_within(living(), (at, radius)))
            }
            Objective::Roam | Objective::Protect(_) => false,
        }
    }

    /// Whether no required enemy could be fought even with every gate open, and none holds the
    /// party's ground.
    pub fn are_enemies_sealed(&self, content: &Content) -> bool {
        let mut opened = self.grid.clone();
        for &cell in &self.openable {
            Arc::make_mut(&mut opened).set_terrain(cell, Terrain::Floor);
        }
        !self.holds_home_ground(&opened, self.required_enemies()) && {
            let jumps = self
                .jumps
                .iter()
                .copied()
                .filter(|_| self.phase == Phase::Live);
            let party = self.heroes().map(|hero| Abilities::of_unit(hero, content));
            let reach = Reachability::new(&opened, party.collect(), jumps.collect());
            !self
                .required_enemies()
                .any(|enemy| reach.can_hurt(enemy.footprint()))
        }
    }

    /// Whether one of `enemies` stands where it could walk to the cells that the party began on.
    pub fn holds_home_ground<'a>(
        &self,
        grid: &Grid,
        enemies: impl Iterator<Item = &'a Unit>,
    ) -> bool {
        let held: HashSet<Cell> = enemies.flat_map(Unit::footprint).collect();
        let home = self.home.iter().map(|&cell| (cell, Cost::ZERO));
        Search::towards(grid.search_space(Mover::WALKER), home)
            .any(|(cell, _)| held.contains(&cell))
    }
}

impl Unit {
    /// Whether an objective waits for this unit to fall.
    pub fn must_fall_for(&self, objective: &Objective) -> bool {
        match objective {
            Objective::DefeatAll | Objective::Survive { .. } => self.side == Side::Enemy,
            Objective::Banners => self.banner,
            Objective::Slay(label) => self.label.as_ref() == Some(label),
            Objective::ReachExit { .. }
            | Objective::Roam
            | Objective::Protect(_)
            | Objective::Escort { .. }
            | Objective::Hold { .. } => false,
        }
    }
}

impl Resolver<'_> {
    /// Ends the battle if it is decided. It is not, while reactions or triggers have yet to respond.
    pub(super) fn check_victory_or_defeat(&mut self) {
        if self.field.phase.is_over() || !self.field.responses.is_empty() {
            return;
        }
        let has_fallen = self.field.heroes().next().is_none();
        self.update_objectives();
        let field = &*self.field;
        let is_required = |&i: &usize| {
            field
                .script
                .objectives
                .get(i)
                .is_some_and(|entry| !entry.optional)
        };
        if let Some(failed) = field.progress.failed.iter().copied().find(is_required) {
            self.end(Verdict::Defeat, Decider::Objective(failed));
        } else if has_fallen {
            self.end(Verdict::Defeat, Decider::PartyFell);
        } else if let Some(last) = field
            .progress
            .met
            .iter()
            .copied()
            .rfind(is_required)
            .filter(|_| field.objectives_left().next().is_none())
        {
            self.end(Verdict::Victory, Decider::Objective(last));
        }
    }

    /// Brings the objectives' progress up to date. A party that has fallen meets none.
    fn update_objectives(&mut self) {
        let has_fallen = self.field.heroes().next().is_none();
        let objectives = self.field.script.objectives.clone();
        for (i, entry) in objectives.iter().enumerate() {
            let field = &mut *self.field;
            if field.is_at_peace || field.progress.failed.contains(&i) {
                continue;
            }
            let was_met = field.progress.met.contains(&i);
            let is_met = if has_fallen {
                was_met
            } else {
                field.meets(i, &entry.is)
            };
            if is_met && !was_met {
                field.progress.met.push(i);
            } else if !is_met
                && entry
                    .is
                    .protects()
                    .is_some_and(|label| field.has_fallen(label))
            {
                field.progress.failed.insert(i);
            } else {
                field.progress.met.retain(|&other| is_met || other != i);
                continue;
            }
            // A hero can step out of an exit again, so that alone is not kept from being undone.
            if entry.is.exit().is_none() {
                self.lock_undo();
            }
            // With one objective, the battle's end says it all.
            self.outcomes
                .extend((objectives.len() > 1).then_some(Outcome::ObjectiveSettled {
                    objective: i,
                    is_met,
                }));
        }
    }

    /// Counts a round towards the objectives that only the passing of time can meet.
    pub(super) fn end_round(&mut self) {
        let field = &*self.field;
        let held = |(i, entry): (usize, &ObjectiveEntry)| match entry.is {
            Objective::Survive { rounds } if field.round() >= rounds => Some((i, rounds)),
            Objective::Hold { at, radius, rounds } if field.is_held(at, radius) => {
                let before = field.progress.rounds_held.get(&i).copied().unwrap_or(0);
                Some((i, before.saturating_add(1).min(rounds)))
            }
            _ => None,
        };
        let held: Vec<_> = field.objectives().filter_map(held).collect();
        if !held.is_empty() {
            self.field.progress.rounds_held.extend(held);
            self.check_victory_or_defeat();
        }
    }

    /// Crumbles the enemies that must be beaten and cannot be fought.
    pub fn crumble_sealed_enemies(&mut self) {
        self.crumble(
            self.field
                .required_enemies()
                .map(|enemy| enemy.id)
                .collect(),
        );
        self.respond();
        self.check_victory_or_defeat();
        if let (Phase::Over(Verdict::Victory), Some(decider @ Decider::Objective(_))) =
            (self.field.phase, &mut self.field.progress.decided_by)
        {
            *decider = Decider::Stalemate;
        }
    }

    /// Removes enemies quietly: no banner breaks its pack, and nobody reacts.
    fn crumble(&mut self, enemies: Vec<UnitId>) {
        for id in enemies {
            self.field[id].banner = false;
            self.kill(id, DeathCause::Crumbled);
        }
        self.field
            .responses
            .retain(|response| matches!(response, Response::Trigger(_)));
    }

    /// Lets the party stay after a victory. Dead heroes are revived, as they would be on leaving.
    pub(super) fn stay_after_victory(&mut self) {
        let field = &mut *self.field;
        (field.phase, field.is_at_peace) = (Phase::Live, true);
        field.progress = ObjectiveProgress::default();
        field.history = MoveHistory::default();
        field.waves.clear();
        for unit in field.living_mut() {
            unit.snap_to_cell();
            unit.motion = Motion::default();
        }
        self.outcomes.push(Outcome::TurnsEnded);
        let near = self.field.heroes().next().map(Unit::cell);
        self.revive_heroes(near, self.content.tuning().revive_percent);
        self.field.restore_actions();
    }

    pub fn end(&mut self, verdict: Verdict, decider: Decider) {
        if self.field.phase.is_over() {
            return;
        }
        self.update_objectives();
        self.field.telegraphs.clear();
        self.field.deployment.clear();
        (self.field.phase, self.field.progress.decided_by) = (Phase::Over(verdict), Some(decider));
        if verdict == Verdict::Victory {
            self.celebrate(decider);
        }
        self.field.responses.clear();
        self.outcomes.push(Outcome::Ended(verdict));
    }

    /// Does all that follows from a victory. No trigger waits for an event after it.
    fn celebrate(&mut self, decider: Decider) {
        let objectives = self.field.script.objectives.clone();
        // The remaining enemies crumble, unless the party only escaped from them.
        if !objectives
            .iter()
            .any(|entry| !entry.optional && entry.is.is_an_escape())
        {
            self.crumble(self.field.enemies().map(|enemy| enemy.id).collect());
        }
        for (i, entry) in objectives.iter().enumerate() {
            if !entry.optional || self.field.is_met(i) {
                self.run_actions(&entry.reward, decider);
            }
        }
        for trigger in self.field.triggers_on(BattleEvent::Won) {
            self.fire_trigger(trigger);
        }
        self.field.armed_triggers.clear();
    }
}
