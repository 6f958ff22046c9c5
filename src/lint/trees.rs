//! Nodes of behaviour trees that can never act: no run reaches them, or no unit that runs them could
//! do what they ask.

use std::collections::{BTreeMap, BTreeSet};

use crate::content::{
    ActionEvent, Affects, BehaviourTree, Condition, Content, Diagnostics, Flag, Id, Intent,
    LoadedScenario, Report, Side, Skill, TreeNode, UnitKind,
};

/// A kind of unit, on the side that it runs a tree for.
type Runner<'a> = (&'a UnitKind, Side);

/// Returns the kinds that the levels of a scenario have as allies.
pub(crate) fn allied_kinds(loaded: &LoadedScenario) -> Vec<Id<UnitKind>> {
    let levels = loaded.levels().into_iter();
    levels
        .flat_map(|level| &level.origin.file.allies)
        .map(|ally| ally.kind.clone())
        .collect()
}

/// Checks every tree. `allies` are the kinds that some level has as allies. Trees are shared, so a
/// node counts as useful if any kind that runs it can act on it.
pub(crate) fn check_trees(
    content: &Content,
    allies: &BTreeSet<Id<UnitKind>>,
    diagnostics: &mut Diagnostics,
) {
    let placed: BTreeSet<_> = content
        .skills
        .iter()
        .flat_map(Skill::events)
        .filter(|event| matches!(event, ActionEvent::Place { .. }))
        .filter_map(ActionEvent::summoned_kind)
        .collect();
    let mut runners = BTreeMap::<_, Vec<Runner>>::new();
    for kind in content
        .units
        .iter()
        .filter(|kind| kind.likely_side() == kind.default_side() || allies.contains(&kind.id))
    {
        let is_an_ally = allies.contains(&kind.id) || placed.contains(&kind.id);
        let sides = [kind.default_side()]
            .into_iter()
            .chain(is_an_ally.then_some(Side::Ally));
        let trees = trees_of(kind, content);
        for side in sides.clone() {
            trees
                .iter()
                .for_each(|&tree| runners.entry(tree).or_default().push((kind, side)));
        }
        let mut intents = trees
            .iter()
            .flat_map(|tree| nodes_of(&content.trees[tree].root));
        let uses_a_skill = intents.any(|(_, node)| {
            matches!(node, TreeNode::Do(intent) if is_a_skill_use(intent))
                && sides
                    .clone()
                    .any(|side| why_idle(node, (kind, side), content).is_none())
        });
        if kind.brain.is_some() && !kind.skills.is_empty() && !uses_a_skill {
            let mut report = Report::default();
            report.warning(
                "skills",
                "no node in this kind's trees can ever use one of its skills",
            );
            report.finish(content.units.source(&kind.id), diagnostics);
        }
    }
    for tree in content.trees.iter() {
        let (runners, mut report) = (
            runners.get(&tree.id).map_or(&[][..], Vec::as_slice),
            Report::default(),
        );
        for (path, node) in nodes_of(&tree.root) {
            let reasons: Option<Vec<_>> = runners
                .iter()
                .map(|&runner| why_idle(node, runner, content))
                .collect();
            if let Some(reason) = reasons.and_then(|reasons| reasons.into_iter().next()) {
                report.warning(&path, format!("this node can never act: {reason}"));
            }
            if let Some(i) = first_unreached_child(node, content) {
                report.warning(
                    format!("{path}.0.{i}"),
                    "this node can never act: the one before it always decides",
                );
            }
        }
        report.finish(content.trees.source(&tree.id), diagnostics);
    }
}

/// Returns the flags that a kind's trees test.
pub(super) fn flags_tested<'a>(kind: &'a UnitKind, content: &'a Content) -> BTreeSet<&'a Id<Flag>> {
    let nodes = trees_of(kind, content)
        .into_iter()
        .flat_map(|tree| nodes_of(&content.trees[tree].root));
    let flag = |(_, node): (_, &'a TreeNode)| match node {
        TreeNode::If(Condition::Flag(flag)) | TreeNode::Unless(Condition::Flag(flag)) => Some(flag),
        _ => None,
    };
    nodes.filter_map(flag).collect()
}

/// Returns the trees that a kind names, and those that they run.
fn trees_of<'a>(kind: &'a UnitKind, content: &'a Content) -> BTreeSet<&'a Id<BehaviourTree>> {
    let mut open: Vec<_> = kind
        .brain
        .as_ref()
        .map_or(vec![&kind.following], |brain| brain.trees().collect());
    let mut trees = BTreeSet::new();
    while let Some(tree) = open.pop() {
        if trees.insert(tree) {
            let nodes = nodes_of(&content.trees[tree].root).into_iter();
            open.extend(nodes.filter_map(|(_, node)| {
                if let TreeNode::Run(other) = node {
                    Some(other)
                } else {
                    None
                }
            }));
        }
    }
    trees
}

