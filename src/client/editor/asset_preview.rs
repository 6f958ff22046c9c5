//! The preview of a unit, a skill, a status, a feat or a relic, which is played on dummies after each edit.

use bevy::prelude::*;
use bevy_egui::EguiContexts;

use super::{Editor, panels, scene};
use crate::client::battle;
use crate::client::camera::Framing;
use crate::content::{ClipRole, Id, Skill};
use crate::edit::{Demonstration, DocumentKind};
use strum::VariantArray;

#[derive(Default)]
pub(super) struct Stage {
    /// What was played last, when the draft had no errors.
    shown: Option<Demonstration>,
    /// The skill that has been chosen to be played.
    wanted: Option<Id<Skill>>,
}

impl Stage {
    pub fn is_shown(&self) -> bool {
        self.shown.is_some()
    }
}

pub(super) fn show(world: &mut World, editor: &mut Editor, framing: Framing) {
    let stage = &mut editor.stage;
    stage.shown = Demonstration::of(&editor.document, stage.wanted.as_ref());
    match &stage.shown {
        Some(shown) => battle::demonstrate(world, shown, framing),
        None => scene::frame_nothing(world, framing),
    }
}

pub(super) fn draw(mut egui: EguiContexts, mut editor: ResMut<Editor>) -> Result {
    let editor = &mut *editor;
    let mut asked = None;
    panels::left(egui.ctx_mut()?, |ui| {
        panels::heading(ui, "Preview");
        let Some(shown) = &editor.stage.shown else {
            return panels::muted_text(ui, "It is played here once it has no errors.");
        };
        for skill in shown
            .skills
            .iter()
            .filter_map(|id| editor.content().skills.get(id))
        {
            if panels::chip(
                ui,
                &format!("Play {}", skill.name),
                shown.used.as_ref() == Some(&skill.id),
            ) {
                asked = Some(Some(skill.id.clone()));
            }
        }
        if shown.skills.is_empty() && panels::chip(ui, "Play it again", false) {
            asked = Some(None);
        } else if shown.used.is_none() && !shown.skills.is_empty() {
            panels::muted_text(ui, "That skill has nothing to aim at here.");
        }
        let unit = editor
            .content()
            .units
            .get(&editor.tree().root.word_at("id").into());
        let unit = unit.filter(|_| editor.document.kind == DocumentKind::Unit);
        if let Some(figure) = unit.and_then(|unit| editor.content().models[&unit.model].figure()) {
            panels::heading(ui, "Its clips");
            for &role in ClipRole::VARIANTS {
                let clip = figure.clip(role).map_or("the game's own", |(name, _)| {
                    name.rsplit('|').next().unwrap_or(name)
                });
                panels::muted_text(ui, &format!("{role:?}: {clip}"));
            }
        }
    });
    if let Some(skill) = asked {
        editor.stage.wanted = skill;
        editor
            .commands
            .push((super::commands::Command::Redraw, None));
    }
    Ok(())
}
