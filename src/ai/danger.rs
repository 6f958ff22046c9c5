//! Whether an enemy is any danger to the party, as the ground is now.

use super::crowd::path_cache::PathCache;
use crate::content::Content;
use crate::grid::disc;
use crate::tactics::{Battlefield, Unit};

/// Whether `enemy` can do harm, and has a path to a cell from which it could do so in melee.
pub(crate) fn can_get_at_a_hero(
    field: &Battlefield,
    content: &Content,
    path_cache: &mut PathCache,
    enemy: &Unit,
) -> bool {
    if enemy.speed == 0
        || !enemy
            .usable_skills(content)
            .any(|skill| skill.does_harm(content))
    {
        return false;
    }
    let regions = path_cache.regions(&field.grid, enemy.mover);
    field.defenders().any(|hero| {
        disc(hero.cell(), 1)
            .filter(|&beside| field.grid.would_step(beside, hero.cell()))
            .flat_map(|beside| enemy.mover.corners_covering(beside))
            .any(|corner| field.grid.contains(corner) && regions.connects(corner, enemy.cell()))
    })
}

/// Whether `enemy` has a hero in sight, and in range of a harmful skill other than melee.
pub(crate) fn has_a_shot(field: &Battlefield, content: &Content, enemy: &Unit) -> bool {
    enemy
        .usable_skills(content)
        .filter(|skill| skill.does_harm(content) && skill.melee_reach().is_none())
        .any(|skill| {
            let mut heroes = field.defenders();
            heroes.any(|hero| enemy.sees(&field.grid, hero.cell(), skill.targeting.extent()))
        })
}