/// Returns the nodes of one file, each with its field path.
fn nodes_of(root: &TreeNode) -> Vec<(String, &TreeNode)> {
    let (mut nodes, mut next) = (vec![("root".to_owned(), root)], 0);
    while let Some((path, node)) = nodes.get(next).cloned() {
        if let TreeNode::Select(children) | TreeNode::Sequence(children) = node {
            nodes.extend(
                children
                    .iter()
                    .enumerate()
                    .map(|(i, child)| (format!("{path}.0.{i}"), child)),
            );
        }
        next += 1;
    }
    nodes
}

fn is_a_skill_use(intent: &Intent) -> bool {
    matches!(
        intent,
        Intent::Attack | Intent::Shoot { .. } | Intent::Use(_) | Intent::Fight
    )
}

/// Explains why a node can never act for a kind on a side, or returns `None` if it can.
fn why_idle(node: &TreeNode, (kind, side): Runner, content: &Content) -> Option<String> {
    let (name, skills) = (&kind.id, || {
        kind.skills.iter().map(|skill| &content.skills[skill])
    });
    let is_melee = |skill: &Skill| skill.melee_reach().is_some();
    let can_be_shot = |skill: &Skill| {
        !is_melee(skill) && (skill.affects != Affects::Friends || !skill.targeting.needs_aim())
    };
    let TreeNode::Do(intent) = node else {
        return None;
    };
    Some(match (intent, side) {
        // A level can give a hero any skill.
        (
            Intent::Use(_)
            | Intent::Fight
            | Intent::Guard { .. }
            | Intent::Dodge
            | Intent::Trail
            | Intent::Wait,
            Side::Party,
        ) => return None,
        (_, Side::Party) => {
            "a hero who follows does only `Use`, `Fight`, `Guard`, `Dodge`, `Trail` and `Wait`"
                .into()
        }
        (Intent::Use(skill), _) if !kind.skills.contains(skill) => {
            format!("`{name}` does not know `{skill}`")
        }
        (Intent::Use(skill), Side::Enemy)
            if is_melee(&content.skills[skill])
                && content.skills[skill].affects != Affects::Friends =>
        {
            format!("an enemy uses a melee skill such as `{skill}` only by `Attack`")
        }
        (Intent::Attack | Intent::GoToSlot, Side::Enemy) if kind.size > 1 => {
            format!("`{name}` is large, and so takes no slot")
        }
        (Intent::Attack, _) | (Intent::GoToSlot, Side::Enemy) if !skills().any(is_melee) => {
            format!("`{name}` has no melee skill")
        }
        (Intent::Shoot { most_in_pack: 0 }, Side::Enemy) => "`most_in_pack` is 0".into(),
        (Intent::Shoot { .. }, _) if !skills().any(can_be_shot) => {
            format!("`{name}` has no skill to shoot with; one for friends needs `Use`")
        }
        (Intent::Fight | Intent::Guard { .. } | Intent::Dodge, Side::Enemy) => {
            "it is only for heroes and allies".into()
        }
        _ => return None,
    })
}

/// Returns the index of the first child that no run gets to.
fn first_unreached_child(node: &TreeNode, content: &Content) -> Option<usize> {
    let (TreeNode::Select(children) | TreeNode::Sequence(children)) = node else {
        return None;
    };
    let is_select = matches!(node, TreeNode::Select(_));
    let last = children
        .iter()
        .position(|child| !may_give(child, !is_select, content))?;
    // A `Wait` that is never reached does no harm, and trees often end in one.
    (last + 1..children.len()).find(|&next| !matches!(children[next], TreeNode::Do(Intent::Wait)))
}

/// Whether a node may end without choosing an intent: by passing if `passes`, or else by failing.
fn may_give(node: &TreeNode, passes: bool, content: &Content) -> bool {
    let children = node.children(content);
    let goes_on = matches!(node, TreeNode::Sequence(_));
    match node {
        TreeNode::Do(_) => false,
        TreeNode::If(_) | TreeNode::Unless(_) => true,
        TreeNode::Run(_) => children.iter().any(|root| may_give(root, passes, content)),
        _ if passes == goes_on => children
            .iter()
            .all(|child| may_give(child, passes, content)),
        _ => children
            .iter()
            .any(|child| may_give(child, passes, content)),
    }
}
