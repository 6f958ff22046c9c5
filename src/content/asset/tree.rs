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
    /// Another tree, as if it were written here.
    Run(Id),
}

impl Node {
    pub fn children<'a>(&'a self, content: &'a Content) -> &'a [Self] {
        match self {
            Self::Select(children) | Self::Sequence(children) => children,
            Self::Run(tree) => content
                .trees
                .get(tree)
                .map_or(&[], |tree| std::slice::from_ref(&tree.root)),
            Self::If(_) | Self::Unless(_) | Self::Do(_) => &[],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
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
    /// It could use this skill on a foe now.
    CanUse(Id),
    /// It has a skill that is worth using from where it stands.
    CanFight,
    /// A hero is within this many cells, and it could step farther off now.
    CanBackAway(u32),
    /// Its pack has fewer members than this.
    PackUnder(u32),
    Leads,
    /// A foe has marked its cell.
    OnMark,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Intent {
    /// Use its first ready melee skill on the hero whose slot it holds.
    Attack,
    /// Use another skill on the nearest hero that it can. Only so many of a pack do in a round.
    Shoot {
        most_in_pack: u32,
    },
    /// Use this skill on its target, which for a tree is the nearest foe that it can.
    Use(Id),
    /// Use the skill that does the most from where it stands.
    Fight,
    GoToSlot,
    /// Walk towards the party, and round the crowd that is there already.
    ComeCloser,
    /// Keep its place in the crowd, until a much better one opens or the one ahead does.
    MoveUp,
    /// Come as close as it can while staying this many steps from the party.
    KeepBack {
        cells: u32,
    },
    /// Get a hero in sight within this many cells, from as far off as it can.
    KeepInSight {
        cells: u32,
    },
    /// Walk to its goal: where its pack last saw a hero, its patrol's next stop, or a player's click.
    Walk,
    /// Keep just behind its leader.
    Trail,
    /// A hero's: walk up to a foe within this many cells of its leader, and else trail.
    Guard {
        cells: u32,
    },
    /// A hero's: step off marked cells.
    Dodge,
    #[default]
    Wait,
}

impl Definition for Tree {
    const NOUN: &str = "tree";

    fn id(&self) -> &Id {
        &self.id
    }

    fn validate(&self, content: &Content, report: &mut Report) {
        validate(&self.root, "root", content, report);
    }
}

fn validate(node: &Node, path: &str, content: &Content, report: &mut Report) {
    use Condition::*;
    use Intent::*;

    match node {
        Node::Select(children) | Node::Sequence(children) => {
            for (i, child) in children.iter().enumerate() {
                validate(child, &format!("{path}.0.{i}"), content, report);
            }
        }
        Node::Do(KeepBack { cells } | KeepInSight { cells } | Guard { cells })
        | Node::If(CanBackAway(cells))
        | Node::Unless(CanBackAway(cells)) => {
            report.within(format!("{path}.0.cells"), *cells, 1..=limits::REACH);
        }
        Node::If(CanUse(skill)) | Node::Unless(CanUse(skill)) | Node::Do(Use(skill)) => {
            content.skills.resolve(skill, format!("{path}.0.0"), report);
        }
        Node::Run(tree) => {
            content.trees.resolve(tree, format!("{path}.0"), report);
        }
        Node::If(_) | Node::Unless(_) | Node::Do(_) => {}
    }
}
