//! Sums up what the orders under the pointer would do at once, before the horde has its turn.

use std::collections::BTreeMap;

use crate::content::{Content, Id, Side, Skill, Status};
use crate::grid::Cell;
use crate::tactics::{
    BattleOrder, Battlefield, Outcome, Refusal, Unit, UnitId, Verdict, preview, resolve_aim,
};

#[derive(Default)]
pub(crate) struct Preview {
    pub units: BTreeMap<UnitId, UnitChange>,
    /// The cells that the hero would walk over, from its own.
    pub walk: Vec<Cell>,
    /// The cells that the skill would cover.
    pub area: Vec<Cell>,
    pub short_dash: Option<ShortDash>,
    /// The reactions that would be set off, in order, each with its unit.
    pub chain: Vec<(UnitId, Id<Skill>)>,
    /// The cells that those reactions would cover.
    pub chain_area: Vec<Cell>,
    /// The route of the chain: each leads to a unit that would burst, from what would set it off.
    pub chain_links: Vec<[Cell; 2]>,
    /// How the battle would end.
    pub verdict: Option<Verdict>,
}

/// What a long chain of reactions would make of a unit that is not of the party.
#[derive(Debug, PartialEq)]
pub(crate) enum PartInAChain {
    /// The unit would burst, as the link of this index.
    Link(usize),
    Victim,
}

impl Preview {
    pub fn is_a_long_chain(&self) -> bool {
        self.chain_links.len() > 1
    }

    pub fn part_in_a_long_chain(&self, unit: &Unit) -> Option<PartInAChain> {
        let is_told = self.is_a_long_chain() && !unit.side.is_with(Side::Party);
        let change = self.units.get(&unit.id).filter(|it| it.dies && is_told)?;
        let cell = change.thrown.map_or(unit.cell(), |(_, to)| to);
        let link = self.chain_links.iter().position(|&[_, to]| to == cell);
        Some(link.map_or(PartInAChain::Victim, PartInAChain::Link))
    }
}

#[derive(Default)]
pub(crate) struct UnitChange {
    pub health: i64,
    pub dies: bool,
    /// Whether the unit is hit, and is immune.
    pub resists: bool,
    pub statuses: Vec<Id<Status>>,
    /// Where it would be knocked, or would leap or dash, from and to.
    pub thrown: Option<(Cell, Cell)>,
}

/// A dash that would end before its aim.
#[derive(Debug, PartialEq)]
pub(crate) struct ShortDash {
    pub cells: u32,
    /// Who stands on the next cell of its line.
    pub blocker: Option<UnitId>,
}

impl Preview {
    /// Previews the orders one after another, and returns the battle as they would leave it. A later
    /// order may be refused, as when a trap stops the walk before it.
    pub fn of(
        field: &Battlefield,
        content: &Content,
        orders: &[BattleOrder],
    ) -> Result<(Self, Battlefield), Refusal> {
        let (mut this, mut after) = (Self::default(), None);
        for order in orders {
            let before = after.as_ref().unwrap_or(field);
            let (next, outcomes) = match preview(before, content, order) {
                Ok(previewed) => previewed,
                Err(_) if after.is_some() => break,
                Err(refusal) => return Err(refusal),
            };
            if let BattleOrder::UseSkill { unit, skill, aim } = order {
                let hero = &before[*unit];
                this.area = resolve_aim(before, hero, &hero.skill(content, skill), *aim)?.area;
                this.cut_dash_short(*unit, before, &outcomes);
                this.chain_links = chain_links(hero.cell(), &next, &outcomes);
            }
            outcomes.into_iter().for_each(|outcome| this.add(outcome));
            after = Some(next);
        }
        // A unit that the skill would summon has no view yet to show a change on.
        this.units.retain(|&unit, _| field.get(unit).is_some());
        this.chain.retain(|&(unit, _)| field.get(unit).is_some());
        Ok((this, after.unwrap_or_else(|| field.clone())))
    }

    /// Cuts the area of a dash down to the cells that it runs, and that of the foe who stops it.
    fn cut_dash_short(&mut self, hero: UnitId, before: &Battlefield, outcomes: &[Outcome]) {
        let steps = outcomes.iter().find_map(|outcome| match outcome {
            Outcome::Dashed { unit, path } if *unit == hero => Some(path.len() - 1),
            _ => None,
        });
        if let Some(steps) = steps.filter(|&steps| steps < self.area.len()) {
            let blocker = before.unit_at(self.area[steps]).map(|unit| unit.id);
            self.area.truncate(steps + usize::from(blocker.is_some()));
            self.short_dash = Some(ShortDash {
                cells: steps as u32,
                blocker,
            });
        }
    }

