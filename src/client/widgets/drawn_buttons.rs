//! Records where this frame's buttons are, for their sounds, for the gamepad's pointer and for the
//! probe.

use bevy::prelude::{Local, Res, ResMut, Resource, Result, Vec2};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Id, LayerId, Rect, Ui};

use crate::client::audio::SoundQueue;
use crate::client::input::{Device, SnapTargets};
use crate::content::SoundRole;

#[derive(Resource, Clone, Default)]
pub(crate) struct DrawnButtons {
    pub buttons: Vec<(String, Rect)>,
    /// The button that a menu focuses first: its index, its layer, and whether it is the main one.
    focused: Option<(usize, LayerId, bool)>,
}

fn with_drawn(ui: &Ui, note: impl FnOnce(&mut DrawnButtons)) {
    if ui.is_visible() && !ui.is_sizing_pass() {
        ui.data_mut(|data| note(data.get_temp_mut_or_default(Id::NULL)));
    }
}

pub(crate) fn record_button(ui: &Ui, label: &str, rect: Rect) {
    if ui.is_rect_visible(rect) {
        let shown = rect.intersect(ui.clip_rect());
        with_drawn(ui, |drawn| drawn.buttons.push((label.to_owned(), shown)));
    }
}

/// Focuses the button that was recorded last, if none is focused yet or if this is the first main
/// button.
pub(super) fn focus(ui: &Ui, is_main: bool) {
    let layer = ui.layer_id();
    with_drawn(ui, |drawn| {
        if drawn
            .focused
            .is_none_or(|(.., other_is_main)| is_main && !other_is_main)
        {
            drawn.focused = drawn
                .buttons
                .len()
                .checked_sub(1)
                .map(|last| (last, layer, is_main));
        }
    });
}

/// Forgets the buttons of a pass that egui has thrown away.
pub(super) fn forget_last_pass(mut egui: EguiContexts) -> Result {
    egui.ctx_mut()?
        .data_mut(|data| data.remove::<DrawnButtons>(Id::NULL));
    Ok(())
}

pub(crate) fn collect_buttons(
    mut egui: EguiContexts,
    (mut drawn, mut targets, mut sounds): (
        ResMut<DrawnButtons>,
        ResMut<SnapTargets>,
        ResMut<SoundQueue>,
    ),
    device: Res<Device>,
    (mut last_hovered, mut last_focus): (Local<Option<Rect>>, Local<Option<(LayerId, Rect)>>),
) -> Result {
    let ctx = egui.ctx_mut()?;
    *drawn = ctx
        .data_mut(|data| data.remove_temp(Id::NULL))
        .unwrap_or_default();
    let middle = |rect: Rect| Vec2::new(rect.center().x, rect.center().y);
    targets.on_interface = drawn
        .buttons
        .iter()
        .map(|&(_, rect)| middle(rect))
        .collect();

    let focus = drawn
        .focused
        .map(|(i, layer, _)| (layer, drawn.buttons[i].1))
        .filter(|_| *device == Device::Gamepad);
    if std::mem::replace(&mut *last_focus, focus) != focus {
        targets.jump_to = focus.map(|(_, rect)| middle(rect)).or(targets.jump_to);
    }

    let (pointer, clicked) =
        ctx.input(|input| (input.pointer.hover_pos(), input.pointer.primary_clicked()));
    let hovered = drawn
        .buttons
        .iter()
        .map(|&(_, rect)| rect)
        .find(|rect| pointer.is_some_and(|at| rect.contains(at)));
    let is_new = std::mem::replace(&mut *last_hovered, hovered) != hovered;
    if hovered.is_some() && (clicked || is_new) {
        sounds.play(if clicked {
            SoundRole::Click
        } else {
            SoundRole::Hover
        });
    }
    Ok(())
}
