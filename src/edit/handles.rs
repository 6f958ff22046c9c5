//! The points of a file that can be dragged, and what dragging each does.

use bevy::math::{IVec2, Vec2};

use super::positions::kept_in_sight;
use super::schema::{FieldSchema, ValueShape};
use super::{MapPosition, RonNode, RonTree, number};
use crate::grid::{Cell, SIDES};

/// The distance from the centre of a prop of scale 1 to the handle that scales it.
const SCALE_ARM: f32 = 1.1;
const TURN_ARM: f32 = 0.9;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Handle {
    pub at: Vec2,
    pub kind: HandleKind,
    /// The path of the value that the handle selects.
    pub path: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum HandleKind {
    Cell,
    Point,
    /// A legend letter in the map's rows. The handle's path is that of its legend entry.
    Letter,
    Turn,
    Scale,
    Size,
    Radius,
    Edge(IVec2),
}

/// The position and rotation of an entry that may be turned about its own centre.
#[derive(Clone, Copy)]
pub(crate) struct EntryTransform {
    pub middle: Vec2,
    turn: f32,
}

impl Handle {
    /// Whether the handle is where something is, and not one that turns or sizes it.
    pub fn is_a_position(&self) -> bool {
        matches!(
            self.kind,
            HandleKind::Cell | HandleKind::Point | HandleKind::Letter
        )
    }
}

impl EntryTransform {
    pub fn of(entry: &RonNode) -> Option<Self> {
        Some(Self {
            middle: entry.get("at")?.point()?,
            turn: entry.get("turn").and_then(RonNode::number).unwrap_or(0.0),
        })
    }

    /// A positive turn is anticlockwise as seen from above, where y runs down.
    pub fn on_map(&self, local: Vec2) -> Vec2 {
        self.middle + Vec2::from_angle(-self.turn.to_radians()).rotate(local)
    }

    pub fn local(&self, at: Vec2) -> Vec2 {
        Vec2::from_angle(self.turn.to_radians()).rotate(at - self.middle)
    }
}

impl RonTree {
    /// Returns every handle. Those that turn and size an entry exist only while it is `selected`,
    /// and come first.
    pub fn handles(&self, fields: &'static [FieldSchema], selected: Option<&str>) -> Vec<Handle> {
        let handle = |at, kind, path| Handle { at, kind, path };
        let mut handles = selected
            .and_then(|path| self.shaping_handles(fields, MapPosition::owner_of(path)))
            .unwrap_or_default();
        let places = self
            .positions(fields)
            .into_iter()
            .filter(|it| !it.is_reference());
        handles.extend(places.map(|it| {
            handle(
                it.at,
                if it.snaps {
                    HandleKind::Cell
                } else {
                    HandleKind::Point
                },
                it.path,
            )
        }));
        let letters = self.letters().into_iter();
        handles.extend(letters.map(|(cell, entry)| {
            handle(cell.centre(), HandleKind::Letter, format!("legend.{entry}"))
        }));
        let size = self.map_size().as_vec2();
        let edge = |side: IVec2| (size - 1.0) / 2.0 + side.as_vec2() * (size / 2.0 + 0.4);
        let sides = SIDES.into_iter().filter(|_| size != Vec2::ZERO);
        handles.extend(sides.map(|side| handle(edge(side), HandleKind::Edge(side), String::new())));
        handles
    }

    fn shaping_handles(&self, fields: &'static [FieldSchema], path: &str) -> Option<Vec<Handle>> {
        let entry = self.get(path)?;
        let (frame, own) = (
            EntryTransform::of(entry)?,
            self.shape_at(fields, path)?.fields_of(entry),
        );
        let value = |name| entry.get(name).and_then(RonNode::number).unwrap_or(1.0);
        let corner = entry
            .get("size")
            .and_then(RonNode::point)
            .unwrap_or(Vec2::ONE)
            / 2.0;
        let handles = own.iter().filter_map(|field| {
            let (local, kind) = match (field.name, field.shape) {
                ("turn", _) => (Vec2::Y * (corner.y + TURN_ARM), HandleKind::Turn),
                ("scale", _) => (Vec2::X * SCALE_ARM * value("scale"), HandleKind::Scale),
                ("size", ValueShape::Pair) => (corner, HandleKind::Size),
                ("radius", ValueShape::Number(..)) => {
                    (Vec2::X * value("radius"), HandleKind::Radius)
                }
                _ => return None,
            };
            Some(Handle {
                at: frame.on_map(local),
                kind,
                path: format!("{path}.{}", field.name),
            })
        });
        Some(handles.collect())
    }

    /// Drags a handle to a point. For a map edge, returns how far everything placed has moved with
    /// it.
    pub fn drag_handle(
        &mut self,
        fields: &'static [FieldSchema],
        handle: &Handle,
        to: Vec2,
    ) -> Vec2 {
        let (path, tenths) = (&handle.path, |value: Vec2| (value * 10.0).round() / 10.0);
        let frame = self
            .get(MapPosition::owner_of(path))
            .and_then(EntryTransform::of);
        match (handle.kind, frame) {
            (HandleKind::Cell, _) => self.move_position(
                fields,
                path,
                kept_in_sight(Cell::containing(to).centre(), true, self.map_size()),
            ),
            (HandleKind::Point, _) => {
                self.move_position(fields, path, kept_in_sight(to, false, self.map_size()))
            }
            (HandleKind::Letter, _) => {
                _ = self.move_letter(Cell::containing(handle.at), Some(Cell::containing(to)))
            }
            (HandleKind::Edge(side), _) => {
                let cells = (to - handle.at).dot(side.as_vec2()).round();
                return self.move_edge(side, cells as i32).as_vec2();
            }
            (_, None) => {}
            (HandleKind::Turn, Some(frame)) => {
                let arm = to - frame.middle;
                self.set(
                    path,
                    &number((arm.x.atan2(arm.y).to_degrees() / 5.0).round() * 5.0),
                );
            }
            (HandleKind::Scale, Some(frame)) => self.set(
                path,
                &number((to.distance(frame.middle) / SCALE_ARM).clamp(0.05, 10.0)),
            ),
            (HandleKind::Size, Some(frame)) => self.set_point(
                path,
                tenths(frame.local(to).abs() * 2.0).max(Vec2::splat(0.5)),
            ),
            (HandleKind::Radius, Some(frame)) => self.set(
                path,
                &number((to.distance(frame.middle) * 10.0).round().max(5.0) / 10.0),
            ),
        }
        Vec2::ZERO
    }

    /// Deletes a value. A patrol's stop, an ally's goal or a road's point goes alone, and any other value takes its
    /// whole entry with it.
    pub fn delete(&mut self, path: &str) {
        let owner = MapPosition::owner_of(path);
        let list = path.rsplit('.').nth(1);
        match owner
            .strip_prefix("locations.")
            .and_then(|index| index.parse().ok())
        {
            Some(location) => self.remove_location(location),
            None if matches!(list, Some("patrol" | "via")) || path.ends_with(".goes_to") => {
                self.remove(path)
            }
            None if owner.contains('.') || owner == "objective" => self.remove(owner),
            None => {}
        }
    }
}
