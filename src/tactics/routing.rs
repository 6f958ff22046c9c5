//! Routing: lone bearers and the last stragglers flee, so that nobody spends a round chasing them.

use std::collections::BTreeSet;

use super::{Battlefield, DeathCause, Resolver, Unit, UnitId};
use crate::content::Content;

impl Unit {
    /// Whether an enemy would flee. One that the level knows by an id must be beaten.
    fn may_rout(&self, content: &Content) -> bool {
        self.alert
            && self.label.is_none()
            && self.speed > 0
            && !content.units[&self.kind].is_a_boss()
            && !self.is_immune(content)
    }
}

impl Battlefield {
    /// Returns the bearers who had followers, and have none left.
    fn lone_bearers(&self, content: &Content) -> Vec<UnitId> {
        let (mut had, mut have) = (BTreeSet::new(), BTreeSet::new());
        for follower in self
            .all_units()
            .iter()
            .filter(|unit| unit.leader != unit.id)
        {
            if follower.is_alive() {
                &mut have
            } else {
                &mut had
            }
            .insert(follower.leader);
        }
        let lone = had.difference(&have).map(|&id| &self[id]);
        lone.filter(|unit| unit.is_alive() && unit.banner && unit.may_rout(content))
            .map(|unit| unit.id)
            .collect()
    }

    /// Returns the last few enemies, if they have no banner and no help is coming.
    fn stragglers(&self, content: &Content) -> Vec<UnitId> {
        let most = content.tuning().packs.stragglers as usize;
        let left: Vec<_> = self.enemies().take(most + 1).collect();
        let are_beaten = left.len() <= most
            && self.waves_to_come() == 0
            && left
                .iter()
                .all(|unit| !unit.banner && unit.may_rout(content));
        left.into_iter()
            .filter(|_| are_beaten)
            .map(|unit| unit.id)
            .collect()
    }
}

impl Resolver<'_> {
    pub(super) fn rout(&mut self) {
        if !self.field.script.has_routing || self.field.phase.is_over() {
            return;
        }
        for find in [Battlefield::lone_bearers, Battlefield::stragglers] {
            for id in find(self.field, self.content) {
                self.kill(id, DeathCause::Routed);
            }
        }
    }
}
