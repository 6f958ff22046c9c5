//! Joins that cannot be crossed, or whose two levels do not agree on what lies in their overlap.

use crate::content::{Diagnostics, DoorLevels, Join, Level, Report};
use crate::grid::Mover;

pub(super) fn check(level: &Level, door_levels: &DoorLevels, diagnostics: &mut Diagnostics) {
    let mut report = level.origin.report();
    if level.is_joined() && door_levels.joined_to(level).next().is_none() {
        report.warning(
            "area.joined",
            "no level beside this one has the same `area`, is `joined`, and overlaps it",
        );
    }
    for (name, other, join) in door_levels.joined_to(level) {
        check_join(level, (name, other), join, &mut report);
    }
    report.finish(&level.origin.source, diagnostics);
}

fn check_join(level: &Level, (name, other): (&str, &Level), join: Join, report: &mut Report) {
    let leads_over =
        |cell| level.grid.carries(cell, Mover::WALKER) && join.crossing(cell).is_some();
    if !join.overlap().any(leads_over) {
        report.warning("area.offset", format!("the party cannot walk into `{name}`; they must overlap by three cells of floor or more"));
    }
    let ground = |level: &Level, cell| (level.grid.terrain(cell), level.grid.height(cell));
    let differs = |&cell: &_| {
        join.in_other(cell)
            .is_some_and(|there| ground(level, cell) != ground(other, there))
    };
    if let Some(cell) = join.overlap().find(differs) {
        report.warning(
            "area.offset",
            format!("{cell} has other ground in `{name}`, and would change as the party crosses"),
        );
    }
    let vanishes = |what: &str| {
        format!("`{name}` has no {what} here, so this one would vanish as the party crosses")
    };
    for (i, thing) in level.things.iter().enumerate() {
        let is_missing = |there| {
            !other
                .things
                .iter()
                .any(|it| it.at == there && it.is.noun() == thing.is.noun())
        };
        if join.in_other(thing.at).is_some_and(is_missing) {
            report.warning(format!("things.{i}.at"), vanishes(thing.is.noun()));
        }
    }
    for (path, group) in level.origin.file.groups() {
        let is_missing = |there| {
            !other
                .units
                .iter()
                .any(|it| it.cell == there && it.character.kind == *group.kind)
        };
        if join.in_other(group.at).is_some_and(is_missing) {
            report.warning(format!("{path}.at"), vanishes(&format!("`{}`", group.kind)));
        }
    }
}
