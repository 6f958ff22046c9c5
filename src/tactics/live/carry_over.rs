//! Carries units over from one level's battle into a joined level's, in mid stride.

use bevy::math::IVec2;

use crate::content::{Content, Id, Skill};
use crate::step::Ticks;
use crate::tactics::{Battlefield, Motion, StandingOrder, Unit, UnitId};

impl Battlefield {
    /// Gives each unit of `pairs` the state and the place that it had in `old`, where it had the first id.
    /// `shift` turns a cell of `old` into one of this battle. A unit whose cell is not here, or is taken,
    /// stays where this battle began it.
    pub fn carry_over(
        &mut self,
        old: &Self,
        pairs: &[(UnitId, UnitId)],
        shift: IVec2,
        content: &Content,
    ) {
        let mut movers: Vec<_> = pairs
            .iter()
            .map(|&(was, id)| (&old[was], id))
            .filter(|(was, _)| was.is_alive())
            .collect();
        for &(was, id) in &movers {
            self.take_state(id, was, old.now, shift, content);
        }
        let led = pairs.iter().find(|&&(was, _)| Some(was) == old.led_hero);
        self.led_hero = led.map(|&(_, id)| id);

        // A unit that stays may keep another from its cell, so this repeats until all that are left can move.
        let mut left = usize::MAX;
        while std::mem::replace(&mut left, movers.len()) > movers.len() {
            let leaving: Vec<_> = movers.iter().map(|&(_, id)| id).collect();
            movers.retain(|&(was, id)| {
                let (cell, mover) = (was.cell + shift, self[id].mover);
                let is_free = |part| {
                    self.unit_at(part)
                        .is_none_or(|other| leaving.contains(&other.id))
                };
                self.grid.carries(cell, mover) && cell.footprint(mover.size).all(is_free)
            });
        }
        movers.iter().for_each(|&(_, id)| self.vacate(id));
        for (was, id) in movers {
            self.occupy(id, was.cell + shift);
            let (unit, control) = (&mut self[id], was.motion.direct_control.as_ref());
            match control.filter(|control| control.marker.is_some()) {
                Some(_) => unit.snap_to_cell(),
                None => {
                    (unit.position, unit.motion.direct_control) =
                        (was.position + shift.as_vec2(), control.cloned())
                }
            }
        }
    }

    fn take_state(&mut self, id: UnitId, was: &Unit, then: Ticks, shift: IVec2, content: &Content) {
        let (now, mover) = (self.now, self[id].mover);
        let on_this_clock = |time: Ticks| now + Ticks(time.0.saturating_sub(then.0));
        let here = |cell| Some(cell + shift).filter(|&cell| self.grid.contains(cell));
        let standing_order = was
            .motion
            .standing_order
            .as_ref()
            .and_then(|order| match *order {
                StandingOrder::WalkTo(cell) => Some(StandingOrder::WalkTo(here(cell)?)),
                StandingOrder::Approach { at, range } => Some(StandingOrder::Approach {
                    at: here(at)?,
                    range,
                }),
                StandingOrder::Use { .. } => None,
            });
        let post = was
            .motion
            .post
            .and_then(here)
            .filter(|&cell| self.grid.carries(cell, mover));
        let unit = &mut self[id];
        unit.motion = Motion {
            standing_order,
            post,
            recovered_at: on_this_clock(was.motion.recovered_at),
            ..Motion::default()
        };
        unit.health = was.health.min(unit.max_health);
        unit.statuses.clone_from(&was.statuses);
        for status in unit
            .statuses
            .iter_mut()
            .filter(|status| !status.is_lasting())
        {
            status.until = on_this_clock(status.until);
        }
        let cooldown = |skill: &Id<Skill>| (skill.clone(), on_this_clock(was.ready_at(skill)));
        unit.cooldowns = was.known_skills(content).iter().map(cooldown).collect();
    }
}
