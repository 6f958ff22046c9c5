//! Gives each of a level's units a cell of its own.

use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::platform::collections::HashSet;

use super::entries::{AllyEntry, UnitGroup};
use super::file::LevelFile;
use crate::content::library::check_party_size;
use crate::content::read::Report;
use crate::content::{
    Character, Content, Id, Relic, RelicHolder, Side, UnitKind, UnitLabel, limits,
};
use crate::grid::SearchSpace;
use crate::grid::{Cell, Cost, Grid, Mover, Search};

/// One unit as it comes into a battle.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Spawn {
    pub character: Character,
    pub side: Side,
    pub cell: Cell,
    pub mover: Mover,
    pub label: Option<Id<UnitLabel>>,
    pub name: Option<Arc<str>>,
    pub alert: bool,
    /// The stops of the unit's patrol. The list is empty for a unit that keeps its place.
    pub patrol: Arc<[Cell]>,
    pub goes_to: Option<Cell>,
    pub is_guest: bool,
    /// For an ally who talks, its index among the level's things.
    pub thing: Option<usize>,
}

impl Spawn {
    pub fn new(kind: &UnitKind, side: Side, cell: Cell) -> Self {
        Self {
            character: Character::new(kind),
            side,
            cell,
            mover: kind.mover(),
            ..Self::default()
        }
    }

    /// Returns the member of a group that stands on `cell`.
    pub fn of_group(group: UnitGroup, cell: Cell, content: &Content) -> Self {
        Self {
            label: group.id.cloned(),
            name: group.name.cloned(),
            ..Self::new(&content.units[group.kind], group.side, cell)
        }
    }

    pub fn footprint(&self) -> impl Iterator<Item = Cell> + use<> {
        self.cell.footprint(self.mover.size)
    }
}

