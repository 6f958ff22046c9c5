//! Where the horde's sleepers would see a hero.

use std::collections::BTreeSet;

use crate::content::Content;
use crate::grid::{Cell, in_disc};
use crate::tactics::{Battlefield, Unit};

/// How near to the party a leader must be for its field of view to be shown.
const SIGHT_DISPLAY_RANGE: u32 = 40;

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
