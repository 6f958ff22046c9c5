//! The points of a file that can be dragged, and what dragging each does.

use bevy::math::{IVec2, Vec2};

use super::schema::{Field, Shape};
use super::{Node, Outline, Place, number};
use crate::grid::{Cell, SIDES};

/// From the middle of a prop of scale 1 to the handle that scales it.
const SCALE_ARM: f32 = 1.1;
const TURN_ARM: f32 = 0.9;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Handle {
    pub at: Vec2,
    pub grip: Grip,
    /// The value that it selects.
    pub path: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Grip {
    Cell,
    Spot,
    /// In the map's rows. Its path is its meaning's.
    Letter,
    Turn,
    Scale,
    Size,
    Radius,
    Edge(IVec2),
}

/// An entry that has a middle of its own, and may be turned about it.
pub(crate) struct Frame {
    pub middle: Vec2,
    turn: f32,
}

impl Frame {
    pub fn of(entry: &Node) -> Option<Self> {
        Some(Self {
            middle: entry.get("at")?.point()?,
            turn: entry.get("turn").and_then(Node::number).unwrap_or(0.0),
        })
    }

    /// A positive turn is anticlockwise as seen from above, where y runs down.
    pub fn on_map(&self, local: Vec2) -> Vec2 {
        self.middle + Vec2::from_angle(-self.turn.to_radians()).rotate(local)
    }

    fn local(&self, at: Vec2) -> Vec2 {
        Vec2::from_angle(self.turn.to_radians()).rotate(at - self.middle)
    }
}

impl Outline {
    /// Those that turn and size an entry show only while it is `selected`. They come first.
    pub fn handles(&self, fields: &'static [Field], selected: Option<&str>) -> Vec<Handle> {
        let handle = |at, grip, path| Handle { at, grip, path };
        let mut handles = selected
            .and_then(|path| self.shaping_handles(fields, Place::owner_of(path)))
            .unwrap_or_default();
        let places = self
            .places(fields)
            .into_iter()
            .filter(|it| !it.is_a_mention());
        handles.extend(places.map(|it| {
            handle(
                it.at,
                if it.snaps { Grip::Cell } else { Grip::Spot },
                it.path,
            )
        }));
        let letters = self.letters().into_iter();
        handles.extend(letters.map(|(cell, meaning)| {
            handle(cell.centre(), Grip::Letter, format!("legend.{meaning}"))
        }));
        let size = self.map_size().as_vec2();
        let edge = |side: IVec2| (size - 1.0) / 2.0 + side.as_vec2() * (size / 2.0 + 0.4);
        let sides = SIDES.into_iter().filter(|_| size != Vec2::ZERO);
        handles.extend(sides.map(|side| handle(edge(side), Grip::Edge(side), String::new())));
        handles
    }

    fn shaping_handles(&self, fields: &'static [Field], path: &str) -> Option<Vec<Handle>> {
        let entry = self.get(path)?;
        let (frame, own) = (
            Frame::of(entry)?,
            self.shape_at(fields, path)?.fields_of(entry),
        );
        let value = |name| entry.get(name).and_then(Node::number).unwrap_or(1.0);
        let corner = entry.get("size").and_then(Node::point).unwrap_or(Vec2::ONE) / 2.0;
        let handles = own.iter().filter_map(|field| {
            let (local, grip) = match (field.name, field.shape) {
                ("turn", _) => (Vec2::Y * (corner.y + TURN_ARM), Grip::Turn),
                ("scale", _) => (Vec2::X * SCALE_ARM * value("scale"), Grip::Scale),
                ("size", Shape::Pair) => (corner, Grip::Size),
                ("radius", Shape::Number(..)) => (Vec2::X * value("radius"), Grip::Radius),
                _ => return None,
            };
            Some(Handle {
                at: frame.on_map(local),
                grip,
                path: format!("{path}.{}", field.name),
            })
        });
        Some(handles.collect())
    }

    /// Drags a handle to a point. For an edge, gives how far all that is placed has moved with it.
    pub fn pull(&mut self, fields: &'static [Field], handle: &Handle, to: Vec2) -> Vec2 {
        let (path, tenths) = (&handle.path, |value: Vec2| (value * 10.0).round() / 10.0);
        let frame = self.get(Place::owner_of(path)).and_then(Frame::of);
        match (handle.grip, frame) {
            (Grip::Cell, _) => self.move_place(fields, path, Cell::containing(to).centre()),
            (Grip::Spot, _) => self.move_place(fields, path, tenths(to)),
            (Grip::Letter, _) => {
                _ = self.move_letter(Cell::containing(handle.at), Some(Cell::containing(to)))
            }
            (Grip::Edge(side), _) => {
                let cells = (to - handle.at).dot(side.as_vec2()).round();
                return self.move_edge(side, cells as i32).as_vec2();
            }
            (_, None) => {}
            (Grip::Turn, Some(frame)) => {
                let arm = to - frame.middle;
                self.set(
                    path,
                    &number((arm.x.atan2(arm.y).to_degrees() / 5.0).round() * 5.0),
                );
            }
            (Grip::Scale, Some(frame)) => self.set(
                path,
                &number((to.distance(frame.middle) / SCALE_ARM).clamp(0.05, 10.0)),
            ),
            (Grip::Size, Some(frame)) => self.set_point(
                path,
                tenths(frame.local(to).abs() * 2.0).max(Vec2::splat(0.5)),
            ),
            (Grip::Radius, Some(frame)) => self.set(
                path,
                &number((to.distance(frame.middle) * 10.0).round().max(5.0) / 10.0),
            ),
        }
        Vec2::ZERO
    }

    /// A patrol's stop or a road's point goes alone. Any other value takes its whole entry with it.
    pub fn delete(&mut self, path: &str) {
        let owner = Place::owner_of(path);
        let list = path.rsplit('.').nth(1);
        match owner
            .strip_prefix("locations.")
            .and_then(|index| index.parse().ok())
        {
            Some(location) => self.remove_location(location),
            None if matches!(list, Some("patrol" | "via")) => self.remove(path),
            None if owner.contains('.') || path == "objective.at" => self.remove(owner),
            None => {}
        }
    }
}
