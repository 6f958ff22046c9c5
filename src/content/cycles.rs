//! Finds reference cycles among definitions, such as a tree that runs itself.

use std::collections::BTreeMap;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::Id;

const MAX_NAMED: usize = 4;

/// Returns each id that lies on a cycle of `references`, with a phrase that names the others on it:
/// ", through `b`".
pub(super) fn find_cycles<'a, T>(
    references: impl IntoIterator<Item = (&'a Id<T>, &'a Id<T>)>,
) -> BTreeMap<&'a Id<T>, String> {
    let (mut graph, mut nodes) = (DiGraph::<&Id<T>, ()>::new(), BTreeMap::new());
    for (from, to) in references {
        let [from, to] =
            [from, to].map(|id| *nodes.entry(id).or_insert_with(|| graph.add_node(id)));
        graph.add_edge(from, to, ());
    }
    let mut cycles = BTreeMap::new();
    for cycle in kosaraju_scc(&graph) {
        for &node in &cycle {
            let others = cycle.iter().filter(|&&other| other != node).take(MAX_NAMED);
            let others: Vec<_> = others.map(|&other| graph[other].as_str()).collect();
            if !others.is_empty() {
                cycles.insert(graph[node], format!(", through `{}`", others.join("`, `")));
            } else if graph.contains_edge(node, node) {
                cycles.insert(graph[node], String::new());
            }
        }
    }
    cycles
}
