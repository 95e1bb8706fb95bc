//! Gives each box a place, and each arrow a path that runs through its label.

mod geometry;
mod layered;
mod pinned;
mod places;

pub(crate) use geometry::{Rect, Vector, vector};
pub(crate) use places::{Layout, Path, Sizes};

use crate::Diagram;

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
}
