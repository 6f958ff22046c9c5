//! Finds what in a level acts on what, so that the editor can join them with lines.

use std::collections::BTreeMap;

use bevy::math::Vec2;

use super::naming::flag_in;
use super::schema::{FieldSchema, IdSource, is_same_id};
use super::{MapPosition, RonTree};

/// More lines than this could not be told apart.
const MAX_LINKS: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Link {
    pub from: Vec2,
    pub to: Vec2,
    pub kind: LinkKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LinkKind {
    /// One end sets a flag that the other waits for.
    Flag,
    /// A trigger, a line or an objective names the unit at the far end.
    Unit,
    /// The far end is another place of the same entry, such as a goal, a landing or a gate to open.
    Place,
}

impl RonTree {
    pub fn links(&self, fields: &'static [FieldSchema]) -> Vec<Link> {
        let (positions, places) = (self.positions(fields), self.places_of_entries(fields));
        let places_of = |path: &str| {
            places
                .get(MapPosition::owner_of(path))
                .cloned()
                .unwrap_or_default()
        };
        let mut links = Vec::new();
        let mut join = |from: &str, to: Vec<Vec2>, kind| {
            let pairs = places_of(from)
                .into_iter()
                .flat_map(|from| to.iter().map(move |&to| Link { from, to, kind }));
            let room = MAX_LINKS - links.len();
            links.extend(pairs.filter(|link| link.from != link.to).take(room));
        };
        let conditions = self.mentions(fields, &[IdSource::Conditions]);
        for (setter, flag) in self.mentions(fields, &[IdSource::Flags]) {
            let waiting = conditions
                .iter()
                .filter(|(_, other)| is_same_id(flag_in(other), &flag));
            join(
                &setter,
                waiting.flat_map(|(path, _)| places_of(path)).collect(),
                LinkKind::Flag,
            );
        }
        for (path, label) in self.mentions(fields, &[IdSource::Labels]) {
            join(&path, self.places_of_label(&label, &places), LinkKind::Unit);
        }
        // A patrol and a road are drawn as the routes that they are.
        for position in positions
            .iter()
            .filter(|it| !it.path.contains(".patrol.") && !it.is_within("roads"))
        {
            join(&position.path, vec![position.at], LinkKind::Place);
        }
        links
    }

    fn places_of_label(&self, label: &str, places: &BTreeMap<String, Vec<Vec2>>) -> Vec<Vec2> {
        let units = self
            .unit_entries()
            .into_iter()
            .filter(|unit| is_same_id(self.id_at(unit), label));
        let places_of = |unit: String| match self.get(&format!("{unit}.at")) {
            Some(at) => Vec::from_iter(at.point()),
            None => places.get(&unit).cloned().unwrap_or_default(),
        };
        units.flat_map(places_of).collect()
    }

    /// Returns where each entry is. A line is where those who say it are, and a trigger with no cell of
    /// its own is where the unit that it waits for is.
    fn places_of_entries(&self, fields: &'static [FieldSchema]) -> BTreeMap<String, Vec<Vec2>> {
        let mut places = BTreeMap::<String, Vec<Vec2>>::new();
        for position in self.positions(fields) {
            let entry = MapPosition::owner_of(&position.path);
            let is_elsewhere = position.path.contains(".deeds.") || position.is_within("legend");
            if !is_elsewhere && !position.is_reference() {
                places.entry(entry.into()).or_insert(vec![position.at]);
            }
        }
        for (cell, entry) in self.letters() {
            places
                .entry(format!("legend.{entry}"))
                .or_default()
                .push(cell.centre());
        }
        for (path, label) in self
            .mentions(fields, &[IdSource::Labels])
            .iter()
            .filter(|(path, _)| path.contains(".on."))
        {
            let units = self.places_of_label(label, &places);
            places
                .entry(MapPosition::owner_of(path).into())
                .or_insert(units);
        }
        let (talks, lines) = (
            self.mentions(fields, &[IdSource::Own("dialogue")]),
            self.ids_in("dialogue"),
        );
        let mut open = Vec::from_iter(places.keys().cloned());
        while let Some(entry) = open.pop() {
            for (_, id) in talks
                .iter()
                .filter(|(path, _)| MapPosition::lies_within(path, &entry))
            {
                for line in (0..lines.len())
                    .filter(|&i| is_same_id(&lines[i], id))
                    .map(|i| format!("dialogue.{i}"))
                {
                    if !places.contains_key(&line) {
                        places.insert(line.clone(), places[&entry].clone());
                        open.push(line);
                    }
                }
            }
        }
        places
    }
}
