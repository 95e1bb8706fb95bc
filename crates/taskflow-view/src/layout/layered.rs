//! Top-down layout by `dagre`, which keeps a place free for each label on its edge.

use std::collections::{BTreeMap, HashMap};

use dagre::graph::{Graph, GraphOptions};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel};

use super::{Layout, Path, Rect, Sizes, Vector, vector};
use crate::Diagram;

/// How far an arrow runs straight before it meets a node.
const STUB: f64 = 20.0;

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
        LayoutOptions { nodesep: 28.0, edgesep: 24.0, ranksep: 104.0, ..Default::default() };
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
            Path { points: points.map(|point| vector(point.x, point.y)).collect(), label }
        });
    let mut layout = Layout { nodes: nodes.collect(), edges: edges.collect() };
    layout.straighten(diagram);
    layout.attach(diagram);
    layout
}

impl Layout {
    /// Drops the ends of each path, and makes it cross each row vertically, so that it slants only
    /// where there is no box or label to cut.
    fn straighten(&mut self, diagram: &Diagram) {
        let row = |point: Vector| point.y.round() as i64;
        let mut heights = HashMap::new();
        for rect in self.nodes.iter().chain(self.edges.iter().map(|path| &path.label)) {
            let height = heights.entry(row(rect.centre)).or_insert(0.0);
            *height = rect.size.y.max(*height);
        }
        for (edge, path) in diagram.edges.iter().zip(&mut self.edges) {
            let [start, .., _] = path.points[..] else { continue };
            let mut last = start;
            let turns = path.points[1..path.points.len() - 1].iter().flat_map(|&point| {
                let height = heights.get(&row(point)).filter(|_| edge.from != edge.to);
                let half = vector(0.0, height.map_or(0.0, |height| height / 2.0 + STUB / 2.0));
                let half = half * (point.y - last.y).signum();
                last = point;
                [point - half, point + half]
            });
            path.points = turns.collect();
            path.points.dedup();
        }
    }

    /// Ends each path at a place of its own on the top or bottom of its nodes, at a right angle.
    fn attach(&mut self, diagram: &Diagram) {
        let mut faces: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (index, (edge, path)) in diagram.edges.iter().zip(&self.edges).enumerate() {
            let ends =
                [(edge.from, path.points.first(), true), (edge.to, path.points.last(), false)];
            for (node, turn, is_start) in ends {
                let turn = turn.copied().unwrap_or(path.label.centre);
                let is_below = turn.y > self.nodes[node].centre.y;
                faces.entry((node, is_below)).or_default().push((turn.x, index, is_start));
            }
        }
        for ((node, is_below), mut ends) in faces {
            ends.sort_by(|a, b| a.0.total_cmp(&b.0));
            let Rect { centre, size } = self.nodes[node];
            let outward = vector(0.0, if is_below { 1.0 } else { -1.0 });
            let step = size.x / (ends.len() + 1) as f64;
            for (place, (_, index, is_start)) in ends.into_iter().enumerate() {
                let along = vector(step * (place + 1) as f64 - size.x / 2.0, 0.0);
                let port = centre + along + outward * (size.y / 2.0);
                let points = &mut self.edges[index].points;
                if is_start {
                    points.splice(0..0, [port, port + outward * (STUB / 2.0)]);
                } else {
                    points.extend([port + outward * STUB, port]);
                }
            }
        }
    }
}

fn node_key(index: usize) -> String {
    format!("n{index}")
}

fn edge_key(index: usize) -> String {
    format!("e{index}")
}
