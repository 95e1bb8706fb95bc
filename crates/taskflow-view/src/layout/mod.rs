//! Gives each box a place, and each arrow a path that runs through its label.

mod geometry;
mod layered;
mod pinned;

pub(crate) use geometry::{Rect, Vector, vector};

use crate::Diagram;

/// The sizes of a diagram's nodes and of its edges' labels, in the diagram's order.
pub(crate) struct Sizes {
    pub(crate) nodes: Vec<Vector>,
    pub(crate) labels: Vec<Vector>,
}

#[derive(Default)]
pub(crate) struct Layout {
    pub(crate) nodes: Vec<Rect>,
    pub(crate) edges: Vec<Path>,
}

pub(crate) struct Path {
    /// From the border of one node to the border of the other.
    pub(crate) points: Vec<Vector>,
    pub(crate) label: Rect,
}

impl Layout {
    pub(crate) fn new(diagram: &Diagram, sizes: &Sizes) -> Self {
        match &diagram.nodes[..] {
            [] => Self::default(),
            nodes if nodes.iter().any(|node| node.pinned.is_some()) => {
                pinned::layout(diagram, sizes)
            }
            _ => layered::layout(diagram, sizes),
        }
    }

    /// The box around everything.
    pub(crate) fn bounds(&self) -> Rect {
        let labels = self.edges.iter().map(|path| path.label);
        let points = self.edges.iter().flat_map(|path| &path.points).copied().map(Rect::point);
        self.nodes
            .iter()
            .copied()
            .chain(labels)
            .chain(points)
            .reduce(Rect::union)
            .unwrap_or_default()
    }
}
