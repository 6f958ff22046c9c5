//! The notices that appear over any screen: a passing message, and the free camera's hint.

use std::fmt::Display;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, LayerId, RichText, vec2};

use super::theme;
use crate::client::audio::SoundQueue;
use crate::client::input::Prompts;
use crate::client::state::{Menu, Screen};
use crate::client::widgets;
use crate::content::SoundRole;

const NOTICE_SECONDS: f32 = 2.2;

/// One short message. A newer one takes its place.
#[derive(Resource, Default)]
pub(crate) struct Notice {
    text: String,
    color: Color32,
    seconds_left: f32,
}

impl Notice {
    pub fn tell(&mut self, text: impl Display) {
        *self = Self {
            text: text.to_string(),
            color: theme::TEXT,
            seconds_left: NOTICE_SECONDS,
        };
    }

    pub fn warn(&mut self, text: impl Display) {
        self.tell(text);
        self.color = theme::DANGER;
    }

    pub(super) fn is_a_warning(&self) -> bool {
        self.seconds_left > 0.0 && self.color == theme::DANGER
    }
}

pub(crate) fn draw(
    mut egui: EguiContexts,
    time: Res<Time<Real>>,
    (screen, menu): (Res<State<Screen>>, Res<Menu>),
    (mut notice, mut sounds): (ResMut<Notice>, ResMut<SoundQueue>),
) -> Result {
    let ctx = egui.ctx_mut()?;
    // A new screen clears the notice, unless it was given just now and so is about that screen.
    if screen.is_changed() && notice.seconds_left < NOTICE_SECONDS {
        *notice = Notice::default();
    }
    if notice.seconds_left == NOTICE_SECONDS && notice.color == theme::DANGER {
        sounds.play(SoundRole::Warning);
    }
    let prompts = Prompts::of(ctx);
    if notice.seconds_left > 0.0 {
        // The notice goes above the buttons, or else below the menu.
        let lift = if *menu == Menu::Closed { 112.0 } else { 22.0 };
        let mut at = ctx.content_rect().center_bottom() - vec2(0.0, lift);
        for panel in ["talk", "result"].map(egui::Id::new) {
            let is_up = ctx.memory(|memory| {
                memory
                    .areas()
                    .visible_last_frame(&LayerId::new(egui::Order::Middle, panel))
            });
            if let Some(rect) = ctx
                .memory(|memory| memory.area_rect(panel))
                .filter(|_| is_up)
            {
                at.y = at.y.min(rect.top() - 20.0);
            }
        }
        let painter = ctx.layer_painter(LayerId::new(egui::Order::Tooltip, "notice".into()));
        let opacity = (notice.seconds_left * 3.0).min(1.0);
        let ink = notice.color.gamma_multiply(opacity);
        let words = painter.layout_no_wrap(prompts.fill(&notice.text), theme::bold(16.0), ink);
        let rect = Align2::CENTER_CENTER.anchor_size(at, words.size());
        let cloth = rect.expand2(vec2(20.0, 2.0));
        painter.add(super::shields::ribbon(
            cloth,
            theme::SLATE.gamma_multiply(opacity),
        ));
        painter.galley(rect.min, words, ink);
        if ctx.current_pass_index() == 0 {
            notice.seconds_left -= time.delta_secs().min(0.2);
        }
    }
    Ok(())
}

pub(crate) fn draw_free_camera_hint(mut egui: EguiContexts) -> Result {
    widgets::panel(
        egui.ctx_mut()?,
        "free camera",
        Align2::CENTER_BOTTOM,
        vec2(0.0, -10.0),
        |ui| {
            ui.horizontal(|ui| {
                ui.label(
                    RichText::new("Free camera")
                        .font(theme::bold(16.0))
                        .color(theme::AMBER),
                );
                for (keys, does) in [
                    ("{Pan}", "fly"),
                    ("{TurnLeft} / {TurnRight}", "down, up"),
                    ("Drag", "look"),
                    ("Wheel, {Modify}", "speed"),
                    ("{FreeCamera}", "back to the game"),
                ] {
                    ui.add_space(8.0);
                    ui.label(
                        RichText::new(Prompts::of(ui.ctx()).fill(keys)).font(theme::bold(14.0)),
                    );
                    ui.label(RichText::new(does).color(theme::MUTED).size(14.0));
                }
            });
        },
    );
    Ok(())
}
