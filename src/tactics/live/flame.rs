//! The jet of flame that a hero aims freely, and the cells that fire has touched.

use bevy::math::Vec2;

use crate::content::{Content, FlameJet, StatusEffect};
use crate::grid::{Cell, SIDES};
use crate::tactics::{Battlefield, Resolver, Unit, UnitId};

const SAMPLES_PER_CELL: f32 = 8.0;

pub(crate) struct JetCast<'a> {
    pub flame: &'a FlameJet,
    pub end: Vec2,
    /// The cells that the jet passes through, including the one that stops it.
    cells: Vec<Cell>,
    /// The velocity at which the hero is thrown back, if the jet meets a surface near enough.
    pub(super) recoil: Option<Vec2>,
}

impl Battlefield {
    /// Returns a hero's jet of flame, while its button is down. The jet ends at the aim, a wall or
    /// a cliff's face.
    pub fn jet<'a>(&self, content: &'a Content, hero: &Unit) -> Option<JetCast<'a>> {
        let aim = hero.motion.direct_control.as_ref()?.controls.fire?;
        let flame = content.units[&hero.kind].flame.as_ref();
        let flame = flame.filter(|_| !hero.has_effect(StatusEffect::NoAction, content))?;
        let (grid, from) = (&self.grid, self.true_position(hero));
        let height = hero.altitude().unwrap_or(grid.height(hero.cell()).into());
        let stops = |cell| {
            grid.is_wall(cell) || f32::from(grid.height(cell)) > height + grid.rules().cliff as f32
        };

        let reach = (aim - from).clamp_length_max(flame.range as f32);
        let samples = (reach.length() * SAMPLES_PER_CELL).ceil().max(1.0);
        let (mut cells, mut end) = (Vec::new(), from);
        for i in 1..=samples as u32 {
            end = from + reach * (i as f32 / samples);
            cells.push(Cell::containing(end));
            if stops(Cell::containing(end)) {
                break;
            }
        }
        cells.dedup();
        let met = Cell::containing(end);
        let is_surface = stops(met) || grid.terrain(met).is_passable(false);
        let recoil = -reach.normalize_or_zero() * flame.push;
        Some(JetCast {
            flame,
            end,
            cells,
            recoil: (is_surface && !hero.mover.flies && end.distance(from) <= flame.near)
                .then_some(recoil),
        })
    }
}

impl Resolver<'_> {
    pub(super) fn apply_jet(&mut self, id: UnitId, jet: &JetCast) {
        self.field.kindled.extend(&jet.cells);
        let is_foe = |cell: &&Cell| {
            self.field
                .unit_at(**cell)
                .is_some_and(|unit| !self.field[id].befriends(unit))
        };
        if let Some(&foe) = jet.cells.iter().find(is_foe) {
            // The skill is refused while the hero recovers, which limits the rate of fire.
            let _ = self.use_skill(id, &jet.flame.skill, foe);
        }
    }

    /// Ignites the solid cells beside `area`. Things that burn are solid, and so are never in a
    /// skill's area themselves.
    pub(in crate::tactics) fn ignite_beside(&mut self, area: &[Cell]) {
        let beside = area.iter().flat_map(|&cell| SIDES.map(|side| cell + side));
        let solid: Vec<_> = beside
            .filter(|&cell| self.field.grid.is_wall(cell))
            .collect();
        self.field.kindled.extend(solid);
    }
}
