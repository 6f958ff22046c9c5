//! A level's dialogue as a graph, laid out in columns by how far into a talk each line comes.

use std::collections::VecDeque;

use super::RonTree;
use super::schema::is_same_id;

#[derive(Debug, PartialEq)]
pub(crate) struct DialogueNode {
    /// The line's index in `dialogue`.
    pub line: usize,
    pub exits: Vec<DialogueExit>,
}

/// A choice, or what follows a line that has none.
#[derive(Debug, PartialEq)]
pub(crate) struct DialogueExit {
    /// The path of its `next`, which may be left out.
    pub next: String,
    pub choice: Option<String>,
    /// The lines that it leads to. Several can share an id, and differ in their conditions.
    pub to: Vec<usize>,
}

impl RonTree {
    /// Returns each talk as its columns of lines. A talk begins at a line that no other leads to.
    pub fn dialogue_graph(&self) -> Vec<Vec<Vec<DialogueNode>>> {
        let ids = self.ids_in("dialogue");
        let mut nodes: Vec<_> = (0..ids.len())
            .map(|line| Some(self.dialogue_node(line, &ids)))
            .collect();
        let exits = nodes.iter().flatten().flat_map(|node| &node.exits);
        let led_to = Vec::from_iter(exits.flat_map(|exit| exit.to.clone()));
        let mut starts = Vec::from_iter(0..ids.len());
        starts.sort_by_key(|line| led_to.contains(line));

        let mut talks = Vec::new();
        for start in starts {
            let alike = (0..ids.len()).filter(|&line| is_same_id(&ids[line], &ids[start]));
            let mut open = VecDeque::from_iter(alike.map(|line| (line, 0)));
            let mut columns: Vec<Vec<DialogueNode>> = Vec::new();
            while let Some((line, column)) = open.pop_front() {
                let Some(node) = nodes[line].take() else {
                    continue;
                };
                open.extend(
                    node.exits
                        .iter()
                        .flat_map(|exit| &exit.to)
                        .map(|&next| (next, column + 1)),
                );
                columns.resize_with(columns.len().max(column + 1), Vec::new);
                columns[column].push(node);
            }
            talks.extend((!columns.is_empty()).then_some(columns));
        }
        talks
    }

    fn dialogue_node(&self, line: usize, ids: &[String]) -> DialogueNode {
        let exit = |holder: String, choice: Option<String>| {
            let next = format!("{holder}.next");
            let id = self.get(&next).filter(|it| !it.is_none());
            let to = (0..ids.len()).filter(|&i| id.is_some_and(|id| is_same_id(&id.word, &ids[i])));
            DialogueExit {
                to: to.collect(),
                next,
                choice,
            }
        };
        let path = format!("dialogue.{line}");
        let choices = self.items(&format!("{path}.choices")).iter();
        let mut exits = Vec::from_iter(choices.map(|it| {
            exit(
                format!("{path}.choices.{}", it.key),
                Some(it.word_at("text").into()),
            )
        }));
        if exits.is_empty() || self.get(&format!("{path}.next")).is_some() {
            exits.push(exit(path, None));
        }
        DialogueNode { line, exits }
    }
}
