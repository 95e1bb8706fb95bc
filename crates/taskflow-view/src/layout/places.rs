//! What each kind of layout is given, and what it gives back.

use super::geometry::{Rect, Vector};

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
