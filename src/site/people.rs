//! Ties each person and each ally who talks to its body, which the battle moves.

use std::mem::take;

use super::{Site, SiteResolver};
use crate::content::Level;
use crate::tactics::Battlefield;

impl Site {
    /// Gives each `Person` thing its body. A body that the battle already has, as from a save, lends
    /// the new one all that is sound in it.
    pub fn embody_people(&mut self, level: &Level, field: &mut Battlefield) {
        let saved = field.take_people();
        let is_a_person =
            |&i: &usize| level.things[i].is.first_line().is_some() && !level.is_an_ally(i);
        for i in (0..level.things.len()).filter(is_a_person) {
            let state = &mut self.things[i];
            let (drift, destination) = (take(&mut state.drift), state.destination.take());
            let person = field.add_person(i, state.cell, drift);
            person.goes_to = destination;
            if let Some(saved) = saved.iter().find(|saved| saved.thing == Some(i)) {
                person.resume_walk(saved, &level.grid);
            }
        }
    }
}

impl SiteResolver<'_> {
    /// Moves each such thing to its body's cell. An ally that has fallen is switched on, as spent.
    pub(super) fn follow_bodies(&mut self) {
        let (things, level) = (&mut self.site.things, self.level);
        for i in (0..things.len()).rev().take_while(|&i| level.is_an_ally(i)) {
            things[i].on = true;
        }
        for (i, body) in self.rules.field.talkers() {
            (things[i].cell, things[i].on) = (body.cell(), false);
        }
    }
}
