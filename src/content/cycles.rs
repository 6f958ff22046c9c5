//! Definitions that refer to themselves, by however long a way.

use std::collections::BTreeMap;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::Id;

const MOST_NAMED: usize = 4;

/// Each id that `references` lead back to, with the others on the way in words: ", through `b`".
pub(super) fn loops<'a>(
    references: impl IntoIterator<Item = (&'a Id, &'a Id)>,
) -> BTreeMap<&'a Id, String> {
    let (mut graph, mut nodes) = (DiGraph::<&Id, ()>::new(), BTreeMap::new());
    for (from, to) in references {
        let [from, to] =
            [from, to].map(|id| *nodes.entry(id).or_insert_with(|| graph.add_node(id)));
        graph.add_edge(from, to, ());
    }
    let mut loops = BTreeMap::new();
    for ring in kosaraju_scc(&graph) {
        for &node in &ring {
            let others = ring.iter().filter(|&&other| other != node).take(MOST_NAMED);
            let others: Vec<_> = others.map(|&other| graph[other].as_str()).collect();
            if !others.is_empty() {
                loops.insert(graph[node], format!(", through `{}`", others.join("`, `")));
            } else if graph.contains_edge(node, node) {
                loops.insert(graph[node], String::new());
            }
        }
    }
    loops
}
