//! Directed graphs and their cycles, each as a path that a person can follow.

use std::collections::{HashMap, HashSet, VecDeque};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

/// Callers keep what nodes and edges stand for, by index, so petgraph is compiled for one type.
pub(crate) type Graph = DiGraph<(), ()>;

/// A graph of `nodes` nodes. Each edge's index is its place in `edges`.
pub(crate) fn graph(nodes: usize, edges: &mut dyn Iterator<Item = (usize, usize)>) -> Graph {
    let mut graph = Graph::with_capacity(nodes, 0);
    (0..nodes).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(edges.map(|(from, to)| (NodeIndex::new(from), NodeIndex::new(to))));
    graph
}

/// One shortest cycle for each strongly connected component, with its earliest node at both ends.
pub(crate) fn cycles(graph: &Graph) -> Vec<Vec<NodeIndex>> {
    // Unlike Tarjan's, petgraph's Kosaraju does not recurse.
    let mut components = kosaraju_scc(graph);
    components.retain(|nodes| nodes.len() > 1 || graph.contains_edge(nodes[0], nodes[0]));
    let mut cycles: Vec<_> = components.iter().filter_map(|nodes| shortest(graph, nodes)).collect();
    cycles.sort();
    cycles
}

fn shortest(graph: &Graph, component: &[NodeIndex]) -> Option<Vec<NodeIndex>> {
    let (start, inside) = (*component.iter().min()?, component.iter().collect::<HashSet<_>>());
    let mut came_from = HashMap::new();
    let mut queue = VecDeque::from([start]);
    while let Some(node) = queue.pop_front() {
        for next in graph.neighbors(node).filter(|next| inside.contains(next)) {
            if next == start {
                let back = std::iter::successors(Some(node), |at| came_from.get(at).copied());
                let mut path: Vec<_> = std::iter::once(start).chain(back).collect();
                path.reverse();
                return Some(path);
            }
            came_from.entry(next).or_insert_with(|| {
                queue.push_back(next);
                node
            });
        }
    }
    None
}
