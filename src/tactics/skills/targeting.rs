//! Targeting: whether an aim is legal, the area that it covers and who is in it.

use crate::content::{Affects, Blocker, MeleeReach, Movement, Skill, Targeting};
use crate::grid::{Cell, Cone, Grid, Mover, disc, in_disc, line};
use crate::tactics::slots::reach_needed;
use crate::tactics::{Battlefield, Refusal, Unit, UnitId};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SkillTargets {
    /// The cells that the skill covers. For a line, they are in order from the user.
    pub area: Vec<Cell>,
    /// The units that the skill affects, in the order of their ids.
    pub targets: Vec<UnitId>,
}

/// Returns the cells within the skill's range. Not every one of them need be a legal aim.
pub(crate) fn aim_candidates<'a>(
    field: &'a Battlefield,
    user: &Unit,
    skill: &Skill,
) -> impl Iterator<Item = Cell> + use<'a> {
    disc(user.cell(), skill.targeting.range()).filter(|&cell| !field.grid.is_wall(cell))
}

/// What a legal aim covers. A wide area is costly to list, so it is listed only when it is needed.
enum Coverage {
    /// One cell, and the one unit that is affected wherever it stands.
    One(Cell, UnitId),
    Cells(Vec<Cell>),
    /// The cells that are within `radius` of a part of a body, and in its sight.
    Disc {
        corner: Cell,
        size: u8,
        radius: u32,
    },
    Cone {
        apex: Cell,
        range: u32,
        cone: Cone,
    },
}

impl Coverage {
    fn disc(centre: Cell, radius: u32) -> Self {
        Self::Disc {
            corner: centre,
            size: 1,
            radius,
        }
    }

    fn area(self, grid: &Grid) -> Vec<Cell> {
        match self {
            Self::One(cell, _) => vec![cell],
            Self::Cells(cells) => cells,
            Self::Disc {
                corner,
                size,
                radius,
            } => {
                let parts = corner.footprint(size);
                let mut cells: Vec<_> = parts.flat_map(|part| grid.around(part, radius)).collect();
                cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
                cells.dedup();
                cells
            }
            Self::Cone { apex, range, cone } => disc(apex, range)
                .filter(|&cell| cell != apex && cone.touches(cell, 1) && grid.in_sight(apex, cell))
                .collect(),
        }
    }

    fn targets(&self, field: &Battlefield, wanted: impl Fn(&Unit) -> bool) -> Vec<UnitId> {
        match *self {
            Self::One(_, unit) => vec![unit],
            Self::Cells(ref cells) => units_in(field, cells, wanted),
            Self::Disc {
                corner,
                size,
                radius,
            } => {
                let parts = corner.footprint(size);
                in_id_order(parts.flat_map(|part| units_around(field, part, radius, &wanted)))
            }
            Self::Cone {
                apex,
                range,
                ref cone,
            } => {
                let is_hit = |unit: &Unit| {
                    let is_user = unit.part_nearest(apex) == apex;
                    !is_user && wanted(unit) && cone.touches(unit.cell(), unit.mover.size)
                };
                in_id_order(units_around(field, apex, range, is_hit))
            }
        }
    }
}

/// Checks an aim, and returns its area and its targets.
pub(crate) fn resolve_aim(
    field: &Battlefield,
    user: &Unit,
    skill: &Skill,
    at: Cell,
) -> Result<SkillTargets, Refusal> {
    let coverage = check_aim(field, user, skill, at)?;
    Ok(SkillTargets {
        targets: coverage.targets(field, |unit| affects(skill, user, unit)),
        area: coverage.area(&field.grid),
    })
}

/// Returns the targets that [`resolve_aim`] would, without the cost of listing the area.
pub(crate) fn targets_of(
    field: &Battlefield,
    user: &Unit,
    skill: &Skill,
    at: Cell,
) -> Result<Vec<UnitId>, Refusal> {
    Ok(check_aim(field, user, skill, at)?.targets(field, |unit| affects(skill, user, unit)))
}

