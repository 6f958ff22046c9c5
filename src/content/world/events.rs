//! Events on the road: a few lines and a choice, with no level behind them.

use serde::{Deserialize, Serialize};

use super::reader::WorldReader;
use crate::content::{Flag, Flags, Id, Model, Relic, limits};

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename = "Event", deny_unknown_fields)]
pub(crate) struct RoadEvent {
    pub id: Id<Self>,
    pub title: String,
    pub text: String,
    /// What the event's picture shows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub models: Vec<Id<Model>>,
    pub choices: Vec<EventChoice>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename = "Choice", deny_unknown_fields)]
pub(crate) struct EventChoice {
    pub text: String,
    #[serde(default, skip_serializing_if = "Flags::is_empty")]
    pub when: Flags,
    #[serde(default)]
    pub deeds: Vec<RoadAction>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum RoadAction {
    /// Gives provisions, or takes them. A choice cannot take more than the party has.
    Provisions(i32),
    Hours(f64),
    /// Heals or wounds each hero by this percentage of its full health. Nobody dies of it.
    Health(i32),
    Relic(Id<Relic>),
    Points(u32),
    Set(Id<Flag>),
    /// Halts every warband for this many hours.
    Delay(f64),
}

impl EventChoice {
    /// Returns the provisions that the choice gives, less those that it takes.
    pub fn provisions(&self) -> i32 {
        let amount = |action: &RoadAction| {
            if let RoadAction::Provisions(by) = *action {
                by
            } else {
                0
            }
        };
        self.deeds.iter().map(amount).fold(0, i32::saturating_add)
    }
}

impl WorldReader<'_, '_> {
    pub(super) fn check_events(&mut self, events: &[RoadEvent]) {
        for (i, event) in events.iter().enumerate() {
            let is_new = self.event_ids.insert(event.id.clone(), i).is_none();
            self.report.require(
                is_new,
                format!("events.{i}.id"),
                "another event has this id",
            );
            let path = format!("events.{i}.models");
            let most = format!("an event shows at most {} models", limits::EVENT_MODELS);
            self.report
                .require(event.models.len() <= limits::EVENT_MODELS, &path, &most);
            for (j, model) in event.models.iter().enumerate() {
                self.content
                    .resolve_model(model, format!("{path}.{j}"), &mut self.report);
            }
            let path = format!("events.{i}.choices");
            let most = format!("an event has at most {} choices", limits::CHOICES);
            self.report
                .require(event.choices.len() <= limits::CHOICES, &path, &most);
            let is_free = |choice: &EventChoice| choice.when.is_empty() && choice.provisions() >= 0;
            let fault = "one choice must need no flag and no provisions, or the party could be left with none";
            self.report
                .require(event.choices.iter().any(is_free), &path, fault);
            for (j, choice) in event.choices.iter().enumerate() {
                for (k, action) in choice.deeds.iter().enumerate() {
                    self.check_action(action, format!("{path}.{j}.deeds.{k}.0"));
                }
            }
        }
    }

    fn check_action(&mut self, action: &RoadAction, path: String) {
        match action {
            RoadAction::Provisions(by) | RoadAction::Health(by) => {
                _ = self.report.within(path, *by, -100..=100)
            }
            RoadAction::Hours(hours) | RoadAction::Delay(hours) => {
                _ = self.report.within(path, *hours, 0.1..=240.0)
            }
            RoadAction::Points(points) => _ = self.report.within(path, *points, 1..=limits::POINTS),
            RoadAction::Relic(relic) => {
                _ = self.content.relics.resolve(relic, path, &mut self.report)
            }
            RoadAction::Set(_) => {}
        }
    }

    /// Returns the index of an event among the world's.
    pub(super) fn event_index(&mut self, path: String, id: &Id<RoadEvent>) -> Option<usize> {
        self.report
            .look_up(path, "event", id, &self.event_ids)
            .copied()
    }
}

#[cfg(test)]
mod tests {
    use crate::content::{Diagnostics, LoadedScenario};
    use crate::testing::folder;

    #[test]
    fn an_event_may_show_up_to_four_known_models() {
        let faults_of = |models: &str| {
            let world = format!(
                r#"(start: "a", locations: [(id: "a", at: (0, 0), event: "it")],
                    events: [(id: "it", title: "It", text: "It.", models: [{models}], choices: [(text: "Go")])])"#
            );
            let (files, mut found) = (folder(&[("a.world.ron", &world)]), Diagnostics::default());
            let is_open =
                LoadedScenario::open(&files.path().join("a.world.ron"), &mut found).is_some();
            (is_open, format!("{found:?}"))
        };
        assert!(faults_of(&r#""sheep", "#.repeat(4)).0);
        let (is_open, faults) = faults_of(&r#""sheep", "#.repeat(5));
        assert!(!is_open && faults.contains("at most 4 models"), "{faults}");
        let (is_open, faults) = faults_of(r#""shep""#);
        assert!(!is_open && faults.contains("`shep`"), "{faults}");
    }
}
