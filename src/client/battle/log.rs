//! The combat log, which puts outcomes in words and sums up what happens to a crowd.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, RichText, vec2};

use crate::client::input::{Action, Taps};
use crate::client::ui::{theme, widgets};
use crate::content::{Content, Side, counted};
use crate::tactics::{Battlefield, DeathCause, Outcome, UnitId, Verdict};

const MOST_KEPT: usize = 400;

#[derive(Resource, Default)]
pub(crate) struct Log {
    pub open: bool,
    pub lines: Vec<Line>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Line {
    Heading(String),
    Deed(String),
    Result(String),
}

/// The results of the action being logged, keyed by the name of the unit that they happened to.
/// Enemies of one kind count together.
#[derive(Default)]
struct Tally {
    /// The number of hits or heals, and their total.
    wounds: BTreeMap<String, (u32, u64)>,
    heals: BTreeMap<String, (u32, u64)>,
    /// How many units each other result happened to.
    others: BTreeMap<(String, String), u32>,
}

impl Log {
    pub fn restart(&mut self, is_live: bool, round: u32) {
        let heading = if is_live {
            "Real time".into()
        } else {
            format!("Round {round}")
        };
        self.lines = vec![Line::Heading(heading)];
    }

    pub fn write(
        &mut self,
        outcomes: &[Outcome],
        field: &Battlefield,
        content: &Content,
        is_live: bool,
    ) {
        let name = |id: UnitId| content.units[&field[id].kind].name.clone();
        let is_hero = |id: UnitId| field[id].side == Side::Party;
        let mut tally = Tally::default();
        for outcome in outcomes {
            let mut note = |unit: UnitId, what: &str| {
                *tally
                    .others
                    .entry((name(unit), what.to_owned()))
                    .or_default() += 1
            };
            let line = match outcome {
                Outcome::PhaseBegan { .. } if is_live => continue,
                Outcome::PhaseBegan {
                    round,
                    side: Side::Party,
                } => Line::Heading(format!(
                    "Round {}",
                    round.saturating_sub(field.exploration_rounds)
                )),
                Outcome::PhaseBegan {
                    side: Side::Enemy, ..
                } => Line::Deed("The horde acts".into()),
                Outcome::Moved { unit, path } if is_hero(*unit) => Line::Deed(format!(
                    "{} moves {}",
                    name(*unit),
                    counted(path.len() as u32 - 1, "cell")
                )),
                Outcome::MoveUndone { unit, .. } => {
                    Line::Deed(format!("{} takes the move back", name(*unit)))
                }
                Outcome::UsedSkill { unit, skill, .. } if is_hero(*unit) => Line::Deed(format!(
                    "{} uses {}",
                    name(*unit),
                    content.skills[skill].name
                )),
                Outcome::Woke { units } => Line::Result(format!("A pack of {} wakes", units.len())),
                Outcome::TurnsEnded => Line::Heading("Real time".into()),
                Outcome::LostSight { .. } => Line::Result("A pack loses sight of the party".into()),
                Outcome::GaveUp { units } => {
                    Line::Result(format!("A pack of {} gives up", units.len()))
                }
                Outcome::BossPhaseBegan { unit, phase } => {
                    Line::Deed(format!("{} enters phase {}", name(*unit), phase + 2))
                }
                Outcome::CheckpointReached(_) => Line::Heading("Checkpoint".into()),
                Outcome::Revived { unit, .. } => Line::Result(format!("{} rises", name(*unit))),
                Outcome::WaveAnnounced { enemies } => {
                    Line::Deed(format!("{enemies} more are coming"))
                }
                Outcome::Spawned(units) => Line::Result(format!("{} rise", units.len())),
                Outcome::TerrainChanged { cells, terrain } => Line::Result(format!(
                    "{} now {}",
                    counted(cells.len() as u32, "cell"),
                    terrain.name()
                )),
                Outcome::Ended(verdict) => Line::Heading(
                    if *verdict == Verdict::Victory {
                        "Victory"
                    } else {
                        "Defeat"
                    }
                    .into(),
                ),
                other => {
                    match other {
                        Outcome::Damaged { unit, amount, .. } => {
                            add(&mut tally.wounds, name(*unit), *amount)
                        }
                        Outcome::Healed { unit, amount, .. } => {
                            add(&mut tally.heals, name(*unit), *amount)
                        }
                        Outcome::Telegraphed { unit, skill, .. } => {
                            note(*unit, &format!("marks for {}", content.skills[skill].name))
                        }
                        Outcome::TelegraphInterrupted { unit } => note(*unit, "mark broken"),
                        Outcome::KnockedBack { unit, .. } => note(*unit, "knocked away"),
                        Outcome::StatusApplied { unit, status } => {
                            note(*unit, &content.statuses[status].name.to_lowercase())
                        }
                        Outcome::Died {
                            unit,
                            cause: DeathCause::Slain,
                        } => note(
                            *unit,
                            if field[*unit].banner {
                                "banner falls"
                            } else {
                                "slain"
                            },
                        ),
                        Outcome::Died {
                            unit,
                            cause: DeathCause::Crumbled,
                        } => note(*unit, "crumbled"),
                        Outcome::Died {
                            unit,
                            cause: DeathCause::Plunged,
                        } => note(*unit, "over the brink"),
                        _ => {}
                    }
                    continue;
                }
            };
            self.lines
                .extend(std::mem::take(&mut tally).lines().chain([line]));
        }
        self.lines.extend(tally.lines());
        self.lines
            .drain(..self.lines.len().saturating_sub(MOST_KEPT));
    }
}

fn add(sums: &mut BTreeMap<String, (u32, u64)>, name: String, amount: u32) {
    let (count, sum) = sums.entry(name).or_default();
    (*count, *sum) = (*count + 1, *sum + u64::from(amount));
}

impl Tally {
    fn lines(self) -> impl Iterator<Item = Line> {
        let wounds = self
            .wounds
            .into_iter()
            .map(|(name, (hits, sum))| format!("{name}: {sum} damage in {}", counted(hits, "hit")));
        let heals = self
            .heals
            .into_iter()
            .map(|(name, (_, sum))| format!("{name}: healed {sum}"));
        let others = self
            .others
            .into_iter()
            .map(|((name, what), count)| match count {
                1 => format!("{name}: {what}"),
                _ => format!("{name} × {count}: {what}"),
            });
        wounds.chain(heals).chain(others).map(Line::Result)
    }
}

pub(crate) fn toggle(mut taps: ResMut<Taps>, mut log: ResMut<Log>) {
    if taps.take(Action::Log) {
        log.open ^= true;
    }
}

pub(crate) fn draw(mut egui: EguiContexts, log: Res<Log>) -> Result {
    if !log.open {
        return Ok(());
    }
    widgets::panel(
        egui.ctx_mut()?,
        "log",
        Align2::RIGHT_TOP,
        vec2(-10.0, 62.0),
        |ui| {
            ui.set_width(236.0);
            ui.spacing_mut().item_spacing.y = 2.0;
            egui::ScrollArea::vertical()
                .max_height(280.0)
                .min_scrolled_height(280.0)
                .auto_shrink([false, true])
                .stick_to_bottom(true)
                .show(ui, |ui| {
                    for line in &log.lines {
                        ui.label(match line {
                            Line::Heading(text) => RichText::new(text)
                                .font(theme::heading(14.0))
                                .color(theme::AMBER),
                            Line::Deed(text) => RichText::new(text).size(13.0),
                            Line::Result(text) => RichText::new(format!("   {text}"))
                                .size(13.0)
                                .color(theme::MUTED),
                        });
                    }
                });
        },
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestGame, content};

    #[test]
    fn a_crowds_doings_are_summed_up() {
        let mut battle = TestGame::from_picture(
            "
            d.d.#B
            dRd.#.
            d.d.#.",
        );
        let outcomes = [
            battle.use_skill("cleave", 2, 1).unwrap(),
            battle.pass_rounds(1),
        ]
        .concat();
        let mut log = Log::default();
        log.write(&outcomes, battle.field(), &content(), false);
        let expected = [
            Line::Deed("Reaver uses Cleave".into()),
            Line::Result("Draugr: 12 damage in 3 hits".into()),
            Line::Result("Draugr × 3: slain".into()),
        ];
        assert_eq!(log.lines[..3], expected);
        assert!(
            log.lines
                .contains(&Line::Result("Reaver: 6 damage in 3 hits".into())),
            "{:?}",
            log.lines
        );
    }
}
