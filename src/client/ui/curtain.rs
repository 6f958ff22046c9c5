//! The screen fades to dark between one scene and the next.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, LayerId};

use super::theme;
use crate::campaign::{Campaign, Fight, Stage};
use crate::client::audio::{OwnSound, Speaker};
use crate::client::screens::Screen;

const FALLING_SECONDS: f32 = 0.2;
const RISING_SECONDS: f32 = 0.45;
/// The screen stays dark this long to announce an ambush, since the player did not ask for one.
const AMBUSH_SECONDS: f32 = 0.7;

#[derive(Resource, Default)]
pub(crate) struct Curtain {
    /// The fade's opacity. Above 1, the screen stays dark for a while.
    down: f32,
    is_falling: bool,
    is_an_ambush: bool,
}

impl Curtain {
    /// Fades out, and returns whether the scene is hidden yet. Call it in every frame until it is.
    pub fn lower(&mut self) -> bool {
        self.is_falling = self.down < 1.0;
        !self.is_falling
    }
}

pub(crate) fn draw(
    mut egui: EguiContexts,
    (time, screen, campaign): (Res<Time<Real>>, Res<State<Screen>>, Option<Res<Campaign>>),
    (mut curtain, mut speaker): (ResMut<Curtain>, ResMut<Speaker>),
    mut last_room: Local<Option<String>>,
) -> Result {
    let ctx = egui.ctx_mut()?;
    let room = campaign
        .as_ref()
        .and_then(|campaign| Some(campaign.room.as_ref()?.name.clone()));
    if screen.is_changed() || *last_room != room {
        let is_an_ambush = room.is_none()
            && last_room.is_none()
            && campaign
                .is_some_and(|campaign| matches!(campaign.stage, Stage::Battle(Fight::Ambush(_))));
        let pause = if is_an_ambush {
            AMBUSH_SECONDS / RISING_SECONDS
        } else {
            0.0
        };
        *curtain = Curtain {
            down: 1.0 + pause,
            is_falling: false,
            is_an_ambush,
        };
        *last_room = room;
        if is_an_ambush {
            speaker.play(OwnSound::Horn);
        }
    }
    if curtain.down > 0.0 {
        let (opacity, whole) = (curtain.down.min(1.0), ctx.content_rect());
        let painter = ctx.layer_painter(LayerId::new(egui::Order::Tooltip, "curtain".into()));
        painter.rect_filled(whole, 0.0, theme::SLATE.gamma_multiply(opacity));
        if curtain.is_an_ambush {
            painter.text(
                whole.center(),
                Align2::CENTER_CENTER,
                "Ambush!",
                theme::heading(56.0),
                theme::DANGER.gamma_multiply(opacity),
            );
        }
    }
    if ctx.current_pass_index() == 0 {
        let seconds = time.delta_secs().min(0.1);
        curtain.down = match std::mem::take(&mut curtain.is_falling) {
            true => (curtain.down + seconds / FALLING_SECONDS).min(1.0),
            false => (curtain.down - seconds / RISING_SECONDS).max(0.0),
        };
        curtain.is_an_ambush &= curtain.down > 0.0;
    }
    Ok(())
}
