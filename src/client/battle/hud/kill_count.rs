//! The count of the enemies that one order fells, which rises as they fall.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{Color32, Rect, Vec2, vec2};

use crate::client::graphics::request_frame;
use crate::client::widgets::hud::Hud;
use crate::client::widgets::{icons, paint, shields, theme};

/// Fewer than this can be counted by eye.
const WORTH_TELLING: u32 = 5;
/// The count stays for this long after the order's last beat.
const LINGER_SECONDS: f32 = 1.4;
/// The count's middle lies this far from the window's top right corner, clear of the bodies that it counts.
const PLACE: Vec2 = vec2(-120.0, 116.0);

#[derive(Resource, Default)]
pub(crate) struct KillCount {
    fallen: u32,
    is_counting: bool,
    seconds_left: f32,
    /// How brightly the number flashes for the latest death, from 0 to 1.
    jolt: f32,
}

impl KillCount {
    /// Begins a timeline. The horde's phase is not counted, and leaves the last count to fade.
    pub fn restart(&mut self, is_an_order: bool) {
        if is_an_order {
            *self = Self {
                is_counting: true,
                seconds_left: LINGER_SECONDS,
                ..default()
            };
        }
    }

    pub fn add(&mut self) {
        if self.is_counting {
            (self.fallen, self.jolt) = (self.fallen + 1, 1.0);
        }
    }

    pub fn stop(&mut self) {
        self.is_counting = false;
    }

    fn shown(&self) -> Option<u32> {
        (self.fallen >= WORTH_TELLING && self.seconds_left > 0.0).then_some(self.fallen)
    }

    fn advance(&mut self, seconds: f32) {
        self.jolt = (self.jolt - 5.0 * seconds).max(0.0);
        if !self.is_counting {
            self.seconds_left -= seconds;
        }
    }
}

pub(crate) fn draw(
    mut egui: EguiContexts,
    (time, hud): (Res<Time<Real>>, Res<Hud>),
    mut count: ResMut<KillCount>,
) -> Result {
    let Some(fallen) = count.shown() else {
        return Ok(());
    };
    let mut painter = paint::under_panels(egui.ctx_mut()?);
    let is_covered = hud.summary.is_some() || hud.prompt.is_some();
    painter.set_opacity((3.0 * count.seconds_left).min(f32::from(!is_covered)));
    let at = painter.ctx().content_rect().right_top() + PLACE;
    let cloth = Rect::from_center_size(at, vec2(200.0, 44.0));
    painter.add(shields::ribbon(cloth, theme::SLATE));
    icons::paint(&painter, at - vec2(62.0, 0.0), "skull", 30.0, theme::TEXT);
    let ink = theme::AMBER.lerp_to_gamma(Color32::WHITE, count.jolt);
    let words = format!("{fallen} slain");
    paint::outlined(
        &painter,
        at + vec2(18.0, 0.0),
        &words,
        theme::carved(28.0),
        ink,
        1.0,
    );
    request_frame();
    if painter.ctx().current_pass_index() == 0 {
        count.advance(time.delta_secs().min(0.2));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count_of(is_an_order: bool, deaths: u32) -> KillCount {
        let mut count = KillCount::default();
        count.restart(is_an_order);
        (0..deaths).for_each(|_| count.add());
        count
    }

    #[test]
    fn only_an_order_that_fells_many_is_counted() {
        let counts = [(true, 4), (true, 9), (false, 9)].map(|(it, deaths)| count_of(it, deaths));
        assert_eq!(counts.map(|it| it.shown()), [None, Some(9), None]);
    }

    #[test]
    fn the_count_stays_until_a_moment_after_the_order_is_over() {
        let mut count = count_of(true, 9);
        count.advance(10.0);
        count.stop();
        count.add();
        count.advance(0.5 * LINGER_SECONDS);
        assert_eq!(count.shown(), Some(9));
        count.advance(LINGER_SECONDS);
        assert_eq!(count.shown(), None);
    }
}
