//! Runs a behaviour tree. A tree remembers nothing, and only chooses an intent.

use crate::content::{Condition, Content, Intent, Node};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict<'a> {
    Failed,
    Passed,
    Chose(&'a Intent),
}

/// The intent, and the answers that led to it: see [`Mind::answers`](super::Mind::answers).
pub(super) fn run(
    root: &Node,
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
        Verdict::Chose(intent) => (intent.clone(), answers),
        Verdict::Failed | Verdict::Passed => (Intent::Wait, answers),
    }
}

/// Every node from the top down, with its depth and what came of it if the run got to it.
pub(crate) fn retrace<'a>(
    root: &'a Node,
    content: &'a Content,
    mut answers: u64,
) -> Vec<(usize, &'a Node, Option<Verdict<'a>>)> {
    let mut visited = Vec::new();
    let mut recall = |_: &Condition| {
        let answer = answers & 1 == 1;
        answers >>= 1;
        answer
    };
    visit(root, content, &mut recall, &mut |node, verdict| {
        visited.push((node, verdict))
    });

    let (mut rows, mut open) = (Vec::new(), vec![(0, root)]);
    while let Some((depth, node)) = open.pop() {
        let visit = visited.iter().find(|(other, _)| std::ptr::eq(*other, node));
        rows.push((depth, node, visit.map(|&(_, verdict)| verdict)));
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
    node: &'a Node,
    content: &'a Content,
    holds: &mut impl FnMut(&Condition) -> bool,
    note: &mut impl FnMut(&'a Node, Verdict<'a>),
) -> Verdict<'a> {
    let passed_if = |passed| {
        if passed {
            Verdict::Passed
        } else {
            Verdict::Failed
        }
    };
    let verdict = match node {
        Node::Select(children) | Node::Sequence(children) => {
            let usual = passed_if(matches!(node, Node::Sequence(_)));
            let mut verdicts = children
                .iter()
                .map(|child| visit(child, content, holds, note));
            verdicts.find(|&verdict| verdict != usual).unwrap_or(usual)
        }
        Node::If(condition) => passed_if(holds(condition)),
        Node::Unless(condition) => passed_if(!holds(condition)),
        Node::Run(tree) => visit(&content.trees[tree].root, content, holds, note),
        Node::Do(intent) => Verdict::Chose(intent),
    };
    note(node, verdict);
    verdict
}
