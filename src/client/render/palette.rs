//! The palette: a cold world and a warm party.

use bevy::math::Vec3;

use crate::content::{Rgb, Side};

pub(crate) const SNOW: Rgb = Rgb::hex(0xdfe8ee);
pub(crate) const SHADOW: Rgb = Rgb::hex(0x7f93ad);

pub(crate) const ROCK: Rgb = Rgb::hex(0x5a6270);
pub(crate) const WATER: Rgb = Rgb::hex(0x2f6680);
pub(crate) const FIRE: Rgb = Rgb::hex(0xffab47);
/// An enemy that shows through scenery is dull, or it would outshine those in plain sight.
pub(crate) const HIDDEN_ENEMY: Rgb = Rgb::hex(0x2a555c);
pub(crate) const GLOW: Rgb = Rgb::hex(0x63f2dc);
pub(crate) const DANGER: Rgb = Rgb::hex(0xe2574c);

pub(crate) const ICE: Rgb = Rgb::hex(0xa9d3e0);
pub(crate) const MARSH: Rgb = Rgb::hex(0x857d58);
/// The colour of ground that a skill has churned up.
pub(crate) const MUD: Rgb = Rgb::hex(0x776a60);
pub(crate) const EARTH: Rgb = Rgb::hex(0x8a6f55);
pub(crate) const PAVING: Rgb = Rgb::hex(0xc2c3c0);
pub(crate) const NIGHT: Rgb = Rgb::hex(0x111823);
pub(crate) const RANGE: Rgb = Rgb::hex(0x2268de);
pub(crate) const AIM: Rgb = Rgb::hex(0xc9761a);
pub(crate) const HARM: Rgb = Rgb::hex(0xd1301f);
pub(crate) const HELP: Rgb = Rgb::hex(0x2f8f3a);
/// The colour of what the horde will do next round.
pub(crate) const TELEGRAPH: Rgb = Rgb::hex(0x7a3fd1);
pub(crate) const PALE_TELEGRAPH: Rgb = Rgb::hex(0xc8a8f4);
/// The numbers of a hero's wounds are pale, since a deep red is lost in a dark crowd.
pub(crate) const HURT: Rgb = Rgb::hex(0xff9484);
pub(crate) const HEALING: Rgb = Rgb::hex(0x8fdc7a);
pub(crate) const WHITE: Rgb = Rgb::hex(0xffffff);

/// The replacement colours of ground overlays, for players who cannot tell red from green or blue
/// from violet. They differ in lightness as well as in hue.
pub(super) const FOR_THE_COLOUR_BLIND: [(Rgb, Rgb); 5] = [
    (HARM, Rgb::hex(0xa33c00)),
    (DANGER, Rgb::hex(0xffe14d)),
    (HELP, Rgb::hex(0x2ab3e8)),
    (AIM, Rgb::hex(0xd9b100)),
    (TELEGRAPH, Rgb::hex(0x3d1040)),
];

/// Converts a colour to the linear form that vertex colours and the shader use.
pub(crate) fn linear(color: Rgb) -> Vec3 {
    color.to_linear()
}

/// Returns the colour of a side's bars, silhouettes and words.
pub(crate) fn of_side(side: Side) -> Rgb {
    match side {
        Side::Party => FIRE,
        Side::Ally => HEALING,
        Side::Enemy => GLOW,
        Side::Object => PAVING,
    }
}
