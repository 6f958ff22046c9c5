//! Lays the interface out again within a frame in which a panel appears or changes its size.
//!
//! egui places a panel by the size that it had in the last pass, and hides a new one for a pass to
//! measure it. Without another pass, the panel would blink or jump.

use std::collections::HashMap;

use bevy::prelude::{Local, Result};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Context, LayerId, Vec2};

/// A new panel takes one pass to be measured, and may take another to wrap its words.
pub(super) const MAX_PASSES: usize = 3;
/// egui warns on the screen if more frames than this in a row take several passes.
const MAX_FRAMES_IN_A_ROW: usize = 2;

#[derive(Default)]
pub(super) struct PanelSizes {
    sizes: HashMap<LayerId, Vec2>,
    /// The latest frames in a row that took several passes, and the number of the last of them.
    run: (usize, u64),
}

pub(super) fn repeat_if_resized(mut egui: EguiContexts, mut last: Local<PanelSizes>) -> Result {
    last.repeat_if_resized(egui.ctx_mut()?);
    Ok(())
}

impl PanelSizes {
    fn repeat_if_resized(&mut self, ctx: &Context) {
        let sizes: HashMap<_, _> = ctx.memory(|memory| {
            let layers = memory.areas().visible_layer_ids().into_iter();
            let size = |layer: LayerId| Some((layer, memory.area_rect(layer.id)?.size()));
            layers.filter_map(size).collect()
        });
        let is_resized = sizes.iter().any(|(layer, size)| {
            self.sizes
                .get(layer)
                .is_none_or(|last| (*last - *size).length() > 1.0)
        });
        self.sizes = sizes;
        let ((length, last_frame), frame) = (self.run, ctx.cumulative_frame_nr());
        let length = match frame - last_frame {
            0 => length,
            1 => length + 1,
            _ => 1,
        };
        if is_resized && length <= MAX_FRAMES_IN_A_ROW {
            self.run = (length, frame);
            ctx.request_discard("a panel is placed by its last size");
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::{Align2, Pos2, RawInput, Shape};

    use super::*;
    use crate::client::widgets::panel;

    #[test]
    fn a_panel_is_in_its_place_from_its_first_frame_and_from_the_frame_in_which_it_grows() {
        let (ctx, mut sizes) = (Context::default(), PanelSizes::default());
        ctx.options_mut(|options| options.max_passes = MAX_PASSES.try_into().unwrap());
        let mut frame = |words: &str| -> Vec<Pos2> {
            let mut output = ctx.run_ui(RawInput::default(), |ui| {
                panel(ui.ctx(), "a", Align2::CENTER_BOTTOM, Vec2::ZERO, |ui| {
                    _ = ui.label(words)
                });
                sizes.repeat_if_resized(ui.ctx());
            });
            output.textures_delta.clear();
            let texts = output.shapes.into_iter().filter_map(|it| match it.shape {
                Shape::Text(text) => Some(text.pos),
                _ => None,
            });
            texts.collect()
        };
        for words in ["One", "One\nTwo\nThree"] {
            let first = frame(words);
            assert_eq!(first.len(), 1, "{words}");
            assert_eq!(first, frame(words));
        }
    }
}
