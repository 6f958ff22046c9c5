//! The tests that a generated battle must pass before anyone sees it.

use std::convert::Infallible;
use std::sync::Arc;

use crate::campaign::HeadlessSession;
use crate::content::{Content, Diagnostics, Level, LoadedScenario, Scenario, Source};
use crate::grid::{Cell, Mover, disc};
use crate::lint;
use crate::tactics::{Battlefield, Verdict, open_slots};

/// Ground is worth choosing if it closes at least half of a hero's twelve slots.
const MAX_SLOTS: usize = 6;
/// Such ground must lie this near to where the first hero begins.
const NEAR: u32 = 5;

/// Checks a battle and its ground, and returns it or why it will not do. Enemies come from `entries`.
pub(super) fn vet(
    text: &str,
    entries: &[Cell],
    content: &Arc<Content>,
) -> Result<LoadedScenario, String> {
    let source = Source::decode("generated.level.ron", text.as_bytes()).map_err(|it| it.message)?;
    let mut found = Diagnostics::default();
    let level = Level::read(&source, content, &mut found).map(Arc::new);
    let level = level.ok_or_else(|| found.to_string())?;
    let loaded = LoadedScenario::new(
        content.clone(),
        Scenario::Level(level.clone()),
        "builtin:generated".as_ref(),
    );
    lint::check(&loaded, &mut found);
    if !found.0.is_empty() {
        return Err(found.to_string());
    }

    // A slot is open only if an enemy can walk to it, so the first hero stands alone against them.
    let enemies: Vec<_> = level.enemies().cloned().collect();
    let mut field = Battlefield::new(&level, level.combat, &level.party[..1], &enemies, content);
    let (hero, start) = (field.all_units()[0].id, field.all_units()[0].cell());
    let is_joined = |&cell: &Cell| level.grid.path(cell, start, Mover::WALKER).is_some();
    if !entries.iter().all(is_joined) {
        return Err("the horde has no way to the party".into());
    }
    for giant in field.enemies().filter(|unit| unit.mover.size > 1) {
        if disc(start, NEAR).all(|cell| level.grid.path(giant.cell(), cell, giant.mover).is_none())
        {
            return Err("a giant has no way to the party".into());
        }
    }
    let has_cover = disc(start, NEAR).filter(is_joined).any(|cell| {
        if field.obstructing(&field[hero], cell).is_some() {
            return false;
        }
        field.teleport(hero, cell);
        open_slots(&field, &field[hero], &mut 0).len() <= MAX_SLOTS
    });
    has_cover
        .then_some(loaded)
        .ok_or("no ground near the party is worth choosing".into())
}

/// Lets the horde loose on a party that does nothing, which must be beaten within these rounds. The
/// bot would be a better judge, but takes fifty times as long.
pub(super) fn try_odds(
    session: &mut HeadlessSession,
    battle: &LoadedScenario,
    (least, most): (u32, u32),
) -> Result<(), String> {
    let Ok(verdict) = session.play_out(battle, 0, None, most, |_, _, _| Ok::<_, Infallible>(()));
    match verdict {
        Some(Verdict::Defeat) if session.rounds() < least => {
            Err(format!("an idle party is beaten before round {least}"))
        }
        Some(Verdict::Defeat) => Ok(()),
        _ => Err(format!("an idle party is not beaten by round {most}")),
    }
}
