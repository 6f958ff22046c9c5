//! The units of a battle, and the indices that find them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

use crate::content::{Id, Side, UnitLabel, limits};
use crate::grid::CellMap;
use crate::tactics::{Unit, UnitId};

/// All units by id, the dead included. Only the living are indexed by cell.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Vec<Unit>")]
pub(super) struct Roster {
    pub units: Vec<Unit>,
    pub by_cell: CellMap<UnitId>,
    /// The allies and the objects are few, and are listed so that finding them takes no pass over the horde.
    pub allies: Vec<UnitId>,
    pub objects: Vec<UnitId>,
    pub by_label: BTreeMap<Id<UnitLabel>, Vec<UnitId>>,
}

impl Roster {
    pub fn push(&mut self, unit: Unit) {
        // A unit that an edited save puts off the map is left out of the index, and refused by
        // validation.
        let on_a_map = |at| (0..limits::MAP_SIDE as i32).contains(&at);
        let is_placed =
            on_a_map(unit.cell.x) && on_a_map(unit.cell.y) && unit.mover.size <= limits::BODY;
        if is_placed && unit.is_alive() {
            for cell in unit.footprint() {
                self.by_cell.replace(cell, Some(unit.id));
            }
        }
        // An edited save may give a unit another id, so the indices go by its place in the list.
        let id = UnitId(self.units.len() as u32);
        match unit.side {
            Side::Ally => self.allies.push(id),
            Side::Object => self.objects.push(id),
            Side::Party | Side::Enemy => {}
        }
        if let Some(label) = &unit.label {
            self.by_label.entry(label.clone()).or_default().push(id);
        }
        self.units.push(unit);
    }
}

impl PartialEq for Roster {
    fn eq(&self, other: &Self) -> bool {
        self.units == other.units
    }
}

impl From<Vec<Unit>> for Roster {
    fn from(units: Vec<Unit>) -> Self {
        let mut roster = Self::default();
        for unit in units {
            roster.push(unit);
        }
        roster
    }
}

impl Serialize for Roster {
    fn serialize<S: Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        self.units.serialize(writer)
    }
}
