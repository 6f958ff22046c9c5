//! Gives each of a level's heroes and enemies a cell of its own.

use std::sync::Arc;

use bevy::platform::collections::HashSet;

use super::file::{EnemyEntry, HeroEntry, LevelFile};
use crate::content::library::check_party_size;
use crate::content::read::Report;
use crate::content::{Content, Feat, Id, Side, Skill, UnitKind, limits};
use crate::grid::{Cell, Cost, Grid, Mover, Search};

/// One unit as a battle begins.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Spawn {
    pub kind: Id<UnitKind>,
    pub cell: Cell,
    pub size: u8,
    pub health: u32,
    pub skills: Vec<Id<Skill>>,
    pub feats: Vec<Id<Feat>>,
    pub alert: bool,
    /// The stops of the unit's patrol. The list is empty for a unit that keeps its place.
    pub patrol: Arc<[Cell]>,
}

impl Spawn {
    pub fn new(kind: &UnitKind, cell: Cell) -> Self {
        Self {
            kind: kind.id.clone(),
            cell,
            size: kind.size,
            health: kind.health,
            skills: kind.skills.clone(),
            feats: Vec::new(),
            alert: false,
            patrol: Arc::default(),
        }
    }
}

/// Claims up to `count` free cells, those nearest to `at` by walking. The search passes through
/// taken cells.
pub(crate) fn nearest_free(
    grid: &Grid,
    mover: Mover,
    at: Cell,
    count: usize,
    taken: &mut HashSet<Cell>,
) -> Vec<Cell> {
    // Most entries are one unit on a free cell, which needs no search.
    if count == 0 || (count == 1 && claim(grid, mover, at, taken)) {
        return vec![at; count];
    }
    Search::from(grid.search_space(mover), at, Cost::UNLIMITED)
        .map(|(cell, _)| cell)
        .filter(|&cell| claim(grid, mover, cell, taken))
        .take(count)
        .collect()
}

/// Claims the cell of each unit that is placed by itself, so that no crowd listed earlier fills it.
/// A crowd is `None` among `entries`. Returns the cell of each entry that got its own.
pub(crate) fn claim_own_cells(
    grid: &Grid,
    entries: impl Iterator<Item = Option<(Mover, Cell)>>,
    taken: &mut HashSet<Cell>,
) -> Vec<Option<Cell>> {
    entries
        .map(|entry| entry.and_then(|(mover, at)| claim(grid, mover, at, taken).then_some(at)))
        .collect()
}

/// Claims the cells of a body on `at` if they are free, and returns whether they were.
fn claim(grid: &Grid, mover: Mover, at: Cell, taken: &mut HashSet<Cell>) -> bool {
    let is_free =
        grid.carries(at, mover) && !at.footprint(mover.size).any(|part| taken.contains(&part));
    if is_free {
        taken.extend(at.footprint(mover.size));
    }
    is_free
}

/// Places the party and the enemies. Without a grid, it still runs the checks that need none.
pub(crate) fn place(
    file: &LevelFile,
    grid: Option<&Grid>,
    content: &Content,
    report: &mut Report,
) -> (Vec<Spawn>, Vec<Spawn>) {
    // A mistake in the legend may be why there is no hero, and that has been reported already.
    if !(file.party.is_empty() && file.legend.is_in_use() && report.has_errors()) {
        check_party_size(file.party.len(), report);
    }
    let (mut party, mut enemies, mut taken) = (Vec::new(), Vec::new(), HashSet::new());
    for (i, entry) in file.party.iter().enumerate().take(limits::HEROES) {
        let path = format!("party.{i}");
        let kind = content.resolve_kind(&entry.kind, Side::Party, format!("{path}.kind"), report);
        check_hero(entry, &path, content, report);
        if check_standable(grid, entry.at, kind, &path, report) && !taken.insert(entry.at) {
            report.error(
                format!("{path}.at"),
                format!("another hero already stands on {}", entry.at),
            );
        }
        party.extend(kind.map(|kind| Spawn {
            health: entry.health.unwrap_or(kind.health),
            skills: entry.skills.clone().unwrap_or_else(|| kind.skills.clone()),
            feats: entry.feats.clone(),
            ..Spawn::new(kind, entry.at)
        }));
    }

    let single = |entry: &EnemyEntry| {
        let kind = content
            .units
            .get(&entry.kind)
            .filter(|_| entry.count == 1)?;
        Some((kind.mover(), entry.at))
    };
    let own_cells = grid.map_or(Vec::new(), |grid| {
        claim_own_cells(grid, file.enemies.iter().map(single), &mut taken)
    });
    let mut units = file.party.len() as u64;
    for (i, entry) in file.enemies.iter().enumerate() {
        let Some(placed) = place_enemies(
            entry,
            own_cells.get(i).copied().flatten(),
            &format!("enemies.{i}"),
            grid,
            content,
            &mut units,
            &mut taken,
            report,
        ) else {
            break;
        };
        enemies.extend(placed);
    }
    (party, enemies)
}

