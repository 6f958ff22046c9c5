//! Runs a behaviour tree. A tree remembers nothing, and only chooses an intent.

use crate::content::{Condition, Content, Intent, TreeNode};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NodeResult<'a> {
    Failed,
    Passed,
    Chose(&'a Intent),
}

/// Runs a tree. Returns the intent, and the answers that led to it: see
/// [`Mind::answers`](super::Mind::answers).
pub(super) fn run(
    root: &TreeNode,
    content: &Content,
    holds: impl Fn(&Condition) -> bool,
) -> (Intent, u64) {
    let (mut answers, mut bit) = (0, 1_u64);
    let mut ask = |condition: &Condition| {
        let answer = holds(condition);
        answers |= if answer { bit } else { 0 };
        bit <<= 1;
        answer
    };
    match visit(root, content, &mut ask, &mut |_, _| {}) {
        NodeResult::Chose(intent) => (intent.clone(), answers),
        NodeResult::Failed | NodeResult::Passed => (Intent::Wait, answers),
    }
}

/// Replays a run for the debug panel. Returns every node from the top down, with its depth and, if
/// the run reached it, its result.
pub(crate) fn retrace<'a>(
    root: &'a TreeNode,
    content: &'a Content,
    mut answers: u64,
) -> Vec<(usize, &'a TreeNode, Option<NodeResult<'a>>)> {
    let mut visited = Vec::new();
    let mut recall = |_: &Condition| {
        let answer = answers & 1 == 1;
        answers >>= 1;
        answer
    };
    visit(root, content, &mut recall, &mut |node, result| {
        visited.push((node, result))
    });

    let (mut rows, mut open) = (Vec::new(), vec![(0, root)]);
    while let Some((depth, node)) = open.pop() {
        let visit = visited.iter().find(|(other, _)| std::ptr::eq(*other, node));
        rows.push((depth, node, visit.map(|&(_, result)| result)));
        open.extend(
            node.children(content)
                .iter()
                .rev()
                .map(|child| (depth + 1, child)),
        );
    }
    rows
}

fn visit<'a>(
    node: &'a TreeNode,
    content: &'a Content,
    holds: &mut impl FnMut(&Condition) -> bool,
    note: &mut impl FnMut(&'a TreeNode, NodeResult<'a>),
) -> NodeResult<'a> {
    let passed_if = |passed| {
        if passed {
            NodeResult::Passed
        } else {
            NodeResult::Failed
        }
    };
    let result = match node {
        TreeNode::Select(children) | TreeNode::Sequence(children) => {
            let usual = passed_if(matches!(node, TreeNode::Sequence(_)));
            let mut results = children
                .iter()
                .map(|child| visit(child, content, holds, note));
            results.find(|&result| result != usual).unwrap_or(usual)
        }
        TreeNode::If(condition) => passed_if(holds(condition)),
        TreeNode::Unless(condition) => passed_if(!holds(condition)),
        TreeNode::Run(tree) => visit(&content.trees[tree].root, content, holds, note),
        TreeNode::Do(intent) => NodeResult::Chose(intent),
    };
    note(node, result);
    result
}
