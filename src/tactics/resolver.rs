//! The resolver applies the rules' effects to a battlefield, and reports them as outcomes. This
//! file holds damage, healing, statuses and death; movement, skills, knockback and rounds add their
//! own methods.

use super::events::BattleEvent;
use super::state::unit::ActiveStatus;
use super::{Battlefield, DeathCause, Motion, Outcome, UnitId};
use crate::content::{Content, Id, Side, Stacking, Status};
use crate::grid::Cell;

use crate::step::Ticks;

pub(crate) struct Resolver<'a> {
    pub field: &'a mut Battlefield,
    pub(super) content: &'a Content,
    pub outcomes: Vec<Outcome>,
    /// The user of the skill that is taking effect.
    pub(super) attacker: Option<UnitId>,
    /// Whether something has happened that could meet an objective, or fail one.
    pub(super) may_be_decided: bool,
}

impl<'a> Resolver<'a> {
    pub fn new(field: &'a mut Battlefield, content: &'a Content) -> Self {
        Self {
            field,
            content,
            outcomes: Vec::new(),
            attacker: None,
            may_be_decided: false,
        }
    }

    /// Carries out the reactions and triggers that are due, and returns all the outcomes.
    pub fn finish(mut self) -> Vec<Outcome> {
        self.settle();
        self.outcomes
    }

    /// Returns the outcomes, and leaves reactions and triggers for later in the step. It is for a
    /// caller that moves a whole crowd, whose plans a death or a knock would spoil.
    pub fn finish_without_responses(mut self) -> Vec<Outcome> {
        self.check_results();
        self.outcomes
    }

    pub(super) fn settle(&mut self) {
        self.may_be_decided |= !self.field.responses.is_empty();
        self.respond();
        self.check_results();
    }

    fn check_results(&mut self) {
        if self.may_be_decided && self.field.responses.is_empty() {
            self.rout();
        }
        self.cancel_interrupted_telegraphs();
        if std::mem::take(&mut self.may_be_decided) || self.field.is_party_in_an_exit() {
            self.check_victory_or_defeat();
        }
    }

    /// Deals `amount` of damage, less the unit's guard and what its shield stops of a blow from `source`.
    pub(super) fn damage_after_guard(&mut self, id: UnitId, amount: u32, source: Cell) {
        let unit = &self.field[id];
        let guard = unit
            .stats(self.content)
            .guard
            .saturating_add(unit.shield_against(source, self.content));
        self.apply_damage(id, amount.saturating_sub(guard));
    }

    pub(super) fn apply_damage(&mut self, id: UnitId, amount: u32) {
        if !self.field[id].is_alive() {
            return;
        }
        self.alert_on_hit(id);
        if self.field[id].is_immune(self.content) {
            return self.outcomes.push(Outcome::Resisted { unit: id });
        }
        // An object that wears away by itself is no sign that the fight is getting anywhere.
        let is_wear = self.attacker == Some(id) && self.field[id].side == Side::Object;
        if amount > 0 && !is_wear {
            self.field.quiet_since = self.field.now;
        }
        let left = self.field[id].health.saturating_sub(amount);
        self.outcomes.push(Outcome::Damaged {
            unit: id,
            amount,
            left,
            by: self.attacker,
        });
        if left == 0 {
            self.kill(id, DeathCause::Slain);
        } else {
            let was = std::mem::replace(&mut self.field[id].health, left);
            self.announce_boss_phase(id, was);
            if amount > 0 {
                self.announce(BattleEvent::Damaged {
                    unit: id,
                    by: self.attacker,
                });
            }
        }
    }

    fn announce_boss_phase(&mut self, id: UnitId, health_before: u32) {
        let unit = &self.field[id];
        let brain = unit.brain(self.content);
        let phase_at = |health| brain?.phase_at(health, unit.max_health);
        if let Some(phase) =
            phase_at(unit.health).filter(|&now| Some(now) != phase_at(health_before))
        {
            self.outcomes
                .push(Outcome::BossPhaseBegan { unit: id, phase });
        }
    }

    pub fn heal(&mut self, id: UnitId, amount: u32) {
        let unit = &mut self.field[id];
        let amount = amount.min(unit.max_health - unit.health);
        unit.health += amount;
        self.outcomes.push(Outcome::Healed {
            unit: id,
            amount,
            left: unit.health,
        });
    }

    /// Gives a unit a status. Without `rounds`, it lasts until it is cured.
    pub fn apply_status(&mut self, id: UnitId, status: &Id<Status>, rounds: Option<u32>) {
        let duration = rounds.map_or(ActiveStatus::LASTING, Ticks::rounds);
        let until = self.field.now + duration;
        let statuses = &mut self.field[id].statuses;
        match (
            statuses.iter_mut().find(|active| active.id == *status),
            self.content.statuses[status].stacking,
        ) {
            (None, _) => statuses.push(ActiveStatus {
                id: status.clone(),
                until,
                stacks: 1,
            }),
            (Some(active), Stacking::Refresh) => active.until = active.until.max(until),
            (Some(active), Stacking::Extend) => active.until = active.until + duration,
            (Some(active), Stacking::Stack(most)) => {
                (active.until, active.stacks) =
                    (active.until.max(until), most.min(active.stacks + 1))
            }
        }
        self.outcomes.push(Outcome::StatusApplied {
            unit: id,
            status: status.clone(),
        });
    }

    pub(super) fn cure(&mut self, id: UnitId, status: &Id<Status>) {
        let cured = self.field[id]
            .statuses
            .extract_if(.., |active| active.id == *status);
        self.outcomes
            .extend(cured.map(|active| Outcome::StatusExpired {
                unit: id,
                status: active.id,
            }));
    }

    pub fn kill(&mut self, id: UnitId, cause: DeathCause) {
        self.field.vacate(id);
        (self.field[id].health, self.may_be_decided) = (0, true);
        // The death is announced while the unit still has the statuses that may react to it.
        let by = self.attacker.filter(|_| cause != DeathCause::Crumbled);
        if cause != DeathCause::Routed {
            self.announce(BattleEvent::Died { unit: id, by });
        }
        let unit = &mut self.field[id];
        unit.statuses.clear();
        unit.motion = Motion::default();
        self.outcomes.push(Outcome::Died { unit: id, cause });
        if unit.side == Side::Enemy && unit.banner {
            self.break_pack(id);
        }
    }

    fn break_pack(&mut self, bearer: UnitId) {
        let followers: Vec<_> = self.field.pack(bearer).map(|unit| unit.id).collect();
        for follower in followers {
            if self.field[follower].would_crumble_with(&self.field[bearer], self.content) {
                self.kill(follower, DeathCause::Crumbled);
            } else {
                self.apply_status(follower, &self.content.tuning().packs.shaken, Some(1));
            }
        }
    }
}
