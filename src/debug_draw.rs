//! Debug drawing in one line, from any system or any plain function of the rules.
//!
//! ```text
//! debug_draw!(Shape::arrow(from, to).color(RED).seconds(2.0));
//! debug_draw!(Sight, Shape::label(unit.position(), format!("{seen:?}")));
//! ```
//!
//! The list is global, so that a caller needs no system parameter. It is only ever written to by the
//! rules, so it cannot change a game. While a layer is off, the shape is not even worked out.

use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Mutex, PoisonError};

use bevy::math::{Vec2, Vec3};

use crate::grid::Cell;

/// Adds a [`Shape`] to a [`Layer`], which is `Notes` unless one is named first.
macro_rules! debug_draw {
    ($layer:ident, $shape:expr) => {
        if $crate::debug_draw::Layer::$layer.is_on() {
            $crate::debug_draw::add($shape);
        }
    };
    ($shape:expr) => {
        $crate::debug_draw::debug_draw!(Notes, $shape)
    };
}
pub(crate) use debug_draw;

/// More would only stall the frame that is meant to show them.
const MOST_SHAPES: usize = 60_000;

static LAYERS_ON: AtomicU8 = AtomicU8::new(0);
static SHAPES: Mutex<Vec<Shape>> = Mutex::new(Vec::new());

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Layer {
    Packs,
    Slots,
    Sight,
    Paths,
    SpatialGrid,
    BakedCells,
    /// Whatever belongs to no other.
    Notes,
}

impl Layer {
    pub fn is_on(self) -> bool {
        LAYERS_ON.load(Ordering::Relaxed) & self.bit() != 0
    }

    pub fn switch(self, on: bool) {
        if on {
            LAYERS_ON.fetch_or(self.bit(), Ordering::Relaxed);
        } else {
            LAYERS_ON.fetch_and(!self.bit(), Ordering::Relaxed);
        }
    }

    fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// A place on the map, and a height above the ground there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    pub at: Vec2,
    pub height: f32,
}

impl From<Vec2> for Spot {
    fn from(at: Vec2) -> Self {
        Self { at, height: 0.0 }
    }
}

impl From<Cell> for Spot {
    fn from(cell: Cell) -> Self {
        cell.centre().into()
    }
}

impl From<(Vec2, f32)> for Spot {
    fn from((at, height): (Vec2, f32)) -> Self {
        Self { at, height }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shape {
    pub spot: Spot,
    pub form: Form,
    /// sRGB, as `0xrrggbb`.
    pub color: u32,
    /// With none, it lasts for the frame or the step that drew it.
    pub seconds: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Form {
    Line(Spot),
    Arrow(Spot),
    /// Stands on the spot. With no height it is a square on the ground.
    Box(Vec3),
    Sphere(f32),
    Ring(f32),
    Label(String),
}

impl Shape {
    pub fn line(from: impl Into<Spot>, to: impl Into<Spot>) -> Self {
        Self::new(from, Form::Line(to.into()))
    }

    pub fn arrow(from: impl Into<Spot>, to: impl Into<Spot>) -> Self {
        Self::new(from, Form::Arrow(to.into()))
    }

    pub fn cuboid(at: impl Into<Spot>, ground: Vec2, height: f32) -> Self {
        Self::new(at, Form::Box(Vec3::new(ground.x, height, ground.y)))
    }

    pub fn square(at: impl Into<Spot>, side: f32) -> Self {
        Self::cuboid(at, Vec2::splat(side), 0.0)
    }

    pub fn sphere(at: impl Into<Spot>, radius: f32) -> Self {
        Self::new(at, Form::Sphere(radius))
    }

    pub fn ring(at: impl Into<Spot>, radius: f32) -> Self {
        Self::new(at, Form::Ring(radius))
    }

    pub fn label(at: impl Into<Spot>, text: impl ToString) -> Self {
        Self::new(at, Form::Label(text.to_string()))
    }

    pub fn color(self, color: u32) -> Self {
        Self { color, ..self }
    }

    pub fn seconds(self, seconds: f32) -> Self {
        Self { seconds, ..self }
    }

    fn new(at: impl Into<Spot>, form: Form) -> Self {
        Self {
            spot: at.into(),
            form,
            color: MAGENTA,
            seconds: 0.0,
        }
    }
}

// Strong enough to show on snow.
pub(crate) const RED: u32 = 0xe8201a;
pub(crate) const ORANGE: u32 = 0xff8c00;
pub(crate) const GREEN: u32 = 0x0aa22a;
pub(crate) const BLUE: u32 = 0x1560ff;
pub(crate) const MAGENTA: u32 = 0xe020d0;
pub(crate) const GREY: u32 = 0x4a5566;

/// For [`debug_draw!`] alone.
pub(crate) fn add(shape: Shape) {
    let mut shapes = SHAPES.lock().unwrap_or_else(PoisonError::into_inner);
    if shapes.len() < MOST_SHAPES {
        shapes.push(shape);
    }
}

/// All that has been drawn since this was last called.
pub(crate) fn take() -> Vec<Shape> {
    std::mem::take(&mut SHAPES.lock().unwrap_or_else(PoisonError::into_inner))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shape_is_not_worked_out_while_its_layer_is_off() {
        let mut worked_out = 0;
        let mut note = || {
            worked_out += 1;
            Shape::label(Cell::new(1, 2), "here").seconds(2.0)
        };
        debug_draw!(note());
        Layer::Notes.switch(true);
        debug_draw!(note());
        Layer::Notes.switch(false);
        assert_eq!(worked_out, 1);
        // Other tests run meanwhile, and their rules may have drawn too.
        let is_ours =
            |shape: &&Shape| shape.form == Form::Label("here".into()) && shape.seconds == 2.0;
        assert_eq!(take().iter().filter(is_ours).count(), 1);
    }
}
