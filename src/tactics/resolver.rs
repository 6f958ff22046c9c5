//! The resolver applies the rules' effects to a battlefield, and reports them as outcomes. This
//! file holds damage, healing, statuses and death; movement, skills, knockback and rounds add their
//! own methods.

use super::state::unit::ActiveStatus;
use super::{Battlefield, DeathCause, Motion, Outcome, UnitId};
use crate::content::{Content, Id, Objective, Side, Stacking, Status, StatusEffect};
use crate::grid::in_disc;
use crate::step::Ticks;

pub(crate) struct Resolver<'a> {
    pub field: &'a mut Battlefield,
    pub(super) content: &'a Content,
    pub outcomes: Vec<Outcome>,
}

impl<'a> Resolver<'a> {
    pub fn new(field: &'a mut Battlefield, content: &'a Content) -> Self {
        Self {
            field,
            content,
            outcomes: Vec::new(),
        }
    }

    pub fn finish(mut self) -> Vec<Outcome> {
        self.cancel_interrupted_telegraphs();
        let decisive = |outcome: &Outcome| matches!(outcome, Outcome::Died { .. });
        if self.outcomes.iter().any(decisive)
            || matches!(self.field.objective, Objective::ReachExit { .. })
        {
            self.check_victory_or_defeat();
        }
        self.outcomes
    }

    /// Deals `amount` of damage, less the unit's guard.
    pub(super) fn damage_after_guard(&mut self, id: UnitId, amount: u32) {
        let guard = self.field[id]
            .effects(self.content)
            .fold(0, |sum: u32, effect| match effect {
                StatusEffect::Guard(amount) => sum.saturating_add(amount),
                StatusEffect::NoMove
                | StatusEffect::NoAction
                | StatusEffect::Burn(_)
                | StatusEffect::Slow(_) => sum,
            });
        self.apply_damage(id, amount.saturating_sub(guard));
    }

    pub(super) fn apply_damage(&mut self, id: UnitId, amount: u32) {
        if !self.field[id].is_alive() {
            return;
        }
        self.alert_on_hit(id);
        if amount > 0 {
            self.field.quiet_since = self.field.now;
        }
        let left = self.field[id].health.saturating_sub(amount);
        self.outcomes.push(Outcome::Damaged {
            unit: id,
            amount,
            left,
        });
        if left == 0 {
            self.kill(id, DeathCause::Slain);
        } else {
            let was = std::mem::replace(&mut self.field[id].health, left);
            self.announce_boss_phase(id, was);
        }
    }

    fn announce_boss_phase(&mut self, id: UnitId, health_before: u32) {
        let unit = &self.field[id];
        let brain = self.content.units[&unit.kind].brain.as_ref();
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

    pub(super) fn apply_status(&mut self, id: UnitId, status: &Id<Status>, rounds: u32) {
        let until = self.field.now + Ticks::rounds(rounds);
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
            (Some(active), Stacking::Extend) => active.until = active.until + Ticks::rounds(rounds),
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

    pub fn kill(&mut self, id: UnitId, cause: DeathCause) {
        self.field.vacate(id);
        let unit = &mut self.field[id];
        unit.health = 0;
        unit.statuses.clear();
        unit.motion = Motion::default();
        self.outcomes.push(Outcome::Died { unit: id, cause });
        if unit.side == Side::Enemy && unit.banner {
            self.break_pack(id);
        }
    }

    fn break_pack(&mut self, bearer: UnitId) {
        let packs = &self.content.tuning().packs;
        let followers: Vec<_> = self.field.pack(bearer).map(|unit| unit.id).collect();
        for follower in followers {
            if in_disc(
                self.field[follower].cell() - self.field[bearer].cell(),
                packs.crumble_range,
            ) {
                self.kill(follower, DeathCause::Crumbled);
            } else {
                self.apply_status(follower, &packs.shaken, 1);
            }
        }
    }
}
