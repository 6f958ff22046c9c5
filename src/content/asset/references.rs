//! Checks that need all the assets together: skills and trees that refer back to themselves.

use std::collections::BTreeMap;
use std::iter::once;

use super::TreeNode;
use crate::content::cycles::find_cycles;
use crate::content::read::{Diagnostics, Report};
use crate::content::{BehaviourTree, Content, Id, limits};

/// Reports a skill that summons a unit with the same skill, which would fill the map.
pub(crate) fn check_summon_cycles(content: &Content, diagnostics: &mut Diagnostics) {
    let (mut summons, mut references) = (Vec::new(), Vec::new());
    for skill in content.skills.iter() {
        let events = skill.sequence.iter().enumerate();
        for (i, event) in events.flat_map(|(i, event)| {
            once(event)
                .chain(event.inner_events())
                .map(move |event| (i, event))
        }) {
            if let Some(kind) = event.summoned_kind()
                && let Some(kind) = content.units.get(kind)
            {
                summons.push((&skill.id, i, kind));
                references.extend(kind.all_skills().map(|known| (&skill.id, known)));
            }
        }
    }
    let cycles = find_cycles(references);
    for (id, i, kind) in summons {
        if let Some(way) = cycles.get(id)
            && kind.all_skills().any(|known| cycles.contains_key(known))
        {
            let mut report = Report::default();
            let message = format!(
                "the skill `{id}` refers to itself{way}: it summons `{}`, which summons in its turn without end",
                kind.id
            );
            report.error(format!("sequence.{i}.kind"), message);
            report.finish(content.skills.source(id), diagnostics);
        }
    }
}

pub(crate) fn check_subtrees(content: &Content, diagnostics: &mut Diagnostics) {
    let mut runs = BTreeMap::new();
    for tree in content.trees.iter() {
        collect_subtrees(&tree.root, "root".into(), runs.entry(&tree.id).or_default());
    }
    let references = runs
        .iter()
        .flat_map(|(&id, runs): (_, &Vec<_>)| runs.iter().map(move |&(run, _)| (id, run)));
    let cycles = find_cycles(references);
    for (id, runs) in runs.iter().filter(|(_, runs)| !runs.is_empty()) {
        let mut report = Report::default();
        if let Some(way) = cycles.get(id) {
            for (_, path) in runs.iter().filter(|(run, _)| cycles.contains_key(run)) {
                report.error(path, format!("the tree `{id}` refers to itself{way}"));
            }
        } else if cycles.is_empty() && !is_within_limits(&content.trees[id].root, content) {
            let (nodes, depth) = (limits::TREE_NODES, limits::NESTING);
            report.error("root", format!("with the trees that it runs, this is past the limit of {nodes} nodes, {depth} deep"));
        }
        report.finish(content.trees.source(id), diagnostics);
    }
}

fn collect_subtrees<'a>(
    node: &'a TreeNode,
    path: String,
    runs: &mut Vec<(&'a Id<BehaviourTree>, String)>,
) {
    match node {
        TreeNode::Run(tree) => runs.push((tree, path)),
        TreeNode::Select(children) | TreeNode::Sequence(children) => {
            for (i, child) in children.iter().enumerate() {
                collect_subtrees(child, format!("{path}.0.{i}"), runs);
            }
        }
        TreeNode::If(_) | TreeNode::Unless(_) | TreeNode::Do(_) => {}
    }
}

fn is_within_limits(root: &TreeNode, content: &Content) -> bool {
    let mut open = vec![(root, 1)];
    for _ in 0..=limits::TREE_NODES {
        match open.pop() {
            None => return true,
            Some((_, depth)) if depth > limits::NESTING => break,
            Some((node, depth)) => open.extend(
                node.children(content)
                    .iter()
                    .map(|child| (child, depth + 1)),
            ),
        }
    }
    false
}
