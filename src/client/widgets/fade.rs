//! The screen fades to dark between one scene and the next.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, LayerId};

use super::theme;
use crate::campaign::{Campaign, Fight, Stage};
use crate::client::audio::SoundQueue;
use crate::client::state::Screen;
use crate::content::SoundRole;

const FADE_OUT_SECONDS: f32 = 0.2;
const FADE_IN_SECONDS: f32 = 0.45;
/// The screen stays dark this long to announce an ambush, since the player did not ask for one.
const AMBUSH_SECONDS: f32 = 0.7;

#[derive(Resource, Default)]
pub(crate) struct ScreenFade {
    /// The fade's opacity. Above 1, the screen stays dark for a while.
    opacity: f32,
    is_fading_out: bool,
    is_an_ambush: bool,
}

impl ScreenFade {
    /// Fades out, and returns whether the scene is hidden yet. Call it in every frame until it is.
    pub fn fade_out(&mut self) -> bool {
        self.is_fading_out = self.opacity < 1.0;
        !self.is_fading_out
    }
}

pub(crate) fn draw(
    mut egui: EguiContexts,
    (time, screen, campaign): (Res<Time<Real>>, Res<State<Screen>>, Option<Res<Campaign>>),
    (mut fade, mut sounds): (ResMut<ScreenFade>, ResMut<SoundQueue>),
    mut last_room: Local<Option<String>>,
) -> Result {
    let ctx = egui.ctx_mut()?;
    let room = campaign
        .as_ref()
        .and_then(|campaign| Some(campaign.room.as_ref()?.name.clone()));
    if campaign
        .as_ref()
        .is_some_and(|it| it.room.as_ref().is_some_and(|room| room.is_walked_into))
    {
        last_room.clone_from(&room);
    }
    if screen.is_changed() || *last_room != room {
        let is_an_ambush = room.is_none()
            && last_room.is_none()
            && campaign
                .is_some_and(|campaign| matches!(campaign.stage, Stage::Battle(Fight::Ambush(_))));
        let pause = if is_an_ambush {
            AMBUSH_SECONDS / FADE_IN_SECONDS
        } else {
            0.0
        };
        *fade = ScreenFade {
            opacity: 1.0 + pause,
            is_fading_out: false,
            is_an_ambush,
        };
        *last_room = room;
        if is_an_ambush {
            sounds.play(SoundRole::Ambush);
        }
    }
    if fade.opacity > 0.0 {
        let (opacity, whole) = (fade.opacity.min(1.0), ctx.content_rect());
        let painter = ctx.layer_painter(LayerId::new(egui::Order::Tooltip, "curtain".into()));
        painter.rect_filled(whole, 0.0, theme::SLATE.gamma_multiply(opacity));
        if fade.is_an_ambush {
            painter.text(
                whole.center(),
                Align2::CENTER_CENTER,
                "Ambush!",
                theme::carved(60.0),
                theme::DANGER.gamma_multiply(opacity),
            );
        }
    }
    if ctx.current_pass_index() == 0 {
        let seconds = time.delta_secs().min(0.1);
        fade.opacity = match std::mem::take(&mut fade.is_fading_out) {
            true => (fade.opacity + seconds / FADE_OUT_SECONDS).min(1.0),
            false => (fade.opacity - seconds / FADE_IN_SECONDS).max(0.0),
        };
        fade.is_an_ambush &= fade.opacity > 0.0;
    }
    Ok(())
}
