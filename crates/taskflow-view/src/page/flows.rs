//! A flow's picture and warnings, with the places from which the page draws its canvas.

use serde::Serialize;
use taskflow_resolve::Routes;
use taskflow_schema::{ModuleId, StatusId, Value};

use super::definitions::Sources;
use super::masked;
use crate::Diagram;
use crate::diagram::{EdgeKind, NodeKind};
use crate::layout::{Rect, Vector};
use crate::picture::{Line, Picture};

#[derive(Debug, Serialize)]
pub(super) struct FlowPicture {
    /// Its own, or those that it borrows from the default flow.
    statuses: Value,
    states: Value,
    diagram: Diagram,
    svg: String,
    boxes: Vec<PlacedBox>,
    arrows: Vec<PlacedArrow>,
    /// Each with the agents and the path at fault.
    warnings: Value,
}

#[derive(Debug, Serialize)]
struct PlacedBox {
    id: String,
    kind: NodeKind,
    lines: Vec<Line>,
    frame: Frame,
}

#[derive(Debug, Serialize)]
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
struct Pixel {
    x: i32,
    y: i32,
}

#[derive(Debug, Serialize)]
struct Frame {
    #[serde(flatten)]
    top_left: Pixel,
    width: i32,
    height: i32,
}

impl Sources<'_> {
    pub(super) fn picture(&self, routes: &Routes) -> FlowPicture {
        let diagram = Diagram::new(self.registry, routes);
        let picture = Picture::of(&diagram);
        let svg = diagram.svg_of(&picture);
        let nodes = diagram.nodes.iter().zip(picture.names).zip(picture.layout.nodes);
        let boxes = nodes.map(|((node, lines), rect)| PlacedBox {
            id: node.id.clone(),
            kind: node.kind,
            lines,
            frame: rect.into(),
        });
        let edges = diagram.edges.iter().zip(picture.labels).zip(picture.layout.edges);
        let arrows = edges.map(|((edge, lines), path)| PlacedArrow {
            from: diagram.nodes[edge.from].id.clone(),
            to: diagram.nodes[edge.to].id.clone(),
            on: edge.on.clone(),
            kind: edge.kind,
            module: edge.module.clone(),
            lines,
            points: path.points.into_iter().map(Pixel::from).collect(),
            frame: path.label.into(),
        });
        let mut findings = self.registry.findings(routes, &self.selection);
        findings.retain(|found| self.workspace.is_none_or(|all| !all.accepts(&found.warning)));
        FlowPicture {
            statuses: routes.statuses().map(masked).collect(),
            states: routes.states().map(masked).collect(),
            boxes: boxes.collect(),
            arrows: arrows.collect(),
            warnings: masked(&findings),
            diagram,
            svg,
        }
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
