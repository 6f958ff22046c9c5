//! Plays a skill's cues: its animations, particles, sounds and shakes.

use bevy::prelude::*;

use super::{CHEST, OutcomePresenter};
use crate::client::battle::scene::land::cell_ground;
use crate::client::render::SwooshTrail;
use crate::content::{Animation, Id, Side};
use crate::tactics::{Cue, UnitId};

impl OutcomePresenter<'_, '_> {
    pub(super) fn cue(&mut self, cue: Cue, seconds: f32) {
        let chest = |cell| cell_ground(&self.field.grid, cell) + CHEST;
        match cue {
            Cue::Animate { unit, animation } => self.animate(unit, animation),
            Cue::Projectile {
                particles,
                from,
                to,
            } => self.emitter.projectile(
                &self.content.particles[&particles],
                chest(from),
                chest(to),
                seconds,
            ),
            Cue::Particles {
                particles,
                from,
                cells,
            } => {
                let particles = &self.content.particles[&particles];
                let mut places = Vec::from_iter(cells.iter().copied().map(chest));
                if particles.centred && !places.is_empty() {
                    places = vec![places.iter().sum::<Vec3>() / places.len() as f32];
                }
                if let (Some(model), Ok(mut decals)) = (&particles.leaves, self.decals.single_mut())
                {
                    // Every other cell is enough to mark the whole area.
                    for at in places.iter().step_by(2) {
                        decals.scatter(model, &self.field.grid, at.xz());
                    }
                }
                self.emitter.sweep(particles, chest(from), places);
            }
            Cue::Shake(strength) => self.rig.iter_mut().for_each(|mut rig| rig.shake(strength)),
            Cue::Sound(sound) => self.sounds.play_id(sound),
            Cue::Wait(_) => {}
        }
    }

    fn animate(&mut self, unit: UnitId, animation: Id<Animation>) {
        let entity = self.entities.of(unit);
        // A unit that reacts to its own death goes on falling.
        let standing = self.models.get_mut(entity).ok();
        let Some((view, mut model, _)) = standing.filter(|(view, ..)| view.health > 0) else {
            return;
        };
        // A whole horde's arcs would hide the heroes that it strikes.
        let stands_out = view.side != Side::Enemy || view.banner || view.size > 1;
        let trail = SwooshTrail::of(&self.content.animations[&animation]);
        if let Some(trail) = trail.filter(|_| stands_out) {
            let attach = |model: EntityWorldMut| trail.attach_to(model);
            self.commands.entity(entity).queue_silenced(attach);
        }
        model.play(animation);
    }
}
