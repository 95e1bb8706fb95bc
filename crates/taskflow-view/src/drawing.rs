//! A diagram's boxes and arrows in whole pixels, for a program that draws them itself.

use serde::Serialize;
use taskflow_schema::{ModuleId, StatusId};

use crate::diagram::{Diagram, EdgeKind, NodeKind};
use crate::layout::{Rect, Vector};
use crate::picture::{Line, Picture};

/// A diagram that has been laid out. It serialises as `svg`, `boxes` and `arrows`.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
pub struct Drawing {
    svg: String,
    boxes: Vec<PlacedBox>,
    arrows: Vec<PlacedArrow>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
struct PlacedBox {
    id: String,
    kind: NodeKind,
    lines: Vec<Line>,
    frame: Frame,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
struct PlacedArrow {
    from: String,
    to: String,
    on: Option<StatusId>,
    kind: EdgeKind,
    module: Option<ModuleId>,
    lines: Vec<Line>,
    points: Vec<Pixel>,
    frame: Frame,
}

/// Whole pixels, as a flow's `layout` is to be written.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
struct Pixel {
    x: i32,
    y: i32,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "wire-types", derive(schemars::JsonSchema))]
struct Frame {
    #[serde(flatten)]
    top_left: Pixel,
    width: i32,
    height: i32,
}

impl Diagram {
    /// The SVG, with the place and the text of each box and arrow in it.
    pub fn to_drawing(&self) -> Drawing {
        let picture = Picture::of(self);
        let svg = self.svg_of(&picture);
        let nodes = self.nodes.iter().zip(picture.names).zip(picture.layout.nodes);
        let boxes = nodes.map(|((node, lines), rect)| PlacedBox {
            id: node.id.clone(),
            kind: node.kind,
            lines,
            frame: rect.into(),
        });
        let edges = self.edges.iter().zip(picture.labels).zip(picture.layout.edges);
        let arrows = edges.map(|((edge, lines), path)| PlacedArrow {
            from: self.nodes[edge.from].id.clone(),
            to: self.nodes[edge.to].id.clone(),
            on: edge.on.clone(),
            kind: edge.kind,
            module: edge.module.clone(),
            lines,
            points: path.points.into_iter().map(Pixel::from).collect(),
            frame: path.label.into(),
        });
        Drawing { svg, boxes: boxes.collect(), arrows: arrows.collect() }
    }
}

impl From<Vector> for Pixel {
    fn from(Vector { x, y }: Vector) -> Self {
        Self { x: x.round() as i32, y: y.round() as i32 }
    }
}

impl From<Rect> for Frame {
    fn from(rect: Rect) -> Self {
        let Pixel { x: width, y: height } = rect.size.into();
        Self { top_left: rect.top_left().into(), width, height }
    }
}
