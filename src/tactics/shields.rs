//! Shields: a unit that bears one takes less from the blows that come from in front of it.

use bevy::math::IVec2;

use super::{Battlefield, Unit};
use crate::content::{Content, StatusEffect};
use crate::grid::{Cell, nearest_direction};

impl Unit {
    /// Returns what the unit's shield takes off a blow from `source`.
    pub(super) fn shield_against(&self, source: Cell, content: &Content) -> u32 {
        match self.raised_shield(content) {
            Some(facing) if facing.dot(source - self.cell()) > 0 => {
                content.units[&self.kind].shield
            }
            _ => 0,
        }
    }

    /// Returns the way that the unit's shield faces, unless it has none or is in no state to hold it up.
    pub fn raised_shield(&self, content: &Content) -> Option<IVec2> {
        (self.facing != IVec2::ZERO && !self.has_effect(StatusEffect::NoAction, content))
            .then_some(self.facing)
    }
}

impl Battlefield {
    /// Turns each shield to its bearer's nearest foe. It then stays so for the round, and can be flanked.
    pub(super) fn turn_shields(&mut self, content: &Content) {
        let bearers = self
            .living()
            .filter(|unit| unit.alert && content.units[&unit.kind].shield > 0);
        let turned = bearers.filter_map(|unit| {
            let offset = |foe: &Unit| foe.cell() - unit.cell();
            let nearest = |a: &IVec2, b: &IVec2| a.length_squared().cmp(&b.length_squared());
            let towards = match unit.side.is_with(crate::content::Side::Party) {
                true => self.enemies().map(offset).min_by(nearest),
                false => self.defenders().map(offset).min_by(nearest),
            };
            Some((unit.id, nearest_direction(towards?)))
        });
        for (id, facing) in turned.collect::<Vec<_>>() {
            self[id].facing = facing;
        }
    }
}
