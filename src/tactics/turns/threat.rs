//! Where the horde could strike in its next phase, and where its sleepers would see a hero.

use std::collections::{BTreeMap, BTreeSet};

use super::rounds::HORDE_DELAY;
use crate::content::{Content, Side};
use crate::grid::{Cell, Range, in_disc};
use crate::tactics::slots::{reach_needed, slot_offsets};
use crate::tactics::{Battlefield, Unit};

/// How near to the party a leader must be for its field of view to be shown.
const SIGHT_DISPLAY_RANGE: u32 = 40;

/// Returns the cells on which a hero could be attacked, with the party blocking paths as it stands
/// now.
pub(crate) fn threatened_cells(field: &Battlefield, content: &Content) -> BTreeSet<Cell> {
    let then = field.now + HORDE_DELAY;
    let due = field
        .telegraphs
        .iter()
        .filter(|mark| mark.due <= then && field[mark.user].side == Side::Enemy);
    let mut threatened_cells: BTreeSet<Cell> =
        due.flat_map(|mark| mark.cells.iter().copied()).collect();

    // For each cell that an enemy could attack from, this holds the longest melee reach and the
    // longest range.
    let mut attack_cells = BTreeMap::new();
    for enemy in field
        .enemies()
        .filter(|enemy| enemy.alert && enemy.brain(content).is_some())
    {
        let mut enemy = Unit {
            moves_left: 1,
            has_acted: false,
            ..enemy.clone()
        };
        enemy.statuses.retain(|status| status.until > then);
        if enemy.may_act(content).is_err() {
            continue;
        }
        let ready = enemy
            .skills
            .iter()
            .filter(|known| known.ready_at <= then)
            .map(|known| enemy.skill(content, &known.id));
        let at_once = ready.filter(|skill| skill.delay == 0 && skill.melee_reach().is_none());
        let arms = (
            enemy.reach(content),
            at_once.map(|skill| skill.targeting.extent()).max(),
        );
        let speed = if enemy.may_move(content).is_ok() {
            enemy.current_speed(content)
        } else {
            0
        };
        for (cell, _) in Range::new(
            field.search_space(Side::Enemy, enemy.mover),
            enemy.cell(),
            speed,
        )
        .cells
        {
            for part in cell.footprint(enemy.mover.size) {
                let longest = attack_cells.entry(part).or_insert(arms);
                *longest = (arms.0.max(longest.0), arms.1.max(longest.1));
            }
        }
    }
    for (from, (reach, range)) in attack_cells {
        let struck = |&cell: &Cell| {
            reach_needed(field, from, cell, Side::Enemy).is_some_and(|needed| Some(needed) <= reach)
        };
        threatened_cells.extend(slot_offsets().map(|offset| from + offset).filter(struck));
        threatened_cells.extend(
            range
                .into_iter()
                .flat_map(|range| field.grid.around(from, range)),
        );
    }
    threatened_cells.retain(|&cell| !field.grid.is_wall(cell));
    threatened_cells
}

/// The cells on which the leader of an unaware pack would see a hero.
pub(crate) fn watched_cells(field: &Battlefield, content: &Content) -> BTreeSet<Cell> {
    let sentries = field
        .enemies()
        .filter(|enemy| enemy.is_leader() && !enemy.alert && enemy.brain(content).is_some())
        .filter(|enemy| {
            field
                .heroes()
                .any(|hero| in_disc(hero.cell() - enemy.cell(), SIGHT_DISPLAY_RANGE))
        });
    let seen_by = |sentry: &Unit| {
        let sight = sentry.sight(content);
        sentry
            .footprint()
            .flat_map(move |part| field.grid.around(part, sight))
    };
    sentries.flat_map(seen_by).collect()
}
