//! Top-down layout by `dagre`, which keeps a place free for each label on its edge.

use dagre::graph::{Graph, GraphOptions};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel};

use super::{Layout, Path, Rect, Sizes, Vector, vector};
use crate::Diagram;

pub(super) fn layout(diagram: &Diagram, sizes: &Sizes) -> Layout {
    let mut graph = Graph::with_options(GraphOptions { multigraph: true, ..Default::default() });
    let boxed =
        |size: Vector| Some(NodeLabel { width: size.x, height: size.y, ..Default::default() });
    let labelled = |size: Vector| {
        let labelpos = dagre::layout::types::LabelPos::Center;
        Some(EdgeLabel { width: size.x, height: size.y, labelpos, ..Default::default() })
    };
    for (index, size) in sizes.nodes.iter().enumerate() {
        graph.set_node(node_key(index), boxed(*size));
    }
    for (index, (edge, size)) in diagram.edges.iter().zip(&sizes.labels).enumerate() {
        let (from, to, key) = (node_key(edge.from), node_key(edge.to), edge_key(index));
        if from == to {
            // A loop goes out to its label, as if that were a node, and back.
            graph.set_node(&key, boxed(*size));
            graph.set_edge(from, &key, labelled(Vector::default()), Some(&key));
            graph.set_edge(&key, to, labelled(Vector::default()), Some(&key));
        } else {
            graph.set_edge(from, to, labelled(*size), Some(&key));
        }
    }
    let spacing =
        LayoutOptions { nodesep: 36.0, edgesep: 24.0, ranksep: 64.0, ..Default::default() };
    dagre::layout(&mut graph, Some(spacing));

    let place = |x: Option<f64>, y: Option<f64>| vector(x.unwrap_or(0.0), y.unwrap_or(0.0));
    let centre = |key: &str| graph.node(key).map(|node| place(node.x, node.y));
    let nodes = sizes.nodes.iter().enumerate();
    let nodes = nodes
        .map(|(index, &size)| Rect { centre: centre(&node_key(index)).unwrap_or_default(), size });
    let edges =
        diagram.edges.iter().zip(&sizes.labels).enumerate().map(|(index, (edge, &size))| {
            let (from, to, key) = (node_key(edge.from), node_key(edge.to), edge_key(index));
            let legs = [(&from, &to), (&from, &key), (&key, &to)];
            let legs = legs.map(|(start, end)| graph.edge(start, end, Some(&key)));
            let points = legs.iter().flatten().flat_map(|leg| &leg.points);
            let label = legs[0].map(|leg| place(leg.x, leg.y)).or_else(|| centre(&key));
            let label = Rect { centre: label.unwrap_or_default(), size };
            let points = points.map(|point| vector(point.x, point.y)).collect();
            Path { points: straight_through(points, label), label }
        });
    Layout { nodes: nodes.collect(), edges: edges.collect() }
}

/// Makes a path enter its label at the top and leave at the bottom, so that it misses the next one.
fn straight_through(mut points: Vec<Vector>, label: Rect) -> Vec<Vector> {
    let is_label = |point: &Vector| (*point - label.centre).length() < 1.0;
    if let Some(at) = points.iter().position(is_label).filter(|at| *at > 0) {
        let half = vector(0.0, (label.size.y / 2.0).copysign(label.centre.y - points[at - 1].y));
        points.splice(at..=at, [label.centre - half, label.centre + half]);
    }
    points
}

fn node_key(index: usize) -> String {
    format!("n{index}")
}

fn edge_key(index: usize) -> String {
    format!("e{index}")
}