    #[warn(clippy::wildcard_enum_match_arm)]
    fn add(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Damaged { unit, amount, .. } => self.unit(unit).health -= i64::from(amount),
            Outcome::Healed { unit, amount, .. } => self.unit(unit).health += i64::from(amount),
            Outcome::StatusApplied { unit, status } => self.unit(unit).statuses.push(status),
            Outcome::TerrainChanged { cells, .. } => self.area.extend(cells),
            Outcome::Spawned(units) => self.area.extend(units.iter().map(|unit| unit.cell())),
            Outcome::Died { unit, .. } => self.unit(unit).dies = true,
            Outcome::Resisted { unit } => self.unit(unit).resists = true,
            Outcome::Reacted { unit, skill, cells } => {
                self.chain.push((unit, skill));
                self.chain_area.extend(cells);
            }
            Outcome::Ended(verdict) => self.verdict = Some(verdict),
            Outcome::Moved { path, .. } => {
                self.walk.extend(path);
                self.walk.dedup();
            }
            Outcome::KnockedBack { unit, from, to } | Outcome::Leapt { unit, from, to } => {
                self.throw(unit, from, to)
            }
            Outcome::Dashed { unit, path } if path.len() > 1 => {
                self.throw(unit, path[0], path[path.len() - 1])
            }
            Outcome::Began(_)
            | Outcome::PhaseBegan { .. }
            | Outcome::TurnsBegan
            | Outcome::TurnsEnded
            | Outcome::MoveUndone { .. }
            | Outcome::Deployed { .. }
            | Outcome::UsedSkill { .. }
            | Outcome::Telegraphed { .. }
            | Outcome::TelegraphInterrupted { .. }
            | Outcome::Cued(_)
            | Outcome::Dashed { .. }
            | Outcome::StatusExpired { .. }
            | Outcome::Woke { .. }
            | Outcome::LostSight { .. }
            | Outcome::GaveUp { .. }
            | Outcome::BossPhaseBegan { .. }
            | Outcome::Recoiled { .. }
            | Outcome::Slipped { .. }
            | Outcome::FoundNoPath { .. }
            | Outcome::CheckpointReached(_)
            | Outcome::Revived { .. }
            | Outcome::TrailLaid { .. }
            | Outcome::WaveAnnounced { .. }
            | Outcome::HeightsChanged(_)
            | Outcome::ObjectiveSettled { .. }
            | Outcome::Rewound
            | Outcome::Crossed(_)
            | Outcome::Refused(_) => {}
        }
    }

    fn throw(&mut self, unit: UnitId, from: Cell, to: Cell) {
        self.unit(unit).thrown.get_or_insert((from, to)).1 = to;
    }

    fn unit(&mut self, unit: UnitId) -> &mut UnitChange {
        self.units.entry(unit).or_default()
    }
}

/// Returns the route of the chain in `outcomes`, which begins at the hero's cell and leaves the battle as `after`.
fn chain_links(hero: Cell, after: &Battlefield, outcomes: &[Outcome]) -> Vec<[Cell; 2]> {
    let bursts = outcomes.iter().filter_map(|outcome| match outcome {
        Outcome::Reacted { unit, cells, .. } if !after[*unit].is_alive() => {
            Some((after[*unit].cell(), cells))
        }
        _ => None,
    });
    let bursts = Vec::from_iter(bursts);
    let link = |(i, &(at, _)): (usize, &(Cell, _))| {
        let reaching = bursts[..i].iter().filter(|(_, cells)| cells.contains(&at));
        let cause = reaching
            .map(|&(from, _)| from)
            .min_by_key(|from| from.distance_squared(at));
        [cause.unwrap_or(hero), at]
    };
    Vec::from_iter(
        bursts
            .iter()
            .enumerate()
            .map(link)
            .filter(|[from, to]| from != to),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestGame, content};

    #[test]
    fn a_chain_runs_from_the_hero_to_the_first_keg_and_on_from_each_to_the_next() {
        let kegs = [4, 6, 8, 12].map(|x| format!(r#"(kind: "keg", at: ({x}, 0))"#));
        let objects = format!("objects: [{}]", kegs.join(", "));
        let battle = TestGame::from_text(&TestGame::level_text("E...............d", &objects));
        let bolt = BattleOrder::UseSkill {
            unit: UnitId(0),
            skill: "fire_bolt".into(),
            aim: Cell::new(4, 0),
        };
        let (preview, _) = Preview::of(battle.field(), &content(), &[bolt]).unwrap();
        let columns = Vec::from_iter(preview.chain_links.iter().map(|link| link.map(|it| it.x)));
        assert_eq!(columns, [[0, 4], [4, 6], [6, 8]]);
    }

    #[test]
    fn a_long_chain_numbers_those_that_burst_and_tells_them_from_its_victims() {
        let objects = r#"objects: [(kind: "keg", at: (4, 0)), (kind: "keg", at: (6, 0))]"#;
        let battle = TestGame::from_text(&TestGame::level_text("E......d........d", objects));
        let bolt = BattleOrder::UseSkill {
            unit: UnitId(0),
            skill: "fire_bolt".into(),
            aim: Cell::new(4, 0),
        };
        let (preview, _) = Preview::of(battle.field(), &content(), &[bolt]).unwrap();
        let parts = [0, 4, 6, 7, 16]
            .map(|x| preview.part_in_a_long_chain(&battle.field()[battle.at(x, 0)]));
        let [first, second] = [0, 1].map(|index| Some(PartInAChain::Link(index)));
        assert_eq!(
            parts,
            [None, first, second, Some(PartInAChain::Victim), None]
        );
    }

    #[test]
    fn a_charge_paints_only_as_far_as_it_gets_and_names_who_stops_it() {
        let battle = TestGame::from_picture("W.d..B");
        let charge = BattleOrder::UseSkill {
            unit: UnitId(0),
            skill: "charge".into(),
            aim: Cell::new(4, 0),
        };
        let (preview, _) = Preview::of(battle.field(), &content(), &[charge]).unwrap();
        assert_eq!(preview.area, [Cell::new(1, 0), Cell::new(2, 0)]);
        assert_eq!(
            preview.short_dash,
            Some(ShortDash {
                cells: 1,
                blocker: Some(battle.at(2, 0))
            })
        );
    }
}
