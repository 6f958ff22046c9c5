//! Runs each enemy's behaviour tree, which leaves an intent in its mind.

use bevy::prelude::*;

use super::Mind;
use super::actor::shot;
use super::approach::Approach;
use super::slots::{Screened, Slot};
use crate::content::{Condition, Intent, Node, Rulebook};
use crate::tactics::{Battlefield, UnitId};

#[derive(Debug, PartialEq)]
enum Tick {
    Failed,
    Passed,
    Chose(Intent),
}

pub(super) fn decide(
    field: Res<Battlefield>,
    content: Res<Rulebook>,
    screened: Res<Screened>,
    approach: Res<Approach>,
    mut minds: Query<(&UnitId, &mut Mind, Option<&Slot>)>,
) {
    for (&id, mut mind, slot) in &mut minds {
        let unit = &field[id];
        let brain = content.units[&unit.kind]
            .brain
            .as_ref()
            .expect("only enemies have minds");
        let tree = &content.trees[if unit.alert {
            &brain.engaged
        } else {
            &brain.dormant
        }];
        let holds = |condition| match condition {
            Condition::InSlot => slot.is_some_and(|slot| slot.cell == unit.cell()),
            Condition::HasSlot => slot.is_some(),
            Condition::Screened => screened.contains(&id),
            Condition::CutOff => approach.is_cut_off(unit),
            Condition::CanShoot => shot(&field, &content, unit).is_some(),
        };
        mind.intent = match run(&tree.root, &holds) {
            Tick::Chose(intent) => intent,
            Tick::Failed | Tick::Passed => Intent::Wait,
        };
    }
}

fn run(node: &Node, holds: &impl Fn(Condition) -> bool) -> Tick {
    let first_that_is_not = |children: &[Node], usual: Tick| {
        let unusual = children
            .iter()
            .map(|child| run(child, holds))
            .find(|tick| *tick != usual);
        unusual.unwrap_or(usual)
    };
    match node {
        Node::Select(children) => first_that_is_not(children, Tick::Failed),
        Node::Sequence(children) => first_that_is_not(children, Tick::Passed),
        Node::If(condition) if holds(*condition) => Tick::Passed,
        Node::Unless(condition) if !holds(*condition) => Tick::Passed,
        Node::If(_) | Node::Unless(_) => Tick::Failed,
        Node::Do(intent) => Tick::Chose(*intent),
    }
}
