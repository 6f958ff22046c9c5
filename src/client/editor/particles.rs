//! The particle editor's preview, which plays the draft over and over.

use bevy::prelude::*;
use bevy_egui::EguiContexts;

use super::{Editor, panels};
use crate::client::render::ParticleEmitter;
use crate::content::Particles;
use crate::edit::quoted;

/// The preview plays on the blank level, beside its party.
pub(super) const THROWER: Vec3 = Vec3::new(3.2, 0.6, 4.5);
pub(super) const TARGET: Vec3 = Vec3::new(7.0, 0.5, 4.5);
const FLIGHT_SECONDS: f32 = 0.5;
const BETWEEN_PUFFS: f32 = 0.05;

/// The ways in which the game uses particles.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum PreviewMode {
    #[default]
    Burst,
    Projectile,
    Jet,
}

#[derive(Default)]
pub(super) struct Preview {
    /// The last particles that were valid.
    particles: Option<Particles>,
    mode: PreviewMode,
    seconds_to_next: f32,
}

impl Preview {
    pub fn show(&mut self, particles: Option<Particles>) {
        self.particles = particles.or(self.particles.take());
        self.seconds_to_next = self.seconds_to_next.min(0.3);
    }
}

pub(super) fn emit(mut editor: ResMut<Editor>, time: Res<Time>, mut emitter: ParticleEmitter) {
    let preview = &mut editor.preview;
    preview.seconds_to_next -= time.delta_secs();
    let Some(particles) = preview
        .particles
        .as_ref()
        .filter(|_| preview.seconds_to_next <= 0.0)
    else {
        return;
    };
    preview.seconds_to_next = match preview.mode {
        PreviewMode::Burst => {
            emitter.burst(particles, [TARGET]);
            1.1 * particles.seconds
        }
        PreviewMode::Projectile => {
            emitter.projectile(particles, THROWER, TARGET, FLIGHT_SECONDS);
            1.5 * FLIGHT_SECONDS
        }
        PreviewMode::Jet => {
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
            &mut preview.mode,
            [
                PreviewMode::Burst,
                PreviewMode::Projectile,
                PreviewMode::Jet,
            ]
            .map(|it| (format!("{it:?}"), it)),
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
        panels::muted_text(
            ui,
            &match users.is_empty() {
                true => format!("A skill shows these with Particles({id}) in its sequence."),
                false => format!("Shown by {}.", users.join(", ")),
            },
        );
    });
    Ok(())
}
