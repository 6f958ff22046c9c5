//! The preview of a unit, a skill, a status, a feat or a relic: a round against dummies, by the real rules.

use std::sync::Arc;

use super::{Document, DocumentKind, RonTree, quoted};
use crate::campaign::{self, HeadlessSession, Order};
use crate::content::{
    Content, Diagnostics, Id, Level, LoadedScenario, Scenario, Side, Skill, Source,
};
use crate::tactics::{BattleOrder, Battlefield, Outcome, Phase, preview};

/// The names and the texts of the assets that only the stage has.
pub(super) const ASSETS: [(&str, &str); 2] = [
    ("dummy.unit.ron", include_str!("dummy.unit.ron")),
    ("dummy.model.ron", include_str!("dummy.model.ron")),
];
/// No phase on so small a stage takes this many steps.
const MAX_STEPS: usize = 200;

pub(crate) struct Demonstration {
    pub level: Arc<Level>,
    pub before: Battlefield,
    pub after: Battlefield,
    pub outcomes: Vec<Outcome>,
    /// The skills that could be shown.
    pub skills: Vec<Id<Skill>>,
    /// The skill that was used, unless there was none or nothing to aim it at.
    pub used: Option<Id<Skill>>,
}

impl Demonstration {
    /// Plays the asset that `document` last held without errors. It uses the skill `wanted` if it has that one.
    pub fn of(document: &Document, wanted: Option<&Id<Skill>>) -> Option<Self> {
        let content = &document.content;
        let source = Source {
            name: "stage.level.ron".into(),
            text: stage_for(document.kind, document.tree().root.word_at("id"), content)?.text,
        };
        let level = Arc::new(Level::read(&source, content, &mut Diagnostics::default())?);
        let loaded =
            LoadedScenario::new(content.clone(), Scenario::Level(level.clone()), "".as_ref());
        let mut session = HeadlessSession::idle();
        campaign::start(session.world_mut(), &loaded, 1);
        until_the_partys_turn(&mut session, None);

        let before = session.field()?.clone();
        let hero = before.heroes().next()?;
        let skills = hero.known_skills(content).to_vec();
        let skill = wanted.filter(|id| skills.contains(id)).or(skills.first());
        let order = skill.and_then(|skill| {
            let orders = before.grid.cells().map(|aim| BattleOrder::UseSkill {
                unit: hero.id,
                skill: skill.clone(),
                aim,
            });
            let tried = orders
                .filter_map(|order| Some((preview(&before, content, &order).ok()?.1.len(), order)));
            // The aim at which most happens shows the skill best.
            tried
                .max_by_key(|&(outcomes, _)| outcomes)
                .map(|(_, order)| order)
        });
        let used = skill.filter(|_| order.is_some()).cloned();
        let rounds = 1 + used
            .as_ref()
            .map_or(1, |id| content.skills[id].delay.min(3));
        let orders = order
            .into_iter()
            .chain((0..rounds).map(|_| BattleOrder::EndTurn));
        let outcomes = orders
            .flat_map(|order| until_the_partys_turn(&mut session, Some(order)))
            .collect();
        Some(Self {
            level,
            after: session.field()?.clone(),
            before,
            outcomes,
            skills,
            used,
        })
    }
}

fn until_the_partys_turn(
    session: &mut HeadlessSession,
    order: Option<BattleOrder>,
) -> Vec<Outcome> {
    let mut outcomes = session.step(order.map(Order::Battle));
    for _ in 0..MAX_STEPS {
        if session
            .field()
            .is_none_or(|field| matches!(field.phase, Phase::Party | Phase::Over(_)))
        {
            break;
        }
        outcomes.extend(session.step(None));
    }
    outcomes
}

/// Returns the stage's level with the asset on it.
fn stage_for(kind: DocumentKind, id: &str, content: &Content) -> Option<RonTree> {
    let (mut stage, name) = (
        RonTree::new(include_str!("stage.level.ron").into()),
        quoted(id),
    );
    let attacker = format!("enemies.{}", stage.items("enemies").len() - 1);
    let skill = match kind {
        DocumentKind::Unit => {
            let unit = content.units.get(&id.into())?;
            // A large unit can only be an enemy, and so acts by its own brain.
            match unit.size {
                1 => stage.set("party.0.kind", &name),
                _ => {
                    _ = stage.push(
                        "enemies",
                        &format!("(kind: {name}, at: (7, 2), alert: true)"),
                    )
                }
            }
            stage.remove(&attacker);
            None
        }
        DocumentKind::Skill => {
            stage.remove(&attacker);
            Some(&content.skills.get(&id.into())?.id)
        }
        DocumentKind::Status => {
            content.statuses.get(&id.into())?;
            stage.push(
                "triggers.0.deeds",
                &format!(r#"Status(unit: "marked", id: {name}, rounds: 3)"#),
            );
            None
        }
        DocumentKind::Feat => {
            stage.push("party.0.feats", &name);
            content.feats.get(&id.into())?.skill.as_ref()
        }
        DocumentKind::Relic => {
            stage.push("party.0.relics", &name);
            content.relics.get(&id.into())?.skill.as_ref()
        }
        DocumentKind::Level | DocumentKind::World | DocumentKind::Particles => return None,
    };
    if let Some(skill) = skill {
        let users = content
            .units
            .iter()
            .filter(|kind| kind.size == 1 && kind.may_learn(skill));
        if let Some(user) = users.min_by_key(|kind| kind.likely_side() != Side::Party) {
            stage.set("party.0.kind", &quoted(user.id.as_str()));
        }
        stage.push("party.0.skills", &quoted(skill.as_str()));
    }
    Some(stage)
}
