//! Chooses how far down each node stands, so that most arrows point down and all are short.

use super::simplex::{self, Constraint};
use crate::Diagram;
use crate::diagram::NodeKind;

/// The rank of each node, from 0 at the top. Two nodes that an edge joins never share one.
pub(super) fn assign(diagram: &Diagram) -> Vec<usize> {
    let finished = finishing_times(diagram);
    let constraints = diagram.edges.iter().filter(|edge| edge.from != edge.to).map(|edge| {
        // Only an edge that closes a cycle leads to a node that is finished later. It points up.
        let points_down = finished[edge.from] > finished[edge.to];
        let (low, high) = if points_down { (edge.from, edge.to) } else { (edge.to, edge.from) };
        Constraint { low, high, gap: 1, weight: 1 }
    });
    let ranks = simplex::solve(diagram.nodes.len(), constraints.collect());
    ranks.into_iter().map(|rank| rank as usize).collect()
}

/// When a depth-first walk, which starts at the entry agents, leaves each node for the last time.
fn finishing_times(diagram: &Diagram) -> Vec<usize> {
    let count = diagram.nodes.len();
    let mut unexplored = vec![Vec::new(); count];
    for edge in diagram.edges.iter().rev() {
        unexplored[edge.from].push(edge.to);
    }
    let entries = (0..count).filter(|&node| diagram.nodes[node].kind == NodeKind::Entry);
    let (mut seen, mut finished, mut time) = (vec![false; count], vec![0; count], 0);
    for start in entries.chain(0..count) {
        let mut path = Vec::from_iter((!seen[start]).then_some(start));
        seen[start] = true;
        while let Some(&node) = path.last() {
            match unexplored[node].pop() {
                Some(next) if seen[next] => {}
                Some(next) => {
                    seen[next] = true;
                    path.push(next);
                }
                None => {
                    time += 1;
                    finished[node] = time;
                    path.pop();
                }
            }
        }
    }
    finished
}
