//! A behaviour tree. It only chooses an [`Intent`], and remembers nothing.

use serde::Deserialize;

use super::{AssetRole, Definition};
use crate::content::read::{Report, Version};
use crate::content::{Content, Flag, Id, Skill, limits};

#[derive(Debug, Deserialize)]
#[serde(rename = "Tree", deny_unknown_fields)]
pub(crate) struct BehaviourTree {
    #[serde(default, rename = "version")]
    _version: Version,
    pub id: Id<Self>,
    pub root: TreeNode,
}

#[derive(Debug, Deserialize)]
pub(crate) enum TreeNode {
    /// Runs children in order until one does not fail.
    Select(Vec<TreeNode>),
    /// Runs children in order until one fails or chooses an intent.
    Sequence(Vec<TreeNode>),
    If(Condition),
    Unless(Condition),
    Do(Intent),
    /// Runs another tree, as if it were written here.
    Run(Id<BehaviourTree>),
}

impl TreeNode {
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
#[serde(deny_unknown_fields)]
pub(crate) enum Condition {
    /// The unit stands in the slot that it holds.
    InSlot,
    HasSlot,
    /// The unit carries a banner, and has enough followers to fill the slots.
    Screened,
    /// Nobody in the unit's pack has a path to any hero.
    CutOff,
    /// The unit has a skill other than melee that it could use on a hero now.
    CanShoot,
    /// The unit could use this skill now: on a foe, or on a friend who would gain by it.
    CanUse(Id<Skill>),
    /// The unit has a skill that is worth using from where it stands.
    CanFight,
    /// A hero is within this many cells, and the unit could step farther off now.
    CanBackAway(u32),
    /// The unit's pack has fewer members than this.
    PackUnder(u32),
    Leads,
    /// A foe has telegraphed an attack on the unit's cell.
    OnMark,
    /// This flag holds, as in a `when`.
    Flag(Id<Flag>),
    /// The unit has less than this percentage of its health.
    HealthBelow(u32),
    /// Another unit of its side is `within` this many cells, with less than `percent` of its health.
    FriendBelow {
        percent: u32,
        within: u32,
    },
    /// The party is so far away that the unit knows the way only roughly.
    FarOff,
    /// The unit stands on a cell from which a hero or an ally can be struck, whether or not it holds that slot.
    InReach,
    /// A friend that waits, or that stands in a slot, is on a step of the unit's way to the party.
    QueueAhead,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Intent {
    /// Use the first ready melee skill on the hero whose slot the unit holds.
    Attack,
    /// Use a skill other than melee on the nearest hero in range. At most `most_in_pack` members of
    /// a pack do so in a round.
    Shoot {
        most_in_pack: u32,
    },
    /// Use this skill on the unit's target. For a tree, that is the nearest foe in range or, with a
    /// skill for friends, the friend who needs it most.
    Use(Id<Skill>),
    /// Use the skill that does the most from where the unit stands.
    Fight,
    GoToSlot,
    /// Walk towards the party, and round the crowd that is there already.
    ComeCloser,
    /// Keep a place in the crowd, until a much better cell opens or the one ahead does.
    MoveUp,
    /// Come as close as possible while staying this many steps from the party.
    KeepBack {
        cells: u32,
    },
    /// Get a hero in sight within this many cells, from as far off as possible.
    KeepInSight {
        cells: u32,
    },
    /// Walk to the unit's goal: where its pack last saw a hero, its patrol's next stop, or a
    /// player's click.
    Walk,
    /// Keep just behind the leader.
    Trail,
    /// For heroes: walk up to a foe within this many cells of the leader, or else follow the
    /// leader.
    Guard {
        cells: u32,
    },
    /// For heroes: step off telegraphed cells.
    Dodge,
    #[default]
    Wait,
}

impl Definition for BehaviourTree {
    const NOUN: &str = "tree";
    const ROLE: AssetRole = AssetRole::Rules;

    fn id(&self) -> &Id<Self> {
        &self.id
    }

    fn validate(&self, content: &Content, report: &mut Report) {
        validate(&self.root, "root", content, report);
    }
}

fn validate(node: &TreeNode, path: &str, content: &Content, report: &mut Report) {
    use Condition::{CanBackAway, CanUse, FriendBelow, HealthBelow};
    use Intent::*;

    match node {
        TreeNode::Select(children) | TreeNode::Sequence(children) => {
            for (i, child) in children.iter().enumerate() {
                validate(child, &format!("{path}.0.{i}"), content, report);
            }
        }
        TreeNode::Do(KeepBack { cells } | KeepInSight { cells } | Guard { cells })
        | TreeNode::If(CanBackAway(cells))
        | TreeNode::Unless(CanBackAway(cells)) => {
            report.within(format!("{path}.0.cells"), *cells, 1..=limits::REACH);
        }
        TreeNode::If(CanUse(skill))
        | TreeNode::Unless(CanUse(skill))
        | TreeNode::Do(Use(skill)) => {
            content.skills.resolve(skill, format!("{path}.0.0"), report);
        }
        TreeNode::If(HealthBelow(percent)) | TreeNode::Unless(HealthBelow(percent)) => {
            report.within(format!("{path}.0.percent"), *percent, 1..=100);
        }
        TreeNode::If(FriendBelow { percent, within })
        | TreeNode::Unless(FriendBelow { percent, within }) => {
            report.within(format!("{path}.0.percent"), *percent, 1..=100);
            report.within(format!("{path}.0.within"), *within, 1..=limits::REACH);
        }
        TreeNode::Run(tree) => {
            content.trees.resolve(tree, format!("{path}.0"), report);
        }
        TreeNode::If(_) | TreeNode::Unless(_) | TreeNode::Do(_) => {}
    }
}
