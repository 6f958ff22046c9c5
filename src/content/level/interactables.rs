//! Interactables, which level files call `things`: crystals, altars, switches, gates, doors and
//! people. Jump markers are checked here too.

// No wildcard arms here, so that the compiler lists each place that a new variant needs.
#![warn(clippy::wildcard_enum_match_arm)]

use bevy::math::IVec2;
use bevy::platform::collections::HashSet;
use serde::{Deserialize, Serialize};

use super::Reward;
use super::entries::AllyEntry;
use super::file::{LevelFile, one, yes};
use super::script::Flags;
use super::units::check_standable;
use crate::content::read::Report;
use crate::content::{Content, DialogueLine, Flag, Id, Model, ModelRole, Skill, limits};
use crate::grid::{Cell, Grid, Jump, Mover, Terrain, in_disc, line};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Thing", deny_unknown_fields)]
pub(crate) struct Interactable {
    pub is: InteractableKind,
    pub at: Cell,
    /// The rotation, in degrees.
    #[serde(default)]
    pub turn: f32,
    #[serde(default)]
    pub name: Option<String>,
    #[serde(default)]
    pub model: Option<Id<Model>>,
    /// While these flags hold, a gate is open, a platform moves, and anything else can be used.
    #[serde(default)]
    pub when: Flags,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum InteractableKind {
    Crystal {
        #[serde(default = "one")]
        points: u32,
    },
    Altar {
        skill: Id<Skill>,
    },
    Lever {
        sets: Id<Flag>,
    },
    Plate {
        sets: Id<Flag>,
    },
    Brazier {
        #[serde(default)]
        sets: Option<Id<Flag>>,
    },
    Brambles,
    Gate,
    Platform {
        /// The offset from the start of the platform's track to its end.
        by: IVec2,
        #[serde(default = "two")]
        size: u8,
        /// The speed, in cells a second.
        #[serde(default = "two")]
        speed: f32,
        /// Whether the platform goes back and forth. Otherwise it stays at the far end.
        #[serde(default = "yes")]
        shuttles: bool,
    },
    Door {
        /// The level behind the door, named as a world would name it. Without one, the door leads
        /// out of the site.
        #[serde(default)]
        to: Option<String>,
        #[serde(default)]
        arrive: Option<Cell>,
    },
    Person {
        /// The id of the line that the dialogue begins with.
        talk: Id<DialogueLine>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Usage {
    /// The interactable works by itself, and a click does nothing.
    Never,
    Once,
    /// It takes a hero with a flame, or a skill that kindles.
    OnceWithFire,
    Repeatedly,
    /// It can be used any number of times, but not while an enemy is alert.
    WhileCalm,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Footprint {
    Passable,
    /// The cell is a wall for good.
    Solid,
    /// The cell is a wall until the interactable opens, burns or walks off.
    SolidForNow,
    /// The cells along its track are floor while it is over them.
    MovingFloor,
}

fn two<T: From<u8>>() -> T {
    2.into()
}

impl InteractableKind {
    /// Returns the kind's word in messages. Saves key an interactable's state by it, so it must
    /// never change.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Crystal { .. } => "crystal",
            Self::Altar { .. } => "altar",
            Self::Lever { .. } => "lever",
            Self::Plate { .. } => "plate",
            Self::Brazier { .. } => "brazier",
            Self::Brambles => "brambles",
            Self::Gate => "gate",
            Self::Platform { .. } => "platform",
            Self::Door { .. } => "door",
            Self::Person { .. } => "person",
        }
    }

    /// Returns the role of the model that is drawn if the level names none.
    fn model_role(&self) -> ModelRole {
        match self {
            Self::Crystal { .. } => ModelRole::Crystal,
            Self::Altar { .. } => ModelRole::Altar,
            Self::Lever { .. } => ModelRole::Lever,
            Self::Plate { .. } => ModelRole::Plate,
            Self::Brazier { .. } => ModelRole::Brazier,
            Self::Brambles => ModelRole::Brambles,
            Self::Gate => ModelRole::Gate,
            Self::Platform { .. } => ModelRole::Platform,
            Self::Door { .. } => ModelRole::Door,
            Self::Person { .. } => ModelRole::Person,
        }
    }

    /// Returns the flag that is set while this is pulled, trodden on or lit.
    pub fn sets(&self) -> Option<&Id<Flag>> {
        match self {
            Self::Lever { sets } | Self::Plate { sets } => Some(sets),
            Self::Brazier { sets } => sets.as_ref(),
            Self::Crystal { .. }
            | Self::Altar { .. }
            | Self::Brambles
            | Self::Gate
            | Self::Platform { .. }
            | Self::Door { .. }
            | Self::Person { .. } => None,
        }
    }

    /// Returns how a hero can use this.
    pub fn usage(&self) -> Usage {
        match self {
            Self::Crystal { .. } | Self::Altar { .. } => Usage::Once,
            Self::Brazier { .. } | Self::Brambles => Usage::OnceWithFire,
            Self::Lever { .. } => Usage::Repeatedly,
            Self::Door { .. } | Self::Person { .. } => Usage::WhileCalm,
            Self::Plate { .. } | Self::Gate | Self::Platform { .. } => Usage::Never,
        }
    }

    /// Returns what this does to the cells that it is on.
    pub fn footprint(&self) -> Footprint {
        match self {
            Self::Crystal { .. } | Self::Plate { .. } => Footprint::Passable,
            Self::Altar { .. } | Self::Lever { .. } | Self::Brazier { .. } | Self::Door { .. } => {
                Footprint::Solid
            }
            Self::Brambles | Self::Gate | Self::Person { .. } => Footprint::SolidForNow,
            Self::Platform { .. } => Footprint::MovingFloor,
        }
    }

    /// Whether the state of this is kept from one visit to the next.
    pub fn persists(&self) -> bool {
        match self {
            Self::Plate { .. } | Self::Platform { .. } => false,
            Self::Crystal { .. }
            | Self::Altar { .. }
            | Self::Lever { .. }
            | Self::Brazier { .. }
            | Self::Brambles
            | Self::Gate
            | Self::Door { .. }
            | Self::Person { .. } => true,
        }
    }

    /// Returns what the party gets for using this.
    pub fn reward(&self) -> Option<Reward> {
        match self {
            Self::Crystal { points } => Some(Reward::Points(*points)),
            Self::Altar { skill } => Some(Reward::Skill(skill.clone())),
            Self::Lever { .. }
            | Self::Plate { .. }
            | Self::Brazier { .. }
            | Self::Brambles
            | Self::Gate
            | Self::Platform { .. }
            | Self::Door { .. }
            | Self::Person { .. } => None,
        }
    }

    /// Returns the dialogue line that using this begins.
    pub fn first_line(&self) -> Option<&Id<DialogueLine>> {
        match self {
            Self::Person { talk } => Some(talk),
            Self::Crystal { .. }
            | Self::Altar { .. }
            | Self::Lever { .. }
            | Self::Plate { .. }
            | Self::Brazier { .. }
            | Self::Brambles
            | Self::Gate
            | Self::Platform { .. }
            | Self::Door { .. } => None,
        }
    }

    /// Returns the name of the level that this leads to, and the cell that the party arrives on.
    pub fn destination(&self) -> Option<(&String, Option<Cell>)> {
        match self {
            Self::Door { to, arrive } => Some((to.as_ref()?, *arrive)),
            Self::Crystal { .. }
            | Self::Altar { .. }
            | Self::Lever { .. }
            | Self::Plate { .. }
            | Self::Brazier { .. }
            | Self::Brambles
            | Self::Gate
            | Self::Platform { .. }
            | Self::Person { .. } => None,
        }
    }

    pub fn burns(&self) -> bool {
        self.usage() == Usage::OnceWithFire
    }

    /// Whether this makes its cell a wall, for now or for good.
    pub fn is_solid(&self) -> bool {
        match self.footprint() {
            Footprint::Solid | Footprint::SolidForNow => true,
            Footprint::Passable | Footprint::MovingFloor => false,
        }
    }
}

impl Interactable {
    /// Returns the thing that an ally with a `talk` is, to those who would speak with it.
    pub(super) fn of_ally(ally: &AllyEntry, content: &Content) -> Option<Self> {
        let kind = content.units.get(&ally.kind)?;
        Some(Self {
            is: InteractableKind::Person {
                talk: ally.talk.clone()?,
            },
            at: ally.at,
            turn: 0.0,
            name: Some(ally.name.as_deref().unwrap_or(&kind.name).to_owned()),
            model: Some(kind.model.clone()),
            when: Flags::default(),
        })
    }

    pub fn model<'a>(&'a self, content: &'a Content) -> &'a Id<Model> {
        self.model
            .as_ref()
            .unwrap_or(content.model_for(self.is.model_role()))
    }

    pub fn name(&self) -> String {
        let (initial, rest) = self.is.noun().split_at(1);
        self.name
            .clone()
            .unwrap_or_else(|| initial.to_uppercase() + rest)
    }

    /// Returns the interactable's cell, or every cell that a platform passes over.
    pub fn cells(&self) -> Vec<Cell> {
        let InteractableKind::Platform { by, size, .. } = self.is else {
            return vec![self.at];
        };
        let mut cells: Vec<_> = line(self.at, self.at + by)
            .flat_map(|corner| corner.footprint(size))
            .collect();
        cells.sort_unstable();
        cells.dedup();
        cells
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename = "Jump", deny_unknown_fields)]
pub(crate) struct JumpMarker {
    pub at: Cell,
    pub to: Cell,
    #[serde(default)]
    pub one_way: bool,
}

impl JumpMarker {
    pub fn directions(self) -> impl Iterator<Item = Jump> {
        let back = (!self.one_way).then_some(Jump(self.to, self.at));
        [Jump(self.at, self.to)].into_iter().chain(back)
    }
}

/// Checks the interactables and jump markers. Returns the grid with every solid interactable as a
/// wall, which is what units are placed on.
pub(super) fn check(
    file: &LevelFile,
    grid: Option<&Grid>,
    content: &Content,
    report: &mut Report,
) -> Option<Grid> {
    let (mut blocked, mut taken) = (None, HashSet::new());
    let starts: HashSet<_> = (file.party.iter().map(|hero| hero.at))
        .chain(file.groups().map(|(_, group)| group.at))
        .collect();
    for (i, thing) in within_limit(&file.things, "things", report) {
        let path = format!("things.{i}");
        report.within(format!("{path}.turn"), thing.turn, -360.0..=360.0);
        content.resolve_model(thing.model(content), format!("{path}.model"), report);
        let is_placed = if thing.is.footprint() == Footprint::MovingFloor {
            check_track(thing, &path, grid, report)
        } else {
            check_standable(grid, thing.at, None, &path, report)
        };
        match &thing.is {
            InteractableKind::Crystal { points } => {
                _ = report.within(format!("{path}.is.points"), *points, 0..=limits::POINTS)
            }
            InteractableKind::Altar { skill } => {
                content.check_teachable(skill, format!("{path}.is.skill"), report)
            }
            InteractableKind::Door {
                to: None,
                arrive: Some(_),
            } => report.error(
                format!("{path}.is.arrive"),
                "`arrive` is only for a door with a `to`",
            ),
            InteractableKind::Lever { .. }
            | InteractableKind::Plate { .. }
            | InteractableKind::Brazier { .. }
            | InteractableKind::Brambles
            | InteractableKind::Gate
            | InteractableKind::Platform { .. }
            | InteractableKind::Door { .. }
            | InteractableKind::Person { .. } => {}
        }
        let Some(grid) = grid.filter(|_| is_placed) else {
            continue;
        };
        if let Some(cell) = thing.cells().into_iter().find(|&cell| !taken.insert(cell)) {
            report.error(
                format!("{path}.at"),
                format!("another thing is already on {cell}"),
            );
        } else if thing.is.is_solid() && starts.contains(&thing.at) {
            report.error(
                format!("{path}.at"),
                format!("a unit starts on {}", thing.at),
            );
        } else if thing.is.is_solid() {
            blocked
                .get_or_insert_with(|| grid.clone())
                .set_terrain(thing.at, Terrain::Wall);
        }
    }
    for (i, marker) in within_limit(&file.jumps, "jumps", report) {
        let path = format!("jumps.{i}");
        let to = format!("{path}.to");
        let fault = grid.map(|grid| grid.why_cannot_stand(marker.to, Mover::WALKER));
        match (check_standable(grid, marker.at, None, &path, report), fault) {
            (_, Some(Some(fault))) => report.error(to, fault),
            (true, _)
                if marker.at == marker.to || !in_disc(marker.to - marker.at, limits::REACH) =>
            {
                report.error(to, format!("a jump goes from 1 to {} cells", limits::REACH))
            }
            _ => {}
        }
    }
    blocked
}

/// Returns the items with their indices. If there are too many, it reports that and returns none.
pub(super) fn within_limit<'a, T>(
    items: &'a [T],
    path: &str,
    report: &mut Report,
) -> impl Iterator<Item = (usize, &'a T)> + use<'a, T> {
    let message = format!(
        "there are more `{path}` than the limit of {}",
        limits::THINGS
    );
    let fits = report.require(items.len() <= limits::THINGS, path, &message);
    items.iter().enumerate().filter(move |_| fits)
}

fn check_track(thing: &Interactable, path: &str, grid: Option<&Grid>, report: &mut Report) -> bool {
    let InteractableKind::Platform {
        by, size, speed, ..
    } = thing.is
    else {
        return false;
    };
    let is_straight = (by.x == 0) != (by.y == 0)
        && by
            .to_array()
            .iter()
            .all(|way| way.unsigned_abs() <= limits::REACH);
    let along = format!(
        "a platform goes along a row or a column, by 1 to {} cells",
        limits::REACH
    );
    let fine = report.within(format!("{path}.is.size"), size, 1..=limits::BODY)
        & report.within(format!("{path}.is.speed"), speed, 0.1..=6.0)
        & report.require(is_straight, format!("{path}.is.by"), &along);
    let Some(grid) = grid.filter(|_| fine) else {
        return false;
    };
    let suits = |cell| {
        matches!(grid.terrain(cell), Terrain::Water | Terrain::Chasm)
            && grid.height(cell) == grid.height(thing.at)
    };
    let fault = if suits(thing.at) {
        thing.cells().into_iter().find(|&cell| !suits(cell))
    } else {
        Some(thing.at)
    };
    if let Some(cell) = fault {
        let message =
            format!("a platform moves over water or a chasm of one height, and {cell} is not that");
        report.error(format!("{path}.at"), message);
    }
    fault.is_none()
}