fn check_aim(
    field: &Battlefield,
    user: &Unit,
    skill: &Skill,
    at: Cell,
) -> Result<Coverage, Refusal> {
    let grid = &*field.grid;
    if skill.targeting.needs_aim() && !grid.contains(at) {
        return Err(Refusal::OutOfRange);
    }
    let from = user.part_facing(grid, at);
    let affected = |unit: &Unit| affects(skill, user, unit);
    let single = || {
        let wanted = match skill.affects {
            Affects::Foes => Refusal::NeedsFoe,
            Affects::Friends => Refusal::NeedsFriend,
            Affects::All => Refusal::NeedsUnit,
        };
        field
            .unit_at(at)
            .filter(|unit| affected(unit))
            .ok_or(wanted)
    };
    let visible = |range| {
        in_disc(at - from, range)
            .then_some(())
            .ok_or(Refusal::OutOfRange)?;
        grid.in_sight(from, at)
            .then_some(())
            .ok_or(Refusal::OutOfSight)
    };
    Ok(match &skill.targeting {
        Targeting::Oneself => Coverage::One(from, user.id),
        Targeting::Melee { reach } => {
            let target = single()?;
            if !in_melee(field, user, target, *reach) {
                return Err(Refusal::OutOfReach);
            }
            Coverage::One(at, target.id)
        }
        Targeting::Unit { range } => {
            let target = single()?;
            visible(*range)?;
            Coverage::One(at, target.id)
        }
        Targeting::Around { radius } => Coverage::Disc {
            corner: user.cell(),
            size: user.mover.size,
            radius: *radius,
        },
        Targeting::Burst { range, radius } => {
            visible(*range)?;
            Coverage::disc(at, *radius)
        }
        Targeting::Landing {
            range,
            radius,
            rise,
        } => {
            visible(*range)?;
            if !grid.carries(at, user.mover) {
                return Err(Refusal::NoFooting);
            }
            if rise
                .is_some_and(|rise| grid.height(at).saturating_sub(grid.height(user.cell())) > rise)
            {
                return Err(Refusal::OutOfReach);
            }
            if at == user.cell() || field.obstructing(user, at).is_some() {
                return Err(Refusal::Taken);
            }
            Coverage::disc(at, *radius)
        }
        Targeting::Ledge { range } => {
            visible(*range)?;
            Coverage::One(at, walker_below_ledge(field, at, affected)?)
        }
        Targeting::Cone { .. } | Targeting::Line { .. } if at == from => {
            return Err(Refusal::NeedsDirection);
        }
        Targeting::Cone { range, angle } => Coverage::Cone {
            apex: from,
            range: *range,
            cone: Cone::new(from, at, *angle),
        },
        Targeting::Line { range, blocked_by } => {
            if !in_disc(at - from, *range) {
                return Err(Refusal::OutOfRange);
            }
            let dashes = skill.moves_by(Movement::Dash);
            let cells: Vec<_> = line(if dashes { user.cell() } else { from }, at).collect();
            for step in cells.windows(2) {
                check_line_step(field, user, step[0], step[1], blocked_by, dashes)?;
            }
            Coverage::Cells(cells[1..].to_vec())
        }
    })
}

pub(super) fn affects(skill: &Skill, user: &Unit, other: &Unit) -> bool {
    match skill.affects {
        _ if skill.targeting == Targeting::Oneself => other.id == user.id,
        Affects::Foes => !user.befriends(other),
        Affects::Friends => user.befriends(other),
        Affects::All => {
            other.id != user.id && user.placed_by.is_none_or(|side| !side.is_with(other.side))
        }
    }
}

/// Finds the nearest walker within two cells of `ledge` that would have to climb a cliff to reach
/// it.
fn walker_below_ledge(
    field: &Battlefield,
    ledge: Cell,
    wanted: impl Fn(&Unit) -> bool,
) -> Result<UnitId, Refusal> {
    let grid = &field.grid;
    if !grid.carries(ledge, Mover::WALKER) {
        return Err(Refusal::NoFooting);
    }
    if field.unit_at(ledge).is_some() {
        return Err(Refusal::Taken);
    }
    let below = grid.around(ledge, 2).filter(|&cell| {
        grid.has_cliff_between(cell, ledge) && grid.height(cell) < grid.height(ledge)
    });
    let walkers = below
        .filter_map(|cell| field.unit_at(cell))
        .filter(|unit| unit.mover == Mover::WALKER && wanted(unit));
    walkers
        .min_by_key(|unit| (unit.cell().distance_squared(ledge), unit.id))
        .map(|unit| unit.id)
        .ok_or(Refusal::NeedsLedge)
}

