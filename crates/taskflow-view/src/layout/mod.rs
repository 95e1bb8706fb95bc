//! Gives each box a place, and each arrow a path that runs through its label.

mod geometry;
mod layered;
mod pinned;

pub(crate) use geometry::{Layout, Path, Rect, Sizes, Vector, vector};

use crate::Diagram;

impl Layout {
    pub(crate) fn new(diagram: &Diagram, sizes: &Sizes) -> Self {
        match &diagram.nodes[..] {
            [] => Self::default(),
            nodes if nodes.iter().any(|it| it.pinned.is_some()) => pinned::layout(diagram, sizes),
            _ => layered::layout(diagram, sizes),
        }
    }
}
