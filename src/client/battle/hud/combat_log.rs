//! The combat log, which puts outcomes in words and sums up what happens to a crowd.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, RichText, vec2};

use super::unit_card::times;
use crate::client::input::{Action, Taps};
use crate::client::widgets;
use crate::client::widgets::theme;
use crate::content::{Content, Side, counted};
use crate::tactics::{Battlefield, DeathCause, Outcome, UnitId, Verdict};

const MAX_LINES: usize = 400;

#[derive(Resource, Default)]
pub(crate) struct CombatLog {
    pub open: bool,
    pub lines: Vec<LogLine>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum LogLine {
    Heading(String),
    Action(String),
    Result(String),
    /// The speaker, if there is one, and the words.
    Speech(Option<String>, String),
}

/// The results of the action being logged, keyed by the name of the unit that they happened to.
/// Enemies of one kind count together.
#[derive(Default)]
struct ActionSummary {
    /// The damage, keyed by the attackers' name as well.
    damage: BTreeMap<(Option<String>, String), DamageTotal>,
    heals: BTreeMap<String, u64>,
    /// How many units each other result happened to.
    others: BTreeMap<(String, String), u32>,
}

#[derive(Default)]
struct DamageTotal {
    attackers: BTreeSet<UnitId>,
    targets: BTreeSet<UnitId>,
    amount: u64,
}

impl CombatLog {
    pub fn restart(&mut self, is_live: bool, round: u32) {
        let heading = if is_live {
            "Real time".into()
        } else {
            format!("Round {round}")
        };
        self.lines = vec![LogLine::Heading(heading)];
    }

    pub fn write(
        &mut self,
        outcomes: &[Outcome],
        field: &Battlefield,
        content: &Content,
        is_live: bool,
    ) {
        let mut summary = ActionSummary::default();
        for outcome in outcomes {
            match describe(outcome, field, content, is_live) {
                None => {}
                Some(LogEntry::Line(line)) => self
                    .lines
                    .extend(std::mem::take(&mut summary).lines().chain([line])),
                Some(LogEntry::Damage { by, unit, amount }) => {
                    let name = |id: UnitId| field[id].name(content).to_owned();
                    let total = summary
                        .damage
                        .entry((by.map(name), name(unit)))
                        .or_default();
                    total.attackers.extend(by);
                    total.targets.insert(unit);
                    total.amount += u64::from(amount);
                }
                Some(LogEntry::Healing(name, amount)) => {
                    *summary.heals.entry(name).or_default() += u64::from(amount)
                }
                Some(LogEntry::Other(name, what)) => {
                    *summary.others.entry((name, what)).or_default() += 1
                }
            }
        }
        self.add(summary.lines());
    }

    pub fn write_speech(&mut self, speaker: Option<String>, words: &str) {
        self.add([LogLine::Speech(speaker, words.to_owned())]);
    }