/// Whether `user` stands in a slot of `target` that `reach` covers. Every side has the same
/// rule.
fn in_melee(field: &Battlefield, user: &Unit, target: &Unit, reach: MeleeReach) -> bool {
    let reaches =
        |from, to| reach_needed(field, from, to, user.side).is_some_and(|needed| needed <= reach);
    user.footprint()
        .any(|from| target.footprint().any(|to| reaches(from, to)))
}

pub(super) fn units_in(
    field: &Battlefield,
    area: &[Cell],
    wanted: impl Fn(&Unit) -> bool,
) -> Vec<UnitId> {
    let units = area.iter().filter_map(|&cell| field.unit_at(cell));
    in_id_order(units.filter(|unit| wanted(unit)).map(|unit| unit.id))
}

/// Returns the units that `centre` sees within `radius`, some of them twice. It goes through the
/// cells or through the units, whichever are fewer.
fn units_around(
    field: &Battlefield,
    centre: Cell,
    radius: u32,
    wanted: impl Fn(&Unit) -> bool,
) -> Vec<UnitId> {
    let is_hit = |unit: &&Unit| wanted(unit) && unit.sees(&field.grid, centre, radius);
    if field.all_units().len() < (2 * radius as usize + 1).pow(2) {
        field.living().filter(is_hit).map(|unit| unit.id).collect()
    } else {
        let units = disc(centre, radius).filter_map(|cell| field.unit_at(cell));
        units.filter(is_hit).map(|unit| unit.id).collect()
    }
}

fn in_id_order(units: impl IntoIterator<Item = UnitId>) -> Vec<UnitId> {
    let mut units: Vec<_> = units.into_iter().collect();
    units.sort_unstable();
    units.dedup();
    units
}

/// Checks one step of a line. A user who `dashes` along it needs every step to be legal, whatever
/// the skill's blockers.
fn check_line_step(
    field: &Battlefield,
    user: &Unit,
    from: Cell,
    to: Cell,
    blocked_by: &[Blocker],
    dashes: bool,
) -> Result<(), Refusal> {
    let grid = &field.grid;
    let blocks = |blocker| blocked_by.contains(&blocker);
    if (dashes || blocks(Blocker::Wall)) && !grid.in_sight(from, to) {
        return Err(Refusal::WallInTheWay);
    }
    if dashes && grid.step(from, to, user.mover).is_none() {
        let corners = [to, Cell::new(from.x, to.y), Cell::new(to.x, from.y)];
        return Err(
            match corners
                .into_iter()
                .find(|&cell| !grid.carries(cell, user.mover))
            {
                Some(cell) if grid.is_wall(cell) => Refusal::WallInTheWay,
                Some(_) => Refusal::GapInTheWay,
                None => Refusal::CliffInTheWay,
            },
        );
    }
    match field
        .obstructing(user, to)
        .map(|other| user.befriends(other))
    {
        Some(true) if blocks(Blocker::Friend) => Err(Refusal::FriendInTheWay),
        Some(false) if blocks(Blocker::Foe) => Err(Refusal::FoeInTheWay),
        _ => Ok(()),
    }
}

impl Battlefield {
    /// Returns where a leap at `aim` lands: there if it is free, and else beside it on the user's side.
    pub fn landing_near(&self, user: &Unit, aim: Cell) -> Cell {
        disc(aim, 1)
            .filter(|&cell| self.unit_at(cell).is_none() && self.grid.carries(cell, user.mover))
            .min_by_key(|&cell| (cell != aim, cell.distance_squared(user.cell())))
            .unwrap_or(aim)
    }
}
