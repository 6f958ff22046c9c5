//! The particle editor's preview, which plays the draft over and over.

use bevy::prelude::*;
use bevy_egui::EguiContexts;

use super::{Editor, panels};
use crate::client::diorama::Emitter;
use crate::content::Particles;
use crate::edit::quoted;

/// The preview plays on the blank level, beside its party.
pub(super) const THROWER: Vec3 = Vec3::new(3.2, 0.6, 4.5);
pub(super) const TARGET: Vec3 = Vec3::new(7.0, 0.5, 4.5);
const FLIGHT_SECONDS: f32 = 0.5;
const BETWEEN_PUFFS: f32 = 0.05;

/// The ways in which the game uses particles.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Use {
    #[default]
    Burst,
    Projectile,
    Jet,
}

#[derive(Default)]
pub(super) struct Preview {
    /// The last particles that were valid.
    particles: Option<Particles>,
    used_as: Use,
    seconds_to_next: f32,
}

impl Preview {
    pub fn show(&mut self, particles: Option<Particles>) {
        self.particles = particles.or(self.particles.take());
        self.seconds_to_next = self.seconds_to_next.min(0.3);
    }
}

pub(super) fn emit(mut editor: ResMut<Editor>, time: Res<Time>, mut emitter: Emitter) {
    let preview = &mut editor.preview;
    preview.seconds_to_next -= time.delta_secs();
    let Some(particles) = preview
        .particles
        .as_ref()
        .filter(|_| preview.seconds_to_next <= 0.0)
    else {
        return;
    };
    preview.seconds_to_next = match preview.used_as {
        Use::Burst => {
            emitter.burst(particles, [TARGET]);
            1.1 * particles.seconds
        }
        Use::Projectile => {
            emitter.projectile(particles, THROWER, TARGET, FLIGHT_SECONDS);
            1.5 * FLIGHT_SECONDS
        }
        Use::Jet => {
            emitter.puff(particles, THROWER, TARGET);
            BETWEEN_PUFFS
        }
    };
}

pub(super) fn draw(mut egui: EguiContexts, mut editor: ResMut<Editor>) -> Result {
    let Editor {
        preview, document, ..
    } = &mut *editor;
    panels::left(egui.ctx_mut()?, |ui| {
        panels::heading(ui, "Preview");
        panels::chips(
            ui,
            &mut preview.used_as,
            [Use::Burst, Use::Projectile, Use::Jet].map(|it| (format!("{it:?}"), it)),
        );
        let (id, skills) = (
            quoted(document.tree().root.word_at("id")),
            &document.content.skills,
        );
        let names_it = |text: &str| {
            ["Particles(", "Projectile("]
                .iter()
                .any(|event| text.contains(&format!("{event}{id}")))
        };
        let users: Vec<_> = skills
            .iter()
            .filter(|it| names_it(&skills.source(&it.id).text))
            .map(|it| it.name.as_str())
            .collect();
        ui.separator();
        panels::aside(
            ui,
            &match users.is_empty() {
                true => format!("A skill shows these with Particles({id}) in its sequence."),
                false => format!("Shown by {}.", users.join(", ")),
            },
        );
    });
    Ok(())
}
