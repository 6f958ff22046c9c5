//! Writes a battle's objectives, and enemies that suit them and its ground.

use rand::seq::IndexedRandom;

use super::battle::BattlePlan;
use super::ground::Ground;
use super::{Generator, inline, list};
use crate::content::{Id, Piece, Region, Reward, ScriptAction, Task, UnitKind};
use crate::grid::Cell;

/// The most common enemies at the start, and in each round's stream. More would overflow a field,
/// and land on the party's side of the crossing.
const MAX_HORDE: u32 = 76;
const MAX_STREAM: u32 = 18;

/// Enemies of one kind who come together.
#[derive(Clone, Copy)]
struct Group<'a> {
    kind: &'a Id<UnitKind>,
    count: u32,
}

impl Group<'_> {
    fn halves(self) -> [Self; 2] {
        [self.count.div_ceil(2), self.count / 2].map(|count| Self { count, ..self })
    }

    /// Writes the group as an entry of `enemies`, with `more` fields.
    fn entry(self, cell: Cell, more: &str) -> String {
        let (kind, at, count) = (self.kind, inline(&cell), self.count.max(1));
        format!("(kind: {kind:?}, at: {at}, count: {count}{more})")
    }
}

/// Writes an entry of `waves`, which lands every so many rounds from `first` to `last`.
fn wave((first, last): (u32, u32), every: u32, groups: [(Group, Cell); 2]) -> String {
    let enemies = groups.map(|(group, cell)| group.entry(cell, "")).join(", ");
    format!("(when: Round({first}), until: {last}, every: {every}, enemies: [{enemies}])")
}

impl Generator {
    /// Writes the fields of the enemies, their waves and the objectives.
    pub(super) fn forces(
        &mut self,
        plan: &BattlePlan,
        pieces: &[&Piece],
        ground: &Ground,
    ) -> Result<String, String> {
        let BattlePlan {
            region, mission, ..
        } = plan;
        let [first, second] = ground.entries();
        let strength = plan.strength * self.winter().strength / 100;
        let scaled = |kind, count: u32| Group {
            kind,
            count: count * strength / 100,
        };
        let [vanguard, flankers] = [self.foe(region, pieces)?, self.foe(region, pieces)?]
            .map(|(kind, count)| scaled(kind, count));
        let [host, stream] =
            [(mission.horde, MAX_HORDE), (mission.stream, MAX_STREAM)].map(|(count, most)| {
                let Group { kind, count } = scaled(&region.horde, count);
                Group {
                    kind,
                    count: count.min(most),
                }
                .halves()
            });

        let boss = matches!(mission.is, Task::Boss).then(|| {
            let (kind, at) = (&region.boss, inline(&ground.at(Piece::LEADER)));
            format!("(kind: {kind:?}, at: {at}, id: \"boss\", alert: true)")
        });
        // The vanguard has a place to itself, or it would be strewn thinly round the horde's edge.
        let front = match boss {
            Some(_) => second,
            None => ground.at(Piece::LEADER),
        };
        let present = [(host[0], first), (vanguard, front), (host[1], second)];
        let enemies = boss
            .into_iter()
            .chain(present.map(|(group, cell)| group.entry(cell, ", alert: true")));
        // One who is escorted cannot be guarded from behind as well.
        let flank = match mission.is {
            Task::Escort(..) => second,
            _ => ground.at(Piece::FLANK),
        };
        let mut waves = vec![
            wave(
                (2, mission.until),
                1,
                [(stream[0], first), (stream[1], second)],
            ),
            // Slots limit what a horde can do however large it is, so the danger lies in these.
            wave(
                (3, mission.until),
                2,
                [(flankers, flank), (vanguard, first)],
            ),
        ];
        let (mut objectives, others) = task(plan, ground);
        if let Some((kind, name)) = region
            .champions
            .choose(&mut self.rng)
            .filter(|_| plan.is_a_site)
        {
            let champion = format!(
                "(kind: {kind:?}, at: {}, id: \"champion\", name: {name:?})",
                inline(&second)
            );
            // A stream brings no banner, which would have made this objective a required one.
            waves.push(format!("(when: Round(3), until: 3, enemies: [{champion}])"));
            let reward = inline(&[ScriptAction::Give(Reward::Points(1))].as_slice());
            let text = format!("Slay the {name} for a feat point");
            objectives.push(format!(
                "(is: Slay(\"champion\"), text: {text:?}, optional: true, reward: {reward})"
            ));
        }
        Ok([
            list("enemies", enemies),
            list("waves", waves),
            others,
            list("objectives", objectives),
        ]
        .concat())
    }

    /// Picks a kind of the region's with its count, and if it can, one that tests these pieces.
    fn foe<'a>(
        &mut self,
        region: &'a Region,
        pieces: &[&Piece],
    ) -> Result<(&'a Id<UnitKind>, u32), String> {
        let all = || region.foes.iter().map(|(kind, &count)| (kind, count));
        let suited = all().filter(|(kind, _)| pieces.iter().any(|piece| piece.foes.contains(kind)));
        self.pick(suited, "foe")
            .or_else(|_| self.pick(all(), "foe"))
    }
}

/// Returns the entries of the required objectives, and any other fields that they need.
fn task(plan: &BattlePlan, ground: &Ground) -> (Vec<String>, String) {
    let [goal, exit] = [Piece::GOAL, Piece::EXIT].map(|marker| inline(&ground.at(marker)));
    let ally = |kind| {
        list(
            "allies",
            [format!("(kind: {kind:?}, at: {goal}, id: \"charge\")")],
        )
    };
    // The count of rounds is shown after these words, which need not repeat it.
    let survive = |rounds| format!("Survive(rounds: {rounds}), text: \"Hold out\"");
    let (first, others) = match &plan.mission.is {
        Task::Banners => ("Banners".into(), String::new()),
        Task::Boss => ("Slay(\"boss\")".into(), String::new()),
        Task::Survive(rounds) => (survive(rounds), String::new()),
        Task::Hold(rounds) => (
            format!("Hold(at: {goal}, radius: 2, rounds: {rounds})"),
            String::new(),
        ),
        Task::Defend(kind, rounds) => (survive(rounds), ally(kind)),
        Task::Escort(kind, round) => {
            let sets_out =
                format!("(on: Round({round}), deeds: [Send(unit: \"charge\", to: {exit})])");
            (
                format!("Escort(unit: \"charge\", at: {exit}, radius: 2)"),
                ally(kind) + &list("triggers", [sets_out]),
            )
        }
    };
    let mut objectives = vec![format!("(is: {first}, reward: {})", inline(&plan.reward))];
    objectives.extend(
        matches!(plan.mission.is, Task::Defend(..)).then(|| "(is: Protect(\"charge\"))".into()),
    );
    (objectives, others)
}