/// Places one entry's enemies and adds their count to `units`. Returns `None` once the total is
/// past the limit. `own_cell` has been claimed for an entry of one.
pub(super) fn place_enemies(
    entry: &EnemyEntry,
    own_cell: Option<Cell>,
    path: &str,
    grid: Option<&Grid>,
    content: &Content,
    units: &mut u64,
    taken: &mut HashSet<Cell>,
    report: &mut Report,
) -> Option<Vec<Spawn>> {
    *units = units.saturating_add(entry.count);
    if *units > limits::UNITS {
        report.error(
            format!("{path}.count"),
            format!("this makes more units than the limit of {}", limits::UNITS),
        );
        return None;
    }
    let kind = content.resolve_kind(&entry.kind, Side::Enemy, format!("{path}.kind"), report);
    let is_standable = check_standable(grid, entry.at, kind, path, report);
    let mover = kind.map_or(Mover::WALKER, UnitKind::mover);
    check_stops(
        &entry.patrol,
        &format!("{path}.patrol"),
        grid,
        mover,
        report,
    );
    let (Some(grid), Some(kind), true) = (grid, kind, is_standable && !report.is_full()) else {
        return Some(Vec::new());
    };
    let cells = match own_cell {
        Some(cell) => vec![cell],
        None => nearest_free(grid, kind.mover(), entry.at, entry.count as usize, taken),
    };
    if cells.len() < entry.count as usize {
        let (room, at, count) = (cells.len(), entry.at, entry.count);
        report.error(
            format!("{path}.count"),
            format!("there is room for only {room} within a walk of {at}, not for {count}"),
        );
    }
    let patrol: Arc<[Cell]> = entry.patrol.as_slice().into();
    Some(
        cells
            .into_iter()
            .map(|cell| Spawn {
                alert: entry.alert,
                patrol: patrol.clone(),
                ..Spawn::new(kind, cell)
            })
            .collect(),
    )
}

/// Checks a list of cells that `mover` is to walk to.
pub(super) fn check_stops(
    stops: &[Cell],
    path: &str,
    grid: Option<&Grid>,
    mover: Mover,
    report: &mut Report,
) {
    if stops.len() > limits::STOPS {
        return report.error(
            path,
            format!(
                "this lists {} cells; the limit is {}",
                stops.len(),
                limits::STOPS
            ),
        );
    }
    for (i, &stop) in stops.iter().enumerate() {
        if let Some(fault) = grid.and_then(|grid| grid.why_cannot_stand(stop, mover)) {
            report.error(format!("{path}.{i}"), fault);
        }
    }
}

fn check_hero(entry: &HeroEntry, path: &str, content: &Content, report: &mut Report) {
    if let Some(health) = entry.health {
        report.within(format!("{path}.health"), health, 1..=limits::HEALTH);
    }
    let skills = entry.skills.as_deref().unwrap_or_default();
    check_skills_and_feats(skills, &entry.feats, path, content, report);
}

pub(super) fn check_skills_and_feats(
    skills: &[Id<Skill>],
    feats: &[Id<Feat>],
    path: &str,
    content: &Content,
    report: &mut Report,
) {
    for (i, skill) in skills.iter().enumerate() {
        content
            .skills
            .resolve(skill, format!("{path}.skills.{i}"), report);
    }
    let mut taken = HashSet::new();
    for (i, feat) in feats.iter().enumerate() {
        content
            .feats
            .resolve(feat, format!("{path}.feats.{i}"), report);
        if !taken.insert(feat) {
            report.error(
                format!("{path}.feats.{i}"),
                format!("the feat `{feat}` is given twice"),
            );
        }
    }
}

pub(super) fn check_standable(
    grid: Option<&Grid>,
    at: Cell,
    kind: Option<&UnitKind>,
    path: &str,
    report: &mut Report,
) -> bool {
    let Some(grid) = grid else { return false };
    let fault = grid.why_cannot_stand(at, kind.map_or(Mover::WALKER, UnitKind::mover));
    if let Some(fault) = &fault {
        report.error(format!("{path}.at"), fault);
    }
    fault.is_none()
}
