//! Debug drawing in one line, from any system or any plain function of the rules.
//!
//! ```text
//! debug_draw!(DebugShape::arrow(from, to).color(RED).seconds(2.0));
//! debug_draw!(Sight, DebugShape::label(unit.position(), format!("{seen:?}")));
//! ```
//!
//! The list is global, so that a caller needs no system parameter. It is only ever written to by the
//! rules, so it cannot change a game. While a layer is off, the shape is not even worked out.

use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Mutex, PoisonError};

use bevy::math::{Vec2, Vec3};

use crate::grid::Cell;

/// Adds a [`DebugShape`] to a [`DebugLayer`]. The layer is `Notes` unless the first argument names
/// another.
macro_rules! debug_draw {
    ($layer:ident, $shape:expr) => {
        if $crate::debug_draw::DebugLayer::$layer.is_on() {
            $crate::debug_draw::add($shape);
        }
    };
    ($shape:expr) => {
        $crate::debug_draw::debug_draw!(Notes, $shape)
    };
}
pub(crate) use debug_draw;

/// More shapes than this would stall the frame that is meant to show them.
const MAX_SHAPES: usize = 60_000;

static LAYERS_ON: AtomicU8 = AtomicU8::new(0);
static SHAPES: Mutex<Vec<DebugShape>> = Mutex::new(Vec::new());

thread_local! {
    static IS_MUTED: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Turns every layer off for the calling thread, for good.
pub(crate) fn mute_this_thread() {
    IS_MUTED.set(true);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum DebugLayer {
    Packs,
    Slots,
    Sight,
    Paths,
    Navmesh,
    SpatialGrid,
    BakedCells,
    /// The layer for shapes that belong to no other layer.
    Notes,
}

impl DebugLayer {
    pub fn is_on(self) -> bool {
        LAYERS_ON.load(Ordering::Relaxed) & self.bit() != 0 && !IS_MUTED.get()
    }

    pub fn set_enabled(self, on: bool) {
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
pub(crate) struct DebugPoint {
    pub at: Vec2,
    pub height: f32,
}

impl From<Vec2> for DebugPoint {
    fn from(at: Vec2) -> Self {
        Self { at, height: 0.0 }
    }
}

impl From<Cell> for DebugPoint {
    fn from(cell: Cell) -> Self {
        cell.centre().into()
    }
}

impl From<(Vec2, f32)> for DebugPoint {
    fn from((at, height): (Vec2, f32)) -> Self {
        Self { at, height }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct DebugShape {
    pub point: DebugPoint,
    pub kind: DebugShapeKind,
    /// The colour in sRGB, as `0xrrggbb`.
    pub color: u32,
    /// How long the shape stays. At zero, it lasts for the frame or the step that drew it.
    pub seconds: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum DebugShapeKind {
    Line(DebugPoint),
    Arrow(DebugPoint),
    /// A box of this size that stands on the point. With no height it is a square on the ground.
    Box(Vec3),
    Sphere(f32),
    Ring(f32),
    Label(String),
}

impl DebugShape {
    pub fn line(from: impl Into<DebugPoint>, to: impl Into<DebugPoint>) -> Self {
        Self::new(from, DebugShapeKind::Line(to.into()))
    }

    pub fn arrow(from: impl Into<DebugPoint>, to: impl Into<DebugPoint>) -> Self {
        Self::new(from, DebugShapeKind::Arrow(to.into()))
    }

    pub fn cuboid(at: impl Into<DebugPoint>, ground: Vec2, height: f32) -> Self {
        Self::new(
            at,
            DebugShapeKind::Box(Vec3::new(ground.x, height, ground.y)),
        )
    }

    pub fn square(at: impl Into<DebugPoint>, side: f32) -> Self {
        Self::cuboid(at, Vec2::splat(side), 0.0)
    }

    pub fn sphere(at: impl Into<DebugPoint>, radius: f32) -> Self {
        Self::new(at, DebugShapeKind::Sphere(radius))
    }

    pub fn ring(at: impl Into<DebugPoint>, radius: f32) -> Self {
        Self::new(at, DebugShapeKind::Ring(radius))
    }

    pub fn label(at: impl Into<DebugPoint>, text: impl ToString) -> Self {
        Self::new(at, DebugShapeKind::Label(text.to_string()))
    }

    pub fn color(self, color: u32) -> Self {
        Self { color, ..self }
    }

    pub fn seconds(self, seconds: f32) -> Self {
        Self { seconds, ..self }
    }

    fn new(at: impl Into<DebugPoint>, kind: DebugShapeKind) -> Self {
        Self {
            point: at.into(),
            kind,
            color: MAGENTA,
            seconds: 0.0,
        }
    }
}

// These colours are saturated enough to show on snow.
pub(crate) const RED: u32 = 0xe8201a;
pub(crate) const ORANGE: u32 = 0xff8c00;
pub(crate) const GREEN: u32 = 0x0aa22a;
pub(crate) const BLUE: u32 = 0x1560ff;
pub(crate) const MAGENTA: u32 = 0xe020d0;
pub(crate) const GREY: u32 = 0x4a5566;

/// Stores a shape. Call [`debug_draw!`] instead, which skips the work while the layer is off.
pub(crate) fn add(shape: DebugShape) {
    let mut shapes = SHAPES.lock().unwrap_or_else(PoisonError::into_inner);
    if shapes.len() < MAX_SHAPES {
        shapes.push(shape);
    }
}

/// Removes and returns every shape that has been drawn since the last call.
pub(crate) fn take() -> Vec<DebugShape> {
    std::mem::take(&mut SHAPES.lock().unwrap_or_else(PoisonError::into_inner))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shape_is_not_evaluated_while_its_layer_is_off() {
        let mut evaluated = 0;
        let mut note = || {
            evaluated += 1;
            DebugShape::label(Cell::new(1, 2), "here").seconds(2.0)
        };
        debug_draw!(note());
        DebugLayer::Notes.set_enabled(true);
        debug_draw!(note());
        DebugLayer::Notes.set_enabled(false);
        assert_eq!(evaluated, 1);
        // Other tests run meanwhile, and their rules may have drawn too.
        let is_ours = |shape: &&DebugShape| {
            shape.kind == DebugShapeKind::Label("here".into()) && shape.seconds == 2.0
        };
        assert_eq!(take().iter().filter(is_ours).count(), 1);
    }
}
