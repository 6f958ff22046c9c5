//! What only all the assets together can show: skills and trees that lead back to themselves.

use std::collections::BTreeMap;

use super::{ActionEvent, Node};
use crate::content::cycles::loops;
use crate::content::read::{Diagnostics, Report};
use crate::content::{Content, Id, limits};

/// A skill that summons someone who knows it would fill the map.
pub(crate) fn check_summonings(content: &Content, diagnostics: &mut Diagnostics) {
    let (mut summonings, mut references) = (Vec::new(), Vec::new());
    for skill in content.skills.iter() {
        for (i, event) in skill.sequence.iter().enumerate() {
            if let ActionEvent::Summon { kind, .. } = event
                && let Some(kind) = content.units.get(kind)
            {
                summonings.push((&skill.id, i, kind));
                references.extend(kind.skills.iter().map(|known| (&skill.id, known)));
            }
        }
    }
    let loops = loops(references);
    for (id, i, kind) in summonings {
        if let Some(way) = loops.get(id)
            && kind.skills.iter().any(|known| loops.contains_key(known))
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
        gather_runs(&tree.root, "root".into(), runs.entry(&tree.id).or_default());
    }
    let references = runs
        .iter()
        .flat_map(|(&id, runs): (_, &Vec<_>)| runs.iter().map(move |&(run, _)| (id, run)));
    let loops = loops(references);
    for (id, runs) in runs.iter().filter(|(_, runs)| !runs.is_empty()) {
        let mut report = Report::default();
        if let Some(way) = loops.get(id) {
            for (_, path) in runs.iter().filter(|(run, _)| loops.contains_key(run)) {
                report.error(path, format!("the tree `{id}` refers to itself{way}"));
            }
        } else if loops.is_empty() && !fits(&content.trees[id].root, content) {
            let (nodes, depth) = (limits::TREE_NODES, limits::NESTING);
            report.error("root", format!("with the trees that it runs, this is past the limit of {nodes} nodes, {depth} deep"));
        }
        report.finish(content.trees.source(id), diagnostics);
    }
}

fn gather_runs<'a>(node: &'a Node, path: String, runs: &mut Vec<(&'a Id, String)>) {
    match node {
        Node::Run(tree) => runs.push((tree, path)),
        Node::Select(children) | Node::Sequence(children) => {
            for (i, child) in children.iter().enumerate() {
                gather_runs(child, format!("{path}.0.{i}"), runs);
            }
        }
        Node::If(_) | Node::Unless(_) | Node::Do(_) => {}
    }
}

fn fits(root: &Node, content: &Content) -> bool {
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
