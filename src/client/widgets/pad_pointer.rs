//! Draws the gamepad's pointer in place of the desktop's own.

use bevy::prelude::{Res, Result, Single};
use bevy::window::CursorOptions;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{LayerId, Order, Shape, vec2};

use super::{paint, theme};
use crate::client::input::{Device, Pointer};

pub(crate) fn draw(
    mut egui: EguiContexts,
    (device, pointer): (Res<Device>, Res<Pointer>),
    mut desktops: Single<&mut CursorOptions>,
) -> Result {
    let is_shown = *device == Device::Gamepad;
    if desktops.visible == is_shown {
        desktops.visible = !is_shown;
    }
    if let Some(at) = pointer.at.filter(|_| is_shown) {
        let corners = [vec2(0.0, 0.0), vec2(22.0, 10.0), vec2(10.0, 22.0)]
            .map(|offset| paint::pos(at) + offset);
        let painter = egui
            .ctx_mut()?
            .layer_painter(LayerId::new(Order::Debug, "pointer".into()));
        painter.add(Shape::convex_polygon(
            corners.into(),
            theme::TEXT,
            (2.5, theme::SLATE),
        ));
    }
    Ok(())
}