/// Claims up to `count` free cells, those nearest to `at` by walking. The search passes through
/// taken cells, unless `space` blocks them.
pub(crate) fn nearest_free(
    space: SearchSpace<impl Fn(Cell) -> bool>,
    at: Cell,
    count: usize,
    taken: &mut HashSet<Cell>,
) -> Vec<Cell> {
    let (grid, mover) = (space.grid, space.mover);
    // Most entries are one unit on a free cell, which needs no search.
    if count == 0 || (count == 1 && claim(grid, mover, at, taken)) {
        return vec![at; count];
    }
    Search::from(space, at, Cost::UNLIMITED)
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

/// Places the party, and then the enemies, allies and objects. Without a grid, it still runs the
/// checks that need none.
pub(crate) fn place(
    file: &LevelFile,
    grid: Option<&Grid>,
    content: &Content,
    report: &mut Report,
) -> (Vec<Spawn>, Vec<Spawn>) {
    let mut taken = HashSet::new();
    let party = place_party(file, grid, content, &mut taken, report);
    let single = |(_, group): (_, UnitGroup)| {
        let kind = content.units.get(group.kind).filter(|_| group.count == 1)?;
        Some((kind.mover(), group.at))
    };
    let own_cells = grid.map_or(Vec::new(), |grid| {
        claim_own_cells(grid, file.groups().map(single), &mut taken)
    });
    let is_a_fence = |group: &UnitGroup| {
        content
            .units
            .get(group.kind)
            .is_some_and(|kind| kind.is_a_fence(group.side))
    };
    let fences: HashSet<_> = file
        .groups()
        .map(|(_, group)| group)
        .filter(is_a_fence)
        .map(|group| group.at)
        .collect();
    let (mut units, mut others, mut things) =
        (file.party.len() as u64, Vec::new(), file.things.len());
    for (i, (path, group)) in file.groups().enumerate() {
        let own_cell = own_cells.get(i).copied().flatten();
        let Some(cells) = place_group(
            group,
            own_cell,
            &path,
            grid,
            content,
            &mut units,
            (&mut taken, &fences),
            report,
        ) else {
            break;
        };
        let Some(kind) = content.units.get(group.kind) else {
            continue;
        };
        let mut spawn = Spawn::of_group(group, group.at, content);
        if let Some(enemy) = file.enemies.get(i) {
            check_stops(
                &enemy.patrol,
                &format!("{path}.patrol"),
                grid,
                kind.mover(),
                report,
            );
            (spawn.alert, spawn.patrol) = (enemy.alert, enemy.patrol.as_slice().into());
        } else if let Some(ally) = file.allies.get(i - file.enemies.len()) {
            check_ally(ally, kind, &path, grid, report);
            (spawn.goes_to, spawn.thing) = (ally.goes_to, ally.talk.as_ref().map(|_| things));
            things += usize::from(ally.talk.is_some());
        }
        others.extend(cells.into_iter().map(|cell| Spawn {
            cell,
            ..spawn.clone()
        }));
    }
    (party, others)
}

fn place_party(
    file: &LevelFile,
    grid: Option<&Grid>,
    content: &Content,
    taken: &mut HashSet<Cell>,
    report: &mut Report,
) -> Vec<Spawn> {
    // A mistake in the legend may be why there is no hero, and that has been reported already.
    if !(file.party.is_empty() && file.legend.is_in_use() && report.has_errors()) {
        check_party_size(file.party.len(), report);
    }
    report.require(
        file.party.is_empty() || file.party.iter().any(|hero| !hero.guest),
        "party",
        "the party needs a hero who is no guest",
    );
    let is_shared = |id: &&Id<Relic>| {
        content
            .relics
            .get(id)
            .is_some_and(|relic| relic.held_by == RelicHolder::Party)
    };
    let shared: BTreeSet<_> = file
        .party
        .iter()
        .flat_map(|hero| &hero.relics)
        .filter(is_shared)
        .collect();
    let mut party = Vec::new();
    for (i, entry) in file.party.iter().enumerate().take(limits::HEROES) {
        let path = format!("party.{i}");
        let kind = content.resolve_kind(&entry.kind, Side::Party, format!("{path}.kind"), report);
        if let Some(health) = entry.health {
            report.within(format!("{path}.health"), health, 1..=limits::HEALTH);
        }
        let mut character = entry.character();
        character.check_ids(&path, content, report);
        if check_standable(grid, entry.at, kind, &path, report) && !taken.insert(entry.at) {
            report.error(
                format!("{path}.at"),
                format!("another hero already stands on {}", entry.at),
            );
        }
        let Some(kind) = kind else { continue };
        let lacking = shared
            .iter()
            .copied()
            .filter(|id| !entry.relics.contains(id));
        character.relics.extend(lacking.cloned());
        if !report.has_errors() {
            character.set_skills(character.known_skills(content).to_vec(), content);
            character.rest(content);
        }
        party.push(Spawn {
            character,
            label: entry.id.clone(),
            name: entry.name.clone(),
            is_guest: entry.guest,
            ..Spawn::new(kind, Side::Party, entry.at)
        });
    }
    party
}

fn check_ally(
    ally: &AllyEntry,
    kind: &UnitKind,
    path: &str,
    grid: Option<&Grid>,
    report: &mut Report,
) {
    report.require(
        ally.talk.is_none() || ally.count == 1,
        format!("{path}.count"),
        "an ally with a `talk` is one person, and takes no `count`",
    );
    let Some(goal) = ally.goes_to else { return };
    if let Some(fault) = grid.and_then(|grid| grid.why_cannot_stand(goal, kind.mover())) {
        report.error(format!("{path}.goes_to"), fault);
    } else if kind.speed == 0 {
        report.warning(
            format!("{path}.goes_to"),
            format!("`{}` has no speed, so it goes nowhere", kind.id),
        );
    }
}

/// Finds the cells of one group, and adds its count to `units`. Returns `None` once the total is
/// past the limit. `own_cell` has been claimed for a group of one.
pub(super) fn place_group(
    group: UnitGroup,
    own_cell: Option<Cell>,
    path: &str,
    grid: Option<&Grid>,
    content: &Content,
    units: &mut u64,
    (taken, fences): (&mut HashSet<Cell>, &HashSet<Cell>),
    report: &mut Report,
) -> Option<Vec<Cell>> {
    let UnitGroup { at, count, .. } = group;
    *units = units.saturating_add(count);
    if *units > limits::UNITS {
        report.error(
            format!("{path}.count"),
            format!("this makes more units than the limit of {}", limits::UNITS),
        );
        return None;
    }
    let kind = content.resolve_kind(group.kind, group.side, format!("{path}.kind"), report);
    if group.side == Side::Enemy && kind.is_some_and(|kind| kind.likely_side() == Side::Party) {
        report.warning(
            format!("{path}.kind"),
            format!(
                "`{}` has no `brain`, so as an enemy it never acts",
                group.kind
            ),
        );
    }
    let is_standable = check_standable(grid, at, kind, path, report);
    let (Some(grid), Some(kind), true) = (grid, kind, is_standable && !report.is_full()) else {
        return Some(Vec::new());
    };
    let cells = match own_cell {
        Some(cell) => vec![cell],
        None => nearest_free(
            SearchSpace {
                grid,
                mover: kind.mover(),
                blocked: |cell| cell != at && fences.contains(&cell),
            },
            at,
            count as usize,
            taken,
        ),
    };
    if cells.len() < count as usize {
        let room = cells.len();
        report.error(
            format!("{path}.count"),
            format!("there is room for only {room} within a walk of {at}, not for {count}"),
        );
    }
    Some(cells)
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