    fn add(&mut self, lines: impl IntoIterator<Item = LogLine>) {
        self.lines.extend(lines);
        self.lines
            .drain(..self.lines.len().saturating_sub(MAX_LINES));
    }
}

/// What one outcome adds to the log: a line of its own, or a result for the named unit to sum up.
enum LogEntry {
    Line(LogLine),
    Damage {
        by: Option<UnitId>,
        unit: UnitId,
        amount: u32,
    },
    Healing(String, u32),
    Other(String, String),
}

#[warn(clippy::wildcard_enum_match_arm)]
fn describe(
    outcome: &Outcome,
    field: &Battlefield,
    content: &Content,
    is_live: bool,
) -> Option<LogEntry> {
    let name = |id: &UnitId| field[*id].name(content).to_owned();
    let is_hero = |id: &UnitId| field[*id].side.is_with(Side::Party);
    let heading = |text: &str| LogEntry::Line(LogLine::Heading(text.into()));
    let action = |text: String| LogEntry::Line(LogLine::Action(text));
    let result = |text: String| LogEntry::Line(LogLine::Result(text));
    let other = |unit: &UnitId, what: &str| LogEntry::Other(name(unit), what.into());
    Some(match outcome {
        Outcome::PhaseBegan { round, side } if !is_live => match side {
            Side::Party => heading(&format!(
                "Round {}",
                round.saturating_sub(field.exploration_rounds)
            )),
            Side::Ally => action("The allies act".into()),
            Side::Enemy | Side::Object => action("The horde acts".into()),
        },
        Outcome::TurnsEnded => heading("Real time"),
        Outcome::CheckpointReached(_) => heading("Checkpoint"),
        Outcome::Ended(Verdict::Victory) => heading("Victory"),
        Outcome::Ended(Verdict::Defeat) => heading("Defeat"),
        Outcome::Moved { unit, path } if is_hero(unit) => action(format!(
            "{} moves {}",
            name(unit),
            counted(path.len() as u32 - 1, "cell")
        )),
        Outcome::Deployed { .. } => return None,
        Outcome::MoveUndone { unit, .. } => action(format!("{} takes the move back", name(unit))),
        Outcome::UsedSkill { unit, skill, .. } if is_hero(unit) => action(format!(
            "{} uses {}",
            name(unit),
            content.skills[skill].name
        )),
        Outcome::BossPhaseBegan { unit, phase } => {
            action(format!("{} enters phase {}", name(unit), phase + 2))
        }
        Outcome::WaveAnnounced { enemies } => action(format!("{enemies} more are coming")),
        Outcome::Woke { units } => result(format!("A pack of {} wakes", units.len())),
        Outcome::LostSight { .. } => result("A pack loses sight of the party".into()),
        Outcome::GaveUp { units } => result(format!("A pack of {} gives up", units.len())),
        Outcome::Revived { unit, .. } => result(format!("{} rises", name(unit))),
        Outcome::Spawned(units) => result(format!("{} rise", units.len())),
        Outcome::TerrainChanged { cells, terrain } => result(format!(
            "{} now {}",
            counted(cells.len() as u32, "cell"),
            terrain.name()
        )),
        &Outcome::Damaged {
            unit, amount, by, ..
        } => LogEntry::Damage { by, unit, amount },
        Outcome::Healed { unit, amount, .. } => LogEntry::Healing(name(unit), *amount),
        Outcome::Telegraphed { unit, skill, .. } => {
            other(unit, &format!("marks for {}", content.skills[skill].name))
        }
        Outcome::TelegraphInterrupted { unit } => other(unit, "mark broken"),
        Outcome::Reacted { unit, skill, .. } => {
            other(unit, &format!("reacts with {}", content.skills[skill].name))
        }
        Outcome::Resisted { unit } => other(unit, "immune"),
        Outcome::HeightsChanged(changes) => result(format!(
            "The ground shifts under {}",
            counted(changes.len() as u32, "cell")
        )),
        Outcome::ObjectiveSettled { is_met, .. } => heading(if *is_met {
            "An objective is met"
        } else {
            "An objective has failed"
        }),
        Outcome::KnockedBack { unit, .. } => other(unit, "knocked away"),
        Outcome::StatusApplied { unit, status } => {
            other(unit, &content.statuses[status].name.to_lowercase())
        }
        Outcome::Died { unit, cause } => match cause {
            DeathCause::Slain if field[*unit].banner => other(unit, "banner falls"),
            DeathCause::Slain if field[*unit].side == Side::Object => other(unit, "broken"),
            DeathCause::Slain => other(unit, "slain"),
            DeathCause::Crumbled => other(unit, "crumbled"),
            DeathCause::Routed => other(unit, "fled"),
            DeathCause::Plunged => other(unit, "over the brink"),
        },
        Outcome::Began(_)
        | Outcome::PhaseBegan { .. }
        | Outcome::TurnsBegan
        | Outcome::Moved { .. }
        | Outcome::UsedSkill { .. }
        | Outcome::Cued(_)
        | Outcome::Dashed { .. }
        | Outcome::Leapt { .. }
        | Outcome::StatusExpired { .. }
        | Outcome::Recoiled { .. }
        | Outcome::Slipped { .. }
        | Outcome::FoundNoPath { .. }
        | Outcome::TrailLaid { .. }
        | Outcome::Rewound
        | Outcome::Crossed(_)
        | Outcome::Refused(_) => return None,
    })
}

impl ActionSummary {
    fn lines(self) -> impl Iterator<Item = LogLine> {
        let damage = self.damage.into_iter().map(|((attacker, target), total)| {
            let targets = times(&target, total.targets.len() as u32);
            match attacker {
                Some(name) => format!(
                    "{}: {} damage to {targets}",
                    times(&name, total.attackers.len() as u32),
                    total.amount
                ),
                None => format!("{} damage to {targets}", total.amount),
            }
        });
        let heals = self
            .heals
            .into_iter()
            .map(|(name, sum)| format!("{name}: healed {sum}"));
        let others = self
            .others
            .into_iter()
            .map(|((name, what), count)| format!("{}: {what}", times(&name, count)));
        damage.chain(heals).chain(others).map(LogLine::Result)
    }
}

pub(crate) fn toggle(mut taps: ResMut<Taps>, mut log: ResMut<CombatLog>) {
    if taps.take(Action::Log) {
        log.open ^= true;
    }
}

pub(crate) fn draw(mut egui: EguiContexts, log: Res<CombatLog>) -> Result {
    if !log.open {
        return Ok(());
    }
    widgets::panel(
        egui.ctx_mut()?,
        "log",
        Align2::RIGHT_TOP,
        vec2(-10.0, 78.0),
        |ui| {
            ui.set_width(236.0);
            ui.spacing_mut().item_spacing.y = 2.0;
            egui::ScrollArea::vertical()
                .max_height(280.0)
                .min_scrolled_height(280.0)
                .auto_shrink([false, true])
                .stick_to_bottom(true)
                .show(ui, |ui| {
                    log.lines.iter().for_each(|line| add_line(ui, line))
                });
        },
    );
    Ok(())
}

fn add_line(ui: &mut egui::Ui, line: &LogLine) {
    let bold = |text, size| RichText::new(text).font(theme::bold(size));
    let text = match line {
        LogLine::Heading(text) => bold(text, 14.0).color(theme::AMBER),
        LogLine::Action(text) => RichText::new(text).size(13.0),
        LogLine::Result(text) => RichText::new(format!("   {text}"))
            .size(13.0)
            .color(theme::MUTED),
        LogLine::Speech(speaker, words) => {
            ui.add_space(6.0);
            if let Some(speaker) = speaker {
                ui.label(bold(speaker, 13.0).color(theme::AMBER));
            }
            RichText::new(words).size(13.0)
        }
    };
    ui.label(text);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{TestGame, content};

    #[test]
    fn what_happens_to_a_crowd_is_summed_up() {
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
        let mut log = CombatLog::default();
        log.write(&outcomes, battle.field(), &content(), false);
        let expected = [
            LogLine::Action("Reaver uses Cleave".into()),
            LogLine::Result("Reaver: 12 damage to Draugr × 3".into()),
            LogLine::Result("Draugr × 3: slain".into()),
        ];
        assert_eq!(log.lines[..3], expected);
        assert!(
            log.lines
                .contains(&LogLine::Result("Draugr × 3: 6 damage to Reaver".into())),
            "{:?}",
            log.lines
        );
    }
}
