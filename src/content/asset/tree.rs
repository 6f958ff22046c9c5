//! A behaviour tree. It only chooses an [`Intent`], and remembers nothing.

use serde::Deserialize;

use super::Definition;
use crate::content::read::{Report, Version};
use crate::content::{Content, Id, limits};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tree {
    #[serde(default, rename = "version")]
    _version: Version,
    pub id: Id,
    pub root: Node,
}

#[derive(Debug, Deserialize)]
pub(crate) enum Node {
    /// The first child that does not fail.
    Select(Vec<Node>),
    /// Each child in turn, until one fails or chooses.
    Sequence(Vec<Node>),
    If(Condition),
    Unless(Condition),
    Do(Intent),
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub(crate) enum Condition {
    /// It stands in the slot that it holds.
    InSlot,
    HasSlot,
    /// It carries a banner, and has followers enough to fill the slots.
    Screened,
    /// Nobody in its pack has a way to any hero.
    CutOff,
    /// It has a skill other than melee that it could use on a hero now.
    CanShoot,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Intent {
    /// Use its first ready melee skill on the hero whose slot it holds.
    Attack,
    /// Use another skill on the nearest hero that it can. Only so many of a pack do in a round.
    Shoot {
        most_in_pack: u32,
    },
    GoToSlot,
    /// Walk towards the party, or wait where there is no free cell nearer to it.
    ComeCloser,
    /// Come as close as it can while staying this many steps from the party.
    KeepBack {
        cells: u32,
    },
    #[default]
    Wait,
}

impl Definition for Tree {
    const NOUN: &str = "tree";

    fn id(&self) -> &Id {
        &self.id
    }

    fn validate(&self, _: &Content, report: &mut Report) {
        validate(&self.root, "root", report);
    }
}

fn validate(node: &Node, path: &str, report: &mut Report) {
    match node {
        Node::Select(children) | Node::Sequence(children) => {
            for (i, child) in children.iter().enumerate() {
                validate(child, &format!("{path}.0.{i}"), report);
            }
        }
        Node::Do(Intent::KeepBack { cells }) => {
            report.within(format!("{path}.0.cells"), *cells, 1..=limits::REACH);
        }
        Node::If(_) | Node::Unless(_) | Node::Do(_) => {}
    }
}
